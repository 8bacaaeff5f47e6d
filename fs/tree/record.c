#include "fs/tree/record.h"

#include "fs/tree/writer.h"

/* All readers of an inode share one size and one cache in the kernel. For this long after a text
 * has changed in place, each gets a copy instead, so that none sees one text at another's length.
 */
#define REWRITE_NS G_GINT64_CONSTANT(2000000000)

enum {
    READING_TIME = G_USEC_PER_SEC / 10,
    GLANCE_INTERVAL = G_USEC_PER_SEC / 2,
    MOST_FILLED = 64 << 10, /* of a file that is put in the kernel's cache unasked */
};

static int record_stat(Node *node, const Handle *handle, struct stat *status, gboolean *lasting)
{
    /* fstat comes without a handle, and git expects the size that it has written. */
    const Handle *writer = node_pending_writer(node);
    const Handle *asker = handle ? handle : writer;
    *lasting = !writer && !(handle && (handle->copy || handle->snapshot));
    if (asker && asker->copy)
        return home_stat(node, asker->copy->len, status);
    g_autoptr(GBytes) text =
        asker && asker->snapshot ? g_bytes_ref(asker->snapshot) : node_text(node);
    return home_stat(node, (off_t)g_bytes_get_size(text), status);
}

static int record_access(Node *node, int mask)
{
    const int code = home_access(node, mask);
    if (code != 0 || !(mask & W_OK) || !node->home)
        return code;
    if (node->mode && !(node->mode & S_IWUSR) && geteuid() != 0)
        return EACCES;
    return game_file_may_write(game_file(node->home->game));
}

int record_withdraw(Node *node, Removal removal)
{
    g_autofree char *path = home_path(node);
    node_text_hold(node);
    const int code = game_remove(node->home->game, path, removal);
    if (code != 0)
        node_text_release(node);
    return node->home ? code : ESTALE;
}

static int record_remove(Node *node)
{
    const int code = record_withdraw(node, REMOVAL_OR_NOTHING);
    if (code != 0)
        return code;
    node_touch(node->parent);
    node_detach(node);
    return 0;
}

void record_take_over(Node *node, GBytes *written)
{
    node->ops = &RECORD_OPS;
    g_clear_pointer(&node->text, g_bytes_unref);
    node->text = g_bytes_ref(written);
    node_rebind(node);
    node_text_reload(node);
    g_autoptr(GBytes) shown = node_text(node);
    node->stale = TRUE;
    if (!g_bytes_equal(shown, written))
        node_text_changed(node);
}

static GBytes *record_whole(Node *node, gsize most)
{
    return node_text(node);
}

/* A write through a mapping, or through a link in another directory, raises no event. */
static void glance_at_file(GameHome *home)
{
    const gint64 now = g_get_monotonic_time();
    if (now < home->glanced + GLANCE_INTERVAL)
        return;
    home->glanced = now;
    Node *folder = home->node->parent;
    Node *found = NULL;
    folder->ops->lookup(folder, home->node->name, &found);
}

static int open_reader(Handle *handle)
{
    Node *node = handle->node;
    if (node->awaited || node_has_writer(node) ||
        (node->rewritten && ABS(time_now() - node->ctime) < REWRITE_NS)) {
        handle->snapshot = node_text(node);
        handle->caching = CACHE_NONE;
        return 0;
    }
    handle->caching = node->stale ? CACHE_FRESH : CACHE_KEPT;
    handle->reads_until = g_get_monotonic_time() + READING_TIME;
    node->stale = FALSE;
    return 0;
}

static int record_open(Handle *handle)
{
    Node *node = handle->node;
    if (node->home && !handle_writes(handle))
        glance_at_file(node->home);
    /* This makes the kernel look the name up again. */
    if (node->vanished || (!node->home && handle_writes(handle)))
        return ESTALE;
    const int code = handle_writes(handle) ? writer_open(handle) : open_reader(handle);
    if (code == 0)
        node_text_hold(node);
    return code;
}

gint64 node_expect_writer(Node *node)
{
    gint64 until = 0;
    for (const GSList *link = node->handles; link && node->ops == &RECORD_OPS; link = link->next)
        until = MAX(until, ((const Handle *)link->data)->reads_until);
    node->awaited = until > g_get_monotonic_time();
    return node->awaited ? until : 0;
}

GBytes *node_first_content(Node *node)
{
    if (node->opened || !node->lookups || node->ops != &RECORD_OPS || !node->home)
        return NULL;
    g_autoptr(GBytes) text = node_text(node);
    if (g_bytes_get_size(text) > MOST_FILLED)
        return NULL;
    node->opened = TRUE;
    node->stale = FALSE;
    return g_steal_pointer(&text);
}

static int record_read(Handle *handle, off_t offset, gsize size, GBytes **bytes)
{
    g_autoptr(GBytes) text =
        handle->snapshot ? g_bytes_ref(handle->snapshot) : node_text(handle->node);
    *bytes =
        text_slice(handle->copy ? text_of_array(handle->copy) : text_of_bytes(text), offset, size);
    return 0;
}

static int record_flush(Handle *handle)
{
    return handle->copy ? writer_flush(handle) : 0;
}

static int record_sync(Handle *handle)
{
    return handle->node->home ? game_sync(handle->node->home->game) : 0;
}

static void record_close(Handle *handle)
{
    Node *node = handle->node;
    if (handle->copy)
        writer_close(handle);
    /* A private mapping fills the cache even through an uncached handle. */
    if (handle->copy || handle->snapshot)
        node->stale = TRUE;
    node_text_release(node);
}

static void record_rebind(Handle *handle)
{
    fd_close(g_steal_fd(&handle->fd));
    if (handle_writes(handle))
        writer_bind(handle);
}

const NodeOps RECORD_OPS = {
    .type = NODE_RECORD,
    .stat = record_stat,
    .access = record_access,
    .set_attributes = home_set_attributes,
    .remove = record_remove,
    .before_detach = home_leave,
    .content = record_whole,
    .open = record_open,
    .read = record_read,
    .write = writer_write,
    .truncate = writer_truncate,
    .flush = record_flush,
    .sync = record_sync,
    .close = record_close,
    .rebind = record_rebind,
};
