#include "formats/base/problem.h"

enum {
    QUOTE_LIMIT = 72,
    LONGEST_WORD = 32,
};

Problem *problem_new(guint32 line, const char *format, ...)
{
    Problem *problem = g_new(Problem, 1);
    va_list arguments;
    va_start(arguments, format);
    *problem = (Problem){line, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return problem;
}

void problem_free(Problem *problem)
{
    if (problem)
        g_free(problem->message);
    g_free(problem);
}

GPtrArray *problems_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)problem_free);
}

GPtrArray *problems_copy(const GPtrArray *problems)
{
    GPtrArray *copy = problems_new();
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        g_ptr_array_add(copy, problem_new(problem->line, "%s", problem->message));
    }
    return copy;
}

static gint compare_problems(gconstpointer a, gconstpointer b)
{
    return (gint)(*(const Problem *const *)a)->line - (gint)(*(const Problem *const *)b)->line;
}

void problems_sort(GPtrArray *problems)
{
    g_ptr_array_sort(problems, compare_problems);
}

void problem_print(const Problem *problem, ProblemSeverity severity, const char *path, GString *out)
{
    static const char *const LABELS[] = {
        [SEVERITY_NOTE] = "note: ", [SEVERITY_WARNING] = "warning: ", [SEVERITY_ERROR] = ""};
    escape_into(out, *path ? path : ".", "");
    if (problem->line)
        g_string_append_printf(out, ":%u", problem->line);
    g_string_append_printf(out, ": %s", LABELS[severity]);
    escape_into(out, problem->message, "");
    g_string_append_c(out, '\n');
}

gboolean fault_set(Fault *fault, const char *path, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Fault fresh = {g_strdup(path), g_strdup(key), g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    fault_clear(fault);
    *fault = fresh;
    return FALSE;
}

void fault_clear(Fault *fault)
{
    g_free(fault->path);
    g_free(fault->key);
    g_free(fault->message);
    *fault = (Fault){0};
}

GArray *faults_new(void)
{
    GArray *faults = g_array_new(FALSE, TRUE, sizeof(Fault));
    g_array_set_clear_func(faults, (GDestroyNotify)fault_clear);
    return faults;
}

Fault *faults_add(GArray *faults)
{
    g_array_set_size(faults, faults->len + 1);
    return &g_array_index(faults, Fault, faults->len - 1);
}

/* How many letters must be added, dropped, changed or swapped. Looks at LONGEST_WORD of each. */
static guint distance(const char *a, const char *b)
{
    const gsize rows = strnlen(a, LONGEST_WORD);
    const gsize columns = strnlen(b, LONGEST_WORD);
    guint cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (gsize i = 0; i <= rows; i++) {
        for (gsize j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (guint)(i + j);
                continue;
            }
            guint best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *nearest_word(const char *typed, const char *const *words)
{
    const char *nearest = NULL;
    for (guint least = G_MAXUINT; *words; words++) {
        const gboolean abbreviated = strlen(typed) >= 3 && strstr(*words, typed);
        const guint cost = abbreviated ? 1 : distance(typed, *words);
        if (cost < least) {
            least = cost;
            nearest = *words;
        }
    }
    return nearest;
}

gboolean character_is_hidden(gunichar character)
{
    const gboolean breaks_or_reorders = (character >= 0x2028 && character <= 0x202e) ||
                                        (character >= 0x2066 && character <= 0x2069);
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || breaks_or_reorders ||
           character == 0xfeff || character == 0xfffe || character == 0xffff;
}

static void escape_character(GString *out, gunichar character)
{
    if (character == '\t')
        g_string_append(out, "\\t");
    else if (character == '\n')
        g_string_append(out, "\\n");
    else if (character == '\r')
        g_string_append(out, "\\r");
    else if (character < 0x80)
        g_string_append_printf(out, "\\x%02x", character);
    else
        g_string_append_printf(out, "\\u%04x", character);
}

void escape_into(GString *out, const char *text, const char *also)
{
    while (*text) {
        const gunichar character = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(character)) {
            g_string_append_printf(out, "\\x%02x", (guchar)*text++);
            continue;
        }
        if (character_is_hidden(character)) {
            escape_character(out, character);
        } else {
            if (strchr(also, *text))
                g_string_append_c(out, '\\');
            g_string_append_unichar(out, character);
        }
        text = g_utf8_next_char(text);
    }
}

char *escape(const char *text)
{
    GString *out = g_string_new(NULL);
    escape_into(out, text, "");
    return g_string_free(out, FALSE);
}

char *quote(const char *text)
{
    gsize length = strnlen(text, QUOTE_LIMIT);
    while (length > 0 && ((guchar)text[length] & 0xc0) == 0x80)
        length--;
    g_autofree char *start = g_strndup(text, length);
    GString *out = g_string_new("\"");
    escape_into(out, start, "\"\\");
    g_string_append(out, text[length] ? "...\"" : "\"");
    return g_string_free(out, FALSE);
}
