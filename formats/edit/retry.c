#include "formats/edit/retry.h"

#include "formats/base/problem.h"
#include "formats/edit/finish.h"
#include "formats/edit/validate.h"

enum {
    /* Each costs as much as saving the file. The drafts that are not reached wait for the next
     * change, which keeps a thousand of them from costing a thousand tries each time. */
    MOST_FAILED_ENCODINGS = 16
};

typedef struct {
    Document *document;
    GPtrArray *pool; /* the batches that are not in it */
    ApplySetting setting;
    guint failures;
} Retry;

RetryChange change_new(void)
{
    return (RetryChange){g_hash_table_new(g_str_hash, g_str_equal), NULL,
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                         g_ptr_array_new_with_free_func(g_free),
                         g_ptr_array_new_with_free_func(g_free)};
}

void change_clear(RetryChange *change)
{
    g_clear_pointer(&change->returning, g_hash_table_unref);
    g_clear_pointer(&change->waiting, g_ptr_array_unref);
    g_clear_pointer(&change->removals, g_ptr_array_unref);
    g_clear_pointer(&change->held_removals, g_ptr_array_unref);
}

/* Takes `next`, which may be NULL. */
static gboolean advance(Retry *retry, Document *next)
{
    if (next) {
        document_unref(retry->document);
        retry->document = next;
    }
    return next != NULL;
}

/* `judged` is as in FinishOptions. */
static gboolean advance_if_fit(Retry *retry, Document *candidate, gboolean judged)
{
    g_auto(Fault) fault = {0};
    return advance(retry,
                   document_finish(NULL, candidate, (FinishOptions){.judged = judged}, &fault));
}

static gboolean may_try(const Retry *retry)
{
    return retry->failures < MOST_FAILED_ENCODINGS;
}

static void put_back(Retry *retry, GHashTable *returning)
{
    if (g_hash_table_size(returning) == 0)
        return;
    g_autoptr(Document) candidate = document_copy(retry->document);
    GHashTableIter members;
    gpointer path = NULL;
    gpointer member = NULL;
    g_hash_table_iter_init(&members, returning);
    while (g_hash_table_iter_next(&members, &path, &member))
        document_put_member(candidate, path, member_copy(member));
    advance_if_fit(retry, candidate, FALSE);
}

static gboolean apply_batch(Retry *retry, const GPtrArray *batch)
{
    return advance(retry, document_apply(retry->document, batch, &retry->setting));
}

static gboolean is_refused(const GPtrArray *batch)
{
    for (guint i = 0; i < batch->len; i++)
        if (((const Edit *)batch->pdata[i])->verdict != VERDICT_ACCEPTED)
            return TRUE;
    return FALSE;
}

/* Applies the batches as one, without those that are refused, which stay in the pool. */
static void apply_together(Retry *retry)
{
    g_autoptr(GPtrArray) group = g_ptr_array_copy(retry->pool, NULL, NULL);
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    for (retry->failures = 0; group->len > 1 && may_try(retry);) {
        g_autoptr(GPtrArray) edits = g_ptr_array_new();
        for (guint i = 0; i < group->len; i++)
            g_ptr_array_extend(edits, group->pdata[i], NULL, NULL);
        if (apply_batch(retry, edits)) {
            g_ptr_array_set_size(retry->pool, 0);
            g_ptr_array_extend(retry->pool, refused, NULL, NULL);
            return;
        }
        for (guint i = group->len; i-- > 0;)
            if (is_refused(group->pdata[i]))
                g_ptr_array_add(refused, g_ptr_array_remove_index_fast(group, i));
    }
}

static void apply_singly(Retry *retry)
{
    retry->failures = 0;
    for (guint before = 0; before != retry->pool->len;) {
        before = retry->pool->len;
        for (guint i = retry->pool->len; i-- > 0 && may_try(retry);)
            if (apply_batch(retry, retry->pool->pdata[i]))
                g_ptr_array_remove_index_fast(retry->pool, i);
    }
}

static void apply_pool(Retry *retry)
{
    apply_together(retry);
    apply_singly(retry);
}

