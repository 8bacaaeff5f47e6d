#include "fs/tree/source/reload.h"

#include "fs/tree/core/detection.h"
#include "fs/tree/game/game_node.h"
#include "fs/tree/source/convert.h"
#include "fs/tree/source/review.h"

static void reload(Node *folder, DescriptionRefresh how)
{
    if (!folder_refresh_descriptions(folder, how))
        return;
    if (folder->backing->description_maker)
        games_finish_checkout(folder, folder->backing->description_maker);
    /* The kernel must ask for the next listing. */
    node_announce_entry(folder, DESCRIPTION_SUFFIX);
    review_deep(folder, DOUBT_FORMAT);
    convert_reconsider(folder);
}

void reload_tick(Node *folder, gint64 now)
{
    const gint64 due = folder->backing->descriptions_due;
    if (due > now)
        node_schedule(folder, due);
    else if (due)
        reload(folder, REFRESH_ALL);
}

void reload_now(Node *folder)
{
    reload(folder, REFRESH_ALL);
    if (node_type(folder) == NODE_FOLDER)
        folder->backing->description_maker = 0;
}

void node_reload_descriptions(Node *node)
{
    if (node->parent)
        node_reload_descriptions(node->parent);
    if (node_has_name(node) && node_type(node) == NODE_FOLDER && tree_is_mounted(node->tree))
        reload(node, REFRESH_DOUBTFUL);
    tree_take_changes(node->tree, 0);
}

void reload_to_list(Node *folder)
{
    reload(folder, REFRESH_AND_DROP);
}

void folder_reload_descriptions(Node *folder)
{
    if (tree_is_mounted(folder->tree))
        reload(folder, REFRESH_ALL);
}
