/* Attributes and open files: each call goes to the node's own operation. */
#include "fs/source/sidecars.h"
#include "fs/tree/core/backing.h"
#include "fs/tree/core/game_nodes.h"
#include "fs/tree/core/snapshot.h"

static int allow_for_retry(const Node *node, int code)
{
    if (code == ESTALE)
        snapshot_expect_retry(node->tree, node->name);
    return code;
}

int node_stat(Node *node, const Handle *handle, struct stat *status, gboolean *lasting)
{
    *lasting = TRUE;
    return allow_for_retry(node, node->ops->stat(node, handle, status, lasting));
}

static gboolean is_read_only(const Node *node)
{
    return node->tree->source->options.read_only;
}

int node_access(Node *node, int mask)
{
    return (mask & W_OK) && is_read_only(node) ? EROFS : node->ops->access(node, mask);
}

int node_read_link(Node *node, char target[PATH_MAX])
{
    return node->ops->read_link ? node->ops->read_link(node, target) : EINVAL;
}

int node_set_attributes(Node *node, const NodeAttributes *attributes)
{
    if (is_read_only(node))
        return EROFS;
    if (!node->ops->set_attributes)
        return EPERM;
    return tree_end_altering(node->tree, node->parent, node->ops->set_attributes(node, attributes));
}

GBytes *node_access_list(Node *node, const char *which)
{
    errno = ENODATA;
    return node->ops->access_list ? node->ops->access_list(node, which) : NULL;
}

/* The path of a node whose source has no place for attributes but the Finder's; else NULL. */
static char *path_without_attributes(const Node *node, const char *name)
{
    const NodeType type = node_type(node);
    if ((name && !g_str_has_prefix(name, "user.")) ||
        (type != NODE_FOLDER && type != NODE_PLAIN && type != NODE_GAME) || !node_has_name(node))
        return NULL;
    g_autofree char *path = node_path(node);
    return source_keeps_attributes(node->tree->source, path) ? NULL : g_steal_pointer(&path);
}

GBytes *node_get_xattr(Node *node, const char *name)
{
    g_autofree char *path = path_without_attributes(node, name);
    if (path)
        return finder_attribute(node->tree->source, path, name);
    errno = name && g_str_has_prefix(name, "user.") ? ENODATA : EOPNOTSUPP;
    if (node->ops->get_xattr && (!name || errno == ENODATA))
        return node->ops->get_xattr(node, name);
    return name ? NULL : g_bytes_new(NULL, 0);
}

int node_set_xattr(Node *node, const char *name, const char *value, gsize size, int flags)
{
    if (!node->ops->set_xattr)
        return EOPNOTSUPP;
    if (is_read_only(node))
        return EROFS;
    g_autofree char *path = path_without_attributes(node, name);
    /* A file must be on the Mac's disk to get a type. */
    for (const GSList *open = node->handles; path && open; open = open->next)
        handle_flush(open->data);
    const int code =
        path ? finder_attribute_set(node->tree->source, path, name, (Bytes){value, size})
             : node->ops->set_xattr(node, name, (Bytes){value, size}, flags);
    node_announce(node); /* an access list sets the mode too */
    return tree_end_altering(node->tree, node->parent, code);
}

/* Git and editors sync files of their own all the time, and those are in no archive. */
guint64 node_hasten_storing(const Node *node)
{
    const gboolean outside = node_is_in_git(node) || node_type(node) == NODE_SCRATCH_FILE;
    return outside ? 0 : source_hasten(node->tree->source);
}

int tree_await_storing(Tree *tree, guint64 ticket)
{
    g_autoptr(GError) error = NULL;
    if (ticket > 0 && !source_has_stored(tree->source, ticket, &error))
        return EINPROGRESS;
    return error ? error->code : 0;
}

int node_sync_directory(Node *node)
{
    return node->ops->sync_directory(node);
}

static void handle_drop(Handle *handle)
{
    Node *node = handle->node;
    handle_free(handle);
    node_release(node);
}

/* An edit is read by the descriptions as they are on the disk now. */
static void reload_for_edit(const Handle *handle)
{
    Node *game = handle->buffer && handle->dirty ? handle_game_node(handle) : NULL;
    if (game)
        node_reload_descriptions(game);
}

int handle_begin_open(Node *node, int flags, Handle **handle)
{
    snapshot_end_retry(node->tree, node->name);
    if ((flags & O_ACCMODE) != O_RDONLY &&
        (node_type(node) == NODE_RECORD || node_type(node) == NODE_VIEW)) {
        const guint64 id = node->id;
        node_reload_descriptions(node);
        node = tree_node(node->tree,
                         id); /* a snapshot has that now, if the text has changed under a reader */
    }
    if (node_is_directory(node))
        return EISDIR;
    /* This makes the kernel look the name up again. */
    if (node->vanished)
        return allow_for_retry(node, ESTALE);
    Handle *opened = handle_new(node, flags);
    const int code = node->ops->open(opened);
    if (code != 0) {
        opened->node->handles = g_slist_remove(opened->node->handles, opened);
        handle_drop(opened);
        return allow_for_retry(node, code);
    }
    opened->node->opened = TRUE;
    Tree *tree = opened->node->tree;
    if (!handle_writes(opened) && node_type(opened->node) == NODE_RECORD)
        tree->record_reader = tree->caller;
    else if (!handle_writes(opened) && tree->record_reader == tree->caller)
        tree->record_reader = 0;
    *handle = opened;
    return 0;
}

void handle_end_open(Handle *handle)
{
    if (handle->node->ops->opened)
        handle->node->ops->opened(handle);
}

int handle_open(Node *node, int flags, Handle **handle)
{
    const int code = handle_begin_open(node, flags, handle);
    if (code == 0)
        handle_end_open(*handle);
    return code;
}

int handle_read(Handle *handle, off_t offset, gsize size, GBytes **bytes)
{
    return handle->node->ops->read(handle, offset, size, bytes);
}

int handle_write(Handle *handle, off_t offset, const char *data, gsize *size)
{
    return tree_take_changes(handle->node->tree,
                             handle->node->ops->write(handle, offset, data, size));
}

int handle_allocate(Handle *handle, int mode, off_t offset, off_t length)
{
    const NodeOps *ops = handle->node->ops;
    return ops->allocate ? ops->allocate(handle, mode, offset, length) : EOPNOTSUPP;
}

int handle_flush(Handle *handle)
{
    reload_for_edit(handle);
    const Node *node = handle->node;
    return node->ops->flush ? tree_take_changes(node->tree, node->ops->flush(handle)) : 0;
}

int handle_sync(Handle *handle)
{
    const int code = handle_flush(handle);
    return code == 0 && handle->node->ops->sync ? handle->node->ops->sync(handle) : code;
}

void handle_close(Handle *handle)
{
    handle_flush(handle);
    Node *node = handle->node;
    node->handles = g_slist_remove(node->handles, handle);
    if (node->ops->close)
        node->ops->close(handle);
    tree_end_altering(node->tree, node->parent, 0);
    handle_drop(handle);
}

int node_set_size(Node *node, Handle *handle, off_t size)
{
    if (handle && handle_writes(handle))
        return tree_take_changes(node->tree, node->ops->truncate(handle, size));
    int code = handle_open(node, O_WRONLY, &handle);
    if (code != 0)
        return code;
    code = node->ops->truncate(handle, size);
    if (code == 0)
        code = handle_flush(handle);
    handle_close(handle);
    return code;
}
