/* What a game directory shows that is not in its file: drafts, missing records, and notes. */
#include "fs/tree/game.h"

void draft_free(Draft *draft)
{
    edit_free(draft->edit);
    g_free(draft);
}

Draft *game_draft(const Game *game, RecordId id)
{
    return g_hash_table_lookup(game->drafts, record_id_key(id));
}

void game_keep_draft(Node *node, const Edit *edit, gboolean retry)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){edit_new(edit->id, edit->text, edit->base), retry};
    draft->edit->recreated = edit->recreated;
    edit_take_outcome(draft->edit, edit);
    text_set(node, text_of_bytes(edit->text));
    g_hash_table_insert(node->game->drafts, record_id_key(edit->id), draft);
    game_remember_later(node->game);
}

void game_keep_unjudged(Node *node, GBytes *text, const char *why)
{
    g_autoptr(Edit) edit = edit_new(node_record_id(node), text, NULL);
    g_ptr_array_add(edit->problems, problem_new(1, "%s", why));
    game_keep_draft(node, edit, FALSE);
}

void game_keep_blank(Node *node)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    game_keep_unjudged(node, nothing, "the file is empty; a new record needs every key");
}

Absence game_absence(const Game *game, RecordId id)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(game->absences, record_id_key(id)));
}

Absence game_absence_after_removal(const Game *game, RecordId id)
{
    const Absence absence = game_absence(game, id);
    return absence || !document_find(game->document, id) ? absence : ABSENCE_REMOVED;
}

void game_set_absence(Game *game, RecordId id, Absence absence)
{
    if (absence == ABSENCE_NONE)
        g_hash_table_remove(game->absences, record_id_key(id));
    else
        g_hash_table_insert(game->absences, record_id_key(id), GINT_TO_POINTER(absence));
}

void game_note(Game *game, RecordId id, const GPtrArray *problems)
{
    g_autofree char *path = game_path_of(game, id);
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        g_message("%s:%u: %s", path, problem->line, problem->message);
    }
    g_hash_table_insert(game->notes, record_id_key(id), problems_copy(problems));
    game_remember_later(game);
}

void game_note_message(Game *game, RecordId id, const char *message)
{
    g_autoptr(GPtrArray) problems = problems_new();
    g_ptr_array_add(problems, problem_new(1, "%s", message));
    game_note(game, id, problems);
}

static GArray *ids_within(const Game *game, GHashTable *table, const char *within)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(RecordId));
    g_autoptr(GList) keys = g_hash_table_get_keys(table);
    for (const GList *key = keys; key; key = key->next) {
        const RecordId id = record_id_of_key(game->format, key->data);
        g_autofree char *path = record_id_path(id);
        if (path_below(within, path))
            g_array_append_val(ids, id);
    }
    return ids;
}

void game_revert_record(Game *game, RecordId id)
{
    Node *node = game_node(game, id);
    g_hash_table_remove(game->drafts, record_id_key(id));
    if (document_find(game->document, id)) {
        node = game_show(game, id);
        g_clear_pointer(&node->text, g_byte_array_unref);
        text_changed(node);
    } else if (node) {
        node_touch(node->parent);
        node_vanish(node);
    }
    game_remember_later(game);
}

int game_revert(Game *game, const char *within)
{
    game_load(game);
    g_autoptr(GArray) drafts = ids_within(game, game->drafts, within);
    g_autoptr(GArray) notes = ids_within(game, game->notes, within);
    g_autoptr(GArray) absences = ids_within(game, game->absences, within);
    g_array_append_vals(drafts, absences->data, absences->len);
    for (guint i = 0; i < drafts->len; i++)
        game_revert_record(game, g_array_index(drafts, RecordId, i));
    for (guint i = 0; i < notes->len; i++)
        g_hash_table_remove(game->notes, record_id_key(g_array_index(notes, RecordId, i)));
    if (notes->len > 0)
        game_remember_later(game);
    /* Removals elsewhere may have waited for a record that is now back. */
    const gboolean freed = absences->len > 0 && g_hash_table_size(game->absences) > 0;
    return freed ? game_settle(game, (RecordId){NULL, 0}) : 0;
}
