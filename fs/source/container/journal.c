#include "fs/source/container/journal.h"

#include "fs/os/digest.h"
#include "fs/os/temporary.h"

#define FOLDER_NAME "waiting"
#define JOURNAL_NAME "journal"
#define MARK_NAME "mark"
#define VERSION "savefs container 2"
#define HEADER_TYPE "(stxxxs)"
#define CHANGE_TYPE "(ayayuxsay)"

enum {
    CHECK_SIZE = 8,
    FRAME_SIZE = 4 + CHECK_SIZE, /* before each record: its length, and the start of its digest */
};

struct Journal {
    int home;
    Fd dir; /* -1 while there is none */
    Fd file;
    guint64 end;          /* of its last whole record */
    GHashTable *unsynced; /* the set of the names of copies */
};

Journal *journal_new(int home)
{
    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){home, home >= 0 ? dir_open(home, FOLDER_NAME, 0) : -1, -1, 0,
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return journal;
}

void journal_free(Journal *journal)
{
    g_hash_table_unref(journal->unsynced);
    fd_close(journal->file);
    fd_close(journal->dir);
    g_free(journal);
}

gboolean journal_exists(const Journal *journal)
{
    return journal->dir >= 0;
}

static char *path_of_copy(const Journal *journal, const char *name)
{
    g_autofree char *dir = fd_path(journal->dir);
    return path_join(dir, name);
}

static void add_record(GString *out, GVariant *value)
{
    g_autoptr(GVariant) stored = variant_little_endian(value);
    const Bytes bytes = {g_variant_get_data(stored), g_variant_get_size(stored)};
    g_autofree char *digest = hash_of(bytes);
    bytes_append(out, 4, ENDIAN_LITTLE, (guint32)bytes.length);
    g_string_append_len(g_string_append_len(out, digest, CHECK_SIZE), bytes.data,
                        (gssize)bytes.length);
}

/* NULL at the end, or where a crash has cut it short. */
static GVariant *take_record(Bytes *rest, const char *type)
{
    const gsize length = rest->length >= FRAME_SIZE ? bytes_get(rest->data, 4, ENDIAN_LITTLE) : 0;
    if (length == 0 || length > rest->length - FRAME_SIZE)
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new(rest->data + FRAME_SIZE, length);
    g_autofree char *digest = hash_of(bytes_of_gbytes(bytes));
    if (memcmp(digest, rest->data + 4, CHECK_SIZE) != 0)
        return NULL;
    *rest = (Bytes){rest->data + FRAME_SIZE + length, rest->length - FRAME_SIZE - length};
    return variant_little_endian(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
}

static gint64 ctime_of_mark(const Journal *journal)
{
    struct stat status;
    return file_status(journal->dir, MARK_NAME, &status) ? timespec_to_ns(status.st_ctim) : 0;
}

static GVariant *header_for(const Journal *journal, const Listing *listing)
{
    const struct stat status = listing ? listing->status : (struct stat){0};
    g_autofree char *fingerprint = listing ? listing_fingerprint(listing) : g_strdup("");
    return g_variant_new(HEADER_TYPE, VERSION, (guint64)status.st_size,
                         timespec_to_ns(status.st_mtim), timespec_to_ns(status.st_ctim),
                         ctime_of_mark(journal), fingerprint);
}

/* A backup that was put in the archive's place may have the same bytes, so the times count too;
 * unless the journal has new times itself, as when both were copied to another disk. */
static gboolean header_fits(const Journal *journal, GVariant *header, const Listing *listing)
{
    guint64 size = 0;
    gint64 mtime = 0;
    gint64 ctime = 0;
    gint64 mark = 0;
    const char *fingerprint = NULL;
    g_variant_get(header, "(&stxxx&s)", NULL, &size, &mtime, &ctime, &mark, &fingerprint);
    g_autofree char *own = listing_fingerprint(listing);
    return size == (guint64)listing->status.st_size && g_str_equal(own, fingerprint) &&
           (mark != ctime_of_mark(journal) || (mtime == timespec_to_ns(listing->status.st_mtim) &&
                                               ctime == timespec_to_ns(listing->status.st_ctim)));
}

static GVariant *variant_of_changes(const GArray *changes)
{
    GVariantBuilder each;
    g_variant_builder_init(&each, G_VARIANT_TYPE("a" CHANGE_TYPE));
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        const ContainerItem *after = change->after ? change->after : &(ContainerItem){""};
        const Bytes traits = change->traits ? bytes_of_gbytes(change->traits) : (Bytes){"", 0};
        g_variant_builder_add(
            &each, "(^ay^ayuxs@ay)", change->before ? change->before->path : "", after->path,
            after->mode, after->mtime, change->content ? strrchr(change->content, '/') + 1 : "",
            g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, traits.data, traits.length, 1));
    }
    return g_variant_builder_end(&each);
}

