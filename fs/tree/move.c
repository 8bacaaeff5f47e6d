#include "fs/tree/move.h"

#include "fs/os/clock.h"
#include "fs/tree/game/record.h"
#include "fs/tree/game/scratch.h"
#include "fs/tree/game/views.h"
#include "fs/tree/source/plain.h"

/* A file on its way. */
typedef struct {
    const Move *move;
    GBytes *content;
    struct stat status;
    GameNodes *origin; /* NULL if it comes from a folder */
    char *record;      /* the path of the record that it is, or NULL */
    gboolean view;
} Load;

static void load_clear(Load *load)
{
    g_clear_pointer(&load->content, g_bytes_unref);
    g_free(load->record);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Load, load_clear)

/* The look at its game file may take the node's name away. */
static int read_original(Load *load)
{
    Node *node = load->move->node;
    load->origin = node_type(node) == NODE_PLAIN ? NULL : node->owner;
    load->record = node_type(node) == NODE_RECORD ? game_path_of(node) : NULL;
    load->view = node_type(node) == NODE_VIEW;
    if (load->view && view_is_picture(node->name))
        return EPERM;
    int code = load->record ? game_nodes_begin_change(node, load->record) : 0;
    if (!load->origin)
        code = backing_access(node->parent, W_OK);
    gboolean lasting = FALSE;
    if (code != 0)
        return code;
    if ((code = node->ops->stat(node, NULL, &load->status, &lasting)) != 0)
        return code;
    load->content = node->ops->content(node, SCRATCH_SIZE_LIMIT + 1);
    if (!load->content)
        return errno == ELOOP || errno == EINVAL ? EPERM : errno;
    return g_bytes_get_size(load->content) > SCRATCH_SIZE_LIMIT ? EFBIG : 0;
}

/* Takes the file off the disk at its old place, if its content is `safe` at the new one. A failure
 * only means that the old name comes back. */
static void remove_original(const Load *load, gboolean safe)
{
    Node *node = load->move->node;
    if (load->view) {
        view_withdraw(node);
        return;
    }
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    const gboolean found = load->origin
                               ? scratch_locate_in(node->parent, node->name, &entry) == 0
                               : node_locate(node, &entry) && plain_keep(node, KEEP_LEAVING) == 0;
    if (safe && found && unlinkat(entry.dir, entry.name, 0) == 0)
        return;
    node->parent->listed = FALSE;
    node_announce_entry(node->parent, node->name);
}

/* Gives the node its new name, and what goes with the place. */
static void take_new_name(const Load *load)
{
    const Move *move = load->move;
    Node *node = move->node;
    if (load->origin) {
        node_touch(node->parent);
        load->origin->renames += load->record != NULL;
    } else {
        backing_clear(node);
    }
    if (move->replaced && move->replaced->owner && node_type(move->replaced) == NODE_RECORD)
        node_text_hold(move->replaced);
    node_move(node, move->dir, move->name);
    g_clear_pointer(&node->text, g_bytes_unref);
    if (node_type(move->dir) == NODE_FOLDER)
        return;
    if (move->dir->owner != load->origin)
        game_nodes_enlist(move->dir->owner, node);
    node->mtime = timespec_to_ns(load->status.st_mtim);
    node->ctime = clock_date();
    node_touch(move->dir);
}

