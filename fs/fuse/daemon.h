/* A daemon's life: mount, go to the background, serve, unmount. */
#pragma once

#include "fs/tree/tree.h"

typedef struct {
    TreeOptions tree;
    const char *mountpoint;   /* absolute */
    const char *fuse_options; /* for libfuse, split by commas */
    gboolean foreground;
} Mount;

/* In the background, returns in the caller's process once the mount is usable, and in the daemon's
 * when it has ended. Fails with EINVAL if libfuse rejects an option. */
gboolean daemon_run(const Mount *mount, GError **error);
