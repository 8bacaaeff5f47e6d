/* Changing an HFS volume. The whole change is planned in memory, so one that does not fit writes
 * nothing.
 *
 * New forks go to free blocks, and so does each B-tree whose keys change, as a whole. After a sync,
 * one write of one sector makes all of it count: that of the master directory block, or of the one
 * record that has changed. After another sync, the old blocks are freed. A crash can thus leave
 * blocks that are taken for nothing, but harms no file. */
#pragma once

#include "fs/source/container/hfs/space.h"

typedef struct {
    Hfs *hfs; /* its trees are changed in memory, so it is of no other use afterwards */
    HfsSpace space;
    char mdb[HFS_SECTOR];     /* as it is to be */
    GPtrArray *fills;         /* what goes into the blocks that were taken */
    GHashTable *changed;      /* the set of the catalog's records whose data has changed */
    gboolean catalog_changed; /* in more than that */
    gboolean overflow_changed;
} HfsPlan;

/* With `for_copy`, the plan uses the old blocks again. It needs less room then, but a crash would
 * ruin the volume, so it must be written to a copy of the image. */
HfsPlan *hfs_plan_new(Hfs *hfs, gboolean for_copy, GError **error);
void hfs_plan_free(HfsPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HfsPlan, hfs_plan_free)

/* A fork's new content: these bytes; or else `size` of the file at `path`. */
typedef struct {
    GBytes *bytes;
    const char *path;
    guint64 size;
} HfsContent;

/* At most once for each fork. */
gboolean hfs_plan_fork(HfsPlan *plan, HfsRecord *file, HfsFork fork, HfsContent content,
                       GError **error);
/* Finds room for the trees, after all other changes. */
gboolean hfs_plan_finish(HfsPlan *plan, GError **error);
/* To the image, or to its copy. */
gboolean hfs_plan_write(HfsPlan *plan, int fd, GError **error);
