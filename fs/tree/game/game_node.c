#include "fs/tree/game/game_node.h"

#include "formats/edit/pack.h"
#include "formats/print/plot.h"
#include "fs/os/clock.h"
#include "fs/tree/core/backing.h"
#include "fs/tree/game/group.h"
#include "fs/tree/game/scratch.h"
#include "fs/tree/game/views.h"
#include "fs/tree/game/virtual.h"

enum {
    GAMES_TURN = G_USEC_PER_SEC / 50
};

static void announce_all(const Node *node)
{
    node_announce(node);
    for (guint i = 0; node->children && i < node->children->in_order->len; i++)
        announce_all(node->children->in_order->pdata[i]);
}

static void announce_views(gpointer dir, gpointer folder, gpointer data)
{
    announce_all(folder);
}

static void announce_status(const GameNodes *owner)
{
    announce_all(owner->node);
    if (owner->picture)
        node_announce(owner->picture);
    if (owner->views)
        g_hash_table_foreach(owner->views, announce_views, NULL);
}

static void take_changes(Node *node, const GameChanges *changes)
{
    GameNodes *owner = node->owner;
    if (changes->all)
        group_refresh_all(owner);
    for (guint i = 0; changes->paths && i < changes->paths->len; i++) {
        const char *path = changes->paths->pdata[i];
        if (path_is_view(path))
            views_refresh(owner, path);
        else
            group_refresh_path(owner, path);
    }
    if (changes->views)
        views_refresh(owner, NULL);
    if (changes->views && owner->picture)
        node_announce_content(owner->picture);
    if (changes->status)
        announce_status(owner);
    if (changes->due)
        node_schedule(node, changes->due);
}

/* The formats before the game's own win over it; those after it, only if its own fails. */
static gboolean is_other_game(GBytes *bytes, gboolean loads, gpointer data)
{
    const GameNodes *owner = data;
    Node *folder = owner->node->parent;
    g_autoptr(GPtrArray) formats = folder_formats(folder);
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    const Format *own = game_format(owner->game);
    for (guint i = 0; i < formats->len && !(loads && format_stands_for(formats->pdata[i], own));
         i++)
        if (!format_stands_for(formats->pdata[i], own) &&
            !(own->withdrawn && ((Format *)formats->pdata[i])->automatic) &&
            (!((Format *)formats->pdata[i])->is_fallback || own->is_fallback))
            g_ptr_array_add(rivals, formats->pdata[i]);
    g_auto(Recognition) other =
        detector_recognise(rivals, folder_candidate(folder, owner->node->name), bytes);
    return other.format != NULL;
}

static GameHost host_of(GameNodes *owner)
{
    return (GameHost){&owner->node->tree->games, is_other_game, owner};
}

static int game_node_remove(Node *node)
{
    Game *game = node->owner->game;
    const int code = game_nodes_begin_change(node, NULL);
    if (code != 0)
        return code;
    /* The look at the file may have brought new records. */
    if (node->children && node->children->in_order->len > 0)
        return ENOTEMPTY;
    g_autoptr(GError) error = NULL;
    if (!game_remove_file(game, &error))
        return node_complain(node, error);
    folder_recheck_sidecars(node->parent, node->name);
    node_detach(node);
    return 0;
}

/* The attributes of the directory are those of the game file. */
static char *pin_file(const Node *node, Fd *pinned)
{
    errno = ESTALE;
    *pinned = node_has_name(node) ? game_file_open(game_file(node->owner->game)) : -1;
    return *pinned >= 0 ? fd_path(*pinned) : NULL;
}

static int game_node_set_xattr(Node *node, const char *name, Bytes value, int flags)
{
    if (!g_str_has_prefix(name, "user."))
        return game_nodes_set_xattr(node, name, value, flags);
    g_auto(Fd) pinned = -1;
    g_autofree char *file = pin_file(node, &pinned);
    return file ? descriptor_set_xattr(file, name, value, flags) : errno;
}

static GBytes *game_node_get_xattr(Node *node, const char *name)
{
    g_auto(Fd) pinned = -1;
    g_autofree char *file = pin_file(node, &pinned);
    return file ? descriptor_get_xattr(file, name) : NULL;
}

/* After one `sed`, thousands of games may be due at once, each with syncs to wait for. So they take
 * turns with the requests, which get as much time as the games took. */
static void game_node_tick(Node *node, gint64 now)
{
    Tree *tree = node->tree;
    const gint64 start = clock_now();
    if (now < G_MAXINT64 && tree->games_even_at > start + GAMES_TURN) {
        game_close_step(node->owner->game, now);
        node_schedule(node, start + GAMES_TURN);
        return;
    }
    game_tick(node->owner->game, now);
    tree->games_even_at = MAX(tree->games_even_at, start) + 2 * (clock_now() - start);
}

