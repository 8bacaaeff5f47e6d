/* From changes of items to a plan for their volume. */
#pragma once

#include "fs/source/container/hfs/write.h"
#include "fs/source/container/kinds/changes.h"

/* The paths are the volume's, which has been listed. Fails with EAGAIN unless it has each item as
 * the change expects. */
HfsPlan *hfs_edit(Hfs *hfs, const GArray *changes, gboolean for_copy, GError **error);
/* As ContainerKind.admits. */
gboolean hfs_admits(const Hfs *hfs, const char *path, mode_t type, GError **error);
