#include "fs/commands/unpacked_edit.h"

#include "formats/model/typing.h"
#include "fs/os/temporary.h"

typedef struct {
    Node *folder;
    int dir;
    const Document *before;
    const Document *after;
    GHashTable *texts; /* from a record's path to its text as it was read */
} TreeChange;

int unpacked_require_changeable(const Node *folder, GError **error)
{
    const Source *source = tree_source(node_tree(folder));
    const int code = source_may_change(source);
    if (code != 0)
        fail(error, code, "%s", code == EROFS ? "the mount is read-only" : SOURCE_GONE);
    return code;
}

static gboolean note_path(const char *path, const Member *member, gpointer paths)
{
    g_hash_table_add(paths, g_strdup(path));
    return TRUE;
}

static void note_difference(const char *path, const Member *before, const Member *after,
                            gpointer paths)
{
    const Member *member = after ? after : before;
    note_path(path, member, paths);
    if (member_is_directory(member))
        member_walk(member, path, note_path, paths);
}

/* The old text with new lines for the values that differ, so that its comments stay. */
static GBytes *patch_text(Bytes text, const Record *before, const Record *after)
{
    g_autoptr(GHashTable) changes = g_hash_table_new(NULL, NULL); /* from a line to a key */
    g_auto(RecordReader) old = {before};
    g_auto(RecordReader) new = {after};
    for (guint i = 0; i < before->kind->n_fields; i++) {
        const Field *field = &before->kind->fields[i];
        if (before->values[i] &&
            g_strcmp0(before->values[i], record_reader_value(&new, field->key)) != 0)
            g_hash_table_insert(changes, GUINT_TO_POINTER(text_line_of(text, before, field->key)),
                                (char *)field->key);
    }
    GString *out = g_string_new(NULL);
    guint32 number = 1;
    for (TextLine line; line_take(&text, &line); number++) {
        const char *key = g_hash_table_lookup(changes, GUINT_TO_POINTER(number));
        const int index = key ? record_reader_find(&new, key) : -1;
        if (!key)
            g_string_append_len(out, line.content.data, (gssize)line.content.length);
        else if (index >= 0 && after->values[index])
            text_print_field(&after->kind->fields[index], after->values[index], out);
        else
            continue;
        g_string_append_c(out, '\n');
    }
    for (guint i = 0; i < after->kind->n_fields; i++) {
        const Field *field = &after->kind->fields[i];
        if (after->values[i] && !record_reader_value(&old, field->key)) {
            text_print_field(field, after->values[i], out);
            g_string_append_c(out, '\n');
        }
    }
    return g_string_free_to_bytes(out);
}

static GBytes *new_text(const TreeChange *change, const char *path)
{
    const Record *before = document_record(change->before, path);
    const Record *after = document_record(change->after, path);
    GBytes *old = g_hash_table_lookup(change->texts, path);
    if (!before || !old || record_raw(after))
        return record_content(after);
    g_autoptr(GBytes) patched = patch_text(bytes_of_gbytes(old), before, after);
    return text_shows(bytes_of_gbytes(patched), after) ? g_steal_pointer(&patched)
                                                       : record_content(after);
}

/* `name` has no final slash, and must outlive the entry. */
static DirEntry locate(const TreeChange *change, const char *name)
{
    DirEntry entry = DIR_ENTRY_INIT;
    g_autofree char *above = path_split(name, &entry.name);
    entry.dir = dir_open(change->dir, above, 0);
    return entry;
}

static gboolean is_as_read(const TreeChange *change, const char *path, GError **error)
{
    GBytes *old = g_hash_table_lookup(change->texts, path);
    if (!old)
        return TRUE;
    g_auto(DirEntry) entry = locate(change, path);
    if (entry.dir < 0 || !file_holds(entry, old))
        return fail(error, EAGAIN, "%s has changed meanwhile; try again", path);
    if (faccessat(entry.dir, entry.name, W_OK, 0) != 0 || faccessat(entry.dir, ".", W_OK, 0) != 0)
        return fail_with_errno(error, "cannot write %s", path);
    return TRUE;
}

