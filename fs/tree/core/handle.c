#include "fs/tree/core/handle.h"

#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/xattr.h>

#include "fs/os/access.h"
#include "fs/os/disk.h"
#include "fs/state/budget.h"
#include <linux/limits.h>

enum {
    PASSED_FLAGS = O_ACCMODE | O_TRUNC | O_SYNC | O_DSYNC,
    RESERVED_DESCRIPTORS = 200, /* one for each level of the deepest game, and some */
};

Handle *handle_new(Node *node, int flags)
{
    Handle *handle = g_new0(Handle, 1);
    handle->node = node;
    handle->flags = flags;
    handle->fd = -1;
    handle->caching = CACHE_FRESH;
    node->handles = g_slist_prepend(node->handles, handle);
    node->tree->open_files++;
    return handle;
}

void handle_free(Handle *handle)
{
    handle->node->tree->open_files--;
    g_clear_pointer(&handle->reading, source_reading_free);
    fd_close(handle->fd);
    g_clear_pointer(&handle->content, g_bytes_unref);
    g_clear_pointer(&handle->buffer, text_buffer_free);
    g_clear_pointer(&handle->saving, saving_free);
    g_free(handle->path);
    g_free(handle->whole_path);
    program_unref(handle->program);
    record_unref(handle->base);
    record_unref(handle->original);
    g_free(handle);
}

Node *handle_node(const Handle *handle)
{
    return handle->node;
}

HandleCaching handle_caching(const Handle *handle)
{
    return handle->caching;
}

gboolean handle_writes(const Handle *handle)
{
    return (handle->flags & O_ACCMODE) != O_RDONLY;
}

void handle_set_appending(Handle *handle, gboolean appending)
{
    handle->flags = appending ? handle->flags | O_APPEND : handle->flags & ~O_APPEND;
}

gboolean node_has_reader(const Node *node)
{
    for (const GSList *link = node->handles; link; link = link->next)
        if (!handle_writes(link->data))
            return TRUE;
    return FALSE;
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

Bytes handle_text(const Handle *handle, GBytes *shown)
{
    return handle && handle->buffer ? text_buffer_bytes(handle->buffer) : bytes_of_gbytes(shown);
}

/* A record's handle counts too: a rename may give it a descriptor. */
int descriptor_may_open(const Tree *tree)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0)
        return errno;
    return tree->open_files + MIN(RESERVED_DESCRIPTORS, files.rlim_cur / 2) < files.rlim_cur
               ? 0
               : EMFILE;
}

Fd descriptor_open(DirEntry entry, int flags)
{
    return openat(entry.dir, entry.name,
                  (flags & PASSED_FLAGS) | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

int descriptor_make(DirEntry entry, const NodeCreation *creation, int flags, Fd *fd)
{
    g_auto(AccessMaker) maker = maker_assume(creation->uid, creation->gid, creation->umask);
    const mode_t mode = creation->mode & ~(mode_t)(maker.foreign ? S_ISUID | S_ISGID : 0);
    int result = 0;
    if (fd)
        result = *fd = openat(entry.dir, entry.name,
                              (flags & PASSED_FLAGS) | O_CREAT | O_EXCL | O_CLOEXEC, mode & 07777);
    else if (S_ISLNK(mode))
        result = symlinkat(creation->target, entry.dir, entry.name);
    else
        result = S_ISDIR(mode) ? mkdirat(entry.dir, entry.name, mode & 07777)
                               : mknodat(entry.dir, entry.name, mode, 0);
    return result >= 0 ? 0 : errno;
}

void descriptor_rebind(Handle *handle, Fd fd)
{
    g_clear_pointer(&handle->reading, source_reading_free);
    fd_close(handle->fd);
    handle->fd = fd;
    if (handle->buffer && handle->dirty) {
        const Bytes text = text_buffer_bytes(handle->buffer);
        gsize size = text.length;
        handle->failure = descriptor_truncate(handle, 0);
        if (handle->failure == 0)
            handle->failure = descriptor_write(handle, 0, text.data, &size);
        if (handle->failure == 0 && size < text.length)
            handle->failure = ENOSPC;
    }
    g_clear_pointer(&handle->buffer, text_buffer_free);
    g_clear_pointer(&handle->path, g_free);
    g_clear_pointer(&handle->saving, saving_free);
}

int descriptor_read(Handle *handle, off_t offset, gsize size, GBytes **bytes)
{
    g_autofree char *data = g_malloc(size);
    const gssize count = handle->reading ? source_read(handle->reading, data, size, (guint64)offset)
                                         : pread(handle->fd, data, size, offset);
    if (count < 0)
        return errno;
    *bytes = g_bytes_new_take(g_steal_pointer(&data), (gsize)count);
    return 0;
}

int descriptor_write(Handle *handle, off_t offset, const char *data, gsize *size)
{
    const struct iovec piece = {(void *)data, *size};
    const int how = handle->flags & O_APPEND ? RWF_APPEND : 0;
    gssize count = pwritev2(handle->fd, &piece, 1, offset, how);
    if (count < 0 && errno_is_full(errno)) {
        const int code = errno;
        if (!budget_make_room(handle->node->tree->source->state))
            return code;
        count = pwritev2(handle->fd, &piece, 1, offset, how);
    }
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

int descriptor_allocate(Handle *handle, int mode, off_t offset, off_t length)
{
    handle->dirty = TRUE;
    return fallocate(handle->fd, mode, offset, length) == 0 ? 0 : errno;
}

/* A network filesystem reports a failed write at close. */
int descriptor_flush(Handle *handle)
{
    if (!handle->dirty || handle->failure)
        return handle->failure;
    handle->dirty = FALSE;
    const Fd copy = fcntl(handle->fd, F_DUPFD_CLOEXEC, 0);
    return copy < 0 || close(copy) == 0 ? 0 : errno;
}

char *descriptor_path(const Node *node, DirEntry entry, Fd *pinned)
{
    if (entry.dir >= 0)
        *pinned = openat(entry.dir, entry.name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    const int fd = entry.dir < 0 && node->handles ? ((Handle *)node->handles->data)->fd : *pinned;
    return fd >= 0 ? fd_path(fd) : NULL;
}

int descriptor_set_attributes(const char *path, const NodeAttributes *attributes)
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

int descriptor_set_xattr(const char *path, const char *name, Bytes value, int flags)
{
    if (!g_str_has_prefix(name, "user.") && !name_is_access_list(name))
        return EOPNOTSUPP;
    const int result = value.data ? setxattr(path, name, value.data, value.length, flags)
                                  : removexattr(path, name);
    return result == 0 ? 0 : errno;
}

GBytes *descriptor_get_xattr(const char *path, const char *name)
{
    g_autofree char *data = g_malloc(XATTR_SIZE_MAX);
    const gssize length =
        name ? getxattr(path, name, data, XATTR_SIZE_MAX) : listxattr(path, data, XATTR_LIST_MAX);
    if (name)
        return length >= 0 ? g_bytes_new(data, (gsize)length) : NULL;
    GString *names = g_string_new(NULL);
    for (gssize at = 0; at < length; at += (gssize)strlen(data + at) + 1)
        if (g_str_has_prefix(data + at, "user."))
            g_string_append_c(g_string_append(names, data + at), '\0');
    return g_string_free_to_bytes(names);
}
