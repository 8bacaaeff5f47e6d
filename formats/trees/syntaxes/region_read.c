/* The layout of a region, read without a look into any stream. */
#include "formats/trees/syntaxes/region.h"

/* A note that is not shown, on a chunk that has no record: what `check` says of it. */
#define REMARK_NOTE "remark"

typedef struct {
    DataTree *tree;
    Bytes file;
    const DataValue *owners[REGION_MAP_SIZE]; /* of each sector; or NULL */
    gsize usual_size;
} RegionReader;

static guint32 number_at(Bytes file, gsize offset)
{
    return bytes_get(file.data + offset, REGION_NUMBER_SIZE, ENDIAN_BIG);
}

/* `offset` is that of an entry of the header. */
static ChunkPlace place_at(Bytes file, gsize offset)
{
    const guint32 entry = number_at(file, offset);
    return (ChunkPlace){entry >> 8, entry & CHUNK_MOST_SECTORS};
}

static gboolean is_possible(ChunkPlace place)
{
    return place.first >= REGION_HEADER_SECTORS && place.first < REGION_MOST_SECTORS &&
           place.count > 0;
}

gboolean region_sniff(Bytes head)
{
    if (head.length < REGION_HEADER_SIZE || bytes_are_zero(head.data, REGION_HEADER_SIZE))
        return FALSE;
    guint possible = 0;
    guint impossible = 0;
    for (gsize at = 0; at < REGION_SECTOR_SIZE; at += REGION_NUMBER_SIZE) {
        if (is_possible(place_at(head, at)))
            possible++;
        else if (number_at(head, at) != 0)
            impossible++;
    }
    return possible >= impossible;
}

/* What the file has from `start` to `end`, without the zeros that end it. */
static Bytes trimmed(Bytes file, gsize start, gsize end)
{
    end = MIN(end, file.length);
    if (start >= end || bytes_are_zero(file.data + start, end - start))
        return (Bytes){"", 0};
    while (file.data[end - 1] == '\0')
        end--;
    return (Bytes){file.data + start, end - start};
}

/* Why there is no record in that place; or NULL, and the record. */
static char *find_record(Bytes file, ChunkPlace place, Bytes *record)
{
    const gsize start = chunk_place_start(place) + REGION_NUMBER_SIZE;
    if (place.first < REGION_HEADER_SECTORS || place.count == 0)
        return g_strdup_printf("the header gives it %u sectors from sector %u on", place.count,
                               place.first);
    if (start >= file.length)
        return g_strdup_printf("the file ends before its first sector, %u", place.first);
    const guint32 length = number_at(file, chunk_place_start(place));
    if (length == 0 || length > chunk_place_end(place) - start)
        return g_strdup_printf("its length is %u, where its sectors allow from 1 to %zu", length,
                               chunk_place_end(place) - start);
    if (length > file.length - start)
        return g_strdup_printf("the file ends after %zu of its %u bytes", file.length - start,
                               length);
    if (!region_compression_name((guint8)file.data[start]))
        return g_strdup_printf("there is no compression %u", (guchar)file.data[start]);
    *record = (Bytes){file.data + start, length};
    return NULL;
}

/* Gives the chunk its sectors, unless another has one of them. Returns that one, or NULL. */
static const DataValue *claim(RegionReader *reader, const DataValue *chunk, ChunkPlace place)
{
    for (guint32 i = 0; i < place.count; i++)
        if (reader->owners[place.first + i])
            return reader->owners[place.first + i];
    for (guint32 i = 0; i < place.count; i++)
        reader->owners[place.first + i] = chunk;
    return NULL;
}

static void set_compression(DataValue *chunk, const char *name)
{
    data_set(&chunk->items[CHUNK_COMPRESSION], bytes_of_word(name));
}

static gboolean take_record(RegionReader *reader, DataValue *chunk, ChunkPlace place, Bytes record)
{
    DataTree *tree = reader->tree;
    /* An edit of either would harm the other, and nothing tells whose the sectors are. */
    const DataValue *rival = claim(reader, chunk, place);
    if (rival)
        return data_fail(tree, chunk->offset, "the header gives %.*s sectors that %.*s has too",
                         (int)chunk->name.length, chunk->name.data, (int)rival->name.length,
                         rival->name.data);
    reader->usual_size = MAX(reader->usual_size, chunk_place_end(place));
    const gsize start = (gsize)(record.data - reader->file.data);
    set_compression(chunk, region_compression_name((guint8)record.data[0]));
    chunk->items[CHUNK_COMPRESSION].offset = (guint32)start;
    chunk->items[CHUNK_DATA].packed = TRUE;
    data_add_note(tree, &chunk->items[CHUNK_DATA], PACKED_NOTE, record);
    const Bytes padding = trimmed(reader->file, start + record.length, chunk_place_end(place));
    if (padding.length > 0)
        data_add_note(tree, chunk, "padding", padding);
    return TRUE;
}

