/* Version 1 of a container's folder had a copy of all that the container holds, in `work`. */
#pragma once

#include "fs/source/container/journal.h"

/* Whether a folder of that version may have edits that its archive lacks. */
gboolean home_has_unmigrated_edits(int home);
/* Moves such edits to the journal, and removes the copy. */
gboolean home_migrate(int home, const Listing *listing, Journal *journal, GError **error);
