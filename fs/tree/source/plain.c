#include "fs/tree/source/plain.h"

static gboolean is_worth_keeping(const Node *node)
{
    const mode_t mode = node->backing->status.st_mode;
    return !node->backing->born_here && (S_ISREG(mode) || S_ISLNK(mode)) && !node_is_in_git(node);
}

int plain_keep(Node *node, HistoryKeeping keeping)
{
    if (!is_worth_keeping(node))
        return 0;
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_autofree char *path = node_path(node);
    g_autoptr(GError) error = NULL;
    /* The history may get a link to the file, which must then not stay in use. */
    if (!node_locate(node, &entry) ||
        ((keeping & KEEP_LEAVING) && faccessat(entry.dir, ".", W_OK, 0) != 0))
        return errno;
    keeping |= node->backing->damage ? KEEP_GAME : 0;
    return history_keep(node->tree->source->state, path, entry, keeping, &error)
               ? 0
               : node_complain(node, error);
}

void plain_note_renamed(Node *node, const char *old_name)
{
    Backing *folder = node->parent->backing;
    if (!is_worth_keeping(node) || !g_str_has_prefix(node->name, old_name))
        return;
    g_free(folder->aside_from);
    folder->aside_from = g_strdup(old_name);
    folder->aside_id = node->id;
}

void plain_succeed_backup(Node *node)
{
    Backing *folder = node->parent->backing;
    Node *backup = g_strcmp0(folder->aside_from, node->name) == 0
                       ? tree_node(node->tree, folder->aside_id)
                       : NULL;
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    if (!backup || node_type(backup) != NODE_PLAIN || backup->parent != node->parent ||
        !node_locate(backup, &entry))
        return;
    g_clear_pointer(&folder->aside_from, g_free);
    State *state = node->tree->source->state;
    g_autofree char *path = node_path(node);
    g_autofree char *backup_path = node_path(backup);
    g_autoptr(GError) error = NULL;
    if (state_move(state, backup_path, path, &error) &&
        history_keep(state, path, entry, backup->backing->damage ? KEEP_GAME : 0, &error)) {
        backup->backing->born_here = backup->backing->status.st_size <= LARGEST_GAME_FILE;
        node->backing->born_here = FALSE;
    } else {
        node_complain(node, error);
    }
}

/* A file that is empty or damaged may be a game's, in the middle of a save. */
static int keep_and_unlink(Node *node)
{
    const struct stat *status = &node->backing->status;
    const gboolean suspect = is_worth_keeping(node) && S_ISREG(status->st_mode) &&
                             (status->st_size == 0 || node->backing->damage);
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_auto(Content) before = CONTENT_INIT;
    g_autoptr(GError) error = NULL;
    if (!node_locate(node, &entry))
        return errno;
    if (suspect && !content_read(entry, &before, &error))
        return node_complain(node, error);
    const int code = plain_keep(node, KEEP_LEAVING);
    if (code != 0)
        return code;
    if (!before.bytes || before.is_link)
        return unlinkat(entry.dir, entry.name, 0) == 0 ? 0 : errno;
    if (!content_replace(entry, &before, &(Content)CONTENT_INIT, NULL, NULL, &error))
        return node_complain(node, error);
    return 0;
}

static int plain_remove(Node *node)
{
    g_autofree char *path = node_path(node);
    const int code = keep_and_unlink(node);
    if (code != 0)
        return code;
    g_autoptr(GError) error = NULL;
    if (is_worth_keeping(node) && !history_record_removal(node->tree->source->state, path, &error))
        node_complain(node, error);
    Node *folder = node->parent;
    node_detach(node);
    folder->ops->entry_arrived(folder, "");
    return 0;
}

static int plain_read_link(Node *node, char target[PATH_MAX])
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    const gssize length =
        node_locate(node, &entry) ? readlinkat(entry.dir, entry.name, target, PATH_MAX - 1) : -1;
    if (length < 0)
        return errno;
    target[length] = '\0';
    return 0;
}

static void plain_tick(Node *node, gint64 now)
{
    if (backing_is_quiet_now(node, now))
        node->parent->ops->recheck(node->parent, node->name);
}

static GBytes *plain_content(Node *node, gsize most)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    struct stat status;
    g_auto(Fd) fd = node_locate(node, &entry) ? file_open(entry.dir, entry.name, &status) : -1;
    if (fd >= 0 && same_file(&status, &node->backing->status))
        return fd_read(fd, (gsize)status.st_size, most);
    errno = fd >= 0 ? ESTALE : errno;
    return NULL;
}

