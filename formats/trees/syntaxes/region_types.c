/* How a chunk stands in the tree. */
#include "formats/trees/syntaxes/region.h"

enum {
    OF_REGION = N_NBT_TAGS,       /* the code of the types that NBT lacks */
    LAST_FIRST_SECTOR = 0xffffff, /* that the header can name */
};

/* An external chunk has its stream in a file of its own, c.X.Z.mcc. */
static const char *const COMPRESSIONS[] = {"gzip",          "zlib",
                                           "none",          "lz4",
                                           "custom",        "external_gzip",
                                           "external_zlib", "external_none",
                                           "external_lz4",  "external_custom",
                                           CHUNK_DAMAGED,   NULL};
static const guint8 COMPRESSION_CODES[] = {1, 2, 3, 4, 127, 129, 130, 131, 132, 255};

static const DataType TYPES[] = {
    {"seconds",
     TYPE_PLAIN,
     {.type = FIELD_INTEGER, .max = G_MAXUINT32},
     .width = REGION_NUMBER_SIZE,
     .code = OF_REGION},
    {"method", TYPE_PLAIN, {.type = FIELD_CHOICE, .choices = COMPRESSIONS}, .code = OF_REGION},
    {"raw", TYPE_ARRAY, {.type = FIELD_HEX}, .width = 1, .code = OF_REGION},
};

static const struct {
    const char *name;
    const char *type;
} ITEMS[N_CHUNK_ITEMS] = {
    [CHUNK_SAVED_AT] = {"saved_at", "seconds"},
    [CHUNK_COMPRESSION] = {"compression", "method"},
    [CHUNK_DATA] = {"data", "compound"},
};

gboolean region_describe_type(const char *name, DataType *type)
{
    for (gsize i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        if (g_str_equal(TYPES[i].name, name)) {
            *type = TYPES[i];
            return TRUE;
        }
    }
    return FALSE;
}

const char *region_compression_name(guint8 code)
{
    for (gsize i = 0; i < G_N_ELEMENTS(COMPRESSION_CODES); i++)
        if (COMPRESSION_CODES[i] == code)
            return COMPRESSIONS[i];
    return NULL;
}

guint8 region_compression_code(Bytes name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(COMPRESSION_CODES); i++)
        if (bytes_equal(bytes_of_word(COMPRESSIONS[i]), name))
            return COMPRESSION_CODES[i];
    return 0;
}

/* Takes `lead`, and then a number that has no zeros before it. */
static gboolean take_number(Bytes *rest, const char *lead, guint32 max, guint32 *number)
{
    if (!bytes_take_word(rest, lead))
        return FALSE;
    gsize length = 0;
    for (*number = 0; length < rest->length && g_ascii_isdigit(rest->data[length]); length++) {
        *number = *number * 10 + (guint32)g_ascii_digit_value(rest->data[length]);
        if (*number > max || (length > 0 && rest->data[0] == '0'))
            return FALSE;
    }
    *rest = (Bytes){rest->data + length, rest->length - length};
    return length > 0;
}

static guint take_index(Bytes *rest, const char *lead)
{
    guint32 x = 0;
    guint32 z = 0;
    if (!take_number(rest, lead, REGION_SIDE - 1, &x) ||
        !take_number(rest, "_", REGION_SIDE - 1, &z))
        return REGION_CHUNKS;
    return z * REGION_SIDE + x;
}

guint region_chunk_index(Bytes name)
{
    const guint index = take_index(&name, CHUNK_PREFIX);
    return name.length == 0 ? index : REGION_CHUNKS;
}

DataValue region_chunk_new(DataTree *tree, guint index)
{
    g_autofree char *name =
        g_strdup_printf(CHUNK_PREFIX "%u_%u", index % REGION_SIDE, index / REGION_SIDE);
    const DataValue chunk = {.type = data_type(tree, "compound"),
                             .name = data_copy(tree, bytes_of_word(name)),
                             .items = data_allocate(tree, N_CHUNK_ITEMS * sizeof(DataValue)),
                             .count = N_CHUNK_ITEMS,
                             .offset = index * REGION_NUMBER_SIZE};
    for (gsize i = 0; i < N_CHUNK_ITEMS; i++)
        chunk.items[i] = (DataValue){.type = data_type(tree, ITEMS[i].type),
                                     .name = bytes_of_word(ITEMS[i].name),
                                     .offset = chunk.offset};
    return chunk;
}

static gboolean is_item(const DataValue *item, const char *name, const char *type)
{
    return bytes_are_word(item->name, name) && g_str_equal(item->type->name, type);
}

gboolean region_is_chunk(const DataValue *value)
{
    if (value->type->sort != TYPE_OBJECT || value->count != N_CHUNK_ITEMS)
        return FALSE;
    for (gsize i = 0; i < N_CHUNK_ITEMS; i++)
        if (!is_item(&value->items[i], ITEMS[i].name, ITEMS[i].type))
            return FALSE;
    return value->items[CHUNK_SAVED_AT].count == REGION_NUMBER_SIZE;
}

void region_note_place(DataTree *tree, DataValue *chunk, ChunkPlace place)
{
    const guint index = region_chunk_index(chunk->name);
    g_autofree char *text = g_strdup_printf("%u_%u %u+%u", index % REGION_SIDE, index / REGION_SIDE,
                                            place.first, place.count);
    data_add_note(tree, chunk, "place", data_copy(tree, bytes_of_word(text)));
}

gboolean region_find_place(const DataValue *chunk, ChunkPlace *place)
{
    Bytes note;
    return data_find_note(chunk, "place", &note) &&
           take_index(&note, "") == region_chunk_index(chunk->name) &&
           take_number(&note, " ", LAST_FIRST_SECTOR, &place->first) &&
           take_number(&note, "+", CHUNK_MOST_SECTORS, &place->count) && note.length == 0;
}

void region_keep_bytes(DataTree *tree, DataValue *data, const char *compression, Bytes bytes)
{
    data->items = data_allocate(tree, sizeof(DataValue));
    data->count = 1;
    data->items[0] = (DataValue){
        .type = data_type(tree, "raw"), .name = bytes_of_word("bytes"), .offset = data->offset};
    data_set(&data->items[0], bytes);
    data_add_note(tree, data, "packed_as", bytes_of_word(compression));
}

gboolean region_is_bytes(const DataValue *data)
{
    return data->count == 1 && is_item(&data->items[0], "bytes", "raw");
}
