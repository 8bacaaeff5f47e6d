#include "fs/state/overlay.h"

#include "formats/base/problem.h"
#include "fs/os/digest.h"
#include "fs/os/temporary.h"

#define MAGIC "savefs view 1 "
#define PROBLEMS_TYPE "a(uay)"
#define OVERLAY_TYPE "(ayayayaya(yayuxay" PROBLEMS_TYPE "))"

enum {
    CHECKSUM_LENGTH = 64,
    HEADER_LENGTH = sizeof MAGIC - 1 + CHECKSUM_LENGTH + 1
};

static void entry_free(OverlayEntry *entry)
{
    g_free(entry->path);
    g_clear_pointer(&entry->text, g_bytes_unref);
    g_clear_pointer(&entry->problems, g_ptr_array_unref);
    g_free(entry);
}

static void edition_take(OverlayEdition *edition, char *digest, char *numbering)
{
    g_free(edition->digest);
    g_free(edition->numbering);
    *edition = (OverlayEdition){digest, numbering};
}

void edition_set_digest(OverlayEdition *edition, const char *digest, const char *numbering)
{
    edition_take(edition, g_strdup(digest ? digest : ""), g_strdup(numbering ? numbering : ""));
}

void edition_set(OverlayEdition *edition, GBytes *bytes, const char *numbering)
{
    g_autofree char *digest = bytes ? bytes_digest(bytes) : NULL;
    edition_set_digest(edition, digest, numbering);
}

Overlay *overlay_new(void)
{
    Overlay *overlay = g_new0(Overlay, 1);
    edition_set(&overlay->current, NULL, NULL);
    edition_set(&overlay->earlier, NULL, NULL);
    overlay->entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    return overlay;
}

void overlay_free(Overlay *overlay)
{
    edition_take(&overlay->current, NULL, NULL);
    edition_take(&overlay->earlier, NULL, NULL);
    g_ptr_array_unref(overlay->entries);
    g_free(overlay);
}

OverlayEntry *overlay_add(Overlay *overlay, OverlayRole role, const char *path)
{
    OverlayEntry *entry = g_new(OverlayEntry, 1);
    *entry = (OverlayEntry){.role = role, .path = g_strdup(path)};
    g_ptr_array_add(overlay->entries, entry);
    return entry;
}

const char *overlay_numbering_for(const Overlay *overlay, GBytes *bytes, gboolean *known)
{
    *known = bytes_have_digest(bytes, overlay->current.digest);
    if (!*known && bytes_have_digest(bytes, overlay->earlier.digest)) {
        *known = TRUE;
        return overlay->earlier.numbering;
    }
    return overlay->current.numbering;
}

gboolean overlay_is_empty(const Overlay *overlay)
{
    return overlay->entries->len == 0 && !*overlay->current.numbering &&
           !*overlay->earlier.numbering;
}

static GVariant *entry_encode(const OverlayEntry *entry)
{
    GVariantBuilder problems;
    g_variant_builder_init(&problems, G_VARIANT_TYPE(PROBLEMS_TYPE));
    for (guint i = 0; entry->problems && i < entry->problems->len; i++) {
        const Problem *problem = entry->problems->pdata[i];
        g_variant_builder_add(&problems, "(u^ay)", problem->line, problem->message);
    }
    g_autoptr(GBytes) text = entry->text ? g_bytes_ref(entry->text) : g_bytes_new(NULL, 0);
    return g_variant_new(
        "(y^ayux@ay" PROBLEMS_TYPE ")", (guchar)entry->role, entry->path, entry->mode, entry->mtime,
        g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, text, TRUE), &problems);
}

static char *header_for(GBytes *body)
{
    g_autofree char *sum = hash_of(bytes_of_gbytes(body));
    return g_strconcat(MAGIC, sum, "\n", NULL);
}

