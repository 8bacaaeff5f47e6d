/* Looking names up, listing, making and removing them. */
#include "fs/tree/names.h"

#include "fs/tree/folder.h"
#include "fs/tree/plain.h"
#include "fs/tree/virtual.h"

Node *name_find(Node *dir, const char *name)
{
    if (dir->type == NODE_FOLDER)
        return folder_lookup(dir, name);
    if (dir->type == NODE_GAME && node_has_name(dir))
        game_load(dir->game);
    return node_child(dir, name);
}

int tree_lookup(Node *dir, const char *name, Node **found)
{
    if (strlen(name) > NAME_MAX)
        return ENAMETOOLONG;
    if (dir->vanished)
        return ESTALE;
    errno = 0;
    *found = name_find(dir, name);
    if (!*found && dir->type == NODE_FOLDER && (errno == EACCES || errno == EIO))
        return errno;
    if (!*found)
        *found = virtual_find(dir, name);
    return *found ? 0 : ENOENT;
}

static int fill(Node *dir)
{
    if (!node_has_name(dir))
        return ENOENT;
    if (dir->type == NODE_GAME)
        game_load(dir->game);
    return dir->type == NODE_FOLDER ? folder_list(dir) : 0;
}

int tree_list(Node *dir, guint64 position, EntryFunc func, gpointer data)
{
    const int code = position == 0 || !dir->children ? fill(dir) : 0;
    if (code != 0)
        return code;
    if ((position < 1 && !func(".", dir, 1, data)) ||
        (position < 2 && !func("..", dir->parent ? dir->parent : dir, 2, data)) || !dir->children)
        return 0;
    const GPtrArray *children = dir->children->in_order;
    for (guint i = node_first_after(dir, position); i < children->len; i++) {
        Node *child = children->pdata[i];
        if (!func(child->name, child, child->position, data))
            break;
    }
    return 0;
}

gboolean directory_is_empty(Node *dir)
{
    fill(dir);
    return !dir->children || dir->children->in_order->len == 0;
}

int names_may_change(const Node *dir)
{
    if (!node_has_name(dir))
        return dir->vanished ? ESTALE : ENOENT;
    return tree_may_change(dir->tree);
}

int name_admit(Node *dir, const char *name, gboolean directory)
{
    if (strlen(name) > NAME_MAX)
        return ENAMETOOLONG;
    if (!node_child(dir, name) && virtual_find(dir, name))
        return EPERM;
    if (dir->type == NODE_FOLDER)
        return folder_admit(dir, name);
    const Kind *kind = dir->type == NODE_GAME ? format_kind(dir->game->format, name) : NULL;
    return directory == (kind && kind->shape != SHAPE_SINGLE) ? 0 : EPERM;
}

static int admit_new(Node *dir, const char *name, gboolean directory)
{
    int code = names_may_change(dir);
    if (code != 0)
        return code;
    /* The look at the game file may bring the very record that is to be made. */
    if (dir->type != NODE_FOLDER && !directory && game_id_at(dir, name).kind) {
        game_load(dir->game);
        code = game_may_change(dir->game, game_id_at(dir, name));
    }
    if (code != 0)
        return code;
    return name_find(dir, name) ? EEXIST : name_admit(dir, name, directory);
}

static Node *make_in_game(Node *dir, const char *name, mode_t mode)
{
    Node *node = node_new(dir->tree, S_ISDIR(mode) ? NODE_GROUP : NODE_TEXT);
    node_attach(node, dir, name);
    game_enlist(dir->game, node);
    text_set_mode(node, mode);
    node_touch(node);
    node_touch(dir);
    if (node->key)
        game_keep_blank(node);
    else if (node->type == NODE_TEXT)
        text_set(node, (Text){"", 0});
    game_remember_later(dir->game);
    return node;
}

