#include "fs/tree/source/review.h"

#include "formats/layers/stack/layered.h"
#include "fs/os/clock.h"
#include "fs/os/disk.h"
#include "fs/source/sidecars.h"
#include "fs/tree/core/detection.h"
#include "fs/tree/core/watch.h"
#include "fs/tree/game/game_node.h"
#include "fs/tree/source/plain.h"

/* How long after a change the same times may still be given to the next one. */
#define RACY_NS G_GINT64_CONSTANT(2000000000)

/* One look at one name. */
typedef struct {
    Node *folder;
    int dir;
    const char *name;
    ReviewDoubt doubt;
    gboolean listed; /* the name comes from a listing, so that it is spelled as on disk */
    struct stat status;
} Look;

/* What a file turned out to be. */
typedef struct {
    Recognition recognition;
    GBytes *bytes;
    struct stat status;
} Finding;

static void finding_clear(Finding *finding)
{
    recognition_clear(&finding->recognition);
    g_clear_pointer(&finding->bytes, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)

const char *folder_shown_name(const Node *folder, const char *stored)
{
    return folder->id == ROOT_ID && g_str_equal(stored, STORED_GIT_NAME) ? GIT_NAME : stored;
}

gboolean folder_is_mounts_git(const Node *folder)
{
    return folder->parent && folder->parent->id == ROOT_ID && g_str_equal(folder->name, GIT_NAME);
}

gboolean name_is_ours(const Node *folder, const char *name)
{
    if (name_is_reserved(name))
        return TRUE;
    if (name_is_git_shield(name) && folder_is_mounts_git(folder))
        return TRUE;
    const char *state = folder->tree->state_path;
    g_autofree char *above = state ? node_path(folder) : NULL;
    return state && g_strcmp0(path_below(above, state), name) == 0;
}

gboolean name_is_left_out(const Node *folder, const char *name)
{
    GHashTable *shown = folder->tree->shown;
    return shown && folder->id == ROOT_ID && !g_str_equal(name, GIT_NAME) &&
           !g_hash_table_contains(shown, name);
}

static gboolean may_be_game(const Look *look)
{
    return S_ISREG(look->status.st_mode) && !g_str_equal(look->name, GIT_NAME) &&
           !node_is_in_git(look->folder) && !name_is_sidecar(look->folder->name, look->name);
}

/* To git, a file that turns into a directory has been deleted, and a checkout would put the old one
 * over it. That is how a repository from a mount with ONLY_OPTION would see it. */
static void leave_to_git(const Look *look, Finding *finding)
{
    const Format *format = finding->recognition.format;
    Tree *tree = look->folder->tree;
    if (!format || !tree->options.source.watched ||
        !format_goes_beyond_request(format, finding->bytes))
        return;
    g_autofree char *folder = node_path(look->folder);
    g_autofree char *path = path_join(folder, look->name);
    if (!source_git_has_file(tree->source, path))
        return;
    recognition_clear(&finding->recognition);
    finding->recognition.note =
        g_strdup("it is not opened, as the mount's repository has it as one file; to open it, use "
                 "\"git rm --cached\" on it, and mount again");
}

static void take_verdict(Node *plain, Recognition *recognition)
{
    problem_free(plain->backing->damage);
    g_free(plain->backing->note);
    plain->backing->damage = g_steal_pointer(&recognition->damage);
    plain->backing->note = g_steal_pointer(&recognition->note);
}

static GBytes *read_start(const Look *look, gsize most, struct stat *status)
{
    g_auto(Fd) fd = file_open_start(look->dir, look->name, most, status);
    return fd >= 0 ? fd_read(fd, (gsize)status->st_size, most) : NULL;
}

static void examine(const Look *look, Finding *finding)
{
    g_autoptr(GPtrArray) formats = folder_formats(look->folder);
    const FormatCandidate file = folder_candidate(look->folder, look->name);
    g_autoptr(GBytes) head = read_start(look, SNIFF_SIZE, &finding->status);
    const int code = errno;
    if (!head)
        folder_retry_if_passing(look->folder, code);
    g_autoptr(GBytes) nothing = head ? NULL : g_bytes_new(NULL, 0);
    const gsize wanted = detector_wanted_size(formats, file, head ? head : nothing);
    if (wanted == 0)
        return;
    if (head)
        finding->bytes = g_bytes_get_size(head) < SNIFF_SIZE
                             ? g_bytes_ref(head)
                             : read_start(look, wanted, &finding->status);
    const int failure = head ? errno : code;
    if (finding->bytes) {
        finding->recognition = detector_recognise(formats, file, finding->bytes);
        leave_to_git(look, finding);
        return;
    }
    finding->recognition.damage = problem_new(0, "cannot read: %s", g_strerror(failure));
    folder_retry_if_passing(look->folder, failure);
}

static gboolean is_doubtful(const Look *look, const struct stat *known)
{
    const gboolean racy = look->folder->backing->watch == WATCH_POLLED &&
                          ABS(clock_date() - timespec_to_ns(known->st_ctim)) < RACY_NS;
    return look->doubt != DOUBT_NONE || racy || !same_stamp(&look->status, known);
}

Node *review_add(Node *folder, const char *name, const struct stat *status)
{
    Node *away = node_child(folder, name);
    if (away)
        node_vanish(away);
    Node *node = node_new(folder->tree, S_ISDIR(status->st_mode) ? folder->ops : &PLAIN_OPS);
    node->backing = backing_new(status);
    node_attach(node, folder, name);
    return node;
}

static Node *add(const Look *look, Finding *finding)
{
    Node *node = NULL;
    if (finding->recognition.format) {
        node = node_new(look->folder->tree, NULL);
        node_attach(node, look->folder, look->name);
        g_autofree char *path = node_path(node);
        game_node_begin(node,
                        &(FoundGame){path, &finding->recognition, finding->bytes, &finding->status},
                        NULL);
    } else {
        node = review_add(look->folder, look->name, &look->status);
        take_verdict(node, &finding->recognition);
    }
    if (look->doubt != DOUBT_NONE || look->folder->listed)
        node_announce_entry(look->folder, look->name);
    return node;
}

static Node *discover(const Look *look)
{
    g_auto(Finding) finding = {0};
    if (may_be_game(look))
        examine(look, &finding);
    return add(look, &finding);
}

static Node *review_backed(const Look *look, Node *node)
{
    if (!is_doubtful(look, &node->backing->status))
        return node;
    const struct stat *known = &node->backing->status;
    /* What was written through the mount has raised its own events. */
    if (S_ISREG(known->st_mode) && !node->backing->quiet_until && !node_has_writer(node) &&
        !node_is_in_git(node) &&
        (known->st_size != look->status.st_size ||
         timespec_to_ns(known->st_mtim) != timespec_to_ns(look->status.st_mtim)))
        node_announce_content(node);
    node->backing->status = look->status;
    node_announce(node);
    if (!may_be_game(look) || node->backing->quiet_until || node_has_writer(node))
        return node;
    g_auto(Finding) finding = {0};
    examine(look, &finding);
    if (finding.recognition.format) {
        node_vanish(node);
        return add(look, &finding);
    }
    take_verdict(node, &finding.recognition);
    return node;
}

/* Whether the formats that apply now take the file as before, up to and including its own. */
static gboolean keeps_its_format(const Look *look, const Format *own)
{
    g_autoptr(GPtrArray) formats = folder_formats(look->folder);
    const FormatCandidate file = folder_candidate(look->folder, look->name);
    for (guint i = 0; i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (format_stands_for(format, own))
            return format_considers(own, file);
        if (look->doubt == DOUBT_FORMAT && !format->is_fallback && format_considers(format, file))
            return FALSE;
    }
    return FALSE;
}

static gboolean refresh(const Look *look, Game *game)
{
    const int code = game_refresh(game);
    folder_retry_if_passing(look->folder, code);
    return code != ESTALE;
}

static gboolean is_still_a_game(const Look *look, Node *node)
{
    Game *game = node->owner->game;
    if (!may_be_game(look))
        return FALSE;
    if (keeps_its_format(look, game_format(game)))
        return (!is_doubtful(look, game_status(game)) && !game_is_vacant(game)) ||
               refresh(look, game);
    /* The node stays if it can, since someone may be working in its directory. */
    g_auto(Finding) finding = {0};
    examine(look, &finding);
    g_autofree char *path = node_path(node);
    const Format *own = game_format(game);
    const Format *found = finding.recognition.format;
    /* While its description is gone, only another version of that takes the game over. */
    if (found == own ||
        (own->withdrawn && !(found && !found->automatic && g_str_equal(found->name, own->name))))
        return refresh(look, game);
    if (finding.recognition.format)
        game_node_change_format(
            node, &(FoundGame){path, &finding.recognition, finding.bytes, &finding.status});
    return finding.recognition.format != NULL;
}

/* Sets the look's status. Where letter case is ignored, only the spelling on disk is a name here:
 * each other one would be a second game on the same file. */
static int find_on_disk(Look *look, const Node *node)
{
    const DirEntry stored = look->folder->id == ROOT_ID
                                ? source_entry(look->folder->tree->source, look->name)
                                : (DirEntry){look->dir, look->name};
    if (!file_status(stored.dir, stored.name, &look->status)) {
        const int code = errno;
        folder_retry_if_passing(look->folder, code);
        return code;
    }
    const gboolean known = look->listed || (node && look->doubt == DOUBT_NONE);
    return known || disk_lists_name(stored.dir, stored.name) ? 0 : ENOENT;
}

/* A game may save by removing its file and making another. Whoever is working in its directory must
 * be able to go on then, however long that takes. */
static void set_away(Node *node, gboolean away)
{
    if (node->away == away)
        return;
    node->away = away != FALSE;
    if (away)
        game_put_away(node_game(node));
    node_announce_entry(node->parent, node->name);
}

static int review(Look look, Node **found)
{
    Node *folder = look.folder;
    const char *name = look.name;
    const ReviewDoubt doubt = look.doubt;
    *found = NULL;
    if (name_is_description(name))
        folder_doubt_descriptions(folder);
    if (name_is_ours(folder, name) || name_is_left_out(folder, name))
        return ENOENT;
    Node *node = node_child(folder, name);
    const int code = find_on_disk(&look, node);
    if (code != 0) {
        if (node && code == ENOENT && node_game(node))
            set_away(node, TRUE);
        else if (node && code == ENOENT)
            node_vanish(node);
        *found = code == ENOENT ? NULL : node;
        return *found ? 0 : code;
    }
    if (node && !(node_type(node) == NODE_GAME ? is_still_a_game(&look, node)
                                               : backing_is_same(node, look.dir, &look.status))) {
        node_vanish(node);
        node = NULL;
    }
    if (node)
        set_away(node, FALSE);
    if (node && doubt != DOUBT_NONE && node->lookups == 0)
        node_announce_entry(folder, name);
    if (!node)
        *found = discover(&look);
    else
        *found = node_type(node) == NODE_GAME ? node : review_backed(&look, node);
    return 0;
}

static Fd open_watched(Node *folder)
{
    const Fd dir = folder_open(folder);
    if (dir >= 0)
        folder_watch(folder, dir);
    const int code = errno;
    if (dir < 0)
        folder_retry_if_passing(folder, code);
    errno = code;
    return dir;
}

int review_name(Node *folder, const char *name, ReviewDoubt doubt, Node **found)
{
    *found = NULL;
    g_auto(Fd) dir = open_watched(folder);
    if (dir < 0)
        return errno;
    return review(
        (Look){folder, dir, doubt == DOUBT_NONE ? name : folder_shown_name(folder, name), doubt},
        found);
}

static Node *review_listed(Node *folder, const char *name, ReviewDoubt doubt)
{
    Node *found = NULL;
    g_auto(Fd) dir = open_watched(folder);
    if (dir < 0)
        return node_child(folder, name);
    review((Look){.folder = folder, .dir = dir, .name = name, .doubt = doubt, .listed = TRUE},
           &found);
    return found;
}

Node *folder_find_listed(Node *folder, const char *name)
{
    Node *found = review_listed(folder, name, DOUBT_NONE);
    tree_take_changes(folder->tree, 0);
    return found;
}

GPtrArray *folder_names(Node *folder)
{
    g_auto(Fd) dir = open_watched(folder);
    GPtrArray *names = dir >= 0 ? dir_list(dir) : NULL;
    const int code = errno;
    if (!names)
        folder_retry_if_passing(folder, code);
    if (names)
        source_amend_names(folder->tree->source, folder->id == ROOT_ID, names);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *stored = names->pdata[i];
        names->pdata[i] = g_strdup(folder_shown_name(folder, stored));
    }
    errno = code;
    return names;
}

