#include "formats/model/typing.h"

#include "formats/base/number.h"
#include "formats/base/problem.h"
#include "formats/model/value.h"

/* The length of the text before its comment. */
static gsize length_to_comment(const char *text)
{
    gsize at = 0;
    while (text[at] && !(text[at] == '#' && (at == 0 || strchr(BLANKS, text[at - 1]))))
        at++;
    return at;
}

static char *bare_value(const char *typed)
{
    g_autofree char *start = g_strndup(typed, length_to_comment(typed));
    g_autofree char *value = blanks_trim(start);
    const gsize length = strlen(value);
    const gboolean quoted = length >= 2 && *value == '"' && value[length - 1] == '"';
    return quoted ? g_strndup(value + 1, length - 2) : g_steal_pointer(&value);
}

static gboolean takes_fractions(const Field *field)
{
    return field->type > FIELD_INTEGER && field->type <= FIELD_DOUBLE;
}

static char *work_out_numbers(const Field *field, const char *text)
{
    const gboolean list = (field->flags & FIELD_LIST) != 0;
    g_auto(GStrv) words = words_split(text, list ? BLANKS "," : "");
    for (char **word = words; *word; word++) {
        char *number = number_looks_grouped(*word) ? NULL : number_work_out(*word);
        if (number) {
            g_free(*word);
            *word = number;
        }
    }
    return g_strjoinv(" ", words);
}

char *assignment_loose_value(const Assignment *assignment, const Field *field)
{
    if (field_is_text(field) && (assignment->quoted || !value_is_hex(field, assignment->typed)))
        return NULL;
    g_autofree char *bare = bare_value(assignment->typed);
    const gboolean decimal = field->type == FIELD_INTEGER || field->type == FIELD_AMOUNT;
    g_autofree char *text = decimal ? work_out_numbers(field, bare) : g_steal_pointer(&bare);
    return value_normalise(field, text, VALUE_TYPED);
}

static char *describe_ambiguity(const char *number)
{
    g_autofree char *small = number_normalise(number, FRACTION_ANY);
    g_autofree char *grouped = g_strdelimit(g_strdup(number), ".", ',');
    g_autofree char *large = number_normalise(grouped, FRACTION_ANY);
    g_autofree char *quoted = quote(number);
    return g_strdup_printf("%s is ambiguous: write %s or %s", quoted, small, large);
}

char *assignment_ambiguity(const Assignment *assignment, const Field *field)
{
    if ((!takes_fractions(field) && field->type != FIELD_INTEGER) ||
        !strchr(assignment->typed, '.'))
        return NULL;
    g_autofree char *bare = bare_value(assignment->typed);
    const gboolean standard = takes_fractions(field) && !g_str_has_suffix(bare, "0");
    return number_looks_grouped(bare) && !standard ? describe_ambiguity(bare) : NULL;
}

/* A walk through the assignments of a text that are to a record's keys. */
typedef struct SpellingWalk SpellingWalk;
struct SpellingWalk {
    void (*visit)(SpellingWalk *walk, const Assignment *assignment, guint index);
    RecordReader keys;
    gboolean differs; /* the text has something else as well */
    gpointer data;
    SpellingFunc spelling;
};

static gboolean take_assignment(const Assignment *assignment, gpointer data)
{
    SpellingWalk *walk = data;
    const int index = assignment_find_field(assignment, &walk->keys);
    if (index >= 0 && assignment->typed)
        walk->visit(walk, assignment, (guint)index);
    else
        walk->differs = TRUE;
    return TRUE;
}

static void walk_text(Bytes text, SpellingWalk *walk)
{
    g_autoptr(GPtrArray) problems = problems_new();
    if (!record_raw(walk->keys.record))
        text_scan(text, TEXT_FINISHED, take_assignment, walk, problems);
    walk->differs |= problems->len > 0;
    record_reader_clear(&walk->keys);
}

static const Field *field_at(const SpellingWalk *walk, guint index)
{
    return &walk->keys.record->kind->fields[index];
}

static void compare_with_record(SpellingWalk *walk, const Assignment *assignment, guint index)
{
    gboolean *named = walk->data;
    const Field *field = field_at(walk, index);
    const char *held = walk->keys.record->values[index];
    g_autofree char *value = assignment_value(assignment, field);
    g_autofree char *loose =
        g_strcmp0(value, held) != 0 ? assignment_loose_value(assignment, field) : NULL;
    walk->differs |=
        named[index] || (g_strcmp0(value, held) != 0 && (!loose || g_strcmp0(loose, held) != 0));
    named[index] = TRUE;
}

gboolean text_shows(Bytes text, const Record *record)
{
    if (record_raw(record))
        return bytes_equal(text, bytes_of_gbytes(record_raw(record)));
    g_autofree gboolean *named = g_new0(gboolean, record->kind->n_fields);
    SpellingWalk walk = {compare_with_record, {record}, .data = named};
    walk_text(text, &walk);
    for (guint i = 0; i < record->kind->n_fields; i++)
        walk.differs |= record->values[i] && !named[i];
    return !walk.differs;
}

static void note_ambiguity(SpellingWalk *walk, const Assignment *assignment, guint index)
{
    const Field *field = field_at(walk, index);
    g_autofree char *why = takes_fractions(field) ? assignment_ambiguity(assignment, field) : NULL;
    if (why)
        g_ptr_array_add(
            walk->data,
            problem_new(assignment->line, "%s: %s; it is taken for the first", field->key, why));
}

void text_find_ambiguities(Bytes text, const Record *record, GPtrArray *problems)
{
    walk_text(text, &(SpellingWalk){note_ambiguity, {record}, .data = problems});
}

static void judge_spelling(SpellingWalk *walk, const Assignment *assignment, guint index)
{
    const Field *field = field_at(walk, index);
    const char *typed = assignment->typed;
    const gsize length = length_to_comment(typed);
    const gboolean commented = length > 0 && typed[length] && strchr(BLANKS, typed[length + 1]);
    g_autofree char *bare = field->type == FIELD_AMOUNT ? bare_value(typed) : NULL;
    const gboolean grouped = bare && number_looks_grouped(bare) && !g_str_has_suffix(bare, "0");
    walk->spelling(field,
                   assignment->quoted ||
                       !(field_is_text(field) ? commented && !value_is_hex(field, typed) : grouped),
                   walk->data);
}

void text_judge_spellings(Bytes text, const Record *record, SpellingFunc func, gpointer data)
{
    walk_text(text, &(SpellingWalk){judge_spelling, {record}, .data = data, .spelling = func});
}

char *value_doubt(const Field *field, const char *value)
{
    g_autofree char *quoted = quote(value);
    return g_strdup_printf(field_is_text(field)
                               ? "the value is all of %s, since no comment can follow text; put it "
                                 "in quotes if you mean that"
                               : "%s is taken for a fraction; put it in quotes if you mean that",
                           quoted);
}

typedef struct {
    const Assignment *wanted;
    gboolean found;
} AssignmentSearch;

static gboolean compare_assignment(const Assignment *assignment, gpointer data)
{
    AssignmentSearch *search = data;
    search->found |= g_str_equal(assignment->key, search->wanted->key) &&
                     g_strcmp0(assignment->typed, search->wanted->typed) == 0;
    return TRUE;
}

gboolean text_has_assignment(Bytes text, const Assignment *assignment)
{
    AssignmentSearch search = {assignment, FALSE};
    text_scan(text, TEXT_FINISHED, compare_assignment, &search, NULL);
    return search.found;
}
