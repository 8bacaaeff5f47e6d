#include "fs/tree/handle.h"

enum {
    PASSED_FLAGS = O_ACCMODE | O_APPEND | O_TRUNC | O_SYNC | O_DSYNC
};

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
    g_clear_pointer(&handle->snapshot, g_bytes_unref);
    g_clear_pointer(&handle->copy, g_byte_array_unref);
    g_free(handle->path);
    record_unref(handle->base);
    record_unref(handle->original);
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

void node_rebind(Node *node)
{
    for (const GSList *link = node->handles; link; link = link->next)
        node->ops->rebind(link->data);
}

GBytes *text_slice(Text text, off_t offset, gsize size)
{
    if ((gsize)offset >= text.length)
        return g_bytes_new(NULL, 0);
    return g_bytes_new(text.data + offset, MIN(size, text.length - (gsize)offset));
}

Fd descriptor_open(Spot spot, int flags)
{
    return openat(spot.dir, spot.name,
                  (flags & PASSED_FLAGS) | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

int descriptor_make(Spot spot, const Creation *creation, int flags, Fd *fd)
{
    const mode_t mode = creation->mode;
    int result = 0;
    if (fd)
        result = *fd = openat(spot.dir, spot.name,
                              (flags & PASSED_FLAGS) | O_CREAT | O_EXCL | O_CLOEXEC, mode & 07777);
    else if (S_ISLNK(mode))
        result = symlinkat(creation->target, spot.dir, spot.name);
    else
        result = S_ISDIR(mode) ? mkdirat(spot.dir, spot.name, mode & 07777)
                               : mknodat(spot.dir, spot.name, mode, 0);
    if (result < 0)
        return errno;
    /* Root, serving others. */
    if (creation->uid != geteuid() &&
        fchownat(spot.dir, spot.name, creation->uid, creation->gid, AT_SYMLINK_NOFOLLOW) != 0)
        g_debug("%s stays ours: %s", spot.name, g_strerror(errno));
    return 0;
}

void descriptor_rebind(Handle *handle, Fd fd)
{
    fd_close(handle->fd);
    handle->fd = fd;
    if (handle->copy && handle->dirty) {
        gsize size = handle->copy->len;
        descriptor_truncate(handle, 0);
        descriptor_write(handle, 0, (const char *)handle->copy->data, &size);
    }
    g_clear_pointer(&handle->copy, g_byte_array_unref);
    g_clear_pointer(&handle->path, g_free);
}

int descriptor_read(Handle *handle, off_t offset, gsize size, GBytes **bytes)
{
    g_autofree char *data = g_malloc(size);
    const gssize count = pread(handle->fd, data, size, offset);
    if (count < 0)
        return errno;
    *bytes = g_bytes_new_take(g_steal_pointer(&data), (gsize)count);
    return 0;
}

int descriptor_write(Handle *handle, off_t offset, const char *data, gsize *size)
{
    const gssize count = pwrite(handle->fd, data, *size, offset);
    if (count < 0)
        return errno;
    *size = (gsize)count;
    handle->dirty = TRUE;
    return 0;
}

int descriptor_truncate(Handle *handle, off_t size)
{
    handle->dirty = TRUE;
    return ftruncate(handle->fd, size) == 0 ? 0 : errno;
}

/* A network filesystem reports a failed write at close. */
int descriptor_flush(Handle *handle)
{
    if (!handle->dirty)
        return 0;
    handle->dirty = FALSE;
    const Fd twin = fcntl(handle->fd, F_DUPFD_CLOEXEC, 0);
    return twin < 0 || close(twin) == 0 ? 0 : errno;
}

char *descriptor_path(const Node *node, Spot spot, Fd *pinned)
{
    if (spot.dir >= 0)
        *pinned = openat(spot.dir, spot.name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    const int fd = spot.dir < 0 && node->handles ? ((Handle *)node->handles->data)->fd : *pinned;
    return fd >= 0 ? g_strdup_printf("/proc/self/fd/%d", fd) : NULL;
}

int descriptor_set_attributes(const char *path, const Attributes *attributes)
{
    const struct timespec *times = attributes->times;
    if ((attributes->uid != (uid_t)-1 || attributes->gid != (gid_t)-1) &&
        chown(path, attributes->uid, attributes->gid) != 0)
        return errno;
    if (attributes->mode != (mode_t)-1 && chmod(path, attributes->mode) != 0)
        return errno;
    if (times[0].tv_nsec == UTIME_OMIT && times[1].tv_nsec == UTIME_OMIT)
        return 0;
    return utimensat(AT_FDCWD, path, times, 0) == 0 ? 0 : errno;
}
