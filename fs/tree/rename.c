/* Renames. The kernel points the new name at the source's inode and never asks again, so it is
 * always the source's node that takes the name, and whatever role goes with it. */
#include <stdio.h>

#include "fs/store/replace.h"
#include "fs/tree/folder.h"
#include "fs/tree/names.h"
#include "fs/tree/plain.h"
#include "fs/tree/promote.h"
#include "fs/tree/virtual.h"

typedef struct {
    Node *node;
    Node *dir;
    const char *name;
    Node *replaced; /* or NULL */
} Move;

/* Readies the place in the source. Only one file can take another's place in a single step. */
static int clear_place(const Move *move, gboolean *taken)
{
    Node *replaced = move->replaced;
    *taken = FALSE;
    if (!replaced)
        return 0;
    if (replaced->type == NODE_GAME)
        return game_directory_remove(replaced);
    if (replaced->type == NODE_FOLDER && move->node->type == NODE_GAME)
        return plain_remove(replaced);
    *taken = TRUE;
    return plain_keep(replaced);
}

static void move_state(Node *node, const char *old_path, gboolean was_in_git)
{
    g_autofree char *path = node_path(node);
    g_autoptr(GError) error = NULL;
    /* A view that is left from an earlier file of the new name would be taken for this one's. */
    if (node->type == NODE_GAME)
        state_remove(node->tree->state, path, VIEW_NAME);
    if (!state_move(node->tree->state, old_path, path, &error))
        node_complain(node, error);
    /* What is a game file depends on its name and place. */
    if (node->type == NODE_GAME) {
        game_record_move(node->game, old_path);
        folder_recheck(node->parent, node->name);
    } else if (node->type == NODE_FOLDER && was_in_git != node_is_in_git(node)) {
        folder_rescan_deep(node);
    }
}

static int move_in_source(const Move *move)
{
    Node *node = move->node;
    const gboolean born_here =
        !move->replaced || !node_is_backed(move->replaced) || move->replaced->backing->born_here;
    gboolean taken = FALSE;
    const int code = clear_place(move, &taken);
    if (code != 0)
        return code;
    if (node->type == NODE_GAME)
        game_tick(node->game, G_MAXINT64);
    g_auto(Spot) from = SPOT_INIT;
    g_auto(Spot) to = SPOT_INIT;
    if (!node_spot(node, &from) || !folder_spot(move->dir, move->name, &to) ||
        (taken ? renameat : rename_new)(from.dir, from.name, to.dir, to.name) != 0)
        return errno;

    g_autofree char *old_path = node_path(node);
    const gboolean gains_suffix =
        !name_has_game_suffix(node->name) && name_has_game_suffix(move->name);
    const gboolean was_in_git = node_is_in_git(node);
    node_move(node, move->dir, move->name);
    if (node->type == NODE_PLAIN) {
        node->backing->born_here &= born_here;
        backing_unsettle(node);
    }
    /* A game that was renamed into a plain file took its state along, and brings it back. */
    if (node->type != NODE_PLAIN || gains_suffix || (was_in_git && !node_is_in_git(node)))
        move_state(node, old_path, was_in_git);
    /* The rename has happened, whatever becomes of this. */
    if (node->parent && node_is_backed(node))
        promote_around(node);
    return 0;
}

/* Whether a file can leave its place. The look at its game file may take its name away. */
static int may_leave(Node *node)
{
    const RecordId id = node_record_id(node);
    if (node->type == NODE_PLAIN)
        return node_access(node->parent, W_OK);
    const int code = id.kind ? game_may_change(node->game, id) : 0;
    return code == 0 && !node->parent ? ESTALE : code;
}

static void text_become_plain(Node *node, const struct stat *status)
{
    g_clear_pointer(&node->text, g_byte_array_unref);
    node->type = NODE_PLAIN;
    node->key = 0;
    node->backing = backing_new(status);
    node->backing->born_here = TRUE;
    backing_unsettle(node);
    node_announce(node);
}

/* Writes a record or a scratch file into a folder. */
static int copy_out(const Move *move, struct stat *status)
{
    Node *node = move->node;
    gboolean lasting = FALSE;
    node_stat(node, NULL, status, &lasting);
    g_autoptr(GBytes) content = text_content(node);
    g_auto(Spot) to = SPOT_INIT;
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    g_autoptr(GError) error = NULL;
    if (!folder_spot(move->dir, move->name, &to))
        return errno;
    if (!state_begin(node->tree->state, &error) ||
        !temporary_write(&temporary, to.dir, content, (Likeness){-1, status->st_mode}, &error))
        return node_complain(node, error);
    gboolean taken = FALSE;
    const int code = clear_place(move, &taken);
    if (code != 0)
        return code;
    if (!temporary_put(&temporary, to.name, taken ? PUT_OVER : PUT_NEW, &error))
        return node_complain(node, error);
    return fstat(temporary.fd, status) == 0 ? 0 : errno;
}

/* For a record this is a removal, as it would be if the folder were outside the mount. */
static int move_out_of_game(const Move *move)
{
    Node *node = move->node;
    struct stat status;
    int code = may_leave(node);
    if (code == 0)
        code = copy_out(move, &status);
    if (code == 0 && node->key)
        code = record_withdraw(node);
    if (code != 0)
        return code;
    node_touch(node->parent);
    game_remember_later(node->game);
    node_move(node, move->dir, move->name);
    text_become_plain(node, &status);
    node_rebind(node);
    promote_around(node);
    return 0;
}

/* Saves the text for the record that it is about to be. If the source is a record of the same game,
 * its removal is part of the same change. */
