#include "formats/text.h"

#include "formats/problem.h"
#include "formats/value.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    LONGEST_KEY = 32
};

Text text_of_bytes(GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    return (Text){data ? data : "", length};
}

Text text_of_string(const GString *string)
{
    return (Text){string->str, string->len};
}

Text text_of_array(const GByteArray *array)
{
    return (Text){(const char *)array->data, array->len};
}

gboolean text_equal(Text a, Text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

gboolean text_is_utf16(Text text)
{
    return text.length >= 2 &&
           (memcmp(text.data, "\xff\xfe", 2) == 0 || memcmp(text.data, "\xfe\xff", 2) == 0);
}

/* `"Doc" Brown` only begins with a quotation; `"Doc"` and `"Doc` are meant as quoted values. */
static gboolean is_quoted(const char *value)
{
    return *value == '"' && (g_str_has_suffix(value, "\"") || !strchr(value + 1, '"'));
}

static gboolean needs_quotes(const char *value)
{
    gunichar last = 0;
    for (const char *at = value; *at; at = g_utf8_next_char(at)) {
        last = g_utf8_get_char(at);
        if (character_is_hidden(last) || (at == value && g_unichar_isspace(last)))
            return TRUE;
    }
    return g_unichar_isspace(last) || is_quoted(value);
}

void text_print_value(const char *value, GString *out)
{
    if (!needs_quotes(value)) {
        g_string_append(out, value);
        return;
    }
    g_string_append_c(out, '"');
    escape_into(out, value, "\"\\");
    g_string_append_c(out, '"');
}

void text_print_field(const Field *field, const char *value, GString *out)
{
    g_string_append(out, field->key);
    g_string_append(out, *value ? " = " : " =");
    text_print_value(value, out);
}

GString *text_print(const Record *record)
{
    GString *out = g_string_sized_new(60);
    for (guint i = 0; i < record->kind->n_fields; i++) {
        if (record->values[i]) {
            text_print_field(&record->kind->fields[i], record->values[i], out);
            g_string_append_c(out, '\n');
        }
    }
    return out;
}

/* Trims white space of any script, in place. */
static char *trim(char *text)
{
    while (g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    for (char *end = text + strlen(text); end > text; *end = '\0') {
        end = g_utf8_prev_char(end);
        if (!g_unichar_isspace(g_utf8_get_char(end)))
            break;
    }
    return text;
}

/* Reads what follows a backslash. Returns 0 if that is no escape. */
static gunichar take_escape(const char **text)
{
    static const char LETTERS[] = "\\\"'tnr";
    static const char MEANINGS[] = "\\\"'\t\n\r";
    const char letter = **text;
    if (!letter)
        return 0;
    (*text)++;
    const char *known = strchr(LETTERS, letter);
    if (known)
        return (gunichar)MEANINGS[known - LETTERS];
    if (letter != 'x' && letter != 'u')
        return 0;
    gunichar character = 0;
    for (int digits = letter == 'x' ? 2 : 4; digits > 0; digits--) {
        if (!g_ascii_isxdigit(**text))
            return 0;
        character = character * 16 + (gunichar)g_ascii_xdigit_value(*(*text)++);
    }
    return g_unichar_validate(character) ? character : 0;
}

/* Returns NULL, and sets `why`, if the quotes or the escapes are wrong. */
static char *unquote(const char *text, const char **why)
{
    if (!is_quoted(text))
        return g_strdup(text);
    g_autoptr(GString) value = g_string_new(NULL);
    for (text++; *text && *text != '"';) {
        if (*text != '\\') {
            g_string_append_c(value, *text++);
            continue;
        }
        text++;
        const gunichar character = take_escape(&text);
        if (!character) {
            *why = "unknown backslash escape";
            return NULL;
        }
        g_string_append_unichar(value, character);
    }
    if (!g_str_equal(text, "\"")) {
        *why = *text ? "a quote inside quotes needs a backslash" : "no closing quote";
        return NULL;
    }
    return g_string_free(g_steal_pointer(&value), FALSE);
}

static char *key_normalise(const char *typed)
{
    g_autofree char *lower = g_ascii_strdown(typed, -1);
    g_auto(GStrv) words = words_split(lower, BLANKS "-_");
    return g_strjoinv("_", words);
}

/* How many letters must be added, dropped, changed or swapped. Looks at LONGEST_KEY of each. */
static guint distance(const char *a, const char *b)
{
    const gsize rows = strnlen(a, LONGEST_KEY);
    const gsize columns = strnlen(b, LONGEST_KEY);
    guint cost[LONGEST_KEY + 1][LONGEST_KEY + 1] = {{0}};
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

static const char *nearest_key(const Kind *kind, const char *key)
{
    const char *nearest = "";
    guint least = G_MAXUINT;
    for (guint i = 0; i < kind->n_fields; i++) {
        const char *known = kind->fields[i].key;
        const gboolean abbreviated = strlen(key) >= 3 && strstr(known, key);
        const guint cost = abbreviated ? 1 : distance(key, known);
        if (cost < least) {
            least = cost;
            nearest = known;
        }
    }
    return nearest;
}

static gboolean is_conflict_marker(const char *line)
{
    return g_str_has_prefix(line, "<<<<<<<") || g_str_has_prefix(line, "=======") ||
           g_str_has_prefix(line, ">>>>>>>") || g_str_has_prefix(line, "|||||||");
}

static Problem *bad_line(guint32 number, const char *what, const char *line)
{
    g_autofree char *quoted = quote(line);
    return problem_new(number, "%s %s", what, quoted);
}

static Problem *scan_assignment(const Kind *kind, char *line, guint32 number, AssignmentFunc func,
                                gpointer data)
{
    char *sign = strpbrk(line, "=:");
    if (!sign || sign == line)
        return bad_line(number, "expected \"key = value\", found", line);
    *sign = '\0';
    g_autofree char *key = key_normalise(trim(line));
    guint field = 0;
    while (field < kind->n_fields && !g_str_equal(kind->fields[field].key, key))
        field++;
    if (field == kind->n_fields) {
        g_autofree char *quoted = quote(line);
        return problem_new(number, "unknown key %s; did you mean \"%s\"?", quoted,
                           nearest_key(kind, key));
    }
    const char *rest = trim(sign + 1);
    const char *why = NULL;
    g_autofree char *typed = unquote(rest, &why);
    if (!typed) {
        g_autofree char *what = g_strdup_printf("%s: %s in", key, why);
        return bad_line(number, what, rest);
    }
    func(&(Assignment){field, number, typed}, data);
    return NULL;
}

static Problem *scan_line(const Kind *kind, Text raw, guint32 number, AssignmentFunc func,
                          gpointer data)
{
    g_autofree char *copy = g_strndup(raw.data, raw.length);
    if (memchr(raw.data, '\0', raw.length))
        return bad_line(number, "not text (UTF-16 needs a byte order mark): a NUL byte follows",
                        copy);
    if (copy[strspn(copy, BLANKS)] == '#')
        return NULL;
    if (!g_utf8_validate(copy, -1, NULL))
        return bad_line(number, "not UTF-8; save the text as UTF-8:", copy);
    char *line = trim(copy + (g_str_has_prefix(copy, BYTE_ORDER_MARK) ? 3 : 0));
    if (!*line || *line == '#')
        return NULL;
    if (is_conflict_marker(line))
        return bad_line(number, "unresolved merge conflict: found the marker", line);
    return scan_assignment(kind, line, number, func, data);
}

/* Converts as much as is valid. A byte that is no UTF-8 stands for the rest. */
static GString *utf16_decode(Text text)
{
    const guint8 *bytes = (const guint8 *)text.data;
    const gsize high = bytes[0] == 0xfe ? 0 : 1;
    const gsize count = text.length / 2;
    g_autofree gunichar2 *units = g_new0(gunichar2, count + 1);
    for (gsize i = 0; i < count; i++)
        units[i] = (gunichar2)(bytes[2 * i + high] << 8 | bytes[2 * i + 1 - high]);

    glong taken = 0;
    g_autofree char *utf8 = g_utf16_to_utf8(units, (glong)count, &taken, NULL, NULL);
    if (!utf8)
        utf8 = g_utf16_to_utf8(units, taken, &taken, NULL, NULL);
    GString *out = g_string_new(utf8);
    if ((gsize)taken * 2 != text.length)
        g_string_append(out, "\n\xff");
    return out;
}

void text_scan(const Kind *kind, Text text, TextState state, AssignmentFunc func, gpointer data,
               GPtrArray *problems)
{
    g_autoptr(GString) decoded = text_is_utf16(text) ? utf16_decode(text) : NULL;
    if (decoded)
        text = text_of_string(decoded);

    gsize start = 0;
    for (guint32 number = 1; start < text.length && problems->len < PROBLEMS_PER_TEXT; number++) {
        gsize end = start;
        while (end < text.length && text.data[end] != '\n' && text.data[end] != '\r')
            end++;
        if (end == text.length && state == TEXT_UNFINISHED)
            return;
        const Text line = {text.data + start, end - start};
        Problem *problem = line.length ? scan_line(kind, line, number, func, data) : NULL;
        if (problem)
            g_ptr_array_add(problems, problem);
        const gboolean crlf = end + 1 < text.length && memcmp(text.data + end, "\r\n", 2) == 0;
        start = end + (crlf ? 2 : 1);
    }
}

typedef struct {
    const Kind *kind;
    Values values;
    guint32 lines[MAX_FIELDS];
    gboolean repeats;
} Collector;

static void collect(const Assignment *assignment, gpointer data)
{
    Collector *collector = data;
    const Field *field = &collector->kind->fields[assignment->field];
    collector->repeats |= collector->lines[assignment->field] != 0;
    collector->lines[assignment->field] = assignment->line;
    const gboolean unset = (field->flags & FIELD_OPTIONAL) && !*assignment->typed;
    values_take(&collector->values, assignment->field,
                unset ? NULL : value_normalise(field, assignment->typed, VALUE_TYPED));
}

Record *text_read(RecordId id, Text text)
{
    Collector collector = {.kind = id.kind};
    g_autoptr(GPtrArray) problems = problems_new();
    text_scan(id.kind, text, TEXT_FINISHED, collect, &collector, problems);
    Record *record =
        problems->len || collector.repeats ? NULL : record_from_values(id, &collector.values);
    values_clear(&collector.values);
    return record;
}

gboolean text_shows(Text text, const Record *record)
{
    g_autoptr(Record) named = text_read(record_id(record), text);
    return record_equal(named, record);
}

guint32 text_line_of(Text text, const Record *record, guint field)
{
    if (text.length == 0) {
        guint32 line = 1;
        for (guint i = 0; i < field; i++)
            line += record->values[i] != NULL;
        return line;
    }
    Collector collector = {.kind = record->kind};
    g_autoptr(GPtrArray) problems = problems_new();
    text_scan(record->kind, text, TEXT_FINISHED, collect, &collector, problems);
    values_clear(&collector.values);
    return MAX(collector.lines[field], 1);
}
