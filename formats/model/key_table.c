#include "formats/model/key_table.h"

#include "formats/model/key.h"
#include "formats/model/text.h"
#include "formats/model/value.h"

static void entry_free(KeyEntry *entry)
{
    g_free(entry->key);
    g_free(entry->type);
    g_free(entry);
}

KeyTable *key_table_new(void)
{
    KeyTable *table = g_new(KeyTable, 1);
    *table = (KeyTable){.entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free),
                        .by_key = g_hash_table_new(g_str_hash, g_str_equal)};
    return table;
}

static void put_entry(KeyTable *table, const KeyEntry *entry)
{
    key_table_put(table, entry->key, entry->type, entry->starred);
}

KeyTable *key_table_copy(const KeyTable *table)
{
    KeyTable *copy = key_table_new();
    copy->lone = table->lone;
    for (guint i = 0; i < table->entries->len; i++)
        put_entry(copy, table->entries->pdata[i]);
    return copy;
}

void key_table_free(KeyTable *table)
{
    g_hash_table_unref(table->by_key);
    g_ptr_array_unref(table->entries);
    g_free(table);
}

const KeyEntry *key_table_find(const KeyTable *table, const char *key)
{
    return g_hash_table_lookup(table->by_key, key);
}

const char **key_table_keys(const KeyTable *table)
{
    const char **keys = g_new0(const char *, table->entries->len + 1);
    for (guint i = 0; i < table->entries->len; i++)
        keys[i] = ((const KeyEntry *)table->entries->pdata[i])->key;
    return keys;
}

void key_table_put(KeyTable *table, const char *key, const char *type, gboolean starred)
{
    KeyEntry *entry = g_hash_table_lookup(table->by_key, key);
    if (!entry) {
        entry = g_new0(KeyEntry, 1);
        entry->key = g_strdup(key);
        g_ptr_array_add(table->entries, entry);
        g_hash_table_insert(table->by_key, entry->key, entry);
    }
    char *copy = g_strdup(type);
    g_free(entry->type);
    entry->type = copy;
    entry->starred = starred;
}

void key_table_remove(KeyTable *table, const char *key)
{
    KeyEntry *entry = g_hash_table_lookup(table->by_key, key);
    if (!entry)
        return;
    g_hash_table_remove(table->by_key, key);
    g_ptr_array_remove(table->entries, entry);
}

static void put_starred(KeyTable *table, const char *key, const char *type)
{
    const gboolean starred = g_str_has_suffix(type, "*");
    g_autofree char *bare = g_strndup(type, strlen(type) - (starred ? 1 : 0));
    key_table_put(table, key, bare, starred);
}

/* Returns what is wrong with it, or NULL. */
static const char *read_entry(KeyTable *table, const char *word)
{
    const char *colon = key_scan(word, ":");
    g_autofree char *typed = g_strndup(word, (gsize)(colon - word));
    g_autofree char *key = key_standardise(typed);
    if (!key || !*colon || !colon[1])
        return "expected KEY:TYPE, found";
    if (key_table_find(table, key))
        return "a key is named twice, at";
    put_starred(table, key, colon + 1);
    return NULL;
}

KeyTable *key_table_read(const char *keys, const char *type, char **complaint)
{
    g_autoptr(KeyTable) table = key_table_new();
    if (!keys) {
        table->lone = type != NULL;
        if (type)
            put_starred(table, LONE_KEY, type);
        return g_steal_pointer(&table);
    }
    for (const char *at = keys + strspn(keys, BLANKS); *at; at += strspn(at, BLANKS)) {
        g_autofree char *word = g_strndup(at, (gsize)(key_scan(at, BLANKS) - at));
        const char *mistake = read_entry(table, word);
        if (mistake && complaint) {
            g_autofree char *quoted = quote(word);
            *complaint = g_strconcat(mistake, " ", quoted, NULL);
        }
        if (mistake)
            return NULL;
        at += strlen(word);
    }
    return g_steal_pointer(&table);
}

static KeyTable *read_or_empty(const char *keys, const char *type)
{
    KeyTable *table = key_table_read(keys, type, NULL);
    return table ? table : key_table_new();
}

KeyTable *key_table_of_record(const Record *record)
{
    return read_or_empty(record_value(record, KEYS_KEY), record_value(record, TYPE_KEY));
}

static gboolean note_closing(const Assignment *assignment, gpointer data)
{
    char **values = data;
    const gboolean type = g_str_equal(assignment->label, TYPE_KEY);
    if (type || g_str_equal(assignment->label, KEYS_KEY)) {
        g_free(values[type]);
        values[type] = g_strdup(assignment->typed);
    }
    return TRUE;
}

KeyTable *key_table_of_text(Bytes text)
{
    char *values[2] = {NULL, NULL};
    text_scan(text, TEXT_FINISHED, note_closing, values, NULL);
    KeyTable *table = read_or_empty(values[0], values[1]);
    g_free(values[0]);
    g_free(values[1]);
    return table;
}

char *key_table_print(const KeyTable *table)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < table->entries->len; i++) {
        const KeyEntry *entry = table->entries->pdata[i];
        if (i > 0)
            g_string_append_c(out, ' ');
        if (!table->lone)
            g_string_append_c(g_string_append(out, entry->key), ':');
        g_string_append(g_string_append(out, entry->type), entry->starred ? "*" : "");
    }
    return g_string_free(out, FALSE);
}

