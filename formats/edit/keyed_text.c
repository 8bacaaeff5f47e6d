#include "formats/edit/keyed_text.h"

#include "formats/model/key.h"
#include "formats/model/typing.h"
#include "formats/model/value.h"

enum {
    /* A text of this size may be the first of several buffers, with its table in the last. */
    SMALLEST_BUFFER = 1024
};

typedef struct {
    char *key;
    char *type; /* in brackets behind the key; or NULL */
    char *typed;
    gboolean quoted;
    guint32 number;
} KeyedLine;

typedef struct {
    KeyedText *text;
    Edit *edit;
    const Format *format;
    const Record *current;
    RecordReader base;
    GArray *lines;
    GHashTable *removed; /* the set of the keys that a line has removed */
} KeyedReading;

static void line_clear(KeyedLine *line)
{
    g_free(line->key);
    g_free(line->type);
    g_free(line->typed);
}

static void value_free(KeyedValue *value)
{
    g_free(value->value);
    g_free(value);
}

void keyed_text_clear(KeyedText *text)
{
    g_clear_pointer(&text->table, key_table_free);
    g_clear_pointer(&text->by_key, g_hash_table_unref);
    g_clear_pointer(&text->values, g_ptr_array_unref);
}

char *label_take_type(char *label)
{
    char *bracket = (char *)key_scan(label, "(");
    if (!*bracket || bracket == label || !g_str_has_suffix(bracket, ")"))
        return NULL;
    char *type = g_strstrip(g_strndup(bracket + 1, strlen(bracket) - 2));
    *bracket = '\0';
    g_strchomp(label);
    return type;
}

static gboolean collect_line(const Assignment *assignment, gpointer lines)
{
    KeyedLine line = {.key = g_strdup(assignment->label),
                      .typed = g_strdup(assignment->typed),
                      .quoted = assignment->quoted,
                      .number = assignment->line};
    line.type = label_take_type(line.key);
    g_array_append_val(lines, line);
    return TRUE;
}

static const KeyedLine *line_at(const KeyedReading *reading, guint index)
{
    return &g_array_index(reading->lines, KeyedLine, index);
}

static const KeyedLine *last_line_of(const KeyedReading *reading, const char *key)
{
    for (guint i = reading->lines->len; i-- > 0;)
        if (g_str_equal(line_at(reading, i)->key, key))
            return line_at(reading, i);
    return NULL;
}

static void refuse(const KeyedReading *reading, Problem *problem)
{
    if (reading->edit->problems->len < PROBLEMS_PER_TEXT)
        edit_refuse(reading->edit, VERDICT_WRONG, problem);
    else
        problem_free(problem);
}

static gboolean judge_type(const KeyedReading *reading, const char *key, const char *type,
                           guint32 line)
{
    if (reading->format->ops->sort_of_type(reading->format, type) != TYPE_UNKNOWN)
        return TRUE;
    g_autofree char *quoted = quote(type);
    g_autofree char *harmless = escape(key);
    refuse(reading, problem_new(line, "%s: unknown type %s; the types are %s", harmless, quoted,
                                reading->format->type_names));
    return FALSE;
}

/* The line that gives the text a table of its own; or NULL. */
static const KeyedLine *find_closing(const KeyedReading *reading)
{
    const KeyedLine *keys = last_line_of(reading, KEYS_KEY);
    if (keys)
        return keys;
    const gboolean replaces = reading->edit->recreated || reading->edit->stored ||
                              (!reading->edit->partial && last_line_of(reading, LONE_KEY));
    if (record_value(reading->current, KEYS_KEY) && !replaces)
        return NULL;
    return last_line_of(reading, TYPE_KEY);
}

static KeyTable *read_table(const KeyedReading *reading, const KeyedLine *closing)
{
    const gboolean lone = g_str_equal(closing->key, TYPE_KEY);
    g_autofree char *complaint = NULL;
    KeyTable *table = key_table_read(lone ? NULL : closing->typed, closing->typed, &complaint);
    if (!table) {
        refuse(reading, problem_new(closing->number, KEYS_KEY ": %s", complaint));
        return key_table_new();
    }
    for (guint i = 0; i < table->entries->len; i++) {
        const KeyEntry *entry = table->entries->pdata[i];
        judge_type(reading, entry->key, entry->type, closing->number);
    }
    return table;
}

static KeyTable *table_without_closing(const KeyedReading *reading)
{
    const KeyedLine *lone = last_line_of(reading, LONE_KEY);
    if (!reading->current && lone && reading->lines->len == 1)
        return key_table_read(NULL, ANY_TYPE, NULL);
    return key_table_of_record(reading->current);
}

