#include "fs/tree/source/folder.h"

#include "fs/tree/core/watch.h"
#include "fs/tree/game/virtual.h"
#include "fs/tree/source/convert.h"
#include "fs/tree/source/plain.h"
#include "fs/tree/source/poll.h"
#include "fs/tree/source/reload.h"
#include "fs/tree/source/review.h"

static int folder_lookup(Node *folder, const char *name, Node **found)
{
    const Source *source = folder->tree->source;
    g_autofree char *path =
        source_hides(source, name) && !node_is_in_git(folder) ? node_path(folder) : NULL;
    if (path)
        source_reveal(source, path);
    const int code = review_name(folder, name, DOUBT_NONE, found);
    return code == ENOTDIR || code == ELOOP || (code == ESTALE && !node_is_shared(folder)) ? ENOENT
                                                                                           : code;
}

static int folder_list_all(Node *folder)
{
    return review_folder(folder, DOUBT_NONE);
}

static void folder_recheck(Node *folder, const char *name)
{
    Node *found = NULL;
    if (name)
        review_name(folder, name, DOUBT_CONTENT, &found);
    else
        review_folder(folder, DOUBT_CONTENT);
}

static Node *folder_unlisted(Node *folder, const char *name)
{
    if (folder->id != ROOT_ID || !tree_is_mounted(folder->tree))
        return NULL;
    if (g_str_equal(name, PROBLEMS_NAME))
        return folder->tree->problems;
    return g_str_equal(name, CONTROL_NAME) ? folder->tree->control : NULL;
}

static int folder_admit(Node *folder, const char *name, mode_t type)
{
    if (name_is_ours(folder, name) || S_ISCHR(type) || S_ISBLK(type))
        return EPERM;
    if (!name_is_left_out(folder, name))
        return 0;
    struct stat status;
    if (fstatat(folder->tree->source->root, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return EEXIST;
    g_hash_table_add(folder->tree->shown, g_strdup(name));
    return 0;
}

static int folder_make(Node *folder, const char *name, const NodeCreation *creation, int flags,
                       Handle **handle, Node **made)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_auto(Fd) fd = -1;
    struct stat status;
    if (!folder_locate(folder, name, &entry))
        return errno;
    int code = descriptor_may_open(folder->tree);
    if (code == 0)
        code = descriptor_make(entry, creation, flags, handle ? &fd : NULL);
    if (code != 0 || fstatat(entry.dir, entry.name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return code != 0 ? code : errno;
    *made = review_add(folder, name, &status);
    (*made)->backing->born_here = TRUE;
    if (S_ISDIR(status.st_mode))
        node_take_own_serial(*made);
    if (S_ISREG(status.st_mode))
        plain_succeed_backup(*made);
    if (folder_is_mounts_git(folder))
        source_shield_git(folder->tree->source);
    if ((flags & O_EXCL) && name_is_description(name))
        folder->backing->description_maker = folder->tree->caller;
    backing_await_quiet(*made);
    if (handle) {
        *handle = handle_new(*made, flags);
        (*handle)->fd = g_steal_fd(&fd);
        (*handle)->unstored = TRUE;
    }
    return 0;
}

static int folder_remove(Node *folder)
{
    g_autofree char *path = node_path(folder);
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    const gboolean unshielded =
        folder_is_mounts_git(folder) && source_unshield_git(folder->tree->source);
    if (!node_locate(folder, &entry) || unlinkat(entry.dir, entry.name, AT_REMOVEDIR) != 0) {
        const int code = errno;
        if (unshielded)
            source_shield_git(folder->tree->source);
        return code;
    }
    g_autoptr(GError) error = NULL;
    if (!node_is_in_git(folder) &&
        !state_set_made_here(folder->tree->source->state, path, FALSE, &error))
        node_complain(folder, error);
    Node *parent = folder->parent;
    node_detach(folder);
    convert_around(parent);
    return 0;
}

static int folder_sync(Node *folder)
{
    g_auto(Fd) dir = folder_open(folder);
    return dir >= 0 && dir_sync(dir) ? 0 : errno;
}

/* Remembers that the folder was made through a mount, so that it can still become a game in a later
 * one. The folders inside a new game need no such note. */
static void note_made_here(Node *folder)
{
    for (Node *above = folder->parent; above; above = above->parent)
        if (above->backing->born_here && folder_has_format(above))
            return;
    g_autofree char *path = node_path(folder);
    g_autoptr(GError) error = NULL;
    if (!state_set_made_here(folder->tree->source->state, path, TRUE, &error))
        node_complain(folder, error);
}

static void folder_tick(Node *folder, gint64 now)
{
    folder_watch_tick(folder, now);
    reload_tick(folder, now);
    if (node_type(folder) == NODE_FOLDER && backing_is_quiet_now(folder, now) &&
        folder->backing->born_here)
        note_made_here(folder);
}

static void folder_before_naming(Node *folder, const char *name, gboolean leaving)
{
    if (leaving || g_strcmp0(folder->backing->aside_from, name) != 0)
        g_clear_pointer(&folder->backing->aside_from, g_free);
    if (g_str_equal(name, "index.lock") && node_is_in_git(folder))
        convert_note_git_lock(folder->tree, !leaving);
}

/* Git may write the records that need a new description right after it. */
static int folder_entry_arrived(Node *folder, const char *name)
{
    if (name_is_description(name))
        reload_now(folder);
    return node_type(folder) == NODE_FOLDER ? convert_around(folder) : 0;
}

const NodeOps FOLDER_OPS = {
    .type = NODE_FOLDER,
    .stat = backing_stat,
    .access = backing_access,
    .set_attributes = backing_set_attributes,
    .set_xattr = backing_set_xattr,
    .get_xattr = backing_get_xattr,
    .access_list = backing_access_list,
    .remove = folder_remove,
    .tick = folder_tick,

    .before_detach = folder_unwatch,
    .clear = backing_clear,
    .lookup = folder_lookup,
    .list = folder_list_all,
    .recheck = folder_recheck,
    .poll = folder_poll,
    .unlisted = folder_unlisted,
    .admit = folder_admit,
    .make = folder_make,
    .before_naming = folder_before_naming,
    .entry_arrived = folder_entry_arrived,
    .sync_directory = folder_sync,
};
