#include "fs/tree/handle.h"

#include "fs/tree/folder.h"
#include "fs/tree/game.h"
#include "fs/tree/plain.h"
#include "fs/tree/promote.h"
#include "fs/tree/virtual.h"

/* All readers of an inode share one size and one cache in the kernel. For this long after a text
 * has changed in place, each gets a copy instead, so that none sees one text at another's length.
 */
#define REWRITE_NS G_GINT64_CONSTANT(2000000000)

enum {
    READING_TIME = G_USEC_PER_SEC / 10
};

void array_resize(GByteArray *array, gsize size)
{
    const gsize before = array->len;
    g_byte_array_set_size(array, (guint)size);
    if (size > before)
        memset(array->data + before, 0, size - before);
}

void array_write(GByteArray *array, gsize offset, Text data)
{
    array_resize(array, MAX(array->len, offset + data.length));
    if (data.length > 0)
        memcpy(array->data + offset, data.data, data.length);
}

GByteArray *array_of_bytes(GBytes *bytes)
{
    GByteArray *array = g_byte_array_new();
    array_write(array, 0, text_of_bytes(bytes));
    return array;
}

Handle *handle_new(Node *node, int flags)
{
    Handle *handle = g_new0(Handle, 1);
    handle->node = node;
    handle->flags = flags;
    handle->fd = -1;
    handle->caching = CACHE_FRESH;
    node->handles = g_slist_prepend(node->handles, handle);
    return handle;
}

void handle_free(Handle *handle)
{
    fd_close(handle->fd);
    g_clear_pointer(&handle->copy, g_byte_array_unref);
    record_unref(handle->base);
    g_free(handle);
}

Node *handle_node(const Handle *handle)
{
    return handle->node;
}

Caching handle_caching(const Handle *handle)
{
    return handle->caching;
}

gboolean handle_writes(const Handle *handle)
{
    return (handle->flags & O_ACCMODE) != O_RDONLY;
}

gboolean node_has_writer(const Node *node)
{
    for (const GSList *link = node->handles; link; link = link->next)
        if (handle_writes(link->data))
            return TRUE;
    return FALSE;
}

static void open_text_reader(Handle *handle)
{
    Node *node = handle->node;
    if (node->key && (node->awaited || node_has_writer(node) ||
                      (node->rewritten && ABS(time_now() - node->ctime) < REWRITE_NS))) {
        g_autoptr(GBytes) content = text_content(node);
        handle->copy = array_of_bytes(content);
        handle->caching = CACHE_NONE;
        return;
    }
    handle->caching = node->stale ? CACHE_FRESH : CACHE_KEPT;
    handle->reads_until = g_get_monotonic_time() + READING_TIME;
    node->stale = FALSE;
}

gint64 node_expect_writer(Node *node)
{
    gint64 until = 0;
    for (const GSList *link = node->handles; link && node->key; link = link->next)
        until = MAX(until, ((const Handle *)link->data)->reads_until);
    node->awaited = until > g_get_monotonic_time();
    return node->awaited ? until : 0;
}

GBytes *node_first_content(Node *node)
{
    if (node->opened || !node->lookups || !node_record_id(node).kind)
        return NULL;
    node->opened = TRUE;
    node->stale = FALSE;
    return text_content(node);
}

static int scratch_resize(Node *node, off_t size)
{
    if (size > SCRATCH_SIZE_LIMIT) {
        g_autoptr(GError) error = NULL;
        fail(&error, EFBIG, "too large: the limit for a scratch file is 64 MiB");
        return node_complain(node, error);
    }
    text_freeze(node);
    array_resize(node->text, (gsize)size);
    node_touch(node);
    if (node->game)
        game_remember_later(node->game);
    return 0;
}

static int open_text(Handle *handle)
{
    Node *node = handle->node;
    if (!handle_writes(handle)) {
        open_text_reader(handle);
        return 0;
    }
    if (node_record_id(node).kind)
        return writer_open(handle);
    const int code = node_access(node, W_OK);
    return code == 0 && (handle->flags & O_TRUNC) ? scratch_resize(node, 0) : code;
}

static void handle_drop(Handle *handle)
{
    Node *node = handle->node;
    node->handles = g_slist_remove(node->handles, handle);
    handle_free(handle);
    node_release(node);
}

