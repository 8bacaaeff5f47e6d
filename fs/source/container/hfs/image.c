/* Disk images. The first HFS volume is the root, and each further one a folder in that. */
#include <sys/file.h>

#include "fs/os/exchange.h"
#include "fs/os/writers.h"
#include "fs/source/container/hfs/catalog.h"
#include "fs/source/container/hfs/edit.h"
#include "fs/source/container/hfs/names.h"
#include "fs/source/container/hfs/resources.h"
#include "fs/source/container/hfs/sites.h"
#include "fs/source/container/kinds/kind.h"

typedef struct {
    Site site;
    char *path;
    Hfs *hfs; /* NULL if it cannot be read */
} Volume;

static void volume_clear(Volume *volume)
{
    g_free(volume->path);
    g_clear_pointer(&volume->hfs, hfs_close);
}

static gboolean sniff(int fd)
{
    g_autoptr(GArray) sites = sites_find(fd);
    return sites->len > 0;
}

static char *path_for(guint index, GHashTable *items)
{
    GString *path = g_string_new(NULL);
    if (index > 0)
        g_string_printf(path, "Partition %u", index + 1);
    while (g_hash_table_contains(items, path->str))
        g_string_append_c(path, '+');
    return g_string_free(path, FALSE);
}

/* Writing to one of two volumes that overlap would damage the other. */
static gboolean lies_apart(const GArray *volumes, Site site, GError **error)
{
    for (guint i = 0; i < volumes->len; i++) {
        const Site other = g_array_index(volumes, Volume, i).site;
        if (site.start < other.start + other.size && other.start < site.start + site.size)
            return fail(error, EBADMSG, "it overlaps another partition");
    }
    return TRUE;
}

static gboolean list_volume(int fd, Volume *volume, GHashTable *items, GHashTable *left_out,
                            GError **error)
{
    volume->hfs = hfs_open(fd, volume->site.start, volume->site.size, error);
    if (volume->hfs && hfs_list(volume->hfs, volume->path, items, left_out, error)) {
        items_offer(items, &(ContainerItem){volume->path, S_IFDIR | 0755}, NULL, left_out);
        return TRUE;
    }
    paths_remove_below(items, volume->path);
    g_clear_pointer(&volume->hfs, hfs_close);
    return FALSE;
}

/* The reader is an array of Volumes. One that cannot be read costs only itself. */
static gpointer open_image(int fd, GHashTable *items, GHashTable *left_out, GError **error)
{
    g_autoptr(GArray) sites = sites_find(fd);
    g_autoptr(GArray) volumes = g_array_new(FALSE, FALSE, sizeof(Volume));
    g_array_set_clear_func(volumes, (GDestroyNotify)volume_clear);
    g_autoptr(GError) first = NULL;
    gboolean any = FALSE;
    for (guint i = 0; i < sites->len; i++) {
        Volume volume = {g_array_index(sites, Site, i), path_for(i, items)};
        g_autoptr(GError) trouble = NULL;
        any |= lies_apart(volumes, volume.site, &trouble) &&
               list_volume(fd, &volume, items, left_out, &trouble);
        g_array_append_val(volumes, volume);
        if (trouble)
            g_hash_table_replace(left_out, g_strdup(i ? volume.path : "Partition 1"),
                                 g_strdup(trouble->message));
        if (!first)
            first = g_steal_pointer(&trouble);
    }
    if (!any)
        fail(error, first ? first->code : EINVAL, "%s",
             first ? first->message : "this is no disk image");
    return any && items_complete(items, left_out, error) ? g_steal_pointer(&volumes) : NULL;
}

static void close_image(gpointer volumes)
{
    g_array_unref(volumes);
}

/* Sets `within` to the path in that volume. */
static const Volume *volume_of(const GArray *volumes, const char *path, const char **within)
{
    guint i = volumes->len - 1;
    while (!(*within = path_below(g_array_index(volumes, Volume, i).path, path)))
        i--;
    return &g_array_index(volumes, Volume, i);
}

static ItemStream *start(gpointer volumes, const ContainerItem *item, GError **error)
{
    const char *path = NULL;
    const Hfs *hfs = volume_of(volumes, item->path, &path)->hfs;
    const HfsRecord *file = g_hash_table_lookup(hfs->paths, path);
    g_auto(ResourcePath) parts = {0};
    if (file)
        return hfs_fork_start(hfs, file, HFS_DATA);
    return resource_path_read(path, &parts, error) ? hfs_resource_start(hfs, &parts, error) : NULL;
}

static GBytes *traits_of(gpointer volumes, const ContainerItem *item)
{
    const char *path = NULL;
    const Hfs *hfs = volume_of(volumes, item->path, &path)->hfs;
    const HfsRecord *file = g_hash_table_lookup(hfs->paths, path);
    return file ? hfs_traits(hfs, file) : NULL;
}

