#include "formats/describe.h"

#include "formats/registry.h"
#include "formats/text.h"
#include "formats/value.h"

void describe_document(const Document *document, GString *out)
{
    const guint n_kinds = document->format->n_kinds;
    for (guint turn = 1; turn <= n_kinds; turn++) {
        const GPtrArray *group = document->groups[turn % n_kinds]; /* `format` comes last */
        for (guint i = 0; i < group->len; i++) {
            const Record *record = group->pdata[i];
            g_autofree char *path = record_id_path(record_id(record));
            for (guint f = 0; f < record->kind->n_fields; f++) {
                if (!record->values[f])
                    continue;
                g_string_append_printf(out, "%s: ", path);
                text_print_field(&record->kind->fields[f], record->values[f], out);
                g_string_append_c(out, '\n');
            }
        }
    }
}

static void describe_value(const char *value, GString *out)
{
    if (value && *value)
        text_print_value(value, out);
    else
        g_string_append(out, "\"\"");
}

static void describe_difference(const Record *before, const Record *after, gpointer data)
{
    GString *out = data;
    g_autofree char *path = record_id_path(record_id(before ? before : after));
    if (!before || !after) {
        g_string_append_printf(out, "    %s: %s\n", path, before ? "removed" : "added");
        return;
    }
    for (guint f = 0; f < before->kind->n_fields; f++) {
        if (record_is(before, f, after->values[f]))
            continue;
        g_string_append_printf(out, "    %s: %s = ", path, before->kind->fields[f].key);
        describe_value(after->values[f], out);
        g_string_append(out, " (was ");
        describe_value(before->values[f], out);
        g_string_append(out, ")\n");
    }
}

void describe_changes(const Document *before, const Document *after, GString *out)
{
    document_compare(before, after, describe_difference, out);
}

static void describe_fields(const Format *format, const Kind *kind, GString *out)
{
    g_string_append(out, out->len ? "\n" : "");
    if (kind->shape == SHAPE_SINGLE)
        g_string_append_printf(out, "%s, in %s:\n", kind->name, format->title);
    else
        g_string_append_printf(out, "%s/%0*d and on, one for each %s of %s:\n", kind->name,
                               kind->digits, 1, kind->noun, format->title);
    for (guint i = 0; i < kind->n_fields; i++) {
        const Field *field = &kind->fields[i];
        g_autofree char *range = value_describe(field);
        g_string_append_printf(out, "  %-19s %s\n  %-19s (%s%s)\n", field->key, field->meaning, "",
                               range, field->flags & FIELD_OPTIONAL ? "; optional" : "");
    }
}

gboolean describe_kind(const char *name, GString *out)
{
    gboolean found = FALSE;
    for (const Format *const *format = format_list(); *format; format++) {
        for (guint k = 0; k < (*format)->n_kinds; k++) {
            const Kind *kind = (*format)->kinds[k];
            if (g_ascii_strcasecmp(name, kind->name) == 0 ||
                g_ascii_strcasecmp(name, kind->noun) == 0) {
                describe_fields(*format, kind, out);
                found = TRUE;
            }
        }
    }
    return found;
}

char *describe_kind_names(void)
{
    GString *names = g_string_new(NULL);
    for (const Format *const *format = format_list(); *format; format++)
        for (guint k = 1; k < (*format)->n_kinds; k++)
            g_string_append_printf(names, "%s, ", (*format)->kinds[k]->name);
    return g_string_free(g_string_append(names, FORMAT_RECORD_NAME), FALSE);
}

char *describe_formats(void)
{
    GString *text = g_string_new(NULL);
    for (const Format *const *format = format_list(); *format; format++) {
        g_string_append_printf(text, "%s%s", text->len ? ", or " : "", (*format)->title);
        if ((*format)->suffix)
            g_string_append_printf(text, " named *%s", (*format)->suffix);
    }
    return g_string_free(text, FALSE);
}

char *describe_guesses(void)
{
    GString *text = g_string_new(NULL);
    for (const Format *const *format = format_list(); *format; format++) {
        const Kind *kind = (*format)->kinds[0];
        for (const Field *field = kind->fields; field < kind->fields + kind->n_fields; field++) {
            if (!(field->flags & FIELD_GUESSED))
                continue;
            g_autofree char *choices = g_strjoinv("|", (GStrv)field->choices);
            g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", field->key, choices);
        }
    }
    return g_string_free(text, FALSE);
}
