#include "fs/source/container/hfs/space.h"

static gboolean is_taken(const guint8 *bitmap, guint32 block)
{
    return (bitmap[block / 8] >> (7 - block % 8)) & 1;
}

static void mark(guint8 *bitmap, HfsExtent extent, guint32 blocks, gboolean taken)
{
    for (guint32 block = extent.start; block < MIN(extent.start + extent.count, blocks); block++) {
        const guint8 bit = (guint8)(0x80 >> block % 8);
        bitmap[block / 8] = taken ? bitmap[block / 8] | bit : bitmap[block / 8] & ~bit;
    }
}

static gsize bitmap_size(const Hfs *hfs)
{
    return (hfs->blocks + 7) / 8;
}

static guint64 bitmap_offset(const Hfs *hfs)
{
    return (guint64)hfs_get(hfs->mdb + MDB_BITMAP, 2) * HFS_SECTOR;
}

/* Takes the blocks of three extents off `unclaimed`. FALSE if one of them was not there. */
static gboolean claim(const Hfs *hfs, guint8 *unclaimed, const char *three)
{
    for (gsize i = 0; i < HFS_EXTENTS; i++) {
        const HfsExtent extent = hfs_extent_at(three, i);
        for (guint32 block = extent.start; block < extent.start + extent.count; block++)
            if (block >= hfs->blocks || !is_taken(unclaimed, block))
                return FALSE;
        mark(unclaimed, extent, hfs->blocks, FALSE);
    }
    return TRUE;
}

static gboolean agrees_with_files(const Hfs *hfs, guint8 *unclaimed)
{
    gboolean sound = claim(hfs, unclaimed, hfs->mdb + MDB_EXTENTS_FILE + 4) &&
                     claim(hfs, unclaimed, hfs->mdb + MDB_CATALOG_FILE + 4);
    for (guint i = 0; sound && i < hfs->overflow.records->len; i++)
        sound = claim(hfs, unclaimed, ((const HfsRecord *)hfs->overflow.records->pdata[i])->data);
    for (guint i = 0; sound && i < hfs->catalog.records->len; i++) {
        const HfsRecord *record = hfs->catalog.records->pdata[i];
        sound = hfs_record_type(record) != RECORD_FILE ||
                (claim(hfs, unclaimed, record->data + HFS_DATA.extents) &&
                 claim(hfs, unclaimed, record->data + HFS_RESOURCES.extents));
    }
    return sound;
}

gboolean hfs_space_read(HfsSpace *space, const Hfs *hfs, gboolean reuses, GError **error)
{
    *space = (HfsSpace){hfs, reuses};
    const gboolean placed =
        bitmap_offset(hfs) > HFS_MDB_AT &&
        bitmap_offset(hfs) + bitmap_size(hfs) <= MIN(hfs_block_offset(hfs, 0), hfs->size);
    if (placed &&
        !fd_read_at(hfs->fd, space->before, bitmap_size(hfs), hfs->start + bitmap_offset(hfs)))
        return fail_with_errno(error, "cannot read");
    memcpy(space->during, space->before, sizeof space->before);
    const gboolean sound = placed && agrees_with_files(hfs, space->during);
    memcpy(space->during, space->before, sizeof space->before);
    memcpy(space->after, space->before, sizeof space->before);
    return sound ||
           fail(error, EIO,
                "the volume's bitmap does not agree with its files; repair it with Disk First Aid");
}

static gint longest_first(gconstpointer a, gconstpointer b)
{
    return (gint)((const HfsExtent *)b)->count - (gint)((const HfsExtent *)a)->count;
}

/* An image may end before its volume does. */
static GArray *free_runs(const HfsSpace *space, guint32 *total)
{
    const Hfs *hfs = space->hfs;
    const guint32 usable = (guint32)MIN(
        hfs->blocks, (hfs->size - MIN(hfs->size, hfs_block_offset(hfs, 0))) / hfs->block_size);
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(HfsExtent));
    for (guint32 start = 0, end = 0; start < usable; start = ++end) {
        while (end < usable && !is_taken(space->during, end))
            end++;
        if (end > start)
            g_array_append_val(runs, ((HfsExtent){start, end - start}));
        *total += end - start;
    }
    g_array_sort(runs, longest_first);
    return runs;
}

static void append_extent(GArray *extents, HfsExtent extent)
{
    HfsExtent *last = extents->len ? &g_array_index(extents, HfsExtent, extents->len - 1) : NULL;
    if (last && last->start + last->count == extent.start)
        last->count += extent.count;
    else
        g_array_append_val(extents, extent);
}

/* The shortest run that is long enough for the rest; until there is one, the longest. */
gboolean hfs_space_take(HfsSpace *space, guint64 blocks, GArray *extents, GError **error)
{
    guint32 total = 0;
    g_autoptr(GArray) runs = blocks > 0 ? free_runs(space, &total) : NULL;
    if (blocks > total)
        return fail(error, ENOSPC, "the volume is full");
    for (guint next = 0; blocks > 0; next++) {
        while (next + 1 < runs->len && g_array_index(runs, HfsExtent, next + 1).count >= blocks)
            next++;
        HfsExtent extent = g_array_index(runs, HfsExtent, next);
        extent.count = (guint32)MIN(extent.count, blocks);
        blocks -= extent.count;
        mark(space->during, extent, space->hfs->blocks, TRUE);
        mark(space->after, extent, space->hfs->blocks, TRUE);
        append_extent(extents, extent);
    }
    return TRUE;
}

void hfs_space_give_back(HfsSpace *space, const GArray *extents)
{
    for (guint i = 0; i < extents->len; i++) {
        mark(space->after, g_array_index(extents, HfsExtent, i), space->hfs->blocks, FALSE);
        if (space->reuses)
            mark(space->during, g_array_index(extents, HfsExtent, i), space->hfs->blocks, FALSE);
    }
}

guint32 hfs_space_count_free(const HfsSpace *space, const guint8 *bitmap)
{
    guint32 count = 0;
    for (guint32 block = 0; block < space->hfs->blocks; block++)
        count += !is_taken(bitmap, block);
    return count;
}

gboolean hfs_space_write(const HfsSpace *space, const guint8 *bitmap, int fd)
{
    const Hfs *hfs = space->hfs;
    return fd_write_at(fd, bitmap, bitmap_size(hfs), hfs->start + bitmap_offset(hfs));
}
