/* A folder that was made through the mount becomes a game file once its records are complete. */
#pragma once

#include "fs/tree/unpacked.h"

/* To be called when `node`, in the source, was closed after a write or was renamed. Returns an
 * errno only if the disk refused. */
int promote_around(Node *node);

/* `settled` says that a second has passed with no more records. */
int promote_if_complete(Node *folder, gboolean settled);

gboolean folder_is_made_here(const Node *folder);

/* Something in the folder that a game directory cannot hold, or NULL. */
const Node *promotion_obstacle(const Unpacked *unpacked);
