/* Laying out a region. A chunk stays where its note has it while it fits there, and the others go
 * to the first free sectors that hold them. The sectors that a chunk has left are zeros. */
#include "formats/trees/syntaxes/region.h"

enum {
    RUN_HEAD_SIZE = 2 * REGION_NUMBER_SIZE
};

typedef struct {
    const DataValue *value; /* NULL if there is no such chunk */
    GBytes *bytes;          /* its record; or its sectors, if it is damaged */
    gboolean damaged;
    gboolean unedited;
    gboolean placed;
    ChunkPlace place;
    Bytes padding;
} PlannedChunk;

typedef struct {
    const DataValue *root;
    DataFault *fault;
    PlannedChunk chunks[REGION_CHUNKS];
    gboolean taken[REGION_MAP_SIZE];
    gsize noted_size; /* or 0 */
} RegionPlan;

static void plan_free(RegionPlan *plan)
{
    for (gsize i = 0; i < REGION_CHUNKS; i++)
        g_clear_pointer(&plan->chunks[i].bytes, g_bytes_unref);
    g_free(plan);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegionPlan, plan_free)

static gsize sectors_for(gsize size)
{
    return (size + REGION_SECTOR_SIZE - 1) / REGION_SECTOR_SIZE;
}

/* What it takes of its sectors, without padding. */
static gsize size_of(const PlannedChunk *chunk)
{
    return g_bytes_get_size(chunk->bytes) + (chunk->damaged ? 0 : REGION_NUMBER_SIZE);
}

static gboolean pack_bytes(PlannedChunk *chunk, guint8 code, DataFault *fault)
{
    const DataValue *compression = &chunk->value->items[CHUNK_COMPRESSION];
    const DataValue *data = &chunk->value->items[CHUNK_DATA];
    Bytes packed_as;
    if (data_find_note(data, "packed_as", &packed_as) &&
        !bytes_equal(packed_as, data_of(compression)))
        return data_fault(fault, compression,
                          "this chunk stays as bytes, so savefs cannot change its compression");
    GString *bytes = g_string_new(NULL);
    chunk->damaged = code == 0;
    if (!chunk->damaged)
        g_string_append_c(bytes, (char)code);
    g_string_append_len(bytes, data->items[0].data, data->items[0].count);
    chunk->bytes = g_string_free_to_bytes(bytes);
    return TRUE;
}

static gboolean pack_chunk(PlannedChunk *chunk, DataFault *fault)
{
    const DataValue *compression = &chunk->value->items[CHUNK_COMPRESSION];
    const DataValue *data = &chunk->value->items[CHUNK_DATA];
    const guint8 code = region_compression_code(data_of(compression));
    Bytes record;
    if (data_find_note(data, PACKED_NOTE, &record) && (guint8)record.data[0] == code) {
        chunk->unedited = TRUE;
        chunk->bytes = g_bytes_new_static(record.data, record.length);
        return TRUE;
    }
    if (region_is_bytes(data))
        return pack_bytes(chunk, code, fault);
    if (!region_can_unpack(code))
        return data_fault(fault, compression, "savefs can write only gzip, zlib and none");
    g_autoptr(GString) content = g_string_new(NULL);
    if (!nbt_print(data, ENDIAN_BIG, content, fault))
        return FALSE;
    nbt_print_zeros(data, content);
    chunk->bytes = region_wrap(data, code, bytes_of_string(content));
    return TRUE;
}

static gboolean add_chunk(RegionPlan *plan, const DataValue *value)
{
    const guint index = region_chunk_index(value->name);
    if (index == REGION_CHUNKS || plan->chunks[index].value)
        return data_fault(plan->fault, value,
                          "a region has only chunks, one of each name from chunk_0_0 to "
                          "chunk_31_31");
    if (!region_is_chunk(value))
        return data_fault(plan->fault, value,
                          "a chunk has just the keys saved_at:seconds compression:method "
                          "data:compound, in this order; its own values belong in data");
    PlannedChunk *chunk = &plan->chunks[index];
    chunk->value = value;
    if (!pack_chunk(chunk, plan->fault))
        return FALSE;
    if (sectors_for(size_of(chunk)) > CHUNK_MOST_SECTORS)
        return data_fault(plan->fault, value,
                          "the chunk would take %zu sectors of 4 KiB, and a region allows 255",
                          sectors_for(size_of(chunk)));
    return TRUE;
}

