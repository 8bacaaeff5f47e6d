/* Adding, moving and removing the files and folders of a catalog in memory, with their threads and
 * all that counts them. */
#pragma once

#include "fs/source/container/hfs/write.h"

/* A record that has no place yet, with an ID of its own. `date` is the Mac's. */
HfsRecord *hfs_catalog_make(HfsPlan *plan, gboolean is_folder, guint32 date, GError **error);
/* Takes a record out of its folder. The caller owns it then. */
HfsRecord *hfs_catalog_take(HfsPlan *plan, HfsRecord *record, HfsRecord *folder);
/* Puts a copy of such a record in a folder, and returns that. Fails with EEXIST. */
HfsRecord *hfs_catalog_put(HfsPlan *plan, const HfsRecord *record, HfsRecord *folder, Bytes name,
                           GError **error);
/* Ends one that was taken for good. Fails with ENOTEMPTY. */
gboolean hfs_catalog_discard(HfsPlan *plan, HfsRecord *record, GError **error);

/* The record that has such a name in a folder, in any letter case; or NULL. */
HfsRecord *hfs_catalog_find(const Hfs *hfs, guint32 folder, Bytes name);
/* Fails unless the keys are in order, since an index for them would then lead astray. */
gboolean hfs_catalog_check_order(const Hfs *hfs, GError **error);
