#include "fs/game/origins.h"
#include "fs/os/digest.h"

enum {
    DIGEST_LETTERS = 12,
    SERIAL_LETTERS = 6,
    ALWAYS_KEPT = 8,
    MOST_KEPT = 1024,
    MOST_BYTES = 32 << 20, /* of their files */
};

G_STATIC_ASSERT(sizeof BLANK_TOKEN == DIGEST_LETTERS + 2 * (1 + SERIAL_LETTERS) + 1);

void origin_save_clear(OriginSave *save)
{
    g_clear_pointer(&save->before, document_unref);
    g_clear_pointer(&save->after, document_unref);
}

void origin_save_set(OriginSave *save, OriginSave value)
{
    if (value.before)
        value =
            (OriginSave){document_ref(value.before), document_ref(value.after), value.generation};
    origin_save_clear(save);
    *save = value;
}

ViewOrigin *origin_new(const Game *game, const char *path)
{
    ViewOrigin *origin = g_rc_box_new0(ViewOrigin);
    *origin = (ViewOrigin){NULL, g_strdup(path), document_ref(game->document), game->generation};
    return origin;
}

ViewOrigin *origin_ref(ViewOrigin *origin)
{
    return g_rc_box_acquire(origin);
}

static void origin_clear(gpointer data)
{
    ViewOrigin *origin = data;
    g_free(origin->token);
    g_free(origin->path);
    document_unref(origin->base);
    origin_save_clear(&origin->last);
}

void origin_unref(ViewOrigin *origin)
{
    if (origin)
        g_rc_box_release_full(origin, origin_clear);
}

static gboolean hash_values(const char *path, const Member *member, gpointer hash)
{
    hash_add(hash, (Bytes){path, strlen(path) + 1});
    const Record *record = member_is_directory(member) ? NULL : member->record;
    for (guint i = 0; record && !record_raw(record) && i < record->kind->n_fields; i++) {
        const char *key = record->kind->fields[i].key;
        if (record->values[i]) {
            hash_add(hash, (Bytes){key, strlen(key) + 1});
            hash_add(hash, (Bytes){record->values[i], strlen(record->values[i]) + 1});
        }
    }
    return TRUE;
}

/* A token has no digits: a spreadsheet would count those up when a cell is dragged down. */
static GString *digest_of(const Document *document, const Member *shown)
{
    const char *numbering = document->numbering ? document->numbering : "";
    Hash hash = hash_begin();
    hash_add(&hash, bytes_of_gbytes(document->bytes));
    hash_add(&hash, (Bytes){numbering, strlen(numbering)});
    /* Another description makes other values of the same bytes. */
    if (shown)
        member_walk(shown, "", hash_values, &hash);
    g_autofree char *sum = hash_end(&hash);
    GString *letters = g_string_new(NULL);
    for (const char *digit = sum; letters->len < DIGEST_LETTERS; digit++)
        g_string_append_c(letters, (char)('k' + g_ascii_xdigit_value(*digit)));
    return g_string_append_c(letters, '-');
}

/* Takes the origin. Those that were used last come first, and stay longest. */
static void keep(Game *game, ViewOrigin *origin)
{
    if (!game->origins)
        game->origins = g_ptr_array_new_with_free_func((GDestroyNotify)origin_unref);
    g_ptr_array_remove(game->origins, origin);
    g_ptr_array_insert(game->origins, 0, origin);
    gsize size = 0;
    const Document *previous = NULL;
    for (guint i = 0; i < game->origins->len; i++) {
        const Document *base = ((const ViewOrigin *)game->origins->pdata[i])->base;
        size += base == previous ? 0 : g_bytes_get_size(base->bytes);
        previous = base;
        if (i >= MOST_KEPT || (i >= ALWAYS_KEPT && size > MOST_BYTES))
            g_ptr_array_set_size(game->origins, (gint)i);
    }
}

static GString *append_serial(GString *token)
{
    for (guint i = 0; i < SERIAL_LETTERS; i++)
        g_string_append_c(token, (char)g_random_int_range('a', 'z' + 1));
    return token;
}

static gboolean is_state(const ViewOrigin *origin)
{
    return g_str_has_suffix(origin->token, "-");
}

static const ViewOrigin *present_state(Game *game, const char *path, const Member *shown)
{
    for (guint i = 0; game->origins && i < game->origins->len; i++) {
        const ViewOrigin *known = game->origins->pdata[i];
        if (known->base == game->document && known->generation == game->generation &&
            is_state(known) && g_str_equal(known->path, path))
            return known;
    }
    ViewOrigin *origin = origin_new(game, path);
    GString *token = append_serial(digest_of(game->document, shown));
    origin->token = g_string_free(g_string_append_c(token, '-'), FALSE);
    keep(game, origin);
    return origin;
}

char *origin_issue(Game *game, const char *path, const Member *shown)
{
    GString *token = g_string_new(present_state(game, path, shown)->token);
    return g_string_free(append_serial(token), FALSE);
}

/* The reader's own origin if it has one, or else that of its state; or NULL. */
static ViewOrigin *find_known(const Game *game, const char *token)
{
    ViewOrigin *state = NULL;
    for (guint i = 0; game->origins && i < game->origins->len; i++) {
        ViewOrigin *known = game->origins->pdata[i];
        if (!is_state(known) && g_str_equal(known->token, token))
            return known;
        if (is_state(known) && g_str_has_prefix(token, known->token))
            state = known;
    }
    return state;
}

ViewOrigin *origin_find(Game *game, const char *path, const Member *shown, const char *token)
{
    if (g_str_has_suffix(token, "-"))
        return NULL;
    ViewOrigin *known = find_known(game, token);
    /* A text from another view holds values that were never this one's. */
    if (known && (!g_str_equal(known->path, path) || known->base->format != game->format))
        return NULL;
    if (known && !is_state(known)) {
        keep(game, origin_ref(known));
        return origin_ref(known);
    }
    if (!known) {
        g_autoptr(GString) digest = digest_of(game->document, shown);
        if (!g_str_has_prefix(token, digest->str))
            return NULL;
    }
    ViewOrigin *origin = origin_new(game, path);
    origin->token = g_strdup(token);
    if (known) {
        document_unref(origin->base);
        origin->base = document_ref(known->base);
        origin->generation = known->generation;
    }
    keep(game, origin_ref(origin));
    return origin;
}
