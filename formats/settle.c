#include "formats/settle.h"

#include "formats/problem.h"
#include "formats/registry.h"
#include "formats/validate.h"

static void advance(Document **document, Document *next)
{
    document_unref(*document);
    *document = next;
}

/* Takes over `candidate`, and makes it the document if it can be stored. */
static gboolean advance_if_sound(Document **document, Document *candidate, const Setting *setting)
{
    g_auto(Fault) fault = {0};
    if (!document_seal(candidate, setting->options, GUIDANCE_PINNED, &fault)) {
        document_unref(candidate);
        return FALSE;
    }
    advance(document, candidate);
    return TRUE;
}

static void put_back(Document **document, const GPtrArray *records, const Setting *setting)
{
    if (records->len == 0)
        return;
    Document *candidate = document_copy(*document);
    for (guint i = 0; i < records->len; i++)
        document_put(candidate, record_ref(records->pdata[i]));
    g_auto(Fault) fault = {0};
    if (document_validate(candidate, &fault))
        advance_if_sound(document, candidate, setting);
    else
        document_unref(candidate);
}

static gboolean apply_alone(Document **document, Edit *edit, const Setting *setting)
{
    const GPtrArray alone = {(gpointer *)&edit, 1};
    Document *next = document_apply(*document, &alone, setting);
    if (next)
        advance(document, next);
    return next != NULL;
}

/* Applies the edits as one, without those that spoil the attempt, which stay in `pool`. */
static void apply_together(Document **document, GPtrArray *pool, const Setting *setting)
{
    g_autoptr(GPtrArray) group = g_ptr_array_copy(pool, NULL, NULL);
    g_autoptr(GPtrArray) spoilers = g_ptr_array_new();
    while (group->len > 1) {
        Document *next = document_apply(*document, group, setting);
        if (next) {
            advance(document, next);
            g_ptr_array_set_size(pool, 0);
            g_ptr_array_extend(pool, spoilers, NULL, NULL);
            return;
        }
        for (guint i = group->len; i-- > 0;)
            if (((Edit *)group->pdata[i])->verdict != VERDICT_ACCEPTED)
                g_ptr_array_add(spoilers, g_ptr_array_remove_index_fast(group, i));
    }
}

static void apply_singly(Document **document, GPtrArray *pool, const Setting *setting)
{
    for (guint before = 0; before != pool->len;) {
        before = pool->len;
        for (guint i = pool->len; i-- > 0;)
            if (apply_alone(document, pool->pdata[i], setting))
                g_ptr_array_remove_index_fast(pool, i);
    }
}

static void remove_sparse(Document **document, const Kind *kind, GHashTable *wished,
                          const Setting *setting)
{
    Document *candidate = document_copy(*document);
    GPtrArray *kept = candidate->groups[kind->index];
    g_ptr_array_set_size(kept, 0);
    for (guint32 i = 0; i < document_count(*document, kind); i++) {
        const Record *record = document_nth(*document, kind, i);
        if (!g_hash_table_contains(wished, record_id_key(record_id(record))))
            g_ptr_array_add(kept, record_ref(record));
    }
    if (kept->len < document_count(*document, kind))
        advance_if_sound(document, candidate, setting);
    else
        document_unref(candidate);
}

/* Records at the top may refer to one another, so the largest removal is tried first. */
static void remove_from_stack(Document **document, const Kind *kind, GHashTable *wished,
                              const Setting *setting)
{
    const guint32 count = document_count(*document, kind);
    guint32 keep = count;
    while (keep > 0 && g_hash_table_contains(wished, record_id_key((RecordId){kind, keep})))
        keep--;
    for (; keep < count; keep++) {
        g_autoptr(Document) candidate = document_copy(*document);
        g_ptr_array_set_size(candidate->groups[kind->index], (gint)keep);
        g_auto(Fault) fault = {0};
        if (document_validate(candidate, &fault) &&
            advance_if_sound(document, g_steal_pointer(&candidate), setting))
            return;
    }
}

static void remove_records(Document **document, const GArray *removals, const Setting *setting)
{
    if (removals->len == 0)
        return;
    g_autoptr(GHashTable) wished = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < removals->len; i++)
        g_hash_table_add(wished, record_id_key(g_array_index(removals, RecordId, i)));
    const Format *format = (*document)->format;
    for (guint k = 0; k < format->n_kinds; k++) {
        if (format->kinds[k]->shape == SHAPE_SPARSE)
            remove_sparse(document, format->kinds[k], wished, setting);
        else if (format->kinds[k]->shape == SHAPE_STACK)
            remove_from_stack(document, format->kinds[k], wished, setting);
    }
}

Document *document_settle(const Document *document, const Change *change, const Setting *setting)
{
    Document *result = document_ref(document);
    put_back(&result, change->returning, setting);

    g_autoptr(GPtrArray) pool = g_ptr_array_new();
    g_ptr_array_extend(pool, change->waiting, NULL, NULL);
    if (change->edit && !apply_alone(&result, change->edit, setting) && pool->len > 0)
        g_ptr_array_add(pool, change->edit);
    apply_together(&result, pool, setting);
    apply_singly(&result, pool, setting);

    /* A record that is to go may be all that keeps a waiting text out, as with a name that a new
     * encoding lacks. */
    g_autoptr(Document) before_removals = document_ref(result);
    remove_records(&result, change->removals, setting);
    if (result != before_removals) {
        apply_together(&result, pool, setting);
        apply_singly(&result, pool, setting);
    }
    return result;
}

char *document_removal_obstacle(const Document *document, RecordId id)
{
    if (id.kind->shape == SHAPE_SINGLE || id.kind->shape == SHAPE_FIXED)
        return g_strdup("every game has it");
    if (id.kind->shape == SHAPE_STACK && id.number < document_count(document, id.kind))
        return g_strdup_printf("only the last %s can be removed", id.kind->noun);
    g_autoptr(Document) candidate = document_copy(document);
    document_remove(candidate, id);
    g_auto(Fault) fault = {0};
    if (!document_validate(candidate, &fault)) {
        g_autofree char *path = record_id_path(fault.id);
        return g_strdup_printf("%s still refers to it in \"%s\"", path,
                               fault.id.kind->fields[fault.field].key);
    }
    return g_strdup("the file would not read back without it");
}
