/* Syncing several files and directories at the same time. A slow disk then takes about as long for
 * all as for one. Each thread gathers its own. */
#pragma once

#include <glib.h>

/* From now on, syncs_take keeps descriptors for later. */
void syncs_gather(void);
/* Syncs a descriptor and closes it, or keeps it for syncs_run. Both set errno. */
gboolean syncs_take(int fd);
gboolean syncs_run(void);