/* A mount must show the change by the time that the command returns. */
static void show_change(const TreeChange *change, const char *name)
{
    const char *last = NULL;
    const char *rest = NULL;
    g_autofree char *top = node_path(change->folder);
    g_autofree char *within = path_split(name, &last);
    g_autofree char *above = path_join(top, within);
    Node *folder = tree_resolve(node_tree(change->folder), above, &rest);
    if (!*rest && node_type(folder) == NODE_FOLDER)
        folder_forget_name(folder, last);
}

static gboolean put_record(const TreeChange *change, const char *path, DirEntry entry,
                           GError **error)
{
    struct stat status;
    if (fstat(entry.dir, &status) != 0)
        return fail_with_errno(error, "cannot write");
    const mode_t mode = status.st_mode & 0666;
    g_auto(Fd) old = file_open(entry.dir, entry.name, &status);
    g_autoptr(GBytes) text = new_text(change, path);
    const TemporaryPutMode how = g_hash_table_contains(change->texts, path) ? PUT_OVER : PUT_NEW;
    return file_put(entry, text, (FileAttributes){.model = old, .mode = mode}, how, error);
}

static gboolean write_entry(const TreeChange *change, const char *path, GError **error)
{
    const gboolean directory = path_is_directory(path);
    const gboolean wanted = document_member(change->after, path) != NULL;
    g_autofree char *name = g_strndup(path, strlen(path) - directory);
    g_auto(DirEntry) entry = locate(change, name);
    struct stat status;
    g_autofree char *top = node_path(change->folder);
    g_autofree char *whole = path_join(top, name);
    const SourceAltering altering = {whole, directory ? S_IFDIR : S_IFREG, .leaves = !wanted};
    gboolean done =
        entry.dir >= 0 && fstat(entry.dir, &status) == 0 &&
        (errno = source_begin_altering(tree_source(node_tree(change->folder)), altering)) == 0;
    /* A directory stays if the user has files of their own in it. */
    if (done && !wanted)
        done = unlinkat(entry.dir, entry.name, directory ? AT_REMOVEDIR : 0) == 0 ||
               errno == ENOTEMPTY || errno == ENOENT;
    else if (done && directory)
        done = mkdirat(entry.dir, entry.name, status.st_mode & 0777) == 0 || errno == EEXIST;
    else if (done)
        done = put_record(change, path, entry, error);
    done = done && dir_sync(entry.dir);
    if (!done && !*error)
        fail_with_errno(error, "cannot write");
    if (!done)
        g_prefix_error(error, "the tree may be only partly changed: %s: ", name);
    if (tree_is_mounted(node_tree(change->folder)))
        show_change(change, name);
    return done;
}

gboolean unpacked_write(Node *folder, const Unpacked *unpacked, const Document *after,
                        GError **error)
{
    g_auto(Fd) dir = folder_open(folder);
    if (dir < 0)
        return fail_with_errno(error, "cannot open it");
    g_autoptr(GHashTable) texts = unpacked_texts(unpacked);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const TreeChange change = {folder, dir, unpacked->document, after, texts};
    document_compare(change.before, after, note_difference, paths);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strcmp);
    for (const GList *path = sorted; path; path = path->next)
        if (!is_as_read(&change, path->data, error))
            return FALSE;
    /* A directory goes after what is in it, and comes before that. */
    for (const GList *path = g_list_last(sorted); path; path = path->prev)
        if (!document_member(after, path->data) && !write_entry(&change, path->data, error))
            return FALSE;
    for (const GList *path = sorted; path; path = path->next)
        if (document_member(after, path->data) && !write_entry(&change, path->data, error))
            return FALSE;
    errno = source_end_altering(tree_source(node_tree(folder)), FALSE);
    return errno == 0 || fail_with_errno(error, "not saved");
}
