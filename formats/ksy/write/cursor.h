/* A document's records, as a writer goes through them: it asks for what the description calls for,
 * and must have used them all by the end. */
#pragma once

#include "formats/ksy/eval/objects.h"
#include "formats/model/document.h"

/* A directory of the document, which may be absent and so empty. It lives as long as the run. */
typedef struct CursorFolder CursorFolder;
struct CursorFolder {
    const CursorFolder *above;
    Address address;
    const Directory *directory; /* NULL if it is absent */
    guint8 *used;               /* by member */
};

/* A record, which may be absent and so have no keys. */
typedef struct {
    const CursorFolder *folder;
    Address address;
    RecordReader reader;
} CursorKeys;

/* Where the text or the bytes of one item are: at a record's key, or in a directory's entry. */
typedef struct {
    CursorKeys *keys;
    const char *key;
    const CursorFolder *folder;
    const Attr *attr; /* whose entry it is */
    guint32 number;   /* 0 unless it is an element */
} RecordCursor;

/* NULL with the run's error. */
CursorFolder *folder_begin_root(KsyRun *run, const Document *document);
CursorFolder *folder_begin(KsyRun *run, const RecordCursor *cursor);
CursorFolder *folder_begin_alone(KsyRun *run, const Member *member);
/* Fails if a record in it was not used. */
gboolean folder_end(const CursorFolder *folder, Fault *fault);

/* The numbers of a list's elements, in order. */
guint32 *folder_numbers(const CursorFolder *folder, guint32 *count);

void keys_begin(CursorKeys *keys, const RecordCursor *cursor);
void keys_begin_fields(CursorKeys *keys, const CursorFolder *folder);
void keys_clear(CursorKeys *keys);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CursorKeys, keys_clear)

/* A copy that lives as long as the run. Its keys must be copied again before they are read. */
RecordCursor cursor_keep(KsyRun *run, const RecordCursor *cursor);

/* The keys `key.1`, `key.2` and on that a record has, in the order of their numbers. */
GPtrArray *keys_of_list(const CursorKeys *keys, const char *key);

/* For a cursor that has keys. */
char *cursor_record_path(const RecordCursor *cursor);

GBytes *cursor_raw(const RecordCursor *cursor); /* or NULL */

/* Whether the records have anything for an attribute: at or below its key, or in its entry. */
gboolean cursor_has_key(const RecordCursor *cursor);
gboolean cursor_has_entry(const RecordCursor *cursor);

/* The record with an element's own values, which does not count as used by this. It has none if it
 * is absent, or if the run has an error. */
CursorKeys cursor_peek_own(KsyRun *run, const RecordCursor *element);

/* For an instance that was left out: TRUE if the records still have nothing for it. An element has
 * an empty record then, which this uses. */
gboolean cursor_take_nothing(const RecordCursor *cursor);

/* Lays a fault at the record and the key, or at the entry in the form that the document has or else
 * in that of `type`. Takes the message, and returns FALSE. */
gboolean cursor_fail(const RecordCursor *cursor, SlotType type, FaultSort sort, char *message,
                     Fault *fault);
