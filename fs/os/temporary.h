/* Putting a whole file in place at once: a temporary beside it, on disk before it is renamed.
 *
 * A temporary is locked while it is in use, so that one without a lock is known to be litter. */
#pragma once

#include "fs/os/io.h"

/* Every name that starts like this, or is STATE_NAME, belongs to savefs. */
#define RESERVED_PREFIX ".savefs-"
#define STATE_NAME ".savefs"
#define GIT_NAME ".git"
/* Git would find every game file of the source "deleted" if the mount's .git were the source's. */
#define STORED_GIT_NAME RESERVED_PREFIX "git"
#define GIT_TEMPORARY_PREFIX ".merge_file_" /* of the files that git gives a merge driver */
#define TEMPORARY_PREFIX RESERVED_PREFIX "tmp-"
#define SCRATCH_NAME RESERVED_PREFIX "scratch" /* in the state; all in it is the user's */

gboolean name_is_reserved(const char *name);

typedef struct {
    int dir;
    Fd fd;
    char *name;       /* NULL once the file has left this name */
    gboolean gathers; /* its sync is left to syncs_run */
} Temporary;

#define TEMPORARY_INIT                                                                             \
    {                                                                                              \
        -1, -1, NULL                                                                               \
    }

/* Removes the file, unless it was put in place. */
void temporary_clear(Temporary *temporary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Temporary, temporary_clear)

/* What a new file is to be like: the open file `model`, in owner, mode and extended attributes; or,
 * if that is -1, of this mode. */
typedef struct {
    int model;
    mode_t mode;
    gboolean sets_mode; /* of this mode even with a model */
} FileAttributes;

gboolean file_attributes_apply(FileAttributes like, int fd, GError **error);
/* Adds only the attributes named `user.*`. Sets errno. */
gboolean user_attributes_copy(int from, int to);

char *temporary_name(const char *prefix);
/* Makes an empty, locked file whose name starts with `prefix`. */
gboolean temporary_open(Temporary *temporary, int dir, const char *prefix, GError **error);

/* Gives a temporary that has its content the rest, and puts it on disk. */
gboolean temporary_finish(const Temporary *temporary, FileAttributes like, GError **error);

/* Makes a temporary with this content, on disk. */
gboolean temporary_write(Temporary *temporary, int dir, GBytes *bytes, FileAttributes like,
                         GError **error);

typedef enum {
    PUT_NEW,  /* fails with EEXIST if the name is taken */
    PUT_OVER, /* replaces a file */
    PUT_SWAP, /* replaces a file or a directory, which is left under the temporary's name */
} TemporaryPutMode;

gboolean temporary_put(Temporary *temporary, const char *name, TemporaryPutMode mode,
                       GError **error);

/* The same, over whatever is at a name in another directory. */
gboolean temporary_put_at(Temporary *temporary, DirEntry entry, GError **error);

/* Writes a temporary and puts it in place. The rename itself is durable only after dir_sync. */
gboolean file_put(DirEntry entry, GBytes *bytes, FileAttributes like, TemporaryPutMode mode,
                  GError **error);

/* The same, durably and over what is there, for a file that only its owner may read. */
gboolean file_put_private(DirEntry entry, GBytes *bytes, GError **error);

gboolean file_holds(DirEntry entry, GBytes *bytes);

/* Whether no living process holds the temporary of this name. */
gboolean temporary_is_abandoned(int dir, const char *name);

/* Removes abandoned temporaries from a directory and all below it. */
void temporaries_sweep(int dir);