int handle_open(Node *node, int flags, Handle **handle)
{
    if (node_is_directory(node))
        return EISDIR;
    if (node_record_id(node).kind && (flags & O_ACCMODE) == O_RDONLY)
        game_glance(node->game);
    /* This makes the kernel look the name up again. */
    if (node->vanished)
        return ESTALE;
    Handle *opened = handle_new(node, flags);
    int code = 0;
    if (node->type == NODE_PLAIN)
        code = plain_open(opened);
    else
        code = node->type == NODE_TEXT ? open_text(opened) : virtual_open(opened);
    if (code != 0) {
        handle_drop(opened);
        return code;
    }
    node->opened = TRUE;
    *handle = opened;
    return 0;
}

static GBytes *slice(const guint8 *data, gsize length, off_t offset, gsize size)
{
    if ((gsize)offset >= length)
        return g_bytes_new(NULL, 0);
    return g_bytes_new(data + offset, MIN(size, length - (gsize)offset));
}

int handle_read(Handle *handle, off_t offset, gsize size, GBytes **bytes)
{
    Node *node = handle->node;
    if (node->type == NODE_PLAIN)
        return plain_read(handle, offset, size, bytes);
    const GByteArray *own = handle->copy ? handle->copy : node->text;
    g_autoptr(GBytes) standard = own ? NULL : text_content(node);
    *bytes =
        own ? slice(own->data, own->len, offset, size)
            : slice(g_bytes_get_data(standard, NULL), g_bytes_get_size(standard), offset, size);
    return 0;
}

int handle_write(Handle *handle, off_t offset, const char *data, gsize *size)
{
    Node *node = handle->node;
    if (node->type == NODE_PLAIN)
        return plain_write(handle, offset, data, size);
    if (handle->id.kind)
        return writer_write(handle, offset, (Text){data, *size});
    if (handle->flags & O_APPEND)
        offset = node->text->len;
    const off_t end = MIN(offset, SCRATCH_SIZE_LIMIT) + (off_t)*size;
    const int code = scratch_resize(node, MAX(end, (off_t)node->text->len));
    if (code == 0)
        array_write(node->text, (gsize)offset, (Text){data, *size});
    return code;
}

static int handle_truncate(Handle *handle, off_t size)
{
    if (handle->node->type == NODE_PLAIN)
        return plain_truncate(handle, size);
    return handle->id.kind ? writer_truncate(handle, size) : scratch_resize(handle->node, size);
}

int node_set_size(Node *node, Handle *handle, off_t size)
{
    if (handle && handle_writes(handle))
        return handle_truncate(handle, size);
    int code = handle_open(node, O_WRONLY, &handle);
    if (code != 0)
        return code;
    code = handle_truncate(handle, size);
    if (code == 0)
        code = handle_flush(handle);
    handle_close(handle);
    return code;
}

int handle_flush(Handle *handle)
{
    Node *node = handle->node;
    if (handle->id.kind)
        return writer_flush(handle);
    if (node->type != NODE_PLAIN || !handle->dirty)
        return 0;
    handle->dirty = FALSE;
    const int code = plain_flush(handle);
    return code == 0 && node->parent ? promote_around(node) : code;
}

int handle_sync(Handle *handle)
{
    const int code = handle_flush(handle);
    if (code != 0)
        return code;
    const Node *node = handle->node;
    if (node->type == NODE_PLAIN)
        return fsync(handle->fd) == 0 ? 0 : errno;
    return node_record_id(node).kind ? game_sync(node->game) : 0;
}

void handle_close(Handle *handle)
{
    Node *node = handle->node;
    handle_flush(handle);
    if (handle->id.kind)
        writer_close(handle);
    else if (handle_writes(handle) && node->type == NODE_PLAIN)
        backing_unsettle(node);
    /* A private mapping fills the cache even through an uncached handle. */
    if (handle->copy)
        node->stale = TRUE;
    handle_drop(handle);
}

static void handle_rebind(Handle *handle)
{
    Node *node = handle->node;
    if (node->type == NODE_TEXT)
        fd_close(g_steal_fd(&handle->fd));
    else if (handle->fd < 0)
        plain_reopen(handle);
    if (!handle_writes(handle))
        return;
    if (node_record_id(node).kind) {
        writer_bind(handle);
        return;
    }
    /* What was a record is now an ordinary file, which all its writers share. */
    if (handle->copy && handle->dirty && node->type == NODE_TEXT) {
        text_set(node, text_of_array(handle->copy));
        node->stale = TRUE;
    } else if (handle->copy && handle->dirty) {
        gsize size = handle->copy->len;
        plain_truncate(handle, 0);
        plain_write(handle, 0, (const char *)handle->copy->data, &size);
    }
    g_clear_pointer(&handle->copy, g_byte_array_unref);
    handle->id = (RecordId){NULL, 0};
}

void node_rebind(Node *node)
{
    for (const GSList *link = node->handles; link; link = link->next)
        handle_rebind(link->data);
}
