/* From a document and named texts to a new document, or to the reasons why not. A flush, a rename,
 * `pack` and `check` all end here. Nothing here has any other effect. */
#pragma once

#include "formats/edit/edit.h"
#include "formats/edit/finish.h"
#include "formats/model/document.h"

/* What a document cannot know of itself. */
typedef struct {
    const char *file_name;
    FormatExtent extent;
    guint *failed_encodings; /* counted up, unless it is NULL */
    FinishMemo *memo;        /* or NULL */
} ApplySetting;

/* Applies all the edits or none. Returns a document with its bytes, or NULL with at least one edit
 * refused. If no value changes, the result is `document` itself. An empty document takes a complete
 * set of records. */
Document *document_apply(const Document *document, const GPtrArray *edits,
                         const ApplySetting *setting);

/* Gives each edit its verdict without making the bytes, for a set of records that is
 * not yet complete. */
void document_judge(const Document *document, const GPtrArray *edits, const ApplySetting *setting);

/* The same, and gives the document that they make, with no bytes; or NULL if one is refused. */
Document *document_draft(const Document *document, const GPtrArray *edits,
                         const ApplySetting *setting);
