#include "formats/edit.h"

#include "formats/problem.h"
#include "formats/registry.h"
#include "formats/validate.h"

Edit *edit_new(RecordId id, GBytes *text, const Record *base)
{
    Edit *edit = g_new0(Edit, 1);
    edit->id = id;
    edit->text = g_bytes_ref(text);
    edit->base = record_ref(base);
    edit->problems = problems_new();
    return edit;
}

void edit_free(Edit *edit)
{
    if (!edit)
        return;
    g_bytes_unref(edit->text);
    record_unref(edit->base);
    record_unref(edit->seen);
    g_ptr_array_unref(edit->problems);
    g_free(edit);
}

void edit_take_outcome(Edit *edit, const Edit *attempt)
{
    edit->verdict = attempt->verdict;
    g_ptr_array_unref(edit->problems);
    edit->problems = problems_copy(attempt->problems);
}

static void refuse(Edit *edit, Verdict verdict, Problem *problem)
{
    edit->verdict = MAX(edit->verdict, verdict);
    g_ptr_array_add(edit->problems, problem);
}

static gboolean is_format(RecordId id)
{
    return id.kind && id.kind->index == 0;
}

/* What one text says. */
typedef struct {
    Edit *edit;
    const Judge *judge;
    Values values;
    guint32 lines[MAX_FIELDS]; /* 0 for a key that it does not name */
    guint bad_values;
} Reading;

static void read_assignment(const Assignment *assignment, gpointer data)
{
    Reading *reading = data;
    Edit *edit = reading->edit;
    const Field *field = &edit->id.kind->fields[assignment->field];
    g_autofree char *value = value_normalise(field, assignment->typed, VALUE_TYPED);
    g_autofree char *complaint = NULL;
    const ValueVerdict verdict = judge_value(reading->judge, edit->id, assignment->field, value,
                                             assignment->typed, &complaint);
    if (verdict != VALUE_GOOD) {
        const Verdict bad = is_format(edit->id) ? VERDICT_WRONG : VERDICT_ODD;
        refuse(edit, verdict == VALUE_DANGLING ? VERDICT_WAITS : bad,
               problem_new(assignment->line, "%s: %s", field->key, complaint));
        reading->bad_values++;
    }
    const gboolean unset = (field->flags & FIELD_OPTIONAL) && !*value;
    values_take(&reading->values, assignment->field, unset ? NULL : g_steal_pointer(&value));
    reading->lines[assignment->field] = assignment->line;
}

static gboolean is_alternative(const Field *field)
{
    return (field->flags & FIELD_ALTERNATIVE) != 0;
}

/* Whether the record is to hold its alternative fields. The text decides, if it names any key. */
static gboolean choose_shape(Reading *reading, const Record *current)
{
    const Kind *kind = reading->edit->id.kind;
    const Field *named[2] = {NULL, NULL};
    guint32 last_line = 0;
    gboolean held = FALSE;
    for (guint i = 0; i < kind->n_fields; i++) {
        if (reading->lines[i])
            named[is_alternative(&kind->fields[i])] = &kind->fields[i];
        last_line = MAX(last_line, reading->lines[i]);
        held |= current && current->values[i] && is_alternative(&kind->fields[i]);
    }
    if (named[0] && named[1])
        refuse(reading->edit, VERDICT_WRONG,
               problem_new(last_line, "\"%s\" and \"%s\" cannot stand in one record", named[0]->key,
                           named[1]->key));
    return named[0] || named[1] ? named[1] != NULL : held;
}

static gboolean is_whole(const Reading *reading, gboolean alternative)
{
    const Kind *kind = reading->edit->id.kind;
    for (guint i = 0; i < kind->n_fields; i++) {
        const Field *field = &kind->fields[i];
        if (is_alternative(field) == alternative && !(field->flags & FIELD_OPTIONAL) &&
            !reading->lines[i])
            return FALSE;
    }
    return reading->edit->state == TEXT_FINISHED;
}

/* Puts the text's values on top of `under`. Of a whole text, only those that differ from `base`
 * count, so that what someone else changed meanwhile stays. */
