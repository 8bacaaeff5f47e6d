#include "fs/source/container/hfs/edit.h"

#include "formats/layers/mac/apple.h"
#include "fs/os/clock.h"
#include "fs/os/exchange.h"
#include "fs/source/container/hfs/catalog.h"
#include "fs/source/container/hfs/names.h"
#include "fs/source/container/hfs/resources.h"
#include "fs/source/container/kinds/kind.h"

enum {
    FINDER_HAS_SEEN = 0x0100, /* without this flag, the Finder finds a place for the icon */
};

#define LOCKED "the file is locked on the Mac"

/* A resource fork that is being changed. */
typedef struct {
    ResourceFork fork;
    GPtrArray *borrowed; /* the GBytes that it points into */
} OpenFork;

typedef struct {
    HfsPlan *plan;
    GHashTable *forks; /* from a file's path to its OpenFork */
    GPtrArray *taken;  /* the HfsRecords that have left the catalog */
    GError **error;
} Editor;

static void open_fork_free(OpenFork *open)
{
    resource_fork_clear(&open->fork);
    g_ptr_array_unref(open->borrowed);
    g_free(open);
}

static HfsRecord *record_at(const Editor *editor, const char *path)
{
    return g_hash_table_lookup(editor->plan->hfs->paths, path);
}

static HfsRecord *folder_of(const Editor *editor, const char *path)
{
    const char *name = NULL;
    g_autofree char *above = path_split(path, &name);
    HfsRecord *folder = record_at(editor, above);
    return folder && hfs_record_type(folder) == RECORD_FOLDER ? folder : NULL;
}

static gboolean is_resource_path(const char *path)
{
    g_auto(ResourcePath) parts = {0};
    return !resource_path_read(path, &parts, NULL) || parts.reach != REACHES_NOTHING;
}

static OpenFork *open_fork(const Editor *editor, const char *file)
{
    OpenFork *open = g_hash_table_lookup(editor->forks, file);
    if (open)
        return open;
    open = g_new0(OpenFork, 1);
    open->borrowed = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_hash_table_insert(editor->forks, g_strdup(file), open);
    GBytes *bytes =
        hfs_resources_open(editor->plan->hfs, record_at(editor, file), &open->fork, editor->error);
    if (bytes)
        g_ptr_array_add(open->borrowed, bytes);
    return bytes ? open : NULL;
}

static gboolean set_resource_data(const Editor *editor, const OpenFork *open, Resource *resource,
                                  const char *content)
{
    g_auto(Fd) fd = content_open(content);
    GBytes *bytes = fd >= 0 ? fd_read(fd, 0, LARGEST_RESOURCE_FORK + 1) : NULL;
    if (!bytes)
        return fail_with_errno(editor->error, "cannot read the new content");
    g_ptr_array_add(open->borrowed, bytes);
    resource_set_data(resource, bytes_of_gbytes(bytes));
    return TRUE;
}

/* The folders around a resource are only implied. A resource is renamed only within its fork. */
static gboolean change_resource(const Editor *editor, const ContainerChange *change)
{
    g_auto(ResourcePath) from = {0};
    g_auto(ResourcePath) to = {0};
    if ((change->before && !resource_path_read(change->before->path, &from, editor->error)) ||
        (change->after && !resource_path_read(change->after->path, &to, editor->error)))
        return FALSE;
    if (MAX(from.reach, to.reach) < REACHES_RESOURCE)
        return TRUE;
    OpenFork *open = open_fork(editor, to.file ? to.file : from.file);
    if (!open)
        return FALSE;
    GArray *all = open->fork.resources;
    Resource *resource = from.file ? resource_fork_find(&open->fork, from.type, from.id) : NULL;
    const Resource *rival = to.file ? resource_fork_find(&open->fork, to.type, to.id) : NULL;
    if ((from.file && !resource) || (rival && rival != resource))
        return fail(editor->error, EAGAIN, KEEPS_CHANGING);
    if (!to.file)
        return g_array_remove_index(all, (guint)(resource - &g_array_index(all, Resource, 0))) !=
               NULL;
    if (!resource)
        resource = &g_array_index(g_array_append_val(all, ((Resource){.data = {"", 0}})), Resource,
                                  all->len - 1);
    memcpy(resource->type, to.type, RESOURCE_TYPE_SIZE);
    resource->id = to.id;
    return !change->content || set_resource_data(editor, open, resource, change->content);
}

