#include "formats/trees/records/assemble.h"

#include "formats/model/key.h"
#include "formats/trees/records/lines.h"
#include "formats/trees/records/same_record.h"
#include "formats/trees/records/shape.h"

typedef struct {
    const DataFormat *format;
    DataTree *tree;
    DataTree *old_tree; /* of the origin; or NULL */
    GHashTable *departed;
    Fault *fault;
} Assembly;

/* An entry, and what the origin has in its place. */
typedef struct {
    const char *path;
    const Member *member;
    const Member *old; /* or NULL, as the next is then */
    const DataValue *old_value;
} AssembledEntry;

/* An object while its items are put together. */
typedef struct {
    const Assembly *assembly;
    const AssembledEntry *entry;
    DataLines lines;
    GHashTable *members;    /* by KeyEntry */
    GHashTable *old_values; /* by key: those that had entries of their own */
} AssembledObject;

static gboolean take_entry(const Assembly *assembly, const AssembledEntry *entry,
                           const DataType *type, DataValue *value);

static gboolean fail_as(const Assembly *assembly, FaultSort sort)
{
    assembly->fault->sort = sort;
    return FALSE;
}

static const Directory *entries_of(const Member *member)
{
    return member && member_is_directory(member) ? member->directory : NULL;
}

static gboolean is_unchanged(const AssembledEntry *entry)
{
    return entry->old && data_shares_member(entry->member, entry->old);
}

static void reuse(const AssembledEntry *entry, DataValue *value)
{
    *value = *entry->old_value;
    value->reused = TRUE;
}

static gboolean take_element(const Assembly *assembly, const AssembledEntry *list, guint32 index,
                             DataValue *list_value)
{
    const Member *member = directory_at(list->member->directory, index);
    const Directory *old = entries_of(list->old);
    g_autofree char *path = address_path(list->path, member->address);
    AssembledEntry entry = {.path = path, .member = member};
    guint32 old_index = 0;
    if (old && list->old_value->type->sort == TYPE_LIST &&
        directory_locate(old, member->address, &old_index)) {
        entry.old = directory_at(old, old_index);
        entry.old_value = &list->old_value->items[old_index - directory_count_named(old)];
    }
    const DataType *wanted = list_value->type->element;
    DataValue *item = &list_value->items[list_value->count];
    *item = (DataValue){0};
    if (is_unchanged(&entry) && list->old_value->type == list_value->type)
        reuse(&entry, item);
    else if (!take_entry(assembly, &entry, wanted, item))
        return FALSE;
    item->number = member->address.number;
    if (list_value->count++ > 0 && item[-1].number == item->number)
        return fault_set(assembly->fault, path, NULL,
                         "a record and a directory have this number") ||
               fail_as(assembly, FAULT_WAITS);
    if (!wanted && !list_value->type->mixed)
        list_value->type = data_list_type(assembly->tree, list_value->type, item->type->base);
    if (!wanted || item->type->base == wanted->base)
        return list_value->type != NULL ||
               fault_set(assembly->fault, path, NULL, "its type is nested too deeply");
    g_autofree char *record =
        g_strconcat(path, member_is_directory(member) ? FIELDS_NAME : "", NULL);
    return fault_set(assembly->fault, record, NULL,
                     "it is of the type %s, and this list has only %s", item->type->name,
                     wanted->name);
}

static gboolean is_own_entry(const Member *member)
{
    const Slot *slot = member->address.slot;
    return slot->name && !slot->from_data;
}

static gboolean take_list(const Assembly *assembly, const AssembledEntry *entry,
                          const DataType *type, DataValue *value)
{
    const Directory *entries = entry->member->directory;
    value->type = type->mixed ? type->base : type;
    value->shown = SHOWN_APART;
    value->items = data_allocate(assembly->tree, entries->count * sizeof(DataValue));
    value->count = 0;
    for (guint32 i = 0; i < entries->count; i++) {
        const Member *member = directory_at(entries, i);
        if (member->address.number > 0) {
            if (!take_element(assembly, entry, i, value))
                return FALSE;
        } else if (!is_own_entry(member) || entry->member->address.slot->from_data) {
            g_autofree char *path = address_path(entry->path, member->address);
            fault_set(assembly->fault, path, NULL,
                      "this is a list, which has only numbered entries");
            return fail_as(assembly, FAULT_WAITS);
        }
    }
    return TRUE;
}

