#include "fs/source/container/hfs/volume.h"

#include <time.h>

#include "formats/layers/mac/resources.h"
#include "fs/source/container/hfs/names.h"

#define MAC_EPOCH G_GINT64_CONSTANT(2082844800) /* from 1904 to 1970 */

static gint64 local_offset(time_t time)
{
    struct tm local;
    return localtime_r(&time, &local) ? local.tm_gmtoff : 0;
}

static gint64 time_of_date(guint32 date)
{
    return timespec_to_ns((struct timespec){date - MAC_EPOCH - local_offset(date - MAC_EPOCH)});
}

guint32 hfs_date_of(gint64 time)
{
    const time_t seconds = timespec_of_ns(time).tv_sec;
    const gint64 date = seconds + MAC_EPOCH + local_offset(seconds);
    return (guint32)CLAMP(date, 0, G_MAXUINT32);
}

guint32 hfs_record_id(const HfsRecord *record)
{
    return hfs_get(record->data + (hfs_record_type(record) == RECORD_FILE ? FILE_ID : FOLDER_ID),
                   4);
}

guint32 hfs_record_parent(const HfsRecord *record)
{
    return hfs_get(record->key + KEY_PARENT, 4);
}

Bytes hfs_record_name(const HfsRecord *record)
{
    return (Bytes){record->key + KEY_NAME + 1, (guchar)record->key[KEY_NAME]};
}

guint64 hfs_block_offset(const Hfs *hfs, guint32 block)
{
    return (guint64)hfs_get(hfs->mdb + MDB_FIRST_BLOCK, 2) * HFS_SECTOR +
           (guint64)block * hfs->block_size;
}

HfsExtent hfs_extent_at(const char *three, gsize index)
{
    return (HfsExtent){hfs_get(three + 4 * index, 2), hfs_get(three + 4 * index + 2, 2)};
}

static gint64 further_key(guint32 id, guint8 fork, guint32 block)
{
    return (gint64)id << 28 | (gint64)fork << 20 | block;
}

GArray *hfs_extents(const Hfs *hfs, guint32 id, guint8 fork, const char *first)
{
    GArray *extents = g_array_new(FALSE, FALSE, sizeof(HfsExtent));
    const char *three = first;
    for (guint32 blocks = 0; three && blocks <= hfs->blocks;) {
        const guint32 before = blocks;
        for (gsize i = 0; i < HFS_EXTENTS && hfs_extent_at(three, i).count > 0; i++) {
            const HfsExtent extent = hfs_extent_at(three, i);
            g_array_append_val(extents, extent);
            blocks += extent.count;
        }
        const gint64 key = further_key(id, fork, blocks);
        const HfsRecord *next = blocks > before ? g_hash_table_lookup(hfs->further, &key) : NULL;
        three = next ? next->data : NULL;
    }
    return extents;
}

guint64 hfs_locate(const Hfs *hfs, const GArray *extents, guint64 offset, guint64 *at)
{
    for (guint i = 0; i < extents->len; i++) {
        const HfsExtent extent = g_array_index(extents, HfsExtent, i);
        const guint64 length = (guint64)extent.count * hfs->block_size;
        if (offset < length) {
            const guint64 within = hfs_block_offset(hfs, extent.start) + offset;
            *at = hfs->start + within;
            return extent.start + extent.count > hfs->blocks || within >= hfs->size
                       ? 0
                       : MIN(length - offset, hfs->size - within);
        }
        offset -= length;
    }
    return 0;
}

typedef struct {
    ItemStream stream;
    const Hfs *hfs;
    GArray *extents;
} ForkStream;

static gboolean read_fork(ItemStream *stream, guint64 offset, char *into, gsize length,
                          GError **error)
{
    const ForkStream *fork = (const ForkStream *)stream;
    for (guint64 done = 0, at = 0; done < length;) {
        const guint64 run = hfs_locate(fork->hfs, fork->extents, offset + done, &at);
        const gsize count = MIN(run, length - done);
        if (count == 0)
            return hfs_damaged(error, "some blocks lie outside the image");
        if (!fd_read_at(fork->hfs->fd, into + done, count, at))
            return fail_with_errno(error, "cannot read");
        done += count;
    }
    return TRUE;
}

