#include "fs/tree/folder.h"

#include "formats/registry.h"
#include "fs/store/replace.h"
#include "fs/tree/game.h"
#include "fs/tree/handle.h"
#include "fs/tree/promote.h"

/* Git would find every game file of the source "deleted" if the mount's .git were the source's. */
#define STORED_GIT_NAME RESERVED_PREFIX "git"

/* How long after a change the same times may still be given to the next one. */
#define RACY_NS G_GINT64_CONSTANT(2000000000)

Backing *backing_new(const struct stat *status)
{
    Backing *backing = g_new0(Backing, 1);
    backing->status = *status;
    backing->watch = WATCH_UNTRIED;
    return backing;
}

void backing_free(Backing *backing)
{
    problem_free(backing->damage);
    g_clear_pointer(&backing->doubtful, g_hash_table_unref);
    g_free(backing);
}

Node *backed_node_new(Tree *tree, const struct stat *status)
{
    Node *node = node_new(tree, S_ISDIR(status->st_mode) ? NODE_FOLDER : NODE_PLAIN);
    node->backing = backing_new(status);
    return node;
}

static const char *stored_name(const Node *folder, const char *name)
{
    return folder->id == ROOT_ID && g_str_equal(name, GIT_NAME) ? STORED_GIT_NAME : name;
}

static const char *shown_name(const Node *folder, const char *stored)
{
    return folder->id == ROOT_ID && g_str_equal(stored, STORED_GIT_NAME) ? GIT_NAME : stored;
}

Fd folder_open(const Node *folder)
{
    if (folder->id == ROOT_ID)
        return dir_open(folder->tree->source, "", 0);
    g_auto(Spot) spot = SPOT_INIT;
    return node_spot(folder, &spot) ? dir_open(spot.dir, spot.name, 0) : -1;
}

gboolean folder_spot(const Node *folder, const char *name, Spot *spot)
{
    *spot = (Spot){folder_open(folder), stored_name(folder, name)};
    return spot->dir >= 0;
}

gboolean node_spot(const Node *node, Spot *spot)
{
    if (node->id == ROOT_ID)
        return folder_spot(node, ".", spot);
    errno = ESTALE;
    return node->parent && folder_spot(node->parent, node->name, spot);
}

gboolean node_is_in_git(const Node *node)
{
    for (; node->parent; node = node->parent)
        if (g_str_equal(node->name, GIT_NAME))
            return TRUE;
    return FALSE;
}

static gboolean is_ours(const Node *folder, const char *name)
{
    if (name_is_reserved(name))
        return TRUE;
    const char *state = folder->tree->state_path;
    g_autofree char *above = state ? node_path(folder) : NULL;
    return state && g_strcmp0(path_below(above, state), name) == 0;
}

static gboolean is_left_out(const Node *folder, const char *name)
{
    GHashTable *shown = folder->tree->shown;
    return shown && folder->id == ROOT_ID && !g_str_equal(name, GIT_NAME) &&
           !g_hash_table_contains(shown, name);
}

