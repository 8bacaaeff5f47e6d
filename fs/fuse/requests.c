#include "fs/fuse/requests.h"

#include <stdio.h>

#include "fs/fuse/control.h"
#include "fs/fuse/opening.h"
#include "fs/fuse/waiting.h"
#include "fs/os/access.h"

static const double FOREVER = 1e9; /* seconds */

static RequestServer *server_of(fuse_req_t request)
{
    return fuse_req_userdata(request);
}

/* Every request that depends on its caller starts with one of these two.
 *
 * The kernel names only nodes that it was told of and has not forgotten. */
static Node *node_of(fuse_req_t request, fuse_ino_t id)
{
    tree_set_caller(server_of(request)->tree, fuse_req_ctx(request)->pid);
    Node *node = tree_node(server_of(request)->tree, id);
    g_assert(node);
    return node;
}

static Handle *handle_of(fuse_req_t request, const struct fuse_file_info *file)
{
    tree_set_caller(server_of(request)->tree, fuse_req_ctx(request)->pid);
    return file ? GSIZE_TO_POINTER(file->fh) : NULL;
}

/* Whether the request comes from the process of events.h. A file that it opens has no Handle. */
static gboolean only_raises_event(fuse_req_t request)
{
    return events_own_process(server_of(request)->events, fuse_req_ctx(request)->pid);
}

static void on_init(void *data, struct fuse_conn_info *connection)
{
    RequestServer *server = data;
    server->initialised = TRUE;
    server->needs_opendir = !(connection->capable & FUSE_CAP_NO_OPENDIR_SUPPORT);
    /* Always list with attributes; and have the kernel clear setuid bits itself. Writeback caching,
     * which would hide write errors, is off unless asked for. */
    connection->want &= ~(unsigned)(FUSE_CAP_READDIRPLUS_AUTO | FUSE_CAP_HANDLE_KILLPRIV |
                                    FUSE_CAP_SPLICE_READ | FUSE_CAP_IOCTL_DIR);
    /* A folder's default access list takes the place of the umask. */
    connection->want |= connection->capable & FUSE_CAP_DONT_MASK;
    connection->want |= server->shared ? FUSE_CAP_POSIX_ACL : 0;
    connection->max_read = server->max_read;
}

static int describe(Node *node, struct fuse_entry_param *entry)
{
    gboolean lasting = FALSE;
    *entry = (struct fuse_entry_param){.ino = node_id(node),
                                       .entry_timeout = node_is_snapshot(node) ? 0 : FOREVER};
    const int code = node_stat(node, NULL, &entry->attr, &lasting);
    entry->attr_timeout = lasting ? FOREVER : 0;
    return code;
}

static void reply_node(fuse_req_t request, int code, Node *node)
{
    struct fuse_entry_param entry;
    if (code != 0 || (code = describe(node, &entry)) != 0)
        fuse_reply_err(request, code);
    else if (fuse_reply_entry(request, &entry) == 0)
        node_add_lookup(node);
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    Node *dir = node_of(request, parent);
    Node *node = NULL;
    const int code = tree_lookup(dir, name, &node);
    if (code == ENOENT && tree_reports_new_name(dir, name))
        fuse_reply_entry(request, &(struct fuse_entry_param){.entry_timeout = FOREVER});
    else
        reply_node(request, code, node);
}

static void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t count)
{
    node_forget(node_of(request, id), count);
    fuse_reply_none(request);
}

static void reply_attributes(fuse_req_t request, int code, Node *node, const Handle *handle)
{
    struct stat status;
    gboolean lasting = FALSE;
    if (code != 0 || (code = node_stat(node, handle, &status, &lasting)) != 0) {
        fuse_reply_err(request, code);
        return;
    }
    /* Its size takes long to find, so only those who may read it are told. */
    const uid_t caller = fuse_req_ctx(request)->uid;
    if (!handle && node_is_problems(node) && (caller == 0 || caller == geteuid()))
        waiting_add_stat(server_of(request), request, &status);
    else
        fuse_reply_attr(request, &status, lasting ? FOREVER : 0);
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    reply_attributes(request, 0, node_of(request, id), handle_of(request, file));
}