/* Drops the nodes whose names have gone, and notes the names that have no node yet. */
static int begin_listing(Node *folder, ReviewDoubt doubt)
{
    g_autoptr(GPtrArray) names = folder_names(folder);
    if (!names)
        return errno;
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_clear_pointer(&folder->backing->unseen, g_ptr_array_unref);
    folder->backing->unseen = g_ptr_array_new_with_free_func(g_free);
    for (guint i = names->len; i-- > 0;) {
        Node *known = node_child(folder, names->pdata[i]);
        if (known)
            g_hash_table_add(listed, known);
        else
            g_ptr_array_add(folder->backing->unseen, g_steal_pointer(&names->pdata[i]));
    }
    g_autoptr(GPtrArray) earlier = node_children(folder);
    Node *found = NULL;
    for (guint i = 0; i < earlier->len; i++) {
        Node *node = earlier->pdata[i];
        if (!g_hash_table_contains(listed, node))
            review_name(folder, node->name, MAX(doubt, DOUBT_CONTENT), &found);
        if (node->parent && node->away && doubt == DOUBT_NONE &&
            !g_hash_table_contains(listed, node))
            node_vanish(node);
    }
    return 0;
}

/* FALSE if no name was left. */
static gboolean review_unseen(Node *folder, ReviewDoubt doubt)
{
    GPtrArray *unseen = folder->backing->unseen;
    if (!unseen || unseen->len == 0) {
        folder->listed |= unseen != NULL;
        g_clear_pointer(&folder->backing->unseen, g_ptr_array_unref);
        return FALSE;
    }
    g_autofree char *name = g_ptr_array_steal_index(unseen, unseen->len - 1);
    review_listed(folder, name, doubt);
    return TRUE;
}

