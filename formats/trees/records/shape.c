#include "formats/trees/records/shape.h"

#include "formats/model/key.h"
#include "formats/model/key_table.h"
#include "formats/trees/records/plain.h"

enum {
    LONGEST_ARRAY = 256,      /* numbers in a key */
    LONGEST_TEXT = 64 << 10,  /* bytes in a key */
    LONGEST_LIST = 256 << 10, /* roughly, in bytes of its lines */
    LINE_OVERHEAD = 12,
    CHARACTERS_PER_BYTE = 3,
};

/* The one type of a list's elements; or NULL. */
static const DataType *common_type(const DataValue *list)
{
    for (guint32 i = 1; i < list->count; i++)
        if (list->items[i].type != list->items[0].type)
            return NULL;
    const DataType *first = list->count > 0 ? list->items[0].type : NULL;
    return first && first->field.type != FIELD_ANY ? first : NULL;
}

static gboolean list_can_be_keys(const DataTree *tree, const DataValue *list)
{
    for (guint32 i = 0; i < list->count; i++)
        if (list->items[i].type->sort != TYPE_PLAIN)
            return FALSE;
    if (common_type(list))
        return TRUE;
    for (guint32 i = 0; i < list->count; i++)
        if (!list->type->mixed || !data_has_literal(tree, &list->items[i]))
            return FALSE;
    return TRUE;
}

static gboolean is_short_list(const DataValue *list)
{
    const DataType *common = common_type(list);
    const gsize overhead =
        common && data_type_is_number(common) ? 1 : list->name.length + LINE_OVERHEAD;
    gsize size = 0;
    for (guint32 i = 0; i < list->count && size <= LONGEST_LIST; i++) {
        const DataValue *item = &list->items[i];
        size += overhead + (gsize)item->count * (item->type->width ? CHARACTERS_PER_BYTE : 1);
        for (const DataNote *note = item->notes; note; note = note->next)
            size += list->name.length + 2 * LINE_OVERHEAD + note->bytes.length;
    }
    return size <= LONGEST_LIST;
}

gboolean data_is_key(const DataTree *tree, const DataValue *value)
{
    const DataType *type = value->type;
    if (type->sort == TYPE_PLAIN && !data_type_is_text(type))
        return TRUE;
    if (type->sort == TYPE_OBJECT || value->shown == SHOWN_APART)
        return FALSE;
    const gboolean forced = value->shown == SHOWN_IN_RECORD;
    if (type->sort == TYPE_LIST)
        return list_can_be_keys(tree, value) && (forced || is_short_list(value));
    return forced || value->count <= (type->sort == TYPE_ARRAY ? LONGEST_ARRAY * (guint)type->width
                                                               : LONGEST_TEXT);
}

gboolean data_has_long_notes(const DataTree *tree, const DataValue *object)
{
    for (const DataNote *note = object->notes; note; note = note->next)
        if (note->bytes.length > LONGEST_NOTE && data_note_is_shown(tree, note))
            return TRUE;
    return FALSE;
}

SlotType data_entry_type(DataTree *tree, DataValue *value)
{
    if (value->type->sort != TYPE_OBJECT)
        return value->type->sort == TYPE_LIST ? SLOT_DIRECTORY : SLOT_RAW;
    data_unpack(tree, value);
    if (value->shown == SHOWN_APART)
        return SLOT_DIRECTORY;
    for (guint32 i = 0; i < value->count; i++)
        if (!data_is_key(tree, &value->items[i]))
            return SLOT_DIRECTORY;
    return value->shown != SHOWN_IN_RECORD && data_has_long_notes(tree, value) ? SLOT_DIRECTORY
                                                                               : SLOT_RECORD;
}

SlotType data_element_type(DataTree *tree, DataValue *value)
{
    if (value->type->sort == TYPE_OBJECT)
        return data_entry_type(tree, value);
    return data_is_key(tree, value) ? SLOT_RECORD : SLOT_DIRECTORY;
}

gboolean data_is_shown_as_usual(DataTree *tree, DataValue *value)
{
    DataValue usual = *value;
    usual.shown = SHOWN_AS_USUAL;
    return value->shown == SHOWN_AS_USUAL ||
           data_element_type(tree, value) == data_element_type(tree, &usual);
}

