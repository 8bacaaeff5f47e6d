/* A record, or a raw file, in a game directory. */
#pragma once

#include "fs/tree/node_text.h"

extern const NodeOps RECORD_OPS;

/* Removes the record from its game. The node keeps its name, and holds its text. */
int record_withdraw(Node *node);

/* Makes a node, which has a record's name already, that record. Its writers go on from `written`.
 */
void record_take_over(Node *node, GBytes *written);
