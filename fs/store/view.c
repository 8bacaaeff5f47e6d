#include "fs/store/view.h"

#include <stdio.h>

#include "formats/problem.h"
#include "fs/store/replace.h"

#define MAGIC "savefs view 1 "
#define PROBLEMS_TYPE "a(uay)"
#define VIEW_TYPE "(ayayayaya(yayuxay" PROBLEMS_TYPE "))"

enum {
    CHECKSUM_LENGTH = 64,
    HEADER_LENGTH = sizeof MAGIC - 1 + CHECKSUM_LENGTH + 1
};

static void entry_free(ViewEntry *entry)
{
    g_free(entry->path);
    g_clear_pointer(&entry->text, g_bytes_unref);
    g_clear_pointer(&entry->problems, g_ptr_array_unref);
    g_free(entry);
}

static void edition_take(Edition *edition, char *digest, char *outline)
{
    g_free(edition->digest);
    g_free(edition->outline);
    *edition = (Edition){digest, outline};
}

void edition_set(Edition *edition, GBytes *bytes, const char *outline)
{
    edition_take(edition, bytes ? bytes_digest(bytes) : g_strdup(""),
                 g_strdup(outline ? outline : ""));
}

View *view_new(void)
{
    View *view = g_new0(View, 1);
    edition_set(&view->current, NULL, NULL);
    edition_set(&view->earlier, NULL, NULL);
    view->entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    return view;
}

void view_free(View *view)
{
    edition_take(&view->current, NULL, NULL);
    edition_take(&view->earlier, NULL, NULL);
    g_ptr_array_unref(view->entries);
    g_free(view);
}

ViewEntry *view_add(View *view, Role role, const char *path)
{
    ViewEntry *entry = g_new(ViewEntry, 1);
    *entry = (ViewEntry){.role = role, .path = g_strdup(path)};
    g_ptr_array_add(view->entries, entry);
    return entry;
}

const char *view_outline_for(const View *view, GBytes *bytes, gboolean *known)
{
    g_autofree char *digest = bytes_digest(bytes);
    *known = g_str_equal(digest, view->current.digest);
    if (!*known && g_str_equal(digest, view->earlier.digest)) {
        *known = TRUE;
        return view->earlier.outline;
    }
    return view->current.outline;
}

gboolean view_is_empty(const View *view)
{
    return view->entries->len == 0 && !*view->current.outline && !*view->earlier.outline;
}

static GVariant *entry_encode(const ViewEntry *entry)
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

static GVariant *little_endian(GVariant *value)
{
    return G_BYTE_ORDER == G_BIG_ENDIAN ? g_variant_byteswap(value) : g_variant_ref(value);
}

static char *header_for(GBytes *body)
{
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, body);
    return g_strconcat(MAGIC, sum, "\n", NULL);
}

GBytes *view_encode(const View *view)
{
    GVariantBuilder entries;
    g_variant_builder_init(&entries, G_VARIANT_TYPE("a(yayuxay" PROBLEMS_TYPE ")"));
    for (guint i = 0; i < view->entries->len; i++)
        g_variant_builder_add_value(&entries, entry_encode(view->entries->pdata[i]));
    g_autoptr(GVariant) native = g_variant_ref_sink(g_variant_new(
        "(^ay^ay^ay^ay@*)", view->current.digest, view->current.outline, view->earlier.digest,
        view->earlier.outline, g_variant_builder_end(&entries)));
    g_autoptr(GVariant) stored = little_endian(native);
    g_autoptr(GBytes) body = g_variant_get_data_as_bytes(stored);
    g_autofree char *header = header_for(body);
    GString *file = g_string_new(header);
    g_string_append_len(file, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
    return g_string_free_to_bytes(file);
}

static void entry_decode(GVariant *value, View *view)
{
    guchar role = 0;
    const char *path = NULL;
    guint32 mode = 0;
    gint64 mtime = 0;
    g_autoptr(GVariant) text = NULL;
    g_autoptr(GVariantIter) problems = NULL;
    g_variant_get(value, "(y^&ayux@ay" PROBLEMS_TYPE ")", &role, &path, &mode, &mtime, &text,
                  &problems);
    ViewEntry *entry = view_add(view, (Role)role, path);
    entry->mode = mode;
    entry->mtime = mtime;
    entry->text = g_bytes_new(g_variant_get_data(text), g_variant_get_size(text));
    entry->problems = problems_new();
    guint32 line = 0;
    const char *message = NULL;
    while (g_variant_iter_next(problems, "(u^&ay)", &line, &message))
        g_ptr_array_add(entry->problems, problem_new(line, "%s", message));
}

View *view_decode(GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    if (length <= HEADER_LENGTH)
        return NULL;
    /* A copy, because a GVariant must be aligned. */
    g_autoptr(GBytes) body = g_bytes_new(data + HEADER_LENGTH, length - HEADER_LENGTH);
    g_autofree char *header = header_for(body);
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(VIEW_TYPE), body, FALSE));
    if (memcmp(data, header, HEADER_LENGTH) != 0 || !g_variant_is_normal_form(stored))
        return NULL;

    g_autoptr(GVariant) native = little_endian(stored);
    g_autoptr(GVariant) entries = NULL;
    char *texts[4] = {NULL};
    g_variant_get(native, "(^ay^ay^ay^ay@*)", &texts[0], &texts[1], &texts[2], &texts[3], &entries);
    View *view = view_new();
    edition_take(&view->current, texts[0], texts[1]);
    edition_take(&view->earlier, texts[2], texts[3]);
    for (gsize i = 0; i < g_variant_n_children(entries); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(entries, i);
        entry_decode(entry, view);
    }
    return view;
}

View *view_load(const State *state, const char *path, GError **error)
{
    g_auto(Fd) dir = state_find(state, path);
    g_autoptr(GBytes) bytes = dir >= 0 ? file_read(dir, VIEW_NAME, G_MAXSSIZE) : NULL;
    if (!bytes) {
        if (errno != ENOENT)
            fail_with_errno(error, "cannot read its view");
        return NULL;
    }
    View *view = view_decode(bytes);
    if (!view)
        fail(error, EIO, "its view is damaged");
    return view;
}

gboolean view_save(State *state, const char *path, const View *view, GError **error)
{
    if (view_is_empty(view))
        return state_remove(state, path, VIEW_NAME) ||
               fail_with_errno(error, "cannot remove the view");
    g_auto(Fd) dir = state_make(state, path, error);
    g_autoptr(GBytes) bytes = view_encode(view);
    if (dir >= 0 &&
        file_put((Spot){dir, VIEW_NAME}, bytes, (Likeness){-1, 0600}, PUT_OVER, error) &&
        dir_commit(dir, error))
        return TRUE;
    g_prefix_error(error, "cannot keep the view: ");
    return FALSE;
}

void view_set_aside(const State *state, const char *path)
{
    g_auto(Fd) dir = state_find(state, path);
    if (dir >= 0)
        renameat(dir, VIEW_NAME, dir, VIEW_NAME "-damaged");
}