static gboolean require_volume(const Volume *volume, GError **error)
{
    return volume->hfs || fail(error, EROFS, "this partition cannot be read");
}

static gboolean admits(gpointer volumes, const char *path, mode_t type, GError **error)
{
    const char *within = NULL;
    const Volume *volume = volume_of(volumes, path, &within);
    return require_volume(volume, error) && hfs_admits(volume->hfs, within, type, error);
}

static void reveal(gpointer volumes, const char *folder, GHashTable *items, GHashTable *left_out)
{
    const char *within = NULL;
    const Volume *volume = volume_of(volumes, folder, &within);
    if (volume->hfs)
        hfs_resources_list(volume->hfs, volume->path, within, items, left_out);
}

static gboolean lets_go(gpointer volumes, const char *from, const char *to, GError **error)
{
    const char *old = NULL;
    const char *new = NULL;
    const Volume *volume = volume_of(volumes, from, &old);
    g_auto(ResourcePath) before = {0};
    g_auto(ResourcePath) after = {0};
    resource_path_read(old, &before, NULL);
    if (!*old || before.reach == REACHES_FOLDER)
        return fail(error, EPERM, "this is no folder on the Mac's disk");
    if (!to)
        return TRUE;
    const gboolean one_volume = volume_of(volumes, to, &new) == volume && *new;
    resource_path_read(new, &after, NULL);
    const gboolean one_fork =
        before.reach == REACHES_RESOURCE && g_strcmp0(before.file, after.file) == 0;
    return (one_volume && before.reach == after.reach &&
            (before.reach == REACHES_NOTHING || one_fork)) ||
           fail(error, EXDEV, "it can only be copied there");
}

static char *find_rival(gpointer volumes, const char *path)
{
    const char *within = NULL;
    const char *name = NULL;
    const Hfs *hfs = volume_of(volumes, path, &within)->hfs;
    g_autofree char *above = path_split(within, &name);
    const HfsRecord *folder = hfs ? g_hash_table_lookup(hfs->paths, above) : NULL;
    g_autoptr(GString) stored =
        folder && *name ? hfs_name_stored(name, HFS_LONGEST_NAME, NULL) : NULL;
    const HfsRecord *rival =
        stored ? hfs_catalog_find(hfs, hfs_record_id(folder), bytes_of_string(stored)) : NULL;
    g_autofree char *own = rival ? hfs_name_shown(hfs_record_name(rival)) : NULL;
    return own ? g_strdup_printf("%.*s%s", (int)(name - path), path, own) : NULL;
}

static gboolean in_use(const char *sign, GError **error)
{
    return fail(error, EBUSY,
                "the disk image is in use: %s; shut the Mac down, and quit the emulator", sign);
}

static gboolean is_locked(int fd)
{
    struct flock lock = {.l_type = F_WRLCK};
    if (fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
        return TRUE;
    const gboolean held = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    flock(fd, LOCK_UN);
    return held;
}

static gboolean is_unmounted(const char *mdb, GError **error)
{
    return memcmp(mdb, "BD", 2) != 0 || (hfs_get(mdb + MDB_ATTRIBUTES, 2) & VOLUME_UNMOUNTED) ||
           in_use("its volume is mounted, or the Mac crashed and must start once more", error);
}

static gboolean is_free(DirEntry file, GError **error)
{
    struct stat status;
    g_auto(Fd) fd = file_open(file.dir, file.name, &status);
    g_autoptr(GArray) sites = fd >= 0 ? sites_find(fd) : NULL;
    char mdb[HFS_SECTOR];
    if (!sites || sites->len == 0 ||
        !fd_read_at(fd, mdb, sizeof mdb, g_array_index(sites, Site, 0).start + HFS_MDB_AT))
        return fail_with_errno(error, "cannot read the disk image");
    if (is_locked(fd))
        return in_use("another program has locked it", error);
    if (!writers_exclude(fd, NULL, NULL))
        return in_use("another program has it open for writing", error);
    return is_unmounted(mdb, error);
}

/* The changes that concern one volume, with its own paths. */
static GArray *changes_within(const GArray *volumes, const Volume *volume, const GArray *changes)
{
    GArray *own = changes_new();
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        const char *within = NULL;
        if (volume_of(volumes, change_path(change), &within) != volume || !*within)
            continue;
        ContainerChange *copy = changes_add(own, change->before, change->after, change->content);
        copy->traits = change->traits ? g_bytes_ref(change->traits) : NULL;
        ContainerItem *const items[] = {copy->before, copy->after};
        for (gsize n = 0; n < G_N_ELEMENTS(items); n++)
            if (items[n] && (within = path_below(volume->path, items[n]->path)))
                memmove(items[n]->path, within, strlen(within) + 1);
    }
    return own;
}

/* The plans for the volumes that change, which those borrow. */
typedef struct {
    GArray *volumes;
    GPtrArray *plans;
} Work;