static gboolean take_raw(const Assembly *assembly, const AssembledEntry *entry,
                         const DataType *type, DataValue *value)
{
    const Bytes bytes = data_hold(assembly->tree, record_raw(entry->member->record));
    value->type = type;
    value->shown = SHOWN_APART;
    data_set(value, bytes);
    if (type->width > 0 && bytes.length % type->width != 0)
        return fault_set(assembly->fault, entry->path, NULL,
                         "expected numbers of %u bytes each, found %zu bytes", type->width,
                         bytes.length);
    return TRUE;
}

static gboolean take_named_object(const Assembly *assembly, const AssembledEntry *entry,
                                  const DataType *type, DataValue *value)
{
    if (!take_entry(assembly, entry, type, value))
        return FALSE;
    if (value->type == type)
        return TRUE;
    fault_set(assembly->fault, entry->path, NULL,
              "it is of the type %s, and the " KEYS_KEY " that names it has %s", value->type->name,
              type->name);
    return fail_as(assembly, FAULT_WAITS);
}

static gboolean take_child(AssembledObject *object, const KeyEntry *key, const DataType *type,
                           const Member *member, DataValue *value)
{
    const Assembly *assembly = object->assembly;
    const AssembledEntry *around = object->entry;
    if (member == around->member)
        return take_list(assembly, around, type, value);
    g_autofree char *path = address_path(around->path, member->address);
    AssembledEntry entry = {.path = path,
                            .member = member,
                            .old_value = g_hash_table_lookup(object->old_values, key->key)};
    entry.old = entry.old_value ? directory_find(entries_of(around->old), member->address) : NULL;
    if (entry.old_value && is_unchanged(&entry) &&
        entry.old_value->type == (type->mixed ? type->base : type)) {
        reuse(&entry, value);
        return TRUE;
    }
    if (type->sort != TYPE_OBJECT)
        return (type->sort == TYPE_LIST ? take_list : take_raw)(assembly, &entry, type, value);
    return take_named_object(assembly, &entry, type, value);
}

static void note_departure(const AssembledObject *object)
{
    GHashTable *departed = object->assembly->departed;
    g_autoptr(KeyTable) table = key_table_of_record(member_own_record(object->entry->old)->record);
    g_autoptr(KeyTable) earlier =
        key_table_read(g_hash_table_lookup(departed, object->entry->path), NULL, NULL);
    key_table_adopt(table, earlier, NULL);
    g_hash_table_insert(departed, g_strdup(object->entry->path), key_table_print(table));
}

/* For a key with neither a line nor an entry. TRUE if that has removed it. */
static gboolean take_absence(const AssembledObject *object, const KeyEntry *key,
                             const DataType *type)
{
    const DataLines *lines = &object->lines;
    if (!lines->table->lone && (!type || type->sort == TYPE_PLAIN) && !key->starred)
        return TRUE;
    const DataValue *old =
        lines->table->lone ? NULL : g_hash_table_lookup(object->old_values, key->key);
    if (old && type && old->type->base == type->base) {
        note_departure(object);
        return TRUE;
    }
    g_autofree char *name = key_file_name(key->key);
    if (!member_is_directory(object->entry->member) && !lines->table->lone)
        fault_set(
            lines->fault, lines->path, KEYS_KEY,
            "%s has no line; to give it an entry of its own, make this record the \"" FIELDS_NAME
            "\" of a directory",
            key->key);
    else if (type && type->sort == TYPE_LIST)
        fault_set(lines->fault, lines->path, KEYS_KEY,
                  "%s has no elements; for an empty list, write \"%s =\"", key->key, key->key);
    else
        fault_set(lines->fault, lines->path, KEYS_KEY,
                  "%s has neither a line nor the entry \"%s%s\"", key->key, name,
                  type && type->sort == TYPE_OBJECT ? "" : RAW_SUFFIX);
    return fail_as(object->assembly, FAULT_LACKING);
}

