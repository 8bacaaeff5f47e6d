/* What the operations on names share. */
#pragma once

#include "fs/tree/game.h"

/* The listed node of a name, after a look at the disk; or NULL. */
Node *name_find(Node *dir, const char *name);

/* Whether the entries of `dir` can change at all: 0 or an errno. */
int names_may_change(const Node *dir);

/* Whether a file, or a directory, may be given this name: 0 or an errno. */
int name_admit(Node *dir, const char *name, gboolean directory);

gboolean directory_is_empty(Node *dir);

/* Marks a record as leaving its name for good, and saves that. On failure nothing has changed. The
 * node is frozen, and keeps its name. */
int record_withdraw(Node *node);

/* Removes a game's empty directory, and with it the file. */
int game_directory_remove(Node *node);
