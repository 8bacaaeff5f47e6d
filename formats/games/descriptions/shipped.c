#include "formats/games/descriptions/shipped.h"

#include "formats/ksy/described.h"
#include "formats/layers/stack/layered.h"
#include "formats/trees/syntax_format.h"

static const ShippedRow *row_named(const char *name)
{
    for (const ShippedRow *row = SHIPPED_ROWS; row->name; row++)
        if (g_str_equal(row->name, name))
            return row;
    return NULL;
}

const char *shipped_text(const char *name)
{
    return row_named(name) ? row_named(name)->text : NULL;
}

const char *shipped_part(const char *name)
{
    for (const ShippedRow *row = SHIPPED_PARTS; row->name; row++)
        if (g_str_equal(row->name, name))
            return row->text;
    return NULL;
}

/* `text` may be NULL. */
static Format *load_text(const char *name, const char *text)
{
    g_autofree char *file_name = g_strconcat(name, DESCRIPTION_SUFFIX, NULL);
    g_autoptr(Problem) problem = NULL;
    return text ? described_format_new(file_name, (Bytes){text, strlen(text)},
                                       &(Importer){.shipped = shipped_part}, &problem)
                : NULL;
}

static Format *make_earlier(const char *name)
{
    g_autofree char *part = g_strconcat("version1/", name, NULL);
    Format *format = load_text(name, shipped_part(part));
    if (format)
        format->has_versions = TRUE;
    return format;
}

Format *shipped_format_new(const char *name)
{
    Format *format = load_text(name, shipped_text(name));
    if (format && format->version) {
        format->make_earlier = make_earlier;
        format->has_versions = TRUE;
    }
    return format;
}

static Format *make_full(const Format *self)
{
    Format *format = shipped_format_new(self->name);
    format->automatic = TRUE;
    return format;
}

/* What is inside the layers that a description declares, only that description can tell. */
static gboolean sniff(const Format *self, FormatCandidate file, GBytes *head)
{
    const Bytes bytes = bytes_of_gbytes(head);
    return row_named(self->name)->has_layers ||
           (claim_fits(self->claim, bytes) &&
            (!self->syntax || syntax_may_have(self->syntax, bytes)));
}

void shipped_add_automatic(GPtrArray *formats)
{
    static const FormatOps OPS = {
        .suits_name = format_claims_name, .sniff = sniff, .make_full = make_full};
    for (const ShippedRow *row = SHIPPED_ROWS; row->name; row++) {
        if (!row->claims_files)
            continue;
        Format *format =
            format_new(sizeof(Format), &(Format){.ops = &OPS,
                                                 .name = row->name,
                                                 .title = row->name,
                                                 .name_rule = row->name_rule,
                                                 .syntax = row->syntax,
                                                 .claim = &row->claim,
                                                 .size_limit = claim_size_limit(&row->claim),
                                                 .automatic = TRUE});
        format->root->expanded = TRUE;
        format_sniff_through_layers(format);
        g_ptr_array_add(formats, format);
    }
}

GPtrArray *shipped_formats(void)
{
    GPtrArray *formats = formats_new();
    for (const ShippedRow *row = SHIPPED_ROWS; row->name; row++)
        g_ptr_array_add(formats, shipped_format_new(row->name));
    return formats;
}

char *shipped_names(void)
{
    GString *names = g_string_new(NULL);
    for (const ShippedRow *row = SHIPPED_ROWS; row->name; row++)
        g_string_append(g_string_append(names, names->len ? ", " : ""), row->name);
    return g_string_free(names, FALSE);
}
