#include "fs/os/temporary.h"

#include <linux/limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/xattr.h>

#include "fs/os/access.h"
#include "fs/os/disk.h"
#include "fs/os/syncs.h"

gboolean name_is_reserved(const char *name)
{
    return g_str_equal(name, STATE_NAME) || g_str_has_prefix(name, RESERVED_PREFIX);
}

void temporary_clear(Temporary *temporary)
{
    if (temporary->name)
        remove_tree(temporary->dir, temporary->name);
    g_free(temporary->name);
    fd_close(temporary->fd);
    *temporary = (Temporary)TEMPORARY_INIT;
}

char *temporary_name(const char *prefix)
{
    return g_strdup_printf("%s%08x%08x", prefix, g_random_int(), g_random_int());
}

gboolean temporary_open(Temporary *temporary, int dir, const char *prefix, GError **error)
{
    g_autofree char *name = temporary_name(prefix);
    const Fd fd = openat(dir, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_with_errno(error, "cannot make a temporary file");
    flock(fd, LOCK_EX | LOCK_NB);
    *temporary = (Temporary){dir, fd, g_steal_pointer(&name), temporary->gathers};
    return TRUE;
}

static gboolean copy_attribute(int from, int to, const char *name)
{
    g_autofree char *value = g_malloc(XATTR_SIZE_MAX);
    const gssize length = fgetxattr(from, name, value, XATTR_SIZE_MAX);
    if (length >= 0 && fsetxattr(to, name, value, (gsize)length, 0) == 0)
        return TRUE;
    /* Security labels are not every user's to set, nor every disk's to keep. */
    return errno == ENODATA || errno_is_unsupported(errno) ||
           (!g_str_has_prefix(name, "user.") && (errno == EPERM || errno == EACCES));
}

static gboolean copy_attributes(int from, int to, GError **error)
{
    fremovexattr(to, ACCESS_LIST); /* one that the directory handed down */
    gssize length = flistxattr(from, NULL, 0);
    g_autofree char *names = length > 0 ? g_malloc(XATTR_LIST_MAX) : NULL;
    if (names)
        length = flistxattr(from, names, XATTR_LIST_MAX);
    if (length < 0 && !errno_is_unsupported(errno))
        return fail_with_errno(error, "cannot list the extended attributes");
    for (gssize at = 0; names && at < length; at += (gssize)strlen(names + at) + 1)
        if (!g_str_equal(names + at, "security.capability") &&
            !copy_attribute(from, to, names + at))
            return fail_with_errno(error, "cannot keep the extended attribute %s", names + at);
    return TRUE;
}

gboolean user_attributes_copy(int from, int to)
{
    g_autofree char *names = g_malloc(XATTR_LIST_MAX);
    const gssize length = flistxattr(from, names, XATTR_LIST_MAX);
    for (gssize at = 0; at < length; at += (gssize)strlen(names + at) + 1)
        if (g_str_has_prefix(names + at, "user.") && !copy_attribute(from, to, names + at))
            return FALSE;
    return length >= 0 || errno_is_unsupported(errno);
}

/* FAT and its kin have one owner and one mode for all files, and refuse any other. */
static gboolean errno_is_refusal(int code)
{
    return code == EPERM || code == EINVAL || errno_is_unsupported(code);
}

/* Only root can give a file away. Anyone else who may write it keeps at least its group. A file
 * that has changed hands must not run with its new owner's rights. */
static gboolean copy_owner(struct stat *model, const struct stat *status, int fd)
{
    if ((model->st_uid == status->st_uid && model->st_gid == status->st_gid) ||
        fchown(fd, model->st_uid, model->st_gid) == 0)
        return TRUE;
    model->st_mode &= ~(mode_t)(S_ISUID | S_ISGID);
    return errno_is_refusal(errno) &&
           (fchown(fd, (uid_t)-1, model->st_gid) == 0 || errno_is_refusal(errno));
}

gboolean file_attributes_apply(FileAttributes like, int fd, GError **error)
{
    struct stat model = {.st_mode = like.mode};
    struct stat status;
    if (like.model >= 0) {
        if (fstat(like.model, &model) != 0 || fstat(fd, &status) != 0 ||
            !copy_owner(&model, &status, fd))
            return fail_with_errno(error, "cannot keep the owner");
        if (!copy_attributes(like.model, fd, error))
            return FALSE;
    }
    return fchmod(fd, (like.sets_mode ? like.mode : model.st_mode) & 07777) == 0 ||
           errno_is_refusal(errno) || fail_with_errno(error, "cannot keep the mode");
}

gboolean temporary_finish(const Temporary *temporary, FileAttributes like, GError **error)
{
    if (!file_attributes_apply(like, temporary->fd, error))
        return FALSE;
    const gboolean synced = temporary->gathers
                                ? syncs_take(fcntl(temporary->fd, F_DUPFD_CLOEXEC, 0))
                                : fsync(temporary->fd) == 0;
    return synced || fail_with_errno(error, "cannot write to the disk");
}

gboolean temporary_write(Temporary *temporary, int dir, GBytes *bytes, FileAttributes like,
                         GError **error)
{
    return temporary_open(temporary, dir, TEMPORARY_PREFIX, error) &&
           (fd_write(temporary->fd, bytes) || fail_with_errno(error, "cannot write")) &&
           temporary_finish(temporary, like, error);
}

/* Where the filesystem cannot exchange two names, the directory is first renamed aside. It gets a
 * visible name, so that a crash in between does not have it swept away as litter. */
static int swap_with_directory(const Temporary *temporary, const char *name)
{
    const int dir = temporary->dir;
    if (renameat2(dir, temporary->name, dir, name, RENAME_EXCHANGE) == 0)
        return 0;
    g_autofree char *aside =
        g_strconcat("savefs-records-", strrchr(temporary->name, '-') + 1, NULL);
    if (errno != EINVAL || renameat(dir, name, dir, aside) != 0)
        return -1;
    const int result = renameat(dir, temporary->name, dir, name);
    const int code = errno;
    renameat(dir, aside, dir, result == 0 ? temporary->name : name);
    errno = code;
    return result;
}

gboolean temporary_put(Temporary *temporary, const char *name, TemporaryPutMode mode,
                       GError **error)
{
    const int dir = temporary->dir;
    int result = 0;
    if (mode == PUT_SWAP)
        result = swap_with_directory(temporary, name);
    else if (mode == PUT_NEW)
        result = rename_new(dir, temporary->name, dir, name);
    else
        result = renameat(dir, temporary->name, dir, name);
    if (result != 0)
        return fail_with_errno(error, "cannot put the new file in place");
    if (mode != PUT_SWAP)
        g_clear_pointer(&temporary->name, g_free);
    return TRUE;
}

gboolean temporary_put_at(Temporary *temporary, DirEntry entry, GError **error)
{
    if (renameat(temporary->dir, temporary->name, entry.dir, entry.name) != 0)
        return fail_with_errno(error, "cannot put the new file in place");
    g_clear_pointer(&temporary->name, g_free);
    return TRUE;
}

gboolean file_put(DirEntry entry, GBytes *bytes, FileAttributes like, TemporaryPutMode mode,
                  GError **error)
{
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    return temporary_write(&temporary, entry.dir, bytes, like, error) &&
           temporary_put(&temporary, entry.name, mode, error);
}

gboolean file_put_private(DirEntry entry, GBytes *bytes, GError **error)
{
    return file_put(entry, bytes, (FileAttributes){-1, 0600}, PUT_OVER, error) &&
           dir_commit(entry.dir, error);
}

gboolean file_holds(DirEntry entry, GBytes *bytes)
{
    struct stat status;
    g_auto(Fd) fd = file_open(entry.dir, entry.name, &status);
    return fd >= 0 && fd_holds(fd, bytes);
}

gboolean temporary_is_abandoned(int dir, const char *name)
{
    g_auto(Fd) fd = openat(dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    return fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) == 0;
}

void temporaries_sweep(int dir)
{
    g_autoptr(GPtrArray) names = dir_list(dir);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_str_has_prefix(name, TEMPORARY_PREFIX)) {
            if (temporary_is_abandoned(dir, name))
                remove_tree(dir, name);
            continue;
        }
        g_auto(Fd) inner = g_str_equal(name, SCRATCH_NAME) ? -1 : dir_open(dir, name, 0);
        if (inner >= 0)
            temporaries_sweep(inner);
    }
}