const DataType *data_shown_type(const DataTree *tree, const DataValue *value)
{
    const DataType *common =
        value->type->mixed && data_is_key(tree, value) ? common_type(value) : NULL;
    const DataType *type = common ? data_list_type(tree, value->type, common) : NULL;
    return type ? type : value->type;
}

GPtrArray *data_keys(const DataValue *object)
{
    GPtrArray *keys = g_ptr_array_new_full(object->count, g_free);
    g_autoptr(GHashTable) repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint32 i = 0; i < object->count; i++) {
        const DataValue *item = &object->items[i];
        char *first = key_spell(item->name, 1);
        const guint32 usual = GPOINTER_TO_UINT(g_hash_table_lookup(repeats, first)) + 1;
        const guint32 repeat = item->number ? item->number : usual;
        g_ptr_array_add(keys, repeat == 1 ? g_strdup(first) : key_spell(item->name, repeat));
        g_hash_table_insert(repeats, first, GUINT_TO_POINTER(usual));
    }
    return keys;
}

char *data_key_at(const DataValue *object, guint32 index)
{
    const DataValue *item = &object->items[index];
    guint32 repeat = 1;
    for (guint32 i = 0; i < index; i++)
        repeat += bytes_equal(object->items[i].name, item->name) != FALSE;
    return key_spell(item->name, item->number ? item->number : repeat);
}

guint32 data_element_number(const DataValue *list, guint32 index)
{
    return list->items[index].number ? list->items[index].number : index + 1;
}

char *data_item_name(const DataValue *container, const GPtrArray *keys, guint32 index)
{
    return keys ? key_file_name(keys->pdata[index])
                : g_strdup_printf("%03u", data_element_number(container, index));
}

typedef struct {
    DataTree *tree;
    DataFunc func;
    gpointer data;
} DataWalk;

static gboolean walk_key(const DataWalk *walk, DataValue *value, const char *record,
                         const char *key)
{
    if (!walk->func(value, record, key, walk->data))
        return FALSE;
    for (guint32 i = 0; value->type->sort == TYPE_LIST && i < value->count; i++) {
        g_autofree char *own = g_strdup_printf("%s.%u", key, i + 1);
        if (!walk->func(&value->items[i], record, own, walk->data))
            return FALSE;
    }
    return TRUE;
}

static gboolean walk_entry(const DataWalk *walk, DataValue *value, const char *path,
                           gboolean named);

static gboolean walk_item(const DataWalk *walk, DataValue *container, const GPtrArray *keys,
                          guint32 index, const char *directory)
{
    DataValue *item = &container->items[index];
    g_autofree char *name = data_item_name(container, keys, index);
    SlotType type = SLOT_DIRECTORY;
    if (!item->packed)
        type = (keys ? data_entry_type : data_element_type)(walk->tree, item);
    const char *const suffixes[] = {
        [SLOT_RECORD] = "", [SLOT_RAW] = RAW_SUFFIX, [SLOT_DIRECTORY] = "/"};
    g_autofree char *path = g_strconcat(directory, name, suffixes[type], NULL);
    return walk_entry(walk, item, path, keys != NULL);
}

static gboolean walk_entry(const DataWalk *walk, DataValue *value, const char *path, gboolean named)
{
    const TypeSort sort = value->type->sort;
    g_autofree char *record = g_strconcat(path, path_is_directory(path) ? FIELDS_NAME : "", NULL);
    if (!named && data_is_key(walk->tree, value))
        return walk_key(walk, value, record, LONE_KEY);
    g_autofree char *raw = g_strconcat(path, named ? "" : LONE_KEY RAW_SUFFIX, NULL);
    if (sort < TYPE_LIST)
        return walk->func(value, raw, NULL, walk->data);
    if (!walk->func(value, sort == TYPE_OBJECT || !named ? record : path, NULL, walk->data))
        return FALSE;
    g_autoptr(GPtrArray) keys = sort == TYPE_OBJECT ? data_keys(value) : NULL;
    for (guint32 i = 0; i < value->count; i++) {
        const gboolean going = keys && data_is_key(walk->tree, &value->items[i])
                                   ? walk_key(walk, &value->items[i], record, keys->pdata[i])
                                   : walk_item(walk, value, keys, i, path);
        if (!going)
            return FALSE;
    }
    return TRUE;
}

void data_walk(DataTree *tree, DataFunc func, gpointer data)
{
    walk_entry(&(DataWalk){tree, func, data}, &tree->root, "", FALSE);
}
