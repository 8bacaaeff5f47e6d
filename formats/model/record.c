#include "formats/model/record.h"

#include "formats/base/pause.h"
#include "formats/model/format.h"
#include "formats/model/value.h"

enum {
    FEW_FIELDS = 24 /* a table is not worth making for these */
};

/* A raw record has its GBytes in the place of a first value. */
static const Kind RAW_KIND = {0};

static Record *record_allocate(const Kind *kind, guint32 number, gsize size)
{
    Record *record = g_malloc(sizeof(Record) + size);
    record->kind = kind;
    record->number = number;
    g_ref_count_init(&record->refs);
    if (kind->owner)
        format_ref(kind->owner);
    return record;
}

Record *record_new(const Kind *kind, guint32 number, const char *const *values)
{
    pause_after((guint64)PAUSE_WORK_OF_VALUE * kind->n_fields);
    const guint count = kind->n_fields;
    gsize size = count * sizeof(char *);
    for (guint i = 0; i < count; i++)
        size += values[i] ? strlen(values[i]) + 1 : 0;

    /* One block with the strings at its end: a large file has 300,000 of these. */
    Record *record = record_allocate(kind, number, size);
    char *end = (char *)&record->values[count];
    for (guint i = 0; i < count; i++) {
        record->values[i] = values[i] ? end : NULL;
        if (values[i])
            end = g_stpcpy(end, values[i]) + 1;
    }
    return record;
}

Record *record_new_raw(GBytes *bytes)
{
    Record *record = record_allocate(&RAW_KIND, 0, sizeof(char *));
    record->values[0] = (const char *)g_bytes_ref(bytes);
    return record;
}

GBytes *record_raw(const Record *record)
{
    return record->kind == &RAW_KIND ? (GBytes *)record->values[0] : NULL;
}

Record *record_with_value(const Record *record, guint field, const char *value)
{
    g_autofree const char **values =
        g_memdup2(record->values, record->kind->n_fields * sizeof *values);
    values[field] = value;
    return record_new(record->kind, record->number, values);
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
    if (!record || !g_ref_count_dec(&record->refs))
        return;
    if (record_raw(record))
        g_bytes_unref(record_raw(record));
    format_unref(record->kind->owner);
    g_free(record);
}

static gboolean has_all_of(const Record *record, const Record *other)
{
    g_auto(RecordReader) reader = {record};
    for (guint i = 0; i < other->kind->n_fields; i++)
        if (other->values[i] &&
            !record_is(other, i, record_reader_value(&reader, other->kind->fields[i].key)))
            return FALSE;
    return TRUE;
}

gboolean record_equal(const Record *a, const Record *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (record_raw(a) || record_raw(b))
        return a->kind == b->kind && g_bytes_equal(record_raw(a), record_raw(b));
    if (a->kind != b->kind)
        return has_all_of(a, b) && has_all_of(b, a);
    for (guint i = 0; i < a->kind->n_fields; i++)
        if (!record_is(a, i, b->values[i]))
            return FALSE;
    return TRUE;
}

gboolean record_is_valid(const Record *record)
{
    for (guint i = 0; i < record->kind->n_fields; i++)
        if (record->values[i] && value_check(&record->kind->fields[i], record->values[i],
                                             &(ValueContext){0}, NULL) != VALUE_GOOD)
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

int kind_find_field(const Kind *kind, const char *key)
{
    for (guint i = 0; i < kind->n_fields; i++)
        if (g_str_equal(kind->fields[i].key, key))
            return (int)i;
    return -1;
}

static int look_up(RecordReader *reader, const char *key)
{
    const Kind *kind = reader->record->kind;
    if (kind->n_fields <= FEW_FIELDS)
        return kind_find_field(kind, key);
    if (!reader->by_key) {
        reader->by_key = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < kind->n_fields; i++)
            g_hash_table_insert(reader->by_key, (char *)kind->fields[i].key,
                                GUINT_TO_POINTER(i + 1));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(reader->by_key, key)) - 1;
}

int record_reader_find(RecordReader *reader, const char *key)
{
    if (!reader->record)
        return -1;
    const Kind *kind = reader->record->kind;
    const gboolean next =
        reader->next < kind->n_fields && g_str_equal(kind->fields[reader->next].key, key);
    const int index = next ? (int)reader->next : look_up(reader, key);
    if (index >= 0)
        reader->next = (guint)index + 1;
    return index;
}

const char *record_reader_value(RecordReader *reader, const char *key)
{
    const int index = record_reader_find(reader, key);
    return index >= 0 ? reader->record->values[index] : NULL;
}

void record_reader_clear(RecordReader *reader)
{
    g_clear_pointer(&reader->by_key, g_hash_table_unref);
}

const char *record_value(const Record *record, const char *key)
{
    const int index = record ? kind_find_field(record->kind, key) : -1;
    return index >= 0 ? record->values[index] : NULL;
}