void key_table_adopt(KeyTable *table, const KeyTable *model, GHashTable *keys)
{
    const KeyEntry *last = NULL;
    for (guint i = 0; i < model->entries->len; i++) {
        const KeyEntry *entry = model->entries->pdata[i];
        if (!key_table_find(table, entry->key) &&
            (!keys || g_hash_table_contains(keys, entry->key))) {
            guint place = 0;
            if (last && g_ptr_array_find(table->entries, last, &place))
                place++;
            put_entry(table, entry);
            g_ptr_array_insert(table->entries, (gint)place,
                               g_ptr_array_steal_index(table->entries, table->entries->len - 1));
        }
        if (key_table_find(table, entry->key))
            last = key_table_find(table, entry->key);
    }
}

static gboolean entries_equal(const KeyEntry *a, const KeyEntry *b)
{
    return a && b ? g_str_equal(a->type, b->type) && a->starred == b->starred : a == b;
}

/* Whether the keys that both have come in the same order. */
static gboolean keeps_order(const KeyTable *base, const KeyTable *side)
{
    guint next = 0;
    for (guint i = 0; i < base->entries->len; i++) {
        const KeyEntry *entry = key_table_find(side, ((KeyEntry *)base->entries->pdata[i])->key);
        while (entry && next < side->entries->len && side->entries->pdata[next] != entry)
            next++;
        if (entry && next == side->entries->len)
            return FALSE;
    }
    return TRUE;
}

KeyTable *key_table_merge(const KeyTable *base, const KeyTable *ours, const KeyTable *theirs,
                          gboolean *agreed)
{
    if (ours->lone != theirs->lone)
        return key_table_copy(ours->lone == base->lone ? theirs : ours);
    const KeyTable *frame = keeps_order(base, ours) ? theirs : ours;
    g_autoptr(KeyTable) all = key_table_copy(frame);
    key_table_adopt(all, frame == ours ? theirs : ours, NULL);
    KeyTable *merged = key_table_new();
    merged->lone = ours->lone;
    for (guint i = 0; i < all->entries->len; i++) {
        const char *key = ((const KeyEntry *)all->entries->pdata[i])->key;
        const KeyEntry *old = key_table_find(base, key);
        const KeyEntry *own = key_table_find(ours, key);
        const KeyEntry *other = key_table_find(theirs, key);
        const KeyEntry *kept = entries_equal(own, old) ? other : own;
        if (!entries_equal(own, old) && !entries_equal(other, old) && !entries_equal(own, other))
            *agreed = FALSE;
        if (kept)
            put_entry(merged, kept);
    }
    return merged;
}

static const KeyEntry *find_loosely(const KeyTable *table, const char *key)
{
    const KeyEntry *entry = key_table_find(table, key);
    g_autofree char *standard = entry ? NULL : key_standardise(key);
    return standard ? key_table_find(table, standard) : entry;
}

static const KeyEntry *find_owner(const KeyTable *table, const char *key, guint32 *index)
{
    gsize length = 0;
    *index = key_index(key, &length);
    g_autofree char *list = *index ? g_strndup(key, length) : NULL;
    const KeyEntry *entry = list ? find_loosely(table, list) : NULL;
    if (entry)
        return entry;
    *index = 0;
    return find_loosely(table, key);
}

const KeyEntry *key_table_owner(const KeyTable *table, const char *key)
{
    guint32 index = 0;
    return *key == *KEYS_KEY ? NULL : find_owner(table, key, &index);
}

const Field *key_table_field(const KeyTable *table, const Format *format, const char *key)
{
    if (*key == *KEYS_KEY)
        return format->ops->typed_field(format, key, NULL, FALSE);
    guint32 index = 0;
    const KeyEntry *entry = find_owner(table, key, &index);
    if (!entry || entry->starred)
        return NULL;
    g_autofree char *element = index ? g_strdup_printf("%s.%u", entry->key, index) : NULL;
    return format->ops->typed_field(format, element ? element : entry->key, entry->type, index > 0);
}

GHashTable *key_table_children(const KeyTable *table, const Format *format)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < table->entries->len; i++) {
        KeyEntry *entry = table->entries->pdata[i];
        const TypeSort sort = format->ops->sort_of_type(format, entry->type);
        if (sort == TYPE_UNKNOWN || (sort == TYPE_PLAIN && !entry->starred))
            continue;
        g_autofree char *name = key_file_name(entry->key);
        if (sort == TYPE_PLAIN || sort == TYPE_ARRAY)
            g_hash_table_insert(names, g_strconcat(name, RAW_SUFFIX, NULL), entry);
        else if (!table->lone)
            g_hash_table_insert(names, g_strconcat(name, "/", NULL), entry);
        /* Git may make an object of a list, and write that before the table. */
        if (sort >= TYPE_LIST && !table->lone)
            g_hash_table_insert(names, g_steal_pointer(&name), entry);
    }
    return names;
}

gboolean key_table_is_of_list(const KeyTable *table, const Format *format)
{
    const KeyEntry *entry = table->lone ? key_table_find(table, LONE_KEY) : NULL;
    return entry && format->ops->sort_of_type(format, entry->type) == TYPE_LIST;
}
