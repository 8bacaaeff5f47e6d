#include "formats/trees/records/project.h"

#include "formats/base/pause.h"
#include "formats/model/key.h"
#include "formats/model/key_table.h"
#include "formats/model/text.h"
#include "formats/trees/records/hints.h"
#include "formats/trees/records/plain.h"
#include "formats/trees/records/shape.h"

enum {
    KEY_OVERHEAD = 24, /* bytes of a record for each key, besides its name and its value */
    MOST_GROWTH = 8,   /* of bytes that are printed as numbers, or with escapes */
};

/* A value that has an entry of its own. */
typedef struct {
    const DataFormat *format;
    DataTree *tree;
    DataValue *value;
    const DataType *implied; /* the type that an object here has unless it says otherwise */
    gboolean named; /* the record around it has its type and, unless it is an object, its notes */
} Projection;

typedef struct {
    GPtrArray *fields;
    GPtrArray *values;
} RecordLines;

typedef struct {
    const Projection *of;
    RecordLines keys;
    RecordLines notes;
    GString *table;
} RecordDraft;

/* Takes `value`. */
static void add_line(RecordLines *lines, const Field *field, char *value)
{
    g_ptr_array_add(lines->fields, (Field *)field);
    g_ptr_array_add(lines->values, value);
}

/* `key` is NULL for the notes of the record's own object. */
static void add_notes(RecordDraft *draft, const DataValue *value, const char *key, gsize longest)
{
    for (const char *const *name = draft->of->tree->syntax->notes; value->notes && *name; name++) {
        Bytes bytes;
        if (!data_find_note(value, *name, &bytes) || bytes.length > longest)
            continue;
        g_autofree char *own = g_strconcat("@", *name, key ? "." : "", key, NULL);
        const Field *field = data_field(draft->of->format, own, NULL, FALSE);
        add_line(&draft->notes, field, data_text_of_bytes(field, bytes));
    }
}

static void add_list(RecordDraft *draft, const DataValue *list, const DataType *type,
                     const char *key)
{
    const Projection *of = draft->of;
    g_autoptr(GString) words =
        data_type_of_numbers(type) || list->count == 0 ? g_string_new(NULL) : NULL;
    for (guint32 i = 0; i < list->count; i++) {
        const DataValue *item = &list->items[i];
        g_autofree char *own = !words || item->notes ? g_strdup_printf("%s.%u", key, i + 1) : NULL;
        add_notes(draft, item, own, G_MAXSIZE);
        if (words)
            data_append_word(of->tree, item, g_string_append(words, i > 0 ? " " : ""));
        else
            add_line(&draft->keys, data_field(of->format, own, type, TRUE),
                     (type->element ? data_text : data_literal)(of->tree, item));
    }
    if (words)
        add_line(&draft->keys, data_field(of->format, key, type, FALSE), g_strdup(words->str));
}

/* Also adds its type to the table. */
static void add_item(RecordDraft *draft, const DataValue *item, const char *key)
{
    const Projection *of = draft->of;
    const DataType *type = data_shown_type(of->tree, item);
    const gboolean is_key = data_is_key(of->tree, item);
    g_string_append(g_string_append(draft->table, type->name),
                    !is_key && type->sort == TYPE_PLAIN ? "*" : "");
    if (type->sort == TYPE_OBJECT)
        return;
    add_notes(draft, item, key, G_MAXSIZE);
    /* Git knows nothing of an empty directory. */
    if (type->sort == TYPE_LIST && (is_key || item->count == 0))
        add_list(draft, item, type, key);
    else if (is_key)
        add_line(&draft->keys, data_field(of->format, key, type, FALSE), data_text(of->tree, item));
}

static void add_object(RecordDraft *draft, gboolean has_directory)
{
    const Projection *of = draft->of;
    const DataValue *object = of->value;
    g_autoptr(GPtrArray) keys = data_keys(object);
    add_notes(draft, object, NULL, has_directory ? LONGEST_NOTE : G_MAXSIZE);
    for (guint32 i = 0; i < object->count; i++) {
        g_string_append(draft->table, i > 0 ? " " : "");
        g_string_append_c(g_string_append(draft->table, keys->pdata[i]), ':');
        add_item(draft, &object->items[i], keys->pdata[i]);
    }
    if (!of->named && object->type != of->implied)
        add_line(&draft->notes, data_field(of->format, TYPE_KEY, NULL, FALSE),
                 g_strdup(object->type->name));
}

static Record *project_record(const Projection *of, guint32 number, gboolean has_directory)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    RecordDraft draft = {
        of, {fields, values}, {g_ptr_array_new(), g_ptr_array_new()}, g_string_new(NULL)};
    const gboolean lone = of->value->type->sort != TYPE_OBJECT;
    if (lone)
        add_item(&draft, of->value, LONE_KEY);
    else
        add_object(&draft, has_directory);
    g_ptr_array_extend_and_steal(fields, draft.notes.fields);
    g_ptr_array_extend_and_steal(values, draft.notes.values);
    add_line(&draft.keys, data_field(of->format, lone ? TYPE_KEY : KEYS_KEY, NULL, FALSE),
             g_string_free(draft.table, FALSE));
    return record_new(
        format_kind_of(&of->format->format, (const Field *const *)fields->pdata, fields->len),
        number, (const char *const *)values->pdata);
}

