/* Finding what was done in the working folder. */
#pragma once

#include "fs/source/container/working_folder.h"

/* Why a path is looked at. */
typedef enum {
    TOUCH_WRITTEN = 1 << 0,
    TOUCH_LEAVING = 1 << 1, /* only then can it, or what lies below it, have been removed */
} Touch;

/* The changes at and below some paths, given as a table from each to its Touch. Their contents are
 * the folder's own files. */
GArray *working_folder_scan(WorkingFolder *folder, GHashTable *touched, GError **error);
