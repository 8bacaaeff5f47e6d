/* Renames: which are allowed, and those that leave a file where it is on disk. */
#include <stdio.h>

#include "fs/source/sidecars.h"
#include "fs/tree/game/game_node.h"
#include "fs/tree/game/scratch.h"
#include "fs/tree/game/views.h"
#include "fs/tree/move.h"
#include "fs/tree/names.h"
#include "fs/tree/source/plain.h"
#include "fs/tree/source/review.h"

/* Readies the place in the source. Only one file can take another's place in a single step. */
static int clear_place(const Move *move, gboolean *taken)
{
    Node *replaced = move->replaced;
    *taken = FALSE;
    if (!replaced)
        return 0;
    if (node_type(replaced) == NODE_GAME || node_type(move->node) == NODE_GAME)
        return replaced->ops->remove(replaced);
    *taken = TRUE;
    return plain_keep(replaced, KEEP_LEAVING);
}

static void move_state(Node *node, const char *old_path)
{
    State *state = node->tree->source->state;
    g_autofree char *path = node_path(node);
    g_autoptr(GError) error = NULL;
    /* An overlay that is left from an earlier file of the new name is removed, or it would be taken
     * for this game's. */
    if (node_type(node) == NODE_GAME)
        game_file_store_overlay(game_file(node->owner->game), NULL, NULL);
    if (!state_move(state, old_path, path, &error))
        node_complain(node, error);
    if (node_type(node) == NODE_GAME)
        game_record_move(node->owner->game, old_path);
}

static gboolean is_claimed_name(Node *folder, const char *name)
{
    g_autoptr(GPtrArray) formats = folder_formats(folder);
    return detector_claims_name(formats, name);
}

/* What is a game file depends on its name and place. */
static void reconsider(Node *node, gboolean other_formats)
{
    Node *found = NULL;
    if (node_type(node) == NODE_GAME)
        review_name(node->parent, node->name, DOUBT_FORMAT, &found);
    else if (node_type(node) == NODE_FOLDER && other_formats)
        review_deep(node, DOUBT_FORMAT);
}

static gboolean same_formats(Node *folder, Node *other)
{
    g_autoptr(GPtrArray) first = folder_formats(folder);
    g_autoptr(GPtrArray) second = folder_formats(other);
    return first->len == second->len &&
           memcmp(first->pdata, second->pdata, first->len * sizeof(gpointer)) == 0;
}

static void move_sidecars(const Move *move)
{
    const Node *node = move->node;
    g_autofree char *from = node_path(node);
    g_autofree char *folder = node_path(move->dir);
    g_autofree char *to = path_join(folder, move->name);
    sidecars_move(node->tree->source, from, to);
    folder_recheck_sidecars(node->parent, node->name);
    folder_recheck_sidecars(move->dir, move->name);
}

static void finish_move_in_source(const Move *move, gboolean born_here)
{
    Node *node = move->node;
    g_autofree char *old_path = node_path(node);
    const gboolean gains_claim =
        !is_claimed_name(node->parent, node->name) && is_claimed_name(move->dir, move->name);
    const gboolean has_own_past = node_type(node) != NODE_PLAIN || !node->backing->born_here;
    g_autofree char *old_name = node->parent == move->dir ? g_strdup(node->name) : NULL;
    const gboolean was_in_git = node_is_in_git(node);
    const gboolean other_formats = !same_formats(node->parent, move->dir);
    node_move(node, move->dir, move->name);
    games_take_new_paths(node);
    const gboolean plain = node_type(node) == NODE_PLAIN;
    if (plain) {
        node->backing->born_here &= born_here;
        backing_await_quiet(node);
    }
    /* A plain file that was made here does not take along the history of its old name. */
    if (has_own_past || gains_claim || (was_in_git && !node_is_in_git(node)))
        move_state(node, old_path);
    if (plain && old_name)
        plain_note_renamed(node, old_name);
    reconsider(node, other_formats || was_in_git != node_is_in_git(node));
    /* The rename has happened, whatever becomes of this. */
    Node *folder = plain ? move->dir : node;
    if (node->parent && node_type(folder) == NODE_FOLDER)
        folder->ops->entry_arrived(folder, plain ? node->name : "");
}

