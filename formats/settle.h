/* As much of a set of changes as can be had: for a mount, where changes come one at a time and in
 * any order, and some must wait for others. */
#pragma once

#include "formats/edit.h"

typedef struct {
    GPtrArray *returning; /* of Record: removed earlier, and to be put back first */
    Edit *edit;           /* the new text, or NULL */
    GPtrArray *waiting;   /* of Edit: earlier texts to try again, together and then singly */
    GArray *removals;     /* of RecordId: to go if they can */
} Change;

/* Returns a sealed document, which is `document` itself if nothing changes. Each edit has its
 * verdict afterwards, and the document holds exactly those that were accepted. */
Document *document_settle(const Document *document, const Change *change, const Setting *setting);

/* Why a record cannot be removed from the document. */
char *document_removal_obstacle(const Document *document, RecordId id);
