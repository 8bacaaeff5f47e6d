/* The savefs mounts of this machine, and talking to their daemons. */
#pragma once

#include "fs/commands/message.h"
#include "fs/tree/tree.h"

typedef struct {
    char *source; /* a directory, a container, or one game file */
    char *point;
    gboolean read_only;
    gboolean container; /* in the table of mounts, its source then ends in a slash */
} MountFound;

/* An array that owns each MountFound, oldest first. */
GPtrArray *mounts_list(void);

/* Whether a writable mount has this path, or a folder around or within it, for its source. */
gboolean path_is_served(const char *path);

/* Sends a request to the daemon, and appends its answer to `reply`. */
gboolean mount_ask(const MountFound *mount, const MessageRequest *request, MessageReply *reply,
                   GError **error);