static void free_fork(ItemStream *stream)
{
    g_array_unref(((ForkStream *)stream)->extents);
    g_free(stream);
}

static ItemStream *stream_of(const Hfs *hfs, guint32 id, guint8 mark, const char *first)
{
    ForkStream *fork = g_new(ForkStream, 1);
    *fork = (ForkStream){{read_fork, free_fork}, hfs, hfs_extents(hfs, id, mark, first)};
    return &fork->stream;
}

ItemStream *hfs_fork_start(const Hfs *hfs, const HfsRecord *file, HfsFork fork)
{
    return stream_of(hfs, hfs_record_id(file), fork.mark, file->data + fork.extents);
}

GBytes *hfs_read_resources(const Hfs *hfs, const HfsRecord *file, GError **error)
{
    const guint32 size = hfs_get(file->data + HFS_RESOURCES.size, 4);
    if (size > 2 * LARGEST_RESOURCE_FORK) {
        hfs_damaged(error, "a resource fork is larger than any can be");
        return NULL;
    }
    g_autoptr(ItemStream) stream = hfs_fork_start(hfs, file, HFS_RESOURCES);
    return item_stream_bytes(stream, size, error);
}

static gboolean read_overflow(Hfs *hfs, GError **error)
{
    g_autoptr(ItemStream) file = stream_of(hfs, HFS_EXTENTS_ID, 0, hfs->mdb + MDB_EXTENTS_FILE + 4);
    if (!btree_read(file, MOST_ITEMS, &hfs->overflow, error))
        return FALSE;
    for (guint i = 0; i < hfs->overflow.records->len; i++) {
        HfsRecord *record = hfs->overflow.records->pdata[i];
        if (record->key_size <= EXTENTS_KEY || record->size < HFS_EXTENTS_SIZE)
            return hfs_damaged(error, "a record of extents is too short");
        const gint64 key =
            further_key(hfs_get(record->key + KEY_FILE, 4), (guint8)record->key[KEY_FORK],
                        hfs_get(record->key + KEY_BLOCK, 2));
        g_hash_table_insert(hfs->further, g_memdup2(&key, sizeof key), record);
    }
    return TRUE;
}

static gboolean is_whole(const HfsRecord *record)
{
    const guint8 type = hfs_record_type(record);
    if ((guchar)*record->key < KEY_NAME ||
        KEY_NAME + hfs_record_name(record).length > (guchar)*record->key)
        return FALSE;
    if (type != RECORD_FOLDER && type != RECORD_FILE)
        return TRUE;
    return hfs_record_name(record).length > 0 &&
           record->size >= (type == RECORD_FILE ? FILE_RECORD_SIZE : FOLDER_RECORD_SIZE);
}

static gboolean read_catalog(Hfs *hfs, GError **error)
{
    g_autoptr(ItemStream) file = stream_of(hfs, HFS_CATALOG_ID, 0, hfs->mdb + MDB_CATALOG_FILE + 4);
    if (!btree_read(file, 2 * MOST_ITEMS + 2, &hfs->catalog, error))
        return FALSE;
    for (guint i = 0; i < hfs->catalog.records->len; i++)
        if (!is_whole(hfs->catalog.records->pdata[i]))
            return hfs_damaged(error, "a record of the catalog is too short");
    return TRUE;
}

static gboolean read_mdb(Hfs *hfs, GError **error)
{
    if (hfs->size < HFS_MDB_AT + HFS_SECTOR ||
        !fd_read_at(hfs->fd, hfs->mdb, HFS_SECTOR, hfs->start + HFS_MDB_AT))
        return hfs_damaged(error, "the image ends too soon");
    if (memcmp(hfs->mdb, "\xd2\xd7", 2) == 0)
        return fail(error, EOPNOTSUPP, "this is an MFS volume, and savefs reads only classic HFS");
    if (memcmp(hfs->mdb, "H+", 2) == 0 || memcmp(hfs->mdb, "HX", 2) == 0 ||
        (memcmp(hfs->mdb, "BD", 2) == 0 && memcmp(hfs->mdb + MDB_EMBEDDED, "H+", 2) == 0))
        return fail(error, EOPNOTSUPP,
                    "this is an HFS+ volume (Mac OS Extended), and savefs reads only classic HFS");
    if (memcmp(hfs->mdb, "BD", 2) != 0)
        return fail(error, EOPNOTSUPP, "the disk image holds no HFS volume");
    hfs->blocks = hfs_get(hfs->mdb + MDB_BLOCKS, 2);
    hfs->block_size = hfs_get(hfs->mdb + MDB_BLOCK_SIZE, 4);
    return (hfs->block_size > 0 && hfs->block_size % HFS_SECTOR == 0) ||
           hfs_damaged(error, "its block size is impossible");
}