static void overlay(const Reading *reading, gboolean alternative, const Record *under,
                    const Record *base, Values *result)
{
    const Kind *kind = reading->edit->id.kind;
    const gboolean whole = is_whole(reading, alternative);
    for (guint i = 0; i < kind->n_fields; i++) {
        const Field *field = &kind->fields[i];
        if (is_alternative(field) != alternative)
            continue;
        const char *kept = under ? under->values[i] : field->initial;
        const char *typed = reading->values.of[i];
        const gboolean needed = !kept && !(field->flags & FIELD_OPTIONAL);
        const gboolean changed =
            whole ? needed || !under || !base || !record_is(base, i, typed)
                  : reading->lines[i] > (needed ? 0 : reading->edit->saved_lines);
        values_take(result, i, g_strdup(changed ? typed : kept));
    }
}

static void require_every_key(Edit *edit, gboolean alternative, const Values *values)
{
    g_autoptr(GString) lacking = g_string_new(NULL);
    for (guint i = 0; i < edit->id.kind->n_fields; i++) {
        const Field *field = &edit->id.kind->fields[i];
        if (!values->of[i] && is_alternative(field) == alternative &&
            !(field->flags & FIELD_OPTIONAL))
            g_string_append_printf(lacking, "%s\"%s\"", lacking->len ? ", " : "", field->key);
    }
    if (lacking->len)
        refuse(edit, VERDICT_WRONG,
               problem_new(1, "a new record needs every key; this one lacks %s", lacking->str));
}

static void keep_pinned(const Reading *reading, const Record *current, const Values *values)
{
    for (guint i = 0; i < current->kind->n_fields; i++) {
        const Field *field = &current->kind->fields[i];
        if ((field->flags & FIELD_PINNED) && !record_is(current, i, values->of[i]))
            refuse(reading->edit, VERDICT_WRONG,
                   problem_new(reading->lines[i],
                               "%s: cannot change to \"%s\" in an existing file; to correct a "
                               "wrong guess, mount with -o %s=%s",
                               field->key, values->of[i], field->key, values->of[i]));
    }
}

/* The record that an edit makes of `current`. NULL if the edit is refused, or is the unfinished
 * start of a new record. */
static Record *merge(Reading *reading, const Record *current, const Format *format,
                     const Setting *setting)
{
    Edit *edit = reading->edit;
    const gboolean alternative = choose_shape(reading, current);
    if (edit->state == TEXT_UNFINISHED && !current)
        return NULL;
    const Record *base = edit->base ? edit->base : current;
    g_auto(Values) values = {0};
    overlay(reading, alternative, current, base, &values);
    require_every_key(edit, alternative, &values);
    if (current && !edit->recreated)
        keep_pinned(reading, current, &values);
    if (edit->verdict != VERDICT_ACCEPTED)
        return NULL;
    if (is_format(edit->id) && format->complete)
        format->complete(values.of, setting->file_name);

    g_auto(Values) seen = {0};
    overlay(reading, alternative, base, NULL, &seen);
    edit->seen = record_from_values(edit->id, &seen);
    return record_from_values(edit->id, &values);
}

static Record *interpret(Edit *edit, const Document *document, const Judge *judge,
                         const Setting *setting)
{
    const Text text = text_of_bytes(edit->text);
    if (text.length > RECORD_SIZE_LIMIT) {
        refuse(edit, VERDICT_WRONG, problem_new(1, "too large: the limit for a record is 1 MiB"));
        return NULL;
    }
    Reading reading = {.edit = edit, .judge = judge};
    text_scan(edit->id.kind, text, edit->state, read_assignment, &reading, edit->problems);
    Record *record = NULL;
    if (edit->problems->len > reading.bad_values)
        edit->verdict = VERDICT_WRONG;
    else
        record = merge(&reading, document_find(document, edit->id), document->format, setting);
    values_clear(&reading.values);
    return record;
}

static gint compare_edits(gconstpointer a, gconstpointer b)
{
    const guint left = GPOINTER_TO_UINT(record_id_key((*(Edit *const *)a)->id));
    const guint right = GPOINTER_TO_UINT(record_id_key((*(Edit *const *)b)->id));
    return (left > right) - (left < right);
}

/* Counts the records that the edits add to each stack, so that they may refer to one another. */
static void extend_stacks(const GPtrArray *sorted, Judge *judge)
{
    for (guint i = 0; i < sorted->len; i++) {
        Edit *edit = sorted->pdata[i];
        const Kind *kind = edit->id.kind;
        guint32 *count = &judge->counts[kind->index];
        if (kind->shape == SHAPE_STACK && edit->id.number == *count + 1)
            (*count)++;
    }
}