static gboolean has_elements(const Directory *directory)
{
    return directory_is_unread(directory) || directory->count > directory_count_named(directory);
}

/* `type` is NULL if the spelling is to tell it. Leaves the value without a type if it is removed.
 */
static gboolean take_item(AssembledObject *object, const KeyEntry *key, const DataType *type,
                          DataValue *value)
{
    DataLines *lines = &object->lines;
    const Member *member = g_hash_table_lookup(object->members, key);
    if (lines->table->lone && type && type->sort == TYPE_LIST &&
        member_is_directory(object->entry->member))
        member = object->entry->member;
    if (member && !type)
        member = NULL;
    if (member && type->sort == TYPE_LIST && !member_is_directory(member)) {
        g_autofree char *path = address_path(object->entry->path, member->address);
        fault_set(lines->fault, path, NULL,
                  "this is a list, so it is a directory of numbered records");
        return fail_as(object->assembly, FAULT_WAITS);
    }
    if (member && data_lines_have_values(lines, key)) {
        if (type->sort != TYPE_LIST || has_elements(member->directory)) {
            fault_set(lines->fault, lines->path, key->key,
                      "it has an entry of its own, so it can have no line");
            return fail_as(object->assembly, FAULT_WAITS);
        }
        member = NULL;
    }
    if (!member && !data_lines_have(lines, key))
        return take_absence(object, key, type);
    if (!(member ? take_child(object, key, type, member, value)
                 : data_lines_take(lines, key, type, value)))
        return FALSE;
    if (value->type->sort != TYPE_OBJECT)
        value->notes = data_lines_notes(lines, key->key);
    return TRUE;
}

static void find_old_values(AssembledObject *object)
{
    const DataValue *old = object->entry->old_value;
    if (!entries_of(object->entry->old) || old->type->sort != TYPE_OBJECT)
        return;
    g_autoptr(GPtrArray) keys = data_keys(old);
    for (guint32 i = 0; i < old->count; i++) {
        /* The origin's entries may be an earlier tree's, so this may still be packed. */
        data_unpack(object->assembly->old_tree, &old->items[i]);
        if (!data_is_key(object->assembly->tree, &old->items[i]))
            g_hash_table_insert(object->old_values, g_strdup(keys->pdata[i]), &old->items[i]);
    }
}

/* Names again the children that were removed, and have come back. */
static void take_returned(const AssembledObject *object, const Directory *entries)
{
    const char *keys = g_hash_table_lookup(object->assembly->departed, object->entry->path);
    if (!keys || object->lines.table->lone)
        return;
    g_autoptr(KeyTable) earlier = key_table_read(keys, NULL, NULL);
    g_autoptr(GHashTable) names = key_table_children(earlier, &object->assembly->format->format);
    g_autoptr(GHashTable) returned = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 i = 0; i < entries->count; i++) {
        const Address address = directory_at(entries, i)->address;
        g_autofree char *name = address_path("", address);
        const KeyEntry *key = g_hash_table_lookup(names, name);
        if (key && !directory_find(entries_of(object->entry->old), address))
            g_hash_table_add(returned, key->key);
    }
    key_table_adopt(object->lines.table, earlier, returned);
}

/* Pairs the directory's entries with their keys. An unchanged one with no key is dropped. */
static gboolean find_members(AssembledObject *object)
{
    const Assembly *assembly = object->assembly;
    const Directory *entries = entries_of(object->entry->member);
    if (!entries || key_table_is_of_list(object->lines.table, &assembly->format->format))
        return TRUE;
    take_returned(object, entries);
    g_autoptr(GHashTable) names =
        key_table_children(object->lines.table, &assembly->format->format);
    for (guint32 i = 0; i < entries->count; i++) {
        const Member *member = directory_at(entries, i);
        g_autofree char *name = address_path("", member->address);
        const KeyEntry *key = g_hash_table_lookup(names, name);
        const Member *old = directory_find(entries_of(object->entry->old), member->address);
        if (is_own_entry(member) ||
            (key && g_hash_table_insert(object->members, (KeyEntry *)key, (Member *)member)))
            continue;
        if (!key && (!member_has_records(member) ||
                     (old && !old->address.number && member_equal(old, member, TRUE))))
            continue;
        g_autofree char *path = g_strconcat(object->entry->path, name, NULL);
        fault_set(assembly->fault, path, NULL, "%s",
                  key ? "a record and a directory have this name"
                      : "the " KEYS_KEY " of its directory's \"" FIELDS_NAME "\" does not name it");
        return fail_as(assembly, FAULT_WAITS);
    }
    return TRUE;
}

