/* Writing an archive again. Each entry that has not changed keeps its bytes, headers included, and
 * so does all that lies before, between and behind the entries. Only the offsets in the central
 * directory follow.
 *
 * In an aligned archive, such as an `.apk`, a changed entry is padded so that those behind it stay
 * aligned. Where that cannot be, as after a removal, the padding of the next stored entry changes.
 */
#pragma once

#include "fs/source/container/kinds/kind.h"
#include "fs/source/container/zip/directory.h"

/* As ContainerKind.rewrite. `items` are the archive's; the index of one is that of its entry,
 * plus 1. */
gboolean zip_write(const ZipDirectory *old, GHashTable *items, int new, const GArray *changes,
                   GError **error);
