/* What the fuzzers of containers share. */
#pragma once

#include <glib.h>

/* Lists and reads the bytes as a container. If one file can then be replaced, one removed, one
 * renamed and one added, those must be the only changes. */
void try_container(const guint8 *data, gsize size);
