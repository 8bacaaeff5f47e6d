#include "fs/source/container/working_folder.h"

#include <sys/file.h>

#include "fs/os/temporary.h"

#define FOLDER_PREFIX "savefs-work-"
#define MEMORY_PLACE "/dev/shm"

static void entry_free(WorkingEntry *entry)
{
    g_free(entry->item.path);
    g_free(entry->item.digest);
    g_free(entry->origin);
    g_free(entry->waiting);
    g_free(entry->sent_as);
    g_clear_pointer(&entry->traits, g_bytes_unref);
    g_free(entry);
}

static void sweep(const char *place)
{
    g_auto(Fd) dir = open(place, O_PATH | O_DIRECTORY | O_CLOEXEC);
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        struct stat status;
        g_auto(Fd) fd = g_str_has_prefix(name, FOLDER_PREFIX)
                            ? openat(dir, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
                            : -1;
        if (fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
            flock(fd, LOCK_EX | LOCK_NB) == 0)
            remove_tree(dir, name);
    }
}

/* Another process may sweep it away before it is locked. The root lies one level down, so that its
 * own mode can be an ordinary one. */
static gboolean make_in(WorkingFolder *folder, const char *place)
{
    for (;;) {
        g_autofree char *path = path_join(place, FOLDER_PREFIX "XXXXXX");
        if (!g_mkdtemp(path))
            return FALSE;
        g_auto(Fd) fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        struct stat status;
        if (fd >= 0 && flock(fd, LOCK_SH) == 0 && mkdirat(fd, "root", 0755) == 0 &&
            fstat(fd, &status) == 0) {
            g_autofree char *real = path_resolve(path);
            folder->path = path_join(real, "root");
            folder->fd = g_steal_fd(&fd);
            folder->device = status.st_dev;
            return TRUE;
        }
        const int code = errno;
        rmdir(path);
        if ((errno = code) != ENOENT)
            return FALSE;
    }
}

WorkingFolder *working_folder_new(gboolean in_memory, GError **error)
{
    const char *temporaries = g_getenv("TMPDIR") ? g_get_tmp_dir() : "/var/tmp";
    WorkingFolder *folder = g_new0(WorkingFolder, 1);
    sweep(MEMORY_PLACE);
    sweep(temporaries);
    if (!(in_memory && make_in(folder, MEMORY_PLACE)) && !make_in(folder, temporaries)) {
        fail_with_errno(error, "cannot make a folder in %s", temporaries);
        g_free(folder);
        return NULL;
    }
    folder->entries =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)entry_free);
    folder->placeholders = g_hash_table_new(g_int64_hash, g_int64_equal);
    return folder;
}

void working_folder_free(WorkingFolder *folder)
{
    g_autofree char *above = g_path_get_dirname(folder->path);
    remove_tree(AT_FDCWD, above);
    g_hash_table_unref(folder->placeholders);
    g_hash_table_unref(folder->entries);
    fd_close(folder->fd);
    g_free(folder->path);
    g_free(folder);
}

WorkingEntry *working_entry(const WorkingFolder *folder, const char *path)
{
    return g_hash_table_lookup(folder->entries, path);
}

static gint compare_entries(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const WorkingEntry *const *)a)->item.path,
                  (*(const WorkingEntry *const *)b)->item.path);
}

GPtrArray *working_entries(const WorkingFolder *folder, const char *path)
{
    GPtrArray *found = g_ptr_array_new();
    WorkingEntry *entry = working_entry(folder, path);
    if (entry && !S_ISDIR(entry->item.mode))
        g_ptr_array_add(found, entry);
    if (found->len > 0 || (!entry && *path))
        return found;
    GHashTableIter each;
    g_hash_table_iter_init(&each, folder->entries);
    while (g_hash_table_iter_next(&each, NULL, (gpointer *)&entry))
        if (path_below(path, entry->item.path))
            g_ptr_array_add(found, entry);
    g_ptr_array_sort(found, compare_entries);
    return found;
}

/* The number of an inode that has gone is soon given to another file. */
WorkingEntry *working_placeholder(const WorkingFolder *folder, const struct stat *status)
{
    const guint64 inode = status->st_ino;
    WorkingEntry *entry =
        status->st_dev == folder->device ? g_hash_table_lookup(folder->placeholders, &inode) : NULL;
    return entry && entry->item.size == (guint64)status->st_size &&
                   entry->item.mtime == timespec_to_ns(status->st_mtim)
               ? entry
               : NULL;
}

WorkingEntry *working_folder_add(WorkingFolder *folder, const ContainerItem *item)
{
    WorkingEntry *entry = g_new(WorkingEntry, 1);
    *entry = (WorkingEntry){*item, .origin = g_strdup(item->path)};
    entry->item.path = g_strdup(item->path);
    entry->item.digest = entry->item.stamp = NULL;
    g_hash_table_insert(folder->entries, entry->item.path, entry);
    return entry;
}

static void end_placeholder(const WorkingFolder *folder, WorkingEntry *entry)
{
    if (entry->is_placeholder && g_hash_table_lookup(folder->placeholders, &entry->inode) == entry)
        g_hash_table_remove(folder->placeholders, &entry->inode);
    entry->is_placeholder = FALSE;
}

