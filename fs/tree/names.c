/* Looking names up, listing, making and removing them. */
#include "fs/tree/names.h"

#include "fs/tree/core/game_nodes.h"
#include "fs/tree/core/snapshot.h"
#include "fs/tree/source/reload.h"
#include "fs/tree/source/review.h"

static Node *find_unlisted(Node *dir, const char *name)
{
    return dir->ops->unlisted ? dir->ops->unlisted(dir, name) : NULL;
}

Node *name_find(Node *dir, const char *name, int *code)
{
    Node *node = NULL;
    *code = dir->ops->lookup(dir, name, &node);
    if (*code == ENOENT && find_unlisted(dir, name))
        *code = EPERM;
    return *code == 0 ? node : NULL;
}

int tree_lookup(Node *dir, const char *name, Node **found)
{
    if (strlen(name) > NAME_MAX)
        return ENAMETOOLONG;
    if (dir->vanished)
        return ESTALE;
    const int code = tree_take_changes(dir->tree, dir->ops->lookup(dir, name, found));
    if (code == 0)
        *found = snapshot_or_self(*found);
    return code == ENOENT && (*found = find_unlisted(dir, name)) ? 0 : code;
}

/* A folder's names are looked at only as they are asked for, so that a large one holds no one up.
 */
static Node *next_child(Node *dir, guint64 position)
{
    if (node_type(dir) == NODE_FOLDER)
        return review_next_child(dir, position);
    return node_child_after(dir, position);
}

static int list_from(Node *dir, guint64 position, TreeEntryFunc func, gpointer data)
{
    if (position == 0 && node_has_name(dir) && node_type(dir) == NODE_FOLDER)
        reload_to_list(dir);
    const gboolean folder = node_type(dir) == NODE_FOLDER;
    if (position == 0 || !(dir->listed || (folder && dir->backing->unseen))) {
        if (!node_has_name(dir))
            return ENOENT;
        const int code = folder ? review_begin_listing(dir) : dir->ops->list(dir);
        if (code != 0)
            return code;
    }
    if ((position < 1 && !func(".", dir, 1, data)) ||
        (position < 2 && !func("..", dir->parent ? dir->parent : dir, 2, data)))
        return 0;
    for (Node *child = NULL; (child = next_child(dir, position)); position = child->position)
        if (!(folder && source_hides(dir->tree->source, child->name)) &&
            !func(child->name, child, child->position, data))
            break;
    return 0;
}

int tree_list(Node *dir, guint64 position, TreeEntryFunc func, gpointer data)
{
    return tree_take_changes(dir->tree, list_from(dir, position, func, data));
}

int directory_require_empty(Node *dir)
{
    /* The source answers for its own folders, which need not be readable. */
    const int code = dir->ops->list(dir);
    if (code != 0 && node_type(dir) != NODE_FOLDER)
        return code;
    return dir->children && dir->children->in_order->len > 0 ? ENOTEMPTY : 0;
}

int names_begin_change(Node *dir, const char *name, gboolean leaving)
{
    if (node_type(dir) != NODE_FOLDER)
        node_reload_descriptions(dir);
    if (!node_has_name(dir))
        return dir->vanished ? ESTALE : ENOENT;
    const int code = source_may_change(dir->tree->source);
    if (code == 0 && dir->ops->before_naming)
        dir->ops->before_naming(dir, name, leaving);
    return code;
}

int name_admit(Node *dir, const char *name, mode_t type)
{
    if (strlen(name) > NAME_MAX)
        return ENAMETOOLONG;
    if (!node_child(dir, name) && find_unlisted(dir, name))
        return EPERM;
    return dir->ops->admit(dir, name, type);
}

static int admit_new(Node *dir, const char *name, SourceAltering altering)
{
    int code = names_begin_change(dir, name, FALSE);
    if (code != 0)
        return code;
    if (name_find(dir, name, &code))
        return EEXIST;
    if (code != ENOENT || (code = name_admit(dir, name, altering.type)) != 0)
        return code;
    return backing_begin_altering(dir, name, altering);
}

