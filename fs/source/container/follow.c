/* Bringing the working folder in line with its container, which always wins. */
#include <stdio.h>

#include "formats/detect/detector.h"
#include "fs/os/clock.h"
#include "fs/source/container/private.h"

enum {
    POLL_SHARE = 10 /* following takes at most a tenth of the time */
};

gboolean follow_is_current(const Container *container)
{
    struct stat status;
    return !container->is_stale &&
           file_status(container->file.dir, container->file.name, &status) &&
           same_stamp(&status, &container->listing->status);
}

void follow_add_entries(Container *container)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, container->listing->items);
    for (const ContainerItem *item = NULL; g_hash_table_iter_next(&each, NULL, (gpointer *)&item);)
        if (!working_entry(container->folder, item->path))
            working_folder_add(container->folder, item);
}

/* Descriptions, sidecars and pictures may bear on the part that is needed. */
static gboolean is_needed(const char *path, const char *part)
{
    if (!part || path_below(part, path) || path_below(path, part))
        return TRUE;
    const char *name = NULL;
    g_autofree char *above = path_split(path, &name);
    return file_name_matches(name, "*.ksy") ||
           (path_below(above, part) && file_name_is_picture(name)) ||
           (strstr(part, name + (g_str_has_prefix(name, "._") ? 2 : 0)) &&
            (*path == '.' || strstr(path, "/.")));
}

/* Whether the folder has a file there that was written, and not yet taken. */
static gboolean has_loose_edit(const Container *container, const WorkingEntry *entry,
                               const char *file)
{
    struct stat status;
    if (lstat(file, &status) != 0 || S_ISDIR(status.st_mode) ||
        working_placeholder(container->folder, &status))
        return FALSE;
    g_autofree char *digest = content_hash_at(file);
    return g_strcmp0(digest, entry->item.digest) != 0;
}

static gboolean clear_way(Container *container, const WorkingEntry *entry, GError **error)
{
    g_autofree char *file = path_join(container->folder->path, entry->item.path);
    return !container->is_laid || !has_loose_edit(container, entry, file) ||
           problems_give_way(container, entry->item.path, file, error);
}

static gboolean lay(Container *container, WorkingEntry *entry, GError **error)
{
    const char *name = NULL;
    g_autofree char *above = path_split(entry->item.path, &name);
    WorkingEntry *parent = working_entry(container->folder, above);
    if (parent && !parent->inode && !lay(container, parent, error))
        return FALSE;
    if (*above && (!parent || !S_ISDIR(parent->item.mode)))
        return TRUE;
    g_autoptr(GError) trouble = NULL;
    if (!clear_way(container, entry, error))
        return FALSE;
    if (working_folder_lay(container->folder, entry, container->listing, &trouble))
        return TRUE;
    if (trouble->code != EBADMSG)
        return fail(error, trouble->code, "%s: %s", entry->item.path, trouble->message);
    g_hash_table_replace(container->listing->left_out, g_strdup(entry->item.path),
                         g_strdup(trouble->message));
    return TRUE;
}

gboolean follow_lay_entries(Container *container, GError **error)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, container->folder->entries);
    for (WorkingEntry *entry = NULL; g_hash_table_iter_next(&each, NULL, (gpointer *)&entry);)
        if (!entry->inode && is_needed(entry->item.path, container->options.part) &&
            !lay(container, entry, error))
            return FALSE;
    container->is_laid = TRUE;
    return TRUE;
}

/* A change may keep the stamp, as that of a file that ends in its own CRC does. So what was read of
 * an item is compared too. */
static gboolean is_unchanged(const Container *container, const WorkingEntry *entry,
                             const ContainerItem *old, gboolean by_others)
{
    const ContainerItem *now = listing_item(container->listing, entry->item.path);
    if (!now || (now->mode & S_IFMT) != (entry->item.mode & S_IFMT))
        return FALSE;
    if (S_ISDIR(now->mode))
        return TRUE;
    const gboolean same_stamp = old && g_strcmp0(old->stamp, now->stamp) == 0;
    if (!old || old->mode != now->mode || now->size != entry->item.size ||
        memcmp(now->codes, entry->item.codes, sizeof now->codes) != 0 ||
        (!same_stamp && entry->known < now->size))
        return FALSE;
    if ((same_stamp && !by_others) || entry->known == 0)
        return TRUE;
    g_autofree char *digest = listing_copy(container->listing, now->path, entry->known, -1, NULL);
    return g_strcmp0(digest, entry->item.digest) == 0;
}

/* An empty folder that the container has no way to list stays while it could be made again. */
static gboolean is_kept_folder(const Container *container, const WorkingEntry *entry)
{
    const Listing *listing = container->listing;
    return S_ISDIR(entry->item.mode) && !listing_item(listing, entry->item.path) &&
           (!container_is_image(container) || strstr(entry->item.path, RESOURCES_NAME "/")) &&
           listing->kind->admits(listing->reader, entry->item.path, S_IFDIR, NULL);
}

/* A file that only changes keeps its name until its successor takes that. */
static gboolean renew(Container *container, WorkingEntry *entry, GError **error)
{
    const ContainerItem *now = listing_item(container->listing, entry->item.path);
    g_autofree char *file = path_join(container->folder->path, entry->item.path);
    const guint64 inode = entry->inode;
    const gboolean stays = inode && now && !S_ISDIR(now->mode) && !S_ISDIR(entry->item.mode);
    if (!clear_way(container, entry, error))
        return FALSE;
    if (!stays && remove(file) != 0 && now)
        remove_tree(AT_FDCWD, file);
    working_folder_drop(container->folder, entry);
    if (!stays)
        return TRUE;
    entry = working_folder_add(container->folder, now);
    entry->inode = inode;
    if (working_folder_lay(container->folder, entry, container->listing, NULL))
        return TRUE;
    entry->inode = 0;
    return unlink(file) == 0 || fail_with_errno(error, "cannot renew %s", now->path);
}

