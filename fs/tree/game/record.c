#include "fs/tree/game/record.h"

#include "fs/os/clock.h"
#include "fs/tree/core/snapshot.h"
#include "fs/tree/game/writer.h"

enum {
    GLANCE_INTERVAL = G_USEC_PER_SEC / 2,
    MOST_FILLED = 64 << 10, /* of a file that is put in the kernel's cache unasked */
};

static int record_stat(Node *node, const Handle *handle, struct stat *status, gboolean *lasting)
{
    /* fstat comes without a handle, and git expects the size that it has written. */
    const Handle *writer = node_pending_writer(node);
    const Handle *asker = handle ? handle : writer;
    *lasting = !writer && !(handle && handle->buffer);
    if (node->snapshot && node->snapshot->outdated && !node->handles)
        return ESTALE;
    g_autoptr(GBytes) text = node_text(node);
    return game_nodes_stat(node, (off_t)handle_text(asker, text).length, status);
}

static int record_set_attributes(Node *node, const NodeAttributes *attributes)
{
    Node *original = snapshot_original(node);
    const int code = original ? game_nodes_set_attributes(original, attributes) : 0;
    if (original && original != node) {
        snapshot_refresh(node, original, NULL);
        node_announce(original);
    }
    return code;
}

static GBytes *record_access_list(Node *node, const char *which)
{
    Node *original = snapshot_original(node);
    errno = ESTALE;
    return original ? game_nodes_access_list(original, which) : NULL;
}

static int record_access(Node *node, int mask)
{
    node = snapshot_original(node);
    if (!node)
        return ESTALE;
    const int code = game_nodes_access(node, mask);
    if (code != 0 || !(mask & W_OK) || !node->owner)
        return code;
    if (node->mode && !(node->mode & S_IWUSR) && geteuid() != 0 && !node_is_shared(node))
        return EACCES;
    return game_file_may_write(game_file(node->owner->game));
}

int record_withdraw(Node *node)
{
    g_autofree char *path = game_path_of(node);
    node_text_hold(node);
    node->owner->checkout_by = node->tree->caller;
    game_nodes_hold_for_git(node);
    const int code = game_remove(node->owner->game, path, REMOVAL_OR_NOTHING);
    if (code != 0)
        node_text_release(node);
    return code;
}

static int record_remove(Node *node)
{
    Node *dir = node->parent;
    g_autofree char *path = game_path_of(node);
    const int code = record_withdraw(node);
    if (code != 0)
        return code;
    node_touch(dir);
    node_detach(node);
    /* With `-o follow`, the next one may have moved up. */
    if (game_shows(dir->owner->game, path))
        dir->ops->recheck(dir, node->name);
    return 0;
}

void record_take_over(Node *node, GBytes *written)
{
    const gboolean closed_temporary = node_type(node) == NODE_SCRATCH_FILE && !node->set_aside &&
                                      !node->handles && g_bytes_get_size(written) <= MOST_FILLED;
    node->ops = &RECORD_OPS;
    g_clear_pointer(&node->text, g_bytes_unref);
    node->text = g_bytes_ref(written);
    node_rebind(node);
    node_text_reload(node);
    g_autoptr(GBytes) shown = node_text(node);
    /* The kernel has its size, so the cache can be filled as for a record that is new to it. */
    node->opened &= !closed_temporary;
    node->stale = !closed_temporary;
    if (!g_bytes_equal(shown, written))
        node_text_changed(node);
}

static GBytes *record_whole(Node *node, gsize most)
{
    return node_text(node);
}

/* A write through a mapping, or through a link in another directory, raises no event. */
void node_glance_at_file(Node *node)
{
    GameNodes *owner =
        node->ops == &RECORD_OPS || node_type(node) == NODE_VIEW ? node->owner : NULL;
    const gint64 now = owner ? clock_now() : 0;
    if (!owner || now < owner->glanced + GLANCE_INTERVAL || node->tree->games.paused)
        return;
    owner->glanced = now;
    Node *folder = owner->node->parent;
    Node *found = NULL;
    tree_take_changes(node->tree, folder->ops->lookup(folder, owner->node->name, &found));
}

