/* A game whose file another program has changed. The file wins. Drafts stay, but they are not tried
 * again by themselves. */
#include "formats/merge/follow.h"
#include "fs/game/private.h"

static void take_difference(const char *path, const Member *before, const Member *after,
                            gpointer data)
{
    Game *game = data;
    unsaved_outdate(&game->unsaved, path);
    g_autoptr(GPtrArray) entries = unsaved_within(&game->unsaved, path);
    for (guint i = 0; i < entries->len; i++) {
        UnsavedEntry *entry = entries->pdata[i];
        entry->made &= !document_member(game->document, entry->path);
        entry->retry = FALSE;
        if (entry->draft)
            parents_show(game, entry->path);
    }
    if (after)
        parents_show(game, path);
    if (!entry_at(game, path)->draft)
        game_report_change(game, path);
}

void game_take_document(Game *game, const Document *document)
{
    g_autoptr(Document) before = game->document;
    game->document = document_ref(document);
    game->changes.views = TRUE;

    if (document->format == game->format) {
        document_compare(before, document, take_difference, game);
        return;
    }
    unsaved_clear(&game->unsaved);
    game->unsaved.changed = TRUE;
    format_unref(game->format);
    game->format = format_ref(document->format);
}

/* Nothing is removed from a file that is no longer the one the user was looking at. A new element
 * owes nothing to the old file, though, and may be in the midst of being copied. */
static void call_off_waiting(Game *game)
{
    g_autoptr(GPtrArray) entries = unsaved_active(&game->unsaved);
    for (guint i = 0; i < entries->len; i++) {
        UnsavedEntry *entry = entries->pdata[i];
        g_autofree char *element = entry->retry ? new_element_around(game, entry->path) : NULL;
        entry->retry = element != NULL;
        if (entry->absence)
            entry->absence = ABSENCE_ASIDE;
    }
}

static void replace_document(Game *game, const Document *document)
{
    step_end(game);
    unsaved_forget_removals(&game->unsaved, game->document);
    call_off_waiting(game);
    g_bytes_unref(game->bytes);
    game->bytes = g_bytes_ref(document->bytes);
    game->generation++;
    g_clear_pointer(&game->broken, problem_free);
    g_autoptr(Document) before = document_ref(game->document);
    game_take_document(game, document);
    readings_follow(game, before);
    game->unsaved.changed |= game->stored_numbering != NULL;
}

static int set_broken(Game *game, Problem *problem, int code)
{
    problem_free(game->broken);
    game->broken = problem;
    return code;
}

static int take_bytes(Game *game, GBytes *bytes)
{
    game_load_to_change(game);
    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) document = game->format->ops->load(
        game->format, bytes, game->document->numbering, game->document, &damage);
    if (game->host.is_other_game(bytes, document != NULL, game->host.owner))
        return ESTALE;
    if (!document)
        return set_broken(game, g_steal_pointer(&damage), EBADMSG);
    g_autoptr(Document) numbered = document_numbered_like(document, game->document, KEEP_GAPS);
    replace_document(game, numbered);
    return 0;
}

GBytes *game_access_list(Game *game)
{
    if (!game->access_list && !(game->access_list = game_file_access_list(&game->file))) {
        if (errno != ENODATA)
            return NULL;
        game->access_list = g_bytes_new(NULL, 0);
    }
    errno = ENODATA;
    return g_bytes_get_size(game->access_list) > 0 ? game->access_list : NULL;
}

static gboolean access_list_has_changed(Game *game, const struct stat *status)
{
    if (!game->access_list || same_stamp(status, &game->status))
        return FALSE;
    g_autoptr(GBytes) before = g_steal_pointer(&game->access_list);
    game_access_list(game);
    return !game->access_list || !g_bytes_equal(before, game->access_list);
}

static void take_status(Game *game, const struct stat *status)
{
    const gboolean shown_differently =
        access_list_has_changed(game, status) || status->st_mode != game->status.st_mode ||
        status->st_uid != game->status.st_uid || status->st_gid != game->status.st_gid;
    game->status = *status;
    if (shown_differently)
        game_touch(game);
    game->changes.status |= shown_differently;
}

int game_refresh(Game *game)
{
    const gboolean unloaded = !game->bytes && game->unloaded_numbering;
    if (unloaded && game_file_is_as_known(game))
        return 0;
    const int reread = game->bytes ? 0 : game_read_again(game);
    /* Someone may be working in its directory while the game saves. */
    if (unloaded && reread == EBADMSG)
        return reread;
    if (game->vacant || reread != 0)
        return ESTALE;
    if (unloaded)
        game_load(game);
    struct stat status;
    g_autoptr(GBytes) bytes =
        game_file_read(&game->file, game->bytes, game->format->size_limit + 1, &status);
    const int code = errno;
    if (!bytes && code == ESTALE)
        return ESTALE;
    if (!bytes)
        return set_broken(game, problem_new(0, "cannot read: %s", g_strerror(code)), code);
    take_status(game, &status);
    return g_bytes_equal(bytes, game->bytes) ? set_broken(game, NULL, 0) : take_bytes(game, bytes);
}

int game_require_changeable(Game *game, GError **error)
{
    game_load_to_change(game);
    g_autoptr(GError) trouble = NULL;
    int code = game_refresh(game);
    /* The game may be in the midst of saving. */
    if (code == EBADMSG && game_file_await_writers(&game->file, NULL))
        code = game_refresh(game);
    if (code == ESTALE) {
        fail(error, code, "the game file is gone");
    } else if (code != 0) {
        g_autofree char *line = g_strdup_printf("line %u: ", game->broken->line);
        fail(error, code, "the game file no longer loads: %s%s", game->broken->line ? line : "",
             game->broken->message);
    } else if ((code = game_file_may_write(&game->file)) != 0) {
        fail(error, code, "cannot write the game file: %s",
             code == ESTALE ? SOURCE_GONE : g_strerror(code));
    } else if (!source_may_save(game->file.source, &trouble)) {
        fail(error, code = trouble->code, "cannot write the game file: %s", trouble->message);
    }
    return code;
}

gboolean game_require_description(const Game *game, GError **error)
{
    return !game->format->withdrawn ||
           fail(error, EBUSY, "the game's description is gone; put it back, and try again");
}

int game_may_change(Game *game, const char *path)
{
    g_autoptr(GError) error = NULL;
    const int code = game_require_changeable(game, &error);
    if (error && path)
        refusal_keep_message(game, path, error->message);
    return code;
}

gboolean game_expect_file(Game *game, const Content *content, GError **error)
{
    game_load_to_change(game);
    return game_store_state(game, content, error);
}

void game_take_restored(Game *game, const Document *document)
{
    game_load_to_change(game);
    replace_document(game, document);
    game_refresh(game);
    g_autoptr(GPtrArray) entries = unsaved_active(&game->unsaved);
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        if (entry->absence)
            game_report_change(game, entry->path);
        unsaved_set_absence(&game->unsaved, entry->path, ABSENCE_NONE);
    }
}
