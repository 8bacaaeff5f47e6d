#include "formats/outline.h"

#include "formats/problem.h"
#include "formats/seal.h"
#include "formats/text.h"
#include "formats/validate.h"

static gboolean has_gaps(const Document *document, const Kind *kind)
{
    const guint32 count = document_count(document, kind);
    return kind->shape == SHAPE_SPARSE && count > 0 &&
           document_nth(document, kind, count - 1)->number != count;
}

static void print_numbers(const Document *document, const Kind *kind, GString *out)
{
    const guint32 count = document_count(document, kind);
    g_string_append_printf(out, "%s =", kind->name);
    for (guint32 first = 0, last = 0; first < count; first = ++last) {
        const guint32 start = document_nth(document, kind, first)->number;
        while (last + 1 < count &&
               document_nth(document, kind, last + 1)->number == start + (last + 1 - first))
            last++;
        g_string_append_printf(out, " %u-%u", start, start + (last - first));
    }
    g_string_append_c(out, '\n');
}

char *document_outline(const Document *document)
{
    const Format *format = document->format;
    const gboolean with_format = document->guided || document->respelled;
    gboolean needed = with_format;
    for (guint k = 0; k < format->n_kinds; k++)
        needed |= has_gaps(document, format->kinds[k]);
    if (!needed)
        return NULL;

    GString *out = g_string_new(NULL);
    for (guint k = 0; k < format->n_kinds; k++)
        if (format->kinds[k]->shape == SHAPE_SPARSE)
            print_numbers(document, format->kinds[k], out);
    g_string_append_printf(out, "guided = %s\n\n", document->guided ? "yes" : "no");
    if (with_format) {
        g_autoptr(GString) text = text_print(document_format(document));
        g_string_append(out, text->str);
    }
    return g_string_free(out, FALSE);
}

/* The ascending numbers of a line such as "items = 1-2 4-17", or NULL. */
static GArray *parse_numbers(const Kind *kind, const char *line)
{
    g_auto(GStrv) words = words_split(line, " =-");
    if (g_strcmp0(words[0], kind->name) != 0 || g_strv_length(words) % 2 != 1)
        return NULL;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    gint64 last = 0;
    for (char **word = words + 1; *word; word += 2) {
        const gint64 floor = last;
        gint64 first = 0;
        if (!value_integer(word[0], &first) || !value_integer(word[1], &last) || first <= floor ||
            last < first || last > kind->limit)
            return NULL;
        for (guint32 number = (guint32)first; number <= last; number++)
            g_array_append_val(numbers, number);
    }
    return g_steal_pointer(&numbers);
}

/* Returns whether the outline is of a document with as many records as this one. */
static gboolean renumber(Document *document, const char *const *lines)
{
    for (guint k = 0; k < document->format->n_kinds; k++) {
        const Kind *kind = document->format->kinds[k];
        if (kind->shape != SHAPE_SPARSE)
            continue;
        GPtrArray *group = document->groups[k];
        g_autoptr(GArray) numbers = *lines ? parse_numbers(kind, *lines++) : NULL;
        if (!numbers || numbers->len != group->len)
            return FALSE;
        for (guint i = 0; i < group->len; i++) {
            g_autoptr(Record) old = group->pdata[i];
            group->pdata[i] =
                record_new((RecordId){kind, g_array_index(numbers, guint32, i)}, old->values);
        }
    }
    return TRUE;
}

/* The outline's `format`, if it is a valid one that the options do not contradict. */
static Record *parse_format(const Format *format, const char *text, Guesses *options)
{
    const Kind *kind = format->kinds[0];
    g_autoptr(Record) record = text_read((RecordId){kind, 0}, (Text){text, strlen(text)});
    for (guint i = 0; record && i < kind->n_fields; i++) {
        const Field *field = &kind->fields[i];
        const char *value = record->values[i] ? record->values[i] : "";
        const char *option = options ? g_hash_table_lookup(options, field->key) : NULL;
        if (value_check(field, value, &(ValueContext){0}, NULL) != VALUE_GOOD ||
            (option && !g_str_equal(option, value)))
            return NULL;
    }
    return g_steal_pointer(&record);
}

/* `document` with `spelling` for its `format`, if that describes the same bytes; else NULL. */
static Document *respell(const Document *document, const Record *spelling, Guesses *options)
{
    g_autoptr(Document) candidate = document_copy(document);
    document_put(candidate, record_ref(spelling));
    g_auto(Fault) fault = {0};
    if (!document_validate(candidate, &fault) ||
        !document_seal(candidate, options, GUIDANCE_ALL, &fault) ||
        !g_bytes_equal(candidate->bytes, document->bytes))
        return NULL;
    return g_steal_pointer(&candidate);
}

Document *document_load(const Format *format, GBytes *bytes, Guesses *options, const char *outline,
                        Problem **damage)
{
    g_autoptr(Document) document = document_read(format, bytes, options, damage);
    const char *gap = outline ? strstr(outline, "\n\n") : NULL;
    if (!document || !gap)
        return g_steal_pointer(&document);

    g_autofree char *head = g_strndup(outline, (gsize)(gap - outline));
    g_auto(GStrv) split = g_strsplit(head, "\n", MAX_KINDS + 1);
    const char *const *lines = (const char *const *)split;
    const gboolean same_count = renumber(document, lines);
    g_autoptr(Record) spelling = parse_format(format, gap + 2, options);
    if (!spelling)
        return g_steal_pointer(&document);

    Document *result = NULL;
    /* Another count may mean another file altogether, which is believed if it speaks for itself. */
    const gboolean replaced = !same_count && format->evident && format->evident(document);
    if (!replaced && g_strv_contains(lines, "guided = yes")) {
        g_autoptr(GHashTable) guesses = guesses_of_format(spelling, 0);
        g_autoptr(Problem) ignored = NULL;
        g_autoptr(Document) guided = document_read(format, bytes, guesses, &ignored);
        if (guided) {
            renumber(guided, lines);
            result = respell(guided, spelling, options);
        }
    }
    if (!result)
        result = respell(document, spelling, options);
    return result ? result : g_steal_pointer(&document);
}