static void require_predecessor(Edit *edit, const Judge *judge)
{
    const Kind *kind = edit->id.kind;
    const guint32 count = judge->counts[kind->index];
    if (kind->shape != SHAPE_STACK || edit->id.number <= count)
        return;
    g_autofree char *next = record_id_path((RecordId){kind, count + 1});
    refuse(edit, VERDICT_WAITS, problem_new(1, "the next %s must be %s", kind->noun, next));
}

/* Lays a fault at the edit of its record, or else at `fallback`. */
static void blame(const Fault *fault, const GPtrArray *edits, Edit *fallback,
                  const Document *before, const Document *after)
{
    Edit *edit = fallback;
    for (guint i = 0; i < edits->len && fault->id.kind; i++)
        if (record_id_key(((Edit *)edits->pdata[i])->id) == record_id_key(fault->id))
            edit = edits->pdata[i];

    const gboolean own = fault->id.kind && record_id_key(edit->id) == record_id_key(fault->id);
    const Record *old = document_find(before, edit->id);
    const Record *new = document_find(after, edit->id);
    guint field = own ? fault->field : 0;
    while (!own && old &&
           field + 1 < new->kind->n_fields &&record_is(old, field, new->values[field]))
        field++;

    g_autoptr(GString) place = g_string_new(new->kind->fields[field].key);
    if (!own && fault->id.kind) {
        g_autofree char *path = record_id_path(fault->id);
        g_string_append_printf(place, ": %s: %s", path, fault->id.kind->fields[fault->field].key);
    }
    refuse(edit, is_format(edit->id) && !own ? VERDICT_WAITS : VERDICT_UNFIT,
           problem_new(text_line_of(text_of_bytes(edit->text), new, field), "%s: %s", place->str,
                       fault->message));
}

/* The edits at work on a copy of the document. */
typedef struct {
    Document *result;
    Judge judge;
    Edit *first_change;
    Guidance guidance;
    gboolean refused;
} Attempt;

static void attempt_edit(Attempt *attempt, Edit *edit, const Setting *setting)
{
    edit->verdict = VERDICT_ACCEPTED;
    g_ptr_array_set_size(edit->problems, 0);
    g_clear_pointer(&edit->seen, record_unref);

    g_autoptr(Record) record = interpret(edit, attempt->result, &attempt->judge, setting);
    require_predecessor(edit, &attempt->judge);
    attempt->refused |= edit->verdict != VERDICT_ACCEPTED;
    const Record *current = document_find(attempt->result, edit->id);
    if (!record || edit->verdict != VERDICT_ACCEPTED || record_equal(record, current))
        return;
    if (!current || edit->recreated)
        attempt->guidance = MAX(attempt->guidance, GUIDANCE_PINNED);
    if (!attempt->first_change)
        attempt->first_change = edit;
    document_put(attempt->result, g_steal_pointer(&record));
}

/* Works the edits into `attempt->result`, in the order of their records. */
static void attempt_edits(Attempt *attempt, const GPtrArray *edits, const Setting *setting)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)edits, NULL, NULL);
    g_ptr_array_sort(sorted, compare_edits);
    for (guint i = 0; i < sorted->len; i++) {
        /* `format` sorts first, and says which odd values the others may hold. */
        if (i == 0 || is_format(((Edit *)sorted->pdata[i - 1])->id)) {
            judge_clear(&attempt->judge);
            judge_init(&attempt->judge, attempt->result);
            extend_stacks(sorted, &attempt->judge);
        }
        attempt_edit(attempt, sorted->pdata[i], setting);
    }
    judge_clear(&attempt->judge);
}

void document_judge(const Document *document, const GPtrArray *edits, const Setting *setting)
{
    g_autoptr(Document) scratch = document_copy(document);
    attempt_edits(&(Attempt){.result = scratch}, edits, setting);
}

Document *document_apply(const Document *document, const GPtrArray *edits, const Setting *setting)
{
    g_autoptr(Document) result = document_copy(document);
    Attempt attempt = {.result = result, .guidance = setting->guidance};
    attempt_edits(&attempt, edits, setting);
    if (attempt.refused)
        return NULL;
    if (!attempt.first_change)
        return document_ref(document);

    g_auto(Fault) fault = {0};
    if ((!is_format(attempt.first_change->id) || document_validate(result, &fault)) &&
        document_seal(result, setting->options, attempt.guidance, &fault))
        return g_steal_pointer(&result);
    blame(&fault, edits, attempt.first_change, document, result);
    return NULL;
}
