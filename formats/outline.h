/* What a document has that its bytes do not: record numbers with gaps, and a `format` other than
 * the one a reader would give. The view and the history store this text.
 *
 *     items = 1-2 4-17
 *     guided = no
 *     (an empty line, then the `format` record, if it is needed)
 */
#pragma once

#include "formats/document.h"

/* NULL if the bytes say everything. */
char *document_outline(const Document *document);

/* As document_read, then takes from `outline` (NULL, outdated or nonsense will do) what still fits
 * the bytes. `options` win over it. */
Document *document_load(const Format *format, GBytes *bytes, Guesses *options, const char *outline,
                        Problem **damage);
