/* A game whose file another program has changed. The file wins; drafts stay, but are not retried.
 */
#include "formats/outline.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"

enum {
    GLANCE_INTERVAL = G_USEC_PER_SEC / 2
};

static void follow_difference(const Record *before, const Record *after, gpointer data)
{
    Game *game = data;
    const RecordId id = record_id(after ? after : before);
    Node *node = game_node(game, id);
    g_hash_table_remove(game->notes, record_id_key(id));
    game_set_absence(game, id, ABSENCE_NONE);
    if (game_draft(game, id))
        return;
    if (after && node) {
        g_clear_pointer(&node->text, g_byte_array_unref);
        text_changed(node);
    } else if (after) {
        game_show(game, id);
    } else if (node) {
        node_touch(node->parent);
        node_vanish(node);
    }
}

static void stop_retrying(gpointer key, gpointer draft, gpointer data)
{
    ((Draft *)draft)->retry = FALSE;
}

/* Nothing is removed from a file that is no longer the one the user was looking at. */
static void call_off_removals(Game *game)
{
    GHashTableIter absences;
    g_hash_table_iter_init(&absences, game->absences);
    while (g_hash_table_iter_next(&absences, NULL, NULL))
        g_hash_table_iter_replace(&absences, GINT_TO_POINTER(ABSENCE_ASIDE));
}

void game_replace_document(Game *game, const Document *document)
{
    game_end_step(game);
    call_off_removals(game);
    g_hash_table_foreach(game->drafts, stop_retrying, NULL);
    document_compare(game->document, document, follow_difference, game);
    document_unref(game->document);
    g_bytes_unref(game->bytes);
    game->document = document_ref(document);
    game->bytes = g_bytes_ref(document->bytes);
    g_clear_pointer(&game->broken, problem_free);
    if (game->stored_outline)
        game_remember_later(game);
}

static int set_broken(Game *game, Problem *problem, int code)
{
    problem_free(game->broken);
    game->broken = problem;
    return code;
}

static int take_bytes(Game *game, GBytes *bytes)
{
    Guesses *guesses = game->node->tree->options.guesses;
    const Format *claimed = format_recognise(game->node->name, bytes);
    g_autoptr(Problem) other_damage = NULL;
    if (claimed && claimed != game->format &&
        document_probe(claimed, bytes, guesses, &other_damage))
        return ESTALE;

    game_load(game);
    g_autofree char *outline = document_outline(game->document);
    Problem *damage = NULL;
    g_autoptr(Document) document = document_load(game->format, bytes, guesses, outline, &damage);
    const char *doubt = document && game->format->degraded
                            ? game->format->degraded(game->document, document)
                            : NULL;
    if (!document || doubt)
        return set_broken(game, doubt ? problem_new(0, "%s", doubt) : damage, EBADMSG);
    game_replace_document(game, document);
    return 0;
}

static void announce_all(const Node *node)
{
    node_announce(node);
    for (guint i = 0; node->children && i < node->children->in_order->len; i++)
        announce_all(node->children->in_order->pdata[i]);
}

static void take_status(Game *game, const struct stat *status)
{
    const gboolean shown_differently = status->st_mode != game->status.st_mode ||
                                       status->st_uid != game->status.st_uid ||
                                       status->st_gid != game->status.st_gid;
    game->status = *status;
    if (shown_differently)
        announce_all(game->node);
}

int game_refresh(Game *game)
{
    g_auto(Spot) spot = SPOT_INIT;
    struct stat status;
    g_auto(Fd) fd = node_spot(game->node, &spot) ? file_open(spot.dir, spot.name, &status) : -1;
    g_autoptr(GBytes) bytes =
        fd >= 0 ? fd_read(fd, (gsize)status.st_size, GAME_FILE_LIMIT + 1) : NULL;
    if (!bytes) {
        const int code = errno;
        if (code == ENOENT || code == ENOTDIR || code == EISDIR || code == ELOOP || code == ESTALE)
            return ESTALE;
        return set_broken(game, problem_new(0, "cannot read: %s", g_strerror(code)), code);
    }
    take_status(game, &status);
    return g_bytes_equal(bytes, game->bytes) ? set_broken(game, NULL, 0) : take_bytes(game, bytes);
}

void game_glance(Game *game)
{
    const gint64 now = g_get_monotonic_time();
    if (now < game->glanced + GLANCE_INTERVAL)
        return;
    game->glanced = now;
    folder_lookup(game->node->parent, game->node->name);
}

int game_access(const Game *game)
{
    const int code = tree_may_change(game->node->tree);
    if (code != 0)
        return code;
    g_auto(Spot) spot = SPOT_INIT;
    const gboolean writable = node_spot(game->node, &spot) &&
                              faccessat(spot.dir, spot.name, W_OK, 0) == 0 &&
                              faccessat(spot.dir, ".", W_OK, 0) == 0;
    return writable ? 0 : errno;
}

int game_may_change(Game *game, RecordId id)
{
    int code = game_refresh(game);
    g_autofree char *why = NULL;
    if (code == ESTALE) {
        why = g_strdup("the game file is gone");
    } else if (code != 0) {
        g_autofree char *line = g_strdup_printf("line %u: ", game->broken->line);
        why = g_strconcat("the game file no longer loads: ", game->broken->line ? line : "",
                          game->broken->message, NULL);
    } else if ((code = game_access(game)) != 0) {
        why = g_strconcat(
            "cannot write the game file: ", code == ESTALE ? SOURCE_GONE : g_strerror(code), NULL);
    }
    if (why && id.kind)
        game_note_message(game, id, why);
    return code;
}
