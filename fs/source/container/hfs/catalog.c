#include "fs/source/container/hfs/catalog.h"

#include "fs/os/clock.h"
#include "fs/source/container/hfs/names.h"

#define NO_NAME ((Bytes){"", 0})

static int compare_key(const HfsRecord *record, guint32 parent, Bytes name)
{
    const guint32 own = hfs_record_parent(record);
    if (own != parent)
        return own < parent ? -1 : 1;
    return hfs_name_compare(hfs_record_name(record), name);
}

/* The first record that does not come before such a key. */
static guint place_of(const Hfs *hfs, guint32 parent, Bytes name)
{
    guint low = 0;
    for (guint high = hfs->catalog.records->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (compare_key(hfs->catalog.records->pdata[middle], parent, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static HfsRecord *record_from(const Hfs *hfs, guint32 parent, Bytes name)
{
    const guint place = place_of(hfs, parent, name);
    return place < hfs->catalog.records->len ? hfs->catalog.records->pdata[place] : NULL;
}

HfsRecord *hfs_catalog_find(const Hfs *hfs, guint32 folder, Bytes name)
{
    HfsRecord *record = record_from(hfs, folder, name);
    return record && compare_key(record, folder, name) == 0 ? record : NULL;
}

gboolean hfs_catalog_check_order(const Hfs *hfs, GError **error)
{
    const GPtrArray *records = hfs->catalog.records;
    for (guint i = 1; i < records->len; i++)
        if (compare_key(records->pdata[i - 1], hfs_record_parent(records->pdata[i]),
                        hfs_record_name(records->pdata[i])) >= 0)
            return fail(error, EIO,
                        "the volume's catalog is out of order; repair it with Disk First Aid");
    return TRUE;
}

static HfsRecord *catalog_record_new(guint32 parent, Bytes name, gsize size)
{
    char key[1 + LONGEST_CATALOG_KEY] = {(char)(KEY_NAME + name.length)};
    hfs_put(key + KEY_PARENT, 4, parent);
    key[KEY_NAME] = (char)name.length;
    memcpy(key + KEY_NAME + 1, name.data, name.length);
    return hfs_record_new(key, size);
}

static void insert(HfsPlan *plan, HfsRecord *record)
{
    const guint place = place_of(plan->hfs, hfs_record_parent(record), hfs_record_name(record));
    g_ptr_array_insert(plan->hfs->catalog.records, (gint)place, record);
    plan->catalog_changed = TRUE;
}

static HfsRecord *extract(HfsPlan *plan, const HfsRecord *record)
{
    plan->catalog_changed = TRUE;
    return g_ptr_array_steal_index(
        plan->hfs->catalog.records,
        place_of(plan->hfs, hfs_record_parent(record), hfs_record_name(record)));
}

static void add_to(char *count, gsize size, int step)
{
    const guint32 old = hfs_get(count, size);
    hfs_put(count, size, step < 0 ? old - MIN(old, 1) : old + 1);
}

static void count(HfsPlan *plan, const HfsRecord *record, HfsRecord *folder, int step)
{
    const gboolean is_folder = hfs_record_type(record) == RECORD_FOLDER;
    add_to(folder->data + FOLDER_VALENCE, 2, step);
    hfs_put(folder->data + FOLDER_MODIFIED, 4, hfs_date_of(clock_date()));
    add_to(plan->mdb + (is_folder ? MDB_FOLDERS : MDB_FILES), 4, step);
    if (hfs_record_id(folder) == HFS_ROOT_ID)
        add_to(plan->mdb + (is_folder ? MDB_ROOT_FOLDERS : MDB_ROOT_FILES), 2, step);
}

/* The volume's own count may lag behind, if the Mac has crashed. */
static guint32 next_id(const HfsPlan *plan)
{
    const GPtrArray *records = plan->hfs->catalog.records;
    guint64 next = MAX(hfs_get(plan->mdb + MDB_NEXT_ID, 4), HFS_FIRST_USER_ID);
    for (guint i = 0; i < records->len; i++) {
        const guint8 type = hfs_record_type(records->pdata[i]);
        const guint64 id = type == RECORD_FILE || type == RECORD_FOLDER
                               ? hfs_record_id(records->pdata[i])
                               : hfs_record_parent(records->pdata[i]);
        next = MAX(next, id + 1);
    }
    return (guint32)MIN(next, G_MAXUINT32);
}

HfsRecord *hfs_catalog_make(HfsPlan *plan, gboolean is_folder, guint32 date, GError **error)
{
    const guint32 id = next_id(plan);
    if (id == G_MAXUINT32 ||
        (guint64)hfs_get(plan->mdb + MDB_FILES, 4) + hfs_get(plan->mdb + MDB_FOLDERS, 4) >=
            MOST_ITEMS) {
        fail(error, ENOSPC, "the volume can have no more files");
        return NULL;
    }
    hfs_put(plan->mdb + MDB_NEXT_ID, 4, id + 1);
    HfsRecord *record =
        catalog_record_new(0, NO_NAME, is_folder ? FOLDER_RECORD_SIZE : FILE_RECORD_SIZE);
    record->data[0] = is_folder ? RECORD_FOLDER : RECORD_FILE;
    hfs_put(record->data + (is_folder ? FOLDER_ID : FILE_ID), 4, id);
    hfs_put(record->data + (is_folder ? FOLDER_CREATED : FILE_CREATED), 4, date);
    hfs_put(record->data + (is_folder ? FOLDER_MODIFIED : FILE_MODIFIED), 4, date);
    return record;
}

HfsRecord *hfs_catalog_take(HfsPlan *plan, HfsRecord *record, HfsRecord *folder)
{
    count(plan, record, folder, -1);
    return extract(plan, record);
}

/* A thread leads from an ID to its record. Each folder has one, and a file that has an alias. */
static void renew_thread(HfsPlan *plan, const HfsRecord *record)
{
    const gboolean is_folder = hfs_record_type(record) == RECORD_FOLDER;
    const HfsRecord *old = hfs_catalog_find(plan->hfs, hfs_record_id(record), NO_NAME);
    if (!old && !is_folder)
        return;
    if (old)
        g_free(extract(plan, old));
    HfsRecord *thread = catalog_record_new(hfs_record_id(record), NO_NAME, THREAD_RECORD_SIZE);
    thread->data[0] = is_folder ? RECORD_FOLDER_THREAD : RECORD_FILE_THREAD;
    hfs_put(thread->data + THREAD_PARENT, 4, hfs_record_parent(record));
    memcpy(thread->data + THREAD_NAME, record->key + KEY_NAME, 1 + hfs_record_name(record).length);
    insert(plan, thread);
}

HfsRecord *hfs_catalog_put(HfsPlan *plan, const HfsRecord *record, HfsRecord *folder, Bytes name,
                           GError **error)
{
    if (hfs_catalog_find(plan->hfs, hfs_record_id(folder), name)) {
        fail(error, EEXIST, "the Mac takes this name for another one in its folder");
        return NULL;
    }
    if (hfs_get(folder->data + FOLDER_VALENCE, 2) >= G_MAXINT16) {
        fail(error, ENOSPC, "a Mac's folder can have no more than %d names", G_MAXINT16);
        return NULL;
    }
    const gsize size =
        hfs_record_type(record) == RECORD_FILE ? FILE_RECORD_SIZE : FOLDER_RECORD_SIZE;
    HfsRecord *placed = catalog_record_new(hfs_record_id(folder), name, size);
    memcpy(placed->data, record->data, size);
    insert(plan, placed);
    renew_thread(plan, placed);
    count(plan, placed, folder, 1);
    return placed;
}

gboolean hfs_catalog_discard(HfsPlan *plan, HfsRecord *record, GError **error)
{
    const guint32 id = hfs_record_id(record);
    const HfsRecord *thread = hfs_catalog_find(plan->hfs, id, NO_NAME);
    if (thread)
        g_free(extract(plan, thread));
    if (hfs_record_type(record) == RECORD_FILE)
        return hfs_plan_fork(plan, record, HFS_DATA, (HfsContent){0}, error) &&
               hfs_plan_fork(plan, record, HFS_RESOURCES, (HfsContent){0}, error);
    if (hfs_get(plan->mdb + MDB_SYSTEM_FOLDER, 4) == id)
        hfs_put(plan->mdb + MDB_SYSTEM_FOLDER, 4, 0);
    const HfsRecord *next = record_from(plan->hfs, id, NO_NAME);
    return !next || hfs_record_parent(next) != id ||
           fail(error, ENOTEMPTY, "the folder has files that savefs does not show");
}