void working_folder_drop(WorkingFolder *folder, WorkingEntry *entry)
{
    end_placeholder(folder, entry);
    g_hash_table_remove(folder->entries, entry->item.path);
}

static void take_content(const WorkingFolder *folder, WorkingEntry *entry,
                         const ContainerChange *change)
{
    end_placeholder(folder, entry);
    entry->item.size = entry->known = change->after->size;
    entry->item.mtime = change->after->mtime;
    g_free(entry->item.digest);
    entry->item.digest = g_strdup(change->after->digest);
    g_free(entry->waiting);
    entry->waiting = g_strdup(change->content);
    entry->is_sent = FALSE;
}

static void take_change(WorkingFolder *folder, WorkingEntry *entry, const ContainerChange *change)
{
    WorkingEntry *rival = working_entry(folder, change->after->path);
    if (rival)
        working_folder_drop(folder, rival);
    g_free(entry->item.path);
    entry->item.path = g_strdup(change->after->path);
    entry->item.mode = change->after->mode;
    memcpy(entry->item.codes, change->after->codes, sizeof entry->item.codes);
    g_hash_table_insert(folder->entries, entry->item.path, entry);
    if (change->content)
        take_content(folder, entry, change);
    if (!change->traits)
        return;
    g_clear_pointer(&entry->traits, g_bytes_unref);
    entry->traits = g_bytes_ref(change->traits);
    entry->is_new = FALSE;
}

/* All leave their names before any gets a new one, so two can change names. */
void working_folder_apply(WorkingFolder *folder, const GArray *changes)
{
    g_autofree WorkingEntry **entries = g_new0(WorkingEntry *, changes->len + 1);
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        entries[i] = change->before ? working_entry(folder, change->before->path) : NULL;
        if (entries[i] && change->after)
            g_hash_table_steal(folder->entries, change->before->path);
        else if (entries[i])
            working_folder_drop(folder, g_steal_pointer(&entries[i]));
    }
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        if (change->after && !entries[i] && (change->content || S_ISDIR(change->after->mode))) {
            entries[i] = g_new(WorkingEntry, 1);
            *entries[i] = (WorkingEntry){.item.mtime = change->after->mtime, .is_new = TRUE};
        }
        if (entries[i])
            take_change(folder, entries[i], change);
    }
}

void working_folder_look(WorkingFolder *folder, WorkingEntry *entry)
{
    g_autofree char *path = path_join(folder->path, entry->item.path);
    struct stat status = {0};
    lstat(path, &status);
    if (status.st_ino != entry->inode)
        end_placeholder(folder, entry);
    entry->inode = status.st_ino;
    entry->ctime = timespec_to_ns(status.st_ctim);
    if (status.st_ino)
        entry->item.mtime = timespec_to_ns(status.st_mtim);
}

static gboolean set_mtime(int fd, gint64 mtime)
{
    const struct timespec time = timespec_of_ns(mtime);
    return futimens(fd, (struct timespec[]){time, time}) == 0;
}

static GBytes *read_link(const WorkingEntry *entry, const Listing *listing, GError **error)
{
    g_auto(Fd) fd = entry->waiting ? content_open(entry->waiting) : -1;
    g_autoptr(ItemStream) stream =
        entry->waiting ? NULL : listing_start(listing, entry->origin, error);
    const gsize length = MIN(entry->item.size, PATH_MAX);
    if (stream)
        return item_stream_bytes(stream, length, error);
    GBytes *bytes = fd >= 0 ? fd_read(fd, length, length + 1) : NULL;
    if (!bytes && entry->waiting)
        fail_with_errno(error, "cannot read what waits");
    return bytes;
}

static gboolean make_link(WorkingEntry *entry, const Listing *listing, Temporary *made,
                          GError **error)
{
    g_autoptr(GBytes) bytes = read_link(entry, listing, error);
    if (!bytes)
        return FALSE;
    const Bytes content = bytes_of_gbytes(bytes);
    g_autofree char *target = g_strndup(content.data, content.length);
    if (content.length == 0 || content.length >= PATH_MAX || strlen(target) != content.length)
        return fail(error, EBADMSG, "this link's target is no path");
    return (unlinkat(made->dir, made->name, 0) == 0 &&
            symlinkat(target, made->dir, made->name) == 0) ||
           fail_with_errno(error, "cannot make the link");
}

static gboolean make_file(const WorkingEntry *entry, int fd, GError **error)
{
    g_auto(Fd) content = entry->waiting ? content_open(entry->waiting) : -1;
    return ((entry->waiting ? fd_copy_at(content, 0, fd, 0, entry->item.size)
                            : ftruncate(fd, (off_t)entry->item.size) == 0) &&
            fchmod(fd, entry->item.mode & 0777) == 0 && set_mtime(fd, entry->item.mtime)) ||
           fail_with_errno(error, "cannot make its name in the temporary folder");
}

