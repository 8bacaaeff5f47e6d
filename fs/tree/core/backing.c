#include "fs/tree/core/backing.h"

#include "fs/os/access.h"
#include "fs/os/clock.h"
#include "fs/os/disk.h"
#include "fs/tree/core/game_nodes.h"
#include "fs/tree/core/watch.h"

enum {
    QUIET_TIME = G_USEC_PER_SEC
};

Backing *backing_new(const struct stat *status)
{
    Backing *backing = g_new0(Backing, 1);
    backing->status = *status;
    backing->watch = WATCH_UNTRIED;
    return backing;
}

void backing_clear(Node *node)
{
    problem_free(node->backing->damage);
    g_free(node->backing->note);
    g_free(node->backing->aside_from);
    if (node->backing->poll)
        g_clear_pointer(&node->backing->poll->news, g_ptr_array_unref);
    g_free(node->backing->poll);
    g_clear_pointer(&node->backing->unseen, g_ptr_array_unref);
    g_clear_pointer(&node->backing->doubtful, g_hash_table_unref);
    g_clear_pointer(&node->backing->descriptions, description_dir_free);
    g_clear_pointer(&node->backing, g_free);
}

void backing_await_quiet(Node *node)
{
    if (!node->parent || node_is_in_git(node))
        return;
    node->backing->quiet_until = clock_now() + QUIET_TIME;
    node_schedule(node, node->backing->quiet_until);
}

gboolean backing_is_quiet_now(Node *node, gint64 now)
{
    const gint64 until = node->backing->quiet_until;
    if (until > now)
        node_schedule(node, until);
    else
        node->backing->quiet_until = 0;
    return until && until <= now;
}

int backing_begin_altering(const Node *dir, const char *name, SourceAltering altering)
{
    if (!dir || node_type(dir) != NODE_FOLDER)
        return 0;
    g_autofree char *above = node_path(dir);
    g_autofree char *path = path_join(above, name);
    altering.path = path;
    return source_begin_altering(dir->tree->source, altering);
}

/* Records that are being copied into a new folder are about to become one game file. */
static gboolean may_become_game(Node *dir)
{
    const Tree *tree = dir->tree;
    const gboolean copies_records =
        tree->caller == tree->git_caller || tree->caller == tree->record_reader;
    for (; dir && node_type(dir) == NODE_FOLDER && dir->backing->born_here; dir = dir->parent)
        if ((tree->caller && copies_records) || node_child(dir, FORMAT_RECORD_NAME))
            return TRUE;
    return FALSE;
}

int tree_end_altering(Tree *tree, Node *dir, int code)
{
    if (tree->games.paused)
        return code;
    const int stored = source_end_altering(tree->source, dir && may_become_game(dir));
    return tree_take_changes(tree, code != 0 ? code : stored);
}

/* Where inode numbers are not stable, a folder with a new number counts as the same one, since
 * someone may be working in it. */
gboolean backing_is_same(const Node *node, int dir, const struct stat *status)
{
    const struct stat *known = &node->backing->status;
    return same_file(status, known) ||
           (S_ISDIR(status->st_mode) && S_ISDIR(known->st_mode) &&
            status->st_dev == known->st_dev && !disk_keeps_inode_numbers(dir));
}

/* In a shared mount, the kernel has checked the caller's rights against the node. So no other file
 * may stand in for the node's own. */
static gboolean is_as_judged(const Node *node, int fd)
{
    struct stat status;
    if (!node_is_shared(node) || (fstat(fd, &status) == 0 && backing_is_same(node, fd, &status)))
        return TRUE;
    errno = ESTALE;
    return FALSE;
}

Fd folder_open(const Node *folder)
{
    if (folder->id == ROOT_ID)
        return dir_open(folder->tree->source->root, "", 0);
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_auto(Fd) dir = node_locate(folder, &entry) ? dir_open(entry.dir, entry.name, 0) : -1;
    return dir >= 0 && is_as_judged(folder, dir) ? g_steal_fd(&dir) : -1;
}