static gboolean take_long_notes(const AssembledObject *object, DataValue *value)
{
    const Member *directory = object->entry->member;
    const Member *file =
        entries_of(directory)
            ? directory_find(directory->directory,
                             address_in(directory->address.slot, NOTES_NAME, FALSE))
            : NULL;
    Bytes rest = file ? data_hold(object->assembly->tree, record_raw(file->record)) : (Bytes){0};
    while (rest.length > 0) {
        const char *end = memchr(rest.data, '\n', rest.length);
        g_autofree char *line = end ? g_strndup(rest.data, (gsize)(end - rest.data)) : NULL;
        char *blank = line ? strchr(line, ' ') : NULL;
        const gsize left = end ? rest.length - (gsize)(end + 1 - rest.data) : 0;
        guint64 length = 0;
        if (!blank || left == 0 ||
            !g_ascii_string_to_unsigned(blank + 1, 10, 0, left - 1, &length, NULL)) {
            g_autofree char *path = address_path(object->entry->path, file->address);
            return fault_set(object->assembly->fault, path, NULL, "this is not as savefs wrote it");
        }
        *blank = '\0';
        for (const char *const *name = object->assembly->tree->syntax->notes; *name; name++)
            if (g_str_equal(*name, line))
                data_add_note(object->assembly->tree, value, *name, (Bytes){end + 1, length});
        rest = (Bytes){end + 2 + length, left - length - 1};
    }
    return TRUE;
}

static gboolean find_type(const AssembledObject *object, const char *name, const char *key,
                          const DataType **type)
{
    *type = data_type(object->assembly->tree, name);
    return *type || g_str_equal(name, ANY_TYPE) ||
           fault_set(object->lines.fault, object->lines.path, key, "unknown type %s", name);
}

static void put_leading_first(DataTree *tree, DataValue *object)
{
    guint32 leading = 0;
    for (guint32 i = 0; i < object->count; i++)
        leading += object->items[i].type->leads != FALSE;
    if (leading == 0)
        return;
    DataValue *items = data_allocate(tree, object->count * sizeof(DataValue));
    for (guint32 i = 0, front = 0, back = leading; i < object->count; i++)
        items[object->items[i].type->leads ? front++ : back++] = object->items[i];
    object->items = items;
}

static gboolean take_items(AssembledObject *object, DataValue *value)
{
    DataTree *tree = object->assembly->tree;
    const GPtrArray *keys = object->lines.table->entries;
    value->items = data_allocate(tree, keys->len * sizeof(DataValue));
    value->count = 0;
    for (guint i = 0; i < keys->len; i++) {
        const KeyEntry *key = keys->pdata[i];
        const DataType *type = NULL;
        DataValue item = {0};
        if (!find_type(object, key->type, KEYS_KEY, &type) || !take_item(object, key, type, &item))
            return FALSE;
        g_autoptr(GString) name = key_name(key->key, &item.number);
        item.name = data_copy(tree, bytes_of_string(name));
        if (item.type)
            value->items[value->count++] = item;
    }
    put_leading_first(tree, value);
    return TRUE;
}

