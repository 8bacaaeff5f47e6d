/* A new document from the texts of a game directory. */
#pragma once

#include "formats/edit.h"

/* The format that the text of a `format` record names, or NULL. */
const Format *format_of_text(Text text);

/* The ids of the records that every game has and `edits` lack. */
GArray *build_lacking(const Format *format, const GPtrArray *edits);

/* A sealed document, or NULL if records are lacking or refused. Each edit has its verdict. */
Document *document_build(const Format *format, const GPtrArray *edits, const char *file_name,
                         Guesses *options);
