#include "fs/os/io.h"

#include "fs/os/clock.h"
#include "fs/os/syncs.h"
#include <dirent.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

enum {
    COMPARED_AT_ONCE = 64 << 10,
    MOST_OPENINGS = 5,
};

typedef struct {
    FileStandInFunc func;
    gpointer data;
} StandIn;

static dev_t shunned_device;
static _Thread_local GSList *stand_ins;

gboolean fail_with_errno(GError **error, const char *format, ...)
{
    const int code = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, code, "%s: %s", what, g_strerror(code));
}

gboolean fail(GError **error, int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SAVEFS_ERROR, code, format, arguments));
    va_end(arguments);
    return FALSE;
}

void fd_close(Fd fd)
{
    const int kept = errno;
    if (fd >= 0)
        close(fd);
    errno = kept;
}

char *fd_path(int fd)
{
    return g_strdup_printf("/proc/self/fd/%d", fd);
}

void dir_entry_clear(DirEntry *entry)
{
    fd_close(entry->dir);
    entry->dir = -1;
}

static Fd dir_step(int dir, const char *name, mode_t mode)
{
    const int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    const Fd next = openat(dir, name, flags);
    if (next >= 0 || errno != ENOENT || mode == 0)
        return next;
    if ((mkdirat(dir, name, mode) != 0 && errno != EEXIST) || !dir_sync(dir))
        return -1;
    return openat(dir, name, flags);
}

/* All steps in one call, since Linux 5.6. */
static Fd dir_open_at_once(int root, const char *path)
{
    const struct open_how how = {O_PATH | O_DIRECTORY | O_CLOEXEC, 0, RESOLVE_NO_SYMLINKS};
    static _Thread_local gboolean unknown;
    errno = ENOSYS;
    if (unknown || *path == '/')
        return -1;
    const Fd dir = (Fd)syscall(SYS_openat2, root, path, &how, sizeof how);
    unknown = dir < 0 && errno == ENOSYS;
    return dir;
}

Fd dir_open(int root, const char *path, mode_t mode)
{
    if (!*path)
        return fcntl(root, F_DUPFD_CLOEXEC, 0);
    const Fd found = dir_open_at_once(root, path);
    if (found >= 0 || (errno == ENOENT && mode == 0))
        return found;
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    Fd dir = dir_step(root, names[0], mode);
    for (char **name = names + 1; *name && dir >= 0; name++) {
        const Fd next = dir_step(dir, *name, mode);
        fd_close(dir);
        dir = next;
    }
    return dir;
}