static int offer(const Move *move, RecordId id, GBytes *content)
{
    Game *game = move->dir->game;
    const RecordId source = node_record_id(move->node);
    const gboolean leaves = source.kind && move->node->game == game;
    const Absence before = leaves ? game_absence(game, source) : ABSENCE_NONE;
    if (g_bytes_get_size(content) == 0 && !document_find(game->document, id))
        return game_may_change(game, id); /* an empty new file changes nothing */
    if (leaves)
        game_set_absence(game, source, game_absence_after_removal(game, source));
    g_autoptr(Edit) edit = edit_new(id, content, document_find(game->document, id));
    edit->recreated = game_absence(game, id) == ABSENCE_REMOVED;
    const int code = game_offer(game, edit);
    if (code != 0 && leaves)
        game_set_absence(game, source, before);
    return code != 0 && g_bytes_get_size(content) > RECORD_SIZE_LIMIT ? EFBIG : code;
}

/* Lets go of the record that the source was. Past the point of no return, a removal that the disk
 * refuses is left pending, and `check` shows it. */
static void leave_record(Game *game, RecordId id, gboolean aside)
{
    g_hash_table_remove(game->drafts, record_id_key(id));
    if (!document_find(game->document, id))
        return;
    game_set_absence(game, id, aside ? ABSENCE_ASIDE : game_absence_after_removal(game, id));
    game_settle(game, id);
}

static void take_record(Node *node, RecordId id)
{
    Game *game = node->game;
    const Record *record = document_find(game->document, id);
    if (!record) {
        game_keep_blank(node);
        return;
    }
    g_hash_table_remove(game->drafts, record_id_key(id));
    game_set_absence(game, id, ABSENCE_NONE);
    text_conform(node, record);
}

/* Takes a source that is in a folder off the disk. Its text is safe by now, so a failure only means
 * that the name comes back. */
static void remove_plain_source(Node *node)
{
    g_auto(Spot) spot = SPOT_INIT;
    if (!node_spot(node, &spot) || fstatat(spot.dir, spot.name, &node->backing->status, 0) != 0 ||
        plain_keep(node) != 0 || unlinkat(spot.dir, spot.name, 0) != 0)
        node_announce_entry(node->parent, node->name);
}

static void finish_move_into_game(const Move *move, RecordId id, GBytes *content)
{
    Node *node = move->node;
    Game *game = move->dir->game;
    if (node->type == NODE_TEXT) {
        text_set(node, text_of_bytes(content));
        game_remember_later(node->game);
        node_touch(node->parent);
    } else {
        remove_plain_source(node);
    }
    Game *former = node->type == NODE_TEXT ? node->game : NULL;
    const RecordId source = node_record_id(node);
    const gboolean blank = g_bytes_get_size(content) == 0;
    node_move(node, move->dir, move->name);
    if (node->type == NODE_PLAIN)
        plain_become_text(node, game, content);
    game_enlist(game, node);
    node->ctime = time_now();
    node_rebind(node); /* before the text can change: a writer goes on from its own */
    if (id.kind)
        take_record(node, id);
    if (former && source.kind)
        leave_record(former, source, !id.kind && !blank);
    node_touch(move->dir);
    game_remember_later(game);
}

static int move_into_game(const Move *move)
{
    Node *node = move->node;
    g_autoptr(GBytes) content =
        node->type == NODE_TEXT ? text_content(node) : plain_content(node, SCRATCH_SIZE_LIMIT + 1);
    if (!content)
        return errno == ELOOP || errno == EINVAL ? EPERM : errno;
    if (g_bytes_get_size(content) > SCRATCH_SIZE_LIMIT)
        return EFBIG;
    const RecordId id = game_id_at(move->dir, move->name);
    /* Whoever has the replaced file open keeps its text. */
    Node *replaced = move->replaced;
    g_autoptr(GBytes) old_text = replaced ? text_content(replaced) : NULL;
    int code = may_leave(node);
    if (code == 0 && id.kind)
        code = offer(move, id, content);
    if (code != 0)
        return code;
    if (!node->parent) {
        /* Another program removed the source meanwhile; the target has its text all the same. */
        game_revert_record(move->dir->game, id);
        node_announce_entry(move->dir, move->name);
        return 0;
    }
    if (replaced && replaced->parent)
        text_set(replaced, text_of_bytes(old_text));
    finish_move_into_game(move, id, content);
    return 0;
}

static int check_move(const Move *move, gboolean replace)
{
    const gboolean directory = node_is_directory(move->node);
    if (move->replaced && !replace)
        return EEXIST;
    if (move->replaced && directory != node_is_directory(move->replaced))
        return directory ? ENOTDIR : EISDIR;
    if (move->node->type == NODE_GROUP && move->dir->type != NODE_FOLDER &&
        move->dir->game == move->node->game)
        return EPERM;
    /* This has mv copy the records one by one, and then remove them. */
    if (directory && (move->node->type == NODE_GROUP || move->dir->type != NODE_FOLDER))
        return EXDEV;
    if (move->replaced && directory && !directory_is_empty(move->replaced))
        return ENOTEMPTY;
    return name_admit(move->dir, move->name, directory);
}

int tree_rename(Node *from_dir, const char *from, Node *to_dir, const char *to, gboolean replace)
{
    int code = names_may_change(from_dir);
    if (code != 0 || (code = names_may_change(to_dir)) != 0)
        return code;
    const Move move = {name_find(from_dir, from), to_dir, to, name_find(to_dir, to)};
    if (!move.node)
        return virtual_find(from_dir, from) ? EPERM : ENOENT;
    if (move.node == move.replaced)
        return replace ? 0 : EEXIST;
    if ((code = check_move(&move, replace)) != 0)
        return code;
    if (to_dir->type != NODE_FOLDER)
        return move_into_game(&move);
    return from_dir->type == NODE_FOLDER ? move_in_source(&move) : move_out_of_game(&move);
}
