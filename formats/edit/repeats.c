#include "formats/edit/repeats.h"

#include "formats/base/problem.h"
#include "formats/model/typing.h"

/* The first line that names a key. */
typedef struct {
    guint32 line;
    char *value;
} FirstMention;

typedef struct {
    Edit *edit;
    RecordReader keys;
    FirstMention *mentions; /* by field */
} RepeatSearch;

static gboolean take_mention(const Assignment *assignment, gpointer data)
{
    RepeatSearch *search = data;
    const int index = assignment->typed ? assignment_find_field(assignment, &search->keys) : -1;
    if (index < 0)
        return TRUE;
    const Field *field = &search->keys.record->kind->fields[index];
    FirstMention *first = &search->mentions[index];
    g_autofree char *value = assignment_loose_value(assignment, field);
    if (!value)
        value = assignment_value(assignment, field);
    if (!first->line)
        *first = (FirstMention){assignment->line, g_steal_pointer(&value)};
    else if (g_strcmp0(first->value, value) != 0 && search->edit->problems->len < PROBLEMS_PER_TEXT)
        edit_refuse(search->edit, VERDICT_WRONG,
                    problem_new(assignment->line,
                                "%s: lines %u and %u give it different values; remove one of them",
                                field->key, first->line, assignment->line));
    return TRUE;
}

void edit_refuse_repeats(Edit *edit, const Record *record)
{
    g_autofree FirstMention *mentions = g_new0(FirstMention, record->kind->n_fields + 1);
    RepeatSearch search = {edit, {record}, mentions};
    text_scan(bytes_of_gbytes(edit->text), edit->state, take_mention, &search, NULL);
    for (guint i = 0; i < record->kind->n_fields; i++)
        g_free(mentions[i].value);
    record_reader_clear(&search.keys);
}
