/* Documents and field tables as prose, for `cat`, `log` and `help`. */
#pragma once

#include "formats/document.h"

/* Appends every field as `items/001: x = 120`. */
void describe_document(const Document *document, GString *out);

/* Appends an indented line for each field that differs, and for each record added or removed. */
void describe_changes(const Document *before, const Document *after, GString *out);

/* Appends the keys of the records called `name`, with meaning and range. FALSE if there are none.
 */
gboolean describe_kind(const char *name, GString *out);

/* "format, game, squares, ..." */
char *describe_kind_names(void);

/* "a Knockoffaly save, or a Gold Miner map named *.hmb" */
char *describe_formats(void);

/* The options that answer guesses: "encoding=macroman|latin1|utf-8, ..." */
char *describe_guesses(void);
