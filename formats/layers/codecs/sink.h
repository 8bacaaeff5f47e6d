/* Where a compressor's output goes: into a string, or into a comparison with a stream whose
 * settings are being sought. Both run the same code, so settings that match will give that stream.
 *
 * A search is bounded by a count of work, and not by a clock, so that a file always gets the same
 * hints. The unit is what the fastest compressor spends on a byte. */
#pragma once

#include "formats/base/bytes.h"

typedef struct {
    GString *out; /* NULL to compare */
    Bytes wanted;
    gboolean is_start; /* those are only the start of the stream */
    gsize matched;
    guint64 work; /* of all attempts so far; the compressor adds to it */
} Sink;

/* Begins another comparison. FALSE if the search cannot afford the `work` of a whole match. */
gboolean sink_restart(Sink *sink, guint64 work);
/* FALSE if the comparison is decided, so that there is no use in going on. */
gboolean sink_take(Sink *sink, const void *data, gsize length);
gboolean sink_has_matched(const Sink *sink);