/* Where letter case is ignored, the new name seems to be taken by the file itself. */
static gboolean changes_case_only(const Move *move)
{
    const char *name = move->node->name;
    if (move->node->parent != move->dir || !g_utf8_validate(name, -1, NULL) ||
        !g_utf8_validate(move->name, -1, NULL))
        return FALSE;
    g_autofree char *from = g_utf8_casefold(name, -1);
    g_autofree char *to = g_utf8_casefold(move->name, -1);
    return g_str_equal(from, to);
}

static int move_in_source(const Move *move)
{
    Node *node = move->node;
    const Node *replaced = move->replaced;
    const gboolean born_here =
        !replaced || node_type(replaced) == NODE_GAME || replaced->backing->born_here;
    gboolean taken = FALSE;
    int code = clear_place(move, &taken);
    if (code != 0)
        return code;
    if (node_type(node) == NODE_GAME)
        game_put_away(node->owner->game);
    g_auto(DirEntry) from = DIR_ENTRY_INIT;
    g_auto(DirEntry) to = DIR_ENTRY_INIT;
    if (!node_locate(node, &from) || !folder_locate(move->dir, move->name, &to) ||
        (taken || changes_case_only(move) ? renameat : rename_new)(from.dir, from.name, to.dir,
                                                                   to.name) != 0)
        return errno;
    if (node_type(node) == NODE_GAME || node_damage(node))
        move_sidecars(move);
    if ((code = tree_end_altering(node->tree, move->dir, 0)) == 0)
        finish_move_in_source(move, born_here);
    return code;
}

static void take_along(Node *node, GameNodes *owner)
{
    if (node->owner != owner)
        game_nodes_enlist(owner, node);
    for (guint i = 0; node->children && i < node->children->in_order->len; i++)
        take_along(node->children->in_order->pdata[i], owner);
}

static void finish_move_in_game(const Move *move)
{
    node_touch(move->node->parent);
    node_touch(move->dir);
    node_move(move->node, move->dir, move->name);
    take_along(move->node, move->dir->owner);
}

static int rename_in_state(const Move *move)
{
    g_auto(DirEntry) from = DIR_ENTRY_INIT;
    g_auto(DirEntry) to = DIR_ENTRY_INIT;
    int code = scratch_locate_in(move->node->parent, move->node->name, &from);
    if (code != 0 || (code = scratch_locate_in(move->dir, move->name, &to)) != 0)
        return code;
    return renameat(from.dir, from.name, to.dir, to.name) == 0 ? 0 : errno;
}

static int move_scratch(const Move *move)
{
    const int code = rename_in_state(move);
    if (code == 0)
        finish_move_in_game(move);
    return code;
}

static void rebind_all(Node *node)
{
    if (node_type(node) == NODE_RECORD)
        node_rebind(node);
    for (guint i = 0; node->children && i < node->children->in_order->len; i++)
        rebind_all(node->children->in_order->pdata[i]);
}

/* A list's element takes another number. */
static int move_element(const Move *move)
{
    Node *node = move->node;
    GameNodes *owner = node->owner;
    g_autofree char *from = game_path_of(node);
    g_autofree char *to = game_path_in(move->dir, move->name, TRUE);
    g_autofree char *name = game_name_of(node);
    struct stat status;
    const gboolean has_scratch = scratch_stat(game_file(owner->game), name, &status);
    const int code = game_move_directory(owner->game, from, to);
    if (code != 0)
        return code;
    if (has_scratch && rename_in_state(move) != 0)
        g_message("%s: its scratch files stay under the old number", from);
    owner->renames++;
    finish_move_in_game(move);
    rebind_all(node);
    return 0;
}

static gboolean is_in_source(const Node *dir)
{
    return node_type(dir) == NODE_FOLDER;
}

static gboolean is_scratch(const Node *node)
{
    return node_type(node) == NODE_SCRATCH_FILE || node_type(node) == NODE_SCRATCH_FOLDER;
}

