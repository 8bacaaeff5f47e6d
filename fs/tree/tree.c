/* A tree's life: opening, timers, closing. */
#include "fs/tree/tree.h"

#include "fs/store/watch.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"
#include "fs/tree/handle.h"
#include "fs/tree/virtual.h"

static Tree *tree_new(const TreeOptions *options, Fd source, const struct stat *status)
{
    Tree *tree = g_new0(Tree, 1);
    tree->options = *options;
    tree->source = source;
    tree->state = state_new(source, options->source, options->state);
    tree->state_path =
        options->state ? g_strdup(path_below(options->source, options->state)) : NULL;
    tree->nodes = g_hash_table_new(NULL, NULL);
    tree->serials = g_hash_table_new(NULL, NULL);
    tree->condemned = g_ptr_array_new();
    tree->timed = g_hash_table_new(NULL, NULL);
    tree->due = G_MAXINT64;
    tree->watcher = options->watched ? watcher_open() : -1;
    tree->watched = g_hash_table_new(NULL, NULL);
    if (options->only) {
        tree->shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_add(tree->shown, g_strdup(options->only));
    }
    tree->root = backed_node_new(tree, status);
    tree->root->name = g_path_get_basename(options->source);
    tree->problems = virtual_new(tree->root, PROBLEMS_NAME);
    tree->control = virtual_new(tree->root, CONTROL_NAME);
    return tree;
}

/* A tree that only reads does without a state that it cannot use. */
static gboolean take_state(Tree *tree, GError **error)
{
    g_autoptr(GError) trouble = NULL;
    if (tree->options.memory == MEMORY_NONE || state_check(tree->state, &trouble))
        return TRUE;
    if (!tree->options.read_only) {
        g_propagate_error(error, g_steal_pointer(&trouble));
        return FALSE;
    }
    g_message("%s", trouble->message);
    tree->state_trouble = g_strdup(trouble->message);
    tree->options.memory = MEMORY_NONE;
    return TRUE;
}

Tree *tree_open(const TreeOptions *options, GError **error)
{
    struct stat status;
    g_auto(Fd) source = open(options->source, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (source < 0 || fstat(source, &status) != 0) {
        fail_with_errno(error, "cannot open %s", options->source);
        return NULL;
    }
    g_autoptr(Tree) tree = tree_new(options, g_steal_fd(&source), &status);
    if (!take_state(tree, error))
        return NULL;
    if (!options->read_only) {
        tree->claim = claim_take(options->source, options->only, error);
        if (!tree->claim)
            return NULL;
        state_recover(tree->state);
        tree->reaper = worker_new("savefs-reaper");
    }
    return g_steal_pointer(&tree);
}

void tree_observe(Tree *tree, Observer observer)
{
    tree->observer = observer;
}

/* Each node that still has something due afterwards schedules itself again. */
static void run_timers(Tree *tree, gint64 now)
{
    g_autoptr(GList) nodes = g_hash_table_get_keys(tree->timed);
    g_hash_table_remove_all(tree->timed);
    tree->due = G_MAXINT64;
    for (const GList *link = nodes; link; link = link->next) {
        Node *node = link->data;
        if (node_has_name(node) && node->type == NODE_GAME)
            game_tick(node->game, now);
        else if (node_has_name(node) && node_is_backed(node))
            backing_tick(node, now);
    }
}

gint64 tree_tick(Tree *tree)
{
    const gint64 now = tree->due < G_MAXINT64 ? g_get_monotonic_time() : 0;
    if (now >= tree->due)
        run_timers(tree, now);
    nodes_collect(tree);
    return tree->due;
}

void tree_flush(Tree *tree)
{
    run_timers(tree, G_MAXINT64);
}

void tree_close(Tree *tree)
{
    tree->observer = (Observer){0};
    g_autoptr(GList) nodes = g_hash_table_get_values(tree->nodes);
    for (const GList *link = nodes; link; link = link->next)
        g_slist_foreach(((Node *)link->data)->handles, handle_rescue, NULL);
    tree_flush(tree);

    nodes_free_all(tree);
    g_hash_table_unref(tree->nodes);
    g_hash_table_unref(tree->serials);
    g_hash_table_unref(tree->timed);
    g_hash_table_unref(tree->watched);
    g_clear_pointer(&tree->shown, g_hash_table_unref);
    g_ptr_array_unref(tree->condemned);
    g_clear_pointer(&tree->reaper, worker_free);
    state_free(tree->state);
    g_clear_pointer(&tree->claim, claim_release);
    fd_close(tree->watcher);
    fd_close(tree->source);
    g_free(tree->state_trouble);
    g_free(tree->state_path);
    g_free(tree);
}

gboolean tree_source_is_gone(const Tree *tree)
{
    struct stat status;
    return stat(tree->options.source, &status) != 0 ||
           !same_file(&status, &tree->root->backing->status);
}

int tree_may_change(const Tree *tree)
{
    if (tree->options.read_only)
        return EROFS;
    return tree_source_is_gone(tree) ? ESTALE : 0;
}

int tree_statfs(const Tree *tree, struct statvfs *status)
{
    return fstatvfs(tree->source, status) == 0 ? 0 : errno;
}

Node *tree_resolve(Tree *tree, const char *path, const char **rest)
{
    Node *node = tree->root;
    while (*path && node->type == NODE_FOLDER) {
        const gsize length = strcspn(path, "/");
        g_autofree char *name = g_strndup(path, length);
        Node *child = folder_lookup(node, name);
        if (!child)
            break;
        node = child;
        path += length + (path[length] == '/');
    }
    *rest = path;
    return node;
}
