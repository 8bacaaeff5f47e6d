/* A game file as records.
 *
 * The bytes are a function of the records alone: `format` holds all the spelling that the others do
 * not show, as hints that apply while they fit. So an edit never changes `format`, and a copy of
 * the records gives the same file. */
#pragma once

#include "formats/record.h"

struct Document {
    const Format *format;
    GPtrArray *groups[MAX_KINDS]; /* of Record, by kind, sorted by number */

    /* Set once the document is read or sealed; from then on it does not change. */
    GBytes *bytes;
    gboolean respelled; /* reading `bytes` gives another `format` record, for the same bytes */
    gboolean guided;    /* reading `bytes` gives other values, unless guided by `format` */
};

Document *document_new(const Format *format);
/* A copy that can be changed; it has no bytes yet. */
Document *document_copy(const Document *document);
Document *document_ref(const Document *document);
void document_unref(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_unref)

guint32 document_count(const Document *document, const Kind *kind);
const Record *document_nth(const Document *document, const Kind *kind, guint32 index);
const Record *document_find(const Document *document, RecordId id); /* or NULL */
const Record *document_format(const Document *document);

/* Adds or replaces a record, and takes the reference. */
void document_put(Document *document, Record *record);
void document_remove(Document *document, RecordId id);

/* Reads a game file within the limits. Returns NULL and sets `damage` if it does not load. */
Document *document_read(const Format *format, GBytes *bytes, Guesses *guesses, Problem **damage);

/* Whether document_read would succeed. */
gboolean document_probe(const Format *format, GBytes *bytes, Guesses *guesses, Problem **damage);

/* `before` is NULL for a record that was added, and `after` for one that was removed. */
typedef void (*DifferenceFunc)(const Record *before, const Record *after, gpointer data);

/* Calls `func` for each record that differs between two documents of one format. */
void document_compare(const Document *before, const Document *after, DifferenceFunc func,
                      gpointer data);
