/* The names and shapes that the bytes of a file do not say, and that an edit must not change under
 * a user's hands. Document.numbering has a line for each, and then an empty one:
 *
 *     Inventory = 1-2 4-7     the numbers of a list's elements
 *     items/Item~ = 2-3       the same for the values of one name
 *     !apart /Player          a directory or a raw file that could be a record or a key
 *     !inline /Pos            the other way round
 *     !type table /cards      a value that would be parsed as another type */
#pragma once

#include "formats/trees/values/syntax.h"

/* Gives a parsed tree the hints of `numbering` that fit it. */
void data_take_hints(DataTree *tree, const char *numbering);
/* NULL if it has none. */
char *data_print_hints(DataTree *tree);

/* Compares a tree that was printed with what was parsed from that, and gives the second the hints
 * of the first. Returns the value of `meant` that has come out otherwise, or NULL. */
const DataValue *data_find_misread(DataTree *meant, DataTree *read);

/* Whether two values have the same notes, of those that records show. */
gboolean data_notes_equal(const DataTree *tree, const DataValue *a, const DataValue *b);
/* Whether two values give the same records. */
gboolean data_equal(const DataTree *tree, const DataValue *a, const DataValue *b);