static gboolean make_directory(const char *path, mode_t mode, GError **error)
{
    return ((mkdir(path, 0700) == 0 || errno == EEXIST) && chmod(path, mode & 0777) == 0) ||
           fail_with_errno(error, "cannot make its name in the temporary folder");
}

static gboolean make_entry(WorkingEntry *entry, const Listing *listing, const char *path,
                           GError **error)
{
    const ContainerItem *item = &entry->item;
    if (S_ISDIR(item->mode))
        return make_directory(path, item->mode, error);
    g_auto(Fd) fd = S_ISREG(item->mode) && !entry->inode
                        ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
                        : -1;
    if (fd >= 0)
        return make_file(entry, fd, error) || (unlink(path), FALSE);
    g_auto(DirEntry) place = DIR_ENTRY_INIT;
    g_autofree char *above = path_split(path, &place.name);
    place.dir = open(above, O_PATH | O_DIRECTORY | O_CLOEXEC);
    g_auto(Temporary) made = TEMPORARY_INIT;
    return temporary_open(&made, place.dir, TEMPORARY_PREFIX, error) &&
           (S_ISLNK(item->mode) ? make_link(entry, listing, &made, error)
                                : make_file(entry, made.fd, error)) &&
           temporary_put(&made, place.name, PUT_OVER, error);
}

gboolean working_folder_lay(WorkingFolder *folder, WorkingEntry *entry, const Listing *listing,
                            GError **error)
{
    g_autofree char *path = path_join(folder->path, entry->item.path);
    if (!make_entry(entry, listing, path, error))
        return FALSE;
    end_placeholder(folder, entry);
    working_folder_look(folder, entry);
    if (S_ISDIR(entry->item.mode) || entry->waiting)
        return TRUE;
    entry->is_placeholder = S_ISREG(entry->item.mode) && entry->item.size > 0;
    entry->known = entry->is_placeholder ? 0 : entry->item.size;
    g_free(entry->item.digest);
    entry->item.digest = entry->is_placeholder ? NULL : content_hash_at(path);
    if (entry->is_placeholder)
        g_hash_table_replace(folder->placeholders, &entry->inode, entry);
    return TRUE;
}

gboolean working_folder_fill(WorkingFolder *folder, WorkingEntry *entry, const Listing *listing,
                             GError **error)
{
    g_autofree char *path = path_join(folder->path, entry->item.path);
    struct stat status;
    if (lstat(path, &status) != 0 || working_placeholder(folder, &status) != entry)
        return TRUE;
    chmod(path, 0600);
    g_auto(Fd) fd = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    chmod(path, status.st_mode & 07777);
    if (fd < 0)
        return fail_with_errno(error, "cannot make a temporary copy");
    char *digest = listing_copy(listing, entry->origin, entry->item.size, fd, error);
    if (!digest && (ftruncate(fd, 0) != 0 || ftruncate(fd, status.st_size) != 0))
        unlink(path);
    set_mtime(fd, entry->item.mtime);
    if (!digest)
        return FALSE;
    end_placeholder(folder, entry);
    g_free(entry->item.digest);
    entry->item.digest = digest;
    entry->known = entry->item.size;
    working_folder_look(folder, entry);
    return TRUE;
}

/* An archive need not have an entry for a folder, so one that it does not list is no news. */
GArray *working_folder_unstored(const WorkingFolder *folder, const Listing *listing)
{
    GArray *changes = changes_new();
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, folder->entries);
    for (const WorkingEntry *entry = NULL;
         g_hash_table_iter_next(&each, NULL, (gpointer *)&entry);) {
        const ContainerItem *item = &entry->item;
        const ContainerItem *before = listing_item(listing, entry->origin);
        g_hash_table_add(kept, (ContainerItem *)before);
        if (entry->waiting || g_strcmp0(entry->origin, item->path) != 0 ||
            (before && before->mode != item->mode))
            changes_add(changes, before, item, entry->waiting)->traits =
                entry->traits ? g_bytes_ref(entry->traits) : NULL;
    }
    g_hash_table_iter_init(&each, listing->items);
    for (const ContainerItem *item = NULL; g_hash_table_iter_next(&each, NULL, (gpointer *)&item);)
        if (!g_hash_table_contains(kept, item))
            changes_add(changes, item, NULL, NULL);
    changes_sort(changes);
    return changes;
}

static void send_entry(gpointer path, gpointer value, gpointer data)
{
    WorkingEntry *entry = value;
    g_free(entry->sent_as);
    entry->sent_as = g_strdup(path);
    entry->is_sent = TRUE;
}

void working_folder_send(WorkingFolder *folder)
{
    g_hash_table_foreach(folder->entries, send_entry, NULL);
}

static void note_arrival(gpointer path, gpointer value, gpointer data)
{
    WorkingEntry *entry = value;
    g_free(entry->origin);
    entry->origin = g_steal_pointer(&entry->sent_as);
    if (!entry->is_sent)
        return;
    g_clear_pointer(&entry->waiting, g_free);
    g_clear_pointer(&entry->traits, g_bytes_unref);
}

void working_folder_arrive(WorkingFolder *folder)
{
    g_hash_table_foreach(folder->entries, note_arrival, NULL);
}
