/* Finding a number, a picture's name and a number in a header whose layout nobody has published. */
#pragma once

#include "formats/hmb/framing.h"

typedef struct {
    Framing framings[HEADER_FIELDS];
    Text texts[HEADER_FIELDS]; /* each field's text, or its four bytes */
    Text prefix;               /* other bytes, before the first field */
    Text suffix;               /* and after the last */
    Text padding;              /* what is not NUL at the end of a fixed-width name */
    guint doubt;               /* the less, the likelier */
} Header;

/* The likeliest reading of all of `bytes`, which it points into. FALSE if none fits. */
gboolean header_find(Text bytes, Endian endian, Header *header);

/* The likeliest reading of a header at the start of a whole file; the rest is its suffix. */
gboolean header_find_at_start(Text bytes, Endian endian, Header *header);