static void refuse_unknown_key(const KeyedReading *reading, const KeyedLine *line)
{
    const KeyTable *table = reading->text->table;
    g_autofree char *shown = escape(line->key);
    const KeyEntry *owner = key_table_owner(table, line->key);
    if (owner) {
        refuse(reading,
               problem_new(line->number, "%s: there can be no such line, as %s is of the type %s",
                           shown, owner->key, owner->type));
        return;
    }
    if (reading->text->has_table &&
        record_reader_value((RecordReader *)&reading->base, line->key)) {
        refuse(reading, problem_new(line->number,
                                    "%s is no longer in " KEYS_KEY
                                    "; to remove the key, delete this line too",
                                    shown));
        return;
    }
    g_autofree const char **keys = key_table_keys(table);
    /* A name with a colon that lacks its quotes has been cut there. */
    const char *sign = strstr(line->typed, " =");
    g_autofree char *whole =
        sign ? g_strdup_printf("\"%s:%.*s\"", line->key, (int)(sign - line->typed), line->typed)
             : NULL;
    const char *nearest = nearest_word(whole ? whole : line->key, keys);
    const char *mark = nearest && *nearest == '"' ? "" : "\"";
    g_autofree char *guess =
        nearest ? g_strdup_printf("did you mean %s%s%s? T", mark, nearest, mark) : g_strdup("t");
    g_autofree char *quoted = quote(line->key);
    refuse(reading,
           problem_new(line->number, "unknown key %s; %so add a key, write \"KEY (TYPE) = VALUE\"",
                       quoted, guess));
}

/* `key (type)` changes the table. A removed element of a list does not. */
static void take_type(const KeyedReading *reading, const KeyedLine *line)
{
    KeyTable *table = reading->text->table;
    g_autofree char *key = key_standardise(line->key);
    const KeyEntry *owner = key_table_owner(table, line->key);
    const gboolean removes = g_str_equal(line->type, REMOVED_TYPE);
    if (removes && owner && g_strcmp0(owner->key, key) != 0)
        return;
    if (removes && owner && !table->lone) {
        key_table_remove(table, key);
        g_hash_table_add(reading->removed, g_steal_pointer(&key));
    } else if (removes && line->number <= reading->edit->saved_lines) {
        g_hash_table_add(reading->removed, g_strdup(key ? key : line->key));
    } else if (table->lone && (removes || g_strcmp0(key, LONE_KEY) != 0)) {
        refuse(reading, problem_new(line->number,
                                    "this is no object, so it has just the key \"" LONE_KEY "\""));
    } else if (!key || *line->key == *KEYS_KEY || (owner && !g_str_equal(owner->key, key))) {
        g_autofree char *quoted = quote(line->key);
        refuse(reading,
               problem_new(line->number,
                           "%s cannot have a type of its own; put an odd name in quotes", quoted));
    } else if (!removes && judge_type(reading, key, line->type, line->number)) {
        key_table_put(table, key, line->type, FALSE);
    }
}

/* A slip must not turn a number into a text. */
static char *untyped_value(const Assignment *assignment, const Field *field, const char *old,
                           char **complaint)
{
    static const Field NUMBER = {.key = "", .type = FIELD_NUMBER};
    char *value = assignment_value(assignment, field);
    if (assignment->quoted || value_is_word(field, value) || value_is_hex(field, value) || !old ||
        !value_is_word(field, old) || g_str_equal(old, "null") || g_str_equal(old, "nil"))
        return value;
    g_free(value);
    value = assignment_loose_value(assignment, &NUMBER);
    if (!word_is_literal(value)) {
        g_autofree char *quoted = quote(assignment->typed);
        g_autofree char *what = value_describe(field);
        *complaint = g_strdup_printf("expected %s, found %s", what, quoted);
    }
    return value;
}

static char *judge_line(KeyedReading *reading, const KeyedLine *line, const Field *field)
{
    const Assignment assignment = {field->key, line->key, line->number, line->typed, line->quoted};
    const char *old = record_reader_value(&reading->base, field->key);
    const ValueContext context = {.typed = line->typed};
    g_autofree char *complaint = NULL;
    char *value = field_is_untyped(field) ? untyped_value(&assignment, field, old, &complaint)
                                          : assignment_value(&assignment, field);
    if (value_check(field, value, &context, NULL) != VALUE_GOOD) {
        char *loose = assignment_loose_value(&assignment, field);
        if (loose) {
            g_free(value);
            value = loose;
        }
        value_check(field, value, &context, &complaint);
    }
    char *ambiguity = assignment_ambiguity(&assignment, field);
    if (ambiguity && (complaint || (!reading->edit->stored && g_strcmp0(old, line->typed) != 0))) {
        g_free(complaint);
        complaint = g_steal_pointer(&ambiguity);
    }
    g_free(ambiguity);
    if (complaint)
        refuse(reading, problem_new(line->number, "%s: %s", field->key, complaint));
    return value;
}

