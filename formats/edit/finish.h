/* The last step of every edit: from a changed document to one with its bytes. */
#pragma once

#include "formats/model/document.h"

/* The last encoding, so that a text which is judged and then saved is encoded once. All zeros make
 * an empty one. */
typedef struct {
    Document *origin;
    Member meant;
    FormatExtent extent;
    Document *encoded;
} FinishMemo;

void finish_memo_clear(FinishMemo *memo);

typedef struct {
    gboolean rules;      /* the game's rules add what follows from the changes */
    gboolean judged;     /* the values are known to be good, which spares a walk through them all */
    FormatExtent extent; /* the least; it is larger if records have come or gone */
    GArray *unused_keys; /* or NULL; gets a Fault for each key that the audit finds, which then
                          * does not fail */
    FinishMemo *memo;    /* or NULL */
} FinishOptions;

/* Applies the rules, validates, encodes, and audits that each value that `meant` changes in
 * `before` has a place in the file. NULL with a fault. Takes nothing, and may change `meant`.
 *
 * `before` is NULL where whole records were moved, removed or merged. There are then no rules and
 * no audit. */
Document *document_finish(const Document *before, Document *meant, FinishOptions options,
                          Fault *fault);
