/* The zlib library, for the layers that are built on it and for Kaitai's `process`. */
#pragma once

#include "formats/layers/codecs/sink.h"

enum {
    FLATE_USUAL_LEVEL = 6,
    FLATE_USUAL_MEMORY = 8,
    FLATE_USUAL_WINDOW = 15,
    FLATE_N_LEVELS = 10,
};

typedef enum {
    FLATE_BARE,
    FLATE_ZLIB, /* with zlib's header and checksum */
} FlateFraming;

typedef struct {
    FlateFraming framing;
    int level;
    int memory; /* zlib's memLevel */
    int window; /* in bits, from 9 to 15 */
} FlateSettings;

typedef struct {
    gsize used;      /* of the packed bytes */
    const char *why; /* the stream's end was not reached; or NULL */
} Inflated;

/* Appends to `out`, and stops soon after that is longer than `limit`. */
Inflated flate_unpack(Bytes packed, FlateFraming framing, gsize limit, GString *out);

FlateSettings flate_usual_settings(FlateFraming framing);
/* FALSE if the sink has refused the output. */
gboolean flate_pack(Bytes content, FlateSettings settings, Sink *sink);
/* What that costs, in the units of sink.h. */
guint64 flate_work(gsize length, int level);

/* All levels, the most common first. */
extern const int FLATE_LEVELS[FLATE_N_LEVELS];

/* Seeks the level and the memory with which `content` packs to `packed`. It starts with those in
 * `settings`, and leaves them there if it finds none. `hasty` is as in LayerCall. */
gboolean flate_find_settings(Bytes content, Bytes packed, gboolean hasty, FlateSettings *settings);
