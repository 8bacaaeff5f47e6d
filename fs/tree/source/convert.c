/* On disk the file and the folder change places in one step. In the tree every node stays, with a
 * new type: cp and git are in the midst of using them. */
#include "fs/tree/source/convert.h"

#include "fs/source/sidecars.h"
#include "fs/tree/core/watch.h"
#include "fs/tree/game/game_node.h"
#include "fs/tree/game/group.h"
#include "fs/tree/game/record.h"
#include "fs/tree/game/scratch.h"

gboolean folder_is_made_here(const Node *folder)
{
    g_autofree char *path = node_path(folder);
    return folder->parent &&
           (folder->backing->born_here || state_is_made_here(folder->tree->source->state, path));
}

gboolean folder_has_format(Node *folder)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    if (node_child(folder, FORMAT_RECORD_NAME))
        return TRUE;
    return !folder->backing->born_here && folder_locate(folder, FORMAT_RECORD_NAME, &entry) &&
           faccessat(entry.dir, entry.name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

gboolean folder_is_unpacked(Node *folder)
{
    g_auto(Fd) dir = node_is_in_git(folder) ? -1 : folder_open(folder);
    g_autoptr(GPtrArray) formats = dir >= 0 ? folder_formats(folder) : NULL;
    return formats && directory_is_unpacked(formats, dir);
}

Unpacked *folder_read_unpacked(Node *folder, const char *shown, const char *file_name)
{
    g_auto(Fd) dir = folder_open(folder);
    g_autoptr(GPtrArray) formats = folder_formats(folder);
    return unpacked_read(formats, dir, shown, file_name);
}

/* Gets each file and directory that is to be scratch, a directory before what is in it. */
typedef gboolean (*ScratchFunc)(DirEntry entry, const char *path, const struct stat *status,
                                gpointer data);

static gboolean visit_scratch(int root, const char *path, ScratchFunc func, gpointer data)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_autofree char *above = path_split(path, &entry.name);
    struct stat status = {0};
    entry.dir = dir_open(root, above, 0);
    fstatat(entry.dir, entry.name, &status, AT_SYMLINK_NOFOLLOW);
    if (!func(entry, path, &status, data))
        return FALSE;
    g_auto(Fd) dir = S_ISDIR(status.st_mode) ? dir_open(entry.dir, entry.name, 0) : -1;
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *below = path_join(path, names->pdata[i]);
        if (!visit_scratch(root, below, func, data))
            return FALSE;
    }
    return TRUE;
}

static gboolean visit_others(const Node *folder, const Unpacked *unpacked, ScratchFunc func,
                             gpointer data)
{
    g_auto(Fd) root = unpacked->others->len > 0 ? folder_open(folder) : -1;
    for (guint i = 0; i < unpacked->others->len; i++)
        if (!visit_scratch(root, g_array_index(unpacked->others, UnpackedOther, i).path, func,
                           data))
            return FALSE;
    return TRUE;
}

static gboolean may_be_scratch(DirEntry entry, const char *path, const struct stat *status,
                               gpointer obstacle)
{
    const gboolean fits = S_ISDIR(status->st_mode)
                              ? !g_str_equal(entry.name, GIT_NAME) &&
                                    faccessat(entry.dir, entry.name, R_OK | X_OK, 0) == 0
                              : S_ISREG(status->st_mode) && status->st_size <= SCRATCH_SIZE_LIMIT;
    if (!fits)
        *(char **)obstacle = g_strdup(path);
    return fits;
}

char *folder_find_obstacle(const Node *folder, const Unpacked *unpacked)
{
    char *obstacle = NULL;
    visit_others(folder, unpacked, may_be_scratch, &obstacle);
    return obstacle;
}

/* Records of other users would become readable by the owner of the game file. */
gboolean folder_has_foreign_records(const Node *folder, const Unpacked *unpacked)
{
    return node_is_shared(folder) && !unpacked->one_owner;
}

typedef struct {
    GameFile *file;
    gboolean shared; /* each keeps its owner and its access list */
    GError **error;
} TreeCopying;

static gboolean put_scratch(const TreeCopying *copying, DirEntry to, GBytes *content,
                            FileAttributes like)
{
    g_auto(Fd) temporaries = scratch_temporary_dir(copying->file, copying->error);
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    return temporaries >= 0 &&
           temporary_write(&temporary, temporaries, content, like, copying->error) &&
           temporary_put_at(&temporary, to, copying->error);
}

