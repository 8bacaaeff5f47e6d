/* RENAME_EXCHANGE, for two files that pass through. Each history stays with its name. */
#include <stdio.h>

#include "fs/tree/names.h"
#include "fs/tree/source/plain.h"

static void arrive(Node *node)
{
    backing_await_quiet(node);
    node_announce(node);
    node->parent->ops->entry_arrived(node->parent, node->name);
}

int tree_exchange(Node *dir, const char *name, Node *other_dir, const char *other_name)
{
    int code = names_begin_change(dir, name, TRUE);
    if (code != 0 || (code = names_begin_change(other_dir, other_name, TRUE)) != 0)
        return code;
    Node *first = name_find(dir, name, &code);
    Node *second = first ? name_find(other_dir, other_name, &code) : NULL;
    if (!second || first == second)
        return code;
    if (node_type(first) != NODE_PLAIN || node_type(second) != NODE_PLAIN)
        return EINVAL;
    if ((code = backing_begin_altering(dir, name, (SourceAltering){0})) != 0 ||
        (code = backing_begin_altering(other_dir, other_name, (SourceAltering){0})) != 0 ||
        (code = plain_keep(first, 0)) != 0 || (code = plain_keep(second, 0)) != 0)
        return code;
    g_auto(DirEntry) one = DIR_ENTRY_INIT;
    g_auto(DirEntry) other = DIR_ENTRY_INIT;
    if (!node_locate(first, &one) || !node_locate(second, &other) ||
        renameat2(one.dir, one.name, other.dir, other.name, RENAME_EXCHANGE) != 0)
        return errno;
    if ((code = tree_end_altering(dir->tree, dir, 0)) != 0)
        return code;
    const gboolean born_here = first->backing->born_here;
    first->backing->born_here = second->backing->born_here;
    second->backing->born_here = born_here;
    nodes_exchange(first, second);
    arrive(first);
    if (second->parent && node_type(second) == NODE_PLAIN)
        arrive(second);
    return tree_take_changes(dir->tree, 0);
}
