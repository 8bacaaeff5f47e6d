#include "fs/source/container/hfs/btree.h"

enum {
    NODE_NEXT = 0,
    NODE_PREVIOUS = 4,
    NODE_TYPE = 8,
    NODE_HEIGHT = 9,
    NODE_RECORDS = 10,
    NODE_START = 14,
};

enum {
    NODE_INDEX = 0,
    NODE_HEADER = 1,
    NODE_MAP = 2,
    NODE_LEAF = 0xff,
};

enum {
    HEADER_DEPTH = 14,
    HEADER_ROOT = 16,
    HEADER_RECORDS = 20,
    HEADER_FIRST_LEAF = 24,
    HEADER_LAST_LEAF = 28,
    HEADER_NODES = 36,
    HEADER_FREE_NODES = 40,
    HEADER_SPARE = 120, /* the second record of that node, and then the third */
    HEADER_MAP = 248,
    HEADER_MAP_SIZE = 256,
    NODE_MAP_SIZE = 492,
};

static gsize padded_key_size(const char *key)
{
    return ((gsize)(guchar)*key + 2) & ~(gsize)1;
}

HfsRecord *hfs_record_new(const char *key, gsize size)
{
    const gsize key_size = padded_key_size(key);
    HfsRecord *record = g_malloc0(sizeof *record + key_size + size);
    *record = (HfsRecord){0, key_size, size, record->key + key_size};
    memcpy(record->key, key, (gsize)(guchar)*key + 1);
    return record;
}

void btree_clear(Btree *tree)
{
    g_clear_pointer(&tree->records, g_ptr_array_unref);
}

static gsize offset_at(gsize record)
{
    return HFS_SECTOR - 2 * (record + 1);
}

static gboolean read_leaf(const char *node, guint64 at, GPtrArray *records, GError **error)
{
    const gsize count = hfs_get(node + NODE_RECORDS, 2);
    if ((guchar)node[NODE_TYPE] != NODE_LEAF || NODE_START + 2 * (count + 1) > HFS_SECTOR)
        return hfs_damaged(error, "a B-tree's node is no leaf");
    for (gsize i = 0; i < count; i++) {
        const gsize start = hfs_get(node + offset_at(i), 2);
        const gsize end = hfs_get(node + offset_at(i + 1), 2);
        if (start < NODE_START || start >= end || end > offset_at(count) ||
            start + padded_key_size(node + start) > end)
            return hfs_damaged(error, "a B-tree's record lies outside its node");
        /* A key of no length marks a record that was deleted. */
        if (!node[start])
            continue;
        HfsRecord *record =
            hfs_record_new(node + start, end - start - padded_key_size(node + start));
        memcpy(record->key, node + start, end - start);
        record->at = at + start + record->key_size;
        g_ptr_array_add(records, record);
    }
    return TRUE;
}

gboolean btree_read(ItemStream *file, guint most_records, Btree *tree, GError **error)
{
    tree->records = g_ptr_array_new_with_free_func(g_free);
    if (!file->read(file, 0, tree->header, HFS_SECTOR, error))
        return FALSE;
    if (tree->header[NODE_TYPE] != NODE_HEADER)
        return hfs_damaged(error, "a B-tree has no header");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    char node[HFS_SECTOR];
    for (guint32 number = hfs_get(tree->header + HEADER_FIRST_LEAF, 4); number != 0;
         number = hfs_get(node + NODE_NEXT, 4)) {
        const guint64 at = (guint64)number * HFS_SECTOR;
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(number)))
            return hfs_damaged(error, "there is a loop in a B-tree");
        if (!file->read(file, at, node, sizeof node, error) ||
            !read_leaf(node, at, tree->records, error))
            return FALSE;
        if (tree->records->len > most_records)
            return fail(error, EFBIG, TOO_MANY_ITEMS);
    }
    return TRUE;
}

static char *node_at(const GString *file, gsize number)
{
    return file->str + number * HFS_SECTOR;
}

static guint32 count_nodes(const GString *file)
{
    return (guint32)(file->len / HFS_SECTOR);
}

/* The nodes of one level lie side by side, from `first` on. */
static char *add_node(GString *file, guint32 first, guint8 type, guint8 height)
{
    const guint32 number = count_nodes(file);
    bytes_append_zeros(file, HFS_SECTOR);
    char *node = node_at(file, number);
    node[NODE_TYPE] = (char)type;
    node[NODE_HEIGHT] = (char)height;
    hfs_put(node + offset_at(0), 2, NODE_START);
    if (number > first)
        hfs_put(node - HFS_SECTOR + NODE_NEXT, 4, number);
    if (number > first && type != NODE_MAP)
        hfs_put(node + NODE_PREVIOUS, 4, number - 1);
    return node;
}

