/* A text that comes back to a view. What it changes in the state that it was printed from is
 * carried over to the game as it is now. Before that, two things are undone in memory: what the
 * same descriptor has saved so far, and what the last text with the same token did. */
#include "formats/edit/pack.h"
#include "formats/merge/merge.h"
#include "formats/views/rebase.h"
#include "fs/game/finder_codes.h"
#include "fs/game/origins.h"
#include "fs/game/view.h"
#include "fs/game/views.h"

enum {
    SHORT_TEXT = 8 << 10 /* is judged from its start at each write, so a shell hears of a repeat */
};

struct ViewSaving {
    char *path;
    View view;
    gboolean appends;
    ViewOrigin *opened;
    ViewOrigin *judged; /* by which lines are judged as they are written */
    OriginSave flushed;
    ViewOrigin *origin;   /* of the text that was flushed */
    OriginSave displaced; /* what that had as its last save before */
};

/* One text on its way. */
typedef struct {
    ViewSaving *saving;
    Game *game;
    Rows *rows;
    gboolean is_part; /* the rows are only the latest lines of the text */
    ViewOrigin *origin;
    RowsEdit edit;
    Document *unflushed; /* the game without this descriptor's saves */
    Document *unsaved;   /* and without the token's last save */
} ViewAttempt;

static void attempt_clear(ViewAttempt *attempt)
{
    rows_free(attempt->rows);
    origin_unref(attempt->origin);
    rows_edit_clear(&attempt->edit);
    document_unref(attempt->unflushed);
    document_unref(attempt->unsaved);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ViewAttempt, attempt_clear)

ViewSaving *saving_new(Game *game, const char *path, gboolean appends)
{
    game_load_to_change(game);
    ViewSaving *saving = g_new(ViewSaving, 1);
    *saving = (ViewSaving){.path = g_strdup(path),
                           .view = view_at(path),
                           .appends = appends,
                           .opened = origin_new(game, path)};
    saving->judged = origin_ref(saving->opened);
    return saving;
}

void saving_free(ViewSaving *saving)
{
    g_free(saving->path);
    view_clear(&saving->view);
    origin_unref(saving->opened);
    origin_unref(saving->judged);
    origin_unref(saving->origin);
    origin_save_clear(&saving->flushed);
    origin_save_clear(&saving->displaced);
    g_free(saving);
}

/* `now` without the changes of one save. What others have changed since that save stays, except in
 * the records that it had added. */
static Document *undo(const Game *game, const OriginSave *save, const Document *now)
{
    if (!save->before || save->after == now)
        return document_ref(save->before ? save->before : now);
    g_autoptr(GArray) none = faults_new();
    const MergeOptions aligned = save->generation != game->generation ? MERGE_ALIGN_OURS : 0;
    return document_merge(save->after, now, save->before,
                          MERGE_OURS_WIN | MERGE_REMOVALS_WIN | MERGE_ONCE | aligned, none);
}

/* The descriptor's saves no longer count as the last from their buffer. */
static void withdraw(ViewSaving *saving)
{
    if (saving->origin && saving->origin->last.after == saving->flushed.after)
        origin_save_set(&saving->origin->last, saving->displaced);
    g_clear_pointer(&saving->origin, origin_unref);
    origin_save_clear(&saving->flushed);
}

static const OriginSave *last_save(const ViewAttempt *attempt)
{
    const ViewSaving *saving = attempt->saving;
    const OriginSave *last = &attempt->origin->last;
    return attempt->origin == saving->origin && last->after == saving->flushed.after
               ? &saving->displaced
               : last;
}

