/* Opening a chunk, within limits.
 *
 * A chunk full of chests is fifty times as costly as an ordinary one of its packed size, and no
 * memory would hold a region of a thousand such. So each chunk has an allowance that is enough for
 * an ordinary one, and takes what it needs beyond that from the region's reserve. The reserve is
 * handed out in the order of the header, and so it is the file alone that decides which chunks
 * open. Only a chunk that needs the reserve has the others unpacked for that. */
#include "formats/layers/codecs/hints.h"
#include "formats/trees/syntaxes/region.h"

/* A note of the root that is not shown: for each chunk, what is left of the reserve at its turn. */
#define RESERVES_NOTE "reserves"

typedef struct {
    gsize bytes; /* unpacked */
    gsize values;
} ChunkCost;

static const ChunkCost RESERVE = {64 << 20, 2000000};

enum {
    OWN_BYTES = 128 << 10,
    OWN_BYTES_PER_PACKED_BYTE = 8,
    OWN_VALUES = 1000,
    PACKED_BYTES_PER_OWN_VALUE = 4,
    DEPTH_OF_DATA = 2,
};

typedef struct {
    DataTree *tree; /* whose root is the chunk's `data` */
    Bytes content;
    Problem *failure; /* or NULL */
    gboolean past_limit;
    ChunkCost cost;
} OpenedChunk;

static void opened_clear(OpenedChunk *opened)
{
    g_clear_pointer(&opened->tree, data_tree_unref);
    g_clear_pointer(&opened->failure, problem_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpenedChunk, opened_clear)

static ChunkCost allowance_of(Bytes record)
{
    return (ChunkCost){OWN_BYTES + record.length * OWN_BYTES_PER_PACKED_BYTE,
                       OWN_VALUES + record.length / PACKED_BYTES_PER_OWN_VALUE};
}

static void read_content(const DataTree *region, gsize most_values, OpenedChunk *opened)
{
    DataTree *tree = opened->tree;
    const guint32 withheld = (guint32)(MOST_VALUES - most_values);
    tree->order = ENDIAN_BIG;
    tree->depth = DEPTH_OF_DATA;
    tree->n_values = withheld;
    gsize at = 0;
    const gboolean read = nbt_read(tree, opened->content, &at);
    opened->cost.values = tree->n_values - withheld;
    if (!read && opened->cost.values == most_values) {
        opened->past_limit = TRUE;
        opened->failure = problem_new(0, "too large: it has more than %zu values", most_values);
        return;
    }
    if (read)
        tree->damage = region->find_excess(region->format, tree);
    if (tree->damage)
        opened->failure = problem_new(0, "inside its NBT: %s", tree->damage->message);
    data_end_parsing(tree);
}

/* It gets a tree of its own, so that one which fails leaves nothing behind. */
static OpenedChunk open_chunk(const DataTree *region, Bytes record, ChunkCost reserve)
{
    const ChunkCost own = allowance_of(record);
    const gsize most_bytes = own.bytes + reserve.bytes;
    g_auto(Unwrapped) unwrapped = region_unwrap(record, most_bytes);
    OpenedChunk opened = {.tree = data_tree_new(region->syntax, region->types)};
    opened.content = data_hold(opened.tree, unwrapped.inner);
    opened.cost.bytes = MIN(opened.content.length, most_bytes);
    opened.past_limit = opened.content.length > most_bytes;
    if (opened.past_limit)
        opened.failure = problem_new(0, "too large: it unpacks to more than %zu bytes", most_bytes);
    else if (unwrapped.damage)
        opened.failure = problem_new(0, "inside its stream: %s", unwrapped.damage->message);
    else
        read_content(region, own.values + reserve.values, &opened);
    return opened;
}

/* A damaged chunk has no record, and gets one byte that stands for no compression that is known. */
static Bytes record_of(const DataValue *data)
{
    Bytes record = {"", 1};
    data_find_note(data, PACKED_NOTE, &record);
    return record;
}

/* Takes from the reserve what the chunk needs. Returns why it does not open, or NULL. */
static Problem *try_chunk(const DataTree *tree, const DataValue *chunk, ChunkCost *reserve)
{
    const Bytes record = record_of(&chunk->items[CHUNK_DATA]);
    if (!region_can_unpack((guint8)record.data[0]))
        return NULL;
    g_auto(OpenedChunk) opened = open_chunk(tree, record, *reserve);
    const ChunkCost own = allowance_of(record);
    reserve->bytes -= MAX(opened.cost.bytes, own.bytes) - own.bytes;
    reserve->values -= MAX(opened.cost.values, own.values) - own.values;
    return g_steal_pointer(&opened.failure);
}

static const ChunkCost *find_reserves(DataTree *tree)
{
    DataValue *root = &tree->root;
    Bytes note;
    if (data_find_note(root, RESERVES_NOTE, &note))
        return (const ChunkCost *)note.data;
    ChunkCost *reserves = data_allocate(tree, root->count * sizeof(ChunkCost));
    ChunkCost left = RESERVE;
    for (guint32 i = 0; i < root->count; i++) {
        reserves[i] = left;
        problem_free(try_chunk(tree, &root->items[i], &left));
    }
    data_add_note(tree, root, RESERVES_NOTE,
                  (Bytes){(const char *)reserves, root->count * sizeof(ChunkCost)});
    return reserves;
}

static ChunkCost reserve_for(DataTree *tree, Bytes record)
{
    guint32 turn = 0;
    while (record_of(&tree->root.items[turn].items[CHUNK_DATA]).data != record.data)
        turn++;
    return find_reserves(tree)[turn];
}

static void adopt(DataTree *tree, DataValue *data, const OpenedChunk *opened)
{
    g_autoptr(GBytes) owner =
        g_bytes_new_with_free_func(opened->content.data, opened->content.length,
                                   (GDestroyNotify)data_tree_unref, data_tree_ref(opened->tree));
    data_hold(tree, owner);
    const DataValue *root = &opened->tree->root;
    data->items = root->items;
    data->count = root->count;
    for (const DataNote *note = root->notes; note; note = note->next)
        data_add_note(tree, data, note->name, note->bytes);
}

static gboolean unpack_values(DataTree *tree, DataValue *data, Bytes record)
{
    g_auto(OpenedChunk) opened = open_chunk(tree, record, (ChunkCost){0});
    if (opened.past_limit) {
        opened_clear(&opened);
        opened = open_chunk(tree, record, reserve_for(tree, record));
    }
    if (opened.failure)
        return FALSE;
    adopt(tree, data, &opened);
    region_note_stream(tree, data, record, opened.content);
    return TRUE;
}

void region_unpack(DataTree *tree, DataValue *data)
{
    const Bytes record = record_of(data);
    const guint8 code = (guint8)record.data[0];
    if (!region_can_unpack(code) || !unpack_values(tree, data, record))
        region_keep_bytes(tree, data, region_compression_name(code), bytes_from(record, 1));
}

void region_remark_on_records(DataTree *tree, GPtrArray *remarks)
{
    ChunkCost reserve = RESERVE;
    for (guint32 i = 0; i < tree->root.count; i++) {
        const DataValue *chunk = &tree->root.items[i];
        g_autoptr(Problem) failure = try_chunk(tree, chunk, &reserve);
        if (failure)
            g_ptr_array_add(remarks, g_strdup_printf("offset %u: %.*s stays as bytes: %s",
                                                     chunk->items[CHUNK_DATA].offset,
                                                     (int)chunk->name.length, chunk->name.data,
                                                     failure->message));
    }
}
