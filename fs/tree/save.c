/* From texts to the game file. Every change takes one path: look at the file, work out a Change
 * from the absences and drafts, settle it, write the result, and let the nodes follow. */
#include "formats/settle.h"
#include "fs/tree/game.h"

enum {
    MOST_ATTEMPTS = 20
}; /* at a file that another program keeps changing */

static gboolean is_edited(const Edit *edit, RecordId id)
{
    return edit && record_id_key(edit->id) == record_id_key(id);
}

static RecordId missing_anchor(const Game *game, const Edit *edit)
{
    for (guint k = 0; k < game->format->n_kinds; k++) {
        const RecordId id = {game->format->kinds[k], 0};
        if (id.kind->shape == SHAPE_SINGLE && game_absence(game, id) && !is_edited(edit, id))
            return id;
    }
    return (RecordId){NULL, 0};
}

RecordId game_missing_anchor(const Game *game)
{
    return missing_anchor(game, NULL);
}

static gboolean is_to_go(const Game *game, const Edit *edit, RecordId id)
{
    return game_absence(game, id) == ABSENCE_REMOVED && !is_edited(edit, id);
}

static void plan_removals(const Game *game, Change *change)
{
    g_autoptr(GList) keys = g_hash_table_get_keys(game->absences);
    for (const GList *key = keys; key; key = key->next) {
        const RecordId id = record_id_of_key(game->format, key->data);
        if (is_to_go(game, change->edit, id))
            g_array_append_val(change->removals, id);
    }
}

/* A stack has no gaps, so its records return together; those still to go then go again. */
static void plan_returns(const Game *game, gboolean all, Change *change)
{
    gboolean stack_returns[MAX_KINDS] = {FALSE};
    g_autoptr(GList) records = g_hash_table_get_values(game->removed);
    for (const GList *link = records; link; link = link->next) {
        const Record *record = link->data;
        stack_returns[record->kind->index] |=
            record->kind->shape == SHAPE_STACK && !is_to_go(game, change->edit, record_id(record));
    }
    for (const GList *link = records; link; link = link->next) {
        Record *record = link->data;
        if (all || stack_returns[record->kind->index] ||
            !is_to_go(game, change->edit, record_id(record)))
            g_ptr_array_add(change->returning, record);
    }
}

/* The drafts go in as copies, so that an attempt that is thrown away leaves no trace on them. */
static void plan_retries(const Game *game, Change *change)
{
    const RecordId format = record_id(document_format(game->document));
    const Draft *format_draft = game_draft(game, format);
    const gboolean format_moves =
        is_edited(change->edit, format) || (format_draft && format_draft->retry);
    g_autoptr(GList) drafts = g_hash_table_get_values(game->drafts);
    for (const GList *link = drafts; link; link = link->next) {
        const Draft *draft = link->data;
        const Edit *edit = draft->edit;
        if (!draft->retry || is_edited(change->edit, edit->id) ||
            is_to_go(game, change->edit, edit->id) ||
            (edit->verdict == VERDICT_ODD && !format_moves))
            continue;
        Edit *copy = edit_new(edit->id, edit->text, edit->base);
        copy->recreated = edit->recreated;
        g_ptr_array_add(change->waiting, copy);
    }
}