static gboolean is_removed(const KeyedReading *reading, const char *typed)
{
    gsize length = strlen(typed);
    key_index(typed, &length);
    g_autofree char *list = g_strndup(typed, length);
    g_autofree char *key = key_standardise(list);
    return key && g_hash_table_contains(reading->removed, key);
}

/* Goes from the last line up, since that is the one that counts. */
static void take_values(KeyedReading *reading)
{
    KeyedText *text = reading->text;
    for (guint i = reading->lines->len; i-- > 0;) {
        const KeyedLine *line = line_at(reading, i);
        const Field *field = key_table_field(text->table, reading->format, line->key);
        if (!field && !is_removed(reading, line->key))
            refuse_unknown_key(reading, line);
        if (!field || g_hash_table_contains(text->by_key, field->key))
            continue;
        KeyedValue *value = g_new(KeyedValue, 1);
        *value = (KeyedValue){.field = field, .line = line->number};
        if (g_strcmp0(line->type, REMOVED_TYPE) != 0)
            value->value = judge_line(reading, line, field);
        g_ptr_array_add(text->values, value);
        g_hash_table_insert(text->by_key, (char *)field->key, value);
    }
}

static gint compare_values(gconstpointer a, gconstpointer b)
{
    return (gint)(*(const KeyedValue *const *)a)->line -
           (gint)(*(const KeyedValue *const *)b)->line;
}

/* A text that is only a changed `@keys` line changes the table, and removes no values. */
static gboolean is_whole_object(KeyedReading *reading, const KeyedLine *closing)
{
    const Edit *edit = reading->edit;
    if (!closing || edit->partial)
        return FALSE;
    return reading->lines->len > 1 || edit->recreated || edit->stored ||
           g_strcmp0(closing->typed, record_reader_value(&reading->base, closing->key)) == 0;
}

/* The keys of a whole text that have lost their lines leave its table. */
static void drop_lineless(KeyedReading *reading, guint32 line)
{
    KeyedText *text = reading->text;
    g_autoptr(KeyTable) earlier = key_table_of_record(reading->base.record);
    KeyTable *kept = key_table_new();
    for (guint i = 0; i < text->table->entries->len; i++) {
        const KeyEntry *entry = text->table->entries->pdata[i];
        const TypeSort sort = reading->format->ops->sort_of_type(reading->format, entry->type);
        g_autofree char *first = g_strconcat(entry->key, ".1", NULL);
        const gboolean lineless =
            !g_hash_table_contains(text->by_key, entry->key) && !entry->starred;
        const gboolean emptied = sort != TYPE_OBJECT && !reading->edit->stored &&
                                 record_reader_value(&reading->base, entry->key) &&
                                 !g_hash_table_contains(text->by_key, first);
        if (!lineless || (sort != TYPE_PLAIN && !emptied))
            key_table_put(kept, entry->key, entry->type, entry->starred);
        else if (reading->base.record && !key_table_find(earlier, entry->key))
            refuse(reading,
                   problem_new(line, "%s is new in " KEYS_KEY ", but has no line with its value",
                               entry->key));
    }
    key_table_free(text->table);
    text->table = kept;
}

static gboolean read_lines(KeyedReading *reading)
{
    KeyedText *text = reading->text;
    const Edit *edit = reading->edit;
    const KeyedLine *closing = find_closing(reading);
    if (!closing && edit->state == TEXT_UNFINISHED && !edit->partial &&
        (!reading->current || g_bytes_get_size(edit->text) >= SMALLEST_BUFFER))
        return FALSE;
    text->has_table = closing != NULL;
    text->drops = is_whole_object(reading, closing);
    text->table = closing ? read_table(reading, closing) : table_without_closing(reading);
    for (guint i = 0; i < reading->lines->len; i++)
        if (line_at(reading, i)->type)
            take_type(reading, line_at(reading, i));
    if (edit->problems->len > 0)
        return FALSE;
    take_values(reading);
    g_ptr_array_sort(text->values, compare_values);
    problems_sort(edit->problems);
    if (closing && text->drops && !text->table->lone && edit->problems->len == 0)
        drop_lineless(reading, closing->number);
    return edit->problems->len == 0;
}

gboolean keyed_text_read(KeyedText *text, Edit *edit, const Format *format, const Record *current,
                         const Record *base)
{
    *text = (KeyedText){.values = g_ptr_array_new_with_free_func((GDestroyNotify)value_free),
                        .by_key = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(KeyedLine));
    g_array_set_clear_func(lines, (GDestroyNotify)line_clear);
    text_scan(bytes_of_gbytes(edit->text), edit->state, collect_line, lines, edit->problems);
    if (edit->problems->len > 0) {
        edit->verdict = VERDICT_WRONG;
        return FALSE;
    }
    g_autoptr(GHashTable) removed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    KeyedReading reading = {text, edit, format, current, {base}, lines, removed};
    const gboolean read = read_lines(&reading);
    record_reader_clear(&reading.base);
    return read;
}
