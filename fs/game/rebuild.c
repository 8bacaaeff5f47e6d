/* Git writes a game's records and its description in the order of their names. Where the records
 * came first, they were read by the wrong description, and the file has to be made anew from what
 * the directory shows. */
#include "formats/edit/pack.h"
#include "formats/model/key_names.h"
#include "fs/game/private.h"
#include "fs/source/scratch.h"

static void gather_scratch(Game *game, const Format *format, const char *directory,
                           GPtrArray *edits)
{
    g_autoptr(GPtrArray) names = scratch_list(&game->file, directory);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = path_join(directory, names->pdata[i]);
        g_autofree char *as_directory = g_strconcat(path, "/", NULL);
        g_auto(Fd) fd = address_of(format, path).slot && !game_shows(game, path)
                            ? scratch_open_to_read(&game->file, path)
                            : -1;
        g_autoptr(GBytes) text = fd >= 0 ? fd_read(fd, 0, SCRATCH_SIZE_LIMIT) : NULL;
        if (text)
            g_ptr_array_add(edits, edit_new(path, text, NULL));
        else if (address_of(format, as_directory).slot)
            gather_scratch(game, format, path, edits);
    }
}

/* What was a scratch file is in the game file now. */
static void remove_scratch(Game *game, const GPtrArray *edits, guint first)
{
    for (guint i = first; i < edits->len; i++) {
        const char *path = ((const Edit *)edits->pdata[i])->path;
        g_auto(DirEntry) entry = DIR_ENTRY_INIT;
        g_autofree char *top = g_strndup(path, strcspn(path, "/"));
        if (scratch_locate(&game->file, path, &entry, NULL) &&
            unlinkat(entry.dir, entry.name, 0) == 0)
            scratch_prune(&game->file, top);
    }
}

typedef struct {
    Game *game;
    const Format *format;
    GPtrArray *edits;
    guint shown; /* how many of them are records already, and not scratch files */
} Rebuilding;

/* Returns how many of the first `shown` remain. */
static guint drop_unnamed(const Format *format, GPtrArray *edits, guint shown)
{
    g_autoptr(GHashTable) texts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < edits->len; i++)
        g_hash_table_insert(texts, g_strdup(((Edit *)edits->pdata[i])->path),
                            g_bytes_ref(((Edit *)edits->pdata[i])->text));
    g_autoptr(KeyNames) names = key_names_of_texts(format, texts);
    for (guint i = edits->len; i-- > 0;) {
        if (key_names_find(names, ((const Edit *)edits->pdata[i])->path))
            continue;
        g_ptr_array_remove_index(edits, i);
        shown -= i < shown;
    }
    return shown;
}

static Document *rebuilt(const Document *now, gpointer data)
{
    Rebuilding *job = data;
    g_ptr_array_set_size(job->edits, 0);
    game_gather_texts(job->game, job->format, "", job->edits);
    job->shown = job->edits->len;
    gather_scratch(job->game, job->format, "", job->edits);
    job->shown = drop_unnamed(job->format, job->edits, job->shown);
    return document_build(job->format, job->edits, game_file_name(job->game));
}

gboolean game_rebuild(Game *game, const Format *format)
{
    g_autoptr(GPtrArray) edits = edits_new();
    Rebuilding job = {.game = game, .format = format, .edits = edits};
    if (game_commit(game, &(GameProposal){.revise = rebuilt, .data = &job}, NULL) != 0)
        return FALSE;

    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        text_accept(game, edit->path, edit->text);
    }
    if (game_sync(game, NULL) == 0)
        remove_scratch(game, edits, job.shown);
    return TRUE;
}