/* Each copy is synced, since the original is about to go with the folder. */
static gboolean copy_to_scratch(DirEntry from, const char *path, const struct stat *status,
                                gpointer data)
{
    const TreeCopying *copying = data;
    g_auto(DirEntry) to = DIR_ENTRY_INIT;
    if (!scratch_locate(copying->file, path, &to, copying->error))
        return FALSE;
    struct stat opened;
    g_auto(Fd) fd = S_ISDIR(status->st_mode) ? -1 : file_open(from.dir, from.name, &opened);
    g_autoptr(GBytes) content =
        fd >= 0 ? fd_read(fd, (gsize)opened.st_size, SCRATCH_SIZE_LIMIT) : NULL;
    if (content &&
        !put_scratch(copying, to, content,
                     (FileAttributes){copying->shared ? fd : -1, opened.st_mode & 0777, TRUE}))
        return FALSE;
    const gboolean made =
        content ||
        (S_ISDIR(status->st_mode) &&
         (mkdirat(to.dir, to.name, (status->st_mode & 0777) | S_IRWXU) == 0 || errno == EEXIST));
    if (!made || !scratch_sync(copying->file, path))
        return fail_with_errno(copying->error, "cannot keep %s", path);
    if (!content && copying->shared &&
        fchownat(to.dir, to.name, status->st_uid, status->st_gid, AT_SYMLINK_NOFOLLOW) != 0)
        g_debug("%s stays ours", path);
    utimensat(to.dir, to.name, (struct timespec[]){status->st_atim, status->st_mtim}, 0);
    return TRUE;
}

static void convert_file(Node *node, GHashTable *texts, mode_t mode)
{
    g_autofree char *path = game_path_of(node);
    GBytes *written = g_hash_table_lookup(texts, path);
    if (written) {
        record_take_over(node, written);
        game_nodes_set_mode(node, mode);
    } else {
        node->ops = &SCRATCH_FILE_OPS;
        node_rebind(node);
    }
}

static void convert_children(Node *dir, GHashTable *texts)
{
    g_autoptr(GPtrArray) children = node_children(dir);
    dir->listed = FALSE;
    for (guint i = 0; i < children->len; i++) {
        Node *node = children->pdata[i];
        /* A game file that was copied in is an ordinary scratch file from now on. */
        if (node_type(node) == NODE_GAME) {
            node_vanish(node);
            continue;
        }
        const struct stat status = node->backing->status;
        if (node_is_directory(node))
            folder_unwatch(node);
        backing_clear(node);
        const guint64 serial = node->serial;
        game_nodes_enlist(dir->owner, node);
        /* tar comes back to the directories that it has made, and knows them by their numbers. */
        if (serial && node_is_directory(node))
            node->serial = serial;
        node->mtime = timespec_to_ns(status.st_mtim);
        node->ctime = timespec_to_ns(status.st_ctim);
        if (node_is_directory(node)) {
            node->ops = game_slot_in(dir, node->name, TRUE) ? &GROUP_OPS : &SCRATCH_FOLDER_OPS;
            node_touch(node);
            convert_children(node, texts);
        } else {
            convert_file(node, texts, status.st_mode);
        }
        node_announce(node);
    }
}

static void convert_nodes(Node *folder, const Unpacked *unpacked, const FoundGame *found)
{
    g_autoptr(GHashTable) texts = unpacked_texts(unpacked);
    folder_unwatch(folder);
    backing_clear(folder);
    game_node_begin(folder, found, &(GameIngredients){unpacked->edits, unpacked->directories});
    convert_children(folder, texts);

    group_recheck(folder, NULL);
    node_announce(folder);
}

/* The record numbers are on disk before the file is. */
static gboolean store_numbering(const GameFile *file, const Document *document, GError **error)
{
    g_autoptr(Overlay) overlay = overlay_new();
    if (document->numbering)
        edition_set(&overlay->current, document->bytes, document->numbering);
    return game_file_store_overlay(file, overlay, error);
}