int tree_make(Node *dir, const char *name, const Creation *creation, Node **made)
{
    const mode_t mode = creation->mode;
    const int code = admit_new(dir, name, S_ISDIR(mode));
    if (code != 0)
        return code;
    if (S_ISCHR(mode) || S_ISBLK(mode))
        return EPERM;
    if (dir->type == NODE_FOLDER)
        return plain_make(dir, name, creation, 0, NULL, made);
    if (!S_ISDIR(mode) && !S_ISREG(mode))
        return EPERM;
    *made = make_in_game(dir, name, mode);
    return 0;
}

int tree_create(Node *dir, const char *name, const Creation *creation, int flags, Handle **handle)
{
    const int code = admit_new(dir, name, FALSE);
    if (code == EEXIST && !(flags & O_EXCL) && node_child(dir, name))
        return ESTALE; /* the kernel missed it, and will look again */
    if (code != 0)
        return code;
    Node *node = NULL;
    if (dir->type == NODE_FOLDER)
        return plain_make(dir, name, creation, flags, handle, &node);
    node = make_in_game(dir, name, creation->mode);
    node->opened = TRUE;
    *handle = handle_new(node, flags);
    if (node->key && handle_writes(*handle)) {
        writer_bind(*handle);
        (*handle)->dirty = TRUE;
        (*handle)->caching = CACHE_NONE;
    }
    return 0;
}

int tree_link(Node *node, Node *dir, const char *name, Node **made)
{
    if (node->type != NODE_PLAIN || dir->type != NODE_FOLDER)
        return EPERM;
    const int code = admit_new(dir, name, FALSE);
    if (code != 0)
        return code;
    g_auto(Spot) from = SPOT_INIT;
    g_auto(Spot) to = SPOT_INIT;
    if (!node_spot(node, &from) || !folder_spot(dir, name, &to) ||
        linkat(from.dir, from.name, to.dir, to.name, 0) != 0)
        return errno;
    *made = backed_node_new(dir->tree, &node->backing->status);
    (*made)->backing->born_here = TRUE;
    node_attach(*made, dir, name);
    backing_unsettle(*made);
    node_announce(node);
    return 0;
}

int record_withdraw(Node *node)
{
    Game *game = node->game;
    const RecordId id = node_record_id(node);
    const Absence before = game_absence(game, id);
    const Absence after = game_absence_after_removal(game, id);
    const gboolean standard = !node->text;
    text_freeze(node);
    game_set_absence(game, id, after);
    const int code = after != before ? game_settle(game, id) : 0;
    if (!node->game)
        return ESTALE;
    if (code != 0) {
        game_set_absence(game, id, before);
        if (standard)
            g_clear_pointer(&node->text, g_byte_array_unref);
        return code;
    }
    g_hash_table_remove(game->drafts, record_id_key(id));
    return 0;
}

int game_directory_remove(Node *node)
{
    game_load(node->game);
    const int code = game_may_change(node->game, (RecordId){NULL, 0});
    if (code != 0)
        return code;
    if (!directory_is_empty(node))
        return ENOTEMPTY;
    g_autoptr(GError) error = NULL;
    if (!game_remove_file(node->game, &error))
        return node_complain(node, error);
    node_detach(node);
    return 0;
}

int tree_remove(Node *dir, const char *name, gboolean directory)
{
    int code = names_may_change(dir);
    Node *node = code == 0 ? name_find(dir, name) : NULL;
    if (!node)
        return code != 0 ? code : virtual_find(dir, name) ? EPERM : ENOENT;
    if (directory != node_is_directory(node))
        return directory ? ENOTDIR : EISDIR;
    if (node_is_backed(node))
        return plain_remove(node);
    if (directory && !directory_is_empty(node))
        return ENOTEMPTY;
    if (node->type == NODE_GAME)
        return game_directory_remove(node);
    if (node->key && (code = record_withdraw(node)) != 0)
        return code;
    game_remember_later(dir->game);
    node_touch(dir);
    node_detach(node);
    return 0;
}
