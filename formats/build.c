#include "formats/build.h"

#include "formats/problem.h"
#include "formats/registry.h"
#include "formats/value.h"

static void note_kind(const Assignment *assignment, gpointer data)
{
    if (assignment->field != 0)
        return;
    g_autofree char *name = blanks_trim(assignment->typed);
    const Format **named = data;
    if (!*named)
        *named = format_named(name);
}

const Format *format_of_text(Text text)
{
    for (const Format *const *format = format_list(); *format; format++) {
        const Format *named = NULL;
        g_autoptr(GPtrArray) ignored = problems_new();
        text_scan((*format)->kinds[0], text, TEXT_FINISHED, note_kind, &named, ignored);
        if (named)
            return named;
    }
    return NULL;
}

GArray *build_lacking(const Format *format, const GPtrArray *edits)
{
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < edits->len; i++)
        g_hash_table_add(present, record_id_key(((const Edit *)edits->pdata[i])->id));

    GArray *lacking = g_array_new(FALSE, FALSE, sizeof(RecordId));
    for (guint k = 0; k < format->n_kinds; k++) {
        const Kind *kind = format->kinds[k];
        if (kind->shape != SHAPE_SINGLE && kind->shape != SHAPE_FIXED)
            continue;
        for (RecordId id = {kind, kind->shape == SHAPE_FIXED}; id.number <= kind->limit;
             id.number++)
            if (!g_hash_table_contains(present, record_id_key(id)))
                g_array_append_val(lacking, id);
    }
    return lacking;
}

Document *document_build(const Format *format, const GPtrArray *edits, const char *file_name,
                         Guesses *options)
{
    g_autoptr(GArray) lacking = build_lacking(format, edits);
    g_autoptr(Document) empty = document_new(format);
    const Setting setting = {file_name, options, GUIDANCE_ALL};
    if (lacking->len == 0)
        return document_apply(empty, edits, &setting);
    document_judge(empty, edits, &setting);
    return NULL;
}
