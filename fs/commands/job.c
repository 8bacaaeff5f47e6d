#include "fs/commands/job.h"

typedef struct {
    guint next;
    guint count;
    JobFunc func;
    gpointer data;
    GDestroyNotify destroy;
} JobLoop;

void job_add(CommandJob *job, guint count, JobFunc func, gpointer data, GDestroyNotify destroy)
{
    const JobLoop loop = {.count = count, .func = func, .data = data, .destroy = destroy};
    g_queue_push_nth(&job->loops, g_memdup2(&loop, sizeof loop), (gint)job->added++);
}

gboolean job_do_item(CommandJob *job)
{
    JobLoop *loop = NULL;
    while ((loop = g_queue_peek_head(&job->loops)) && loop->next == loop->count) {
        if (loop->destroy)
            loop->destroy(loop->data);
        g_free(g_queue_pop_head(&job->loops));
    }
    job->added = 0;
    if (!loop)
        return FALSE;
    State *state = tree_source(job->tree)->state;
    state_hold_burst(state, job->burst);
    loop->func(job, loop->next++, loop->data);
    const int code = source_end_altering(tree_source(job->tree), FALSE);
    if (code != 0)
        reply_fail(&job->reply, &job->request, "not saved: %s", g_strerror(code));
    state_hold_burst(state, 0);
    tree_take_changes(job->tree, 0);
    tree_begin_turn(job->tree);
    return TRUE;
}

typedef struct {
    guint64 folder;
    char *shown;
    GPtrArray *names;
    JobVisitor visitor;
} EntryLoop;

static void entry_loop_free(gpointer data)
{
    EntryLoop *loop = data;
    if (loop->visitor.destroy)
        loop->visitor.destroy(loop->visitor.data);
    g_clear_pointer(&loop->names, g_ptr_array_unref);
    g_free(loop->shown);
    g_free(loop);
}

static void visit_entry(CommandJob *job, guint index, gpointer data)
{
    const EntryLoop *loop = data;
    const char *name = loop->names->pdata[index];
    Node *folder = tree_node(job->tree, loop->folder);
    if (!folder || !node_has_name(folder) || node_type(folder) != NODE_FOLDER ||
        g_str_equal(name, GIT_NAME))
        return;
    Node *node =
        loop->visitor.known_only ? node_child(folder, name) : folder_find_listed(folder, name);
    g_autofree char *shown = path_join(loop->shown, name);
    if (node)
        loop->visitor.func(job, node, shown, loop->visitor.data);
}

static GPtrArray *known_names(const Node *folder)
{
    g_autoptr(GPtrArray) children = node_children(folder);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < children->len; i++)
        g_ptr_array_add(names, g_strdup(node_name(children->pdata[i])));
    return names;
}

int job_add_entries(CommandJob *job, Node *folder, const char *shown, JobVisitor visitor)
{
    GPtrArray *names = visitor.known_only ? known_names(folder) : folder_names(folder);
    const int code = names ? 0 : errno;
    const EntryLoop loop = {node_id(folder), g_strdup(shown), names, visitor};
    job_add(job, names ? names->len : 0, visit_entry, g_memdup2(&loop, sizeof loop),
            entry_loop_free);
    return code;
}

typedef struct {
    GArray *ids;
    void (*func)(Game *game);
} GameLoop;

static void game_loop_free(gpointer loop)
{
    g_array_unref(((GameLoop *)loop)->ids);
    g_free(loop);
}

static void visit_game(CommandJob *job, guint index, gpointer data)
{
    const GameLoop *loop = data;
    const Node *node = tree_node(job->tree, g_array_index(loop->ids, guint64, index));
    if (node && node_has_name(node))
        loop->func(node_game(node));
}

void job_add_games(CommandJob *job, const Node *node, void (*func)(Game *game))
{
    const GameLoop loop = {games_known(node), func};
    job_add(job, loop.ids->len, visit_game, g_memdup2(&loop, sizeof loop), game_loop_free);
}
