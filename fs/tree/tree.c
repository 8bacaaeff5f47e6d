/* A tree's life: opening, timers, closing. */
#include "fs/tree/tree.h"

#include "fs/os/inotify.h"
#include "fs/tree/core/detection.h"
#include "fs/tree/game/virtual.h"
#include "fs/tree/source/folder.h"

Tree *tree_open(const TreeOptions *options, GError **error)
{
    g_autoptr(Detection) detection = detection_new(options, error);
    Source *source = detection ? source_open(&options->source, error) : NULL;
    if (!source)
        return NULL;
    const SourceOptions *where = &options->source;
    Tree *tree = g_new0(Tree, 1);
    tree->options = *options;
    tree->source = source;
    tree->detection = g_steal_pointer(&detection);
    tree->state_path = where->state ? g_strdup(path_below(where->path, where->state)) : NULL;
    tree->nodes = g_hash_table_new(NULL, NULL);
    tree->serials = g_hash_table_new(NULL, NULL);
    tree->condemned = g_ptr_array_new();
    tree->retried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tree->losses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    game_set_begin(&tree->games);
    tree->programs = programs_new();
    tree->timed = g_hash_table_new(NULL, NULL);
    tree->due = G_MAXINT64;
    tree->watcher = options->source.watched ? watcher_open() : -1;
    tree->watched = g_hash_table_new(NULL, NULL);
    if (where->only) {
        tree->shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_add(tree->shown, g_strdup(where->only));
    }
    tree->root = node_new(tree, &FOLDER_OPS);
    tree->root->backing = backing_new(&source->status);
    tree->root->name = g_path_get_basename(where->path);
    tree->problems = virtual_new(tree->root, PROBLEMS_NAME);
    tree->control = virtual_new(tree->root, CONTROL_NAME);
    return tree;
}

void tree_observe(Tree *tree, TreeObserver observer)
{
    tree->observer = observer;
}

void tree_set_caller(Tree *tree, pid_t thread)
{
    tree->caller = 1 + (guint64)thread;
}

/* Each node that still has something due afterwards schedules itself again. */
static void run_timers(Tree *tree, gint64 now)
{
    g_autoptr(GList) nodes = g_hash_table_get_keys(tree->timed);
    g_hash_table_remove_all(tree->timed);
    tree->due = G_MAXINT64;
    for (const GList *link = nodes; link; link = link->next) {
        Node *node = link->data;
        if (node_has_name(node) && node->ops->tick)
            node->ops->tick(node, now);
        tree_take_changes(tree, 0);
    }
}

gint64 tree_tick(Tree *tree)
{
    tree_take_changes(tree, 0); /* of a request that has failed, or only synced */
    const gint64 unload_due = games_begin_turn(&tree->games);
    const gint64 now = tree->games.now;
    if (now >= tree->due)
        run_timers(tree, now);

    nodes_collect(tree);
    const gint64 due = source_tick(tree->source);
    return MIN(MIN(tree->due, due), unload_due);
}

void tree_flush(Tree *tree)
{
    tree_take_changes(tree, 0);
    /* What the first round starts, such as a new game's step, the second ends. */
    run_timers(tree, G_MAXINT64);
    run_timers(tree, G_MAXINT64);
}

void tree_close(Tree *tree)
{
    tree->observer = (TreeObserver){0};
    g_autoptr(GList) nodes = g_hash_table_get_values(tree->nodes);
    for (const GList *link = nodes; link; link = link->next) {
        const Node *node = link->data;
        for (const GSList *open = node->handles; open && node->ops->rescue; open = open->next)
            node->ops->rescue(open->data);
    }
    tree_flush(tree);

    nodes_free_all(tree);
    g_hash_table_unref(tree->nodes);
    g_hash_table_unref(tree->serials);
    g_hash_table_unref(tree->retried);
    g_hash_table_unref(tree->losses);
    g_hash_table_unref(tree->timed);
    game_set_clear(&tree->games);
    g_ptr_array_unref(tree->programs);
    g_hash_table_unref(tree->watched);
    g_clear_pointer(&tree->shown, g_hash_table_unref);
    g_ptr_array_unref(tree->condemned);
    detection_free(tree->detection);
    source_close(tree->source);
    fd_close(tree->watcher);
    g_free(tree->state_path);
    g_free(tree);
}

int tree_statfs(const Tree *tree, struct statvfs *status)
{
    return fstatvfs(tree->source->keep >= 0 ? tree->source->keep : tree->source->root, status) == 0
               ? 0
               : errno;
}
