/* Every change goes the same way: read the file again, make the next document, write that, and
 * bring what is unsaved up to date. */
#include "formats/merge/references.h"
#include "fs/game/finder_codes.h"
#include "fs/game/private.h"
#include "fs/os/disk.h"
#include "fs/state/budget.h"

typedef struct {
    Game *game;
    GHashTable *written; /* the set of paths whose own text was accepted */
} Adoption;

static void take_difference(const char *path, const Member *before, const Member *after,
                            gpointer data)
{
    const Adoption *adoption = data;
    Game *game = adoption->game;
    Unsaved *unsaved = &game->unsaved;
    unsaved_set_refusals(unsaved, path, NULL);
    unsaved_set_typed(unsaved, path, NULL);
    if (after) {
        unsaved_set_removed(unsaved, path, NULL);
        /* What has come back has its own removals still to do. */
        g_autoptr(GPtrArray) within = unsaved_within(unsaved, path);
        for (guint i = 0; i < within->len; i++)
            unsaved_edit(unsaved, ((const UnsavedEntry *)within->pdata[i])->path);
    } else if (entry_at(game, path)->absence) {
        unsaved_set_removed(unsaved, path, before);
    }
    const UnsavedEntry *entry = entry_at(game, path);
    if (after && entry->made)
        directories_hide_unmade(game, path);
    if (!g_hash_table_contains(adoption->written, path) && !entry->absence && !entry->draft)
        game_report_change(game, path);
}

static void take_retry(Game *game, const Edit *edit)
{
    if (edit->verdict == VERDICT_ACCEPTED) {
        if (!text_accept(game, edit->path, edit->text))
            game_report_change(game, edit->path);
        return;
    }
    UnsavedEntry *entry = unsaved_edit(&game->unsaved, edit->path);
    g_autofree char *element = new_element_around(game, edit->path);
    /* A draft that was not reached keeps the reason that it had. */
    if (edit->problems->len > 0 || element)
        edit_take_outcome(entry->draft, edit);
    entry->retry = edit->verdict != VERDICT_WRONG;
}

/* Takes a document that plan_change has made. */
static void adopt(Game *game, const Document *document, const RetryChange *change)
{
    g_autoptr(Document) before = game->document;
    game->document = document_ref(document);
    game->changes.views |= document != before;

    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    for (guint i = 0; i < change->waiting->len; i++)
        g_ptr_array_extend(edits, change->waiting->pdata[i], NULL, NULL);
    const guint retried = edits->len;
    if (change->edits)
        g_ptr_array_extend(edits, (GPtrArray *)change->edits, NULL, NULL);
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        if (edit->verdict == VERDICT_ACCEPTED) {
            g_hash_table_add(written, edit->path);
            doubts_take(game, edit, before);
        }
    }
    document_compare(before, document, take_difference, &(Adoption){game, written});
    for (guint i = 0; i < retried; i++)
        take_retry(game, edits->pdata[i]);
}

static void forget_if_gone(const char *path, const Member *before, const Member *after,
                           gpointer game)
{
    if (!after)
        game_forget_readings(game, path);
}

/* A user's change keeps the numbers of elements, unless the game's rules have moved some up. */
static void update_readings(Game *game, const Document *before)
{
    if (!game->readers || before == game->document)
        return;
    if (references_have_moved(before, game->document))
        readings_follow(game, before);
    else
        document_compare(before, game->document, forget_if_gone, game);
}

static int commit_once(Game *game, const GameProposal *proposal, GError **error)
{
    if (proposal->edit && !readings_admit(game, proposal->edit))
        return 0;
    g_auto(RetryChange) change = {0};
    const GPtrArray alone = {(gpointer *)&proposal->edit, 1};
    g_autoptr(Document) document = proposal->revise
                                       ? proposal->revise(game->document, proposal->data)
                                       : plan_change(game, proposal->edit ? &alone : NULL, &change);
    if (!document)
        return EBADMSG;
    if (proposal->all_or_nothing && proposal->edit->verdict != VERDICT_ACCEPTED)
        return 0;
    const Edit *edit = proposal->edit;
    if ((edit && edit->verdict == VERDICT_ACCEPTED && edit_is_of_format(edit) &&
         !game_set_finder_codes(game, document, bytes_of_gbytes(edit->text), error)) ||
        (document != game->document && !step_write(game, document, error)))
        return (*error)->code;
    g_autoptr(Document) before = document_ref(game->document);
    if (!proposal->revise)
        adopt(game, document, &change);
    else if (document != game->document)
        game_take_document(game, document);
    update_readings(game, before);
    if (edit)
        readings_take_verdict(game, edit);
    if (proposal->revise ||
        (edit && edit->verdict == VERDICT_ACCEPTED && !edit->recreated && !edit->stored))
        unsaved_forget_removals(&game->unsaved, game->document);
    unsaved_tidy(&game->unsaved, game->document);
    return 0;
}

static int commit_with_retries(Game *game, const GameProposal *proposal, GError **error)
{
    if (proposal->edit && !proposal->edit->stored && !game_require_description(game, error))
        return EBUSY;
    for (guint attempt = 1;; attempt++) {
        int code = game_require_changeable(game, error);
        if (code != 0 || (code = commit_once(game, proposal, error)) == 0 || !*error)
            return code;
        const gboolean may_pass =
            code == EAGAIN || (errno_is_full(code) && budget_make_room(game->file.source->state));
        if (!may_pass || attempt == MOST_WRITE_ATTEMPTS) {
            g_prefix_error(error, "not saved: ");
            return code == EAGAIN ? EBUSY : code;
        }
        g_clear_error(error);
    }
}

int game_commit(Game *game, const GameProposal *proposal, GError **error)
{
    game_load_to_change(game);
    g_autoptr(GError) failure = NULL;
    const int code = commit_with_retries(game, proposal, &failure);
    finish_memo_clear(&game->memo);
    if (failure && error)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (failure && proposal->noted_at)
        refusal_keep_message(game, proposal->noted_at, failure->message);
    else if (failure)
        game_complain(game, failure);
    return code;
}

int game_revise(Game *game, ReviseFunc func, gpointer data, GError **error)
{
    if (!game_require_description(game, error))
        return EBUSY;
    return game_commit(game, &(GameProposal){.revise = func, .data = data}, error);
}
