/* Between a game and its stored view. A view is never trusted: each entry must fit the file as it
 * is now, or it is dropped. */
#include "formats/outline.h"
#include "fs/tree/game.h"

Document *game_recall_document(Game *game, View **view, gboolean *known)
{
    const Tree *tree = game->node->tree;
    g_autofree char *path = node_path(game->node);
    g_autoptr(GError) error = NULL;
    *view = tree->options.memory == MEMORY_NONE ? NULL : view_load(tree->state, path, &error);
    if (error) {
        game->view_trouble =
            g_strconcat(error->message,
                        "; the game file is whole, but drafts and gaps in numbers are lost", NULL);
        g_message("%s: %s", path, game->view_trouble);
    }
    const char *outline = *view ? view_outline_for(*view, game->bytes, known) : NULL;
    game->stored_outline = *view ? g_strdup((*view)->current.outline) : NULL;
    g_autoptr(Problem) damage = NULL;
    Document *document =
        document_load(game->format, game->bytes, tree->options.guesses, outline, &damage);
    g_assert(document); /* these bytes were probed */
    return document;
}

/* The node at a path of the view, made if need be; NULL if nothing could have that path. */
static Node *recall_node(Game *game, const char *path)
{
    const char *name = NULL;
    g_autofree char *above = path_split(path, &name);
    const Kind *group = format_kind(game->format, above);
    const Kind *own = *above ? NULL : format_kind(game->format, name);
    if ((*above && (!group || group->shape == SHAPE_SINGLE)) ||
        (own && own->shape != SHAPE_SINGLE) || !*name || g_str_equal(name, ".") ||
        g_str_equal(name, "..") || strlen(name) > NAME_MAX)
        return NULL;
    Node *dir = group ? game_directory(game, group) : game->node;
    Node *node = node_child(dir, name);
    if (!node) {
        node = node_new(dir->tree, NODE_TEXT);
        node_attach(node, dir, name);
        game_enlist(game, node);
    }
    return node;
}

static void recall_file(Game *game, const ViewEntry *entry, gboolean known)
{
    Node *node = recall_node(game, entry->path);
    if (!node)
        return;
    node->mode = (guint16)entry->mode;
    node->mtime = node->ctime = entry->mtime;
    text_set(node, text_of_bytes(entry->text));
    if (!node->key)
        return;
    g_autoptr(Edit) edit = edit_new(node_record_id(node), entry->text, NULL);
    edit->verdict = VERDICT_WAITS;
    g_ptr_array_unref(edit->problems);
    edit->problems = g_ptr_array_ref(entry->problems);
    game_keep_draft(node, edit, known && entry->role == ROLE_WAITING);
}

static void recall_typed(Game *game, RecordId id, const ViewEntry *entry)
{
    Node *node = game_node(game, id);
    const Record *record = document_find(game->document, id);
    if (!node || !record || game_draft(game, id))
        return;
    node->mode = (guint16)entry->mode;
    if (text_shows(text_of_bytes(entry->text), record))
        text_set(node, text_of_bytes(entry->text));
}

static void recall_absence(Game *game, RecordId id, const ViewEntry *entry)
{
    if (!document_find(game->document, id))
        return;
    Node *node = game_node(game, id);
    if (node && !game_draft(game, id))
        node_detach(node);
    game_set_absence(game, id, entry->role == ROLE_REMOVED ? ABSENCE_REMOVED : ABSENCE_ASIDE);
}

void game_recall_entries(Game *game, const View *view, gboolean known)
{
    for (guint i = 0; i < view->entries->len; i++) {
        const ViewEntry *entry = view->entries->pdata[i];
        const RecordId id = record_id_of_path(game->format, entry->path);
        const gboolean draft = entry->role == ROLE_DRAFT || entry->role == ROLE_WAITING;
        if (id.kind ? draft : entry->role == ROLE_SCRATCH)
            recall_file(game, entry, known);
        else if (id.kind && entry->role == ROLE_TEXT)
            recall_typed(game, id, entry);
        else if (id.kind && entry->role == ROLE_NOTE)
            g_hash_table_insert(game->notes, record_id_key(id), problems_copy(entry->problems));
        else if (id.kind && known && (entry->role == ROLE_REMOVED || entry->role == ROLE_MISSING))
            recall_absence(game, id, entry);
    }
    game->view_due = 0; /* reading writes nothing */
}

void game_remember_later(Game *game)
{
    if (game->node->tree->options.read_only)
        return;
    if (!game->view_due)
        game->view_due = g_get_monotonic_time() + VIEW_DELAY;
    node_schedule(game->node, game->view_due);
}

static void describe_node(const Node *node, View *view)
{
    if (!node->text && !node->mode)
        return;
    const RecordId id = node_record_id(node);
    const Draft *draft = id.kind ? game_draft(node->game, id) : NULL;
    Role role = id.kind ? ROLE_TEXT : ROLE_SCRATCH;
    if (draft)
        role = draft->retry ? ROLE_WAITING : ROLE_DRAFT;
    g_autofree char *path =
        path_join(node->parent->type == NODE_GROUP ? node->parent->name : "", node->name);
    ViewEntry *entry = view_add(view, role, path);
    entry->mode = node->mode;
    entry->mtime = node->mtime;
    entry->text = node->text ? g_bytes_new_static(node->text->data, node->text->len) : NULL;
    entry->problems = draft ? g_ptr_array_ref(draft->edit->problems) : NULL;
}

/* The view borrows the nodes' texts. */
static void describe_entries(const Game *game, View *view)
{
    g_autoptr(GPtrArray) texts = game_texts(game);
    for (guint i = 0; i < texts->len; i++)
        describe_node(texts->pdata[i], view);

    GHashTableIter table;
    gpointer key = NULL;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&table, game->notes);
         g_hash_table_iter_next(&table, &key, &value);) {
        g_autofree char *path = record_id_path(record_id_of_key(game->format, key));
        view_add(view, ROLE_NOTE, path)->problems = g_ptr_array_ref(value);
    }
    for (g_hash_table_iter_init(&table, game->absences);
         g_hash_table_iter_next(&table, &key, &value);) {
        const RecordId id = record_id_of_key(game->format, key);
        g_autofree char *path = record_id_path(id);
        if (document_find(game->document, id))
            view_add(view, GPOINTER_TO_INT(value) == ABSENCE_REMOVED ? ROLE_REMOVED : ROLE_MISSING,
                     path);
    }
}

static void set_edition(Edition *edition, const Document *document)
{
    g_autofree char *outline = document_outline(document);
    edition_set(edition, document->bytes, outline);
}

gboolean game_remember(Game *game, const Document *next, GError **error)
{
    State *state = game->node->tree->state;
    g_autofree char *path = node_path(game->node);
    g_autoptr(View) view = view_new();
    set_edition(&view->current, next ? next : game->document);
    if (next)
        set_edition(&view->earlier, game->document);
    describe_entries(game, view);

    game->view_due = 0;
    if (next)
        game_remember_later(game); /* without the earlier edition, whichever way the write goes */
    if (view_is_empty(view) && !game->stored_outline)
        return TRUE;
    if (game->view_trouble)
        view_set_aside(state, path);
    g_clear_pointer(&game->view_trouble, g_free);
    game->view_failed = !view_save(state, path, view, error);
    if (game->view_failed)
        return FALSE;
    g_free(game->stored_outline);
    game->stored_outline = view_is_empty(view) ? NULL : g_strdup(view->current.outline);
    return TRUE;
}