static SlotShape shape_at(const Document *document, const char *path)
{
    return address_of(document->format, path).slot->shape;
}

/* Whether the entry is there, and no record above it needs its place. */
static gboolean is_removable(const Document *document, const char *path)
{
    const Member *member = document_member(document, path);
    if (!member)
        return FALSE;
    g_autofree char *list = path_parent(path);
    switch (member->address.slot->shape) {
    case SHAPE_OPTIONAL:
        return member_has_records(member);
    case SHAPE_STACK:
        return member->address.number == document_directory(document, list)->count;
    default:
        return member->address.slot->shape == SHAPE_SPARSE;
    }
}

/* A copy without those of the sorted `paths` that can go; and which these are, the last first. */
static Document *without(const Document *document, const GPtrArray *paths, GPtrArray *gone)
{
    Document *copy = document_copy(document);
    for (guint i = paths->len; i-- > 0;) {
        if (is_removable(copy, paths->pdata[i])) {
            document_remove(copy, paths->pdata[i]);
            g_ptr_array_add(gone, paths->pdata[i]);
        }
    }
    return copy;
}

/* Records at the top of a stack may refer to one another, so the largest removal is tried first. */
static void remove_from_stack(Retry *retry, const GPtrArray *paths)
{
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_autoptr(Document) candidate = without(retry->document, paths, gone);
    while (gone->len > 0) {
        if (advance_if_fit(retry, candidate, FALSE))
            return;
        const char *lowest = g_ptr_array_remove_index(gone, gone->len - 1);
        document_put_member(candidate, lowest,
                            member_copy(document_member(retry->document, lowest)));
    }
}

/* Nothing refers to these entries, so the values that remain are as good as before. */
static void remove_freely(Retry *retry, const GPtrArray *paths)
{
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_autoptr(Document) candidate = without(retry->document, paths, gone);
    if (gone->len == 0 || advance_if_fit(retry, candidate, TRUE) || gone->len == 1)
        return;
    retry->failures++;
    for (guint i = 0; i < gone->len && may_try(retry); i++) {
        g_autoptr(Document) smaller = document_copy(retry->document);
        document_remove(smaller, gone->pdata[i]);
        retry->failures += !advance_if_fit(retry, smaller, TRUE);
    }
}

static void remove_alone(Retry *retry, const GPtrArray *sorted)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    retry->failures = 0;
    for (guint i = 0; i < sorted->len; i++) {
        const gboolean stacked = shape_at(retry->document, sorted->pdata[i]) == SHAPE_STACK;
        g_ptr_array_add(stacked ? stack : others, sorted->pdata[i]);
        g_autofree char *list = path_parent(sorted->pdata[i]);
        if (stacked && (i + 1 == sorted->len || !g_str_has_prefix(sorted->pdata[i + 1], list))) {
            remove_from_stack(retry, stack);
            g_ptr_array_set_size(stack, 0);
        }
    }
    remove_freely(retry, others);
}

/* The last resort, for texts and removals that each wait for the other. */
static void apply_with_removals(Retry *retry, const GPtrArray *sorted)
{
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_copy(retry->pool, NULL, NULL);
    Retry trial = {without(retry->document, sorted, gone), rest, retry->setting};
    trial.setting.failed_encodings = &trial.failures;
    if (gone->len > 0)
        apply_pool(&trial);
    g_auto(Fault) fault = {0};
    if (trial.document->bytes && document_validate(trial.document, &fault)) {
        advance(retry, trial.document);
        g_ptr_array_set_size(retry->pool, 0);
        g_ptr_array_extend(retry->pool, rest, NULL, NULL);
        return;
    }
    document_unref(trial.document);
    if (gone->len > 0)
        apply_singly(retry); /* the verdicts must be about the real document */
}

