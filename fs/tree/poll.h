/* Looking for outside changes in a folder that cannot be watched, at a cost that its size does not
 * raise. */
#pragma once

#include "fs/tree/backing.h"

void folder_poll(Node *folder);
