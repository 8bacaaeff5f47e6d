/* The children of a game that names its own fields. A file is scratch until the `fields` beside it
 * names it, and programs copy a directory in any order. So when such a text comes, the scratch
 * files that it names become records. */
#include "formats/edit/apply.h"
#include "formats/edit/finish.h"
#include "formats/model/key_names.h"
#include "fs/game/private.h"
#include "fs/source/scratch.h"

static void adopt_all(KeyTable *table, KeyTable *other)
{
    key_table_adopt(table, other, NULL);
    key_table_free(other);
}

/* It also has the children that a draft has dropped, and those that were removed. */
static KeyTable *table_in_game(const char *directory, gpointer data)
{
    const Game *game = data;
    g_autofree char *path = g_strconcat(directory, FIELDS_NAME, NULL);
    const Edit *draft = entry_at(game, path)->draft;
    const Record *record = document_record(game->document, path);
    GHashTable *departed = game->document->departed;
    KeyTable *table = draft ? key_table_of_text(bytes_of_gbytes(draft->text)) : key_table_new();
    if (!record && table->entries->len == 0) {
        key_table_free(table);
        return NULL;
    }
    if (table->entries->len == 0) {
        key_table_free(table);
        table = key_table_of_record(record);
    }
    if (table->lone)
        return table;
    if (draft && record_value(record, KEYS_KEY))
        adopt_all(table, key_table_of_record(record));
    adopt_all(table, key_table_read(departed ? g_hash_table_lookup(departed, directory) : NULL,
                                    NULL, NULL));
    return table;
}

static gboolean is_known(const Game *game, const char *path)
{
    const UnsavedEntry *entry = entry_at(game, path);
    return entry->draft || entry->made || entry->removed.address.slot ||
           document_member(game->document, path);
}

/* A name that is the game's as a record is so as a directory too, and the other way round. */
static const Slot *find_slot(const Game *game, KeyNames *names, const char *path)
{
    const Slot *slot = address_of(game->format, path).slot;
    if (!slot || is_known(game, path))
        return slot;
    g_autofree char *twin =
        path_is_directory(path) ? g_strndup(path, strlen(path) - 1) : g_strconcat(path, "/", NULL);
    if (is_known(game, twin))
        return slot;
    g_autofree char *parent = path_parent(path);
    return find_slot(game, names, parent) ? key_names_find_last(names, path) : NULL;
}

const Slot *game_slot_at(Game *game, const char *path)
{
    if (!game->format->any_directory)
        return address_of(game->format, path).slot;
    game_load(game);
    g_autoptr(KeyNames) names = key_names_new(game->format, table_in_game, game);
    return find_slot(game, names, path);
}

typedef struct {
    Game *game;
    const Edit *edit; /* the text that is about to be saved, or NULL */
    KeyNames *names;
    GPtrArray *edits;
    GPtrArray *directories; /* their paths, each before those in it */
} ScratchSearch;

static GBytes *read_scratch(Game *game, const char *path, gsize limit)
{
    g_auto(Fd) fd = scratch_open_to_read(&game->file, path);
    return fd >= 0 ? fd_read(fd, 0, limit + 1) : NULL;
}

static KeyTable *table_in_scratch(const char *directory, gpointer data)
{
    const ScratchSearch *search = data;
    g_autofree char *path = g_strconcat(directory, FIELDS_NAME, NULL);
    if (search->edit && g_str_equal(path, search->edit->path))
        return key_table_of_text(bytes_of_gbytes(search->edit->text));
    g_autoptr(GBytes) text =
        game_shows(search->game, path) ? NULL : read_scratch(search->game, path, RECORD_SIZE_LIMIT);
    return text ? key_table_of_text(bytes_of_gbytes(text)) : table_in_game(directory, search->game);
}

static void search_scratch(ScratchSearch *search, const char *directory)
{
    Game *game = search->game;
    g_autofree char *folder = g_strndup(directory, strlen(directory) - (*directory != '\0'));
    g_autoptr(GPtrArray) names = scratch_list(&game->file, folder);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *name = g_strconcat(directory, names->pdata[i], NULL);
        g_autofree char *as_directory = g_strconcat(name, "/", NULL);
        struct stat status;
        if (!scratch_stat(&game->file, name, &status))
            continue;
        if (S_ISDIR(status.st_mode) && game_shows(game, as_directory))
            search_scratch(search, as_directory);
        if (game_shows(game, name) || game_shows(game, as_directory))
            continue;
        const Slot *slot =
            key_names_find_last(search->names, S_ISDIR(status.st_mode) ? as_directory : name);
        g_autoptr(GBytes) text = slot && S_ISREG(status.st_mode)
                                     ? read_scratch(game, name, game->format->size_limit)
                                     : NULL;
        if (text) {
            Edit *edit = edit_new(name, text, NULL);
            edit->stored = TRUE;
            g_ptr_array_add(search->edits, edit);
        } else if (slot && S_ISDIR(status.st_mode)) {
            g_ptr_array_add(search->directories, g_strdup(as_directory));
            search_scratch(search, as_directory);
        }
    }
}

