#include "fs/tree/core/game_nodes.h"

#include "fs/os/access.h"
#include "fs/os/clock.h"

/* The inode number of a game is a flag that no disk reaches, and a hash of its path. What is made
 * in it counts up from there. What was found in the file has a hash of its own, behind another
 * flag. */
enum {
    SERIAL_FLAG_BIT = 52,
    SERIAL_LATE_BIT = 51,
    SERIAL_HASHED_BIT = 50,
    SERIAL_PLACE_BITS = 24,
    SERIAL_COUNTED = (1 << SERIAL_PLACE_BITS) - 1,
    IO_BLOCK = 4096,
};

static GString *append_names(const Node *node, GString *path)
{
    if (node == node->owner->node)
        return path;
    append_names(node->parent, path);
    g_string_append(path, path->len > 0 ? "/" : "");
    return g_string_append(path, node_type(node) == NODE_VIEWS ? STORED_VIEWS_NAME : node->name);
}

char *game_name_of(const Node *node)
{
    return g_string_free(append_names(node, g_string_sized_new(60)), FALSE);
}

char *game_path_of(const Node *node)
{
    GString *path = append_names(node, g_string_sized_new(60));
    if (path->len > 0 && node_is_directory(node))
        g_string_append_c(path, '/');
    return g_string_free(path, FALSE);
}

char *game_path_in(const Node *dir, const char *name, gboolean directory)
{
    g_autofree char *above = game_path_of(dir);
    return g_strconcat(above, name, directory ? "/" : "", NULL);
}

const Slot *game_slot_in(const Node *dir, const char *name, gboolean directory)
{
    g_autofree char *path = game_path_in(dir, name, directory);
    return game_slot_at(dir->owner->game, path);
}

int tree_take_changes(Tree *tree, int code)
{
    GameChanges changes;
    while (games_take_changes(&tree->games, &changes)) {
        Node *node = ((GameNodes *)changes.owner)->node;
        if (node_has_name(node))
            node->ops->take_changes(node, &changes);
        game_changes_clear(&changes);
    }
    return code;
}

int game_nodes_begin_change(const Node *node, const char *path)
{
    const int code = tree_take_changes(node->tree, game_may_change(node->owner->game, path));
    return code == 0 && !node_has_name(node) ? ESTALE : code;
}

Node *handle_game_node(const Handle *handle)
{
    Node *dir = tree_node(handle->node->tree, handle->game_id);
    return dir && node_has_name(dir) ? dir : NULL;
}

int handle_fail(Handle *handle, int code)
{
    handle->failure = code;
    handle->dirty = FALSE;
    node_announce(handle->node);
    return code;
}

int handle_lose(Handle *handle)
{
    const char *const why =
        "not saved: the record, or its game file, went away while this was open";
    g_message("%s: %s", handle->whole_path, why);
    g_hash_table_insert(handle->node->tree->losses, g_strdup(handle->whole_path), g_strdup(why));
    return handle_fail(handle, ESTALE);
}

void game_nodes_take_serials(GameNodes *owner)
{
    const guint mask = (1U << (SERIAL_FLAG_BIT - SERIAL_PLACE_BITS)) - 1;
    guint hash = (g_str_hash(game_file(owner->game)->path) * 2654435761U) & mask;
    while (!g_hash_table_add(owner->node->tree->serials, GUINT_TO_POINTER(hash)))
        hash = (hash + 1) & mask;
    owner->first_serial = G_GUINT64_CONSTANT(1) << SERIAL_FLAG_BIT | (guint64)hash
                                                                         << SERIAL_PLACE_BITS;
    if (!owner->node->serial)
        owner->node->serial = owner->first_serial;
}

static guint64 next_serial(GameNodes *owner)
{
    return owner->first_serial + 1 + owner->last_serial++ % SERIAL_COUNTED;
}

/* `cp -r` and mv go by inode number. With the records that a directory must have at the end, a copy
 * is written when it is whole, and not once for each element of its lists. Those keep their order.
 */
