#include "fs/source/scratch.h"

#include "fs/os/disk.h"

static Fd open_directory(const GameFile *file, const char *directory)
{
    g_autofree char *inner = path_join(SCRATCH_NAME, directory);
    g_autofree char *path = path_join(file->path, inner);
    errno = ENOENT;
    return file->source->options.recall == RECALL_ALL
               ? state_find_scratch(file->source->state, path)
               : -1;
}

static gboolean find(const GameFile *file, const char *path, DirEntry *location)
{
    g_autofree char *directory = path_split(path, &location->name);
    location->dir = open_directory(file, directory);
    return location->dir >= 0;
}

GPtrArray *scratch_list(GameFile *file, const char *directory)
{
    g_auto(Fd) dir = open_directory(file, directory);
    if (dir >= 0)
        return dir_list(dir);
    return errno == ENOENT || errno == ENOTDIR ? g_ptr_array_new() : NULL;
}

gboolean scratch_stat(GameFile *file, const char *path, struct stat *status)
{
    g_auto(DirEntry) location = DIR_ENTRY_INIT;
    return find(file, path, &location) && file_status(location.dir, location.name, status);
}

gboolean scratch_is_listed(GameFile *file, const char *path)
{
    g_auto(DirEntry) location = DIR_ENTRY_INIT;
    return !find(file, path, &location) || disk_lists_name(location.dir, location.name);
}

Fd scratch_pin(GameFile *file, const char *path)
{
    g_auto(DirEntry) location = DIR_ENTRY_INIT;

    return find(file, path, &location)
               ? openat(location.dir, location.name, O_PATH | O_NOFOLLOW | O_CLOEXEC)
               : -1;
}

Fd scratch_open_to_read(GameFile *file, const char *path)
{
    g_auto(DirEntry) location = DIR_ENTRY_INIT;
    struct stat status;
    return find(file, path, &location) ? file_open(location.dir, location.name, &status) : -1;
}

gboolean scratch_locate(GameFile *file, const char *path, DirEntry *entry, GError **error)
{
    if (!state_begin(file->source->state, error) ||
        !state_migrate(file->source->state, file->path, error))
        return FALSE;
    if (find(file, path, entry))
        return TRUE;
    g_autofree char *directory = path_split(path, &entry->name);
    g_autofree char *inner = path_join(SCRATCH_NAME, directory);
    g_auto(GStrv) names = g_strsplit(inner, "/", -1);
    entry->dir = state_make_quickly(file->source->state, file->path, error);
    if (entry->dir < 0)
        return FALSE;
    /* No sync: most scratch files are an editor's, and gone within the moment. */
    for (char **name = names; *name && entry->dir >= 0; name++) {
        g_auto(Fd) above = entry->dir;
        entry->dir = dir_open(above, *name, 0);
        if (entry->dir < 0 && errno == ENOENT && mkdirat(above, *name, 0700) == 0)
            entry->dir = dir_open(above, *name, 0);
    }
    return entry->dir >= 0 || fail_with_errno(error, "cannot keep a scratch file");
}

Fd scratch_temporary_dir(GameFile *file, GError **error)
{
    return state_make(file->source->state, file->path, error);
}

gboolean scratch_sync(GameFile *file, const char *path)
{
    if (!state_sync(file->source->state))
        return FALSE;
    g_auto(Fd) dir = state_find(file->source->state, file->path);
    g_autofree char *inner = path_join(SCRATCH_NAME, path);
    g_auto(GStrv) names = g_strsplit(inner, "/", -1);
    for (guint i = 0; dir >= 0; i++) {
        if (!dir_sync(dir))
            return FALSE;
        if (!names[i])
            return TRUE;
        g_auto(Fd) above = dir;
        dir = dir_open(above, names[i], 0);
    }
    return errno == ENOENT || errno == ENOTDIR;
}

static void prune(int above, const char *name)
{
    g_auto(Fd) dir = dir_open(above, name, 0);
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    for (guint i = 0; names && i < names->len; i++)
        prune(dir, names->pdata[i]);
    unlinkat(above, name, AT_REMOVEDIR);
}

void scratch_prune(GameFile *file, const char *directory)
{
    g_auto(DirEntry) location = DIR_ENTRY_INIT;
    if (!*directory)
        location = (DirEntry){state_find(file->source->state, file->path), SCRATCH_NAME};
    if (*directory ? find(file, directory, &location) : location.dir >= 0)
        prune(location.dir, location.name);
}