static struct timespec time_to_set(int changes, int given, int now, struct timespec time)
{
    if (changes & now)
        return (struct timespec){0, UTIME_NOW};
    return changes & given ? time : (struct timespec){0, UTIME_OMIT};
}

static void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *wanted, int changes,
                       struct fuse_file_info *file)
{
    Node *node = node_of(request, id);
    if (only_raises_event(request))
        changes = 0;
    /* A new size brings its own times. */
    const int timed = changes & FUSE_SET_ATTR_SIZE ? 0 : changes;
    const NodeAttributes attributes = {
        changes & FUSE_SET_ATTR_UID ? wanted->st_uid : (uid_t)-1,
        changes & FUSE_SET_ATTR_GID ? wanted->st_gid : (gid_t)-1,
        changes & FUSE_SET_ATTR_MODE ? wanted->st_mode : (mode_t)-1,
        {time_to_set(timed, FUSE_SET_ATTR_ATIME, FUSE_SET_ATTR_ATIME_NOW, wanted->st_atim),
         time_to_set(timed, FUSE_SET_ATTR_MTIME, FUSE_SET_ATTR_MTIME_NOW, wanted->st_mtim)},
    };
    const int others = FUSE_SET_ATTR_UID | FUSE_SET_ATTR_GID | FUSE_SET_ATTR_MODE;
    int code = timed || (changes & others) ? node_set_attributes(node, &attributes) : 0;
    if (code == 0 && (changes & FUSE_SET_ATTR_SIZE))
        code = node_set_size(node, handle_of(request, file), wanted->st_size);
    reply_attributes(request, code, node_of(request, id), handle_of(request, file));
}

static void on_access(fuse_req_t request, fuse_ino_t id, int mask)
{
    fuse_reply_err(request, node_access(node_of(request, id), mask));
}

static void on_readlink(fuse_req_t request, fuse_ino_t id)
{
    char target[PATH_MAX];
    const int code = node_read_link(node_of(request, id), target);
    if (code != 0)
        fuse_reply_err(request, code);
    else
        fuse_reply_readlink(request, target);
}

static void on_setxattr(fuse_req_t request, fuse_ino_t id, const char *name, const char *value,
                        size_t size, int flags)
{
    fuse_reply_err(request,
                   node_set_xattr(node_of(request, id), name, value ? value : "", size, flags));
}

static void on_removexattr(fuse_req_t request, fuse_ino_t id, const char *name)
{
    fuse_reply_err(request, node_set_xattr(node_of(request, id), name, NULL, 0, 0));
}

/* ENOSYS would make the kernel stop asking for attributes in the whole mount. */
static void reply_xattr(fuse_req_t request, GBytes *value, size_t size)
{
    if (!value)
        fuse_reply_err(request, errno == ENOSYS ? EOPNOTSUPP : errno);
    else if (size == 0)
        fuse_reply_xattr(request, g_bytes_get_size(value));
    else if (size < g_bytes_get_size(value))
        fuse_reply_err(request, ERANGE);
    else
        fuse_reply_buf(request, g_bytes_get_data(value, NULL), g_bytes_get_size(value));
}

/* Access lists are shown only where the kernel judges by them. */
static void on_getxattr(fuse_req_t request, fuse_ino_t id, const char *name, size_t size)
{
    Node *node = node_of(request, id);
    g_autoptr(GBytes) value = server_of(request)->shared && name_is_access_list(name)
                                  ? node_access_list(node, name)
                                  : node_get_xattr(node, name);
    reply_xattr(request, value, size);
}

static void on_listxattr(fuse_req_t request, fuse_ino_t id, size_t size)
{
    g_autoptr(GBytes) names = node_get_xattr(node_of(request, id), NULL);
    reply_xattr(request, names, size);
}

static NodeCreation creation_of(fuse_req_t request, mode_t mode, const char *target)
{
    const struct fuse_ctx *caller = fuse_req_ctx(request);
    return (NodeCreation){mode, target, caller->uid, caller->gid, caller->umask};
}

static void make(fuse_req_t request, fuse_ino_t parent, const char *name, NodeCreation creation)
{
    Node *node = NULL;
    const int code = tree_make(node_of(request, parent), name, &creation, &node);
    reply_node(request, code, node);
}