/* A damaged game file is about to be mended, or made worse; and any file that is emptied is about
 * to be replaced. */
static int keep_before_writing(Node *node, gboolean emptied)
{
    const gboolean mended = node->backing->damage && !node->backing->quiet_until;
    const int code = mended || emptied ? plain_keep(node, 0) : 0;
    return node->backing->damage ? code : 0;
}

static int plain_truncate(Handle *handle, off_t size)
{
    struct stat status;
    const gboolean empties = size == 0 && handle->node->parent && !handle->dirty &&
                             fstat(handle->fd, &status) == 0 && status.st_size > 0;
    const int code = empties ? keep_before_writing(handle->node, TRUE) : 0;
    return code != 0 ? code : descriptor_truncate(handle, size);
}

static int plain_open(Handle *handle)
{
    Node *node = handle->node;
    struct stat status;
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    int code = descriptor_may_open(node->tree);
    if (code == 0 && handle_writes(handle))
        code = source_may_change(node->tree->source);
    if (code == 0 && handle_writes(handle))
        code = backing_begin_altering(node->parent, node->name, (SourceAltering){.opens = TRUE});
    if (code != 0)
        return code;
    if (!node_locate(node, &entry) ||
        (handle->fd = descriptor_open(entry, handle->flags & ~O_TRUNC)) < 0 ||
        fstat(handle->fd, &status) != 0)
        return errno == ENOENT || errno == ELOOP ? ESTALE : errno;
    if (!same_file(&status, &node->backing->status))
        return ESTALE;
    /* Its event may still be on the way, and a stale size would cut the reads short. */
    if (!same_stamp(&status, &node->backing->status))
        node_announce(node);
    if (!handle_writes(handle)) {
        g_autofree char *path = node_path(node);
        handle->reading = source_reading_new(node->tree->source, path, handle->fd);
        return 0;
    }
    return handle->flags & O_TRUNC ? plain_truncate(handle, 0) : keep_before_writing(node, FALSE);
}

static void note_written(Handle *handle)
{
    g_autofree char *path = handle->node->parent ? node_path(handle->node) : NULL;
    if (path)
        source_note_written(handle->node->tree->source, path);
    handle->unstored = FALSE;
}

/* A shell closes a copy of its descriptor between emptying a file and writing it. */
static gboolean is_only_emptied(const Handle *handle)
{
    struct stat status;
    return !(handle->flags & O_CREAT) && fstat(handle->fd, &status) == 0 && status.st_size == 0;
}

/* What the source refuses is put back, so no later write through this handle would arrive. */
static int plain_flush(Handle *handle)
{
    const gboolean written = handle->dirty;
    int code = descriptor_flush(handle);
    Node *folder = handle->node->parent;
    handle->unstored |= written;
    if (code != 0 || !folder || !handle->unstored)
        return code;
    if (!is_only_emptied(handle))
        note_written(handle);
    if (written)
        code = folder->ops->entry_arrived(folder, handle->node->name);
    handle->failure = tree_end_altering(folder->tree, folder, 0);
    return code != 0 ? code : handle->failure;
}

static int plain_sync(Handle *handle)
{
    if (handle->unstored)
        note_written(handle);
    return tree_end_altering(handle->node->tree, NULL, fsync(handle->fd) == 0 ? 0 : errno);
}

static void plain_close(Handle *handle)
{
    if (handle->unstored && handle->failure == 0)
        note_written(handle);
    if (handle_writes(handle))
        backing_await_quiet(handle->node);
}

static void plain_rebind(Handle *handle)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    const gboolean found = node_locate(handle->node, &entry);
    descriptor_rebind(handle, found ? descriptor_open(entry, handle->flags & ~O_TRUNC) : -1);
}

const NodeOps PLAIN_OPS = {
    .type = NODE_PLAIN,
    .stat = backing_stat,
    .access = backing_access,
    .set_attributes = backing_set_attributes,
    .set_xattr = backing_set_xattr,
    .get_xattr = backing_get_xattr,
    .access_list = backing_access_list,
    .read_link = plain_read_link,
    .remove = plain_remove,
    .tick = plain_tick,
    .clear = backing_clear,
    .content = plain_content,
    .open = plain_open,
    .read = descriptor_read,
    .write = descriptor_write,
    .truncate = plain_truncate,
    .allocate = descriptor_allocate,
    .flush = plain_flush,
    .sync = plain_sync,
    .close = plain_close,
    .rebind = plain_rebind,
};
