#include "formats/validate.h"

#include "formats/problem.h"
#include "formats/registry.h"

char *held_key(RecordId id, const char *key)
{
    g_autofree char *path = record_id_path(id);
    return g_strconcat(path, ":", key, NULL);
}

void judge_init(Judge *judge, const Document *document)
{
    const Format *format = document->format;
    *judge = (Judge){0};
    for (guint k = 0; k < format->n_kinds; k++)
        judge->counts[k] = document_count(document, format->kinds[k]);
    if (format->held_values && judge->counts[0] > 0)
        judge->held = format->held_values(document_format(document));
}

void judge_clear(Judge *judge)
{
    g_clear_pointer(&judge->held, g_hash_table_unref);
}

ValueVerdict judge_value(const Judge *judge, RecordId id, guint field, const char *value,
                         const char *typed, char **complaint)
{
    const Field *spec = &id.kind->fields[field];
    ValueContext context = {
        .referable = spec->refers_to ? judge->counts[spec->refers_to->index] : 0,
        .typed = typed,
    };
    if (value_check(spec, value, &context, NULL) == VALUE_GOOD)
        return VALUE_GOOD;

    g_autofree char *key = held_key(id, spec->key);
    const char *stored = judge->held ? g_hash_table_lookup(judge->held, key) : NULL;
    g_autofree char *held = stored ? value_normalise(spec, stored, VALUE_STORED) : NULL;
    context.held = held;
    return value_check(spec, value, &context, complaint);
}

static void find_bad_values(const Document *document, const Judge *judge, guint most,
                            GArray *faults)
{
    for (guint k = 1; k < document->format->n_kinds; k++) {
        for (guint i = 0; i < document->groups[k]->len && most > 0; i++) {
            const Record *record = document->groups[k]->pdata[i];
            for (guint f = 0; f < record->kind->n_fields && most > 0; f++) {
                g_autofree char *complaint = NULL;
                if (record->values[f] && judge_value(judge, record_id(record), f, record->values[f],
                                                     NULL, &complaint) != VALUE_GOOD) {
                    faults_add(faults, record_id(record), f, "%s", complaint);
                    most--;
                }
            }
        }
    }
}

gboolean document_validate(const Document *document, Fault *fault)
{
    g_auto(Judge) judge = {0};
    judge_init(&judge, document);
    g_autoptr(GArray) faults = faults_new();
    find_bad_values(document, &judge, 1, faults);
    if (faults->len == 0)
        return TRUE;
    const Fault *first = &g_array_index(faults, Fault, 0);
    return fault_set(fault, first->id, first->field, "%s", first->message);
}

void document_warn(const Document *document, const Surroundings *around, GArray *faults)
{
    g_auto(Judge) judge = {0};
    judge_init(&judge, document);
    judge_clear(&judge); /* nothing is excused here */
    find_bad_values(document, &judge, G_MAXUINT, faults);
    document->format->warn(document, around, faults);
}
