/* The centre of savefs: from a document and named texts to a new document, or to the reasons why
 * not. A flush, a rename, `pack` and `check` all end here. Nothing here has any other effect. */
#pragma once

#include "formats/seal.h"
#include "formats/text.h"

/* From best to worst. */
typedef enum {
    VERDICT_ACCEPTED,
    VERDICT_WAITS, /* needs another record to come, or to change */
    VERDICT_UNFIT, /* good values that the file cannot hold as it is */
    VERDICT_ODD,   /* a bad value, unless another `format` says that the file holds it */
    VERDICT_WRONG, /* wrong in itself */
} Verdict;

typedef struct {
    RecordId id;
    GBytes *text;
    TextState state;
    Record *base;        /* the record as its writer found it; NULL for the document's own */
    guint32 saved_lines; /* its first lines, which were accepted before and are not news */
    gboolean recreated;  /* the record was removed first, as git does */

    /* The outcome of the last attempt. */
    Verdict verdict;
    GPtrArray *problems;
    Record *seen; /* `base` with the text's values: the base for this writer's next text */
} Edit;

/* Takes its own references to `text` and `base`. */
Edit *edit_new(RecordId id, GBytes *text, const Record *base);
void edit_free(Edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)

/* Copies the verdict and the problems of `attempt`. */
void edit_take_outcome(Edit *edit, const Edit *attempt);

/* What a document cannot know of itself. */
typedef struct {
    const char *file_name;
    Guesses *options;
    Guidance guidance;
} Setting;

/* Applies all the edits or none. Returns a sealed document, or NULL with at least one edit
 * refused. If no value changes, the result is `document` itself. An empty document takes a complete
 * set of records. */
Document *document_apply(const Document *document, const GPtrArray *edits, const Setting *setting);

/* Gives each edit the verdict that it has short of sealing: for a set that is not yet complete. */
void document_judge(const Document *document, const GPtrArray *edits, const Setting *setting);
