/* Files that pass through. */
#pragma once

#include "fs/tree/backing.h"

extern const NodeOps PLAIN_OPS;

/* Puts a file that is about to lose its name in the history, if it is one that belongs there. */
int plain_keep(Node *node);
