/* The input is a view, once with its checksum mended; and an outline, which must never change the
 * bytes that it is applied to. */
#include "formats/outline.h"
#include "fs/store/view.h"
#include "tests/fuzz/target.h"

#define MAGIC "savefs view 1 "

enum {
    HEADER_LENGTH = sizeof MAGIC - 1 + 64 + 1
};

static void try_outline(const char *kind, const GString *file, const char *outline)
{
    g_autoptr(GBytes) bytes = g_bytes_new(file->str, file->len);
    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) document = document_load(format_named(kind), bytes, NULL, outline, &damage);
    g_auto(Fault) fault = {0};
    g_autoptr(GBytes) written = document->format->write(document, &fault);
    assert_bytes(written, file);
}

static void try_outlines(const char *outline)
{
    static const char MAP[] = "60\na.png\n5\n\2\0\0\0\11\0\0\0@\0\0\0A\0\0\0\3\0\0\0B\0\0\0C\0\0\0";
    g_autoptr(GString) save = small_save();
    g_autoptr(GString) map = g_string_new_len(MAP, sizeof MAP - 1);
    try_outline("knkf", save, outline);
    try_outline("hmb", map, outline);
}

static void try_view(GBytes *bytes)
{
    g_autoptr(View) view = view_decode(bytes);
    if (!view)
        return;
    g_autoptr(GBytes) encoded = view_encode(view);
    g_autoptr(View) again = view_decode(encoded);
    g_autoptr(GBytes) twice = view_encode(again);
    g_assert_true(g_bytes_equal(encoded, twice));
    g_assert_cmpuint(again->entries->len, ==, view->entries->len);
    try_outlines(view->current.outline);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autofree char *outline = g_strndup(size ? (const char *)data : "", size);
    try_view(bytes);
    try_outlines(outline);
    if (size <= HEADER_LENGTH)
        return 0;
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, data + HEADER_LENGTH, size - HEADER_LENGTH);
    GString *file = g_string_new(NULL);
    g_string_printf(file, MAGIC "%s\n", sum);
    g_string_append_len(file, (const char *)data + HEADER_LENGTH, (gssize)(size - HEADER_LENGTH));
    g_autoptr(GBytes) mended = g_string_free_to_bytes(file);
    try_view(mended);
    return 0;
}
