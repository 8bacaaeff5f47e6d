/* A file that is changed piece by piece, over many edits.
 *
 * A piece is known by its anchor: where it was when the file was last read whole. The shifts say
 * how the pieces have grown since. */
#pragma once

#include "formats/base/bytes.h"

typedef struct {
    char *data;
    gsize length;
    GArray *shifts;
} Splice;

/* `shifts` are those of the splice that made the file, or NULL. Both are copied. */
Splice splice_begin(GBytes *file, const GArray *shifts);
void splice_clear(Splice *splice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splice, splice_clear)

/* What the file has from `offset` on; nothing if that is past its end. */
Bytes splice_rest(const Splice *splice, gsize offset);
/* Where that piece is now. */
gsize splice_find(const Splice *splice, gsize anchor);
/* Replaces `length` bytes at `offset`, which belong to the piece of `anchor`. FALSE, with nothing
 * done, once so many pieces have changed their size that the file is better read whole again. */
gboolean splice_replace(Splice *splice, gsize anchor, gsize offset, gsize length, Bytes with);
/* Takes the bytes. */
GBytes *splice_end(Splice *splice);
