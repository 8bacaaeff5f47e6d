/* Writing a game file, and the steps of its history.
 *
 * A step begins by making sure that the history has the file as it is, and ends, a second after its
 * last change, by adding the result. That is also when the directory is synced: until then a power
 * cut may bring back an earlier file of this step, but always a whole one. */
#include "formats/outline.h"
#include "fs/store/replace.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"

static gboolean record_as_known(Game *game, Cause cause, GError **error)
{
    g_auto(Spot) spot = SPOT_INIT;
    struct stat status;
    g_auto(Content) content = {g_bytes_ref(game->bytes), document_outline(game->document), FALSE,
                               -1};
    if (node_spot(game->node, &spot))
        content.model = file_open(spot.dir, spot.name, &status);
    g_autofree char *path = node_path(game->node);
    return history_record(game->node->tree->state, path, cause, &content, error);
}

static gboolean prepare(Game *game, Spot *spot, GError **error)
{
    return state_begin(game->node->tree->state, error) &&
           (game->step_ends || record_as_known(game, CAUSE_FOUND, error)) &&
           (node_spot(game->node, spot) || fail_with_errno(error, "cannot open the folder"));
}

gboolean game_write(Game *game, const Document *document, GError **error)
{
    g_auto(Spot) spot = SPOT_INIT;
    if (!prepare(game, &spot, error))
        return FALSE;
    g_autofree char *outline = document_outline(document);
    if (!g_str_equal(outline ? outline : "", game->stored_outline ? game->stored_outline : "") &&
        !game_remember(game, document, error))
        return FALSE;
    if (!g_bytes_equal(document->bytes, game->bytes) &&
        !file_replace(spot, game->bytes, document->bytes, game->node->tree->reaper, &game->status,
                      error))
        return FALSE;
    g_bytes_unref(game->bytes);
    game->bytes = g_bytes_ref(document->bytes);
    game->step_ends = g_get_monotonic_time() + STEP_GAP;
    node_schedule(game->node, game->step_ends);
    return TRUE;
}

gboolean game_remove_file(Game *game, GError **error)
{
    State *state = game->node->tree->state;
    g_autofree char *path = node_path(game->node);
    g_auto(Spot) spot = SPOT_INIT;
    if (!prepare(game, &spot, error))
        return FALSE;
    if (unlinkat(spot.dir, spot.name, 0) != 0)
        return fail_with_errno(error, "cannot remove");
    game->step_ends = game->view_due = 0;
    state_remove(state, path, VIEW_NAME);
    g_autoptr(GError) unrecorded = NULL;
    if (!history_record(state, path, CAUSE_REMOVAL, &(Content)CONTENT_INIT, &unrecorded))
        node_complain(game->node, unrecorded);
    return TRUE;
}

int game_sync(Game *game)
{
    g_auto(Spot) spot = SPOT_INIT;
    if (!game->step_ends)
        return 0;
    return node_spot(game->node, &spot) && dir_sync(spot.dir) ? 0 : errno;
}

void game_end_step(Game *game)
{
    if (!game->step_ends)
        return;
    game_sync(game);
    game->step_ends = 0;
    /* If this fails, the next step finds the file missing from the history and adds it first. */
    g_autoptr(GError) error = NULL;
    if (!record_as_known(game, CAUSE_EDIT, &error))
        node_complain(game->node, error);
    g_autoptr(GList) keys = g_hash_table_get_keys(game->removed);
    for (const GList *key = keys; key; key = key->next)
        g_hash_table_remove(game->absences, key->data);
    g_hash_table_remove_all(game->removed);
}

void game_record_birth(Game *game)
{
    game->step_ends = g_get_monotonic_time();
    game_end_step(game);
}

void game_record_move(Game *game, const char *old_path)
{
    State *state = game->node->tree->state;
    g_autofree char *path = node_path(game->node);
    g_autoptr(GArray) left_behind = history_list(state, old_path);
    g_autoptr(GArray) found = history_list(state, path);
    if (left_behind->len > 0)
        history_record(state, old_path, CAUSE_REMOVAL, &(Content)CONTENT_INIT, NULL);
    if (found->len > 0 && g_array_index(found, Step, found->len - 1).cause == CAUSE_REMOVAL) {
        game_load(game);
        game_record_birth(game);
    }
}

void game_tick(Game *game, gint64 now)
{
    if (game->step_ends > now)
        node_schedule(game->node, game->step_ends);
    else
        game_end_step(game);

    g_autoptr(GError) error = NULL;
    if (game->view_due > now)
        node_schedule(game->node, game->view_due);
    else if ((game->view_due || (game->view_failed && now == G_MAXINT64)) &&
             !game_remember(game, NULL, &error))
        node_complain(game->node, error);
    if (game->view_failed)
        node_schedule(game->node, G_MAXINT64); /* another try at the next flush */
}