static void work_clear(Work *work)
{
    g_clear_pointer(&work->plans, g_ptr_array_unref);
    g_clear_pointer(&work->volumes, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, work_clear)

static gboolean work_plan(Work *work, int fd, const GArray *changes, gboolean for_copy,
                          GError **error)
{
    g_autoptr(GHashTable) items = items_new();
    g_autoptr(GHashTable) left_out = left_out_new();
    *work = (Work){open_image(fd, items, left_out, error),
                   g_ptr_array_new_with_free_func((GDestroyNotify)hfs_plan_free)};
    for (guint i = 0; work->volumes && i < work->volumes->len; i++) {
        const Volume *volume = &g_array_index(work->volumes, Volume, i);
        g_autoptr(GArray) own = changes_within(work->volumes, volume, changes);
        if (own->len == 0)
            continue;
        HfsPlan *plan = require_volume(volume, error) && is_unmounted(volume->hfs->mdb, error)
                            ? hfs_edit(volume->hfs, own, for_copy, error)
                            : NULL;
        if (!plan)
            return FALSE;
        if (plan->catalog_changed || g_hash_table_size(plan->changed) > 0)
            g_ptr_array_add(work->plans, plan);
        else
            hfs_plan_free(plan);
    }
    return work->volumes != NULL;
}

static gboolean work_write(const Work *work, int fd, GError **error)
{
    for (guint i = 0; i < work->plans->len; i++)
        if (!hfs_plan_write(work->plans->pdata[i], fd, error))
            return FALSE;
    return TRUE;
}

static gboolean has_stamp(int fd, const struct stat *stamp, GError **error)
{
    struct stat status;
    return (file_status(fd, "", &status) && same_stamp(&status, stamp)) ||
           fail(error, EAGAIN, KEEPS_CHANGING);
}

static gboolean change_copy(DirEntry file, int fd, const struct stat *stamp, const GArray *changes,
                            GError **error)
{
    g_auto(Work) work = {0};
    g_auto(Temporary) copy = TEMPORARY_INIT;
    if (!has_stamp(fd, stamp, error) || !work_plan(&work, fd, changes, TRUE, error))
        return FALSE;
    const Site site = g_array_index(work.volumes, Volume, 0).site;
    return work.plans->len == 0 ||
           (temporary_open(&copy, file.dir, TEMPORARY_PREFIX, error) &&
            (fd_copy_at(fd, 0, copy.fd, 0, (guint64)stamp->st_size) ||
             fail_with_errno(error, "cannot copy the disk image")) &&
            work_write(&work, copy.fd, error) &&
            (!site.disk_copy || site_renew_checksum(copy.fd, site, error)) &&
            temporary_finish(&copy, (FileAttributes){fd}, error) &&
            file_exchange(&copy, file.name, (ExchangeExpected){.stamp = stamp}, NULL, error) &&
            dir_commit(file.dir, error));
}

/* Clears `fits` if the volume has no room for the new beside the old. */
static gboolean change_in_place(DirEntry file, const struct stat *stamp, const GArray *changes,
                                gboolean *fits, GError **error)
{
    g_auto(Fd) fd = openat(file.dir, file.name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return fail_with_errno(error, "cannot open the disk image");
    /* This keeps out an emulator that starts just now, if that takes locks too. */
    if (fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 && errno == EAGAIN)
        return in_use("another program has locked it", error);
    g_auto(Work) work = {0};
    g_autoptr(GError) trouble = NULL;
    if (has_stamp(fd, stamp, &trouble) && work_plan(&work, fd, changes, FALSE, &trouble))
        return work_write(&work, fd, error);
    *fits = trouble->code != ENOSPC;
    if (*fits)
        g_propagate_error(error, g_steal_pointer(&trouble));
    return FALSE;
}

/* The image is replaced whole where no order of writes is safe: DiskCopy's checksum would be wrong
 * between any two, and a nearly full volume must use its old blocks again. So is one that has
 * another link, which may be its backup. */
static gboolean change(DirEntry file, const struct stat *stamp, const GArray *changes,
                       GError **error)
{
    struct stat status;
    g_auto(Fd) fd = file_open(file.dir, file.name, &status);
    g_autoptr(GArray) sites = fd >= 0 ? sites_find(fd) : NULL;
    if (!sites || sites->len == 0)
        return fail(error, EAGAIN, KEEPS_CHANGING);
    gboolean in_place = !g_array_index(sites, Site, 0).disk_copy && status.st_nlink <= 1;
    if (in_place && change_in_place(file, stamp, changes, &in_place, error))
        return TRUE;
    return !in_place && change_copy(file, fd, stamp, changes, error);
}

const ContainerKind IMAGE_KIND = {sniff, open_image, close_image, start,  traits_of, admits,
                                  NULL,  is_free,    change,      reveal, lets_go,   find_rival};
