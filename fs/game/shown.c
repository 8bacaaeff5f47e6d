/* Changes to what a game shows, which leave its file alone. */
#include "formats/model/typing.h"
#include "fs/game/private.h"
#include "fs/game/views.h"

void game_touch(Game *game)
{
    game_use(game);
    if (!game->touched)
        g_ptr_array_add(game->host.set->touched, game);
    game->touched = TRUE;
}

void game_report_change(Game *game, const char *path)
{
    if (!game->changes.paths)
        game->changes.paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(game->changes.paths, g_strdup(path));
}

gboolean path_is_view(const char *path)
{
    return g_str_has_prefix(path, VIEWS_NAME "/") || strstr(path, "/" VIEWS_NAME "/");
}

const char *game_file_name(const Game *game)
{
    const char *slash = strrchr(game->file.path, '/');
    return slash ? slash + 1 : game->file.path;
}

int game_complain(const Game *game, const GError *error)
{
    g_message("%s: %s", game->file.path, error->message);
    return error->code;
}

const UnsavedEntry *entry_at(const Game *game, const char *path)
{
    return unsaved_at(&game->unsaved, path);
}

void draft_keep(Game *game, const Edit *edit, gboolean retry)
{
    Edit *draft = edit_copy(edit);
    edit_take_outcome(draft, edit);
    unsaved_set_typed(&game->unsaved, draft->path, NULL);
    unsaved_set_draft(&game->unsaved, draft->path, draft, retry);
    parents_show(game, draft->path);
}

GPtrArray *drafts_within(const Game *game, const char *path)
{
    g_autoptr(GPtrArray) entries = unsaved_within(&game->unsaved, path);
    GPtrArray *drafts = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        if (entry->draft)
            g_ptr_array_add(drafts, entry->draft);
    }
    return drafts;
}

void refusal_keep(Game *game, const char *path, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        g_message("%s/%s:%u: %s", game->file.path, path, problem->line, problem->message);
    }
    unsaved_set_refusals(&game->unsaved, path, problems);
}

void refusal_keep_message(Game *game, const char *path, const char *message)
{
    g_autoptr(GPtrArray) problems = problems_new();
    g_ptr_array_add(problems, problem_new(1, "%s", message));
    refusal_keep(game, path, problems);
}

gboolean text_accept(Game *game, const char *path, GBytes *text)
{
    const Record *record = document_record(game->document, path);
    g_autoptr(GBytes) standard = record ? record_content(record) : NULL;
    const gboolean same = standard && g_bytes_equal(text, standard);
    const gboolean kept = record && !same && text_shows(bytes_of_gbytes(text), record);
    unsaved_set_typed(&game->unsaved, path, kept ? text : NULL);
    unsaved_set_absence(&game->unsaved, path, ABSENCE_NONE);
    unsaved_set_draft(&game->unsaved, path, NULL, FALSE);
    return same || kept;
}

void parents_show(Game *game, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash && slash[1]; slash = strchr(slash + 1, '/')) {
        g_autofree char *directory = g_strndup(path, (gsize)(slash - path) + 1);
        const UnsavedEntry *entry = entry_at(game, directory);
        const gboolean in_file = document_member(game->document, directory) != NULL;
        if (in_file ? !entry->absence : entry->made)
            continue;
        if (in_file)
            unsaved_set_absence(&game->unsaved, directory, ABSENCE_NONE);
        else
            unsaved_edit(&game->unsaved, directory)->made = TRUE;
        game_report_change(game, directory);
    }
}

static gboolean hide_if_unmade(const char *path, const Member *member, gpointer data)
{
    Game *game = data;
    if (!member_is_directory(member))
        return TRUE;
    if (entry_at(game, path)->made)
        unsaved_edit(&game->unsaved, path)->made = FALSE;
    else if (!member_has_records(member))
        unsaved_set_absence(&game->unsaved, path, ABSENCE_ASIDE);
    return TRUE;
}

void directories_hide_unmade(Game *game, const char *path)
{
    unsaved_edit(&game->unsaved, path)->made = FALSE;
    member_walk(document_member(game->document, path), path, hide_if_unmade, game);
}

char *new_element_around(const Game *game, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *directory = g_strndup(path, (gsize)(slash - path) + 1);
        if (entry_at(game, directory)->made &&
            slot_comes_whole(address_of(game->format, directory).slot))
            return g_steal_pointer(&directory);
    }
    return NULL;
}
