#include "fs/source/container/scan.h"

typedef struct {
    char *path;
    struct stat status;
    WorkingEntry *entry; /* that it is; NULL if it is new */
} Found;

typedef struct {
    WorkingFolder *folder;
    GHashTable *touched;
    GHashTable *found;   /* by path */
    GHashTable *missing; /* the set of the entries that no Found is yet */
    GHashTable *moves;   /* from the old path of a directory to its Found */
    GError **error;
} Scan;

static void found_free(Found *found)
{
    g_free(found->path);
    g_free(found);
}

static gboolean gather(const Scan *scan, const char *path)
{
    g_autofree char *whole = path_join(scan->folder->path, path);
    struct stat status;
    if (item_path_is_ours(path) || g_hash_table_contains(scan->found, path))
        return TRUE;
    if (lstat(whole, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR ||
               fail_with_errno(scan->error, "cannot read %s", path);
    Found *found = g_memdup2(&(Found){g_strdup(path), status}, sizeof *found);
    g_hash_table_insert(scan->found, found->path, found);
    g_auto(Fd) dir = S_ISDIR(status.st_mode) ? open(whole, O_PATH | O_CLOEXEC) : -1;
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    if (S_ISDIR(status.st_mode) && !names)
        return fail_with_errno(scan->error, "cannot read %s", path);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *inner = path_join(path, names->pdata[i]);
        if (!gather(scan, inner))
            return FALSE;
    }
    return TRUE;
}

/* What lies in a folder that is not known yet comes with all of that. */
static gboolean gather_from(const Scan *scan, const char *path)
{
    g_autofree char *top = g_strdup(path);
    for (char *slash = NULL; (slash = strrchr(top, '/'));) {
        *slash = '\0';
        if (working_entry(scan->folder, top)) {
            *slash = '/';
            break;
        }
    }
    g_autoptr(GPtrArray) entries = working_entries(scan->folder, top);
    for (guint i = 0; i < entries->len; i++)
        if (((const WorkingEntry *)entries->pdata[i])->inode)
            g_hash_table_add(scan->missing, entries->pdata[i]);
    return gather(scan, top);
}

/* A file that has several names changes under all of them. */
static gboolean gather_links(const Scan *scan)
{
    g_autoptr(GList) all = g_hash_table_get_values(scan->found);
    for (const GList *link = all; link; link = link->next) {
        const struct stat *status = &((const Found *)link->data)->status;
        g_autoptr(GPtrArray) entries = S_ISREG(status->st_mode) && status->st_nlink > 1
                                           ? working_entries(scan->folder, "")
                                           : NULL;
        for (guint i = 0; entries && i < entries->len; i++) {
            const WorkingEntry *entry = entries->pdata[i];
            if (entry->inode == status->st_ino && !gather_from(scan, entry->item.path))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean may_be(const Scan *scan, const Found *found, const WorkingEntry *entry)
{
    return entry && !found->entry && g_hash_table_contains(scan->missing, entry) &&
           (entry->item.mode & S_IFMT) == (found->status.st_mode & S_IFMT);
}

static void pair(const Scan *scan, Found *found, WorkingEntry *entry)
{
    found->entry = entry;
    g_hash_table_remove(scan->missing, entry);
    if (S_ISDIR(entry->item.mode) && !g_str_equal(entry->item.path, found->path))
        g_hash_table_insert(scan->moves, entry->item.path, found);
}

/* A file is known by its inode; or else by its name. Editors write a new file and rename that over
 * the old one, which is to stay what it was for the container. */
static void pair_all(const Scan *scan, const GList *all)
{
    for (const GList *link = all; link; link = link->next) {
        WorkingEntry *entry = working_entry(scan->folder, ((const Found *)link->data)->path);
        if (may_be(scan, link->data, entry) &&
            entry->inode == ((const Found *)link->data)->status.st_ino)
            pair(scan, link->data, entry);
    }
    g_autoptr(GHashTable) by_inode = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GList) missing = g_hash_table_get_keys(scan->missing);
    for (const GList *link = missing; link; link = link->next)
        g_hash_table_insert(by_inode, &((WorkingEntry *)link->data)->inode, link->data);
    for (const GList *link = all; link; link = link->next) {
        Found *found = link->data;
        WorkingEntry *moved = g_hash_table_lookup(by_inode, &(guint64){found->status.st_ino});
        if (may_be(scan, found, moved) &&
            (!moved->is_new || S_ISDIR(moved->item.mode) || moved->is_placeholder ||
             !may_be(scan, found, working_entry(scan->folder, found->path))))
            pair(scan, found, moved);
    }
    for (const GList *link = all; link; link = link->next) {
        WorkingEntry *entry = working_entry(scan->folder, ((const Found *)link->data)->path);
        if (may_be(scan, link->data, entry))
            pair(scan, link->data, entry);
    }
}

static Touch touch_of(const Scan *scan, const char *path)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(scan->touched, path));
}

/* Two writes within one tick of the clock share their times. */
static gboolean may_have_new_content(const Scan *scan, const Found *found)
{
    const WorkingEntry *entry = found->entry;
    const struct stat *status = &found->status;
    if (S_ISDIR(status->st_mode) || (entry && working_placeholder(scan->folder, status) == entry))
        return FALSE;
    return !entry || (touch_of(scan, found->path) & TOUCH_WRITTEN) || status->st_nlink > 1 ||
           entry->inode != status->st_ino || entry->item.size != (guint64)status->st_size ||
           entry->ctime != timespec_to_ns(status->st_ctim);
}

/* Only a digest of all of it says what the container must still have. */
static ContainerItem as_it_was(const WorkingEntry *entry)
{
    ContainerItem item = entry->item;
    item.digest = entry->known == item.size ? item.digest : NULL;
    return item;
}

static gboolean add_found(const Scan *scan, const Found *found, GArray *changes)
{
    WorkingEntry *entry = found->entry;
    const struct stat *status = &found->status;
    const WorkingEntry *placeholder = working_placeholder(scan->folder, status);
    if (placeholder && placeholder != entry)
        return fail(scan->error, EIO, "%s was moved by another program", placeholder->item.path);
    const ContainerItem before = entry ? as_it_was(entry) : (ContainerItem){0};
    g_autofree char *content =
        may_have_new_content(scan, found) ? path_join(scan->folder->path, found->path) : NULL;
    g_autofree char *digest = content ? content_hash_at(content) : NULL;
    if (content && !digest)
        return fail_with_errno(scan->error, "cannot read %s", found->path);
    if (g_strcmp0(digest, before.digest) == 0)
        g_clear_pointer(&content, g_free);
    ContainerItem after = {found->path, status->st_mode & (S_IFMT | 0777),
                           S_ISDIR(status->st_mode) ? 0 : (guint64)status->st_size,
                           timespec_to_ns(status->st_mtim), digest};
    memcpy(after.codes, before.codes, sizeof after.codes);
    if (!entry || content || before.mode != after.mode || !g_str_equal(before.path, after.path))
        changes_add(changes, entry ? &before : NULL, &after, content);
    else
        working_folder_look(scan->folder, entry);
    return TRUE;
}

/* What is missing for no reason, as after a cleaning of temporary files, is not removed. */
static gboolean add_missing(const Scan *scan, WorkingEntry *entry, GArray *changes)
{
    const ContainerItem before = as_it_was(entry);
    g_autofree char *above = g_strdup(before.path);
    gboolean leaves = touch_of(scan, above) & TOUCH_LEAVING;
    for (char *slash = NULL; !leaves && *above;) {
        *((slash = strrchr(above, '/')) ? slash : above) = '\0';
        const Found *moved = g_hash_table_lookup(scan->moves, above);
        if (moved) {
            ContainerItem after = before;
            g_autofree char *path = path_join(moved->path, path_below(above, before.path));
            after.path = path;
            changes_add(changes, &before, &after, NULL);
            return TRUE;
        }
        leaves = touch_of(scan, above) & TOUCH_LEAVING;
        if (leaves && !g_hash_table_contains(scan->found, above))
            return fail(scan->error, ENOTEMPTY, "%s is still in it", before.path);
    }
    if (leaves || g_hash_table_contains(scan->found, before.path))
        changes_add(changes, &before, NULL, NULL);
    else
        working_folder_look(scan->folder, entry);
    return TRUE;
}

GArray *working_folder_scan(WorkingFolder *folder, GHashTable *touched, GError **error)
{
    g_autoptr(GHashTable) found =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)found_free);
    g_autoptr(GHashTable) missing = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) moves = g_hash_table_new(g_str_hash, g_str_equal);
    const Scan scan = {folder, touched, found, missing, moves, error};
    g_autoptr(GList) paths = g_hash_table_get_keys(touched);
    for (const GList *path = paths; path; path = path->next)
        if (!gather_from(&scan, path->data))
            return NULL;
    if (!gather_links(&scan))
        return NULL;
    g_autoptr(GList) all = g_hash_table_get_values(found);
    pair_all(&scan, all);
    g_autoptr(GArray) changes = changes_new();
    for (const GList *one = all; one; one = one->next)
        if (*((const Found *)one->data)->path && !add_found(&scan, one->data, changes))
            return NULL;
    g_autoptr(GList) gone = g_hash_table_get_keys(missing);
    for (const GList *entry = gone; entry; entry = entry->next)
        if (!add_missing(&scan, entry->data, changes))
            return NULL;
    changes_sort(changes);
    return g_steal_pointer(&changes);
}