static gboolean is_sound(const ContainerItem *item)
{
    return !*item->path || (path_stays_within(item->path) && !item_path_is_ours(item->path));
}

/* A copy's name ends in its digest. */
static char *find_copy(const Journal *journal, const char *name, ContainerItem *item)
{
    struct stat status;
    if (!strchr(name, '-') || strchr(name, '/') || !file_status(journal->dir, name, &status))
        return NULL;
    g_autofree char *path = path_of_copy(journal, name);
    g_autofree char *digest = content_hash_at(path);
    item->size = (guint64)status.st_size;
    item->digest = strrchr(name, '-') + 1;
    return g_strcmp0(digest, item->digest) == 0 ? g_steal_pointer(&path) : NULL;
}

static GArray *changes_of_variant(const Journal *journal, GVariant *record)
{
    GArray *changes = changes_new();
    for (gsize i = 0; i < g_variant_n_children(record); i++) {
        ContainerItem before = {0};
        ContainerItem after = {0};
        const char *name = NULL;
        g_autoptr(GVariant) one = g_variant_get_child_value(record, i);
        g_autoptr(GVariant) traits = NULL;
        g_variant_get(one, "(^&ay^&ayux&s@ay)", &before.path, &after.path, &after.mode,
                      &after.mtime, &name, &traits);
        if (!is_sound(&before) || !is_sound(&after) || (!*before.path && !*after.path))
            continue;
        g_autofree char *content = find_copy(journal, name, &after);
        changes_add(changes, *before.path ? &before : NULL, *after.path ? &after : NULL, content)
            ->traits = g_variant_get_size(traits) ? g_variant_get_data_as_bytes(traits) : NULL;
    }
    return changes;
}

GPtrArray *journal_read(Journal *journal, const Listing *listing, gboolean *fits, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(journal->dir, JOURNAL_NAME, G_MAXSSIZE);
    if (!bytes && errno != ENOENT) {
        fail_with_errno(error, "cannot read the edits that wait beside it");
        return NULL;
    }
    Bytes rest = bytes ? bytes_of_gbytes(bytes) : (Bytes){"", 0};
    g_autoptr(GVariant) header = take_record(&rest, HEADER_TYPE);
    g_autoptr(GVariant) version = header ? g_variant_get_child_value(header, 0) : NULL;
    if (version && !g_str_equal(g_variant_get_string(version, NULL), VERSION)) {
        fail(error, EPROTO, "a later release of savefs has left edits that wait beside it");
        return NULL;
    }
    *fits = header && header_fits(journal, header, listing);
    GPtrArray *batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (GVariant *record = NULL; (record = take_record(&rest, "a" CHANGE_TYPE));) {
        g_ptr_array_add(batches, changes_of_variant(journal, record));
        g_variant_unref(record);
    }
    return batches;
}

static gboolean make_folder(Journal *journal, GError **error)
{
    if (journal->dir < 0)
        journal->dir = dir_open(journal->home, FOLDER_NAME, 0700);
    return (journal->dir >= 0 && file_touch(journal->dir, MARK_NAME)) ||
           fail_with_errno(error, "cannot keep the edit beside it");
}

static gboolean put_journal(Journal *journal, const Listing *listing, const GArray *changes,
                            GError **error)
{
    GString *text = g_string_new(NULL);
    add_record(text, header_for(journal, listing));
    if (changes)
        add_record(text, variant_of_changes(changes));
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    g_auto(Temporary) file = TEMPORARY_INIT;
    if (!temporary_write(&file, journal->dir, bytes, (FileAttributes){-1, 0600}, error) ||
        !temporary_put(&file, JOURNAL_NAME, PUT_OVER, error))
        return FALSE;
    fd_close(journal->file);
    journal->file = g_steal_fd(&file.fd);
    journal->end = g_bytes_get_size(bytes);
    return dir_commit(journal->dir, error);
}

