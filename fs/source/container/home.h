/* The folder `.savefs-in-NAME`, with all that is kept about a container.
 * docs/contributing/storage.md gives its format. */
#pragma once

#include "fs/os/io.h"

#define HOME_STATE_NAME "state"
#define HOME_WORK_NAME "work" /* it has the mount's repository */

/* `above` is the folder to have it in; NULL for the container's own. */
char *home_path(const char *container, const char *above);
/* Makes it if need be. `shared` says that it lies elsewhere than beside the container. */
Fd home_make(const char *path, const char *container, gboolean shared, GError **error);

/* A set of paths, each stored with a NUL behind it. One that is missing is empty. */
GHashTable *paths_read(int home, const char *name);
gboolean paths_write(int home, const char *name, GHashTable *paths, GError **error);
