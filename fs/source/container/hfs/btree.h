/* A B-tree of HFS, as the records of its leaves. It is read from leaf to leaf, and written anew as
 * a whole, so its index is never relied on. */
#pragma once

#include "fs/source/container/hfs/layout.h"
#include "fs/source/container/kinds/stream.h"

typedef struct {
    guint64 at;     /* where the tree's file has its data; 0 if it is new */
    gsize key_size; /* with the length, and any padding */
    gsize size;     /* of the data */
    char *data;     /* behind the key */
    char key[];
} HfsRecord;

/* `key` starts with its length. The data is zeros. For g_free. */
HfsRecord *hfs_record_new(const char *key, gsize size);

typedef struct {
    char header[HFS_SECTOR]; /* its first node */
    GPtrArray *records;      /* in the order of their keys */
} Btree;

void btree_clear(Btree *tree);
gboolean btree_read(ItemStream *file, guint most_records, Btree *tree, GError **error);

/* How many nodes it takes of a file that has `total`. The keys of its index have `index_key` bytes.
 */
guint32 btree_count_nodes(const Btree *tree, gsize index_key, guint32 total);
/* The start of that file, behind which it has only zeros. */
GBytes *btree_print(const Btree *tree, gsize index_key, guint32 total);
