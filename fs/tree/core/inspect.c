#include "fs/tree/inspect.h"

#include "formats/print/stage.h"
#include "fs/os/access.h"
#include "fs/source/sidecars.h"
#include "fs/tree/core/backing.h"
#include "fs/tree/core/game_nodes.h"

#include <sys/xattr.h>

enum {
    LARGEST_BACKGROUND = 16 << 20
};

Source *tree_source(const Tree *tree)
{
    return tree->source;
}

const TreeOptions *tree_options(const Tree *tree)
{
    return &tree->options;
}

gboolean tree_is_mounted(const Tree *tree)
{
    return tree->options.source.watched;
}

GHashTable *tree_losses(const Tree *tree)
{
    return tree->losses;
}

Node *tree_resolve(Tree *tree, const char *path, const char **rest)
{
    Node *node = tree->root;
    while (*path && node_type(node) == NODE_FOLDER) {
        const gsize length = strcspn(path, "/");
        g_autofree char *name = g_strndup(path, length);
        Node *child = NULL;
        if (node->ops->lookup(node, name, &child) != 0)
            break;
        node = child;
        path += length + (path[length] == '/');
    }
    *rest = path;
    return node;
}

Tree *node_tree(const Node *node)
{
    return node->tree;
}

Node *node_parent(const Node *node)
{
    return node->parent;
}

const char *node_name(const Node *node)
{
    return node->name;
}

const char *node_note(const Node *node)
{
    return node_type(node) == NODE_PLAIN ? node->backing->note : NULL;
}

const Problem *node_damage(const Node *node)
{
    return node_type(node) == NODE_PLAIN ? node->backing->damage : NULL;
}

const struct stat *node_status(const Node *node)
{
    return &node->backing->status;
}

gboolean node_is_born_here(const Node *node)
{
    return node->backing->born_here;
}

GBytes *node_read_file(const Node *node, gsize most)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    return node_locate(node, &entry) ? file_read(entry.dir, entry.name, most) : NULL;
}

GBytes *node_background(const Node *game, const Document *document)
{
    const char *name = document_background(document);
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    struct stat status;
    g_auto(Fd) fd = name && game->parent && folder_locate(game->parent, name, &entry)
                        ? file_open(entry.dir, entry.name, &status)
                        : -1;
    /* Whoever may write the game can name any file. */
    if (fd < 0 || status.st_size > LARGEST_BACKGROUND ||
        (node_is_shared(game) &&
         ((status.st_mode & 0444) != 0444 || fgetxattr(fd, ACCESS_LIST, NULL, 0) > 0)))
        return NULL;
    return fd_read(fd, (gsize)status.st_size, LARGEST_BACKGROUND);
}

static void add_games(const Node *node, GArray *ids)
{
    if (node_game(node))
        g_array_append_val(ids, node->id);
    const gboolean holds_games = node_type(node) == NODE_FOLDER && node->children;
    for (guint i = 0; holds_games && i < node->children->in_order->len; i++)
        add_games(node->children->in_order->pdata[i], ids);
}

GArray *games_known(const Node *node)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    add_games(node, ids);
    return ids;
}

guint64 tree_departures(const Tree *tree)
{
    return tree->departures;
}

int folder_list(Node *folder)
{
    return folder->ops->list(folder);
}

void folder_forget_name(Node *folder, const char *name)
{
    g_autofree char *own = g_strdup(name);
    Node *node = node_child(folder, own);
    if (node && node_type(node) != NODE_FOLDER)
        node_vanish(node);
    folder->ops->recheck(folder, own);
}

void folder_recheck_sidecars(Node *folder, const char *name)
{
    g_auto(GStrv) paths = sidecar_paths(name);
    for (char **path = paths; *path; path++) {
        const char *own = NULL;
        g_autofree char *above = path_split(*path, &own);
        Node *dir = *above ? node_child(folder, above) : folder;
        if (dir && node_type(dir) == NODE_FOLDER)
            dir->ops->recheck(dir, own);
    }
}

void tree_begin_turn(Tree *tree)
{
    games_begin_turn(&tree->games);
}
