/* The names of a Mac's files, and of the types of its resources. */
#pragma once

#include "formats/base/bytes.h"

/* A slash becomes a colon, as on a Mac today. What a name cannot be here gets %XX. */
char *hfs_name_shown(Bytes stored);
/* The Mac's bytes for a new name of at most `most`; or NULL. */
GString *hfs_name_stored(const char *shown, gsize most, GError **error);
/* The order of the catalog, in which letter case does not count. */
int hfs_name_compare(Bytes a, Bytes b);