static void read_edit(ViewAttempt *attempt, ViewOrigin *fallback, TextState state)
{
    const ViewSaving *saving = attempt->saving;
    Rows *rows = attempt->rows;
    if (rows->problems->len > 0)
        return;
    const Member *shown = view_member(&saving->view, attempt->game->document);
    attempt->origin = rows->token ? origin_find(attempt->game, saving->path, shown, rows->token)
                                  : origin_ref(fallback);
    if (!attempt->origin || saving->opened->base->format != attempt->game->format) {
        rows_fail(rows, MAX(rows->token_line, 1),
                  "savefs does not know the state that this text was made from; reload the view, "
                  "or remove the " TOKEN_NAME " to save every value as it stands here");
        return;
    }
    const RowsEditOptions intent = {.directory = saving->view.directory,
                                    .file_name = game_file_name(attempt->game),
                                    .removes = rows->token != NULL,
                                    .state = state,
                                    .complete = rows->token && !saving->view.list,
                                    .last_wins = saving->appends || attempt->is_part};
    attempt->edit = rows_edit_read(rows, attempt->origin->base, &intent);
}

static Document *rebase(const Document *now, gpointer data)
{
    ViewAttempt *attempt = data;
    const Game *game = attempt->game;
    if (!attempt->origin)
        read_edit(attempt, attempt->saving->opened, TEXT_FINISHED);
    if (!attempt->origin || !attempt->edit.document)
        return NULL;
    document_unref(attempt->unflushed);
    document_unref(attempt->unsaved);
    attempt->unflushed = undo(game, &attempt->saving->flushed, now);
    attempt->unsaved = undo(game, last_save(attempt), attempt->unflushed);
    const ViewOrigin *origin = attempt->origin;
    g_autoptr(Document) result =
        rows_edit_rebase(&attempt->edit, origin->base, attempt->unsaved,
                         origin->generation != game->generation, attempt->rows);
    const gboolean same = result && g_bytes_equal(result->bytes, now->bytes) &&
                          member_equal(&result->root, &now->root, TRUE);
    return same ? document_ref(now) : g_steal_pointer(&result);
}

static void note_omissions(const ViewAttempt *attempt)
{
    const Rows *rows = attempt->rows;
    const GPtrArray *left_out = attempt->edit.left_out;
    g_autoptr(GPtrArray) notes = problems_copy(rows->warnings);
    g_autofree char *list = left_out->len > 0 ? build_list_lacking(left_out) : NULL;
    if (list && rows->token)
        g_ptr_array_add(
            notes,
            problem_new(
                0, "removed, since the text no longer had %s: %s; \"savefs undo\" takes that back",
                left_out->len == 1 ? "it" : "them", list));
    else if (list && rows->lost_token)
        g_ptr_array_add(notes,
                        problem_new(0, "not removed, since no row had a " TOKEN_NAME ": %s", list));
    unsaved_set_omissions(&attempt->game->unsaved, attempt->saving->path,
                          notes->len > 0 ? notes : NULL);
}

static void accept(const ViewAttempt *attempt)
{
    ViewSaving *saving = attempt->saving;
    Game *game = attempt->game;
    withdraw(saving);
    saving->origin = origin_ref(attempt->origin);
    origin_save_set(&saving->displaced, attempt->origin->last);
    origin_save_set(&saving->flushed,
                    (OriginSave){attempt->unflushed, game->document, game->generation});
    origin_save_set(&attempt->origin->last,
                    (OriginSave){attempt->unsaved, game->document, game->generation});
    if (attempt->unsaved == game->document)
        origin_save_clear(&attempt->origin->last);
    for (guint i = 0; i < attempt->edit.edits->len; i++)
        doubts_take(game, attempt->edit.edits->pdata[i], attempt->origin->base);
    note_omissions(attempt);
    /* LibreOffice writes the old text back when a save is refused. The reason must outlast that. */
    if (attempt->unflushed != game->document)
        unsaved_set_refusals(&game->unsaved, saving->path, NULL);
    game_drop_view_draft(game, saving->path);
}

