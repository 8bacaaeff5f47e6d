#include "fs/source/container/hfs/sites.h"

#include "fs/source/container/hfs/layout.h"

enum {
    COPY_NAME_LIMIT = 63,
    COPY_DATA_SIZE = 64,
    COPY_TAG_SIZE = 68,
    COPY_CHECKSUM = 72,
    COPY_MAGIC = 82,
    COPY_HEADER_SIZE = 84,
    LARGEST_COPY = 64 << 20,
    MAP_BLOCK_SIZE = 2, /* in the first block */
    MAP_ENTRIES = 4,
    MAP_START = 8,
    MAP_LENGTH = 12,
    MAP_TYPE = 48,
    MOST_PARTITIONS = 256,
};

static gboolean find_disk_copy(const char *head, guint64 size, Site *site)
{
    const guint64 data = hfs_get(head + COPY_DATA_SIZE, 4);
    *site = (Site){COPY_HEADER_SIZE, data, TRUE};
    return (guchar)*head <= COPY_NAME_LIMIT && hfs_get(head + COPY_MAGIC, 2) == 0x0100 &&
           data > 0 && data % HFS_SECTOR == 0 && size <= LARGEST_COPY &&
           COPY_HEADER_SIZE + data + hfs_get(head + COPY_TAG_SIZE, 4) <= size;
}

/* The map is in blocks of 512 bytes, or of the size that the image's first block gives, as on some
 * CDs. One with no Apple_HFS partition counts as a volume, so that the user is told why it is
 * none. */
static void find_partitions(int fd, const char *head, guint64 size, GArray *sites)
{
    char entry[HFS_SECTOR];
    guint64 block = HFS_SECTOR;
    if (fd_read_at(fd, entry, 2, block) && memcmp(entry, "PM", 2) != 0 &&
        memcmp(head, "ER", 2) == 0)
        block = MAX(hfs_get(head + MAP_BLOCK_SIZE, 2), block);
    guint32 number = 1;
    for (guint32 count = 1;
         number <= count && fd_read_at(fd, entry, sizeof entry, number * block) &&
         memcmp(entry, "PM\0\0", 4) == 0;
         number++) {
        count = MIN(hfs_get(entry + MAP_ENTRIES, 4), MOST_PARTITIONS);
        const guint64 start = MIN(hfs_get(entry + MAP_START, 4) * block, size);
        const Site site = {start, MIN(hfs_get(entry + MAP_LENGTH, 4) * block, size - start)};
        if (g_ascii_strncasecmp(entry + MAP_TYPE, "Apple_HFS", strlen("Apple_HFS")) == 0)
            g_array_append_val(sites, site);
    }
    if (sites->len == 0 && number > 1 && memcmp(head, "ER", 2) == 0)
        g_array_append_val(sites, ((Site){0, size}));
}

/* A volume with no header or partition map. Its signature is only two letters, so the block size
 * must be plausible too. */
static gboolean find_bare(int fd)
{
    enum {
        PLUS_BLOCK_SIZE = 40
    };
    char mdb[HFS_SECTOR];
    if (!fd_read_at(fd, mdb, sizeof mdb, HFS_MDB_AT))
        return FALSE;
    const gboolean plus = memcmp(mdb, "H+", 2) == 0 || memcmp(mdb, "HX", 2) == 0;
    const guint32 block = hfs_get(mdb + (plus ? PLUS_BLOCK_SIZE : MDB_BLOCK_SIZE), 4);
    return (plus || memcmp(mdb, "BD", 2) == 0 || memcmp(mdb, "\xd2\xd7", 2) == 0) &&
           block % HFS_SECTOR == 0;
}

GArray *sites_find(int fd)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(Site));
    char head[HFS_SECTOR];
    Site copied;
    const guint64 size = (guint64)MAX(lseek(fd, 0, SEEK_END), 0);
    if (!fd_read_at(fd, head, sizeof head, 0))
        return sites;
    if (find_disk_copy(head, size, &copied))
        return g_array_append_val(sites, copied);
    find_partitions(fd, head, size, sites);
    if (sites->len == 0 && find_bare(fd))
        g_array_append_val(sites, ((Site){0, size}));
    return sites;
}

gboolean site_renew_checksum(int fd, Site site, GError **error)
{
    g_autofree char *data = g_malloc(site.size);
    if (!fd_read_at(fd, data, site.size, site.start))
        return fail_with_errno(error, "cannot read");
    guint32 sum = 0;
    for (gsize at = 0; at < site.size; at += 2) {
        sum += hfs_get(data + at, 2);
        sum = sum >> 1 | sum << 31;
    }
    bytes_set(data, 4, ENDIAN_BIG, sum);
    return fd_write_at(fd, data, 4, COPY_CHECKSUM) || fail_with_errno(error, "cannot write");
}