static gboolean is_free(const RegionPlan *plan, ChunkPlace place)
{
    if (place.first < REGION_HEADER_SECTORS || place.first >= REGION_MOST_SECTORS)
        return FALSE;
    for (guint32 i = 0; i < place.count; i++)
        if (plan->taken[place.first + i])
            return FALSE;
    return TRUE;
}

static void occupy(RegionPlan *plan, PlannedChunk *chunk, ChunkPlace place)
{
    chunk->placed = TRUE;
    chunk->place = place;
    for (guint32 i = 0; i < place.count; i++)
        plan->taken[place.first + i] = TRUE;
}

static void keep_place(RegionPlan *plan, PlannedChunk *chunk)
{
    ChunkPlace place;
    if (!chunk->value || chunk->damaged || chunk->placed ||
        !region_find_place(chunk->value, &place) || sectors_for(size_of(chunk)) > place.count ||
        !is_free(plan, place))
        return;
    occupy(plan, chunk, place);
    Bytes padding;
    if (data_find_note(chunk->value, "padding", &padding) &&
        sectors_for(size_of(chunk) + padding.length) <= place.count)
        chunk->padding = padding;
}

/* Its entry in the header may name any sectors, even those of another chunk. */
static gboolean keep_damaged_place(const RegionPlan *plan, PlannedChunk *chunk)
{
    chunk->placed = region_find_place(chunk->value, &chunk->place);
    if (chunk->placed &&
        (size_of(chunk) == 0 ||
         (is_free(plan, chunk->place) && sectors_for(size_of(chunk)) <= chunk->place.count)))
        return TRUE;
    return data_fault(plan->fault, chunk->value,
                      "a damaged chunk cannot be copied, move or grow; it can be removed");
}

/* Takes the first run from a note `junk`. FALSE if there is none that fits. */
static gboolean take_run(Bytes *junk, gsize *offset, Bytes *run)
{
    if (junk->length < RUN_HEAD_SIZE)
        return FALSE;
    *offset = bytes_get(junk->data, REGION_NUMBER_SIZE, ENDIAN_BIG);
    *run = (Bytes){junk->data + RUN_HEAD_SIZE,
                   bytes_get(junk->data + REGION_NUMBER_SIZE, REGION_NUMBER_SIZE, ENDIAN_BIG)};
    if (run->length > junk->length - RUN_HEAD_SIZE || *offset < REGION_SECTOR_SIZE ||
        *offset + run->length > LARGEST_GAME_FILE)
        return FALSE;
    *junk = (Bytes){run->data + run->length, junk->length - RUN_HEAD_SIZE - run->length};
    return TRUE;
}

/* With the chunks that have been placed. */
static gsize file_size(const RegionPlan *plan)
{
    gsize needed = REGION_HEADER_SIZE;
    gsize sectors_end = 0;
    gsize offset = 0;
    for (Bytes junk = data_note(plan->root, "junk"), run; take_run(&junk, &offset, &run);)
        needed = MAX(needed, offset + run.length);
    for (const PlannedChunk *chunk = plan->chunks; chunk < plan->chunks + REGION_CHUNKS; chunk++) {
        if (!chunk->placed || size_of(chunk) == 0)
            continue;
        needed =
            MAX(needed, chunk_place_start(chunk->place) + size_of(chunk) + chunk->padding.length);
        if (!chunk->damaged)
            sectors_end = MAX(sectors_end, chunk_place_end(chunk->place));
    }
    if (needed <= plan->noted_size)
        return plan->noted_size;
    return MAX(sectors_for(needed) * REGION_SECTOR_SIZE, sectors_end);
}

static gboolean find_room(RegionPlan *plan, PlannedChunk *chunk, guint32 first)
{
    ChunkPlace place = {first, (guint32)sectors_for(size_of(chunk))};
    for (; place.first + place.count <= REGION_MOST_SECTORS; place.first++) {
        if (is_free(plan, place)) {
            occupy(plan, chunk, place);
            return TRUE;
        }
    }
    return data_fault(plan->fault, chunk->value,
                      "there is no room for this chunk: the limit for a region is %d MiB",
                      LARGEST_GAME_FILE >> 20);
}