static gboolean copy_content(const Journal *journal, ContainerChange *change)
{
    char *name = g_strdup_printf("%08x-%s", g_random_int(), change->after->digest);
    g_auto(Fd) from = content_open(change->content);
    g_auto(Fd) to =
        from >= 0 ? openat(journal->dir, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    g_hash_table_add(journal->unsynced, name);
    g_free(change->content);
    change->content = path_of_copy(journal, name);
    return to >= 0 && fd_copy_at(from, 0, to, 0, change->after->size);
}

gboolean journal_add(Journal *journal, const Listing *listing, GArray *changes, GError **error)
{
    if (journal->file < 0 &&
        (!make_folder(journal, error) || !put_journal(journal, listing, NULL, error)))
        return FALSE;
    gboolean copied = TRUE;
    for (guint i = 0; copied && i < changes->len; i++)
        copied = !change_at(changes, i)->content || copy_content(journal, change_at(changes, i));
    g_autoptr(GString) text = g_string_new(NULL);
    if (copied)
        add_record(text, variant_of_changes(changes));
    if (copied && fd_write_at(journal->file, text->str, text->len, journal->end)) {
        journal->end += text->len;
        return TRUE;
    }
    fail_with_errno(error, "cannot keep the edit beside it");
    for (guint i = 0; i < changes->len; i++)
        journal_drop_copy(journal, change_at(changes, i)->content);
    return FALSE;
}

static gboolean sync_copy(gpointer name, gpointer value, gpointer journal)
{
    g_auto(Fd) fd = openat(((const Journal *)journal)->dir, name, O_RDONLY | O_CLOEXEC);
    return fd < 0 ? errno == ENOENT : fsync(fd) == 0;
}

gboolean journal_sync(Journal *journal, GError **error)
{
    if (journal->dir < 0)
        return TRUE;
    const guint copies = g_hash_table_foreach_remove(journal->unsynced, sync_copy, journal);
    return (g_hash_table_size(journal->unsynced) == 0 && (copies == 0 || dir_sync(journal->dir)) &&
            (journal->file < 0 || fsync(journal->file) == 0)) ||
           fail_with_errno(error, "cannot write to the disk");
}

void journal_drop_copy(Journal *journal, const char *content)
{
    const char *name = content ? strrchr(content, '/') + 1 : "";
    if (g_hash_table_remove(journal->unsynced, name))
        unlinkat(journal->dir, name, 0);
}

/* Without its journal, the rest of the folder is litter. */
static gboolean remove_all(Journal *journal, GError **error)
{
    if (journal->dir >= 0 && ((unlinkat(journal->dir, JOURNAL_NAME, 0) != 0 && errno != ENOENT) ||
                              !dir_sync(journal->dir)))
        return fail_with_errno(error, "cannot remove the edits that waited beside it");
    if (journal->dir >= 0)
        remove_tree(journal->home, FOLDER_NAME);
    fd_close(g_steal_fd(&journal->file));
    fd_close(g_steal_fd(&journal->dir));
    g_hash_table_remove_all(journal->unsynced);
    return TRUE;
}

gboolean journal_restart(Journal *journal, const Listing *listing, const GArray *changes,
                         GError **error)
{
    if (!changes || changes->len == 0)
        return remove_all(journal, error);
    if (!make_folder(journal, error) || !journal_sync(journal, error) ||
        !put_journal(journal, listing, changes, error))
        return FALSE;
    g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < changes->len; i++)
        if (change_at(changes, i)->content)
            g_hash_table_add(needed, strrchr(change_at(changes, i)->content, '/') + 1);
    g_autoptr(GPtrArray) names = dir_list(journal->dir);
    for (guint i = 0; names && i < names->len; i++)
        if (strchr(names->pdata[i], '-') && !g_hash_table_contains(needed, names->pdata[i]))
            unlinkat(journal->dir, names->pdata[i], 0);
    return TRUE;
}
