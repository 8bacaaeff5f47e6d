#include "fs/source/container/hfs/write.h"

#include "fs/os/clock.h"
#include "fs/source/container/kinds/changes.h"

enum {
    PART_SIZE = 64 << 10,
    SPARE_NODES = 8, /* so that the Mac can split a node on each level */
};

/* Some blocks, and their content. Zeros follow that. */
typedef struct {
    GArray *extents;
    GBytes *bytes;
    char *path;
    guint64 size;
} Fill;

static void fill_free(Fill *fill)
{
    g_array_unref(fill->extents);
    g_clear_pointer(&fill->bytes, g_bytes_unref);
    g_free(fill->path);
    g_free(fill);
}

static void add_fill(const HfsPlan *plan, GArray *extents, HfsContent content)
{
    Fill *fill = g_new(Fill, 1);
    *fill = (Fill){g_array_ref(extents), content.bytes ? g_bytes_ref(content.bytes) : NULL,
                   g_strdup(content.path),
                   content.bytes ? g_bytes_get_size(content.bytes) : content.size};
    g_ptr_array_add(plan->fills, fill);
}

HfsPlan *hfs_plan_new(Hfs *hfs, gboolean for_copy, GError **error)
{
    g_autoptr(HfsPlan) plan = g_new0(HfsPlan, 1);
    plan->hfs = hfs;
    plan->fills = g_ptr_array_new_with_free_func((GDestroyNotify)fill_free);
    plan->changed = g_hash_table_new(NULL, NULL);
    memcpy(plan->mdb, hfs->mdb, sizeof plan->mdb);
    if (hfs_get(hfs->mdb + MDB_ATTRIBUTES, 2) & VOLUME_LOCKED) {
        fail(error, EACCES, "the volume is locked on the Mac");
        return NULL;
    }
    return hfs_space_read(&plan->space, hfs, for_copy, error) ? g_steal_pointer(&plan) : NULL;
}

void hfs_plan_free(HfsPlan *plan)
{
    g_ptr_array_unref(plan->fills);
    g_hash_table_unref(plan->changed);
    g_free(plan);
}

static guint64 overflow_order(const HfsRecord *record)
{
    return (guint64)hfs_get(record->key + KEY_FILE, 4) << 24 |
           (guint64)(guchar)record->key[KEY_FORK] << 16 | hfs_get(record->key + KEY_BLOCK, 2);
}

static gint compare_overflow(gconstpointer a, gconstpointer b)
{
    const guint64 first = overflow_order(*(const HfsRecord *const *)a);
    const guint64 second = overflow_order(*(const HfsRecord *const *)b);
    return (first > second) - (first < second);
}

static gboolean is_of_fork(const HfsRecord *record, guint32 id, guint8 fork)
{
    return hfs_get(record->key + KEY_FILE, 4) == id && (guint8)record->key[KEY_FORK] == fork;
}

static gboolean leads_to(gpointer key, gpointer record, gpointer gone)
{
    return record == gone;
}

static void drop_overflow(HfsPlan *plan, guint32 id, guint8 fork)
{
    GPtrArray *records = plan->hfs->overflow.records;
    for (guint i = records->len; i-- > 0;) {
        if (!is_of_fork(records->pdata[i], id, fork))
            continue;
        g_hash_table_foreach_remove(plan->hfs->further, leads_to, records->pdata[i]);
        g_ptr_array_remove_index(records, i);
        plan->overflow_changed = TRUE;
    }
}