int tree_make(Node *dir, const char *name, const NodeCreation *creation, Node **made)
{
    int code = admit_new(dir, name, (SourceAltering){.type = creation->mode});
    if (code == 0)
        code = dir->ops->make(dir, name, creation, 0, NULL, made);
    return tree_end_altering(dir->tree, code == 0 && S_ISDIR(creation->mode) ? *made : dir, code);
}

int tree_create(Node *dir, const char *name, const NodeCreation *creation, int flags,
                Handle **handle)
{
    Node *node = NULL;
    snapshot_end_retry(dir->tree, name);
    int code = admit_new(dir, name, (SourceAltering){.type = S_IFREG, .opens = TRUE});
    if (code == 0 && (code = dir->ops->make(dir, name, creation, flags, handle, &node)) == 0)
        node->opened = TRUE;
    tree_take_changes(dir->tree, code);
    if (code != EEXIST || (flags & O_EXCL) || dir->ops->lookup(dir, name, &node) != 0)
        return code;
    /* The kernel missed it, and will look again. */
    snapshot_expect_retry(dir->tree, name);
    return ESTALE;
}

int tree_link(Node *node, Node *dir, const char *name, Node **made)
{
    if (node_type(node) != NODE_PLAIN || node_type(dir) != NODE_FOLDER)
        return EPERM;
    int code = admit_new(dir, name,
                         (SourceAltering){.type = node->backing->status.st_mode, .links = TRUE});
    if (code != 0 ||
        (code = backing_begin_altering(node->parent, node->name, (SourceAltering){0})) != 0)
        return code;
    g_auto(DirEntry) from = DIR_ENTRY_INIT;
    g_auto(DirEntry) to = DIR_ENTRY_INIT;
    if (!node_locate(node, &from) || !folder_locate(dir, name, &to) ||
        linkat(from.dir, from.name, to.dir, to.name, 0) != 0)
        return errno;
    *made = review_add(dir, name, &node->backing->status);
    (*made)->backing->born_here = TRUE;
    backing_await_quiet(*made);
    node_announce(node);
    return tree_end_altering(dir->tree, dir, 0);
}

static gboolean holds_only_empty_lists(Node *dir)
{
    if (dir->ops->list(dir) != 0)
        return FALSE;
    for (guint i = 0; dir->children && i < dir->children->in_order->len; i++) {
        Node *child = dir->children->in_order->pdata[i];
        if (node_type(child) != NODE_GROUP || !holds_only_empty_lists(child))
            return FALSE;
    }
    return TRUE;
}

/* Git knows nothing of empty directories, and so leaves them in one that it means to remove. */
static void remove_empty_lists(Node *dir)
{
    g_autoptr(GPtrArray) lists = node_children(dir);
    for (guint i = 0; i < lists->len; i++) {
        Node *list = lists->pdata[i];
        remove_empty_lists(list);
        if (list->parent) {
            node_announce_entry(dir, list->name);
            list->ops->remove(list);
        }
    }
}

/* mv takes a directory to another game by copying it and then removing the original. The copy must
 * be on the disk by then. */
static int secure_copy(const Node *leaving)
{
    Tree *tree = leaving->tree;
    const Node *receiver = tree_node(tree, tree->receiver);
    if (!receiver || !node_has_name(receiver) || leaving->owner == receiver->owner ||
        node_is_in_git(leaving))
        return 0;
    tree->receiver = 0;
    return game_sync(receiver->owner->game, "");
}

int tree_remove(Node *dir, const char *name, gboolean directory)
{
    int code = names_begin_change(dir, name, TRUE);
    Node *node = code == 0 ? name_find(dir, name, &code) : NULL;
    if (!node)
        return code;
    if (directory != node_is_directory(node))
        return directory ? ENOTDIR : EISDIR;
    if ((code = backing_begin_altering(dir, name, (SourceAltering){.leaves = TRUE})) != 0 ||
        (code = secure_copy(node)) != 0)
        return code;
    if ((node_type(node) == NODE_GROUP || node_type(node) == NODE_GAME) &&
        holds_only_empty_lists(node))
        remove_empty_lists(node);
    if (directory && node_type(node) != NODE_FOLDER && (code = directory_require_empty(node)) != 0)
        return code;
    return tree_end_altering(dir->tree, dir, node->ops->remove(node));
}