static void game_node_before_detach(Node *node)
{
    game_put_away(node->owner->game);
    views_drop(node);
    if (node->owner->picture)
        virtual_drop(g_steal_pointer(&node->owner->picture));
}

static void game_node_clear(Node *node)
{
    game_free(node->owner->game);
    g_clear_pointer(&node->owner->views, g_hash_table_unref);
    g_free(node->owner->absent_view);
    g_free(node->owner);
}

static Node *game_node_unlisted(Node *dir, const char *name)
{
    if (!node_has_name(dir) || !g_str_equal(name, PICTURE_NAME))
        return views_of(dir, name);
    if (!plot_directory(game_document(dir->owner->game), "", "", NULL, NULL))
        return NULL;
    if (!dir->owner->picture)
        dir->owner->picture = virtual_new(dir, name);
    return dir->owner->picture;
}

static const NodeOps GAME_OPS = {
    .type = NODE_GAME,
    .stat = game_nodes_stat_directory,
    .access = game_nodes_access,
    .set_attributes = game_nodes_set_attributes,
    .set_xattr = game_node_set_xattr,
    .get_xattr = game_node_get_xattr,
    .access_list = game_nodes_access_list,
    .remove = game_node_remove,
    .tick = game_node_tick,
    .take_changes = take_changes,

    .before_detach = game_node_before_detach,
    .clear = game_node_clear,
    .lookup = group_lookup,
    .list = group_list,
    .recheck = group_recheck,
    .unlisted = game_node_unlisted,
    .admit = group_admit,
    .make = group_make,
    .sync_directory = scratch_sync_with_game,
};

/* The kernel may remember that such a name was absent. */
static void announce_unlisted(const Node *node)
{
    node_announce_entry(node, PICTURE_NAME);
}

void game_node_begin(Node *node, const FoundGame *found, const GameIngredients *ingredients)
{
    GameNodes *owner = g_new(GameNodes, 1);
    *owner = (GameNodes){.node = node,
                         .glanced = clock_now(),
                         .unseen_mtime = timespec_to_ns(found->status->st_mtim),
                         .unseen_ctime = timespec_to_ns(found->status->st_ctim)};
    node->ops = &GAME_OPS;
    node->owner = owner;
    node->mtime = owner->unseen_mtime;
    node->ctime = owner->unseen_ctime;
    Source *source = node->tree->source;
    owner->game = ingredients ? game_new_from_edits(source, found, ingredients, host_of(owner))
                              : game_new(source, found, host_of(owner));
    game_nodes_take_serials(owner);
    announce_unlisted(node);
}

void game_node_change_format(Node *node, const FoundGame *found)
{
    GameNodes *owner = node->owner;
    game_node_before_detach(node);
    game_free(owner->game);
    owner->game = game_new(node->tree->source, found, host_of(owner));
    group_refresh_all(owner);
    announce_unlisted(node);
}

static void finish_checkout(Node *node)
{
    Game *game = node->owner->game;
    g_autoptr(GPtrArray) formats = folder_formats(node->parent);
    g_autoptr(GBytes) text = game_text(game, FORMAT_RECORD_NAME);
    g_autofree char *kind = kind_of_text(bytes_of_gbytes(text));
    const Format *format = detector_named(formats, kind);
    if (format && format != game_format(game) &&
        !(format->automatic && game_format(game)->withdrawn) && game_rebuild(game, format))
        group_refresh_all(node->owner);
}

void games_finish_checkout(Node *node, guint64 caller)
{
    if (node_game(node) && node->owner->checkout_by == caller)
        finish_checkout(node);

    g_autoptr(GPtrArray) children = node_type(node) == NODE_FOLDER ? node_children(node) : NULL;
    for (guint i = 0; children && i < children->len; i++)
        games_finish_checkout(children->pdata[i], caller);
}

void games_end_checkout(Node *node, guint64 caller)
{
    if (node_game(node) && node->owner->held_by == caller) {
        node->owner->held_by = 0;
        if (game_format(node->owner->game)->has_versions)
            finish_checkout(node);
        game_release(node->owner->game);
    }
    const gboolean holds_games =
        node_type(node) == NODE_FOLDER && node->children && !node_is_in_git(node);
    for (guint i = 0; holds_games && i < node->children->in_order->len; i++)
        games_end_checkout(node->children->in_order->pdata[i], caller);
}

void games_take_new_paths(Node *node)
{
    if (node_type(node) == NODE_GAME) {
        g_autofree char *path = node_path(node);
        game_set_path(node->owner->game, path);
    }
    const gboolean holds_games = node_type(node) == NODE_FOLDER && node->children;
    for (guint i = 0; holds_games && i < node->children->in_order->len; i++)
        games_take_new_paths(node->children->in_order->pdata[i]);
}
