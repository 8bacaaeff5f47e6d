/* Judging values in the light of their document: references, and the odd values it already holds.
 */
#pragma once

#include "formats/document.h"
#include "formats/value.h"

typedef struct {
    guint32 counts[MAX_KINDS]; /* how many records a reference may name */
    GHashTable *held;
} Judge;

/* `document` may still lack its `format`. */
void judge_init(Judge *judge, const Document *document);
void judge_clear(Judge *judge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judge, judge_clear)

/* As value_check. `typed` is the text to quote, or NULL. */
ValueVerdict judge_value(const Judge *judge, RecordId id, guint field, const char *value,
                         const char *typed, char **complaint);

/* Whether every value is good, or held. Such a document can be built again from its texts. */
gboolean document_validate(const Document *document, Fault *fault);

/* Appends a Fault for each odd value, and for all that the format finds suspicious. */
void document_warn(const Document *document, const Surroundings *around, GArray *faults);

/* The key of a field in the table of Format.held_values. */
char *held_key(RecordId id, const char *key);
