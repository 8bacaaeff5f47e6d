#include "formats/model/text.h"

#include "formats/base/problem.h"
#include "formats/model/key.h"
#include "formats/model/value.h"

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

void text_print_value(const Field *field, const char *value, GString *out)
{
    const char *text = value_as_text(field, value);
    if (text == value && !needs_quotes(text)) {
        g_string_append(out, text);
        return;
    }
    g_string_append_c(out, '"');
    escape_into(out, text, "\"\\");
    g_string_append_c(out, '"');
}

void text_print_field(const Field *field, const char *value, GString *out)
{
    g_string_append(out, field->key);
    g_string_append(out, *value ? " = " : " =");
    text_print_value(field, value, out);
}

void text_print_lines(const char *prefix, const Record *record, GString *out)
{
    for (guint i = 0; i < record->kind->n_fields; i++) {
        if (record->values[i]) {
            g_string_append(out, prefix);
            text_print_field(&record->kind->fields[i], record->values[i], out);
            g_string_append_c(out, '\n');
        }
    }
}

GString *text_print(const Record *record)
{
    GString *out = g_string_sized_new(60);
    text_print_lines("", record, out);
    return out;
}

GBytes *record_content(const Record *record)
{
    return record_raw(record) ? g_bytes_ref(record_raw(record))
                              : g_string_free_to_bytes(text_print(record));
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

char *key_normalise(const char *typed)
{
    g_autofree char *lower = g_ascii_strdown(typed, -1);
    g_auto(GStrv) words = words_split(lower, BLANKS "-_");
    return g_strjoinv("_", words);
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

static Problem *scan_assignment(char *line, guint32 number, AssignmentFunc func, gpointer data)
{
    char *sign = (char *)key_scan(line, "=:");
    if (!*sign || sign == line)
        return bad_line(number, "expected \"key = value\", found", line);
    *sign = '\0';
    g_autofree char *key = key_normalise(trim(line));
    const char *rest = trim(sign + 1);
    const char *why = NULL;
    g_autofree char *typed = unquote(rest, &why);
    if (!func(&(Assignment){key, line, number, typed, is_quoted(rest)}, data) || typed)
        return NULL;
    g_autofree char *what = g_strdup_printf("%s: %s in", key, why);
    return bad_line(number, what, rest);
}

static Problem *scan_line(Bytes raw, guint32 number, AssignmentFunc func, gpointer data)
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
    return scan_assignment(line, number, func, data);
}

/* Converts as much as is valid. A byte that is no UTF-8 stands for the rest. */
static GString *utf16_decode(Bytes text)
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

void text_scan(Bytes text, TextState state, AssignmentFunc func, gpointer data, GPtrArray *problems)
{
    g_autoptr(GPtrArray) ignored = problems ? NULL : problems_new();
    if (!problems)
        problems = ignored;
    g_autoptr(GString) decoded = bytes_are_utf16(text) ? utf16_decode(text) : NULL;
    if (decoded)
        text = bytes_of_string(decoded);

    for (guint32 number = 1; text.length > 0 && problems->len < PROBLEMS_PER_TEXT; number++) {
        TextLine line;
        line_take(&text, &line);
        if (line.ending.length == 0 && state == TEXT_UNFINISHED)
            return;
        Problem *problem = line.content.length ? scan_line(line.content, number, func, data) : NULL;
        if (problem)
            g_ptr_array_add(problems, problem);
    }
}

int assignment_find_field(const Assignment *assignment, RecordReader *keys)
{
    /* The key as typed comes first, since a field's own key may have capitals, or two underscores
     * in a row. */
    const int exact = record_reader_find(keys, assignment->label);
    if (exact >= 0)
        return exact;
    g_autofree char *label = g_ascii_strdown(assignment->label, -1);
    const int index = record_reader_find(keys, label);
    return index >= 0 ? index : record_reader_find(keys, assignment->key);
}

char *assignment_value(const Assignment *assignment, const Field *field)
{
    char *value =
        value_normalise(field, assignment->typed, assignment->quoted ? VALUE_QUOTED : VALUE_TYPED);
    if ((field->flags & FIELD_OPTIONAL) && !*value)
        g_clear_pointer(&value, g_free);
    return value;
}

typedef struct {
    RecordReader keys;
    GPtrArray *values; /* by field */
    gboolean *named;
    gboolean unsound;
} Collector;

static gboolean collect(const Assignment *assignment, gpointer data)
{
    Collector *collector = data;
    const int index = assignment_find_field(assignment, &collector->keys);
    if (index < 0 || collector->named[index] || !assignment->typed) {
        collector->unsound = TRUE;
        return TRUE;
    }
    collector->named[index] = TRUE;
    collector->values->pdata[index] =
        assignment_value(assignment, &collector->keys.record->kind->fields[index]);
    return TRUE;
}

Record *text_read(const Kind *kind, Bytes text)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(values, (gint)kind->n_fields);
    g_autofree gboolean *named = g_new0(gboolean, kind->n_fields);
    g_autoptr(Record) blank = record_new(kind, 0, (const char *const *)values->pdata);
    Collector collector = {{blank}, values, named, FALSE};
    g_autoptr(GPtrArray) problems = problems_new();
    text_scan(text, TEXT_FINISHED, collect, &collector, problems);
    record_reader_clear(&collector.keys);
    return problems->len || collector.unsound
               ? NULL
               : record_new(kind, 0, (const char *const *)values->pdata);
}

typedef struct {
    const char *label;
    char *key;
    guint32 line;
    gboolean exact;
} KeySearch;

static gboolean note_line(const Assignment *assignment, gpointer data)
{
    KeySearch *search = data;
    const gboolean exact = g_str_equal(assignment->label, search->label);
    if (exact || (!search->exact && g_str_equal(assignment->key, search->key)))
        search->line = assignment->line;
    search->exact |= exact;
    return TRUE;
}

guint32 text_line_of(Bytes text, const Record *record, const char *key)
{
    if (!record || !key || record_raw(record))
        return 1;
    guint32 line = 1;
    for (guint i = 0; text.length == 0 && i < record->kind->n_fields; i++) {
        if (g_str_equal(record->kind->fields[i].key, key))
            return line;
        line += record->values[i] != NULL;
    }
    g_autofree char *wanted = key_normalise(key);
    KeySearch search = {key, wanted, 1};
    text_scan(text, TEXT_FINISHED, note_line, &search, NULL);
    return search.line;
}