static void remove_entries(Retry *retry, const RetryChange *change)
{
    g_autoptr(Document) before = document_ref(retry->document);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_extend(paths, change->removals, NULL, NULL);
    paths_sort(before->format, paths, NULL);
    remove_alone(retry, paths);
    /* What has gone may be all that kept a text out, as with a name that a new encoding lacks. */
    if (retry->document != before)
        apply_pool(retry);
    if (retry->pool->len == 0)
        return;
    g_ptr_array_extend(paths, change->held_removals, NULL, NULL);
    paths_sort(before->format, paths, NULL);
    apply_with_removals(retry, paths);
}

/* Takes the edits that the rules apply to out of `document` again. Returns whether there are any.
 */
static gboolean take_back_typed(Document *document, const Document *before, const GPtrArray *batch)
{
    gboolean any = FALSE;
    for (guint i = 0; batch && i < batch->len; i++) {
        const Edit *edit = batch->pdata[i];
        if (edit->stored || edit->verdict != VERDICT_ACCEPTED ||
            !document_record(document, edit->path))
            continue;
        const Record *old = document_record(before, edit->path);
        if (old)
            document_put_record(document, edit->path, record_ref(old));
        else
            document_remove(document, edit->path);
        any = TRUE;
    }
    return any;
}

/* The changes stand without their consequences if the file could not hold those. */
static void add_consequences(Retry *retry, const Document *before, const RetryChange *change)
{
    if (retry->document == before || !before->format->ops->apply_rules)
        return;
    g_autoptr(Document) untyped = document_copy(retry->document);
    gboolean any = take_back_typed(untyped, before, change->edits);
    for (guint i = 0; i < change->waiting->len; i++)
        any |= take_back_typed(untyped, before, change->waiting->pdata[i]);
    g_autoptr(Document) meant = document_copy(retry->document);
    g_auto(Fault) fault = {0};
    if (any)
        advance(retry, document_finish(untyped, meant, (FinishOptions){.rules = TRUE}, &fault));
}

Document *document_apply_pending(const Document *document, const RetryChange *change,
                                 const char *file_name)
{
    g_autoptr(GPtrArray) pool = g_ptr_array_new();
    Retry retry = {
        document_ref(document), pool, {file_name, EXTENT_VALUES, &retry.failures, change->memo}};
    put_back(&retry, change->returning);

    g_ptr_array_extend(pool, change->waiting, NULL, NULL);
    if (change->edits && !apply_batch(&retry, change->edits))
        g_ptr_array_add(pool, (GPtrArray *)change->edits);
    if (change->waiting->len > 0)
        apply_pool(&retry);
    if (change->removals->len + change->held_removals->len > 0)
        remove_entries(&retry, change);

    for (guint b = 0; b < pool->len; b++) {
        const GPtrArray *batch = pool->pdata[b];
        for (guint i = 0; i < batch->len; i++) {
            Edit *edit = batch->pdata[i];
            edit->verdict = MAX(edit->verdict, VERDICT_WAITS);
        }
    }
    add_consequences(&retry, document, change);
    return retry.document;
}

char *document_removal_obstacle(const Document *document, const char *path)
{
    const Slot *slot = address_of(document->format, path).slot;
    if (slot->shape == SHAPE_SINGLE || slot->shape == SHAPE_FIXED)
        return g_strdup(slot->shape == SHAPE_SINGLE && strchr(path, '/')
                            ? "it can only go with its directory"
                            : "every game has it");
    if (slot->shape == SHAPE_STACK && !is_removable(document, path))
        return g_strdup_printf("only the last %s can be removed", slot->noun);
    g_autoptr(Document) candidate = document_copy(document);
    document_remove(candidate, path);
    g_auto(Fault) fault = {0};
    if (!document_validate(candidate, &fault))
        return g_strdup_printf("%s still refers to it in \"%s\"", fault.path, fault.key);
    g_autoptr(Document) encoded =
        document_finish(NULL, candidate, (FinishOptions){.judged = TRUE}, &fault);
    if (encoded || !fault.path || fault.sort == FAULT_UNFIT)
        return g_strdup("the file would not read back without it");
    if (g_str_equal(fault.path, path))
        return g_strdup("the other records call for it");
    return g_strconcat("without it, ", fault.path, ": ", fault.key ? fault.key : "",
                       fault.key ? ": " : "", fault.message, NULL);
}