/* Returns where its bytes go, or NULL if the node has no room. */
static char *add_record(char *node, gsize size)
{
    const gsize count = hfs_get(node + NODE_RECORDS, 2);
    const gsize start = hfs_get(node + offset_at(count), 2);
    if (start + size > offset_at(count + 1))
        return NULL;
    hfs_put(node + NODE_RECORDS, 2, (guint32)count + 1);
    hfs_put(node + offset_at(count + 1), 2, (guint32)(start + size));
    return node + start;
}

static char *add_to_level(GString *file, guint32 first, guint8 height, gsize size)
{
    char *room =
        count_nodes(file) > first ? add_record(node_at(file, count_nodes(file) - 1), size) : NULL;
    return room ? room
                : add_record(add_node(file, first, height == 1 ? NODE_LEAF : NODE_INDEX, height),
                             size);
}

/* Adds the level above the nodes from `below` on. */
static void add_index(GString *file, guint32 below, guint8 height, gsize index_key)
{
    const guint32 first = count_nodes(file);
    for (guint32 child = below; child < first; child++) {
        char *room = add_to_level(file, first, height, 1 + index_key + 4);
        const char *key = node_at(file, child) + NODE_START;
        room[0] = (char)index_key;
        memcpy(room + 1, key + 1, MIN((guchar)*key, index_key));
        hfs_put(room + 1 + index_key, 4, child);
    }
}

static void mark_used(const GString *file)
{
    for (guint32 number = 0; number < count_nodes(file); number++) {
        const gsize byte = number / 8;
        const gsize beyond = byte - MIN(byte, HEADER_MAP_SIZE);
        char *at = byte < HEADER_MAP_SIZE ? file->str + HEADER_MAP + byte
                                          : node_at(file, 1 + beyond / NODE_MAP_SIZE) + NODE_START +
                                                beyond % NODE_MAP_SIZE;
        *at = (char)(*at | 0x80 >> number % 8);
    }
}

static GString *lay_out(const Btree *tree, gsize index_key, guint32 total)
{
    static const guint32 OFFSETS[] = {NODE_START, HEADER_SPARE, HEADER_MAP,
                                      HEADER_MAP + HEADER_MAP_SIZE};
    GString *file = g_string_new_len(tree->header, HEADER_MAP);
    bytes_append_zeros(file, HFS_SECTOR - HEADER_MAP);
    hfs_put(file->str + NODE_NEXT, 4, 0);
    hfs_put(file->str + NODE_RECORDS, 2, G_N_ELEMENTS(OFFSETS) - 1);
    for (gsize i = 0; i < G_N_ELEMENTS(OFFSETS); i++)
        hfs_put(file->str + offset_at(i), 2, OFFSETS[i]);
    for (guint64 mapped = 8 * HEADER_MAP_SIZE; mapped < total; mapped += 8 * NODE_MAP_SIZE)
        add_record(add_node(file, 0, NODE_MAP, 0), NODE_MAP_SIZE);

    guint32 first = count_nodes(file);
    for (guint i = 0; i < tree->records->len; i++) {
        const HfsRecord *record = tree->records->pdata[i];
        const gsize size = record->key_size + record->size;
        memcpy(add_to_level(file, first, 1, size), record->key, size);
    }
    guint8 height = tree->records->len > 0;
    hfs_put(file->str + HEADER_FIRST_LEAF, 4, height ? first : 0);
    hfs_put(file->str + HEADER_LAST_LEAF, 4, height ? count_nodes(file) - 1 : 0);
    for (guint32 next = 0; (next = count_nodes(file)) > first + 1; first = next)
        add_index(file, first, ++height, index_key);
    hfs_put(file->str + HEADER_DEPTH, 2, height);
    hfs_put(file->str + HEADER_ROOT, 4, height ? first : 0);
    return file;
}

guint32 btree_count_nodes(const Btree *tree, gsize index_key, guint32 total)
{
    g_autoptr(GString) file = lay_out(tree, index_key, total);
    return count_nodes(file);
}

GBytes *btree_print(const Btree *tree, gsize index_key, guint32 total)
{
    GString *file = lay_out(tree, index_key, total);
    g_assert(count_nodes(file) <= total);
    hfs_put(file->str + HEADER_RECORDS, 4, tree->records->len);
    hfs_put(file->str + HEADER_NODES, 4, total);
    hfs_put(file->str + HEADER_FREE_NODES, 4, total - count_nodes(file));
    mark_used(file);
    return g_string_free_to_bytes(file);
}
