/* The commands that work on a tree. They run in the daemon if the path is mounted, and otherwise on
 * a tree that the command opens for itself; so each exists once. */
#pragma once

#include "fs/commands/gather.h"
#include "fs/tree/tree.h"

void tree_command(Tree *tree, const Request *request, Reply *reply);

/* As games_gather, for the request's path. */
gboolean tree_gather(Tree *tree, const Request *request, GArray *games, Reply *reply);

/* For a tree that is mounted. */
extern const TreeServices COMMAND_SERVICES;
