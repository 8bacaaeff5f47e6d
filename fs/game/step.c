/* Writing a game file, and the steps of its history.
 *
 * A step begins by making sure that the history has the file as it is, and ends a second after its
 * last change. That is when the file is synced: until then a power cut may bring back an earlier
 * file of this step, but always a whole one. The history then gets the result. The sync may have to
 * wait its turn on a slow disk, and the copy for the edits of other games to end, but both are done
 * before the file changes again. */
#include "fs/game/private.h"
#include "fs/os/clock.h"
#include "fs/source/scratch.h"
#include "fs/source/sidecars.h"

enum {
    LONGEST_WAIT = 5 * G_USEC_PER_SEC,   /* of that copy, for the edits of other games */
    SHORTEST_WAIT = G_USEC_PER_SEC / 50, /* so that many copies share one tick */
};

static Content content_of(const Document *document)
{
    return (Content){.bytes = document->bytes, .numbering = document->numbering, .model = -1};
}

static void sync_ended_step(Game *game)
{
    if (game->sync_due)
        game_sync(game, NULL);
}

/* If this fails, the next step finds the file missing from the history and adds it first. */
static void record_result(Game *game)
{
    g_autoptr(GError) error = NULL;
    sync_ended_step(game);
    if (!game->step_ended)
        return;
    const Content result = content_of(game->document);
    if (!game_file_record(&game->file, &result, CAUSE_EDIT, game->burst, &error))
        game_complain(game, error);
    game->step_ended = 0;
}

/* A write that fails starts no step. */
static void close_last_step(Game *game)
{
    record_result(game);
    game->file.in_step = game->step_ends != 0;
}

gboolean step_write(Game *game, const Document *document, GError **error)
{
    state_join_burst(game->file.source->state);
    const Content before = content_of(game->document);
    close_last_step(game);
    if (!game_file_begin_step(&game->file, &before, error))
        return FALSE;
    /* The numbering is stored before the file changes. */
    const Content next = content_of(document);
    if (!g_str_equal(next.numbering ? next.numbering : "",
                     game->stored_numbering ? game->stored_numbering : "") &&
        !game_store_state(game, &next, error))
        return FALSE;
    if (!g_bytes_equal(document->bytes, game->bytes) &&
        !game_file_write(&game->file, &before, &next, &game->status, error))
        return FALSE;
    if (game->digested != document->bytes)
        g_clear_pointer(&game->digested, g_bytes_unref);
    g_bytes_unref(game->bytes);
    game->bytes = g_bytes_ref(document->bytes);
    game->unsaved.changed = TRUE; /* an overlay is made for one content of the file */
    game->burst = state_burst(game->file.source->state);
    game->step_ends = clock_now() + STEP_GAP;
    state_prolong_burst(game->file.source->state);

    return TRUE;
}

gboolean game_remove_file(Game *game, GError **error)
{
    game_load_to_change(game);
    step_end(game);
    close_last_step(game);
    const Content before = content_of(game->document);
    g_auto(Fd) model = game_file_open(&game->file);
    if (!game_file_write(&game->file, &before, &(Content)CONTENT_INIT, NULL, error))
        return FALSE;
    sidecars_put_away(game->file.source, game->file.path, model);
    game->step_ends = game->store_due = 0;
    game->unsaved.changed = FALSE;
    g_clear_pointer(&game->store_failure, g_free);
    scratch_prune(&game->file, "");
    state_remove(game->file.source->state, game->file.path, OVERLAY_NAME);
    g_autoptr(GError) unrecorded = NULL;
    if (!history_record_removal(game->file.source->state, game->file.path, &unrecorded))
        game_complain(game, unrecorded);
    return TRUE;
}

int game_sync(Game *game, const char *path)
{
    g_autoptr(GError) error = NULL;
    if (path && (path_is_directory(path) || entry_at(game, path)->draft) &&
        game_overlay_is_behind(game) && !game_store_state(game, NULL, &error))
        return game_complain(game, error);
    if (!game->step_ends && !game->sync_due && !game->sync_failure)
        return 0;
    game->sync_due = FALSE;
    const int code = game_file_sync(&game->file, game->bytes, &game->status) ? 0 : errno;
    g_free(game->sync_failure);
    game->sync_failure = code != 0 ? g_strdup(g_strerror(code)) : NULL;
    return code;
}

void game_close_step(Game *game, gint64 now)
{
    if (!game->step_ends || game->step_ends > now)
        return;
    game->sync_due = TRUE;
    game->step_ends = 0;
    game->step_ended = clock_now();
}

void step_end(Game *game)
{
    game_close_step(game, G_MAXINT64);
    record_result(game);
}

static gint64 recording_due(const Game *game)
{
    return MIN(state_burst_end(game->file.source->state), game->step_ended + LONGEST_WAIT);
}

void step_tick(Game *game, gint64 now)
{
    game_close_step(game, now);
    sync_ended_step(game);
    if (game->step_ended && recording_due(game) <= clock_now())
        record_result(game);
}

gint64 step_due(const Game *game)
{
    if (game->step_ends)
        return game->step_ends;
    if (game->step_ended)
        return MAX(recording_due(game), clock_now() + SHORTEST_WAIT);
    return G_MAXINT64;
}

gint64 game_unrecorded_step(const Game *game)
{
    return game->step_ends || game->step_ended ? game->burst : 0;
}

void step_record_birth(Game *game)
{
    state_join_burst(game->file.source->state);
    game->burst = state_burst(game->file.source->state);
    game->file.renamed = TRUE;
    game->step_ends = clock_now();
    step_end(game);
}

void game_record_move(Game *game, const char *old_path)
{
    State *state = game->file.source->state;
    g_autoptr(GArray) found = history_list(state, game->file.path);
    history_record_removal(state, old_path, NULL);
    if (found->len > 0 && g_array_index(found, Step, found->len - 1).cause == CAUSE_REMOVAL) {
        game_load_to_change(game);
        step_record_birth(game);
    }
}