/* The first three go to `first`, and the others into the tree for those. */
static void set_extents(HfsPlan *plan, guint32 id, guint8 fork, char *first, const GArray *extents)
{
    char *three = memset(first, 0, HFS_EXTENTS_SIZE);
    drop_overflow(plan, id, fork);
    for (guint i = 0, block = 0; i < extents->len; i++) {
        const HfsExtent extent = g_array_index(extents, HfsExtent, i);
        if (i > 0 && i % HFS_EXTENTS == 0) {
            char key[1 + EXTENTS_KEY] = {EXTENTS_KEY, (char)fork};
            hfs_put(key + KEY_FILE, 4, id);
            hfs_put(key + KEY_BLOCK, 2, block);
            HfsRecord *record = hfs_record_new(key, HFS_EXTENTS_SIZE);
            g_ptr_array_add(plan->hfs->overflow.records, record);
            plan->overflow_changed = TRUE;
            three = record->data;
        }
        hfs_put(three + 4 * (gsize)(i % HFS_EXTENTS), 4, extent.start << 16 | extent.count);
        block += extent.count;
    }
}

static guint64 blocks_for(const Hfs *hfs, guint64 size)
{
    return (size + hfs->block_size - 1) / hfs->block_size;
}

gboolean hfs_plan_fork(HfsPlan *plan, HfsRecord *file, HfsFork fork, HfsContent content,
                       GError **error)
{
    const Hfs *hfs = plan->hfs;
    const guint32 id = hfs_record_id(file);
    const guint64 size = content.bytes ? g_bytes_get_size(content.bytes) : content.size;
    const guint64 blocks = blocks_for(hfs, size);
    g_autoptr(GArray) old = hfs_extents(hfs, id, fork.mark, file->data + fork.extents);
    g_autoptr(GArray) new = g_array_new(FALSE, FALSE, sizeof(HfsExtent));
    hfs_space_give_back(&plan->space, old);
    if (!hfs_space_take(&plan->space, blocks, new, error))
        return FALSE;
    if (blocks * hfs->block_size > G_MAXINT32)
        return fail(error, EFBIG, "a Mac's file must be smaller than 2 GiB");
    set_extents(plan, id, fork.mark, file->data + fork.extents, new);
    hfs_put(file->data + fork.size, 4, (guint32)size);
    hfs_put(file->data + fork.allocated, 4, (guint32)(blocks * hfs->block_size));
    g_hash_table_add(plan->changed, file);
    add_fill(plan, new, content);
    return TRUE;
}

/* One of the two B-trees, with its fields in the master directory block. */
typedef struct {
    const Btree *tree;
    guint32 id;
    gsize index_key;
    gsize file;
    gsize clump;
} TreePlace;

static guint64 count_blocks(const GArray *extents)
{
    guint64 blocks = 0;
    for (guint i = 0; i < extents->len; i++)
        blocks += g_array_index(extents, HfsExtent, i).count;
    return blocks;
}

/* The least size from `blocks` on, in steps of `step`, that leaves `spare` nodes free. */
static guint64 blocks_to_hold(const Hfs *hfs, TreePlace place, guint64 blocks, guint64 step,
                              guint32 spare)
{
    for (;;) {
        const guint64 total = MIN(blocks * hfs->block_size, G_MAXINT32) / HFS_SECTOR;
        const guint64 needed =
            btree_count_nodes(place.tree, place.index_key, (guint32)total) + spare;
        if (needed <= total)
            return blocks;
        blocks += (blocks_for(hfs, (needed - total) * HFS_SECTOR) + step - 1) / step * step;
    }
}

/* A tree never shrinks. It grows as the Mac would have it grow, unless the volume is nearly full.
 * In a copy of the image it stays where it is, if it can. */