static int move_to_record(const Load *load)
{
    const Move *move = load->move;
    Node *node = move->node;
    GameNodes *owner = move->dir->owner;
    g_autofree char *path = game_path_in(move->dir, move->name, FALSE);
    g_autoptr(Edit) edit =
        edit_new(path, load->content, document_record(game_document(owner->game), path));
    const gboolean raw = game_slot_in(move->dir, move->name, FALSE)->type == SLOT_RAW;
    /* Whoever has the replaced file open keeps its text. */
    if (move->replaced)
        node_text_hold(move->replaced);
    owner->checkout_by = 0;
    edit->once_only = TRUE;
    /* A record that is moved owes nothing to the one that it replaces. */
    Program *program = load->record ? NULL : tree_program(node->tree);
    edit->saves = game_note_writer(owner->game, program, path);
    edit->writer = program;
    const int code = game_put(owner->game, edit, load->origin == owner ? load->record : NULL);
    if (code != 0) {
        if (move->replaced)
            node_text_reload(move->replaced);

        return !raw && g_bytes_get_size(load->content) > RECORD_SIZE_LIMIT ? EFBIG : code;
    }

    /* `mv` takes a directory to another game a file at a time, and then removes it here. */
    if (load->record && load->origin != owner && game_refuses_new_element(owner->game, path)) {
        game_revert_record(owner->game, path);
        return EBADMSG;
    }
    /* The file that is given up may be the only other copy of the text. An editor's temporary is
     * not worth a sync, unless its text has become no more than a draft. */
    const gboolean at_stake = load->origin != owner || game_draft_time(owner->game, path);
    const gboolean safe = !at_stake || game_sync(owner->game, path) == 0;
    if (!safe && game_draft_time(owner->game, path)) {
        game_revert_record(owner->game, path);
        return EIO;
    }
    if (load->record)
        game_forget_readings(owner->game, path);
    else
        remove_original(load, safe);
    take_new_name(load);
    record_take_over(node, load->content);
    game_nodes_set_mode(node, load->status.st_mode);
    if (load->record)
        game_remove(load->origin->game, load->record, safe ? REMOVAL_REGARDLESS : REMOVAL_ASIDE);
    return 0;
}

static int move_to_view(const Load *load)
{
    const Move *move = load->move;
    if (load->record || load->view)
        return EPERM;
    GameNodes *owner = move->dir->owner;
    g_autofree char *path = view_path_in(move->dir, move->name);
    const int code = game_put_view(owner->game, path, load->content);
    if (code != 0)
        return code;
    remove_original(load, load->origin == owner || game_sync(owner->game, NULL) == 0);
    take_new_name(load);
    view_take_over(move->node);
    return 0;
}

/* In a shared mount, what is moved stays its owner's, and no more open to others than it was. */
static Fd open_model(const Load *load)
{
    const Node *node = load->move->node;
    if (load->record || load->view)
        return game_file_open(game_file(load->origin->game));
    g_autofree char *name = load->origin ? game_name_of(node) : NULL;
    if (name)
        return scratch_open_to_read(game_file(load->origin->game), name);
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    struct stat status;
    g_auto(Fd) fd = node_locate(node, &entry) ? file_open(entry.dir, entry.name, &status) : -1;
    errno = ESTALE;
    return fd >= 0 && same_stamp(&status, &load->status) ? g_steal_fd(&fd) : -1;
}

/* Writes the content beside its new place, so that what may fail has failed before anything is
 * given up. */
static int stage(const Load *load, int dir, Temporary *temporary)
{
    const Node *node = load->move->node;
    g_autoptr(GError) error = NULL;
    g_auto(Fd) model = node_is_shared(node) ? open_model(load) : -1;
    if (node_is_shared(node) && model < 0)
        return errno;
    if (!state_begin(node->tree->source->state, &error) ||
        !temporary_write(temporary, dir, load->content,
                         (FileAttributes){model, load->status.st_mode & 0777, TRUE}, &error))
        return node_complain(node, error);
    futimens(temporary->fd, (struct timespec[]){load->status.st_atim, load->status.st_mtim});
    return 0;
}

static int put_staged(const Load *load, DirEntry to, Temporary *temporary, TemporaryPutMode over)
{
    g_autoptr(GError) error = NULL;
    return temporary_put(temporary, to.name, load->move->replaced ? over : PUT_NEW, &error)
               ? 0
               : node_complain(load->move->node, error);
}

