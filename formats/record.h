/* The values of one record. Records never change, so documents share them. */
#pragma once

#include "formats/schema.h"

struct Record {
    const Kind *kind;
    guint32 number;
    grefcount refs;
    const char *values[]; /* by field; NULL where the record does not show the field */
};

/* Copies `values`, which has an entry for each field. */
Record *record_new(RecordId id, const char *const *values);
Record *record_with_value(const Record *record, guint field, const char *value);
Record *record_ref(const Record *record); /* NULL stays NULL */
void record_unref(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_unref)

/* An array that owns its Records. */
GPtrArray *records_new(void);

RecordId record_id(const Record *record);

/* Compares values, not numbers. NULL equals only NULL. */
gboolean record_equal(const Record *a, const Record *b);

gboolean record_is(const Record *record, guint field, const char *value);

/* The field's whole number, or `fallback` if it has none. */
gint64 record_integer(const Record *record, guint field, gint64 fallback);

/* Values being collected for a record; owns its strings. */
typedef struct {
    char *of[MAX_FIELDS];
} Values;

/* Takes `value`, which may be NULL. */
void values_take(Values *values, guint field, char *value);
void values_clear(Values *values);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Values, values_clear)

Record *record_from_values(RecordId id, const Values *values);
