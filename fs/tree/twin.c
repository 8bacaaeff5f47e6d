#include "fs/tree/twin.h"

enum {
    RETRY_TIME = G_USEC_PER_SEC
};

void twin_follow(Node *twin, const Node *original, GBytes *text)
{
    home_stat(original, 0, &twin->twin->status);
    if (!text)
        return;
    g_clear_pointer(&twin->text, g_bytes_unref);
    twin->text = g_bytes_ref(text);
}

static Node *twin_new(const Node *node)
{
    g_autofree char *path = home_path(node);
    g_autoptr(GBytes) text =
        node->text ? g_bytes_ref(node->text) : game_text(node->home->game, path);
    Node *twin = node_new(node->tree, node->ops);
    twin->name = g_strdup(node->name);
    twin->twin = g_new(Twin, 1);
    *twin->twin = (Twin){node->home->node->id, g_steal_pointer(&path)};
    twin_follow(twin, node, text);
    return twin;
}

void twin_split_off(Node *node)
{
    Node *twin = twin_new(node);
    const guint64 id = twin->id;
    twin->id = node->id;
    node->id = id;
    g_hash_table_insert(node->tree->nodes, GSIZE_TO_POINTER(twin->id), twin);
    g_hash_table_insert(node->tree->nodes, GSIZE_TO_POINTER(node->id), node);
    twin->twin->outdated = TRUE;
    twin->lookups = node->lookups;
    twin->handles = g_steal_pointer(&node->handles);
    for (const GSList *link = twin->handles; link; link = link->next)
        ((Handle *)link->data)->node = twin;
    node->lookups = 0;
    node->opened = FALSE;
    twin->twin->status.st_nlink = 0;
    node_announce(twin);
    node_announce_retired(node->parent, node->name, twin->id);
}

void twin_expect_retry(Tree *tree, const char *name)
{
    if (!name)
        return;
    const gint64 until = g_get_monotonic_time() + RETRY_TIME;
    g_hash_table_insert(tree->retried, g_strdup(name), g_memdup2(&until, sizeof until));
}

static gboolean has_run_out(gpointer name, gpointer until, gpointer now)
{
    return *(const gint64 *)until < *(const gint64 *)now;
}

Node *twin_or_self(Node *node)
{
    GHashTable *retried = node->tree->retried;
    if (node_type(node) != NODE_RECORD || !g_hash_table_contains(retried, node->name))
        return node;
    gint64 now = g_get_monotonic_time();
    g_hash_table_foreach_remove(retried, has_run_out, &now);
    if (!g_hash_table_contains(retried, node->name))
        return node;
    Node *twin = twin_new(node);
    node_release(twin);
    return twin;
}

Node *record_find(const Tree *tree, guint64 game_id, const char *path)
{
    Node *node = tree_node(tree, game_id);
    if (!node || !node_has_name(node))
        return NULL;
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++)
        if (!node_is_directory(node) || node->ops->lookup(node, *name, &node) != 0)
            return NULL;
    return node_type(node) == NODE_RECORD ? node : NULL;
}

Node *twin_original(Node *node)
{
    return node->twin ? record_find(node->tree, node->twin->game_id, node->twin->path) : node;
}

gboolean node_is_twin(const Node *node)
{
    return node->twin != NULL;
}