static Record *project_long_notes(const Projection *of)
{
    GString *out = g_string_new(NULL);
    for (const char *const *name = of->tree->syntax->notes; *name; name++) {
        Bytes bytes;
        if (!data_find_note(of->value, *name, &bytes) || bytes.length <= LONGEST_NOTE)
            continue;
        g_string_append_printf(out, "%s %zu\n", *name, bytes.length);
        g_string_append_c(g_string_append_len(out, bytes.data, (gssize)bytes.length), '\n');
    }
    g_autoptr(GBytes) all = g_string_free_to_bytes(out);
    return record_new_raw(all);
}

static Member project_member(const Projection *of, Address address, const Directory *old_siblings);

static void fill_list(const Projection *of, const Slot *slot, Directory *directory,
                      const Directory *old)
{
    const DataValue *list = of->value;
    Projection element = {.format = of->format, .tree = of->tree, .implied = list->type->element};
    if (!element.implied)
        element.implied = data_type(of->tree, of->tree->syntax->object_type);
    for (guint32 i = 0; i < list->count; i++) {
        element.value = &list->items[i];
        const Address address = {slot_child(slot, NULL, data_element_type(of->tree, element.value)),
                                 data_element_number(list, i)};
        directory_put(directory, project_member(&element, address, old));
    }
}

static void fill_child(const Projection *of, DataValue *item, const char *key, const Slot *slot,
                       Directory *directory, const Directory *old)
{
    const SlotType type = data_entry_type(of->tree, item);
    g_autofree char *stem = key_file_name(key);
    g_autofree char *name = g_strconcat(stem, type == SLOT_RAW ? RAW_SUFFIX : "", NULL);
    const Projection child = {.format = of->format, .tree = of->tree, .value = item, .named = TRUE};
    directory_put(directory,
                  project_member(&child, (Address){slot_child(slot, name, type), 0}, old));
}

/* An old directory keeps all of the old tree in memory. That is better than unpacking its values
 * again, and costs nothing if this tree shares them. */
static gboolean shares_directories(const DataTree *tree)
{
    return tree->earlier || tree->syntax->unpack;
}

/* The short cut of same_record.h: all old entries stay, but those of the objects that changed. */
static void fill_changed(const Projection *of, const Slot *slot, Directory *directory,
                         const Directory *old)
{
    for (guint32 i = 0; i < old->count; i++)
        if (!directory_find(directory, directory_at(old, i)->address))
            directory_put(directory, member_copy(directory_at(old, i)));
    for (guint32 i = 0; i < of->value->count; i++) {
        DataValue *item = &of->value->items[i];
        if (item->same)
            continue;
        g_autofree char *key = data_key_at(of->value, i);
        fill_child(of, item, key, slot, directory, old);
    }
}

/* `old` may be NULL. */
static void fill(const Projection *of, const Slot *slot, Directory *directory, const Directory *old)
{
    DataValue *value = of->value;
    const TypeSort sort = value->type->sort;
    if (old && value->same_record && shares_directories(of->tree)) {
        fill_changed(of, slot, directory, old);
        return;
    }
    if (sort == TYPE_OBJECT || !of->named)
        directory_put(directory, (Member){{slot_child(slot, FIELDS_NAME, SLOT_RECORD), 0},
                                          .record = project_record(of, 0, TRUE)});
    if (data_is_key(of->tree, value))
        return;
    if (sort == TYPE_LIST) {
        fill_list(of, slot, directory, old);
        return;
    }
    if (sort != TYPE_OBJECT) {
        fill_child(of, value, LONE_KEY, slot, directory, NULL);
        return;
    }
    if (data_has_long_notes(of->tree, value))
        directory_put(directory, (Member){{slot_child(slot, NOTES_NAME, SLOT_RAW), 0},
                                          .record = project_long_notes(of)});
    g_autoptr(GPtrArray) keys = data_keys(value);
    for (guint32 i = 0; i < value->count; i++)
        if (!data_is_key(of->tree, &value->items[i]))
            fill_child(of, &value->items[i], keys->pdata[i], slot, directory, old);
}

static guint32 count_entries(const Projection *of)
{
    const DataValue *value = of->value;
    if (value->type->sort != TYPE_OBJECT)
        return (value->type->sort == TYPE_LIST ? value->count : 1) + !of->named;
    guint32 count = 1 + (guint32)data_has_long_notes(of->tree, value);
    for (guint32 i = 0; i < value->count; i++)
        count += !data_is_key(of->tree, &value->items[i]);
    return count;
}

typedef struct {
    LazyEntries entries;
    Projection of;
    const Slot *slot;
} LazyProjection;

static void lazy_fill(const LazyEntries *entries, Directory *directory)
{
    const LazyProjection *lazy = (const LazyProjection *)entries;
    fill(&lazy->of, lazy->slot, directory, NULL);
}

