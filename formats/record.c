#include "formats/record.h"

#include "formats/value.h"

Record *record_new(RecordId id, const char *const *values)
{
    const guint count = id.kind->n_fields;
    gsize size = sizeof(Record) + count * sizeof(char *);
    for (guint i = 0; i < count; i++)
        size += values[i] ? strlen(values[i]) + 1 : 0;

    /* One block with the strings at its end: a large map has 100,000 of these. */
    Record *record = g_malloc(size);
    record->kind = id.kind;
    record->number = id.number;
    g_ref_count_init(&record->refs);
    char *end = (char *)&record->values[count];
    for (guint i = 0; i < count; i++) {
        record->values[i] = values[i] ? end : NULL;
        if (values[i])
            end = g_stpcpy(end, values[i]) + 1;
    }
    return record;
}

Record *record_with_value(const Record *record, guint field, const char *value)
{
    const char *values[MAX_FIELDS] = {NULL};
    memcpy(values, record->values, record->kind->n_fields * sizeof *values);
    values[field] = value;
    return record_new(record_id(record), values);
}

Record *record_ref(const Record *record)
{
    Record *shared = (Record *)record;
    if (shared)
        g_ref_count_inc(&shared->refs);
    return shared;
}

void record_unref(Record *record)
{
    if (record && g_ref_count_dec(&record->refs))
        g_free(record);
}

GPtrArray *records_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)record_unref);
}

RecordId record_id(const Record *record)
{
    return (RecordId){record->kind, record->number};
}

gboolean record_equal(const Record *a, const Record *b)
{
    if (a == b)
        return TRUE;
    if (!a || !b || a->kind != b->kind)
        return FALSE;
    for (guint i = 0; i < a->kind->n_fields; i++)
        if (!record_is(a, i, b->values[i]))
            return FALSE;
    return TRUE;
}

gboolean record_is(const Record *record, guint field, const char *value)
{
    return g_strcmp0(record->values[field], value) == 0;
}

gint64 record_integer(const Record *record, guint field, gint64 fallback)
{
    gint64 number = 0;
    const char *value = record->values[field];
    return value && value_integer(value, &number) ? number : fallback;
}

void values_take(Values *values, guint field, char *value)
{
    g_free(values->of[field]);
    values->of[field] = value;
}

void values_clear(Values *values)
{
    for (guint i = 0; i < MAX_FIELDS; i++)
        values_take(values, i, NULL);
}

Record *record_from_values(RecordId id, const Values *values)
{
    return record_new(id, (const char *const *)values->of);
}