static gboolean place_tree(HfsPlan *plan, TreePlace place, GError **error)
{
    const Hfs *hfs = plan->hfs;
    HfsSpace *space = &plan->space;
    g_autoptr(GArray) extents = hfs_extents(hfs, place.id, 0, plan->mdb + place.file + 4);
    const guint64 old = count_blocks(extents);
    const guint64 clump = MAX(hfs_get(plan->mdb + place.clump, 4) / hfs->block_size, 1);
    guint64 blocks = blocks_to_hold(hfs, place, old, clump, SPARE_NODES);
    if (blocks > old && 2 * blocks > hfs_space_count_free(space, space->during))
        blocks = blocks_to_hold(hfs, place, old, 1, 0);
    if (blocks * hfs->block_size > G_MAXINT32)
        return hfs_damaged(error, "a B-tree is larger than any can be");
    const gboolean must_fit_three = !space->reuses || place.id == HFS_EXTENTS_ID;
    if (!space->reuses || (must_fit_three && blocks > old && extents->len >= HFS_EXTENTS)) {
        hfs_space_give_back(space, extents);
        g_array_set_size(extents, 0);
    }
    if (!hfs_space_take(space, blocks - count_blocks(extents), extents, error))
        return FALSE;
    if (must_fit_three && extents->len > HFS_EXTENTS)
        return fail(error, ENOSPC, "the volume's free space is in too many small pieces");
    set_extents(plan, place.id, 0, plan->mdb + place.file + 4, extents);
    hfs_put(plan->mdb + place.file, 4, (guint32)(blocks * hfs->block_size));
    g_autoptr(GBytes) file =
        btree_print(place.tree, place.index_key, (guint32)(blocks * hfs->block_size / HFS_SECTOR));
    add_fill(plan, extents, (HfsContent){file});
    return TRUE;
}

gboolean hfs_plan_finish(HfsPlan *plan, GError **error)
{
    Hfs *hfs = plan->hfs;
    plan->catalog_changed |= plan->overflow_changed || g_hash_table_size(plan->changed) > 1;
    if (plan->catalog_changed &&
        !place_tree(plan,
                    (TreePlace){&hfs->catalog, HFS_CATALOG_ID, LONGEST_CATALOG_KEY,
                                MDB_CATALOG_FILE, MDB_CATALOG_CLUMP},
                    error))
        return FALSE;
    if (!plan->overflow_changed)
        return TRUE;
    g_ptr_array_sort(hfs->overflow.records, compare_overflow);
    return place_tree(plan,
                      (TreePlace){&hfs->overflow, HFS_EXTENTS_ID, EXTENTS_KEY, MDB_EXTENTS_FILE,
                                  MDB_EXTENTS_CLUMP},
                      error);
}

/* A tree mostly returns to where it was two changes ago, so what is there is not written again. */
static gboolean write_fill(const Hfs *hfs, const Fill *fill, int fd)
{
    g_auto(Fd) file = fill->path ? content_open(fill->path) : -1;
    g_autofree char *part = g_malloc(2 * (gsize)PART_SIZE);
    char *present = part + PART_SIZE;
    const guint64 end = count_blocks(fill->extents) * hfs->block_size;
    for (guint64 done = 0, at = 0; done < end;) {
        const guint64 run = hfs_locate(hfs, fill->extents, done, &at);
        const gsize count = MIN(run, PART_SIZE);
        const gsize given = MIN(count, fill->size - MIN(fill->size, done));
        memset(part + given, 0, count - given);
        if (given > 0 && fill->bytes)
            memcpy(part, bytes_of_gbytes(fill->bytes).data + done, given);
        errno = EIO;
        if (count == 0 || (given > 0 && !fill->bytes && !fd_read_at(file, part, given, done)))
            return FALSE;
        const gboolean unchanged = end > PART_SIZE && fd_read_at(fd, present, count, at) &&
                                   memcmp(part, present, count) == 0;
        if (!unchanged && !fd_write_at(fd, part, count, at))
            return FALSE;
        done += count;
    }
    return TRUE;
}

static gboolean write_mdb(const HfsPlan *plan, const char *model, const guint8 *bitmap, int fd)
{
    char mdb[HFS_SECTOR];
    memcpy(mdb, model, sizeof mdb);
    hfs_put(mdb + MDB_FREE, 2, hfs_space_count_free(&plan->space, bitmap));
    hfs_put(mdb + MDB_MODIFIED, 4, hfs_date_of(clock_date()));
    hfs_put(mdb + MDB_WRITES, 4, hfs_get(mdb + MDB_WRITES, 4) + 1);
    return fd_write_at(fd, mdb, sizeof mdb, plan->hfs->start + HFS_MDB_AT);
}

