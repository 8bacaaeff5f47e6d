/* Which games stay in memory.
 *
 * An unloaded game has freed its document, and its bytes if those are many. It keeps all else, and
 * is loaded again at the next look inside. Only a game that has nothing to write and no change that
 * waits is unloaded. */
#include <malloc.h>

#include "fs/game/private.h"
#include "fs/game/readers.h"
#include "fs/os/clock.h"

enum {
    LARGEST_KEPT_UNSEEN = 16 << 10, /* bytes of a described file */
    LARGE = 1 << 20,
    MOST_WEIGHT = 96 << 20,
    ALWAYS_KEPT = 2,
    WEIGHT_OF_VALUES = 5, /* for each byte of a file that names its own fields */
    IDLE_TIME = 60 * G_USEC_PER_SEC,
    SHORT_DELAY = G_USEC_PER_SEC,
};

void game_set_begin(GameSet *set)
{
    *set = (GameSet){
        .touched = g_ptr_array_new(), .unload_due = G_MAXINT64, .turn = 1, .now = clock_now()};
}

void game_set_clear(GameSet *set)
{
    g_ptr_array_unref(set->touched);
}

void game_use(Game *game)
{
    GameSet *set = game->host.set;
    if (!set->paused)
        game->turn = set->turn;
    game->used = set->now;
    if (game->link.data && set->loaded.head != &game->link) {
        g_queue_unlink(&set->loaded, &game->link);
        g_queue_push_head_link(&set->loaded, &game->link);
    }
}

/* Frees what recognising a game has read, unless the game is loaded. */
static void drop_recognised(Game *game)
{
    if (!game || game->document)
        return;
    g_clear_pointer(&game->probed, document_unref);
    if (game->bytes && game->format->claim && !game->unloaded_numbering &&
        g_bytes_get_size(game->bytes) > LARGEST_KEPT_UNSEEN)
        g_clear_pointer(&game->bytes, g_bytes_unref);
}

void game_become_newest(Game *game)
{
    GameSet *set = game->host.set;
    /* The paused work may be using the other one. */
    if (set->paused || set->newest == game)
        return;
    drop_recognised(set->newest);
    set->newest = game;
    game->used = clock_now();
    if (g_bytes_get_size(game->bytes) >= LARGE || game->format->syntax)
        set->unload_due = MIN(set->unload_due, game->used + SHORT_DELAY);
}

void game_count_loaded(Game *game)
{
    GameSet *set = game->host.set;
    const Document *document = game->document;
    const gsize content = g_bytes_get_size(document_content(document));
    game->weight = g_bytes_get_size(document->bytes) +
                   (game->format->syntax ? WEIGHT_OF_VALUES * content : content / 2);
    game->link.data = game;
    g_queue_push_head_link(&set->loaded, &game->link);
    set->weight += game->weight;
    game_use(game);
    if (set->weight > MOST_WEIGHT)
        set->unload_due = 0;
    else if (game->weight >= LARGE)
        set->unload_due = MIN(set->unload_due, set->now + IDLE_TIME);
}

static void uncount(Game *game)
{
    GameSet *set = game->host.set;
    g_queue_unlink(&set->loaded, &game->link);
    game->link.data = NULL;
    set->weight -= game->weight;
}

void game_leave_set(Game *game)
{
    GameSet *set = game->host.set;
    if (game->touched)
        g_ptr_array_remove(set->touched, game);
    if (set->newest == game)
        set->newest = NULL;
    if (game->link.data)
        uncount(game);
}

gboolean game_file_is_as_known(const Game *game)
{
    g_auto(Fd) fd = game_file_open(&game->file);
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && same_stamp(&status, &game->status);
}

gboolean game_is_readable_in_pause(const Game *game)
{
    if (game->turn == game->host.set->turn || game->touched)
        return FALSE;
    /* The paused work may be in the midst of changing the container. */
    if (game->file.source->container)
        return game->document != NULL;
    return game_file_is_as_known(game);
}

gboolean game_overlay_is_behind(const Game *game)
{
    return !game->file.source->options.read_only && !game->vacant &&
           (game->unsaved.changed || game->store_failure);
}

static gboolean has_work_left(const Game *game)
{
    if (game->touched || game->held || game->broken || game->step_ends || game->step_ended ||
        game->sync_due || game->sync_failure || game->store_due || game_overlay_is_behind(game) ||
        game->unsaved.has_done_removals || game->document->departed)
        return TRUE;
    g_autoptr(GPtrArray) entries = unsaved_active(&game->unsaved);
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        if (entry->draft || entry->idle || entry->absence || entry->made)
            return TRUE;
    }
    return FALSE;
}

/* Without the old document, a text that was read before an outside change may have to be refused.
 * Want of memory may bring that about, but the clock must not. */
static gboolean may_have_editors(const Game *game)
{
    return game->origins || readers_are_running(game);
}

static void unload(Game *game)
{
    uncount(game);
    finish_memo_clear(&game->memo);
    game->unloaded_numbering = g_strdup(game->document->numbering ? game->document->numbering : "");
    g_clear_pointer(&game->document, document_unref);
    g_clear_pointer(&game->origins, g_ptr_array_unref);
    g_clear_pointer(&game->digested, g_bytes_unref);
    if (g_bytes_get_size(game->bytes) >= LARGE)
        g_clear_pointer(&game->bytes, g_bytes_unref);
}

/* Returns whether any game is left that could be unloaded once it has been idle. */
static gboolean unload_unused(GameSet *set)
{
    gboolean any_large = FALSE;
    const gboolean over_limit = set->weight > MOST_WEIGHT;
    guint place = set->loaded.length;
    for (GList *link = set->loaded.tail, *next = NULL; link; link = next, place--) {
        Game *game = link->data;
        next = link->prev;
        if (over_limit && set->weight <= MOST_WEIGHT)
            return TRUE;
        const gboolean large = game->weight >= LARGE;
        const gboolean idle =
            large && game->used + IDLE_TIME <= set->now && !may_have_editors(game);
        if (((over_limit && place > ALWAYS_KEPT) || idle) && !has_work_left(game))
            unload(game);
        else
            any_large |= large;
    }
    return any_large;
}

gint64 games_begin_turn(GameSet *set)
{
    set->turn++;
    set->now = clock_now();
    if (set->now < set->unload_due)
        return set->unload_due;
    const gsize before = set->weight;
    const gboolean found = set->newest && !set->newest->document;
    const gboolean fresh = found && set->now < set->newest->used + SHORT_DELAY;
    if (!fresh)
        drop_recognised(g_steal_pointer(&set->newest));
    set->unload_due = unload_unused(set) ? set->now + IDLE_TIME : G_MAXINT64;
    if (fresh || (set->weight > MOST_WEIGHT && set->loaded.length > ALWAYS_KEPT))
        set->unload_due = set->now + SHORT_DELAY;
    if (before - set->weight >= LARGE || (found && !fresh))
        malloc_trim(0);
    return set->unload_due;
}
