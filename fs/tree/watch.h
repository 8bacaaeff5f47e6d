/* Hearing of outside changes to a folder. */
#pragma once

#include "fs/tree/backing.h"

void folder_watch(Node *folder, int dir);
void folder_unwatch(Node *folder);
void folder_watch_tick(Node *folder, gint64 now);
