#include "formats/edit/apply.h"

#include "formats/base/problem.h"
#include "formats/edit/assign.h"
#include "formats/edit/finish.h"
#include "formats/edit/repeats.h"

/* One try at applying the edits to a copy of the document. */
typedef struct {
    const Document *before;
    Document *result;
    GPtrArray *edits;   /* in the order of their records */
    GPtrArray *changes; /* those of them that change something */
    Judge judge;
    AssignContext context;
    FormatExtent extent;
    gboolean refused;
} ApplyAttempt;

static void attempt_clear(ApplyAttempt *attempt)
{
    document_unref(attempt->result);
    g_ptr_array_unref(attempt->edits);
    g_ptr_array_unref(attempt->changes);
    judge_clear(&attempt->judge);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ApplyAttempt, attempt_clear)

/* The path of the stack that an edit is for, or NULL. */
static char *stack_of(const ApplyAttempt *attempt, const Edit *edit, Address *address)
{
    *address = address_of(attempt->result->format, edit->path);
    return address->slot->shape == SHAPE_STACK ? path_parent(edit->path) : NULL;
}

/* Counts the records that the edits add to each stack, so that they may refer to one another. */
static void begin_judging(ApplyAttempt *attempt)
{
    judge_clear(&attempt->judge);
    judge_init(&attempt->judge, attempt->result);
    for (guint i = 0; i < attempt->edits->len; i++) {
        Address address;
        g_autofree char *stack = stack_of(attempt, attempt->edits->pdata[i], &address);
        if (stack && address.number == judge_height(&attempt->judge, stack) + 1)
            judge_grow(&attempt->judge, stack);
    }
}

static void require_predecessor(const ApplyAttempt *attempt, Edit *edit)
{
    Address address;
    g_autofree char *stack = stack_of(attempt, edit, &address);
    const guint32 height = stack ? judge_height(&attempt->judge, stack) : 0;
    if (!stack || address.number <= height)
        return;
    g_autofree char *next = address_path(stack, (Address){address.slot, height + 1});
    edit_refuse(edit, VERDICT_WAITS,
                problem_new(1, "the next %s must be %s", address.slot->noun, next));
}

static void attempt_edit(ApplyAttempt *attempt, Edit *edit)
{
    edit->verdict = VERDICT_ACCEPTED;
    g_ptr_array_set_size(edit->problems, 0);
    g_clear_pointer(&edit->seen, record_unref);

    g_autoptr(Record) record = edit_assign(edit, &attempt->context);
    if (record && edit->once_only && !record_raw(record))
        edit_refuse_repeats(edit, record);
    require_predecessor(attempt, edit);
    attempt->refused |= edit->verdict != VERDICT_ACCEPTED;
    const Record *current = document_record(attempt->result, edit->path);
    if (!record || edit->verdict != VERDICT_ACCEPTED || record_equal(record, current))
        return;
    if (edit->recreated)
        attempt->extent = MAX(attempt->extent, EXTENT_RECORDS);
    g_ptr_array_add(attempt->changes, edit);
    document_put_record(attempt->result, edit->path, g_steal_pointer(&record));
}

static const char *path_of_edit(gconstpointer edit)
{
    return ((const Edit *)edit)->path;
}

static void attempt_edits(ApplyAttempt *attempt, const Document *document, const GPtrArray *edits,
                          const ApplySetting *setting, gboolean may_drop)
{
    *attempt = (ApplyAttempt){document,
                              document_copy(document),
                              g_ptr_array_sized_new(edits->len),
                              g_ptr_array_new(),
                              .context = {&attempt->judge, setting->file_name, may_drop},
                              .extent = setting->extent};
    g_ptr_array_extend(attempt->edits, (GPtrArray *)edits, NULL, NULL);
    paths_sort(document->format, attempt->edits, path_of_edit);
    for (guint i = 0; i < edits->len; i++) {
        /* `format` sorts first, and says which odd values the others may hold. */
        if (i == 0 || edit_is_of_format(attempt->edits->pdata[i - 1]))
            begin_judging(attempt);
        attempt_edit(attempt, attempt->edits->pdata[i]);
    }
}

Document *document_draft(const Document *document, const GPtrArray *edits,
                         const ApplySetting *setting)
{
    g_auto(ApplyAttempt) attempt;
    attempt_edits(&attempt, document, edits, setting, FALSE);
    return attempt.refused ? NULL : document_ref(attempt.result);
}

void document_judge(const Document *document, const GPtrArray *edits, const ApplySetting *setting)
{
    document_unref(document_draft(document, edits, setting));
}