static void on_mknod(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                     dev_t device)
{
    make(request, parent, name, creation_of(request, mode, NULL));
}

static void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
    make(request, parent, name, creation_of(request, mode | S_IFDIR, NULL));
}

static void on_symlink(fuse_req_t request, const char *target, fuse_ino_t parent, const char *name)
{
    make(request, parent, name, creation_of(request, S_IFLNK, target));
}

static void on_link(fuse_req_t request, fuse_ino_t id, fuse_ino_t parent, const char *name)
{
    Node *node = NULL;
    const int code = tree_link(node_of(request, id), node_of(request, parent), name, &node);
    reply_node(request, code, node);
}

static void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    fuse_reply_err(request, tree_remove(node_of(request, parent), name, FALSE));
}

static void on_rmdir(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    fuse_reply_err(request, tree_remove(node_of(request, parent), name, TRUE));
}

static void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name,
                      fuse_ino_t new_parent, const char *new_name, unsigned flags)
{
    Node *from = node_of(request, parent);
    Node *to = node_of(request, new_parent);
    const TreeRenaming how = {flags == 0, fuse_req_ctx(request)->uid};
    if (flags == RENAME_EXCHANGE)
        fuse_reply_err(request, tree_exchange(from, name, to, new_name));
    else
        fuse_reply_err(request, flags & ~(unsigned)RENAME_NOREPLACE
                                    ? EINVAL
                                    : tree_rename(from, name, to, new_name, how));
}

static void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    if (only_raises_event(request))
        fuse_reply_open(request, &(struct fuse_file_info){.keep_cache = TRUE});
    else if (node_is_problems(node_of(request, id)))
        waiting_add_open(server_of(request), request, node_of(request, id), file);
    else
        opening_answer(server_of(request), request, node_of(request, id), file);
}

static void on_create(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                      struct fuse_file_info *file)
{
    const NodeCreation creation = creation_of(request, mode, NULL);
    Handle *handle = NULL;
    struct fuse_entry_param entry;
    int code = tree_create(node_of(request, parent), name, &creation, file->flags, &handle);
    if (code == 0 && (code = describe(handle_node(handle), &entry)) == 0)
        opening_describe(handle, file);
    if (code != 0)
        fuse_reply_err(request, code);
    if (code == 0 && fuse_reply_create(request, &entry, file) == 0)
        node_add_lookup(handle_node(handle));
    else if (handle)
        handle_close(handle);
}

