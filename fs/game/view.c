/* Which views there are, and what they show. */
#include "fs/game/view.h"

#include "formats/print/plot.h"
#include "formats/print/stage.h"
#include "fs/game/origins.h"
#include "fs/game/views.h"

#define WHOLE_NAME "all"

/* By Form. */
static const char *const SUFFIXES[] = {".txt", ".json", ".csv", ".tmx"};

View view_at(const char *path)
{
    g_autofree char *folder = path_parent(path);
    const char *name = path + strlen(folder);
    View view = {path_parent(folder), FORM_TEXT};
    while (view.form < FORM_TMX && !g_str_has_suffix(name, SUFFIXES[view.form]))
        view.form++;
    view.list = view.form >= FORM_CSV ? g_strndup(name, strcspn(name, ".")) : NULL;
    return view;
}

const Member *view_member(const View *view, const Document *document)
{
    g_autofree char *path = g_strconcat(view->directory, view->list, "/", NULL);
    return document_member(document, path);
}

void view_clear(View *view)
{
    g_free(view->directory);
    g_free(view->list);
}

GPtrArray *game_view_names(Game *game, const char *directory)
{
    game_load(game);
    const Member *own = document_member(game->document, directory);
    if (!own || (*directory && member_is_list(own)))
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (Form form = FORM_TEXT; form <= FORM_JSON; form++)
        g_ptr_array_add(names, g_strconcat(WHOLE_NAME, SUFFIXES[form], NULL));
    g_autoptr(GPtrArray) lists = directory_lists(game->document, directory);
    for (guint i = 0; i < lists->len; i++) {
        g_ptr_array_add(names, g_strconcat(lists->pdata[i], SUFFIXES[FORM_CSV], NULL));
        if (list_is_placed(slot_child(own->address.slot, lists->pdata[i], SLOT_DIRECTORY)))
            g_ptr_array_add(names, g_strconcat(lists->pdata[i], SUFFIXES[FORM_TMX], NULL));
    }
    if (plot_directory(game->document, directory, "", NULL, NULL))
        g_ptr_array_add(names, g_strdup(PICTURE_VIEW_NAME));
    return names;
}

/* The way from a view to the picture beside its game file. */
static char *background_from(const Game *game, const char *path)
{
    GString *way = g_string_new("../");
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        g_string_append(way, "../");
    return g_string_free(g_string_append(way, document_background(game->document)), FALSE);
}

static GBytes *print_view(Game *game, const char *path, GBytes *background, gboolean for_reader)
{
    game_load(game);
    const Edit *draft = entry_at(game, path)->idle;
    if (draft)
        return g_bytes_ref(draft->text);
    g_auto(View) view = view_at(path);
    GString *text = g_string_new(NULL);
    if (g_str_has_suffix(path, "/" PICTURE_VIEW_NAME)) {
        plot_directory(game->document, view.directory, game_file_name(game),
                       &(Surroundings){NULL, background}, text);
    } else if (document_directory(game->document, view.directory)) {
        g_autofree char *way = background ? background_from(game, path) : NULL;
        g_autofree char *complaint = NULL; /* if the list has just gone */
        g_autofree char *token = for_reader
                                     ? origin_issue(game, path, view_member(&view, game->document))
                                     : g_strdup(BLANK_TOKEN);
        const FormPage page = {game->document, view.directory, NULL, token, way};
        form_print(view.form, &page, 1, view.list, text, &complaint);
    }
    return g_string_free_to_bytes(text);
}

GBytes *game_view_text(Game *game, const char *path, GBytes *background)
{
    return print_view(game, path, background, TRUE);
}

GBytes *game_view_sample(Game *game, const char *path, GBytes *background)
{
    return print_view(game, path, background, FALSE);
}

void game_drop_view_draft(Game *game, const char *path)
{
    game_load_to_change(game);
    if (entry_at(game, path)->idle)
        game_report_change(game, path);
    unsaved_set_idle(&game->unsaved, path, NULL);
}
