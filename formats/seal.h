/* The last gate before a game file: its bytes are made, read again, and must give the same values.
 */
#pragma once

#include "formats/document.h"

/* How much a reader may be told from `format` when the bytes alone mislead it. Whoever stores a
 * document that needed this (Document.guided) must also store its outline. */
typedef enum {
    GUIDANCE_NONE,   /* an edit of values */
    GUIDANCE_PINNED, /* records came or went, which may tip the guess at a pinned field */
    GUIDANCE_ALL,
} Guidance;

/* Gives `document` its bytes, or says which field stands in the way. */
gboolean document_seal(Document *document, Guesses *options, Guidance guidance, Fault *fault);

/* The guessed fields of a `format` record that have all of `flags`. Borrows the strings. */
Guesses *guesses_of_format(const Record *format, FieldFlags flags);
