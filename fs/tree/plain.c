#include "fs/tree/plain.h"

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
    return history_keep(node->tree->source->state, path, spot, &error) ? 0
                                                                       : node_complain(node, error);
}

static int plain_remove(Node *node)
{
    g_autofree char *path = node_path(node);
    g_auto(Spot) spot = SPOT_INIT;
    const int code = plain_keep(node);
    if (code != 0)
        return code;
    if (!node_spot(node, &spot) || unlinkat(spot.dir, spot.name, 0) != 0)
        return errno;
    g_autoptr(GError) error = NULL;
    if (is_worth_keeping(node) && !history_record(node->tree->source->state, path, CAUSE_REMOVAL,
                                                  &(Content)CONTENT_INIT, &error))
        node_complain(node, error);
    node_detach(node);
    return 0;
}

static int plain_read_link(Node *node, char target[PATH_MAX])
{
    g_auto(Spot) spot = SPOT_INIT;
    const gssize length =
        node_spot(node, &spot) ? readlinkat(spot.dir, spot.name, target, PATH_MAX - 1) : -1;
    if (length < 0)
        return errno;
    target[length] = '\0';
    return 0;
}

static void plain_tick(Node *node, gint64 now)
{
    if (backing_is_quiet_now(node, now))
        node->parent->ops->recheck(node->parent, node->name);
}

static GBytes *plain_content(Node *node, gsize most)
{
    g_auto(Spot) spot = SPOT_INIT;
    return node_spot(node, &spot) ? file_read(spot.dir, spot.name, most) : NULL;
}

/* A damaged game file is about to be mended, or made worse. */
static int keep_damaged(Node *node, Spot spot)
{
    g_autofree char *path = node_path(node);
    g_auto(Content) content = CONTENT_INIT;
    g_autoptr(GError) error = NULL;
    if (!node->backing->damage || node->backing->quiet_until || !is_worth_keeping(node) ||
        (content_read(spot, &content, &error) &&
         history_record(node->tree->source->state, path, CAUSE_FOUND, &content, &error)))
        return 0;
    return node_complain(node, error);
}

static int plain_open(Handle *handle)
{
    Node *node = handle->node;
    struct stat status;
    g_auto(Spot) spot = SPOT_INIT;
    int code = backing_look(node, &status);
    if (code == 0 && handle_writes(handle))
        code = source_may_change(node->tree->source);
    if (code == 0 && !node_spot(node, &spot))
        code = errno;
    if (code == 0 && handle_writes(handle))
        code = keep_damaged(node, spot);
    if (code != 0)
        return code;
    handle->fd = descriptor_open(spot, handle->flags);
    if (handle->fd < 0)
        return errno;
    /* Its event may still be on the way, and a stale size would cut the reads short. */
    if (!same_stamp(&status, &node->backing->status))
        node_announce(node);
    return 0;
}

static int plain_flush(Handle *handle)
{
    const gboolean written = handle->dirty;
    const int code = descriptor_flush(handle);
    Node *folder = handle->node->parent;
    return code == 0 && written && folder ? folder->ops->entry_arrived(folder, handle->node->name)
                                          : code;
}

static int plain_sync(Handle *handle)
{
    return fsync(handle->fd) == 0 ? 0 : errno;
}

static void plain_close(Handle *handle)
{
    if (handle_writes(handle))
        backing_await_quiet(handle->node);
}

static void plain_rebind(Handle *handle)
{
    g_auto(Spot) spot = SPOT_INIT;
    const gboolean found = node_spot(handle->node, &spot);
    descriptor_rebind(handle, found ? descriptor_open(spot, handle->flags & ~O_TRUNC) : -1);
}

const NodeOps PLAIN_OPS = {
    .type = NODE_PLAIN,
    .stat = backing_stat,
    .access = backing_access,
    .set_attributes = backing_set_attributes,
    .set_xattr = backing_set_xattr,
    .read_link = plain_read_link,
    .remove = plain_remove,
    .tick = plain_tick,
    .clear = backing_clear,
    .content = plain_content,
    .open = plain_open,
    .read = descriptor_read,
    .write = descriptor_write,
    .truncate = descriptor_truncate,
    .flush = plain_flush,
    .sync = plain_sync,
    .close = plain_close,
    .rebind = plain_rebind,
};