static void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    g_autoptr(GBytes) bytes = NULL;
    const int code = handle_read(handle_of(request, file), offset, size, &bytes);
    if (code != 0)
        fuse_reply_err(request, code);
    else
        fuse_reply_buf(request, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void on_write(fuse_req_t request, fuse_ino_t id, const char *data, size_t size, off_t offset,
                     struct fuse_file_info *file)
{
    handle_set_appending(handle_of(request, file), !file->writepage && (file->flags & O_APPEND));
    const int code = handle_write(handle_of(request, file), offset, data, &size);
    if (code != 0)
        fuse_reply_err(request, code);
    else
        fuse_reply_write(request, size);
}

static void on_fallocate(fuse_req_t request, fuse_ino_t id, int mode, off_t offset, off_t length,
                         struct fuse_file_info *file)
{
    const int code = handle_allocate(handle_of(request, file), mode, offset, length);
    fuse_reply_err(request, code == ENOSYS ? EOPNOTSUPP : code);
}

/* ENOSYS would switch these requests off for the whole mount. */
static void on_flush(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    const int code = handle_of(request, file) ? handle_flush(handle_of(request, file)) : 0;
    fuse_reply_err(request, code == ENOSYS ? EIO : code);
}

static void on_fsync(fuse_req_t request, fuse_ino_t id, int data_only, struct fuse_file_info *file)
{
    Handle *handle = handle_of(request, file);
    const int code = handle_sync(handle);
    waiting_add_sync(server_of(request), request, handle_node(handle), code);
}

static void on_fsyncdir(fuse_req_t request, fuse_ino_t id, int data_only,
                        struct fuse_file_info *file)
{
    Node *node = node_of(request, id);
    waiting_add_sync(server_of(request), request, node, node_sync_directory(node));
}

static void on_release(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    if (handle_of(request, file))
        handle_close(handle_of(request, file));
    fuse_reply_err(request, 0);
}

/* Listings keep no state, so the kernel may open directories by itself, and cache them. */
static void on_opendir(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    file->cache_readdir = file->keep_cache = TRUE;
    if (server_of(request)->needs_opendir)
        fuse_reply_open(request, file);
    else
        fuse_reply_err(request, ENOSYS);
}

typedef struct {
    fuse_req_t request;
    char *buffer;
    size_t size;
    size_t used;
    gboolean plus;
} Listing;

static gboolean add_entry(const char *name, Node *node, guint64 position, gpointer data)
{
    Listing *listing = data;
    struct fuse_entry_param entry;
    if (describe(node, &entry) != 0)
        return TRUE;
    char *at = listing->buffer + listing->used;
    const size_t room = listing->size - listing->used;
    const size_t size =
        listing->plus
            ? fuse_add_direntry_plus(listing->request, at, room, name, &entry, (off_t)position)
            : fuse_add_direntry(listing->request, at, room, name, &entry.attr, (off_t)position);
    if (size > room)
        return FALSE;
    listing->used += size;
    if (listing->plus && !g_str_equal(name, ".") && !g_str_equal(name, ".."))
        node_add_lookup(node);
    return TRUE;
}

static void list(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset, gboolean plus)
{
    g_autofree char *buffer = g_malloc(size);
    Listing listing = {request, buffer, size, 0, plus};
    const int code = tree_list(node_of(request, id), (guint64)offset, add_entry, &listing);
    if (code != 0)
        fuse_reply_err(request, code);
    else
        fuse_reply_buf(request, buffer, listing.used);
}

static void on_readdir(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                       struct fuse_file_info *file)
{
    list(request, id, size, offset, FALSE);
}

static void on_readdirplus(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                           struct fuse_file_info *file)
{
    list(request, id, size, offset, TRUE);
}

static void on_statfs(fuse_req_t request, fuse_ino_t id)
{
    struct statvfs status;
    const int code = tree_statfs(server_of(request)->tree, &status);
    if (code != 0)
        fuse_reply_err(request, code);
    else
        fuse_reply_statfs(request, &status);
}

static void on_ioctl(fuse_req_t request, fuse_ino_t id, unsigned command, void *argument,
                     struct fuse_file_info *file, unsigned flags, const void *input, size_t size,
                     size_t output_size)
{
    Handle *handle = flags & FUSE_IOCTL_DIR ? NULL : handle_of(request, file);
    int code = ENOTTY;
    if (handle && command == CONTROL_IOCTL) {
        waiting_add_command(server_of(request), request, handle, (Bytes){input, size});
        return;
    }
    if (handle && command == INPUT_IOCTL(size))
        code = handle_add_input(handle, (Bytes){input, size});
    if (code != 0)
        fuse_reply_err(request, code);
    else
        fuse_reply_ioctl(request, 0, NULL, 0);
}

const struct fuse_lowlevel_ops REQUESTS = {
    .init = on_init,
    .lookup = on_lookup,
    .forget = on_forget,
    .getattr = on_getattr,
    .setattr = on_setattr,
    .access = on_access,
    .readlink = on_readlink,
    .setxattr = on_setxattr,
    .getxattr = on_getxattr,
    .listxattr = on_listxattr,
    .removexattr = on_removexattr,
    .mknod = on_mknod,
    .mkdir = on_mkdir,
    .symlink = on_symlink,
    .link = on_link,
    .unlink = on_unlink,
    .rmdir = on_rmdir,
    .rename = on_rename,
    .open = on_open,
    .create = on_create,
    .read = on_read,
    .write = on_write,
    .fallocate = on_fallocate,
    .flush = on_flush,
    .fsync = on_fsync,
    .fsyncdir = on_fsyncdir,
    .release = on_release,
    .opendir = on_opendir,
    .readdir = on_readdir,
    .readdirplus = on_readdirplus,
    .statfs = on_statfs,
    .ioctl = on_ioctl,
};