gboolean folder_locate(const Node *folder, const char *name, DirEntry *entry)
{
    const DirEntry top = source_entry(folder->tree->source, name);
    *entry = folder->id == ROOT_ID ? (DirEntry){dir_open(top.dir, "", 0), top.name}
                                   : (DirEntry){folder_open(folder), name};
    return entry->dir >= 0;
}

gboolean node_locate(const Node *node, DirEntry *entry)
{
    if (node->id == ROOT_ID)
        return folder_locate(node, ".", entry);
    errno = ESTALE;
    return node->parent && folder_locate(node->parent, node->name, entry);
}

static int look_on_disk(Node *node, struct stat *status)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    const Handle *handle = node->handles ? node->handles->data : NULL;
    if (handle && handle->fd >= 0)
        return file_status(handle->fd, "", status) ? 0 : errno;
    if (!node_has_name(node)) {
        *status = node->backing->status;
        status->st_nlink = 0;
        return node->vanished ? ESTALE : 0;
    }
    if (!node_locate(node, &entry) || !file_status(entry.dir, entry.name, status))
        return errno == ENOENT ? ESTALE : errno;
    return backing_is_same(node, entry.dir, status) ? 0 : ESTALE;
}

int backing_stat(Node *node, const Handle *handle, struct stat *status, gboolean *lasting)
{
    const int code = look_on_disk(node, status);
    if (code != 0 && node->parent)
        folder_retry_if_passing(node->parent, code);
    if (code != 0)
        return code;
    source_amend_status(node->tree->source, status);
    /* A change through another link raises no event here. */
    const Node *folder = node->parent ? node->parent : node;
    *lasting = (S_ISDIR(status->st_mode) || status->st_nlink == 1) && folder->backing->watch >= 0;
    /* The source's link count leaves out the game files, which are directories here. A count of 1
     * tells find not to rely on it. */
    if (S_ISDIR(status->st_mode))
        status->st_nlink = MIN(status->st_nlink, 1);
    if (S_ISDIR(status->st_mode) && node->serial)
        status->st_ino = node->serial;
    return 0;
}

int backing_access(Node *node, int mask)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    return node_locate(node, &entry) &&
                   faccessat(entry.dir, entry.name, mask, AT_SYMLINK_NOFOLLOW) == 0
               ? 0
               : errno;
}

static char *pin(const Node *node, Fd *pinned)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_autofree char *path =
        node->handles || node_locate(node, &entry) ? descriptor_path(node, entry, pinned) : NULL;
    return *pinned < 0 || is_as_judged(node, *pinned) ? g_steal_pointer(&path) : NULL;
}

static gboolean awaits_flush(const Node *node)
{
    for (const GSList *link = node->handles; link; link = link->next)
        if (((const Handle *)link->data)->dirty || ((const Handle *)link->data)->unstored)
            return TRUE;
    return FALSE;
}

/* A file that is being written is stored when it is closed, where programs look for an error. */
static char *pin_to_change(const Node *node, Fd *pinned)
{
    errno = backing_begin_altering(node->parent, node->name,
                                   (SourceAltering){.opens = awaits_flush(node)});
    return errno == 0 ? pin(node, pinned) : NULL;
}

int backing_set_attributes(Node *node, const NodeAttributes *attributes)
{
    g_auto(Fd) pinned = -1;
    g_autofree char *file = pin_to_change(node, &pinned);
    return file ? descriptor_set_attributes(file, attributes) : errno;
}

int backing_set_xattr(Node *node, const char *name, Bytes value, int flags)
{
    g_auto(Fd) pinned = -1;
    g_autofree char *file = pin_to_change(node, &pinned);
    return file ? descriptor_set_xattr(file, name, value, flags) : errno;
}

GBytes *backing_get_xattr(Node *node, const char *name)
{
    g_auto(Fd) pinned = -1;
    g_autofree char *file = pin(node, &pinned);
    return file ? descriptor_get_xattr(file, name) : NULL;
}

GBytes *backing_access_list(Node *node, const char *which)
{
    g_auto(Fd) pinned = -1;
    g_autofree char *file = pin(node, &pinned);
    return file ? access_list_read(file, which) : NULL;
}
