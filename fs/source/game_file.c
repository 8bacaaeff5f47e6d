#include "fs/source/game_file.h"

#include <stdio.h>

#include "fs/os/access.h"
#include "fs/os/disk.h"
#include "fs/os/sector.h"
#include "fs/os/writers.h"
#include "fs/source/hard_links.h"

void game_file_clear(GameFile *file)
{
    g_free(file->path);
}

static gboolean find(const GameFile *file, DirEntry *entry)
{
    return source_locate(file->source, file->path, 0, entry);
}

GBytes *game_file_read(const GameFile *file, GBytes *known, gsize most, struct stat *status)
{
    container_refresh(file->source->container);
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_auto(Fd) fd = find(file, &entry) ? file_open_start(entry.dir, entry.name, most, status) : -1;
    if (fd >= 0 && known && fd_holds(fd, known))
        return g_bytes_ref(known);
    if (fd >= 0)
        return fd_read(fd, (gsize)status->st_size, most);
    if (errno == ENOENT || errno == ENOTDIR || errno == EISDIR || errno == ELOOP)
        errno = ESTALE;
    return NULL;
}

Fd game_file_open(const GameFile *file)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    struct stat status;
    return find(file, &entry) ? file_open_start(entry.dir, entry.name, 0, &status) : -1;
}

GBytes *game_file_access_list(const GameFile *file)
{
    g_auto(Fd) fd = game_file_open(file);
    g_autofree char *path = fd >= 0 ? fd_path(fd) : NULL;
    return path ? access_list_read(path, ACCESS_LIST) : NULL;
}

int game_file_may_write(const GameFile *file)
{
    const int code = source_may_change(file->source);
    if (code != 0)
        return code;
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    const gboolean writable = find(file, &entry) &&
                              faccessat(entry.dir, entry.name, W_OK, 0) == 0 &&
                              faccessat(entry.dir, ".", W_OK, 0) == 0;
    return writable ? 0 : errno;
}

gboolean game_file_await_writers(const GameFile *file, GError **error)
{
    g_auto(Fd) fd = game_file_open(file);
    return fd < 0 || writers_exclude(fd, NULL, error);
}

gboolean game_file_begin_step(GameFile *file, const Content *before, GError **error)
{
    if (!state_begin(file->source->state, error))
        return FALSE;
    if (!file->in_step)
        file->in_step = game_file_record(file, before, CAUSE_FOUND, 0, error);
    return file->in_step;
}

static gboolean sync_sector(GameFile *file, DirEntry entry)
{
    struct stat status;
    g_auto(Fd) fd = file_open(entry.dir, entry.name, &status);
    if (fd < 0 && errno != ENOENT)
        return FALSE;
    file->patched = 0;
    file->sync_lost = fd >= 0 && fsync(fd) != 0;
    return !file->sync_lost;
}

/* Of two sectors that wait for a sync, a power cut might keep only the later one. */
static gboolean write_in_place(GameFile *file, DirEntry entry, const Content *before,
                               const Content *after, struct stat *status)
{
    if (file->sync_lost || !before->bytes || !after->bytes || after->is_link || after->model >= 0)
        return FALSE;
    const gint64 sector = sector_of_change(before->bytes, after->bytes);
    const gboolean follows_other =
        file->patched && file->patched != sector + 1 && !file->source->container;
    if (sector < 0 || (follows_other && !sync_sector(file, entry)) ||
        !sector_write(entry, before->bytes, after->bytes, sector, status))
        return FALSE;
    file->patched = sector + 1;
    return TRUE;
}

/* A full disk must still let a file go, so the history may get the file itself, or nothing. */
static gboolean keep_what_leaves(GameFile *file, DirEntry entry, const Content *before,
                                 GError **error)
{
    g_autoptr(GError) trouble = NULL;
    if (game_file_begin_step(file, before, &trouble))
        return TRUE;
    if (errno_is_full(trouble->code))
        return history_keep(file->source->state, file->path, entry, KEEP_GAME | KEEP_LEAVING,
                            error);
    g_propagate_error(error, g_steal_pointer(&trouble));
    return FALSE;
}