static gboolean renew_entries(Container *container, const Listing *old, const GArray *own,
                              GError **error)
{
    g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; own && i < own->len; i++)
        g_hash_table_add(changed, (char *)change_path(change_at(own, i)));
    g_autoptr(GPtrArray) entries = working_entries(container->folder, "");
    for (guint i = entries->len; i-- > 0;) {
        WorkingEntry *entry = entries->pdata[i];
        const char *path = entry->item.path;
        const ContainerItem *now = listing_item(container->listing, path);
        if (now && g_hash_table_contains(changed, path))
            memcpy(entry->item.codes, now->codes, sizeof now->codes);
        else if (!(own && is_kept_folder(container, entry)) &&
                 !is_unchanged(container, entry, listing_item(old, path), !own) &&
                 !renew(container, entry, error))
            return FALSE;
    }
    return TRUE;
}

static void close_listing(gpointer listing)
{
    listing_free(listing);
}

/* A new mode or link leaves it the same archive. */
static gboolean is_same_archive(const Listing *old, const Listing *new)
{
    struct stat status = new->status;
    status.st_ctim = old->status.st_ctim;
    g_autofree char *before = listing_fingerprint(old);
    g_autofree char *after = listing_fingerprint(new);
    return same_stamp(&status, &old->status) && g_str_equal(before, after);
}

/* While changes wait, the entries are rightly unlike the listing. */
gboolean follow_container(Container *container, const GArray *own, GError **error)
{
    g_autoptr(Listing) listing = listing_open(container->file, container->revealed, error);
    container->is_stale = TRUE;
    if (listing && listing->kind != container->listing->kind)
        return fail(error, ESTALE, "another sort of file has taken its place");
    if (!listing ||
        (container->store_due && !own && !is_same_archive(container->listing, listing) &&
         !give_way_to_listing(container, listing, error)))
        return FALSE;
    for (const GSList *link = container->readings; link; link = link->next)
        g_clear_pointer(&((ContainerReading *)link->data)->stream, item_stream_free);
    Listing *old = container->listing;
    container->listing = g_steal_pointer(&listing);
    g_hash_table_remove_all(container->unread);
    gboolean done = container->store_due || renew_entries(container, old, own, error);
    if (done && !container->store_due)
        follow_add_entries(container);
    done = done && follow_lay_entries(container, error);
    container->is_stale = !done;
    if (container->options.reaper && !same_file(&old->status, &container->listing->status))
        worker_post(container->options.reaper, close_listing, old);
    else
        listing_free(old);
    return done;
}

/* The folder is not to change in the midst of a request that is altering it. */
void container_refresh(Container *container)
{
    if (!container || g_hash_table_size(container->touched) > 0 ||
        (!container->trouble && follow_is_current(container)))
        return;
    const gint64 start = clock_now();
    g_clear_error(&container->trouble);
    follow_container(container, NULL, &container->trouble);
    container->poll_due = start + MAX(POLL_INTERVAL, POLL_SHARE * (clock_now() - start));
}

static void put_back(gpointer path, gpointer touch, gpointer data)
{
    Container *container = data;
    g_autofree char *file = path_join(container->folder->path, path);
    g_autoptr(GPtrArray) entries = working_entries(container->folder, path);
    g_autoptr(GPtrArray) names = NULL;
    g_auto(Fd) root = *(char *)path ? -1 : open(file, O_PATH | O_CLOEXEC);
    if (root < 0)
        remove_tree(AT_FDCWD, file);
    else
        names = dir_list(root);
    for (guint i = 0; names && i < names->len; i++)
        remove_tree(root, names->pdata[i]);
    for (guint i = 0; i < entries->len; i++)
        working_folder_look(container->folder, entries->pdata[i]);
}

void follow_put_back(Container *container, GHashTable *touched)
{
    g_hash_table_foreach(touched, put_back, container);
    container->is_stale |= !follow_lay_entries(container, NULL);
}

gboolean container_hides(const Container *container, const char *name)
{
    return container_is_image(container) && g_str_equal(name, RESOURCES_NAME);
}

void container_reveal(Container *container, const char *folder)
{
    const Listing *listing = container->listing;
    if (!g_hash_table_add(container->revealed, g_strdup(folder)))
        return;
    listing->kind->reveal(listing->reader, folder, listing->items, listing->left_out);
    follow_add_entries(container);
    container->is_stale |= !follow_lay_entries(container, NULL);
}

void follow_conceal(Container *container, const char *folder)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, container->revealed);
    for (gpointer revealed = NULL; g_hash_table_iter_next(&each, &revealed, NULL);) {
        if (!path_below(folder, revealed))
            continue;
        g_autofree char *path = path_join(revealed, RESOURCES_NAME);
        g_autofree char *file = path_join(container->folder->path, path);
        g_autoptr(GPtrArray) entries = working_entries(container->folder, path);
        for (guint i = 0; i < entries->len; i++)
            working_folder_drop(container->folder, entries->pdata[i]);
        paths_remove_below(container->listing->items, path);
        remove_tree(AT_FDCWD, file);
        g_hash_table_iter_remove(&each);
    }
}