GBytes *overlay_encode(const Overlay *overlay)
{
    GVariantBuilder entries;
    g_variant_builder_init(&entries, G_VARIANT_TYPE("a(yayuxay" PROBLEMS_TYPE ")"));
    for (guint i = 0; i < overlay->entries->len; i++)
        g_variant_builder_add_value(&entries, entry_encode(overlay->entries->pdata[i]));
    g_autoptr(GVariant) native = g_variant_ref_sink(g_variant_new(
        "(^ay^ay^ay^ay@*)", overlay->current.digest, overlay->current.numbering,
        overlay->earlier.digest, overlay->earlier.numbering, g_variant_builder_end(&entries)));
    g_autoptr(GVariant) stored = variant_little_endian(native);
    g_autoptr(GBytes) body = g_variant_get_data_as_bytes(stored);
    g_autofree char *header = header_for(body);
    GString *file = g_string_new(header);
    g_string_append_len(file, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
    return g_string_free_to_bytes(file);
}

static void entry_decode(GVariant *value, Overlay *overlay)
{
    guchar role = 0;
    const char *path = NULL;
    guint32 mode = 0;
    gint64 mtime = 0;
    g_autoptr(GVariant) text = NULL;
    g_autoptr(GVariantIter) problems = NULL;
    g_variant_get(value, "(y^&ayux@ay" PROBLEMS_TYPE ")", &role, &path, &mode, &mtime, &text,
                  &problems);
    OverlayEntry *entry = overlay_add(overlay, (OverlayRole)role, path);
    entry->mode = mode;
    entry->mtime = mtime;
    entry->text = g_bytes_new(g_variant_get_data(text), g_variant_get_size(text));
    entry->problems = problems_new();
    guint32 line = 0;
    const char *message = NULL;
    while (g_variant_iter_next(problems, "(u^&ay)", &line, &message))
        g_ptr_array_add(entry->problems, problem_new(line, "%s", message));
}

Overlay *overlay_decode(GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    if (length <= HEADER_LENGTH)
        return NULL;
    /* A copy, because a GVariant must be aligned. */
    g_autoptr(GBytes) body = g_bytes_new(data + HEADER_LENGTH, length - HEADER_LENGTH);
    g_autofree char *header = header_for(body);
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(OVERLAY_TYPE), body, FALSE));
    if (memcmp(data, header, HEADER_LENGTH) != 0 || !g_variant_is_normal_form(stored))
        return NULL;

    g_autoptr(GVariant) native = variant_little_endian(stored);
    g_autoptr(GVariant) entries = NULL;
    char *texts[4] = {NULL};
    g_variant_get(native, "(^ay^ay^ay^ay@*)", &texts[0], &texts[1], &texts[2], &texts[3], &entries);
    Overlay *overlay = overlay_new();
    edition_take(&overlay->current, texts[0], texts[1]);
    edition_take(&overlay->earlier, texts[2], texts[3]);
    for (gsize i = 0; i < g_variant_n_children(entries); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(entries, i);
        entry_decode(entry, overlay);
    }
    return overlay;
}

Overlay *overlay_read(int dir, GError **error)
{
    /* Whatever else lies under that name may be of any size. */
    g_autoptr(GBytes) head = file_read(dir, OVERLAY_NAME, HEADER_LENGTH);
    const gboolean ours =
        head && g_bytes_get_size(head) == HEADER_LENGTH &&
        memcmp(g_bytes_get_data(head, NULL), "savefs view ", strlen("savefs view ")) == 0;
    g_autoptr(GBytes) bytes =
        ours ? file_read(dir, OVERLAY_NAME, G_MAXINT32) : g_steal_pointer(&head);
    if (!bytes) {
        if (errno != ENOENT)
            fail_with_errno(error, "cannot read its view");
        return NULL;
    }
    Overlay *overlay = overlay_decode(bytes);
    if (!overlay)
        fail(error, EIO, "its view is damaged");
    return overlay;
}

gboolean overlay_write(int dir, const Overlay *overlay, GError **error)
{
    g_autoptr(GBytes) bytes = overlay_encode(overlay);
    return file_put_private((DirEntry){dir, OVERLAY_NAME}, bytes, error);
}
