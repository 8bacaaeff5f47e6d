/* A daemon's life: mount, go to the background, serve, unmount. */
#pragma once

#include "fs/tree/tree.h"

/* In place of a mountpoint: mount.fuse3 has mounted already, as it does for drop_privileges. */
#define OPEN_MOUNT_PREFIX "/dev/fd/"

typedef struct {
    TreeOptions tree;
    const char *mountpoint;   /* absolute */
    const char *fuse_options; /* for libfuse, split by commas */
    gboolean foreground;
    guint32 max_read; /* which libfuse wants to be told twice; or 0 */
} Mount;

/* In the background, returns in the caller's process once the mount is usable, and in the daemon's
 * when it has ended. Fails with EINVAL if libfuse rejects an option. */
gboolean daemon_run(const Mount *mount, GError **error);
