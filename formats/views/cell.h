/* What one cell says of one field. `old` is the value that the text was printed from, or NULL. */
#pragma once

#include "formats/views/rows.h"

/* Whether it says what was printed, as far as a program's habits let that be seen. `field` may be
 * NULL. */
gboolean cell_is_unchanged(const RowCell *cell, const Field *field, const char *old);

/* Whether it starts with a ' that is no part of its value. `field` may be NULL. */
gboolean cell_is_marked(const RowCell *cell, const Field *field);
/* Appends the cell as a line of a record. FALSE with a complaint if its meaning is in doubt. */
gboolean cell_append(const RowCell *cell, const Field *field, const char *old, GString *text,
                     char **complaint);

/* Calls `func` with that line, if there is one. */
void cell_scan(const RowCell *cell, const Field *field, AssignmentFunc func, gpointer data);
/* Whether two cells give the field one value, however they spell it. */
gboolean cells_agree(const RowCell *a, const RowCell *b, const Field *field);

/* Whether a literal cell needs a ' before this text, which would otherwise be taken for bytes. */
gboolean text_passes_for_bytes(const Field *field, const char *text);
