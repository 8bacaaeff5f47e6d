/* The files in a game directory that are not records. They are real files in the state, at the
 * path that they have within the game directory; the directories of records that lead to them are
 * mirrored as needed. */
#pragma once

#include "fs/source/game_file.h"

enum {
    SCRATCH_SIZE_LIMIT = 64 << 20
};

/* These only read, and set errno. */
GPtrArray *scratch_list(GameFile *file, const char *directory); /* empty if there is none */
gboolean scratch_stat(GameFile *file, const char *path, struct stat *status);
gboolean scratch_is_listed(GameFile *file, const char *path); /* as disk_lists_name */
Fd scratch_pin(GameFile *file, const char *path); /* a file or a directory, for its attributes */
Fd scratch_open_to_read(GameFile *file, const char *path);

/* Makes the directories that lead to `path`, and opens the last. The entry borrows from `path`. */
gboolean scratch_locate(GameFile *file, const char *path, DirEntry *entry, GError **error);

/* Where to write a temporary that is to be a scratch file. Among those it would count as the
 * user's, and stay after a crash. -1 on failure. */
Fd scratch_temporary_dir(GameFile *file, GError **error);

/* Makes the names that lead to `path` outlast a power cut. Sets errno. */
gboolean scratch_sync(GameFile *file, const char *path);

/* Removes the mirrored `directory`, and those below it, as far as they are empty. */
void scratch_prune(GameFile *file, const char *directory);