/* Repair programs find the trees by a second block, in the last sector but one. */
static gboolean write_second_mdb(const HfsPlan *plan, int fd)
{
    const Hfs *hfs = plan->hfs;
    const guint64 at = hfs->size / HFS_SECTOR * HFS_SECTOR - 2 * (guint64)HFS_SECTOR;
    char mdb[HFS_SECTOR];
    if (!plan->catalog_changed || at < hfs_block_offset(hfs, hfs->blocks) ||
        !fd_read_at(fd, mdb, sizeof mdb, hfs->start + at) || memcmp(mdb, "BD", 2) != 0)
        return TRUE;
    memcpy(mdb + MDB_EXTENTS_FILE, plan->mdb + MDB_EXTENTS_FILE, MDB_SIZE - MDB_EXTENTS_FILE);
    return fd_write_at(fd, mdb, sizeof mdb, hfs->start + at);
}

/* The free count on disk is never higher than the bitmap's. */
static gboolean take_blocks(const HfsPlan *plan, int fd)
{
    for (guint i = 0; i < plan->fills->len; i++)
        if (!write_fill(plan->hfs, plan->fills->pdata[i], fd))
            return FALSE;
    return write_mdb(plan, plan->hfs->mdb, plan->space.during, fd) &&
           hfs_space_write(&plan->space, plan->space.during, fd) && fsync(fd) == 0;
}

static gboolean free_blocks(const HfsPlan *plan, const char *mdb, const guint8 *bitmap, int fd)
{
    return hfs_space_write(&plan->space, bitmap, fd) && write_mdb(plan, mdb, bitmap, fd) &&
           fsync(fd) == 0;
}

/* The bytes within one sector whose write makes the change count. */
typedef struct {
    guint64 at;
    gsize length;
    char old[HFS_SECTOR];
    char new[HFS_SECTOR];
} Switch;

static gboolean find_switch(const HfsPlan *plan, int fd, Switch *found)
{
    const Hfs *hfs = plan->hfs;
    g_autoptr(GList) records = plan->catalog_changed ? NULL : g_hash_table_get_keys(plan->changed);
    const HfsRecord *record = records ? records->data : NULL;
    *found = (Switch){hfs->start + HFS_MDB_AT, HFS_SECTOR};
    if (record) {
        g_autoptr(GArray) extents =
            hfs_extents(hfs, HFS_CATALOG_ID, 0, hfs->mdb + MDB_CATALOG_FILE + 4);
        hfs_locate(hfs, extents, record->at, &found->at);
        found->length = record->size;
    }
    memcpy(found->new, record ? record->data : plan->mdb, found->length);
    if (!record)
        hfs_put(found->new + MDB_FREE, 2, hfs_space_count_free(&plan->space, plan->space.during));
    return fd_read_at(fd, found->old, found->length, found->at);
}

static gboolean write_switch(const Switch *one, const char *bytes, int fd)
{
    return fd_write_at(fd, bytes, one->length, one->at) && fsync(fd) == 0;
}

gboolean hfs_plan_write(HfsPlan *plan, int fd, GError **error)
{
    Switch one;
    const gboolean ready = take_blocks(plan, fd) && find_switch(plan, fd, &one);
    if (!ready || !write_switch(&one, one.new, fd)) {
        fail_with_errno(error, "cannot write the disk image");
        if (!ready || write_switch(&one, one.old, fd))
            free_blocks(plan, plan->hfs->mdb, plan->space.before, fd);
        return FALSE;
    }
    if (write_second_mdb(plan, fd) && free_blocks(plan, plan->mdb, plan->space.after, fd))
        return TRUE;
    if (plan->space.reuses)
        return fail_with_errno(error, "cannot write the disk image");
    g_message("the disk image has the change, but its old blocks may not be free: %s",
              g_strerror(errno));
    return TRUE;
}