static gint compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *dir_list(int dir)
{
    const Fd fd = openat(dir, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = fd >= 0 ? fdopendir(fd) : NULL;
    if (!stream) {
        fd_close(fd);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const struct dirent *entry = NULL;
    while (errno = 0, (entry = readdir(stream)))
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    const int code = errno;
    closedir(stream);
    g_ptr_array_sort(names, compare_names);
    if (code != 0)
        g_clear_pointer(&names, g_ptr_array_unref);
    errno = code;
    return names;
}

gboolean dir_sync(int dir)
{
    const Fd fd = openat(dir, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd >= 0 && syncs_take(fd);
}

gboolean dir_commit(int dir, GError **error)
{
    return dir_sync(dir) || fail_with_errno(error, "cannot write to the disk");
}

gboolean remove_tree(int dir, const char *name)
{
    if (unlinkat(dir, name, 0) == 0)
        return TRUE;
    g_auto(Fd) inner = errno == EISDIR ? dir_step(dir, name, 0) : -1;
    if (inner < 0)
        return FALSE;
    fchmodat(inner, ".", 0700, 0); /* a copy of a read-only directory is read-only too */
    g_autoptr(GPtrArray) names = dir_list(inner);
    for (guint i = 0; names && i < names->len; i++)
        remove_tree(inner, names->pdata[i]);
    return unlinkat(dir, name, AT_REMOVEDIR) == 0;
}

int rename_new(int from_dir, const char *from, int to_dir, const char *to)
{
    if (renameat2(from_dir, from, to_dir, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL)
        return -1;
    /* Some filesystems do not know the flag. */
    struct stat status;
    if (fstatat(to_dir, to, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return renameat(from_dir, from, to_dir, to);
    errno = EEXIST;
    return -1;
}

static struct timespec timespec_of(struct statx_timestamp time)
{
    return (struct timespec){time.tv_sec, time.tv_nsec};
}

gboolean file_status(int dir, const char *name, struct stat *status)
{
    const int flags = AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT | AT_EMPTY_PATH;
    struct statx found;
    if (statx(dir, name, flags | AT_STATX_DONT_SYNC, STATX_BASIC_STATS, &found) != 0)
        return (errno == EINVAL || errno == ENOSYS || errno == EPERM) &&
               fstatat(dir, name, status, flags) == 0;
    errno = ENOENT;
    if (shunned_device && makedev(found.stx_dev_major, found.stx_dev_minor) == shunned_device)
        return FALSE;
    /* Only network and FUSE filesystems cache a status, and they have no block device. */
    if (found.stx_dev_major == 0 &&
        statx(dir, name, flags | AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &found) != 0)
        return FALSE;
    *status = (struct stat){
        .st_dev = makedev(found.stx_dev_major, found.stx_dev_minor),
        .st_ino = found.stx_ino,
        .st_mode = found.stx_mode,
        .st_nlink = found.stx_nlink,
        .st_uid = found.stx_uid,
        .st_gid = found.stx_gid,
        .st_rdev = makedev(found.stx_rdev_major, found.stx_rdev_minor),
        .st_size = (off_t)found.stx_size,
        .st_blksize = found.stx_blksize,
        .st_blocks = (blkcnt_t)found.stx_blocks,
        .st_atim = timespec_of(found.stx_atime),
        .st_mtim = timespec_of(found.stx_mtime),
        .st_ctim = timespec_of(found.stx_ctime),
    };
    return TRUE;
}

void file_status_hide_device(dev_t device)
{
    shunned_device = device;
}

dev_t path_device(const char *path)
{
    struct statx found;
    return statx(AT_FDCWD, path, AT_STATX_DONT_SYNC, 0, &found) == 0
               ? makedev(found.stx_dev_major, found.stx_dev_minor)
               : 0;
}

void file_stand_in_add(FileStandInFunc func, gpointer data)
{
    stand_ins = g_slist_prepend(stand_ins, g_memdup2(&(StandIn){func, data}, sizeof(StandIn)));
}

void file_stand_in_remove(gpointer data)
{
    for (GSList *link = stand_ins; link; link = link->next) {
        if (((const StandIn *)link->data)->data == data) {
            g_free(link->data);
            stand_ins = g_slist_delete_link(stand_ins, link);
            return;
        }
    }
}

static Fd open_regular(int dir, const char *name, struct stat *status)
{
    g_auto(Fd) fd = openat(dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 || !file_status(fd, "", status))
        return -1;
    if (S_ISREG(status->st_mode))
        return g_steal_fd(&fd);
    errno = S_ISDIR(status->st_mode) ? EISDIR : EINVAL;
    return -1;
}

Fd file_open_start(int dir, const char *name, guint64 most, struct stat *status)
{
    for (guint attempt = 1;; attempt++) {
        Fd fd = open_regular(dir, name, status);
        if (fd < 0 || most == 0)
            return fd;
        for (const GSList *link = stand_ins; link && fd >= 0; link = link->next) {
            const StandIn *stand_in = link->data;
            fd = stand_in->func(fd, status, most, stand_in->data);
        }
        if (fd >= 0 || errno != EAGAIN || attempt == MOST_OPENINGS)
            return fd;
    }
}

Fd file_open(int dir, const char *name, struct stat *status)
{
    return file_open_start(dir, name, G_MAXUINT64, status);
}

GBytes *fd_read(int fd, gsize size, gsize most)
{
    /* One byte more than expected shows, without another call, that the file has not grown. */
    gsize room = MIN(size + 1, most);
    gsize length = 0;
    g_autofree char *data = NULL;
    for (gsize allocated = 0; length < room;) {
        char *larger = room > allocated ? g_try_realloc(data, room) : data;
        errno = ENOMEM;
        if (!larger)
            return NULL;
        data = larger;
        allocated = room;
        const gssize count = pread(fd, data + length, room - length, (off_t)length);
        if (count < 0 && errno != EINTR)
            return NULL;
        length += (gsize)MAX(count, 0);
        if (count == 0 || (length == size && length < room))
            break;
        if (length == room)
            room = MIN(room * 2, most);
    }
    return g_bytes_new_take(g_steal_pointer(&data), length);
}

GBytes *file_read(int dir, const char *name, gsize most)
{
    struct stat status;
    g_auto(Fd) fd = file_open_start(dir, name, most, &status);
    return fd >= 0 ? fd_read(fd, (gsize)status.st_size, most) : NULL;
}

char *file_read_text(int dir, const char *name, gsize most)
{
    g_autoptr(GBytes) bytes = file_read(dir, name, most);
    if (!bytes)
        return NULL;
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    return g_strndup(length > 0 ? data : "", length);
}

gboolean fd_holds(int fd, GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    char part[COMPARED_AT_ONCE];
    for (gsize done = 0;;) {
        const gssize count = pread(fd, part, sizeof part, (off_t)done);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return FALSE;
        errno = 0;
        if (count == 0 || (gsize)count > length - done ||
            memcmp(part, data + done, (gsize)count) != 0)
            return count == 0 && done == length;
        done += (gsize)count;
        if (done == length && (gsize)count < sizeof part)
            return TRUE;
    }
}

gboolean file_touch(int dir, const char *name)
{
    g_auto(Fd) fd = openat(dir, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 || errno == EEXIST;
}

gboolean fd_write(int fd, GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    for (gsize done = 0; done < length;) {
        const gssize count = write(fd, data + done, length - done);
        if (count < 0 && errno != EINTR)
            return FALSE;
        done += (gsize)MAX(count, 0);
    }
    return TRUE;
}

gboolean fd_write_at(int fd, const void *data, gsize length, guint64 offset)
{
    for (gsize done = 0; done < length;) {
        const gssize count =
            pwrite(fd, (const char *)data + done, length - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return FALSE;
        done += (gsize)MAX(count, 0);
    }
    return TRUE;
}

gboolean fd_read_at(int fd, void *data, gsize length, guint64 offset)
{
    for (gsize done = 0; done < length;) {
        errno = ENODATA;
        const gssize count = pread(fd, (char *)data + done, length - done, (off_t)(offset + done));
        if (count <= 0 && errno != EINTR)
            return FALSE;
        done += (gsize)MAX(count, 0);
    }
    return TRUE;
}

/* Returns how much the kernel has copied. The disk is given each full stretch at once, so that it
 * works during the copy. Nothing waits for that, which leaves any failure for the sync to find. */
static guint64 copy_in_kernel(int from, off_t from_offset, int to, off_t to_offset, guint64 length)
{
    enum {
        STRETCH = 8 << 20
    };
    guint64 done = 0;
    while (done < length) {
        const gssize count =
            copy_file_range(from, &from_offset, to, &to_offset, MIN(length - done, STRETCH), 0);
        if (count <= 0)
            break;
        if (count == STRETCH)
            sync_file_range(to, to_offset - count, count, SYNC_FILE_RANGE_WRITE);
        done += (guint64)count;
    }
    return done;
}

gboolean fd_copy_at(int from, guint64 from_offset, int to, guint64 to_offset, guint64 length)
{
    enum {
        PART_SIZE = 1 << 20
    };
    guint64 done = copy_in_kernel(from, (off_t)from_offset, to, (off_t)to_offset, length);
    g_autofree char *part = g_malloc(MIN(length - done, PART_SIZE));
    for (gsize count = 0; (count = MIN(length - done, PART_SIZE)) > 0; done += count)
        if (!fd_read_at(from, part, count, from_offset + done) ||
            !fd_write_at(to, part, count, to_offset + done))
            return FALSE;
    return TRUE;
}

GVariant *variant_little_endian(GVariant *value)
{
    g_autoptr(GVariant) given = g_variant_ref_sink(value);
    return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_steal_pointer(&given) : g_variant_byteswap(given);
}

char *path_join(const char *first, const char *second)
{
    const gboolean slash = *first && *second && !g_str_has_suffix(first, "/");
    return g_strconcat(first, slash ? "/" : "", second, NULL);
}

char *path_resolve(const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return g_strdup(real);
    g_autofree char *tidy = g_canonicalize_filename(path, NULL);
    g_autofree char *above = g_path_get_dirname(tidy);
    g_autofree char *name = g_path_get_basename(tidy);
    g_autofree char *resolved = g_str_equal(above, tidy) ? g_strdup(above) : path_resolve(above);
    return path_join(resolved, name);
}

char *path_split(const char *path, const char **name)
{
    const char *slash = strrchr(path, '/');
    *name = slash ? slash + 1 : path;
    return g_strndup(path, slash ? (gsize)(slash - path) : 0);
}

const char *path_below(const char *ancestor, const char *path)
{
    if (!g_str_has_prefix(path, ancestor))
        return NULL;
    const char *rest = path + strlen(ancestor);
    if (!*ancestor || !*rest || g_str_has_suffix(ancestor, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

gboolean path_stays_within(const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    const char *const *list = (const char *const *)names;
    return !g_strv_contains(list, "..") && !g_strv_contains(list, ".") &&
           !g_strv_contains(list, "");
}

static gboolean is_below(gpointer path, gpointer value, gpointer ancestor)
{
    return path_below(ancestor, path) != NULL;
}

guint paths_remove_below(GHashTable *table, const char *ancestor)
{
    return g_hash_table_foreach_remove(table, is_below, (char *)ancestor);
}

gint64 timespec_to_ns(struct timespec time)
{
    const gint64 most = G_MAXINT64 / NS_PER_SECOND - 1;
    return CLAMP(time.tv_sec, -most, most) * NS_PER_SECOND + time.tv_nsec;
}

struct timespec timespec_of_ns(gint64 ns)
{
    const gint64 rest = (ns % NS_PER_SECOND + NS_PER_SECOND) % NS_PER_SECOND;
    return (struct timespec){ns / NS_PER_SECOND - (ns < 0 && rest > 0), rest};
}

gboolean same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino &&
           (a->st_mode & S_IFMT) == (b->st_mode & S_IFMT);
}

gboolean same_stamp(const struct stat *a, const struct stat *b)
{
    return same_file(a, b) && a->st_size == b->st_size &&
           timespec_to_ns(a->st_mtim) == timespec_to_ns(b->st_mtim) &&
           timespec_to_ns(a->st_ctim) == timespec_to_ns(b->st_ctim);
}
