#include "formats/print/listing.h"

#include "formats/base/checksum.h"
#include "formats/model/text.h"

void listing_print_raw(const Record *record, GString *out)
{
    g_autofree char *digest = hash_of(bytes_of_gbytes(record_raw(record)));
    g_string_append_printf(out, "%zu bytes, SHA-256 %.16s", g_bytes_get_size(record_raw(record)),
                           digest);
}

static void print_record(const char *path, const Record *record, GString *out)
{
    g_autofree char *prefix = g_strconcat(path, ": ", NULL);
    if (record_raw(record)) {
        listing_print_raw(record, g_string_append(out, prefix));
        g_string_append_c(out, '\n');
    }
    text_print_lines(prefix, record, out);
}

static gboolean is_spelling(const char *path)
{
    return g_str_equal(path, FORMAT_RECORD_NAME) || g_str_equal(path, RESIDUE_NAME);
}

static gboolean print_member(const char *path, const Member *member, gpointer out)
{
    if (!member_is_directory(member) && !is_spelling(path))
        print_record(path, member->record, out);
    return TRUE;
}

void listing_print(const Document *document, GString *out)
{
    member_walk(&document->root, "", print_member, out);
    for (guint32 i = 0; i < document->root.directory->count; i++) {
        const Member *member = directory_at(document->root.directory, i);
        g_autofree char *path = address_path("", member->address);
        if (is_spelling(path))
            print_record(path, member->record, out);
    }
}