int folder_admit(Node *folder, const char *name)
{
    if (is_ours(folder, name))
        return EPERM;
    if (!is_left_out(folder, name))
        return 0;
    struct stat status;
    if (fstatat(folder->tree->source, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return EEXIST;
    g_hash_table_add(folder->tree->shown, g_strdup(name));
    return 0;
}

/* A game for a file that is one. Else NULL, with `damage` set if it claims to be. */
static Node *probe_game(Node *folder, int dir, const char *name, Problem **damage)
{
    struct stat status;
    g_auto(Fd) fd = file_open(dir, name, &status);
    g_autoptr(GBytes) head = fd >= 0 ? fd_read(fd, (gsize)status.st_size, SNIFF_SIZE) : NULL;
    const int code = errno;
    g_autoptr(GBytes) nothing = head ? NULL : g_bytes_new(NULL, 0);
    const Format *format = format_recognise(name, head ? head : nothing);
    if (!format)
        return NULL;
    g_autoptr(GBytes) bytes = NULL;
    if (head && g_bytes_get_size(head) < SNIFF_SIZE)
        bytes = g_bytes_ref(head);
    else if (head)
        bytes = fd_read(fd, (gsize)status.st_size, GAME_FILE_LIMIT + 1);
    if (!bytes) {
        *damage = problem_new(0, "cannot read: %s", g_strerror(head ? errno : code));
        return NULL;
    }
    if (!document_probe(format, bytes, folder->tree->options.guesses, damage))
        return NULL;
    Node *node = node_new(folder->tree, NODE_GAME);
    game_new(node, format, bytes, &status);
    return node;
}

/* One look at one name. */
typedef struct {
    Node *folder;
    int dir;
    const char *name;
    struct stat status;
    gboolean
        hinted; /* the times are not to be trusted, and the kernel may remember "no such name" */
} Look;

static gboolean may_be_game(const Look *look)
{
    return S_ISREG(look->status.st_mode) && !g_str_equal(look->name, GIT_NAME) &&
           !node_is_in_git(look->folder);
}

static gboolean is_doubtful(const Look *look, const struct stat *known)
{
    const gboolean racy = look->folder->backing->watch == WATCH_POLLED &&
                          ABS(time_now() - timespec_to_ns(known->st_ctim)) < RACY_NS;
    return look->hinted || racy || !same_stamp(&look->status, known);
}

static Node *add(const Look *look, Node *game, Problem *damage)
{
    Node *node = game ? game : backed_node_new(look->folder->tree, &look->status);
    node_attach(node, look->folder, look->name);
    if (game)
        game_take_serial(game->game);
    else
        node->backing->damage = damage;
    if (look->hinted || look->folder->backing->listed)
        node_announce_entry(look->folder, look->name);
    return node;
}

static Node *discover(const Look *look)
{
    Problem *damage = NULL;
    Node *game =
        may_be_game(look) ? probe_game(look->folder, look->dir, look->name, &damage) : NULL;
    return add(look, game, damage);
}

static Node *review_backed(const Look *look, Node *node)
{
    if (!is_doubtful(look, &node->backing->status))
        return node;
    node->backing->status = look->status;
    node_announce(node);
    if (!may_be_game(look) || node->backing->settles || node_has_writer(node))
        return node;
    g_clear_pointer(&node->backing->damage, problem_free);
    Node *game = probe_game(look->folder, look->dir, look->name, &node->backing->damage);
    if (!game)
        return node;
    node_vanish(node);
    return add(look, game, NULL);
}

static gboolean still_fits(const Look *look, Node *node)
{
    if (node->type != NODE_GAME)
        return same_file(&node->backing->status, &look->status);
    Game *game = node->game;
    return may_be_game(look) && format_suits_name(game->format, look->name) &&
           (!is_doubtful(look, &game->status) || game_refresh(game) != ESTALE);
}

/* Makes the node of a name agree with the disk, and returns it. */
static Node *review(Node *folder, int dir, const char *name, gboolean hinted)
{
    if (is_ours(folder, name) || is_left_out(folder, name))
        return NULL;
    Look look = {.folder = folder, .dir = dir, .name = name, .hinted = hinted};
    Node *node = node_child(folder, name);
    if (fstatat(dir, stored_name(folder, name), &look.status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (node && errno != ENOENT)
            return node;
        if (node)
            node_vanish(node);
        return NULL;
    }
    if (node && !still_fits(&look, node)) {
        node_vanish(node);
        node = NULL;
    }
    if (!node)
        return discover(&look);
    if (hinted && node->lookups == 0)
        node_announce_entry(folder, name);
    return node->type == NODE_GAME ? node : review_backed(&look, node);
}

static Fd open_watched(Node *folder)
{
    const Fd dir = folder_open(folder);
    if (dir >= 0)
        folder_watch(folder, dir);
    return dir;
}

Node *folder_lookup(Node *folder, const char *name)
{
    g_auto(Fd) dir = open_watched(folder);
    return dir >= 0 ? review(folder, dir, name, FALSE) : NULL;
}

void folder_recheck(Node *folder, const char *name)
{
    g_auto(Fd) dir = open_watched(folder);
    if (dir >= 0)
        review(folder, dir, shown_name(folder, name), TRUE);
}

static int scan(Node *folder, gboolean hinted)
{
    g_auto(Fd) dir = open_watched(folder);
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    if (!names)
        return errno;
    g_autoptr(GPtrArray) earlier = node_children(folder);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < names->len; i++) {
        Node *node = review(folder, dir, shown_name(folder, names->pdata[i]), hinted);
        if (earlier->len > 0)
            g_hash_table_add(seen, node);
    }
    for (guint i = 0; i < earlier->len; i++) {
        const Node *node = earlier->pdata[i];
        if (node->parent == folder && !g_hash_table_contains(seen, node))
            review(folder, dir, node->name, hinted);
    }
    folder->backing->listed = TRUE;
    return 0;
}

int folder_list(Node *folder)
{
    return scan(folder, FALSE);
}

int folder_rescan(Node *folder)
{
    node_announce(folder);
    return scan(folder, TRUE);
}

void folder_rescan_deep(Node *folder)
{
    if (folder->backing->watch == WATCH_UNTRIED && !folder->children)
        return;
    folder_rescan(folder);
    g_autoptr(GPtrArray) children = node_children(folder);
    for (guint i = 0; i < children->len; i++)
        if (((Node *)children->pdata[i])->type == NODE_FOLDER)
            folder_rescan_deep(children->pdata[i]);
}

void backing_unsettle(Node *node)
{
    if (!node->parent || node_is_in_git(node))
        return;
    node->backing->settles = g_get_monotonic_time() + SETTLE_DELAY;
    node_schedule(node, node->backing->settles);
}

static void settle(Node *node)
{
    g_autofree char *path = node_path(node);
    g_autoptr(GError) error = NULL;
    if (node->type == NODE_PLAIN)
        folder_recheck(node->parent, node->name);
    else
        promote_if_complete(node, TRUE);
    if (node->type == NODE_FOLDER && !state_set_made_here(node->tree->state, path, TRUE, &error))
        node_complain(node, error);
}

void backing_tick(Node *node, gint64 now)
{
    if (node->type == NODE_FOLDER)
        folder_follow_tick(node, now);
    if (node->backing->settles > now) {
        node_schedule(node, node->backing->settles);
    } else if (node->backing->settles) {
        node->backing->settles = 0;
        settle(node);
    }
}
