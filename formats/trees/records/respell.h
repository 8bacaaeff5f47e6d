/* Encoding an edit that changes only a few plain values, without printing or parsing the file.
 *
 * Each such value is put in a tree of its own, which has nothing but the lists and objects around
 * it. That is printed and parsed with the old value and with the new one. Where the two texts
 * differ is where the file changes, if it has the old text's bytes there. */
#pragma once

#include "formats/trees/values/syntax.h"

/* `old` has the values of `file`, and `meant` is assembled from an edit of them. Gives the bytes
 * that printing `meant` would give, and in `read` a tree of their values that shares the others
 * with `old`. NULL if the edit is of another sort. */
GBytes *data_respell(DataTree *old, GBytes *file, const DataTree *meant, DataTree **read);
