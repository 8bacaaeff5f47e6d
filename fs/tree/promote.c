/* On disk the file and the folder change places in one step. In the tree every node stays, with a
 * new type: cp and git are in the midst of using them. */
#include "fs/tree/promote.h"

#include "formats/outline.h"
#include "fs/store/replace.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"
#include "fs/tree/plain.h"

gboolean folder_is_made_here(const Node *folder)
{
    g_autofree char *path = node_path(folder);
    return folder->parent &&
           (folder->backing->born_here || state_is_made_here(folder->tree->state, path));
}

const Node *promotion_obstacle(const Unpacked *unpacked)
{
    for (guint i = 0; i < unpacked->others->len; i++) {
        const Node *node = unpacked->others->pdata[i];
        if (node->type != NODE_PLAIN || !S_ISREG(node->backing->status.st_mode) ||
            node->backing->status.st_size > SCRATCH_SIZE_LIMIT)
            return node;
    }
    return NULL;
}

static void folder_become(Node *node, NodeType type)
{
    folder_unwatch(node);
    backing_free(node->backing);
    node->game = NULL;
    node->type = type;
    node_touch(node);
    node_announce(node);
}

static void convert_groups(Game *game)
{
    g_autoptr(GPtrArray) children = node_children(game->node);
    for (guint i = 0; i < children->len; i++) {
        Node *child = children->pdata[i];
        if (child->type == NODE_FOLDER) {
            folder_become(child, NODE_GROUP);
            game_enlist(game, child);
        }
    }
}

static Game *convert(const Unpacked *unpacked, const GPtrArray *scratch, const struct stat *status)
{
    Node *folder = unpacked->folder;
    folder_become(folder, NODE_GAME);
    Game *game = game_new(folder, unpacked->format, unpacked->document->bytes, status);
    game_take_serial(game);
    game_begin(game, unpacked->document);
    convert_groups(game);
    for (guint i = 0; i < unpacked->records->len; i++) {
        Node *node = unpacked->records->pdata[i];
        const Edit *edit = unpacked->edits->pdata[i];
        plain_become_text(node, game, edit->text);
        node_rebind(node); /* before the text can change: a writer goes on from its own */
        text_conform(node, document_find(game->document, edit->id));
    }
    for (guint i = 0; i < unpacked->others->len; i++) {
        plain_become_text(unpacked->others->pdata[i], game, scratch->pdata[i]);
        node_rebind(unpacked->others->pdata[i]);
    }
    return game;
}

static gboolean read_scratch(const Unpacked *unpacked, GPtrArray *scratch, GError **error)
{
    for (guint i = 0; i < unpacked->others->len; i++) {
        const Node *node = unpacked->others->pdata[i];
        GBytes *content = plain_content(node, SCRATCH_SIZE_LIMIT);
        if (!content)
            return fail_with_errno(error, "cannot read %s", node->name);
        g_ptr_array_add(scratch, content);
    }
    return TRUE;
}

/* The item numbers are on disk before the file is. */
static gboolean store_outline(const Unpacked *unpacked, const char *path, GError **error)
{
    g_autoptr(View) view = view_new();
    g_autofree char *outline = document_outline(unpacked->document);
    edition_set(&view->current, unpacked->document->bytes, outline);
    return view_save(unpacked->folder->tree->state, path, view, error);
}

static gboolean promote(const Unpacked *unpacked, GError **error)
{
    Node *folder = unpacked->folder;
    State *state = folder->tree->state;
    const mode_t mode = (node_child(folder, FORMAT_RECORD_NAME)->backing->status.st_mode & 0666) |
                        S_IRUSR | S_IWUSR;
    g_autofree char *path = node_path(folder);
    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_auto(Spot) spot = SPOT_INIT;
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    struct stat status;
    if (!node_spot(folder, &spot))
        return fail_with_errno(error, "cannot open the folder");
    if (!read_scratch(unpacked, scratch, error) || !state_begin(state, error) ||
        !store_outline(unpacked, path, error) ||
        !temporary_write(&temporary, spot.dir, unpacked->document->bytes, (Likeness){-1, mode},
                         error))
        return FALSE;
    if (fstat(temporary.fd, &status) != 0)
        return fail_with_errno(error, "cannot write");
    if (!temporary_put(&temporary, spot.name, PUT_SWAP, error))
        return FALSE;

    Game *game = convert(unpacked, scratch, &status);
    game->stored_outline = document_outline(game->document);
    game_record_birth(game);
    game_remember_later(game);
    state_set_made_here(state, path, FALSE, NULL);
    /* The folder goes with the temporary, and had the only other copy of its scratch files. */
    if (scratch->len > 0)
        game_remember(game, NULL, NULL);
    return TRUE;
}

/* A save with no fate sets is valid, but more likely still being copied. */
static gboolean has_empty_stack(const Document *document)
{
    for (guint k = 0; k < document->format->n_kinds; k++) {
        const Kind *kind = document->format->kinds[k];
        if (kind->shape == SHAPE_STACK && document_count(document, kind) == 0)
            return TRUE;
    }
    return FALSE;
}

int promote_if_complete(Node *folder, gboolean settled)
{
    if (folder->type != NODE_FOLDER || !folder->parent || node_is_in_git(folder) ||
        !folder_may_be_complete(folder) || !folder_is_made_here(folder))
        return 0;
    g_autoptr(Unpacked) unpacked = unpacked_read(folder, "", folder->name);
    if (!unpacked->document || !unpacked_check_name(unpacked, "") || promotion_obstacle(unpacked))
        return 0;
    if (!settled && has_empty_stack(unpacked->document)) {
        backing_unsettle(folder);
        return 0;
    }
    g_autoptr(GError) error = NULL;
    if (promote(unpacked, &error))
        return 0;
    g_prefix_error(&error, "not made a game file: ");
    return node_complain(folder, error);
}

int promote_around(Node *node)
{
    /* It may be the game's directory, a group or a single record in that, or a record in a group.
     */
    int code = 0;
    for (int level = 0; level < 3 && node && code == 0; level++, node = node->parent)
        code = promote_if_complete(node, FALSE);
    return code;
}
