/* As much of a set of changes as can be had: for a mount, where changes come one at a time and in
 * any order, and some must wait for others. */
#pragma once

#include "formats/edit/apply.h"

/* A batch is an array of Edits that go in together or not at all. */
typedef struct {
    GHashTable *returning;    /* from a path to the Member that is to be put there first */
    const GPtrArray *edits;   /* the new batch, or NULL */
    GPtrArray *waiting;       /* earlier batches to try again, together and then singly */
    GPtrArray *removals;      /* the paths that are to go if they can */
    GPtrArray *held_removals; /* those that may go only together with a text that needs it */

    FinishMemo *memo; /* or NULL */
} RetryChange;

/* A change that has nothing in it. It owns its waiting batches and its paths. */
RetryChange change_new(void);
void change_clear(RetryChange *change);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RetryChange, change_clear)

/* Returns a document with its bytes, which is `document` itself if nothing changes. The result
 * holds exactly the edits whose verdict is that they were accepted. One that merely shares the fate
 * of its batch waits, with no problem of its own. The game's rules add what follows from the edits,
 * except from those that were `stored`: git writes each side of a fact by itself. */
Document *document_apply_pending(const Document *document, const RetryChange *change,
                                 const char *file_name);

/* Why an entry cannot be removed from the document. */
char *document_removal_obstacle(const Document *document, const char *path);
