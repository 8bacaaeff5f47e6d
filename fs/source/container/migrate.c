#include "fs/source/container/migrate.h"

#include "fs/os/temporary.h"
#include "fs/source/container/home.h"

#define MANIFEST_NAME "manifest"
#define REMOVALS_NAME "journal" /* without it, the copy has no edits */

/* Each item as it was when the copy and the container last agreed on it. Its index is the ctime of
 * its copy. */
typedef struct {
    GHashTable *items;
    char *stamp;
} Manifest;

typedef struct {
    int home;
    Manifest manifest;
    GHashTable *present;  /* the set of the paths in the copy */
    gboolean is_original; /* some file of it has the ctime that it had, so it is no copy itself */
    GArray *changes;
    GError **error;
} Migration;

gboolean home_has_unmigrated_edits(int home)
{
    return faccessat(home, REMOVALS_NAME, F_OK, 0) == 0;
}

static Manifest read_manifest(int home)
{
    Manifest manifest = {items_new()};
    g_autoptr(GBytes) bytes = file_read(home, MANIFEST_NAME, G_MAXINT32);
    if (!bytes)
        return manifest;
    g_autoptr(GVariant) all = variant_little_endian(
        g_variant_new_from_bytes(G_VARIANT_TYPE("(ssa(ayutxxssay))"), bytes, FALSE));
    g_autoptr(GVariantIter) each = NULL;
    g_variant_get(all, "(&ssa(ayutxxssay))", NULL, &manifest.stamp, &each);
    ContainerItem item = {0};
    while (g_variant_iter_next(each, "(^&ayutxx&s&s^&ay)", &item.path, &item.mode, &item.size,
                               &item.mtime, &item.index, &item.digest, NULL, NULL))
        items_put(manifest.items, &item);
    return manifest;
}

static gboolean find_edit(Migration *migration, const char *path, const char *whole,
                          const struct stat *status)
{
    const ContainerItem *before = g_hash_table_lookup(migration->manifest.items, path);
    ContainerItem after = {(char *)path, status->st_mode & (S_IFMT | 0777),
                           (guint64)status->st_size, timespec_to_ns(status->st_mtim)};
    const gboolean untouched = before &&
                               before->index == (guint64)timespec_to_ns(status->st_ctim) &&
                               before->size == after.size && before->mtime == after.mtime;
    migration->is_original |= untouched;
    g_autofree char *digest = S_ISDIR(after.mode) || untouched ? NULL : content_hash_at(whole);
    if (!digest && !S_ISDIR(after.mode) && !untouched)
        return fail_with_errno(migration->error, "cannot read its copy of %s", path);
    if (before && (before->mode & S_IFMT) != (after.mode & S_IFMT))
        changes_add(migration->changes, g_steal_pointer(&before), NULL, NULL);
    const gboolean written = digest && (!before || !g_str_equal(digest, before->digest));
    after.digest = digest;
    if (written || !before || before->mode != after.mode)
        changes_add(migration->changes, before, &after, written ? whole : NULL);
    return TRUE;
}

static gboolean find_edits(Migration *migration, const char *path)
{
    g_autofree char *home = fd_path(migration->home);
    g_autofree char *whole = g_build_filename(home, HOME_WORK_NAME, path, NULL);
    struct stat status;
    if (lstat(whole, &status) != 0)
        return fail_with_errno(migration->error, "cannot read its copy of %s", path);
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISLNK(status.st_mode))
        return TRUE;
    g_hash_table_add(migration->present, g_strdup(path));
    if (*path && !find_edit(migration, path, whole, &status))
        return FALSE;
    g_auto(Fd) dir = S_ISDIR(status.st_mode) ? open(whole, O_PATH | O_CLOEXEC) : -1;
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *inner = path_join(path, names->pdata[i]);
        if (!item_path_is_ours(inner) && !find_edits(migration, inner))
            return FALSE;
    }
    return names || !S_ISDIR(status.st_mode) ||
           fail_with_errno(migration->error, "cannot read its copy of %s/", path);
}

/* A file that is missing counts as removed only if it, or a folder above it, is noted as such. */
static void find_removals(const Migration *migration)
{
    g_autoptr(GHashTable) removed = paths_read(migration->home, REMOVALS_NAME);
    g_autoptr(GPtrArray) items = items_sorted(migration->manifest.items);
    for (guint i = 0; i < items->len; i++) {
        const ContainerItem *item = items->pdata[i];
        const char *name = NULL;
        g_autofree char *above = path_split(item->path, &name);
        if (g_hash_table_contains(removed, above))
            g_hash_table_add(removed, g_strdup(item->path));
        if (g_hash_table_contains(removed, item->path) &&
            !g_hash_table_contains(migration->present, item->path))
            changes_add(migration->changes, item, NULL, NULL);
    }
}

/* By its stamp; or, if the folder was copied along with it, by its sizes and the entries that are
 * to change. */
static gboolean is_same_archive(const Migration *migration, const Listing *listing)
{
    const struct stat *status = &listing->status;
    g_autofree char *size = g_strdup_printf("%" G_GINT64_FORMAT " ", (gint64)status->st_size);
    g_autofree char *stamp =
        g_strdup_printf("%s%" G_GINT64_FORMAT " %" G_GINT64_FORMAT, size,
                        timespec_to_ns(status->st_mtim), timespec_to_ns(status->st_ctim));
    if (g_strcmp0(stamp, migration->manifest.stamp) == 0)
        return TRUE;
    gboolean same = !migration->is_original && migration->manifest.stamp &&
                    g_str_has_prefix(migration->manifest.stamp, size);
    for (guint i = 0; same && i < migration->changes->len; i++) {
        const ContainerItem *before = change_at(migration->changes, i)->before;
        same = !before || S_ISDIR(before->mode) ||
               listing_holds(listing, before->path, before->digest);
    }
    return same;
}

static gboolean move_edits(int home, const Listing *listing, Journal *journal, GError **error)
{
    g_autoptr(GHashTable) present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) changes = changes_new();
    Migration migration = {home, read_manifest(home), present, FALSE, changes, error};
    gboolean moved = find_edits(&migration, "");
    find_removals(&migration);
    changes_sort(changes);
    moved = moved && (changes->len == 0 ||
                      (journal_add(journal, is_same_archive(&migration, listing) ? listing : NULL,
                                   changes, error) &&
                       journal_sync(journal, error)));
    g_hash_table_unref(migration.manifest.items);
    g_free(migration.manifest.stamp);
    return moved &&
           (unlinkat(home, REMOVALS_NAME, 0) == 0 || fail_with_errno(error, "cannot write")) &&
           dir_commit(home, error);
}

gboolean home_migrate(int home, const Listing *listing, Journal *journal, GError **error)
{
    if (home_has_unmigrated_edits(home) && listing->kind->rewrite &&
        !move_edits(home, listing, journal, error))
        return FALSE;
    g_auto(Fd) work = dir_open(home, HOME_WORK_NAME, 0);
    g_autoptr(GPtrArray) names = work >= 0 ? dir_list(work) : NULL;
    for (guint i = 0; names && i < names->len; i++)
        if (!g_str_equal(names->pdata[i], STORED_GIT_NAME))
            remove_tree(work, names->pdata[i]);
    unlinkat(home, MANIFEST_NAME, 0);
    return TRUE;
}
