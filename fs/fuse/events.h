/* Raising inotify events for changes that no one made through the mount.
 *
 * FUSE has no call for that. But setting a file's time raises IN_MODIFY, and closing it after
 * opening it for writing raises IN_CLOSE_WRITE. A process that waits for its own mount could never
 * be killed, so another one makes these calls, and the daemon answers them without doing anything.
 * That process keeps the mount busy for a moment, so it runs only if someone has a watch there. */
#pragma once

#include "fs/store/io.h"

/* It is followed by the mountpoint and its device, and reads the paths from standard input. */
#define EVENTS_COMMAND "--raise-events"

typedef struct Events Events;

/* `always`: the watchers may be other users, whose watches cannot be seen. */
Events *events_start(const char *mountpoint, dev_t device, gboolean always);
/* Never blocks. `path` is within the mount. */
void events_raise(Events *events, const char *path);
/* Whether a request comes from that other process. `events` may be NULL. */
gboolean events_own_process(Events *events, pid_t pid);
void events_free(Events *events);

/* What that process does. Returns its exit status. */
int events_main(const char *mountpoint, const char *device);
