#include "fs/tree/plain.h"

#include "fs/store/history.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"

enum {
    PASSED_FLAGS = O_ACCMODE | O_APPEND | O_TRUNC | O_SYNC | O_DSYNC
};

int plain_stat(Node *node, struct stat *status)
{
    g_auto(Spot) spot = SPOT_INIT;
    const Handle *handle = node->handles ? node->handles->data : NULL;
    if (handle && handle->fd >= 0)
        return fstat(handle->fd, status) == 0 ? 0 : errno;
    if (!node_has_name(node)) {
        *status = node->backing->status;
        status->st_nlink = 0;
        return node->vanished ? ESTALE : 0;
    }
    if (!node_spot(node, &spot) || fstatat(spot.dir, spot.name, status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? ESTALE : errno;
    return same_file(status, &node->backing->status) ? 0 : ESTALE;
}

static int make_at(Spot spot, const Creation *creation, int flags, Fd *fd)
{
    const mode_t mode = creation->mode;
    if (fd) {
        *fd = openat(spot.dir, spot.name, (flags & PASSED_FLAGS) | O_CREAT | O_EXCL | O_CLOEXEC,
                     mode & 07777);
        return *fd;
    }
    if (S_ISLNK(mode))
        return symlinkat(creation->target, spot.dir, spot.name);
    return S_ISDIR(mode) ? mkdirat(spot.dir, spot.name, mode & 07777)
                         : mknodat(spot.dir, spot.name, mode, 0);
}

int plain_make(Node *folder, const char *name, const Creation *creation, int flags, Handle **handle,
               Node **made)
{
    g_auto(Spot) spot = SPOT_INIT;
    g_auto(Fd) fd = -1;
    struct stat status;
    if (!folder_spot(folder, name, &spot) ||
        make_at(spot, creation, flags, handle ? &fd : NULL) < 0)
        return errno;
    /* Root, serving others. */
    if (creation->uid != geteuid() &&
        fchownat(spot.dir, spot.name, creation->uid, creation->gid, AT_SYMLINK_NOFOLLOW) != 0)
        g_debug("%s stays ours: %s", name, g_strerror(errno));
    if (fstatat(spot.dir, spot.name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno;

    Node *node = *made = backed_node_new(folder->tree, &status);
    node->backing->born_here = TRUE;
    node_attach(node, folder, name);
    backing_unsettle(node);
    if (handle) {
        *handle = handle_new(node, flags);
        (*handle)->fd = g_steal_fd(&fd);
        node->opened = TRUE;
    }
    return 0;
}

static gboolean is_worth_keeping(const Node *node)
{
    const mode_t mode = node->backing->status.st_mode;
    return !node->backing->born_here && (S_ISREG(mode) || S_ISLNK(mode)) && !node_is_in_git(node);
}

int plain_keep(Node *node)
{
    if (!is_worth_keeping(node))
        return 0;
    g_auto(Spot) spot = SPOT_INIT;
    g_autofree char *path = node_path(node);
    g_autoptr(GError) error = NULL;
    /* The history may get a link to the file, which must then not stay in use. */
    if (!node_spot(node, &spot) || faccessat(spot.dir, ".", W_OK, 0) != 0)
        return errno;
    return history_keep(node->tree->state, path, spot, &error) ? 0 : node_complain(node, error);
}

int plain_remove(Node *node)
{
    State *state = node->tree->state;
    g_autofree char *path = node_path(node);
    g_auto(Spot) spot = SPOT_INIT;
    const int code = plain_keep(node);
    if (code != 0)
        return code;
    if (!node_spot(node, &spot) ||
        unlinkat(spot.dir, spot.name, node->type == NODE_FOLDER ? AT_REMOVEDIR : 0) != 0)
        return errno;
    g_autoptr(GError) error = NULL;
    if (node->type == NODE_FOLDER && !node_is_in_git(node))
        state_set_made_here(state, path, FALSE, &error);
    else if (is_worth_keeping(node))
        history_record(state, path, CAUSE_REMOVAL, &(Content)CONTENT_INIT, &error);
    if (error)
        node_complain(node, error);
    node_detach(node);
    return 0;
}

/* A damaged game file is about to be mended, or made worse. */
static int keep_damaged(Node *node, Spot spot)
{
    g_autofree char *path = node_path(node);
    g_auto(Content) content = CONTENT_INIT;
    g_autoptr(GError) error = NULL;
    if (!node->backing->damage || node->backing->settles || !is_worth_keeping(node) ||
        (content_read(spot, &content, &error) &&
         history_record(node->tree->state, path, CAUSE_FOUND, &content, &error)))
        return 0;
    return node_complain(node, error);
}

static Fd open_at(Spot spot, int flags)
{
    return openat(spot.dir, spot.name,
                  (flags & PASSED_FLAGS) | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

int plain_open(Handle *handle)
{
    Node *node = handle->node;
    struct stat status;
    g_auto(Spot) spot = SPOT_INIT;
    int code = plain_stat(node, &status);
    if (code == 0 && handle_writes(handle))
        code = tree_may_change(node->tree);
    if (code == 0 && !node_spot(node, &spot))
        code = errno;
    if (code == 0 && handle_writes(handle))
        code = keep_damaged(node, spot);
    if (code != 0)
        return code;
    handle->fd = open_at(spot, handle->flags);
    if (handle->fd < 0)
        return errno;
    /* Its hint may still be on the way, and a stale size would cut the reads short. */
    if (!same_stamp(&status, &node->backing->status))
        node_announce(node);
    return 0;
}

void plain_reopen(Handle *handle)
{
    g_auto(Spot) spot = SPOT_INIT;
    if (node_spot(handle->node, &spot))
        handle->fd = open_at(spot, handle->flags & ~O_TRUNC);
}

int plain_read(Handle *handle, off_t offset, gsize size, GBytes **bytes)
{
    g_autofree char *data = g_malloc(size);
    const gssize count = pread(handle->fd, data, size, offset);
    if (count < 0)
        return errno;
    *bytes = g_bytes_new_take(g_steal_pointer(&data), (gsize)count);
    return 0;
}

int plain_write(Handle *handle, off_t offset, const char *data, gsize *size)
{
    const gssize count = pwrite(handle->fd, data, *size, offset);
    if (count < 0)
        return errno;
    *size = (gsize)count;
    handle->dirty = TRUE;
    return 0;
}

int plain_truncate(Handle *handle, off_t size)
{
    handle->dirty = TRUE;
    return ftruncate(handle->fd, size) == 0 ? 0 : errno;
}

/* A network filesystem reports a failed write at close. */
int plain_flush(Handle *handle)
{
    const Fd twin = fcntl(handle->fd, F_DUPFD_CLOEXEC, 0);
    return twin < 0 || close(twin) == 0 ? 0 : errno;
}

GBytes *plain_content(const Node *node, gsize most)
{
    g_auto(Spot) spot = SPOT_INIT;
    return node_spot(node, &spot) ? file_read(spot.dir, spot.name, most) : NULL;
}

void plain_become_text(Node *node, Game *game, GBytes *content)
{
    const struct stat status = node->backing->status;
    backing_free(node->backing);
    node->game = NULL;
    node->type = NODE_TEXT;
    game_enlist(game, node);
    node->mtime = timespec_to_ns(status.st_mtim);
    node->ctime = timespec_to_ns(status.st_ctim);
    node->stale = TRUE;
    text_set_mode(node, status.st_mode);
    text_set(node, text_of_bytes(content));
    node_announce(node);
}
