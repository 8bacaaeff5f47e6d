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

/* Takes out of a copy what is wished away and has no record above it that needs its place. */
static void trim(Document *copy, const Kind *kind, GHashTable *wished)
{
    g_autoptr(GPtrArray) all = copy->groups[kind->index];
    guint count = all->len;
    while (kind->shape == SHAPE_STACK && count > 0 &&
           g_hash_table_contains(wished, record_id_key((RecordId){kind, count})))
        count--;
    GPtrArray *kept = copy->groups[kind->index] = records_new();
    for (guint i = 0; i < count; i++)
        if (kind->shape != SHAPE_SPARSE ||
            !g_hash_table_contains(wished, record_id_key(record_id(all->pdata[i]))))
            g_ptr_array_add(kept, record_ref(all->pdata[i]));
}

/* Records at the top of a stack may refer to one another, so the largest removal is tried first.
 * Returns whether any that could have gone is still there. */
static gboolean remove_of_kind(Document **document, const Kind *kind, GHashTable *wished,
                               const Setting *setting)
{
    const guint32 count = document_count(*document, kind);
    g_autoptr(Document) candidate = document_copy(*document);
    trim(candidate, kind, wished);
    const guint32 fewest = document_count(candidate, kind);
    if (kind->shape == SHAPE_SPARSE)
        return fewest < count && !advance_if_sound(document, g_steal_pointer(&candidate), setting);
    for (guint32 keep = fewest; keep < count; keep++) {
        g_auto(Fault) fault = {0};
        if (document_validate(candidate, &fault) &&
            advance_if_sound(document, document_ref(candidate), setting))
            return keep > fewest;
        document_put(candidate, record_ref(document_nth(*document, kind, keep)));
    }
    return fewest < count;
}

static void apply_pool(Document **document, GPtrArray *pool, const Setting *setting)
{
    apply_together(document, pool, setting);
    apply_singly(document, pool, setting);
}

/* The last resort, for texts and removals that each wait for the other. */
static void apply_with_removals(Document **document, GPtrArray *pool, GHashTable *wished,
                                const Setting *setting)
{
    const Format *format = (*document)->format;
    Document *trial = document_copy(*document);
    for (guint k = 0; k < format->n_kinds; k++)
        trim(trial, format->kinds[k], wished);
    g_autoptr(GPtrArray) rest = g_ptr_array_copy(pool, NULL, NULL);
    apply_pool(&trial, rest, setting);
    g_auto(Fault) fault = {0};
    if (trial->bytes && document_validate(trial, &fault)) {
        advance(document, trial);
        return;
    }
    document_unref(trial);
    apply_singly(document, pool, setting); /* the verdicts must be about the real document */
}

static void remove_records(Document **document, GPtrArray *pool, const GArray *removals,
                           const Setting *setting)
{
    g_autoptr(GHashTable) wished = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < removals->len; i++)
        g_hash_table_add(wished, record_id_key(g_array_index(removals, RecordId, i)));
    const Format *format = (*document)->format;
    g_autoptr(Document) before = document_ref(*document);
    gboolean held_back = FALSE;
    for (guint k = 0; k < format->n_kinds; k++)
        if (format->kinds[k]->shape == SHAPE_SPARSE || format->kinds[k]->shape == SHAPE_STACK)
            held_back |= remove_of_kind(document, format->kinds[k], wished, setting);
    /* What has gone may be all that kept a text out, as with a name that a new encoding lacks. */
    if (*document != before)
        apply_pool(document, pool, setting);
    if (held_back && pool->len > 0)
        apply_with_removals(document, pool, wished, setting);
}

Document *document_settle(const Document *document, const Change *change, const Setting *setting)
{
    Document *result = document_ref(document);
    put_back(&result, change->returning, setting);

    g_autoptr(GPtrArray) pool = g_ptr_array_new();
    g_ptr_array_extend(pool, change->waiting, NULL, NULL);
    if (change->edit && !apply_alone(&result, change->edit, setting))
        g_ptr_array_add(pool, change->edit);
    if (change->waiting->len > 0)
        apply_pool(&result, pool, setting);
    if (change->removals->len > 0)
        remove_records(&result, pool, change->removals, setting);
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
