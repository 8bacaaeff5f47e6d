/* From a file's bytes to its objects. */
#pragma once

#include "formats/ksy/hints.h"

typedef struct {
    Run *run;         /* has the root object */
    GArray *hints;    /* of Hint */
    GBytes *bytes;    /* which the values point into */
    gboolean foreign; /* the file is not of this game at all */
    Problem *damage;  /* NULL if it was read */
} Reading;

Reading ksy_read(const Description *description, GBytes *bytes);
void reading_clear(Reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)
