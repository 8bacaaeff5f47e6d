#include "fs/commands/warnings.h"

#include "formats/edit/validate.h"
#include "formats/model/typing.h"
#include "formats/model/value.h"
#include "formats/print/plot.h"

typedef struct {
    const char *path;
    const Record *before; /* or NULL */
    const Record *after;
    gboolean stored;
    GArray *faults;
} Spellings;

static guint count_words(const char *value)
{
    g_auto(GStrv) words = words_split(value, " ");
    return g_strv_length(words);
}

static void judge_spelling(const Field *field, gboolean plain, gpointer data)
{
    const Spellings *spellings = data;
    if (plain && !(field->flags & FIELD_COUNTED))
        return;
    const char *old = spellings->before ? record_value(spellings->before, field->key) : NULL;
    const char *value = record_value(spellings->after, field->key);
    if (!value || g_strcmp0(old, value) == 0)
        return;
    if ((field->flags & FIELD_COUNTED) && old && count_words(old) != count_words(value)) {
        fault_set(faults_add(spellings->faults), spellings->path, field->key,
                  "an edit has changed the number of values from %u to %u, but the board fixes "
                  "that number",
                  count_words(old), count_words(value));
    } else if (!plain && (field_is_text(field) || !spellings->stored)) {
        g_autofree char *why = value_doubt(field, value);
        fault_set(faults_add(spellings->faults), spellings->path, field->key, "%s", why);
    }
}

/* `before` is NULL for the texts of a tree, in which 1.125 is the standard form of a fraction. */
static void judge_texts(const GPtrArray *edits, const Document *before, const Document *after,
                        GArray *faults)
{
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        const Bytes text = bytes_of_gbytes(edit->text);
        if (!before && (text.length == 0 || !memchr(text.data, '#', text.length)))
            continue;
        Spellings spellings = {.path = edit->path,
                               .before = before ? document_record(before, edit->path) : NULL,
                               .after = document_record(after, edit->path),
                               .stored = !before,
                               .faults = faults};
        if (spellings.after)
            text_judge_spellings(text, spellings.after, judge_spelling, &spellings);
    }
}

static char *fault_text(const Fault *fault)
{
    return g_strdup_printf("%s: %s: %s", fault->path, fault->key, fault->message);
}

static Problem *tell_of_more(guint count)
{
    return problem_new(0, "and %u more; \"savefs check\" lists them", count - PROBLEMS_PER_TEXT);
}

/* The cautions, and the warnings that `before` lacks. That may be NULL. */
static void add_remarks(const Document *before, const Document *document, GPtrArray *problems)
{
    const char *const *known = before ? (const char *const *)before->remarks : NULL;
    for (char **remark = document->remarks; remark && *remark; remark++)
        if (g_str_has_prefix(*remark, REMARK_CAUTION) ||
            (g_str_has_prefix(*remark, REMARK_WARNING) &&
             !(known && g_strv_contains(known, *remark))))
            g_ptr_array_add(problems, problem_new(0, "%s", strchr(*remark, ' ') + 1));
}

void warnings_of_edit(const RowsEdit *edit, const Document *before, const Document *after,
                      GPtrArray *problems)
{
    const Surroundings nothing = {0};
    g_autoptr(GArray) faults = faults_new();
    g_autoptr(GArray) old = faults_new();
    judge_texts(edit->edits, before, after, faults);
    document_warn(after, &nothing, faults);
    if (faults->len > 0)
        document_warn(before, &nothing, old);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < old->len; i++)
        g_hash_table_add(known, fault_text(&g_array_index(old, Fault, i)));
    guint count = 0;
    for (guint i = 0; i < faults->len; i++) {
        const Fault *fault = &g_array_index(faults, Fault, i);
        g_autofree char *text = fault_text(fault);
        if (!g_hash_table_contains(known, text) && count++ < PROBLEMS_PER_TEXT)
            g_ptr_array_add(problems,
                            problem_new(rows_edit_line(edit, fault->path, fault->key), "%s", text));
    }
    if (count > PROBLEMS_PER_TEXT)
        g_ptr_array_add(problems, tell_of_more(count));
    add_remarks(before, after, problems);
}

static void print_faults(const Unpacked *unpacked, const GArray *faults, const char *shown,
                         GString *out)
{
    if (faults->len == 0)
        return;
    g_autoptr(GHashTable) texts = unpacked_texts(unpacked);
    for (guint i = 0; i < MIN(faults->len, PROBLEMS_PER_TEXT); i++) {
        const Fault *fault = &g_array_index(faults, Fault, i);
        GBytes *text = g_hash_table_lookup(texts, fault->path);
        const Record *record = document_record(unpacked->document, fault->path);
        const guint32 line = text ? text_line_of(bytes_of_gbytes(text), record, fault->key) : 1;
        g_autoptr(Problem) problem = problem_new(line, "%s: %s", fault->key, fault->message);
        g_autofree char *path = path_join(shown, fault->path);
        problem_print(problem, SEVERITY_WARNING, path, out);
    }
    if (faults->len > PROBLEMS_PER_TEXT) {
        g_autoptr(Problem) more = tell_of_more(faults->len);
        problem_print(more, SEVERITY_WARNING, shown, out);
    }
}

void warnings_of_unpacked(const Unpacked *unpacked, const char *shown, GString *out)
{
    g_autoptr(GArray) faults = faults_new();
    judge_texts(unpacked->edits, NULL, unpacked->document, faults);
    document_warn(unpacked->document, &(Surroundings){0}, faults);
    print_faults(unpacked, faults, shown, out);
    g_autoptr(GPtrArray) cautions = g_ptr_array_new_with_free_func((GDestroyNotify)problem_free);
    add_remarks(NULL, unpacked->document, cautions);
    for (guint i = 0; i < cautions->len; i++)
        problem_print(cautions->pdata[i], SEVERITY_WARNING, shown, out);
}