guint64 game_nodes_serial_of(GameNodes *owner, const char *path)
{
    const Address address = address_of(game_format(owner->game), path);
    g_autofree char *list = path_parent(path);
    guint64 hash = owner->first_serial + ((guint64)owner->renames << CHAR_BIT);
    for (const char *at = address.number ? list : path; *at; at++) {
        hash = (hash ^ (guchar)*at) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    const gboolean late = address.slot->shape == SHAPE_SINGLE && !path_is_directory(path);
    return (guint64)late << SERIAL_LATE_BIT | G_GUINT64_CONSTANT(1) << SERIAL_HASHED_BIT |
           ((hash >> (65 - SERIAL_HASHED_BIT)) + address.number);
}

void game_nodes_enlist(GameNodes *owner, Node *node)
{
    node->owner = owner;
    node->set_aside = FALSE;
    node->serial = next_serial(owner);
}

Node *game_nodes_add(Node *dir, const char *name, const NodeOps *ops)
{
    Node *node = node_new(dir->tree, ops);
    node_attach(node, dir, name);
    game_nodes_enlist(dir->owner, node);
    node_touch(node);
    return node;
}

static mode_t usual_mode(const GameNodes *owner)
{
    return game_status(owner->game)->st_mode & 0666;
}

void game_nodes_leave(Node *node)
{
    node->last_mode =
        (guint16)(node->owner ? usual_mode(node->owner) & (node_is_shared(node) ? 0600 : 0666) : 0);
    node->owner = NULL;
}

void game_nodes_set_mode(Node *node, mode_t mode)
{
    if (node_is_shared(node))
        return;
    mode &= 07777;
    const gboolean record = node_type(node) == NODE_RECORD && node->owner;
    node->mode = record && mode == usual_mode(node->owner) ? 0 : (guint16)(mode | S_IFREG);
    g_autofree char *path = record ? game_path_of(node) : NULL;
    if (path)
        game_set_mode(node->owner->game, path, node->mode);
}

static mode_t mode_of(const Node *node)
{
    mode_t mode = node->owner ? usual_mode(node->owner) : node->last_mode;
    if (node->snapshot)
        return node->snapshot->status.st_mode;
    if (node_is_shared(node))
        return node_is_directory(node) ? access_directory_mode(mode) | S_IFDIR : mode | S_IFREG;
    if (node_is_directory(node))
        mode |= (mode & 0444) >> 2 | S_IRWXU;
    if (node->mode)
        mode = node->mode & 07777;
    return mode | (node_is_directory(node) ? S_IFDIR : S_IFREG);
}

int game_nodes_stat(const Node *node, off_t size, struct stat *status)
{
    const gboolean unjudged = node_is_shared(node) && !node->owner && !node->snapshot;
    if ((node->vanished || unjudged) && !node->handles)
        return ESTALE;
    if (node->snapshot) {
        *status = node->snapshot->status;
        status->st_size = size;
        status->st_blocks = (size + S_BLKSIZE - 1) / S_BLKSIZE;
        return 0;
    }
    const struct stat *file =
        node->owner ? game_status(node->owner->game) : &node->tree->source->status;
    *status = (struct stat){
        .st_ino = node->serial,
        .st_mode = mode_of(node),
        .st_nlink = node->parent != NULL,
        .st_uid = file->st_uid,
        .st_gid = file->st_gid,
        .st_size = size,
        .st_blksize = IO_BLOCK,
        .st_blocks = (size + S_BLKSIZE - 1) / S_BLKSIZE,
        .st_atim = timespec_of_ns(node->mtime),
        .st_mtim = timespec_of_ns(node->mtime),
        .st_ctim = timespec_of_ns(node->ctime),
    };
    return 0;
}

int game_nodes_stat_directory(Node *node, const Handle *handle, struct stat *status,
                              gboolean *lasting)
{
    return game_nodes_stat(node, 0, status);
}

int game_nodes_access(Node *node, int mask)
{
    return (mask & X_OK) && !(mode_of(node) & 0111) ? EACCES : 0;
}

int game_nodes_set_attributes(Node *node, const NodeAttributes *attributes)
{
    node->ctime = clock_date();
    if (attributes->mode != (mode_t)-1)
        game_nodes_set_mode(node, attributes->mode);
    const struct timespec time = attributes->times[1];
    if (time.tv_nsec == UTIME_OMIT)
        return 0;
    node->mtime = time.tv_nsec == UTIME_NOW ? node->ctime : timespec_to_ns(time);
    for (const GSList *link = node->handles; link; link = link->next)
        ((Handle *)link->data)->dated = TRUE;
    return 0;
}

/* Like chown, this must succeed for cp and sed, and changes nothing. In a mount of one's own, those
 * then fall back on chmod. */
int game_nodes_set_xattr(Node *node, const char *name, Bytes value, int flags)
{
    return node_is_shared(node) && name_is_access_list(name) ? 0 : EOPNOTSUPP;
}

GBytes *game_nodes_access_list(Node *node, const char *which)
{
    errno = ENODATA;
    GBytes *list =
        node->owner && g_str_equal(which, ACCESS_LIST) ? game_access_list(node->owner->game) : NULL;
    return list ? access_list_adapt(list, node_is_directory(node)) : NULL;
}

Game *node_game(const Node *node)
{
    return node_type(node) == NODE_GAME ? node->owner->game : NULL;
}

void game_nodes_hold_for_git(const Node *node)
{
    if (!node->tree->git_caller || node->tree->git_caller != node->tree->caller)
        return;
    node->owner->held_by = node->tree->caller;
    game_hold(node->owner->game);
}