static gboolean write_file(GameFile *file, const Content *before, const Content *after,
                           struct stat *status, GError **error)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    Source *source = file->source;
    if (!source_locate(source, file->path, before->bytes ? 0 : source->status.st_mode & 0777,
                       &entry))
        return fail_with_errno(error, "cannot open the folder");
    if (!after->bytes)
        return keep_what_leaves(file, entry, before, error) &&
               content_replace(entry, before, after, NULL, status, error);
    if (!game_file_begin_step(file, before, error))
        return FALSE;
    if (write_in_place(file, entry, before, after, status))
        return TRUE;
    const gboolean linked = !file->plain && hard_links_exist(entry);
    if (!content_replace(entry, before, after, source->reaper, status, error))
        return FALSE;
    if (linked)
        hard_links_note_parting(source, file->path);
    file->renamed = TRUE;
    file->patched = 0;
    file->sync_lost = FALSE;
    return TRUE;
}

gboolean game_file_write(GameFile *file, const Content *before, const Content *after,
                         struct stat *status, GError **error)
{
    const ContainerAltering altering = {file->path, after->is_link ? S_IFLNK : S_IFREG,
                                        .opens = TRUE};
    return container_begin_altering(file->source->container, altering, error) &&
           write_file(file, before, after, status, error) &&
           source_take_game(file->source, file->path, NULL, error);
}

gboolean game_file_sync(GameFile *file, GBytes *bytes, struct stat *status)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_autoptr(GError) error = NULL;
    /* What lies in a container's working folder need not last. */
    if (file->source->container) {
        file->patched = 0;
        const gboolean synced = container_sync(file->source->container, &error);
        errno = synced ? 0 : error->code;
        return synced;
    }
    if (!find(file, &entry) || (file->patched && !sync_sector(file, entry) && !file->sync_lost))
        return FALSE;
    /* The kernel does not write a page again after a failed sync, so the file is replaced. If
     * another program has changed it since, there is nothing of ours left to save. */
    if (file->sync_lost) {
        const Content same = {.bytes = bytes, .model = -1};
        if (content_replace(entry, &same, &same, file->source->reaper, status, &error))
            file->renamed = TRUE;
        if (error && error->code != EAGAIN) {
            errno = error->code;
            return FALSE;
        }
    }
    file->sync_lost = FALSE;
    file->renamed = file->renamed && !dir_sync(entry.dir);
    return !file->renamed;
}

gboolean game_file_record(const GameFile *file, const Content *content, StepCause cause,
                          gint64 burst, GError **error)
{
    g_auto(Fd) model = game_file_open(file);
    Content like_the_file = *content;
    like_the_file.model = model;
    const StepOrigin origin = {.cause = cause, .plain = file->plain, .burst = burst};
    return history_record(file->source->state, file->path, &like_the_file, origin, error);
}

Overlay *game_file_load_overlay(const GameFile *file, GError **error)
{
    if (file->source->options.recall == RECALL_NOTHING)
        return NULL;
    g_auto(Fd) dir = state_find(file->source->state, file->path);
    if (dir < 0 && errno != ENOENT)
        fail_with_errno(error, "cannot read its view");
    return dir >= 0 ? overlay_read(dir, error) : NULL;
}

gboolean game_file_store_overlay(const GameFile *file, const Overlay *overlay, GError **error)
{
    State *state = file->source->state;
    /* An overlay of version 1 may hold the only copy of a scratch file, so migrate first. */
    if (!state_migrate(state, file->path, error))
        return FALSE;
    if (!overlay || overlay_is_empty(overlay))
        return state_remove(state, file->path, OVERLAY_NAME) ||
               fail_with_errno(error, "cannot remove the view");
    g_auto(Fd) dir = state_make(state, file->path, error);
    if (dir >= 0 && overlay_write(dir, overlay, error))
        return TRUE;
    g_prefix_error(error, "cannot keep the view: ");
    return FALSE;
}

void game_file_set_overlay_aside(const GameFile *file)
{
    g_auto(Fd) dir = state_find(file->source->state, file->path);
    if (dir >= 0)
        renameat(dir, OVERLAY_NAME, dir, OVERLAY_NAME "-damaged");
}