int review_begin_listing(Node *folder)
{
    return begin_listing(folder, DOUBT_NONE);
}

Node *review_next_child(Node *folder, guint64 position)
{
    Node *child = NULL;
    while ((child = node_child_after(folder, position))) {
        if (review_listed(folder, child->name, DOUBT_NONE) == child)
            return child;
        position = child->position;
    }
    while (!child && review_unseen(folder, DOUBT_NONE))
        child = node_child_after(folder, position);
    return child;
}

int review_folder(Node *folder, ReviewDoubt doubt)
{
    if (doubt != DOUBT_NONE)
        node_announce(folder);
    if (doubt == DOUBT_CONTENT)
        folder_doubt_descriptions(folder);
    const int code = begin_listing(folder, doubt);
    if (code != 0)
        return code;
    g_autoptr(GPtrArray) known = node_children(folder);
    for (guint i = 0; i < known->len; i++)
        review_listed(folder, node_name(known->pdata[i]), doubt);
    while (review_unseen(folder, doubt))
        continue;
    return 0;
}

void review_deep(Node *folder, ReviewDoubt doubt)
{
    if (folder->backing->watch == WATCH_UNTRIED && !folder->children)
        return;
    review_folder(folder, doubt);
    g_autoptr(GPtrArray) children = node_children(folder);
    for (guint i = 0; i < children->len; i++)
        if (node_type(children->pdata[i]) == NODE_FOLDER)
            review_deep(children->pdata[i], doubt);
}
