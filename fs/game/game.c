/* A game's life, and what it shows. */
#include "fs/game/private.h"
#include "fs/os/clock.h"

enum {
    STORE_DELAY = G_USEC_PER_SEC / 2,
};

Game *game_new(Source *source, const FoundGame *found, GameHost host)
{
    const Document *probed = found->recognition->document;
    Game *game = g_new0(Game, 1);
    game->file = (GameFile){source, g_strdup(found->path)};
    game->host = host;
    game->format = format_ref(found->recognition->format);
    game->bytes = g_bytes_ref(found->bytes);
    game->status = *found->status;
    game->probed = probed ? document_ref(probed) : NULL;
    game_become_newest(game);
    return game;
}

Game *game_new_from_edits(Source *source, const FoundGame *found,
                          const GameIngredients *ingredients, GameHost host)
{
    Game *game = game_new(source, found, host);
    game->document = g_steal_pointer(&game->probed);
    game_count_loaded(game);
    game_touch(game);
    game->stored_numbering = g_strdup(game->document->numbering);
    for (guint i = 0; i < ingredients->edits->len; i++) {
        const Edit *edit = ingredients->edits->pdata[i];
        text_accept(game, edit->path, edit->text);
    }
    g_autoptr(GList) made = g_hash_table_get_keys(ingredients->directories);
    for (const GList *path = made; path; path = path->next)
        if (document_member(game->document, path->data))
            unsaved_edit(&game->unsaved, path->data)->made = TRUE;
    directories_hide_unmade(game, "");
    step_record_birth(game);
    return game;
}

void game_free(Game *game)
{
    game_leave_set(game);
    finish_memo_clear(&game->memo);
    g_free(game->unloaded_numbering);
    game_changes_clear(&game->changes);
    unsaved_clear(&game->unsaved);
    document_unref(game->document);
    document_unref(game->probed);
    g_clear_pointer(&game->readers, g_ptr_array_unref);
    g_clear_pointer(&game->origins, g_ptr_array_unref);
    format_unref(game->format);
    game_file_clear(&game->file);
    g_bytes_unref(game->bytes);
    problem_free(game->broken);
    g_free(game->stored_numbering);
    g_clear_pointer(&game->digested, g_bytes_unref);
    g_free(game->digest);
    g_free(game->overlay_trouble);
    g_free(game->store_failure);
    g_free(game->sync_failure);
    g_clear_pointer(&game->access_list, g_bytes_unref);
    g_free(game);
}

GameFile *game_file(Game *game)
{
    return &game->file;
}

const Format *game_format(const Game *game)
{
    return game->format;
}

const struct stat *game_status(const Game *game)
{
    return &game->status;
}

const Document *game_document(Game *game)
{
    game_load(game);
    return game->document;
}

guint game_generation(const Game *game)
{
    return game->generation;
}

gboolean game_was_loaded(const Game *game)
{
    return game->document || game->unloaded_numbering;
}

gboolean game_is_broken(const Game *game)
{
    return game->broken != NULL;
}

gboolean game_is_vacant(const Game *game)
{
    return game->vacant;
}

void game_set_path(Game *game, const char *path)
{
    g_free(game->file.path);
    game->file.path = g_strdup(path);
}

gboolean game_shows(Game *game, const char *path)
{
    game_load(game);
    const UnsavedEntry *entry = entry_at(game, path);
    return entry->draft || entry->made ||
           (!entry->absence && document_member(game->document, path));
}

static void list_beyond_document(const Game *game, const char *directory, GPtrArray *paths)
{
    g_autoptr(GPtrArray) entries = unsaved_within(&game->unsaved, directory);
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        const char *name = entry->path + strlen(directory);
        const char *slash = strchr(name, '/');
        if ((entry->draft || entry->made) && *name && (!slash || !slash[1]) &&
            !document_member(game->document, entry->path))
            g_ptr_array_add(paths, g_strdup(entry->path));
    }
}