/* On failure, the rows have the reasons. */
static int save(ViewAttempt *attempt, GBytes *text)
{
    const View *view = &attempt->saving->view;
    g_autoptr(GError) error = NULL;
    attempt->rows = form_parse(view->form, bytes_of_gbytes(text), view->list);
    g_autoptr(Document) before = document_ref(game_document(attempt->game));
    int code = game_revise(attempt->game, rebase, attempt, &error);
    if (code == 0 &&
        !game_set_finder_codes_of_rows(attempt->game, before, attempt->rows, NULL, &error))
        code = error->code;
    if (error)
        rows_fail(attempt->rows, 1, "%s", error->message);
    if (code == 0)
        accept(attempt);
    return code;
}

static Document *take_back(const Document *now, gpointer data)
{
    const ViewAttempt *attempt = data;
    g_autoptr(Document) undone = undo(attempt->game, &attempt->saving->flushed, now);
    g_auto(Fault) fault = {0};
    if (undone->bytes)
        return g_steal_pointer(&undone);
    return document_finish(NULL, undone, (FinishOptions){0}, &fault);
}

static void refuse(const ViewAttempt *attempt, GBytes *text)
{
    ViewSaving *saving = attempt->saving;
    Game *game = attempt->game;
    Rows *rows = attempt->rows;
    if (saving->flushed.before && saving->flushed.before->format == game->format &&
        !rows->incomplete) {
        if (game_revise(game, take_back, (ViewAttempt *)attempt, NULL) == 0) {
            withdraw(saving);
            unsaved_set_omissions(&game->unsaved, saving->path, NULL);
        } else {
            rows_fail(rows, 1, "the start of this text was saved, and could not be undone");
        }
    }
    if (!rows->incomplete)
        refusal_keep(game, saving->path, rows->problems);
    Edit *draft = edit_new(saving->path, text, NULL);
    edit_take_outcome(draft, &(Edit){.problems = rows->problems});
    unsaved_set_idle(&game->unsaved, saving->path, draft);
    game_report_change(game, saving->path);
}

int saving_flush(ViewSaving *saving, Game *game, GBytes *text)
{
    game_load_to_change(game);
    g_auto(ViewAttempt) attempt = {saving, game};
    const int code = save(&attempt, text);
    if (code != 0)
        refuse(&attempt, text);
    return code;
}

void saving_give_up(ViewSaving *saving, Game *game, GBytes *text, const char *why)
{
    game_load_to_change(game);
    g_auto(ViewAttempt) attempt = {saving, game, rows_new()};
    rows_fail(attempt.rows, 1, "%s", why);
    refuse(&attempt, text);
}

int saving_judge(ViewSaving *saving, Game *game, Bytes text, gsize from)
{
    if (saving->view.form != FORM_TEXT || bytes_are_utf16(text))
        return 0;
    game_load_to_change(game);
    if (text.length <= SHORT_TEXT && !saving->appends)
        from = 0;
    g_auto(ViewAttempt) attempt = {
        .saving = saving,
        .game = game,
        .rows = form_parse(FORM_TEXT, (Bytes){text.data + from, text.length - from}, NULL),
        .is_part = from > 0};
    read_edit(&attempt, saving->judged, TEXT_UNFINISHED);
    const GPtrArray *problems = attempt.rows->problems;
    if (problems->len == 0) {
        origin_unref(saving->judged);
        saving->judged = g_steal_pointer(&attempt.origin);
        return 0;
    }
    guint32 lines = 0;
    for (gsize at = 0; at < from; at++)
        lines += text.data[at] == '\n' || (text.data[at] == '\r' && text.data[at + 1] != '\n');
    for (guint i = 0; i < problems->len; i++)
        ((Problem *)problems->pdata[i])->line += lines;
    g_autoptr(GBytes) draft = g_bytes_new(text.data, text.length);
    refuse(&attempt, draft);
    return EBADMSG;
}

int game_put_view(Game *game, const char *path, GBytes *text)
{
    g_autoptr(ViewSaving) saving = saving_new(game, path, FALSE);
    g_auto(ViewAttempt) attempt = {saving, game};
    const int code = save(&attempt, text);
    if (code != 0)
        refusal_keep(game, path, attempt.rows->problems);
    return code;
}