static int secure_in_folder(const Load *load, DirEntry to)
{
    return dir_sync(to.dir) ? source_end_altering(load->move->dir->tree->source, FALSE) : errno;
}

/* The record leaves its game file only once it is on disk at `to`. If it cannot, what had that name
 * gets it back from the temporary. */
static int withdraw_record(const Load *load, DirEntry to, Temporary *temporary)
{
    int code = secure_in_folder(load, to);
    if (code == 0)
        code = record_withdraw(load->move->node);
    if (code != 0)
        backing_begin_altering(load->move->dir, load->move->name, (SourceAltering){.leaves = TRUE});
    if (code != 0 && temporary->name)
        temporary_put(temporary, to.name, PUT_OVER, NULL);
    else if (code != 0)
        unlinkat(to.dir, to.name, 0);
    return code;
}

static int move_to_scratch(const Load *load)
{
    const Move *move = load->move;
    g_auto(DirEntry) to = DIR_ENTRY_INIT;
    g_autoptr(GError) error = NULL;
    g_auto(Fd) temporaries = scratch_temporary_dir(game_file(move->dir->owner->game), &error);
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    int code = temporaries >= 0 ? scratch_locate_in(move->dir, move->name, &to)
                                : node_complain(move->dir, error);
    if (code != 0 || (code = stage(load, temporaries, &temporary)) != 0)
        return code;
    if (!temporary_put_at(&temporary, to, &error))
        return node_complain(move->node, error);
    if (!load->record)
        remove_original(load, scratch_sync_directory(move->dir) == 0);
    take_new_name(load);
    move->node->set_aside = (load->record || load->view) && load->origin == move->dir->owner;
    move->node->ops = &SCRATCH_FILE_OPS;
    node_rebind(move->node);
    /* An editor has put the record aside, and is about to write a new one. */
    const gboolean blank = g_bytes_get_size(load->content) == 0 && load->record &&
                           !game_takes_empty(load->origin->game, load->record);
    if (load->record)
        game_remove(load->origin->game, load->record, blank ? REMOVAL_REGARDLESS : REMOVAL_ASIDE);
    return 0;
}

/* For a record this is a removal, as it would be if the folder were outside the mount. */
static int move_to_folder(const Load *load)
{
    const Move *move = load->move;
    Node *node = move->node;
    g_auto(DirEntry) to = DIR_ENTRY_INIT;
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    struct stat status = {0};
    int code = folder_locate(move->dir, move->name, &to) ? stage(load, to.dir, &temporary) : errno;
    if (code == 0 && move->replaced)
        code = plain_keep(move->replaced, KEEP_LEAVING);
    if (code == 0 && fstat(temporary.fd, &status) != 0)
        code = errno;
    if (code != 0 ||
        (code = put_staged(load, to, &temporary, load->record ? PUT_SWAP : PUT_OVER)) != 0)
        return code;
    code = load->record ? withdraw_record(load, to, &temporary)
                        : source_end_altering(node->tree->source, FALSE);
    if (code != 0)
        return code;
    if (!load->record)
        remove_original(load, dir_sync(to.dir));
    take_new_name(load);
    node->ops = &PLAIN_OPS;
    node->backing = backing_new(&status);
    node->backing->born_here = TRUE;
    backing_await_quiet(node);
    node_announce(node);
    node_rebind(node);
    move->dir->ops->entry_arrived(move->dir, node->name);
    return 0;
}

int move_content(const Move *move)
{
    g_auto(Load) load = {move};
    const int code = read_original(&load);
    if (code != 0)
        return code;
    if (!node_has_name(move->dir) || (move->replaced && !node_has_name(move->replaced)))
        return ESTALE;
    if (node_type(move->dir) == NODE_FOLDER)
        return move_to_folder(&load);
    if (views_have_name(move->dir, move->name))
        return move_to_view(&load);
    return game_slot_in(move->dir, move->name, FALSE) ? move_to_record(&load)
                                                      : move_to_scratch(&load);
}