/* EXDEV has mv copy the files one by one, and then remove them. */
static int move_directory(const Move *move)
{
    const Node *node = move->node;
    if (is_in_source(move->dir) || is_in_source(node->parent))
        return EXDEV;
    const Slot *slot = game_slot_in(move->dir, move->name, TRUE);
    if (is_scratch(node))
        return slot ? EXDEV : move_scratch(move);
    if (move->dir->owner != node->owner)
        return EXDEV;
    if (!slot_is_numbered(game_slot_in(node->parent, node->name, TRUE)))
        return EPERM;
    return slot && !move->replaced ? move_element(move) : EXDEV;
}

static int check_move(const Move *move, gboolean replace)
{
    const gboolean directory = node_is_directory(move->node);
    if (move->replaced && !replace)
        return EEXIST;
    if (move->replaced && directory != node_is_directory(move->replaced))
        return directory ? ENOTDIR : EISDIR;
    const int code = move->replaced && directory ? directory_require_empty(move->replaced) : 0;
    return code != 0 ? code : name_admit(move->dir, move->name, directory ? S_IFDIR : S_IFREG);
}

static int begin_altering(const Move *move)
{
    const Node *node = move->node;
    const gboolean in_source = is_in_source(node->parent) && is_in_source(move->dir);
    const mode_t type =
        in_source && node_type(node) != NODE_GAME ? node->backing->status.st_mode : S_IFREG;
    g_autofree char *above = in_source ? node_path(move->dir) : NULL;
    g_autofree char *to = above ? path_join(above, move->name) : NULL;
    const int code = backing_begin_altering(move->dir, move->name,
                                            (SourceAltering){.type = type, .is_target = in_source});
    return code != 0 ? code
                     : backing_begin_altering(node->parent, node->name,
                                              (SourceAltering){.leaves = TRUE, .to = to});
}

static gboolean is_the_games_name(const Node *dir, const char *name)
{
    return !is_in_source(dir) && (game_slot_in(dir, name, FALSE) || views_have_name(dir, name));
}

/* A file that becomes a record can be read by all who may read that game. So the caller must own
 * it, or else have mv copy it with their own rights. */
static gboolean would_disclose(const Move *move, uid_t caller)
{
    Node *node = move->node;
    struct stat status;
    gboolean lasting = FALSE;
    if (!node_is_shared(node) || caller == 0 || !is_the_games_name(move->dir, move->name) ||
        (node_type(node) == NODE_RECORD && node->owner == move->dir->owner))
        return FALSE;
    /* An editor puts back the record that it had moved aside. */
    const gboolean own_game =
        is_scratch(node) && node->owner == move->dir->owner && node->set_aside;
    return !own_game &&
           (node->ops->stat(node, NULL, &status, &lasting) != 0 || status.st_uid != caller);
}

static int rename_node(Node *from_dir, const char *from, Node *to_dir, const char *to,
                       TreeRenaming how)
{
    const gboolean replace = how.replace;
    int code = names_begin_change(to_dir, to, FALSE);
    if (code != 0 || (code = names_begin_change(from_dir, from, TRUE)) != 0)
        return code;
    if (!node_has_name(to_dir))
        return ESTALE;
    Move move = {name_find(from_dir, from, &code), to_dir, to};
    if (!move.node)
        return code;
    move.replaced = name_find(to_dir, to, &code);
    if (!move.replaced && code != ENOENT)
        return code;
    if (move.node == move.replaced)
        return replace ? 0 : EEXIST;
    if ((code = check_move(&move, replace)) != 0 || (code = begin_altering(&move)) != 0)
        return code;
    if (is_in_source(from_dir) && is_in_source(to_dir))
        return move_in_source(&move);
    if (node_is_directory(move.node))
        return move_directory(&move);
    if (would_disclose(&move, how.uid))
        return EXDEV;
    const gboolean stays_scratch =
        is_scratch(move.node) && !is_in_source(to_dir) && !is_the_games_name(to_dir, to);
    return stays_scratch ? move_scratch(&move) : move_content(&move);
}

int tree_rename(Node *from_dir, const char *from, Node *to_dir, const char *to, TreeRenaming how)
{
    return tree_end_altering(from_dir->tree, to_dir, rename_node(from_dir, from, to_dir, to, how));
}