static int open_reader(Handle *handle)
{
    Node *node = handle->node;
    Node *original = snapshot_original(node);
    if (original)
        original->emptied = FALSE;

    /* The kernel may have been told the old size just as the text changed. */
    if (node->stale)
        node_announce(node);
    handle->caching = node->stale ? CACHE_FRESH : CACHE_KEPT;
    node->stale = FALSE;
    return 0;
}

static gboolean is_in_the_way(const Handle *handle)
{
    const Node *node = handle->node;
    if (node->snapshot)
        return node->snapshot->outdated;
    return handle_writes(handle) ? node_has_reader(node) : node->owner && node_has_writer(node);
}

static int record_open(Handle *handle)
{
    if (handle->node->vanished || is_in_the_way(handle))
        return ESTALE;
    return handle_writes(handle) ? writer_open(handle) : open_reader(handle);
}

static void record_opened(Handle *handle)
{
    node_text_hold(handle->node);
    const Tree *tree = handle->node->tree;
    const Node *original = snapshot_original(handle->node);
    if (handle_writes(handle) || !original || !original->owner || tree->source->options.read_only)
        return;
    g_autofree char *path = game_path_of(original);
    game_note_reader(original->owner->game, tree_program(tree), path);
}

GBytes *node_content_to_cache(Node *node, gboolean now, off_t *offset)
{
    if (node->handles || !node->lookups || node->ops != &RECORD_OPS || !node->owner ||
        (node->opened && !(now && node->stale)))
        return NULL;
    g_autoptr(GBytes) text = node_text(node);
    const gsize size = g_bytes_get_size(text);
    *offset = 0;
    if (!node->opened && !node->stale && size <= MOST_FILLED) {
        node->opened = TRUE;
        return g_steal_pointer(&text);
    }
    if (!now || !node->stale || size == 0)
        return NULL;
    *offset = (off_t)size - 1;
    return g_bytes_new_from_bytes(text, size - 1, 1);
}

static int record_read(Handle *handle, off_t offset, gsize size, GBytes **bytes)
{
    g_autoptr(GBytes) text = node_text(handle->node);
    /* A writer reads its own copy, which is the record as it was opened. */
    if (handle->buffer && !handle->dirty && offset == 0)
        writer_note_read(handle);
    *bytes = text_slice(handle_text(handle, text), offset, size);
    return 0;
}

static int record_flush(Handle *handle)
{
    return handle->buffer ? writer_flush(handle) : 0;
}

static int record_sync(Handle *handle)
{
    const Node *original = snapshot_original(handle->node);
    g_autofree char *path = original && original->owner ? game_path_of(original) : NULL;
    return path ? game_sync(original->owner->game, handle->path ? handle->path : path) : 0;
}

static void record_close(Handle *handle)
{
    Node *node = handle->node;
    if (handle->buffer)
        writer_close(handle);
    /* A private mapping fills the cache even through an uncached handle. */
    if (handle->buffer)
        node->stale = TRUE;
    node_text_release(node);
}

static void record_rebind(Handle *handle)
{
    fd_close(g_steal_fd(&handle->fd));
    if (handle_writes(handle))
        writer_bind(handle, handle->node);
}

const NodeOps RECORD_OPS = {
    .type = NODE_RECORD,
    .stat = record_stat,
    .access = record_access,
    .set_attributes = record_set_attributes,
    .set_xattr = game_nodes_set_xattr,
    .access_list = record_access_list,
    .remove = record_remove,
    .before_detach = game_nodes_leave,
    .content = record_whole,
    .open = record_open,
    .opened = record_opened,
    .read = record_read,
    .write = writer_write,
    .truncate = writer_truncate,
    .flush = record_flush,
    .sync = record_sync,
    .close = record_close,
    .rescue = writer_rescue,
    .rebind = record_rebind,
};