static void remove_scratch(Game *game, const char *path)
{
    g_autofree char *name = g_strndup(path, strlen(path) - (path_is_directory(path) ? 1 : 0));
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    if (scratch_locate(&game->file, name, &entry, NULL))
        unlinkat(entry.dir, entry.name, path_is_directory(path) ? AT_REMOVEDIR : 0);
    game_report_change(game, path);
}

static void remove_found(const ScratchSearch *search)
{
    for (guint i = 0; i < search->edits->len; i++)
        remove_scratch(search->game, ((const Edit *)search->edits->pdata[i])->path);
    for (guint i = search->directories->len; i-- > 0;)
        remove_scratch(search->game, search->directories->pdata[i]);
}

gboolean text_is_sound(const Game *game, const Edit *edit)
{
    g_autoptr(Edit) trial = edit_copy(edit);
    document_judge(game->document, &(GPtrArray){(gpointer *)&trial, 1},
                   &(ApplySetting){.file_name = ""});
    return trial->verdict == VERDICT_ACCEPTED;
}

void children_adopt(Game *game, const Edit *edit)
{
    const Slot *slot = address_of(game->format, edit->path).slot;
    if (!slot->keyed || slot->shape != SHAPE_SINGLE)
        return;
    g_autoptr(GPtrArray) edits = edits_new();
    g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
    ScratchSearch search = {.game = game, .edit = edit, .edits = edits, .directories = directories};
    g_autoptr(KeyNames) names = key_names_new(game->format, table_in_scratch, &search);
    search.names = names;
    g_autofree char *directory = path_parent(edit->path);
    search_scratch(&search, directory);
    if (edits->len + directories->len == 0 || !text_is_sound(game, edit))
        return;
    for (guint i = 0; i < directories->len; i++)
        unsaved_edit(&game->unsaved, directories->pdata[i])->made = TRUE;
    for (guint i = 0; i < edits->len; i++)
        draft_keep(game, edits->pdata[i], TRUE);
    /* Until the drafts are stored, the scratch files are all that would outlast the daemon. */
    g_autoptr(GError) error = NULL;
    if (!game_store_state(game, NULL, &error))
        game_complain(game, error);
    remove_found(&search);
}

/* The records are read as `pack` reads them. */
static Document *of_all_shown(const Document *now, gpointer data)
{
    const ScratchSearch *search = data;
    g_autoptr(GPtrArray) shown = edits_new();
    game_gather_texts(search->game, NULL, "", shown);
    for (guint i = 0; i < shown->len; i++)
        ((Edit *)shown->pdata[i])->stored = TRUE;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, shown, NULL, NULL);
    g_ptr_array_extend(all, search->edits, NULL, NULL);
    g_autoptr(Document) empty = document_new(now->format);
    g_autoptr(Document) meant = document_draft(empty, all, &(ApplySetting){.file_name = ""});
    if (!meant || !document_format(meant))
        return NULL;
    g_auto(Fault) fault = {0};
    return document_finish(NULL, meant, (FinishOptions){.judged = TRUE}, &fault);
}

static gboolean has_anything_waiting(const Game *game)
{
    g_autoptr(GPtrArray) entries = unsaved_active(&game->unsaved);
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        const Member *missing =
            entry->absence ? document_member(game->document, entry->path) : NULL;
        if (entry->draft || (missing && member_has_records(missing)))
            return TRUE;
    }
    return FALSE;
}

void game_hold(Game *game)
{
    game->held =
        game->format->any_directory || game->format->ops->make_slot || game->format->has_versions;
}

void game_release(Game *game)
{
    const gboolean has_names = game->format->any_directory || game->format->ops->make_slot;
    if (game->document && !has_names && game->format->has_versions)
        game_commit(game, &(GameProposal){0}, NULL);
    if (!game->document || !has_names)
        return;
    g_autoptr(GPtrArray) edits = edits_new();
    g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
    ScratchSearch search = {.game = game, .edits = edits, .directories = directories};
    g_autoptr(KeyNames) names = key_names_new(game->format, table_in_scratch, &search);
    search.names = names;
    search_scratch(&search, "");
    if (edits->len == 0 && !has_anything_waiting(game))
        return;
    if (game_commit(game, &(GameProposal){.revise = of_all_shown, .data = &search}, NULL) != 0) {
        game_commit(game, &(GameProposal){0}, NULL);
        return;
    }
    g_autoptr(GPtrArray) drafts = drafts_within(game, "");
    for (guint i = 0; i < drafts->len; i++) {
        g_autoptr(Edit) draft = edit_copy(drafts->pdata[i]);
        if (!text_accept(game, draft->path, draft->text))
            game_report_change(game, draft->path);
    }
    unsaved_tidy(&game->unsaved, game->document);
    if (game_sync(game, NULL) == 0)
        remove_found(&search);
}
