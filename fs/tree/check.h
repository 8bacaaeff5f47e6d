/* `savefs check`: errors, warnings and notes for a part of the tree. */
#pragma once

#include "fs/tree/node.h"

typedef struct {
    GString *out;
    gboolean
        unsaved_only; /* only drafts, missing records and notes, of games that were looked at */
    guint errors;
    guint warnings;
} Report;

/* Reports on `node`, which the user calls `shown`; in a game, only on the path `within`. */
void check_node(Node *node, const char *shown, const char *within, Report *report);