static gboolean read_chunk(RegionReader *reader, guint index, DataValue *chunk)
{
    DataTree *tree = reader->tree;
    *chunk = region_chunk_new(tree, index);
    const ChunkPlace place = place_at(reader->file, chunk->offset);
    region_note_place(tree, chunk, place);
    data_set(&chunk->items[CHUNK_SAVED_AT],
             (Bytes){reader->file.data + REGION_SECTOR_SIZE + chunk->offset, REGION_NUMBER_SIZE});
    DataValue *data = &chunk->items[CHUNK_DATA];
    if (is_possible(place) && chunk_place_start(place) < reader->file.length)
        data->offset = (guint32)chunk_place_start(place);
    Bytes record = {0};
    g_autofree char *why = find_record(reader->file, place, &record);
    if (record.data)
        return take_record(reader, chunk, place, record);
    set_compression(chunk, CHUNK_DAMAGED);
    g_autofree char *remark = g_strdup_printf("offset %u: %.*s stays as bytes: %s", data->offset,
                                              (int)chunk->name.length, chunk->name.data, why);
    data_add_note(tree, chunk, REMARK_NOTE, data_copy(tree, bytes_of_word(remark)));
    return TRUE;
}

/* It gets its sectors only if no sound chunk has any of them. */
static void keep_damaged(RegionReader *reader, DataValue *chunk)
{
    const ChunkPlace place = place_at(reader->file, chunk->offset);
    Bytes bytes = {"", 0};
    if (is_possible(place) && !claim(reader, chunk, place))
        bytes = trimmed(reader->file, chunk_place_start(place), chunk_place_end(place));
    region_keep_bytes(reader->tree, &chunk->items[CHUNK_DATA], CHUNK_DAMAGED, bytes);
}

static void append_run(GString *junk, gsize offset, Bytes run)
{
    if (run.length == 0)
        return;
    bytes_append(junk, REGION_NUMBER_SIZE, ENDIAN_BIG, (guint32)offset);
    bytes_append(junk, REGION_NUMBER_SIZE, ENDIAN_BIG, (guint32)run.length);
    append_bytes(junk, run);
}

/* The times of absent chunks, and what free sectors hold. */
static void note_junk(const RegionReader *reader)
{
    const Bytes file = reader->file;
    GString *junk = g_string_new(NULL);
    for (gsize entry = 0; entry < REGION_SECTOR_SIZE; entry += REGION_NUMBER_SIZE) {
        const gsize time = REGION_SECTOR_SIZE + entry;
        if (number_at(file, entry) == 0)
            append_run(junk, time, trimmed(file, time, time + REGION_NUMBER_SIZE));
    }
    for (gsize at = REGION_HEADER_SIZE; at < file.length; at += REGION_SECTOR_SIZE)
        if (!reader->owners[at / REGION_SECTOR_SIZE])
            append_run(junk, at, trimmed(file, at, at + REGION_SECTOR_SIZE));
    g_autoptr(GBytes) runs = g_string_free_to_bytes(junk);
    if (g_bytes_get_size(runs) > 0)
        data_add_note(reader->tree, &reader->tree->root, "junk", data_hold(reader->tree, runs));
}

gboolean region_parse(DataTree *tree, Bytes bytes)
{
    tree->order = ENDIAN_BIG;
    if (bytes.length < REGION_HEADER_SIZE)
        return data_fail(tree, bytes.length, "the region ends within its header of 8192 bytes");
    if (bytes_are_zero(bytes.data, REGION_HEADER_SIZE))
        return data_fail(tree, 0, "the region has no chunk");
    g_autofree RegionReader *reader = g_new0(RegionReader, 1);
    reader->tree = tree;
    reader->file = bytes;
    reader->usual_size = REGION_HEADER_SIZE;
    DataValue *root = &tree->root;
    root->type = data_type(tree, "compound");
    root->items = data_allocate(tree, REGION_CHUNKS * sizeof(DataValue));
    for (guint i = 0; i < REGION_CHUNKS; i++)
        if (number_at(bytes, (gsize)i * REGION_NUMBER_SIZE) != 0 &&
            !read_chunk(reader, i, &root->items[root->count++]))
            return FALSE;
    for (guint32 i = 0; i < root->count; i++)
        if (!root->items[i].items[CHUNK_DATA].packed)
            keep_damaged(reader, &root->items[i]);
    note_junk(reader);
    if (bytes.length != reader->usual_size)
        data_add_number_note(tree, root, "size", (gint64)bytes.length);
    return TRUE;
}

void region_remark_on_places(const DataTree *tree, GPtrArray *remarks)
{
    for (guint32 i = 0; i < tree->root.count; i++) {
        Bytes remark;
        if (data_find_note(&tree->root.items[i], REMARK_NOTE, &remark))
            g_ptr_array_add(remarks, g_strndup(remark.data, remark.length));
    }
}
