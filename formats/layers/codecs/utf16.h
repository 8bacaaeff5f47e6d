/* The units of UTF-16, for lz-string and for the syntaxes that store them. */
#pragma once

#include "formats/base/bytes.h"

/* Whether two units are the surrogates of one character; and that character. */
gboolean utf16_is_pair(gunichar high, gunichar low);
gunichar utf16_join(gunichar high, gunichar low);
/* Returns how many units the character has: 1 or 2. */
guint utf16_split(gunichar character, guint16 units[2]);
void utf16_append(GString *out, Endian order, gunichar character);

/* JavaScript's strings, which are any units of 16 bits, as UTF-8. A surrogate that lacks its
 * partner is spelt in three bytes, like the characters around it, so that every string survives.
 * Appends to `out`, and stops once that is longer than `limit`. */
void utf16_to_text(const GArray *units, gsize limit, GString *out);

/* An array of guint16. NULL, with the offset of the first bad byte, if no units give this text. */
GArray *utf16_of_text(Bytes text, gsize *bad);
