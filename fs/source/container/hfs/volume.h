/* Reading a classic HFS volume. Nothing in it is trusted. */
#pragma once

#include "fs/source/container/hfs/btree.h"

typedef struct {
    int fd;
    guint64 start; /* in the image */
    guint64 size;
    char mdb[HFS_SECTOR];
    guint32 blocks;
    guint32 block_size;
    Btree overflow; /* the extents that a file's record has no room for */
    Btree catalog;
    GHashTable *further; /* from a fork and a block of it to the HfsRecord of `overflow` */
    GHashTable *paths;   /* from each path to its HfsRecord; "" is the root */
} Hfs;

/* Opens the volume that lies at `start`, and lists it below the path `above`. */
Hfs *hfs_open(int fd, guint64 start, guint64 size, GError **error);
gboolean hfs_list(Hfs *hfs, const char *above, GHashTable *items, GHashTable *left_out,
                  GError **error);
void hfs_close(Hfs *hfs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hfs, hfs_close)

/* A time in nanoseconds, as the Mac counts it: in seconds since 1904, local time. */
guint32 hfs_date_of(gint64 time);

/* One of RECORD_FOLDER and the rest; or 0. */
static inline guint8 hfs_record_type(const HfsRecord *record)
{
    return record->size > 0 ? (guint8)*record->data : 0;
}

guint32 hfs_record_id(const HfsRecord *record); /* of a file or a folder */
guint32 hfs_record_parent(const HfsRecord *record);
Bytes hfs_record_name(const HfsRecord *record);

/* Within the volume. */
guint64 hfs_block_offset(const Hfs *hfs, guint32 block);
HfsExtent hfs_extent_at(const char *three, gsize index);
/* All the HfsExtents of a fork, given its first three. */
GArray *hfs_extents(const Hfs *hfs, guint32 id, guint8 fork, const char *first);
/* Where the image has a fork's byte, and how many follow it in that extent; 0 if it has none. */
guint64 hfs_locate(const Hfs *hfs, const GArray *extents, guint64 offset, guint64 *at);

ItemStream *hfs_fork_start(const Hfs *hfs, const HfsRecord *file, HfsFork fork);
GBytes *hfs_read_resources(const Hfs *hfs, const HfsRecord *file, GError **error);
