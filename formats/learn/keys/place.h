/* Where the saves may keep a key, and how. */
#pragma once

#include "formats/learn/evidence/saves.h"

typedef enum {
    CODING_INTEGER,
    CODING_BITS,
    CODING_BCD,
    CODING_DIGITS, /* one to a byte */
    CODING_FLOAT,
    CODING_TEXT,
    CODING_LENGTH, /* of a text */
} Coding;

enum {
    LETTER_SETS = 4
};

/* The capitals, the small letters, the digits and the blank. */
extern const char *const LETTERS[LETTER_SETS];

typedef struct {
    const char *encoding;    /* NULL for an alphabet */
    guint unit;              /* the bytes in a terminator */
    int firsts[LETTER_SETS]; /* of an alphabet: the code of each set's first letter, or -1 */
    int filler;              /* the byte behind a short text, or -1 if none was seen */
    gboolean pads;           /* the filler goes on to the end of the field */
} TextCoding;

typedef struct {
    Coding coding;
    FileRun run;
    Endian endian;
    gboolean is_signed;
    guint skipped; /* the bits before a bit field, counted from the end that comes first */
    guint bits;
    gboolean is_wide_flag; /* a byte that is 0xff for `yes` */
    gboolean inverted;     /* a flag that is clear for `yes` */
    guint8 zero;           /* the code of that digit */
    gint64 times;          /* what is shown is `stored * times / per + plus` */
    gint64 per;
    gint64 plus;
    TextCoding text;
    gboolean is_described; /* the description that is being extended writes it already */
    double cost;           /* in bits: how rare this way to store it is */
    double odds;           /* in bits: against a column fitting so well by chance */
} Place;

Place place_new(Coding coding, FileRun run, Endian endian);
gboolean place_is_scaled(const Place *place);
gboolean places_overlap(const Place *a, const Place *b);
/* Whether equal values have equal bytes in both. */
gboolean places_are_alike(const Place *a, const Place *b);

/* The whole number that is stored there. FALSE if the bytes are none. */
gboolean place_read(const Place *place, const guint8 *data, gint64 *stored);
double place_read_real(const Place *place, const guint8 *data);
/* The number that it would show; NULL for any other coding. */
char *place_show(const Place *place, const guint8 *data);
/* The offset of a byte that is zero in all saves, and could be part of the number; or -1. */
gssize place_room_above(const Place *place, const Saves *saves);