/* With its last resource, a file loses the fork. */
static gboolean close_forks(const Editor *editor)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(editor->forks), (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next) {
        const OpenFork *open = g_hash_table_lookup(editor->forks, path->data);
        HfsRecord *file = record_at(editor, path->data);
        g_autoptr(GBytes) bytes =
            open->fork.resources->len ? resource_fork_print(&open->fork) : g_bytes_new(NULL, 0);
        if (file->data[FILE_FLAGS] & FILE_LOCKED)
            return fail(editor->error, EACCES, LOCKED);
        if (!bytes)
            return fail(editor->error, EFBIG,
                        "a file can have only 16 MiB of resources, and about 2,700");
        if (!hfs_plan_fork(editor->plan, file, HFS_RESOURCES, (HfsContent){bytes}, editor->error))
            return FALSE;
        hfs_put(file->data + FILE_MODIFIED, 4, hfs_date_of(clock_date()));
    }
    return TRUE;
}

static gboolean is_as_expected(const Editor *editor, const ContainerChange *change)
{
    const ContainerItem *before = change->before;
    const HfsRecord *record = record_at(editor, before->path);
    if (!record || (hfs_record_type(record) == RECORD_FOLDER) != S_ISDIR(before->mode) ||
        !folder_of(editor, before->path))
        return fail(editor->error, EAGAIN, KEEPS_CHANGING);
    if (!before->digest || S_ISDIR(before->mode) || (change->after && !change->content))
        return TRUE;
    g_autoptr(ItemStream) stream = hfs_fork_start(editor->plan->hfs, record, HFS_DATA);
    g_autofree char *digest =
        item_stream_copy(stream, hfs_get(record->data + HFS_DATA.size, 4), -1, editor->error);
    return digest &&
           (g_str_equal(digest, before->digest) || fail(editor->error, EAGAIN, KEEPS_CHANGING));
}

static gboolean take_on_traits(const Editor *editor, HfsRecord *file, GBytes *traits)
{
    const Bytes all = bytes_of_gbytes(traits);
    const Bytes info =
        apple_has_table(all, APPLE_DOUBLE) ? apple_find(all, APPLE_FINDER_INFO) : (Bytes){0};
    if (info.length != FINDER_INFO_SIZE)
        return TRUE;
    memcpy(file->data + FILE_INFO, info.data, info.length / 2);
    memcpy(file->data + FILE_MORE_INFO, info.data + info.length / 2, info.length / 2);
    hfs_put(file->data + FILE_FINDER_FLAGS, 2,
            hfs_get(file->data + FILE_FINDER_FLAGS, 2) & ~(guint32)FINDER_HAS_SEEN);
    hfs_put(file->data + FILE_ICON_PLACE, 4, 0);
    const Bytes resources = apple_find(all, APPLE_RESOURCE);
    g_autoptr(GBytes) fork = g_bytes_new(resources.data, resources.length);
    return hfs_plan_fork(editor->plan, file, HFS_RESOURCES, (HfsContent){fork}, editor->error);
}

static gboolean change_file(const Editor *editor, HfsRecord *file, const ContainerChange *change)
{
    const ContainerItem *before = change->before;
    const ContainerItem *after = change->after;
    char *flags = file->data + FILE_FLAGS;
    const gboolean was_locked = *flags & FILE_LOCKED;
    if (!before || before->mode != after->mode)
        *flags = (char)(after->mode & S_IWUSR ? *flags & ~FILE_LOCKED : *flags | FILE_LOCKED);
    if (was_locked && (*flags & FILE_LOCKED) && change->content)
        return fail(editor->error, EACCES, LOCKED);
    if (!before)
        memcpy(file->data + FILE_INFO, NO_FINDER_CODE NO_FINDER_CODE, sizeof after->codes);
    if (change->traits && !take_on_traits(editor, file, change->traits))
        return FALSE;
    for (gsize at = 0; at < sizeof after->codes; at += FINDER_CODE_SIZE)
        if (memcmp(after->codes + at, before ? before->codes + at : "\0\0\0", FINDER_CODE_SIZE) !=
            0)
            memcpy(file->data + FILE_INFO + at, after->codes + at, FINDER_CODE_SIZE);
    g_hash_table_add(editor->plan->changed, file);
    if (!change->content)
        return TRUE;
    hfs_put(file->data + FILE_MODIFIED, 4, hfs_date_of(after->mtime));
    return hfs_plan_fork(editor->plan, file, HFS_DATA,
                         (HfsContent){NULL, change->content, after->size}, editor->error);
}

static gboolean gets_new_place(const ContainerChange *change)
{
    return !change->before || !change->after ||
           !g_str_equal(change->before->path, change->after->path);
}

/* Takes the record out of the catalog, or makes one. */
static HfsRecord *pick_up(const Editor *editor, const ContainerChange *change)
{
    const ContainerItem *item = change->before ? change->before : change->after;
    if (!S_ISDIR(item->mode) && !S_ISREG(item->mode)) {
        fail(editor->error, EPERM, "a Mac's disk holds only files and folders");
        return NULL;
    }
    HfsRecord *record = change->before
                            ? hfs_catalog_take(editor->plan, record_at(editor, item->path),
                                               folder_of(editor, item->path))
                            : hfs_catalog_make(editor->plan, S_ISDIR(item->mode),
                                               hfs_date_of(item->mtime), editor->error);
    if (record)
        g_ptr_array_add(editor->taken, record);
    return record;
}

