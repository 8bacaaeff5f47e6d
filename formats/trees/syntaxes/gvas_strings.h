/* The numbers and strings that Unreal's saves are made of.
 *
 * A string is a signed count of its units, the closing zero included, and then those units. They
 * are bytes, or UTF-16 if the count is negative. The engine uses bytes only for ASCII, and gives an
 * empty string no units. A string's "spelling" is all of that, as the file has it.
 *
 * The path of an asset, such as /Game/Town.Town:Door, is one text that is stored as up to three
 * strings, its `parts`. Any other text has one part. */
#pragma once

#include "formats/trees/values/syntax.h"

#define GVAS_NONE "None" /* the name that stands for nothing, and ends a list of properties */

/* These take from the start of `rest`, in constant time. After FALSE, `rest` is of no more use. */
gboolean gvas_take(Bytes *rest, gsize length, Bytes *taken);
gboolean gvas_take_number(Bytes *rest, gsize size, guint32 *number);
gboolean gvas_take_string(Bytes *rest, guint parts, Bytes *spelling);
/* What has been taken since `rest` was `before`. */
Bytes gvas_taken(Bytes before, Bytes rest);

gboolean gvas_string_is(Bytes spelling, const char *ascii);

/* Valid UTF-8. `usual` tells whether gvas_encode gives this spelling again. */
GString *gvas_decode(Bytes spelling, guint parts, gboolean *usual);
/* Spells a text as the engine does. FALSE if it is not UTF-8. */
gboolean gvas_encode(Bytes text, guint parts, GString *out);
/* Whether `spelling`, which may be any bytes, is one of `text`. */
gboolean gvas_spells(Bytes spelling, guint parts, Bytes text);
/* Keeps `spelling` if it is one of `text`, and is otherwise like gvas_encode. */
gboolean gvas_respell(Bytes spelling, guint parts, Bytes text, GString *out);

/* Like gvas_decode, but the text lives as long as the tree. */
Bytes gvas_text_in(DataTree *tree, Bytes spelling, guint parts, gboolean *usual);
