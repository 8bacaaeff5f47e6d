#include "fs/tree/virtual.h"

#include "fs/tree/check.h"
#include "fs/tree/command.h"
#include "fs/tree/game.h"

Node *virtual_new(Node *dir, const char *name)
{
    Node *node = node_new(dir->tree, NODE_VIRTUAL);
    node->parent = dir;
    node->name = g_strdup(name);
    node->serial = G_GUINT64_CONSTANT(1) << 51 | node->id;
    return node;
}

void virtual_drop(Node *node)
{
    node->parent = NULL;
    node->vanished = TRUE;
    node_release(node);
}

Node *virtual_find(Node *dir, const char *name)
{
    if (dir->id == ROOT_ID && g_str_equal(name, PROBLEMS_NAME))
        return dir->tree->problems;
    if (dir->id == ROOT_ID && g_str_equal(name, CONTROL_NAME))
        return dir->tree->control;
    if (dir->type != NODE_GAME || !node_has_name(dir) || !g_str_equal(name, PICTURE_NAME))
        return NULL;
    if (!dir->game->picture)
        dir->game->picture = virtual_new(dir, name);
    return dir->game->picture;
}

static GBytes *content_of(const Node *node)
{
    GString *text = g_string_new(NULL);
    if (node == node->tree->problems) {
        check_node(node->tree->root, "", "", &(Report){.out = text});
    } else if (node->parent && node->parent->type == NODE_GAME) {
        Game *game = node->parent->game;
        game_load(game);
        game->format->draw(game->document, game->node->name, text);
    }
    return g_string_free_to_bytes(text);
}

int virtual_stat(Node *node, const Handle *handle, struct stat *status)
{
    /* A browser reads no more than the size that it was told. */
    g_autoptr(GBytes) content = handle ? NULL : content_of(node);
    const gboolean picture = node->parent && node->parent->type == NODE_GAME;
    const struct timespec time =
        picture ? node->parent->game->status.st_mtim : timespec_of_ns(time_now());
    *status = (struct stat){
        .st_ino = node->serial,
        .st_mode = S_IFREG | (picture ? text_usual_mode(node->parent->game) & 0444 : 0400),
        .st_nlink = 1,
        .st_uid = geteuid(),
        .st_gid = getegid(),
        .st_size = handle ? (off_t)handle->copy->len : (off_t)g_bytes_get_size(content),
        .st_atim = time,
        .st_mtim = time,
        .st_ctim = time,
    };
    return 0;
}

int virtual_open(Handle *handle)
{
    if (handle_writes(handle))
        return EACCES;
    g_autoptr(GBytes) content = content_of(handle->node);
    handle->copy = array_of_bytes(content);
    handle->caching = CACHE_NONE;
    return 0;
}

int handle_command(Handle *handle, const char *request, gsize size)
{
    Tree *tree = handle->node->tree;
    Request decoded;
    if (handle->node != tree->control)
        return ENOTTY;
    if (!request_decode((Text){request, size}, &decoded))
        return EINVAL;
    g_auto(Reply) reply = reply_new();
    tree_command(tree, &decoded, &reply);
    g_autoptr(GBytes) encoded = reply_encode(&reply);
    g_byte_array_unref(handle->copy);
    handle->copy = array_of_bytes(encoded);
    return 0;
}
