/* All of a described file that its records do not show. This is what `format.bin` holds:
 *
 *     savefs hints 1
 *     SORT /PLACE NUMBER LENGTH
 *     (LENGTH bytes, and a newline)
 *
 * with the last two repeated for each hint. A hint applies while it fits, and one for a place that
 * is not there is ignored. */
#pragma once

#include "formats/ksy/objects.h"

/* These are stored by name. */
typedef enum {
    HINT_REST,      /* bytes at the end of an object that no field covers */
    HINT_TAIL,      /* what follows a string or bytes of NUMBER bytes, if not as it would be made */
    HINT_BITS,      /* the unused bits after a bit field */
    HINT_UNNAMED,   /* a field without an id: its bytes, or its bits */
    HINT_REMAINDER, /* what a derived field holds beyond what its user needs */
    HINT_VALUE,     /* a first guess at a derived field that an expression reads */
    HINT_SIZE,      /* the same for the size of a stream */
} HintSort;

typedef struct {
    HintSort sort;
    Site site;
    gint64 number;
    Text bytes;
} Hint;

/* An array of Hint as bytes, or NULL if it is empty. The lists must have their numbers. */
GBytes *hints_encode(const GArray *hints);

/* A table that borrows from `bytes`, which may be NULL. NULL if they are damaged. */
GHashTable *hints_decode(GBytes *bytes);

const Hint *hints_find(GHashTable *table, HintSort sort, Site site); /* or NULL */
/* Adds a hint that is only a number. */
void hints_put(GHashTable *table, HintSort sort, Site site, gint64 number);