/* The edit of the record at fault; or else the change that is nearest to that record. */
static Edit *find_culprit(const ApplyAttempt *attempt, const char *path)
{
    for (guint i = 0; path && i < attempt->edits->len; i++)
        if (g_str_equal(path_of_edit(attempt->edits->pdata[i]), path))
            return attempt->edits->pdata[i];
    Edit *nearest = attempt->changes->pdata[0];
    gsize longest = 0;
    for (guint i = 0; path && !edit_is_of_format(nearest) && i < attempt->changes->len; i++) {
        g_autofree char *directory = path_parent(path_of_edit(attempt->changes->pdata[i]));
        if (strlen(directory) > longest && g_str_has_prefix(path, directory)) {
            longest = strlen(directory);
            nearest = attempt->changes->pdata[i];
        }
    }
    return nearest;
}

static const char *first_changed_key(const Record *old, const Record *new)
{
    g_auto(RecordReader) reader = {old};
    for (guint i = 0; i < new->kind->n_fields; i++)
        if (!record_is(new, i, record_reader_value(&reader, new->kind->fields[i].key)))
            return new->kind->fields[i].key;
    return NULL;
}

/* Returns FALSE if the rest of an unfinished text may yet mend the fault. */
static gboolean blame(const ApplyAttempt *attempt, const Fault *fault)
{
    Edit *edit = find_culprit(attempt, fault->path);
    const gboolean own = g_strcmp0(edit->path, fault->path) == 0;
    if (own && fault->sort == FAULT_LACKING && edit->state == TEXT_UNFINISHED)
        return FALSE;
    const Record *meant = document_record(attempt->result, edit->path);
    const Record *old = document_record(attempt->before, edit->path);
    const char *key = own ? fault->key : (old ? first_changed_key(old, meant) : NULL);

    g_autoptr(GString) message = g_string_new(NULL);
    const char *const places[] = {key, own ? NULL : fault->path, own ? NULL : fault->key};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        if (places[i] && *places[i])
            g_string_append_printf(message, "%s: ", places[i]);
    const gboolean waits = fault->sort != FAULT_UNFIT || (edit_is_of_format(edit) && !own);
    edit_refuse(edit, waits ? VERDICT_WAITS : VERDICT_UNFIT,
                problem_new(own && fault->line
                                ? fault->line
                                : text_line_of(bytes_of_gbytes(edit->text), meant, key),
                            "%s%s", message->str, fault->message));
    return TRUE;
}

/* The rest of an unfinished text may yet make room for its keys. Returns whether any is refused. */
static gboolean refuse_unused_keys(const ApplyAttempt *attempt, const GArray *faults)
{
    gboolean refused = FALSE;
    for (guint i = 0; i < faults->len; i++) {
        const Fault *fault = &g_array_index(faults, Fault, i);
        if (find_culprit(attempt, fault->path)->state == TEXT_FINISHED)
            refused |= blame(attempt, fault);
    }
    return refused;
}

/* For changes that the file can hold only with what follows from them. NULL if that is not so. */
static Document *finish_with_rules(const ApplyAttempt *attempt, FinishOptions options)
{
    if (!attempt->before->bytes || !attempt->before->format->ops->apply_rules)
        return NULL;
    for (guint i = 0; i < attempt->changes->len; i++)
        if (((const Edit *)attempt->changes->pdata[i])->stored)
            return NULL;
    g_autoptr(Document) meant = document_copy(attempt->result);
    g_auto(Fault) fault = {0};
    options.rules = TRUE;
    options.unused_keys = NULL;
    return document_finish(attempt->before, meant, options, &fault);
}

static Document *finish(const ApplyAttempt *attempt, const ApplySetting *setting)
{
    if (attempt->refused)
        return NULL;
    if (attempt->changes->len == 0)
        return document_ref(attempt->before);
    g_auto(Fault) fault = {0};
    g_autoptr(GArray) unused = faults_new();
    /* Each edit has had its values judged, but a new `format` may no longer excuse the others. */
    const FinishOptions options = {.judged = !edit_is_of_format(attempt->changes->pdata[0]),
                                   .extent = attempt->extent,
                                   .unused_keys = unused,
                                   .memo = setting->memo};
    g_autoptr(Document) encoded =
        document_finish(attempt->before, attempt->result, options, &fault);
    if (!encoded && fault.sort == FAULT_UNFIT)
        encoded = finish_with_rules(attempt, options);
    if (encoded && !refuse_unused_keys(attempt, unused))
        return g_steal_pointer(&encoded);
    if (setting->failed_encodings)
        (*setting->failed_encodings)++;
    if (encoded || blame(attempt, &fault))
        return NULL;
    return document_ref(attempt->before);
}

Document *document_apply(const Document *document, const GPtrArray *edits,
                         const ApplySetting *setting)
{
    g_auto(ApplyAttempt) attempt;
    attempt_edits(&attempt, document, edits, setting, TRUE);
    Document *result = finish(&attempt, setting);
    if (result || attempt.refused || !attempt.context.dropped)
        return result;
    /* The file cannot do without the keys that were left out, so they keep their values. */
    g_auto(ApplyAttempt) keeping;
    attempt_edits(&keeping, document, edits, setting, FALSE);
    return finish(&keeping, setting);
}
