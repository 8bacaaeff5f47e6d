/* Reading one game while the work on another is paused. */
#include "fs/tree/core/game_nodes.h"

void tree_begin_pause(Tree *tree)
{
    g_assert(!tree->games.paused);
    tree->games.paused = TRUE;
    tree->paused_caller = tree->caller;
}

void tree_end_pause(Tree *tree)
{
    tree->games.paused = FALSE;
    tree->caller = tree->paused_caller;
}

gboolean node_is_readable_in_pause(const Node *node)
{
    const NodeType type = node_type(node);
    if ((type != NODE_GAME && type != NODE_GROUP && type != NODE_RECORD) || !node->owner ||
        !node_has_name(node) || node->owner->node->away || node_has_writer(node))
        return FALSE;
    /* A folder that is becoming a game has no Game until the paused work has made that. */
    return node->owner->game && game_is_readable_in_pause(node->owner->game);
}

gint64 tree_turn_start(const Tree *tree)
{
    return tree->games.now;
}