/* `implied` is the type that the place calls for, or NULL. */
static gboolean take_value(AssembledObject *object, const DataType *implied, DataValue *value)
{
    DataLines *lines = &object->lines;
    const char *name = record_reader_value(&lines->reader, TYPE_KEY);
    const DataType *type = NULL;
    if (lines->table->lone) {
        const KeyEntry *key = lines->table->entries->pdata[0];
        if (!find_type(object, key->type, TYPE_KEY, &type))
            return FALSE;
        return take_item(object, key,
                         type || !implied || implied->sort != TYPE_PLAIN ? type : implied, value);
    }
    if (name && !find_type(object, name, TYPE_KEY, &type))
        return FALSE;
    if (!name)
        type = implied && implied->sort == TYPE_OBJECT
                   ? implied
                   : data_type(lines->tree, lines->tree->syntax->object_type);
    if (!type || type->sort != TYPE_OBJECT)
        return fault_set(lines->fault, lines->path, TYPE_KEY,
                         "a record with " KEYS_KEY " is an object");
    value->type = type;
    value->shown = member_is_directory(object->entry->member) ? SHOWN_APART : SHOWN_IN_RECORD;
    value->notes = data_lines_notes(lines, "");
    return take_long_notes(object, value) && take_items(object, value);
}

/* Whether the short cut of same_record.h serves. */
static gboolean keeps_its_record(const Assembly *assembly, const AssembledEntry *entry,
                                 const DataType *implied)
{
    const Directory *now = entries_of(entry->member);
    const Directory *old = entries_of(entry->old);
    if (!implied)
        implied = data_type(assembly->tree, assembly->tree->syntax->object_type);
    return now && old && entry->old_value->type == implied &&
           !g_hash_table_contains(assembly->departed, entry->path) &&
           data_keeps_record(entry->old_value, old, now);
}

static gboolean take_changed_objects(const Assembly *assembly, const AssembledEntry *entry,
                                     DataValue *value)
{
    const DataValue *old = entry->old_value;
    *value = data_copy_object(assembly->tree, old);
    for (guint32 i = 0; i < entry->member->directory->count; i++) {
        const Member *member = directory_at(entry->member->directory, i);
        const Member *before = directory_at(entry->old->directory, i);
        if (data_shares_member(member, before))
            continue;
        DataValue *was = data_find_child_object(old, member->address.slot);
        data_unpack(assembly->old_tree, was);
        g_autofree char *path = address_path(entry->path, member->address);
        DataValue item = {0};
        if (!take_named_object(assembly, &(AssembledEntry){path, member, before, was}, was->type,
                               &item))
            return FALSE;
        item.name = was->name;
        item.number = was->number;
        value->items[was - old->items] = item;
    }
    return TRUE;
}

/* For a record, or a directory that has `fields`. */
static gboolean take_entry(const Assembly *assembly, const AssembledEntry *entry,
                           const DataType *type, DataValue *value)
{
    if (keeps_its_record(assembly, entry, type))
        return take_changed_objects(assembly, entry, value);
    const Member *own = member_own_record(entry->member);
    g_autofree char *path =
        g_strconcat(entry->path, member_is_directory(entry->member) ? FIELDS_NAME : "", NULL);
    if (!own) {
        fault_set(assembly->fault, path, NULL, "the directory needs this record");
        return fail_as(assembly, FAULT_WAITS);
    }
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) old_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    AssembledObject object = {assembly,
                              entry,
                              {assembly->format, assembly->tree, path, assembly->fault},
                              members,
                              old_values};
    find_old_values(&object);
    const gboolean taken = data_lines_read(&object.lines, own->record) && find_members(&object) &&
                           take_value(&object, type, value);
    data_lines_clear(&object.lines);
    return taken;
}

static void copy_departure(gpointer path, gpointer keys, gpointer departed)
{
    g_hash_table_insert(departed, g_strdup(path), g_strdup(keys));
}

gboolean data_assemble(const Document *meant, DataTree *tree, GHashTable *departed, Fault *fault)
{
    const Document *origin = meant->origin;
    const Assembly assembly = {(const DataFormat *)meant->format, tree,
                               origin ? origin->detail : NULL, departed, fault};
    AssembledEntry root = {.path = "", .member = &meant->root};
    if (assembly.old_tree) {
        root.old = &origin->root;
        root.old_value = &assembly.old_tree->root;
    }
    if (origin && origin->departed)
        g_hash_table_foreach(origin->departed, copy_departure, departed);
    if (!take_entry(&assembly, &root, NULL, &tree->root))
        return FALSE;
    /* The file itself is a directory in any case. */
    if (tree->root.type->sort == TYPE_OBJECT)
        tree->root.shown = SHOWN_AS_USUAL;
    return TRUE;
}