static gboolean convert(Node *folder, const Unpacked *unpacked, GError **error)
{
    Source *source = folder->tree->source;
    Document *document = unpacked->document;
    g_autofree char *path = node_path(folder);
    GameFile file = {source, path};
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    struct stat status;
    struct stat own;
    g_auto(Fd) dir = folder_open(folder);
    g_auto(Fd) model = dir >= 0 ? file_open(dir, FORMAT_RECORD_NAME, &status) : -1;
    if (model < 0 || fstat(dir, &own) != 0 || !node_locate(folder, &entry))
        return fail_with_errno(error, "cannot open the folder");
    const gboolean shared = node_is_shared(folder);
    if (shared && status.st_uid != own.st_uid)
        return fail(error, EPERM, "its records belong to someone else");
    const mode_t mode = status.st_mode & (shared ? own.st_mode : 0777) & 0666;
    const FileAttributes like = {shared ? model : -1, mode | S_IRUSR | S_IWUSR, TRUE};
    if (!state_begin(source->state, error) || !store_numbering(&file, document, error) ||
        !visit_others(folder, unpacked, copy_to_scratch, &(TreeCopying){&file, shared, error}) ||
        !temporary_write(&temporary, entry.dir, document->bytes, like, error))
        return FALSE;
    g_auto(Fd) attributes = openat(dir, ".", O_RDONLY | O_CLOEXEC);
    if (!user_attributes_copy(attributes, temporary.fd) || fstat(temporary.fd, &status) != 0)
        return fail_with_errno(error, "cannot write");
    const int refusal =
        source_begin_altering(source, (SourceAltering){path, .leaves = TRUE, .opens = TRUE});
    if (refusal != 0)
        return fail(error, refusal, "%s", g_strerror(refusal));
    if (!temporary_put(&temporary, entry.name, PUT_SWAP, error) ||
        !source_take_game(source, path, unpacked->format, error))
        return FALSE;
    const Recognition recognition = {unpacked->format, document};
    convert_nodes(folder, unpacked, &(FoundGame){path, &recognition, document->bytes, &status});
    state_set_made_here(source->state, path, FALSE, NULL);
    sidecars_put_back(source, path);
    folder_recheck_sidecars(folder->parent, folder->name);
    return TRUE;
}

static gboolean may_be_complete(Node *folder, const GPtrArray *formats, int dir)
{
    g_autofree char *kind = directory_kind(dir);
    const Format *format = detector_named(formats, kind);
    return format && format->ops->suits_name(format, folder->name) &&
           directory_may_be_complete(format, dir);
}

static int convert_if_complete(Node *folder)
{
    g_auto(Fd) dir = folder_open(folder);
    g_autoptr(GPtrArray) formats = folder_formats(folder->parent);
    if (dir < 0 || !may_be_complete(folder, formats, dir))
        return 0;
    g_autoptr(Unpacked) unpacked = unpacked_read(formats, dir, "", folder->name);
    g_autofree char *obstacle = unpacked->document ? folder_find_obstacle(folder, unpacked) : NULL;
    if (!unpacked->document || obstacle || folder_has_foreign_records(folder, unpacked))
        return 0;
    g_autoptr(GError) error = NULL;
    if (convert(folder, unpacked, &error))
        return 0;
    g_prefix_error(&error, "not made a game file: ");
    return node_complain(folder, error);
}

static gboolean is_candidate(Node *folder)
{
    return folder->parent && folder_has_format(folder) && folder_is_made_here(folder);
}

int convert_around(Node *folder)
{
    int code = 0;
    for (Node *node = node_is_in_git(folder) ? NULL : folder; node && code == 0;
         node = node->parent) {
        if (!is_candidate(node))
            continue;
        if (node->tree->git_caller && node->tree->git_caller == node->tree->caller)
            node->tree->git_made_games = TRUE;
        else
            code = convert_if_complete(node);
    }
    return code;
}

void convert_note_git_lock(Tree *tree, gboolean locked)
{
    tree->git_caller = locked ? tree->caller : 0;
    if (!locked)
        games_end_checkout(tree->root, tree->caller);
    if (locked || !tree->git_made_games)
        return;
    tree->git_made_games = FALSE;
    convert_reconsider(tree->root);
}

void convert_reconsider(Node *folder)
{
    if (node_is_in_git(folder))
        return;
    if (is_candidate(folder))
        convert_if_complete(folder);
    if (node_type(folder) != NODE_FOLDER)
        return;
    g_autoptr(GPtrArray) children = node_children(folder);
    for (guint i = 0; i < children->len; i++)
        if (node_type(children->pdata[i]) == NODE_FOLDER)
            convert_reconsider(children->pdata[i]);
}