GPtrArray *game_list(Game *game, const char *directory)
{
    game_load(game);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const Directory *branch = document_directory(game->document, directory);
    /* Records are listed before directories. `rm -r` then removes a needed record first, which
     * holds up the other removals, so that the file is not written for each of them. */
    for (guint turn = 0; branch && turn < 2; turn++) {
        for (guint32 i = 0; i < branch->count; i++) {
            if (member_is_directory(directory_at(branch, i)) != (turn == 1))
                continue;
            g_autofree char *path = address_path(directory, directory_at(branch, i)->address);
            const UnsavedEntry *entry = entry_at(game, path);
            if (!entry->absence || entry->draft)
                g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    list_beyond_document(game, directory, paths);
    return paths;
}

GBytes *game_text(Game *game, const char *path)
{
    game_load(game);
    const UnsavedEntry *entry = entry_at(game, path);
    GBytes *typed = entry->draft ? entry->draft->text : entry->typed;
    if (typed)
        return g_bytes_ref(typed);
    const Record *record = document_record(game->document, path);
    return record ? record_content(record) : g_bytes_new(NULL, 0);
}

void game_gather_texts(Game *game, const Format *only, const char *directory, GPtrArray *edits)
{
    g_autoptr(GPtrArray) paths = game_list(game, directory);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (path_is_directory(path)) {
            game_gather_texts(game, only, path, edits);
        } else if (!only || address_of(only, path).slot) {
            g_autoptr(GBytes) text = game_text(game, path);
            g_ptr_array_add(edits, edit_new(path, text, NULL));
        }
    }
}

gint64 game_draft_time(Game *game, const char *path)
{
    game_load(game);
    const UnsavedEntry *entry = entry_at(game, path);
    return entry->draft ? entry->written : 0;
}

gboolean game_is_removed(Game *game, const char *path)
{
    game_load(game);
    return entry_at(game, path)->absence == ABSENCE_REMOVED;
}

mode_t game_mode(Game *game, const char *path)
{
    game_load(game);
    return entry_at(game, path)->mode;
}

void game_set_mode(Game *game, const char *path, mode_t mode)
{
    game_load_to_change(game);
    if (mode != game_mode(game, path))
        unsaved_edit(&game->unsaved, path)->mode = mode;
}

static void store_now(Game *game)
{
    g_autoptr(GError) error = NULL;
    unsaved_tidy(&game->unsaved, game->document);
    game_touch(game);
    if (!game_store_state(game, NULL, &error))
        game_complain(game, error);
}

gboolean game_store(Game *game)
{
    if (game_overlay_is_behind(game))
        store_now(game);
    return !game->store_failure;
}

void game_put_away(Game *game)
{
    game_use(game);
    step_end(game);
    game_store(game);
}

void game_tick(Game *game, gint64 now)
{

    game_touch(game);
    step_tick(game, now);
    if (now == G_MAXINT64)
        game_put_away(game);
    else if (game->store_due && game->store_due <= now)
        store_now(game);
}

gboolean games_take_changes(GameSet *set, GameChanges *changes)
{
    GPtrArray *touched = set->touched;
    if (touched->len == 0 || set->paused)
        return FALSE;
    Game *game = g_ptr_array_steal_index(touched, touched->len - 1);
    game->touched = FALSE;
    *changes = game->changes;
    game->changes = (GameChanges){0};
    changes->owner = game->host.owner;

    if (game->unsaved.changed && game_overlay_is_behind(game) && !game->store_due)
        game->store_due = clock_now() + STORE_DELAY;
    changes->due = MIN(step_due(game), game->store_due ? game->store_due : G_MAXINT64);
    if (changes->due == G_MAXINT64 && !game->store_failure)
        changes->due = 0;
    return TRUE;
}

void game_changes_clear(GameChanges *changes)
{
    g_clear_pointer(&changes->paths, g_ptr_array_unref);
}
