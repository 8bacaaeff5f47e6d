/* Which blocks of a volume are taken, while a change of it is planned. */
#pragma once

#include "fs/source/container/hfs/volume.h"

enum {
    HFS_BITMAP_LIMIT = (G_MAXUINT16 + 1) / 8
};

typedef struct {
    const Hfs *hfs;
    gboolean reuses; /* what is given back may be taken again at once */
    guint8 before[HFS_BITMAP_LIMIT];
    guint8 during[HFS_BITMAP_LIMIT]; /* all that must not be taken */
    guint8 after[HFS_BITMAP_LIMIT];
} HfsSpace;

/* Fails if the bitmap is wrong, since new data would then be written over another file. */
gboolean hfs_space_read(HfsSpace *space, const Hfs *hfs, gboolean reuses, GError **error);
/* Appends HfsExtents of so many blocks, as few as it can. Fails with ENOSPC. */
gboolean hfs_space_take(HfsSpace *space, guint64 blocks, GArray *extents, GError **error);
void hfs_space_give_back(HfsSpace *space, const GArray *extents);
guint32 hfs_space_count_free(const HfsSpace *space, const guint8 *bitmap);
/* Sets errno. */
gboolean hfs_space_write(const HfsSpace *space, const guint8 *bitmap, int fd);