static void change_clear(Change *change)
{
    g_clear_pointer(&change->returning, g_ptr_array_unref);
    g_clear_pointer(&change->waiting, g_ptr_array_unref);
    g_clear_pointer(&change->removals, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Change, change_clear)

static Document *plan(const Game *game, Edit *edit, Change *change)
{
    *change =
        (Change){g_ptr_array_new(), edit, g_ptr_array_new_with_free_func((GDestroyNotify)edit_free),
                 g_array_new(FALSE, FALSE, sizeof(RecordId))};
    const gboolean held_up = missing_anchor(game, edit).kind != NULL;
    if (!held_up)
        plan_removals(game, change);
    plan_returns(game, held_up, change);
    plan_retries(game, change);
    const Setting setting = {game->node->name, game->node->tree->options.guesses, GUIDANCE_NONE};
    return document_settle(game->document, change, &setting);
}

static void follow_difference(const Record *before, const Record *after, gpointer data)
{
    Game *game = data;
    const RecordId id = record_id(after ? after : before);
    g_hash_table_remove(game->notes, record_id_key(id));
    if (after)
        g_hash_table_remove(game->removed, record_id_key(id));
    else
        g_hash_table_insert(game->removed, record_id_key(id), record_ref(before));
}

/* Lets a node show the text that was just accepted for it. */
static void accept_text(Node *node, const Edit *edit)
{
    Game *game = node->game;
    text_set(node, text_of_bytes(edit->text));
    g_hash_table_remove(game->drafts, record_id_key(edit->id));
    game_set_absence(game, edit->id, ABSENCE_NONE);
    text_conform(node, document_find(game->document, edit->id));
}

static void adopt(Game *game, const Document *document, const Change *change)
{
    g_autoptr(Document) before = game->document;
    game->document = document_ref(document);
    if (document != before)
        document_compare(before, document, follow_difference, game);
    for (guint i = 0; i < change->waiting->len; i++) {
        const Edit *edit = change->waiting->pdata[i];
        Draft *draft = game_draft(game, edit->id);
        if (edit->verdict == VERDICT_ACCEPTED) {
            accept_text(game_node(game, edit->id), edit);
        } else {
            edit_take_outcome(draft->edit, edit);
            draft->retry = edit->verdict != VERDICT_WRONG;
        }
    }
    game_remember_later(game);
}

typedef enum {
    UNLESS_REFUSED, /* a refused edit changes nothing at all */
    REGARDLESS,
} Proviso;

/* Returns an errno if the file could not be changed, and leaves a note on `id` then. Otherwise the
 * edit, if there is one, has its verdict. */
static int commit(Game *game, RecordId id, Edit *edit, Proviso proviso)
{
    g_autoptr(GError) error = NULL;
    for (guint attempt = 0; attempt < MOST_ATTEMPTS && (!error || error->code == EAGAIN);
         attempt++) {
        g_clear_error(&error);
        const int code = game_may_change(game, id);
        if (code != 0)
            return code;
        g_auto(Change) change = {0};
        g_autoptr(Document) document = plan(game, edit, &change);
        if (edit && edit->verdict != VERDICT_ACCEPTED && proviso == UNLESS_REFUSED)
            return 0;
        if (document == game->document || game_write(game, document, &error)) {
            adopt(game, document, &change);
            return 0;
        }
    }
    g_prefix_error(&error, "not saved: ");
    if (id.kind)
        game_note_message(game, id, error->message);
    else
        node_complain(game->node, error);
    return error->code == EAGAIN ? EBUSY : error->code;
}

int game_settle(Game *game, RecordId cause)
{
    /* The bulk of an `rm -r`, which must not cost a look at the file each. */
    const gboolean is_anchor = cause.kind && cause.kind->shape == SHAPE_SINGLE;
    if (!is_anchor && game_missing_anchor(game).kind && g_hash_table_size(game->removed) == 0) {
        game_remember_later(game);
        return 0;
    }
    return commit(game, cause, NULL, REGARDLESS);
}

int game_offer(Game *game, Edit *edit)
{
    const int code = commit(game, edit->id, edit, UNLESS_REFUSED);
    if (code != 0 || edit->verdict == VERDICT_ACCEPTED)
        return code;
    game_note(game, edit->id, edit->problems);
    return EBADMSG;
}

/* Whether a refused text may yet turn out right, as far as is known. */
static gboolean waits(const Game *game, const Edit *edit)
{
    const RecordId format = record_id(document_format(game->document));
    const gboolean format_pending =
        !is_edited(edit, format) && (game_absence(game, format) || game_draft(game, format));
    return edit->verdict == VERDICT_WAITS || (edit->verdict != VERDICT_WRONG && format_pending);
}

/* A record whose name holds text again is not to be removed, whatever becomes of the text. */
static void keep_refused(Node *node, const Edit *edit, gboolean retry)
{
    if (game_absence(node->game, edit->id) == ABSENCE_REMOVED)
        game_set_absence(node->game, edit->id, ABSENCE_NONE);
    game_keep_draft(node, edit, retry);
}

int game_submit(Node *node, Edit *edit, Arrival arrival)
{
    Game *game = node->game;
    const int code = commit(game, edit->id, edit, REGARDLESS);
    if (!node->parent) /* the look at the file found the record removed by another program */
        node = game_show(game, edit->id);
    if (code != 0) {
        g_ptr_array_unref(edit->problems);
        edit->problems = problems_copy(g_hash_table_lookup(game->notes, record_id_key(edit->id)));
        keep_refused(node, edit, FALSE);
        return code;
    }
    if (edit->verdict == VERDICT_ACCEPTED) {
        accept_text(node, edit);
        return 0;
    }
    const gboolean patient = arrival == ARRIVAL_EXCLUSIVE && waits(game, edit);
    keep_refused(node, edit, edit->verdict != VERDICT_WRONG);
    if (patient)
        return 0;
    game_note(game, edit->id, edit->problems);
    return EBADMSG;
}

gboolean game_would_accept(const Game *game, Edit *edit)
{
    g_auto(Change) change = {0};
    document_unref(plan(game, edit, &change));
    return edit->verdict == VERDICT_ACCEPTED;
}

void game_refuse(Node *node, const Edit *edit)
{
    Game *game = node->game;
    keep_refused(node, edit, FALSE);
    if (g_hash_table_size(game->removed) > 0)
        game_settle(game, edit->id); /* a value that was removed in this step comes back */
    game_draft(game, edit->id)->retry = edit->verdict != VERDICT_WRONG;
    game_note(game, edit->id, edit->problems);
}
