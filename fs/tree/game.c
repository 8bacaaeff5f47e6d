#include "fs/tree/game.h"

#include "fs/tree/virtual.h"

/* An inode number is a flag that no disk reaches, a hash of the game's path, and a place in the
 * game: a rank and a number for records as loaded, or else a count. */
enum {
    SERIAL_FLAG_BIT = 52,
    SERIAL_PLACE_BITS = 24,
    SERIAL_NUMBER_BITS = 17,
    SERIAL_FIRST_COUNTED = 1 << 22,
    SERIAL_COUNTED = (1 << SERIAL_PLACE_BITS) - SERIAL_FIRST_COUNTED,
};

Game *game_new(Node *node, const Format *format, GBytes *bytes, const struct stat *status)
{
    Game *game = g_new0(Game, 1);
    game->node = node;
    game->format = format;
    game->bytes = g_bytes_ref(bytes);
    game->status = *status;
    game->glanced = g_get_monotonic_time();
    node->game = game;
    node->mtime = timespec_to_ns(status->st_mtim);
    node->ctime = timespec_to_ns(status->st_ctim);
    return game;
}

void game_free(Game *game)
{
    if (game->document) {
        document_unref(game->document);
        g_hash_table_unref(game->drafts);
        g_hash_table_unref(game->absences);
        g_hash_table_unref(game->removed);
        g_hash_table_unref(game->notes);
    }
    g_bytes_unref(game->bytes);
    problem_free(game->broken);
    g_free(game->stored_outline);
    g_free(game->view_trouble);
    g_free(game);
}

void game_take_serial(Game *game)
{
    const guint mask = (1U << (SERIAL_FLAG_BIT - SERIAL_PLACE_BITS)) - 1;
    g_autofree char *path = node_path(game->node);
    guint hash = (g_str_hash(path) * 2654435761U) & mask;
    while (!g_hash_table_add(game->node->tree->serials, GUINT_TO_POINTER(hash)))
        hash = (hash + 1) & mask;
    game->node->serial = G_GUINT64_CONSTANT(1) << SERIAL_FLAG_BIT | (guint64)hash
                                                                        << SERIAL_PLACE_BITS;
}

RecordId game_id_at(const Node *dir, const char *name)
{
    const Format *format = dir->game->format;
    return record_id_of_name(format,
                             dir->type == NODE_GROUP ? format_kind(format, dir->name) : NULL, name);
}

RecordId node_record_id(const Node *node)
{
    if (node->type != NODE_TEXT || !node->key || !node->game)
        return (RecordId){NULL, 0};
    return record_id_of_key(node->game->format, GUINT_TO_POINTER(node->key));
}

void game_enlist(Game *game, Node *node)
{
    if (node->game != game)
        node->serial =
            game->node->serial + SERIAL_FIRST_COUNTED + game->last_serial++ % SERIAL_COUNTED;
    node->game = game;
    const RecordId id = game_id_at(node->parent, node->name);
    node->key = id.kind && node->type == NODE_TEXT ? GPOINTER_TO_UINT(record_id_key(id)) : 0;
}

/* `cp -r` goes by inode number. With `format` first and the other single records last, a copy
 * becomes a game file when it is whole, and not once for each item. */
static guint64 rank_of(const Kind *kind)
{
    return 1 + (kind->shape == SHAPE_SINGLE && kind->index > 0 ? MAX_KINDS : 0) + kind->index;
}

/* The node for a record as it is loaded, or for a group if the number is 0. */
static Node *add_loaded(Game *game, Node *dir, RecordId id)
{
    const gboolean group = id.kind->shape != SHAPE_SINGLE && id.number == 0;
    Node *node = node_new(dir->tree, group ? NODE_GROUP : NODE_TEXT);
    g_autofree char *name = group ? g_strdup(id.kind->name) : record_id_name(id);
    node->game = game;
    node->key = group ? 0 : GPOINTER_TO_UINT(record_id_key(id));
    node->serial = game->node->serial + (rank_of(id.kind) << SERIAL_NUMBER_BITS) + id.number;
    node->mtime = timespec_to_ns(game->status.st_mtim);
    node->ctime = timespec_to_ns(game->status.st_ctim);
    node_attach(node, dir, name);
    return node;
}

static void add_kind(Game *game, const Kind *kind)
{
    Node *dir = kind->shape == SHAPE_SINGLE ? game->node
                                            : add_loaded(game, game->node, (RecordId){kind, 0});
    for (guint32 i = 0; i < document_count(game->document, kind); i++)
        add_loaded(game, dir, record_id(document_nth(game->document, kind, i)));
}

void game_begin(Game *game, const Document *document)
{
    game->document = document_ref(document);
    game->drafts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)draft_free);
    game->absences = g_hash_table_new(NULL, NULL);
    game->removed = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)record_unref);
    game->notes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

void game_load(Game *game)
{
    if (game->document)
        return;
    g_autoptr(View) view = NULL;
    gboolean known = FALSE;
    g_autoptr(Document) document = game_recall_document(game, &view, &known);
    game_begin(game, document);
    /* `format` is listed first, so that `rm -r` takes it first and rewrites nothing. */
    for (guint k = 0; k < game->format->n_kinds; k++)
        add_kind(game, game->format->kinds[k]);
    if (view && game->node->tree->options.memory == MEMORY_ALL)
        game_recall_entries(game, view, known);
}

void game_leave(Game *game)
{
    game_tick(game, G_MAXINT64);
    if (game->picture)
        virtual_drop(g_steal_pointer(&game->picture));
}

Node *game_node(const Game *game, RecordId id)
{
    const Node *dir =
        id.kind->shape == SHAPE_SINGLE ? game->node : node_child(game->node, id.kind->name);
    g_autofree char *name = record_id_name(id);
    return dir ? node_child(dir, name) : NULL;
}

static Node *add_unasked(Game *game, Node *dir, const char *name, NodeType type)
{
    Node *node = node_new(dir->tree, type);
    node_attach(node, dir, name);
    game_enlist(game, node);
    node_touch(node);
    node_touch(dir);
    node_announce_entry(dir, name);
    return node;
}

Node *game_directory(Game *game, const Kind *kind)
{
    if (kind->shape == SHAPE_SINGLE)
        return game->node;
    Node *dir = node_child(game->node, kind->name);
    return dir ? dir : add_unasked(game, game->node, kind->name, NODE_GROUP);
}

Node *game_show(Game *game, RecordId id)
{
    g_autofree char *name = record_id_name(id);
    game_set_absence(game, id, ABSENCE_NONE);
    Node *node = game_node(game, id);
    return node ? node : add_unasked(game, game_directory(game, id.kind), name, NODE_TEXT);
}

static void gather_texts(const Node *dir, GPtrArray *texts)
{
    for (guint i = 0; dir->children && i < dir->children->in_order->len; i++) {
        Node *child = dir->children->in_order->pdata[i];
        if (child->type == NODE_GROUP)
            gather_texts(child, texts);
        else
            g_ptr_array_add(texts, child);
    }
}

GPtrArray *game_texts(const Game *game)
{
    GPtrArray *texts = g_ptr_array_new();
    gather_texts(game->node, texts);
    return texts;
}

char *game_path_of(const Game *game, RecordId id)
{
    g_autofree char *above = node_path(game->node);
    g_autofree char *below = record_id_path(id);
    return path_join(above, below);
}
