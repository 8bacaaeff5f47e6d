#include "formats/trees/syntaxes/nbt.h"

typedef struct {
    DataTree *tree;
    Bytes bytes;
    gsize at;
    const DataType *types[N_NBT_TAGS];
    const DataType *list_types[N_NBT_TAGS]; /* by the tag of their elements, as they are met */
} NbtReader;

/* `what` names the thing for a message. */
static gboolean take(NbtReader *reader, guint64 length, const char *what, Bytes *taken)
{
    const gsize left = reader->bytes.length - reader->at;
    if (length > left) {
        data_fail(reader->tree, reader->at,
                  "the NBT ends too soon: it has %zu of the %" G_GUINT64_FORMAT " bytes of %s",
                  left, length, what);
        return FALSE;
    }
    *taken = (Bytes){reader->bytes.data + reader->at, length};
    reader->at += length;
    return TRUE;
}

static gboolean read_number(NbtReader *reader, gsize size, const char *what, guint32 *number)
{
    Bytes taken;
    if (!take(reader, size, what, &taken))
        return FALSE;
    *number = bytes_get(taken.data, size, reader->tree->order);
    return TRUE;
}

static gboolean read_tag(NbtReader *reader, NbtTag *tag)
{
    guint32 number = 0;
    if (!read_number(reader, 1, "a type", &number))
        return FALSE;
    if (number >= N_NBT_TAGS)
        return data_fail(reader->tree, reader->at - 1, "not NBT: there is no type %u", number);
    *tag = (NbtTag)number;
    return TRUE;
}

static gboolean read_text(NbtReader *reader, DataValue *value, const char *note, Bytes *text)
{
    guint32 length = 0;
    if (!read_number(reader, NBT_LENGTH_SIZE, "a text's length", &length) ||
        !take(reader, length, "a text", text))
        return FALSE;
    if (reader->tree->order == ENDIAN_LITTLE || nbt_text_is_plain(*text))
        return TRUE;
    g_autoptr(GString) said = g_string_sized_new(length);
    g_autoptr(GString) usual = g_string_sized_new(length);
    nbt_text_from_java(*text, said);
    nbt_text_to_java(bytes_of_string(said), usual);
    if (!bytes_equal(bytes_of_string(usual), *text))
        data_add_note(reader->tree, value, note, *text);
    if (!bytes_equal(bytes_of_string(said), *text))
        *text = data_copy(reader->tree, bytes_of_string(said));
    return TRUE;
}

static gboolean read_array(NbtReader *reader, const DataType *type, Bytes *numbers)
{
    guint32 count = 0;
    if (!read_number(reader, NBT_COUNT_SIZE, "an array's length", &count))
        return FALSE;
    if (count > G_MAXINT32)
        return data_fail(reader->tree, reader->at - NBT_COUNT_SIZE,
                         "not NBT: an array has the length %d", (gint32)count);
    return take(reader, (guint64)count * type->width, "an array", numbers);
}

static gboolean read_value(NbtReader *reader, NbtTag tag, DataValue *value);

static gboolean read_list_head(NbtReader *reader, DataValue *list, NbtTag *tag, guint32 *count)
{
    if (!read_tag(reader, tag) || !read_number(reader, NBT_COUNT_SIZE, "a list's length", count))
        return FALSE;
    if (*count > G_MAXINT32) {
        data_add_number_note(reader->tree, list, "length", (gint32)*count);
        *count = 0;
    }
    if (*tag == NBT_END && *count > 0)
        return data_fail(reader->tree, list->offset, "not NBT: a list of %u elements has no type",
                         *count);
    if (*count > reader->bytes.length - reader->at)
        return data_fail(reader->tree, list->offset,
                         "the NBT ends too soon: it has no room for a list of %u elements", *count);
    if (*tag == NBT_END)
        return TRUE;
    if (!reader->list_types[*tag])
        reader->list_types[*tag] = data_list_type(reader->tree, list->type, reader->types[*tag]);
    list->type = reader->list_types[*tag];
    return TRUE;
}

static gboolean read_list(NbtReader *reader, DataValue *list)
{
    NbtTag tag = NBT_END;
    guint32 count = 0;
    DataMark mark;
    if (!read_list_head(reader, list, &tag, &count) ||
        !data_open(reader->tree, list->offset, &mark))
        return FALSE;
    for (guint32 i = 0; i < count; i++) {
        DataValue item = {0};
        if (!read_value(reader, tag, &item) || !data_add(reader->tree, &item))
            return FALSE;
    }
    data_close(reader->tree, mark, list);
    return TRUE;
}

static gboolean read_compound(NbtReader *reader, DataValue *compound)
{
    NbtTag tag = NBT_END;
    DataMark mark;
    if (!data_open(reader->tree, compound->offset, &mark) || !read_tag(reader, &tag))
        return FALSE;
    while (tag != NBT_END) {
        DataValue item = {0};
        if (!read_text(reader, &item, "name_spelling", &item.name) ||
            !read_value(reader, tag, &item) || !data_add(reader->tree, &item) ||
            !read_tag(reader, &tag))
            return FALSE;
    }
    data_close(reader->tree, mark, compound);
    return TRUE;
}

static gboolean read_data(NbtReader *reader, DataValue *value, Bytes *data)
{
    if (value->type->code == NBT_STRING)
        return read_text(reader, value, "spelling", data);
    if (value->type->sort == TYPE_ARRAY)
        return read_array(reader, value->type, data);
    return take(reader, value->type->width, "a number", data);
}

static gboolean read_value(NbtReader *reader, NbtTag tag, DataValue *value)
{
    value->type = reader->types[tag];
    value->offset = (guint32)reader->at;
    if (tag == NBT_COMPOUND)
        return read_compound(reader, value);
    if (tag == NBT_LIST)
        return read_list(reader, value);
    Bytes data = {0};
    if (!read_data(reader, value, &data))
        return FALSE;
    data_set(value, data);
    return TRUE;
}

gboolean nbt_read(DataTree *tree, Bytes bytes, gsize *at)
{
    NbtReader reader = {.tree = tree, .bytes = bytes, .at = *at};
    for (const DataType *type = NBT_TYPES; type->name; type++)
        reader.types[type->code] = data_type(tree, type->name);
    if (*at >= bytes.length || bytes.data[*at] != NBT_COMPOUND)
        return data_fail(tree, *at, "not NBT: expected a compound");
    reader.at++;
    Bytes name = {0};
    if (!read_text(&reader, &tree->root, "name_spelling", &name) ||
        !read_value(&reader, NBT_COMPOUND, &tree->root))
        return FALSE;
    if (name.length > 0)
        data_add_note(tree, &tree->root, "name", name);
    *at = reader.at;
    if (!bytes_are_zero(bytes.data + *at, bytes.length - *at))
        return data_fail(tree, *at, "not NBT: there is more behind the outermost compound");
    if (*at < bytes.length)
        data_add_number_note(tree, &tree->root, "trailing_zeros", (gint64)(bytes.length - *at));
    return TRUE;
}