/* A name that stays keeps its bytes, even if no new one could be like it. */
static HfsRecord *set_down(const Editor *editor, const HfsRecord *record, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const Bytes old = hfs_record_name(record);
    g_autofree char *old_name = hfs_name_shown(old);
    g_autoptr(GString) stored = g_str_equal(old_name, name) && old.length <= HFS_LONGEST_NAME
                                    ? g_string_new_len(old.data, (gssize)old.length)
                                    : hfs_name_stored(name, HFS_LONGEST_NAME, editor->error);
    HfsRecord *folder = folder_of(editor, path);
    if (stored && !folder)
        fail(editor->error, EAGAIN, KEEPS_CHANGING);
    HfsRecord *placed = stored && folder ? hfs_catalog_put(editor->plan, record, folder,
                                                           bytes_of_string(stored), editor->error)
                                         : NULL;
    if (placed)
        g_hash_table_insert(editor->plan->hfs->paths, g_strdup(path), placed);
    return placed;
}

/* All records leave their places before any gets a new one, so two can change names. */
static gboolean change_catalog(const Editor *editor, const GPtrArray *changes)
{
    g_autofree HfsRecord **records = g_new0(HfsRecord *, changes->len + 1);
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = changes->pdata[i];
        if (change->before && !is_as_expected(editor, change))
            return FALSE;
        records[i] = gets_new_place(change) ? pick_up(editor, change)
                                            : record_at(editor, change->before->path);
        if (!records[i])
            return FALSE;
    }
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = changes->pdata[i];
        if (change->before && gets_new_place(change))
            g_hash_table_remove(editor->plan->hfs->paths, change->before->path);
        if (!change->after && !hfs_catalog_discard(editor->plan, records[i], editor->error))
            return FALSE;
    }
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = changes->pdata[i];
        if (!change->after)
            continue;
        HfsRecord *record =
            gets_new_place(change) ? set_down(editor, records[i], change->after->path) : records[i];
        if (!record ||
            (hfs_record_type(record) == RECORD_FILE && !change_file(editor, record, change)))
            return FALSE;
    }
    return TRUE;
}

static gboolean edit(const Editor *editor, const GArray *changes)
{
    g_autoptr(GPtrArray) of_catalog = g_ptr_array_new();
    for (guint i = 0; i < changes->len; i++)
        if (!is_resource_path(change_path(change_at(changes, i))))
            g_ptr_array_add(of_catalog, change_at(changes, i));
    if (!hfs_catalog_check_order(editor->plan->hfs, editor->error) ||
        !change_catalog(editor, of_catalog))
        return FALSE;
    for (guint i = 0; i < changes->len; i++)
        if (is_resource_path(change_path(change_at(changes, i))) &&
            !change_resource(editor, change_at(changes, i)))
            return FALSE;
    return close_forks(editor) && hfs_plan_finish(editor->plan, editor->error);
}

HfsPlan *hfs_edit(Hfs *hfs, const GArray *changes, gboolean for_copy, GError **error)
{
    g_autoptr(HfsPlan) plan = hfs_plan_new(hfs, for_copy, error);
    g_autoptr(GHashTable) forks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)open_fork_free);
    g_autoptr(GPtrArray) taken = g_ptr_array_new_with_free_func(g_free);
    return plan && edit(&(Editor){plan, forks, taken, error}, changes) ? g_steal_pointer(&plan)
                                                                       : NULL;
}

gboolean hfs_admits(const Hfs *hfs, const char *path, mode_t type, GError **error)
{
    g_auto(ResourcePath) parts = {0};
    if (!resource_path_read(path, &parts, error))
        return FALSE;
    if (type && !S_ISDIR(type) && !S_ISREG(type))
        return fail(error, EPERM, "a Mac's disk holds only files and folders");
    if (parts.reach == REACHES_NOTHING) {
        g_autofree char *name = g_path_get_basename(path);
        g_autoptr(GString) stored = hfs_name_stored(name, HFS_LONGEST_NAME, error);
        return stored != NULL;
    }
    const HfsRecord *file = parts.file ? g_hash_table_lookup(hfs->paths, parts.file) : NULL;
    if (type && S_ISREG(type) != (parts.reach == REACHES_RESOURCE))
        return fail(error, EPERM, "a resource is a file " RESOURCES_NAME "/NAME/TYPE/ID");
    return (file && hfs_record_type(file) == RECORD_FILE) ||
           fail(error, ENOENT, "no file of that name lies beside " RESOURCES_NAME);
}