/* The game would take the new bytes for the rest of a chunk that the file's end has cut off. */
static gboolean may_grow(const RegionPlan *plan, gsize old_size, gsize size)
{
    for (const PlannedChunk *chunk = plan->chunks; chunk < plan->chunks + REGION_CHUNKS; chunk++)
        if (chunk->damaged && size > old_size && chunk_place_end(chunk->place) > old_size &&
            chunk_place_start(chunk->place) < size)
            return data_fault(plan->fault, chunk->value,
                              "the file has to grow, and its end cuts this damaged chunk off; "
                              "remove this chunk first");
    return TRUE;
}

static gboolean place_chunks(RegionPlan *plan)
{
    PlannedChunk *const end = plan->chunks + REGION_CHUNKS;
    /* A chunk from another region may name the place of one that was here before it. */
    for (PlannedChunk *chunk = plan->chunks; chunk < end; chunk++)
        if (chunk->unedited)
            keep_place(plan, chunk);
    for (PlannedChunk *chunk = plan->chunks; chunk < end; chunk++)
        keep_place(plan, chunk);
    gboolean any_damaged = FALSE;
    for (PlannedChunk *chunk = plan->chunks; chunk < end; chunk++) {
        any_damaged |= chunk->damaged;
        if (chunk->damaged && !keep_damaged_place(plan, chunk))
            return FALSE;
    }
    /* Sectors that look free may hold what could be saved of a damaged chunk. */
    const gsize old_size = file_size(plan);
    const guint32 first = any_damaged ? (guint32)sectors_for(old_size) : REGION_HEADER_SECTORS;
    for (PlannedChunk *chunk = plan->chunks; chunk < end; chunk++)
        if (chunk->value && !chunk->placed && !find_room(plan, chunk, first))
            return FALSE;
    return may_grow(plan, old_size, file_size(plan));
}

static void put(GString *out, gsize offset, Bytes bytes)
{
    if (bytes.length > 0)
        memcpy(out->str + offset, bytes.data, bytes.length);
}

static void write_chunk(const PlannedChunk *chunk, gsize index, GString *out)
{
    const gsize entry = index * REGION_NUMBER_SIZE;
    bytes_set(out->str + entry, REGION_NUMBER_SIZE, ENDIAN_BIG,
              chunk->place.first << 8 | chunk->place.count);
    put(out, REGION_SECTOR_SIZE + entry, data_of(&chunk->value->items[CHUNK_SAVED_AT]));
    const gsize start = chunk_place_start(chunk->place);
    const Bytes bytes = bytes_of_gbytes(chunk->bytes);
    if (chunk->damaged) {
        put(out, start, bytes);
        return;
    }
    const gsize end = start + size_of(chunk);
    memset(out->str + end, 0, MIN(chunk_place_end(chunk->place), out->len) - end);
    bytes_set(out->str + start, REGION_NUMBER_SIZE, ENDIAN_BIG, (guint32)bytes.length);
    put(out, start + REGION_NUMBER_SIZE, bytes);
    put(out, start + size_of(chunk), chunk->padding);
}

gboolean region_print(const DataTree *tree, GString *out, DataFault *fault)
{
    const DataValue *root = &tree->root;
    if (root->type->sort != TYPE_OBJECT)
        return data_fault(fault, root, "a region is a compound of chunks");
    g_autoptr(RegionPlan) plan = g_new0(RegionPlan, 1);
    plan->root = root;
    plan->fault = fault;
    plan->noted_size = (gsize)nbt_number_note(root, "size", 0, LARGEST_GAME_FILE, 0);
    for (guint32 i = 0; i < root->count; i++)
        if (!add_chunk(plan, &root->items[i]))
            return FALSE;
    if (!place_chunks(plan))
        return FALSE;
    bytes_append_zeros(out, file_size(plan));
    gsize offset = 0;
    for (Bytes junk = data_note(plan->root, "junk"), run; take_run(&junk, &offset, &run);)
        put(out, offset, run);
    for (gsize i = 0; i < REGION_CHUNKS; i++)
        if (plan->chunks[i].value)
            write_chunk(&plan->chunks[i], i, out);
    return TRUE;
}
