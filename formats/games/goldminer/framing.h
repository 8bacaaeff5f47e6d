/* How one field of a map's header is laid out, as a word of `header_layout`. */
#pragma once

#include "formats/base/bytes.h"

enum {
    HEADER_FIELDS = 3,
    LONGEST_TERMINATOR = 4,
    WIDEST_FIELD = 1024
};

typedef enum {
    FRAME_INT32,  /* "int32" */
    FRAME_UNTIL,  /* "until:0d0a": text, then these bytes */
    FRAME_LENGTH, /* "length2": a length, then text; "length2z": and a NUL, which is counted */
    FRAME_FIXED,  /* "fixed:32": text, padded with NULs */
} FrameType;

typedef struct {
    FrameType type;
    gsize size; /* of the terminator, of the length, or of the whole field */
    char terminator[LONGEST_TERMINATOR];
    gboolean counts_nul;
} Framing;

char *layout_print(const Framing framings[HEADER_FIELDS]);
gboolean layout_parse(const char *layout, Framing framings[HEADER_FIELDS]);

/* Appends a field. If the framing cannot hold the text, sets `complaint`. */
gboolean framing_write(const Framing *framing, Endian endian, const char *text, GString *out,
                       char **complaint);
