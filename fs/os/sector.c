#include "fs/os/sector.h"

#include "formats/base/bytes.h"
#include "fs/os/disk.h"
#include "fs/os/writers.h"

enum {
    SECTOR_SIZE = 512
};

gint64 sector_of_change(GBytes *before, GBytes *after)
{
    const Bytes old = bytes_of_gbytes(before);
    const Bytes now = bytes_of_gbytes(after);
    gint64 found = -1;
    for (gsize at = 0; old.length == now.length && at < old.length; at += SECTOR_SIZE) {
        if (memcmp(old.data + at, now.data + at, MIN(old.length - at, SECTOR_SIZE)) == 0)
            continue;
        if (found >= 0)
            return -1;
        found = (gint64)(at / SECTOR_SIZE);
    }
    return found;
}

/* Another hard link, as in a backup, must keep the old bytes. Setuid and setgid bits must be
 * cleared, which a write by root would not do. */
static gboolean is_ordinary(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_nlink == 1 &&
           !(status->st_mode & (S_ISUID | S_ISGID));
}

static gboolean is_still_at(DirEntry entry, const struct stat *opened)
{
    struct stat named;
    return file_status(entry.dir, entry.name, &named) && same_stamp(opened, &named) &&
           is_ordinary(&named);
}

gboolean sector_write(DirEntry entry, GBytes *before, GBytes *after, gint64 sector,
                      struct stat *status)
{
    struct stat opened;
    if (!disk_keeps_inode_numbers(entry.dir))
        return FALSE;
    const Bytes whole = bytes_of_gbytes(before);
    const gsize at = (gsize)sector * SECTOR_SIZE;
    const Bytes old = {whole.data + at, MIN(whole.length - at, SECTOR_SIZE)};

    g_auto(Fd) fd = openat(entry.dir, entry.name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &opened) != 0 || !is_ordinary(&opened) || !lease_alone(fd) ||
        !fd_holds(fd, before) || !is_still_at(entry, &opened))
        return FALSE;
    const gssize count = pwrite(fd, bytes_of_gbytes(after).data + at, old.length, (off_t)at);
    if (count != (gssize)old.length) {
        fd_write_at(fd, old.data, (gsize)MAX(count, 0), at); /* a limit on sizes can cut it short */
        return FALSE;
    }
    if (fstat(fd, status) != 0)
        *status = opened;
    return TRUE;
}