Hfs *hfs_open(int fd, guint64 start, guint64 size, GError **error)
{
    g_autoptr(Hfs) hfs = g_new(Hfs, 1);
    *hfs = (Hfs){fd, start, size,
                 .further = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                 .paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return read_mdb(hfs, error) && read_overflow(hfs, error) && read_catalog(hfs, error)
               ? g_steal_pointer(&hfs)
               : NULL;
}

void hfs_close(Hfs *hfs)
{
    g_hash_table_unref(hfs->further);
    g_hash_table_unref(hfs->paths);
    btree_clear(&hfs->overflow);
    btree_clear(&hfs->catalog);
    g_free(hfs);
}

static char *path_of(GHashTable *folders, const HfsRecord *record, GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (const HfsRecord *at = record; !at || hfs_record_id(at) != HFS_ROOT_ID;
         at = g_hash_table_lookup(folders, GUINT_TO_POINTER(hfs_record_parent(at)))) {
        if (!at || path->len > 4 * LONGEST_ITEM_PATH) {
            hfs_damaged(error,
                        at ? "there is a loop among its folders" : "a file's folder is missing");
            return NULL;
        }
        g_autofree char *name = hfs_name_shown(hfs_record_name(at));
        g_string_prepend(g_string_prepend(path, path->len ? "/" : ""), name);
    }
    return g_string_free(g_steal_pointer(&path), FALSE);
}

static void offer(const HfsRecord *record, char *path, GHashTable *items, GHashTable *left_out)
{
    const char *data = record->data;
    ContainerItem item = {path, S_IFDIR | 0755,
                          .mtime = time_of_date(hfs_get(data + FOLDER_MODIFIED, 4))};
    char stamp[sizeof "ffffffff ffffffff ffffffff"];
    if (hfs_record_type(record) == RECORD_FILE) {
        g_snprintf(stamp, sizeof stamp, "%x %x %x", hfs_record_id(record),
                   hfs_get(data + HFS_DATA.extents, 4), hfs_get(data + FILE_MODIFIED, 4));
        item = (ContainerItem){path, S_IFREG | (data[FILE_FLAGS] & FILE_LOCKED ? 0444 : 0644),
                               hfs_get(data + HFS_DATA.size, 4),
                               time_of_date(hfs_get(data + FILE_MODIFIED, 4)), .stamp = stamp};
        memcpy(item.codes, data + FILE_INFO, sizeof item.codes);
    }
    items_offer(items, &item, NULL, left_out);
}

gboolean hfs_list(Hfs *hfs, const char *above, GHashTable *items, GHashTable *left_out,
                  GError **error)
{
    const GPtrArray *records = hfs->catalog.records;
    g_autoptr(GHashTable) folders = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < records->len; i++)
        if (hfs_record_type(records->pdata[i]) == RECORD_FOLDER)
            g_hash_table_insert(folders, GUINT_TO_POINTER(hfs_record_id(records->pdata[i])),
                                records->pdata[i]);
    HfsRecord *root = g_hash_table_lookup(folders, GUINT_TO_POINTER(HFS_ROOT_ID));
    if (!root)
        return hfs_damaged(error, "it has no root folder");
    g_hash_table_insert(hfs->paths, g_strdup(""), root);
    for (guint i = 0; i < records->len; i++) {
        HfsRecord *record = records->pdata[i];
        const guint8 type = hfs_record_type(record);
        if ((type != RECORD_FOLDER && type != RECORD_FILE) || hfs_record_id(record) == HFS_ROOT_ID)
            continue;
        char *path = path_of(folders, record, error);
        if (!path)
            return FALSE;
        g_autofree char *whole = path_join(above, path);
        g_hash_table_insert(hfs->paths, path, record);
        offer(record, whole, items, left_out);
    }
    return TRUE;
}