static gboolean lazy_equal(const LazyEntries *a, const LazyEntries *b)
{
    const Projection *left = &((const LazyProjection *)a)->of;
    const Projection *right = &((const LazyProjection *)b)->of;
    return left->named == right->named && left->implied == right->implied &&
           left->tree->order == right->tree->order &&
           data_equal(left->tree, left->value, right->value);
}

static void lazy_clear(gpointer data)
{
    LazyProjection *lazy = data;
    data_tree_unref(lazy->of.tree);
    format_unref((Format *)&lazy->of.format->format);
}

static Member project_member(const Projection *of, Address address, const Directory *old_siblings)
{
    const Member *old = directory_find(old_siblings, address);
    pause_after(PAUSE_WORK_OF_VALUE);
    if (old && of->value->same && (shares_directories(of->tree) || !member_is_directory(old)))
        return member_copy(old);
    if (address.slot->type == SLOT_RECORD)
        return (Member){address, .record = project_record(of, address.number, FALSE)};
    if (address.slot->type == SLOT_RAW) {
        g_autoptr(GBytes) bytes = g_bytes_new(of->value->data, of->value->count);
        return (Member){address, .record = record_new_raw(bytes)};
    }
    const Member member = {address, .directory = directory_new()};
    const Directory *seen = old && !directory_is_unread(old->directory) ? old->directory : NULL;
    if (seen || of->value->hinted) {
        fill(of, address.slot, member.directory, seen);
        return member;
    }
    LazyProjection *lazy = g_rc_box_new(LazyProjection);
    *lazy = (LazyProjection){{lazy_fill, lazy_equal, lazy_clear}, *of, address.slot};
    data_tree_ref(of->tree);
    format_ref(&of->format->format);
    directory_take_entries(member.directory, &lazy->entries, count_entries(of));
    return member;
}

static Projection root_of(const DataFormat *format, DataTree *tree)
{
    return (Projection){.format = format,
                        .tree = tree,
                        .value = &tree->root,
                        .implied = data_type(tree, tree->syntax->object_type)};
}

void data_project(Document *document, DataTree *tree, const Document *meant)
{
    const Projection root = root_of((const DataFormat *)document->format, tree);
    fill(&root, document->format->root, document->root.directory,
         meant ? meant->root.directory : NULL);
}

/* About how many bytes of its object's record it takes. */
static gsize estimate_size(const DataValue *value, gboolean is_key, gsize key_length)
{
    gsize size = 2 * key_length + KEY_OVERHEAD + strlen(value->type->name);
    for (const DataNote *note = value->notes; note && value->type->sort != TYPE_OBJECT;
         note = note->next)
        size += key_length + KEY_OVERHEAD + note->bytes.length;
    if (!is_key || value->type->sort != TYPE_LIST)
        return size + (is_key ? value->count : 0);
    for (guint32 i = 0; i < value->count; i++)
        size += estimate_size(&value->items[i], TRUE, key_length);
    return size;
}

static gboolean is_too_large(const Projection *of)
{
    const DataValue *value = of->value;
    if (value->count > RECORD_SIZE_LIMIT / 8 && value->type->sort == TYPE_OBJECT)
        return TRUE;
    gsize size = estimate_size(value, data_is_key(of->tree, value), strlen(LONE_KEY));
    for (guint32 i = 0; value->type->sort == TYPE_OBJECT && i < value->count; i++)
        size += estimate_size(&value->items[i], data_is_key(of->tree, &value->items[i]),
                              value->items[i].name.length);
    if (size < RECORD_SIZE_LIMIT / MOST_GROWTH)
        return FALSE;
    if (size > (gsize)RECORD_SIZE_LIMIT * 4 * MOST_GROWTH)
        return TRUE;
    g_autoptr(Record) record = project_record(of, 0, TRUE);
    g_autoptr(GString) text = text_print(record);
    return text->len > RECORD_SIZE_LIMIT;
}

static const DataValue *find_oversized(Projection of, gboolean has_record)
{
    DataValue *value = of.value;
    pause_after(PAUSE_WORK_OF_VALUE);
    if (value->packed || (has_record && is_too_large(&of)))
        return value->packed ? NULL : value;
    if (value->type->sort < TYPE_LIST || data_is_key(of.tree, value))
        return NULL;
    for (guint32 i = 0; i < value->count; i++) {
        of.value = &value->items[i];
        const gboolean own = value->type->sort == TYPE_LIST || of.value->type->sort == TYPE_OBJECT;
        const DataValue *found = of.value->same ? NULL : find_oversized(of, own);
        if (found)
            return found;
    }
    return NULL;
}

Problem *data_find_excess(const DataFormat *format, DataTree *tree)
{
    const DataValue *found = find_oversized(root_of(format, tree), TRUE);
    if (!found)
        return NULL;
    return problem_new(0,
                       "offset %u: too large: the values of this object would pass the limit of 1 "
                       "MiB for a record",
                       found->offset);
}
