/* Modes, owners, times and sizes. In a game directory the owner is the game file's, and so is the
 * mode until someone sets another. */
#include <sys/xattr.h>

#include "fs/tree/folder.h"
#include "fs/tree/game.h"
#include "fs/tree/plain.h"
#include "fs/tree/virtual.h"

enum {
    BLOCK = 512,
    IO_BLOCK = 4096
};

static mode_t mode_of(const Node *node)
{
    mode_t mode = node->game ? text_usual_mode(node->game) : 0644;
    if (node_is_directory(node))
        mode |= (mode & 0444) >> 2 | S_IRWXU;
    if (node->mode)
        mode = node->mode & 07777;
    return mode | (node_is_directory(node) ? S_IFDIR : S_IFREG);
}

static off_t size_of(const Node *node, const Handle *handle, gboolean *lasting)
{
    /* fstat comes without a handle, and git expects the size that it has written. */
    const Handle *writer = node_pending_writer(node);
    const Handle *asker = handle ? handle : writer;
    *lasting = !writer && !(handle && handle->copy);
    if (asker && asker->copy)
        return asker->copy->len;
    if (node->text)
        return node->text->len;
    g_autoptr(GBytes) content = text_content(node);
    return (off_t)g_bytes_get_size(content);
}

static int stat_backed(Node *node, struct stat *status, gboolean *lasting)
{
    const int code = plain_stat(node, status);
    if (code != 0)
        return code;
    /* A change through another link raises no hint here. */
    const Node *folder = node->parent ? node->parent : node;
    *lasting =
        (node->type == NODE_FOLDER || status->st_nlink == 1) && tree_reports_new_names(folder);
    /* The source does not count game files as directories; 1 tells find not to rely on the count.
     */
    if (node->type == NODE_FOLDER)
        status->st_nlink = MIN(status->st_nlink, 1);
    return 0;
}

int node_stat(Node *node, const Handle *handle, struct stat *status, gboolean *lasting)
{
    *lasting = TRUE;
    if (node_is_backed(node))
        return stat_backed(node, status, lasting);
    if (node->vanished && !node->handles)
        return ESTALE;
    if (node->type == NODE_VIRTUAL) {
        *lasting = FALSE;
        return virtual_stat(node, handle, status);
    }
    const struct stat *file = node->game ? &node->game->status : &node->tree->root->backing->status;
    const off_t size = node->type == NODE_TEXT ? size_of(node, handle, lasting) : 0;
    *status = (struct stat){
        .st_ino = node->serial,
        .st_mode = mode_of(node),
        .st_nlink = node->parent != NULL,
        .st_uid = file->st_uid,
        .st_gid = file->st_gid,
        .st_size = size,
        .st_blksize = IO_BLOCK,
        .st_blocks = (size + BLOCK - 1) / BLOCK,
        .st_atim = timespec_of_ns(node->mtime),
        .st_mtim = timespec_of_ns(node->mtime),
        .st_ctim = timespec_of_ns(node->ctime),
    };
    return 0;
}

int node_access(Node *node, int mask)
{
    g_auto(Spot) spot = SPOT_INIT;
    if ((mask & W_OK) && node->tree->options.read_only)
        return EROFS;
    if (node_is_backed(node))
        return node_spot(node, &spot) &&
                       faccessat(spot.dir, spot.name, mask, AT_SYMLINK_NOFOLLOW) == 0
                   ? 0
                   : errno;
    if (node->type == NODE_VIRTUAL)
        return mask & (W_OK | X_OK) ? EACCES : 0;
    if ((mask & X_OK) && !(mode_of(node) & 0111))
        return EACCES;
    if (!(mask & W_OK) || !node->game)
        return 0;
    if (node->type == NODE_TEXT && node->mode && !(node->mode & S_IWUSR) && geteuid() != 0)
        return EACCES;
    return node->key ? game_access(node->game) : 0;
}

int node_read_link(Node *node, char target[PATH_MAX])
{
    g_auto(Spot) spot = SPOT_INIT;
    if (node->type != NODE_PLAIN)
        return EINVAL;
    const gssize length =
        node_spot(node, &spot) ? readlinkat(spot.dir, spot.name, target, PATH_MAX - 1) : -1;
    if (length < 0)
        return errno;
    target[length] = '\0';
    return 0;
}

/* Readies a change of attributes. For a node of the source, `file` gets a path that reaches that
 * very file: even if it is a symbolic link, or has lost its name. */
static int begin_change(Node *node, Fd *pinned, char **file)
{
    if (node->tree->options.read_only)
        return EROFS;
    if (node->type == NODE_VIRTUAL)
        return EPERM;
    if (!node_is_backed(node)) {
        node->ctime = time_now();
        return 0;
    }
    g_auto(Spot) spot = SPOT_INIT;
    const Handle *handle = node->handles ? node->handles->data : NULL;
    if (!handle && node_spot(node, &spot))
        *pinned = openat(spot.dir, spot.name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (!handle && *pinned < 0)
        return errno;
    *file = g_strdup_printf("/proc/self/fd/%d", handle ? handle->fd : *pinned);
    return 0;
}

int node_set_mode(Node *node, mode_t mode)
{
    g_auto(Fd) pinned = -1;
    g_autofree char *file = NULL;
    const int code = begin_change(node, &pinned, &file);
    if (code != 0 || file)
        return code != 0 || chmod(file, mode) == 0 ? code : errno;
    text_set_mode(node, mode);
    if (node->type == NODE_TEXT && node->game)
        game_remember_later(node->game);
    return 0;
}

int node_set_owner(Node *node, uid_t uid, gid_t gid)
{
    g_auto(Fd) pinned = -1;
    g_autofree char *file = NULL;
    const int code = begin_change(node, &pinned, &file);
    return code != 0 || !file || chown(file, uid, gid) == 0 ? code : errno;
}

int node_set_times(Node *node, const struct timespec times[2])
{
    g_auto(Fd) pinned = -1;
    g_autofree char *file = NULL;
    const int code = begin_change(node, &pinned, &file);
    if (code != 0 || file)
        return code != 0 || utimensat(AT_FDCWD, file, times, 0) == 0 ? code : errno;
    if (times[1].tv_nsec == UTIME_OMIT)
        return 0;
    node->mtime = times[1].tv_nsec == UTIME_NOW ? node->ctime : timespec_to_ns(times[1]);
    for (const GSList *link = node->handles; link; link = link->next)
        ((Handle *)link->data)->dated = TRUE;
    if (node->type == NODE_TEXT && node->game && !node->key)
        game_remember_later(node->game);
    return 0;
}

int node_set_xattr(Node *node, const char *name, const char *value, gsize size, int flags)
{
    /* cp takes a filesystem that accepts an access list for one that can also remove it. */
    if (!node_is_backed(node) || !g_str_has_prefix(name, "user."))
        return EOPNOTSUPP;
    g_auto(Fd) pinned = -1;
    g_autofree char *file = NULL;
    const int code = begin_change(node, &pinned, &file);
    return code != 0 || setxattr(file, name, value, size, flags) == 0 ? code : errno;
}

int node_sync_directory(Node *node)
{
    if (node->type != NODE_FOLDER)
        return node->game && node_has_name(node) ? game_sync(node->game) : 0;
    g_auto(Fd) dir = folder_open(node);
    return dir >= 0 && dir_sync(dir) ? 0 : errno;
}
