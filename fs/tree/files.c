/* Attributes and open files: each call goes to the node's own operation. */
#include "fs/tree/handle.h"

int node_stat(Node *node, const Handle *handle, struct stat *status, gboolean *lasting)
{
    *lasting = TRUE;
    return node->ops->stat(node, handle, status, lasting);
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

int node_set_attributes(Node *node, const Attributes *attributes)
{
    if (is_read_only(node))
        return EROFS;
    return node->ops->set_attributes ? node->ops->set_attributes(node, attributes) : EPERM;
}

int node_set_xattr(Node *node, const char *name, const char *value, gsize size, int flags)
{
    if (!node->ops->set_xattr)
        return EOPNOTSUPP;
    return is_read_only(node) ? EROFS
                              : node->ops->set_xattr(node, name, (Text){value, size}, flags);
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

int handle_open(Node *node, int flags, Handle **handle)
{
    if (node_is_directory(node))
        return EISDIR;
    /* This makes the kernel look the name up again. */
    if (node->vanished)
        return ESTALE;
    Handle *opened = handle_new(node, flags);
    const int code = node->ops->open(opened);
    if (code != 0) {
        node->handles = g_slist_remove(node->handles, opened);
        handle_drop(opened);
        return code;
    }
    node->opened = TRUE;
    *handle = opened;
    return 0;
}

int handle_read(Handle *handle, off_t offset, gsize size, GBytes **bytes)
{
    return handle->node->ops->read(handle, offset, size, bytes);
}

int handle_write(Handle *handle, off_t offset, const char *data, gsize *size)
{
    return handle->node->ops->write(handle, offset, data, size);
}

int handle_flush(Handle *handle)
{
    return handle->node->ops->flush ? handle->node->ops->flush(handle) : 0;
}

int handle_sync(Handle *handle)
{
    const int code = handle_flush(handle);
    return code == 0 && handle->node->ops->sync ? handle->node->ops->sync(handle) : code;
}

void handle_close(Handle *handle)
{
    Node *node = handle->node;
    handle_flush(handle);
    node->handles = g_slist_remove(node->handles, handle);
    if (node->ops->close)
        node->ops->close(handle);
    handle_drop(handle);
}

int node_set_size(Node *node, Handle *handle, off_t size)
{
    if (handle && handle_writes(handle))
        return node->ops->truncate(handle, size);
    int code = handle_open(node, O_WRONLY, &handle);
    if (code != 0)
        return code;
    code = node->ops->truncate(handle, size);
    if (code == 0)
        code = handle_flush(handle);
    handle_close(handle);
    return code;
}
