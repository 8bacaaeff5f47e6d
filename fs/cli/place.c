#include "fs/cli/place.h"

#include "formats/detect/builtin.h"
#include "fs/cli/mounts.h"
#include "fs/commands/command.h"
#include "fs/game/unpacked.h"
#include "fs/state/history.h"

char *path_shown(const char *path)
{
    while (g_str_has_prefix(path, "./"))
        path += 1 + strspn(path + 1, "/");
    gsize length = g_str_equal(path, ".") ? 0 : strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return g_strndup(path, length);
}

void place_clear(Place *place)
{
    g_clear_pointer(&place->tree, tree_close);
    g_free(place->root);
    g_free(place->only);
    g_free(place->resolved);
    options_clear(&place->served);
}

typedef enum {
    CLUE_NONE,
    CLUE_STATE,   /* the directory has a state of its own */
    CLUE_HISTORY, /* which has a history for this very path */
} Clue;

static Clue clue_at(const char *root, const char *path, const CliOptions *options)
{
    g_auto(Fd) source = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (source < 0)
        return CLUE_NONE;
    g_autofree char *own = path_join(root, STATE_NAME);
    State *state = state_new(source, root, options->state ? options->state : own);
    g_autoptr(GArray) steps = history_list(state, path);
    state_free(state);
    if (steps->len > 0)
        return CLUE_HISTORY;
    return !options->state && faccessat(source, STATE_NAME, F_OK, 0) == 0 ? CLUE_STATE : CLUE_NONE;
}

/* The path; or the directory of the unpacked game that it may lie in. */
static char *outermost_start(const char *resolved)
{
    char *start = g_strdup(resolved);
    g_autofree char *above = g_strdup(resolved);
    for (guint level = 0; !g_str_equal(above, "/"); level++) {
        g_autofree char *below = above;
        above = g_path_get_dirname(below);
        g_autofree char *record = path_join(above, FORMAT_RECORD_NAME);
        if (!g_file_test(record, G_FILE_TEST_IS_REGULAR))
            continue;
        /* A built-in game has two levels, and is known by its records even without a kind. */
        g_auto(Fd) dir = open(above, O_PATH | O_DIRECTORY | O_CLOEXEC);
        g_autofree char *kind = directory_kind(dir);
        if (kind || level < 2) {
            g_free(start);
            start = g_strdup(above);
        }
    }
    return start;
}

/* The source that a path was mounted from, as far as can be told: the nearest directory that
 * remembers it; or else the nearest that exists. */
static char *find_root(const char *resolved, CliUse use, const CliOptions *options)
{
    g_autofree char *best = NULL;
    Clue best_clue = CLUE_NONE;
    g_autofree char *root = use <= USE_READ ? outermost_start(resolved) : g_strdup(resolved);
    for (gboolean top = FALSE; !top && best_clue != CLUE_HISTORY;) {
        const Clue clue =
            use == USE_BYTES ? CLUE_NONE : clue_at(root, path_below(root, resolved), options);
        if (clue > best_clue || (!best && g_file_test(root, G_FILE_TEST_IS_DIR))) {
            g_free(best);
            best = g_strdup(root);
            best_clue = clue;
        }
        /* A tree hides these, and so cannot lead to what is in them. */
        g_autofree char *name = g_path_get_basename(root);
        top = g_str_equal(root, "/") ||
              (best && (g_str_equal(name, GIT_NAME) || name_is_reserved(name)));
        char *above = g_path_get_dirname(root);
        g_free(root);
        root = above;
    }
    return g_steal_pointer(&best);
}

PlaceFileSort file_sort(const char *resolved, const CliOptions *options)
{
    g_autofree char *folder = g_path_get_dirname(resolved);
    const char *name = strrchr(resolved, '/') + 1;
    const TreeOptions single = {.source = {folder, name, NULL, TRUE, RECALL_NOTHING},
                                .guesses = options->guesses,
                                .formats = options->formats,
                                .named = name};
    g_autoptr(Tree) tree = tree_open(&single, NULL);
    const char *rest = "";
    const Node *node = tree ? tree_resolve(tree, name, &rest) : NULL;
    if (node && node_game(node))
        return FILE_GAME;
    if (file_is_container(resolved))
        return FILE_CONTAINER;
    return node && node_damage(node) ? FILE_GAME : FILE_OTHER;
}

static char *find_container(const char *resolved, CliUse use, const CliOptions *options)
{
    g_autofree char *file = g_strdup(resolved);
    while (strrchr(file, '/') > file && access(file, F_OK) != 0)
        *strrchr(file, '/') = '\0';
    const gboolean named = g_str_equal(file, resolved);
    if ((named && use == USE_BYTES) || !file_is_container(file) ||
        file_sort(file, options) != FILE_CONTAINER)
        return NULL;
    g_autofree char *root = named && use >= USE_LOOK ? find_root(file, use, options) : NULL;
    return root && clue_at(root, path_below(root, file), options) == CLUE_HISTORY
               ? NULL
               : g_steal_pointer(&file);
}

gboolean place_open(Place *place, const char *path, CliUse use, const CliOptions *options,
                    GError **error)
{
    static const SourceRecall RECALLS[] = {[USE_BYTES] = RECALL_NOTHING,

                                           [USE_READ] = RECALL_NUMBERING,
                                           [USE_LOOK] = RECALL_NUMBERING,
                                           [USE_CHANGE] = RECALL_ALL};
    place->resolved = path_resolve(path);
    place->root = find_container(place->resolved, use, options);
    const gboolean inside = place->root != NULL;
    if (!inside)
        place->root = find_root(place->resolved, use, options);
    place->path = path_below(place->root, place->resolved);
    /* Other files of the same directory may be mounted, each by itself. */
    const gboolean single = use == USE_CHANGE && !inside && *place->path &&
                            !strchr(place->path, '/') &&
                            !g_file_test(place->resolved, G_FILE_TEST_IS_DIR);
    const TreeOptions tree = {
        .source = {.path = place->root,
                   .only = single ? place->path : NULL,
                   .state = options->state,
                   .read_only = use != USE_CHANGE,
                   .recall = RECALLS[use],
                   .patient = use == USE_CHANGE && !path_is_served(place->resolved),
                   .part = place->resolved,
                   .budget = options->has_budget ? &options->budget : NULL},
        .guesses = options->guesses,
        .formats = options->formats,
        .named = place->path,
        .use = options->use};
    place->tree = tree_open(&tree, error);
    return place->tree != NULL;
}

/* The mount that has the path in it; or, for some uses, the writable one that serves it. */
static const MountFound *find_mount(const GPtrArray *mounts, const char *resolved, CliUse use,
                                    const char **within)
{
    for (guint i = mounts->len; i-- > 0;) {
        const MountFound *mount = mounts->pdata[i];
        if ((*within = path_below(mount->point, resolved)))
            return mount;
    }
    for (guint i = mounts->len; use >= USE_LOOK && i-- > 0;) {
        const MountFound *mount = mounts->pdata[i];
        if (mount->read_only || !(*within = path_below(mount->source, resolved)))
            continue;
        if (!mount->container && !g_file_test(mount->source, G_FILE_TEST_IS_DIR))
            *within = resolved + (strrchr(mount->source, '/') - mount->source) + 1;
        return mount;
    }
    return NULL;
}

gboolean path_is_in_mount(const char *path)
{
    g_autofree char *resolved = path_resolve(path);
    g_autoptr(GPtrArray) mounts = mounts_list();
    const char *within = NULL;
    return find_mount(mounts, resolved, USE_READ, &within) != NULL;
}

static void take_served(CliOptions *options, const char *answer)
{
    g_auto(GStrv) items = g_strsplit(answer, ARGUMENT_SEPARATOR, -1);
    for (char **item = items; *item; item++) {
        g_autofree char *key = g_strndup(*item, strcspn(*item, "="));
        const char *value = *item + strlen(key) + (*key != 0);
        const Field *field = builtin_guessed_field(key);
        if (field)
            g_hash_table_insert(options->guesses, (char *)field->key, g_strdup(value));
        else if (g_str_equal(key, "formats"))
            g_ptr_array_add(options->formats, g_strdup(value));
        else if (g_str_equal(key, "state") && !options->state)
            options->state = g_strdup(value);
    }
}

static gboolean has_all_of(const CliOptions *served, const CliOptions *given)
{
    GHashTableIter guesses;
    g_hash_table_iter_init(&guesses, given->guesses);
    for (gpointer key = NULL, value = NULL; g_hash_table_iter_next(&guesses, &key, &value);)
        if (g_strcmp0(g_hash_table_lookup(served->guesses, key), value) != 0)
            return FALSE;
    for (guint i = 0; i < given->formats->len; i++)
        if (!g_ptr_array_find_with_equal_func(served->formats, given->formats->pdata[i],
                                              g_str_equal, NULL))
            return FALSE;
    return TRUE;
}

/* Asks for the options of a mount. Fails with EALREADY if some of those given are not among them.
 */
static gboolean ask_options(const MountFound *mount, const MessageRequest *about,
                            const CliOptions *given, CliOptions *served, GError **error)
{
    g_auto(MessageReply) reply = reply_new();
    if (!mount_ask(mount, &(MessageRequest){VERB_OPTIONS, about->path, about->shown, ""}, &reply,
                   error))
        return FALSE;
    *served = options_new();
    take_served(served, reply.out->str);
    return has_all_of(served, given) ||
           fail(error, EALREADY, "%s is mounted, and read with the options of its mount",
                about->shown);
}

static gboolean suits_mount(const MountFound *mount, const MessageRequest *request,
                            const CliOptions *options, GError **error)
{
    if (g_str_equal(request->verb, VERB_REPLACE) ||
        (g_hash_table_size(options->guesses) == 0 && options->formats->len == 0))
        return TRUE;
    CliOptions served = {0};
    const gboolean suits = ask_options(mount, request, options, &served, error);
    options_clear(&served);
    return suits;
}

gboolean place_open_beside(Place *place, const char *path, const CliOptions *options,
                           GError **error)
{
    g_autofree char *resolved = path_resolve(path);
    g_autoptr(GPtrArray) mounts = mounts_list();
    const char *within = NULL;
    const MountFound *mount = find_mount(mounts, resolved, USE_READ, &within);
    if (!mount)
        return place_open(place, path, USE_READ, options, error);
    if (!ask_options(mount, &(MessageRequest){.path = within, .shown = path}, options,
                     &place->served, error))
        return FALSE;
    const gboolean single = !mount->container && !g_file_test(mount->source, G_FILE_TEST_IS_DIR);
    place->root = single ? g_path_get_dirname(mount->source) : g_strdup(mount->source);
    place->only = single ? g_path_get_basename(mount->source) : NULL;
    place->resolved = path_join(place->root, within);
    place->path = path_below(place->root, place->resolved);

    const TreeOptions tree = {.source = {place->root, place->only, place->served.state, TRUE,
                                         RECALL_NUMBERING, .part = place->resolved},
                              .guesses = place->served.guesses,
                              .formats = place->served.formats,
                              .named = place->only,
                              .use = options->use};
    place->tree = tree_open(&tree, error);
    return place->tree != NULL;
}

const CliOptions *place_options(const Place *place, const CliOptions *given)
{
    return place->served.formats ? &place->served : given;
}

gboolean place_gather(const CliCall *call, const char *path, GArray *games, MessageReply *reply)
{
    g_auto(Place) place = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *shown = path_shown(path);
    if (place_open_beside(&place, path, &call->options, &error))
        return tree_gather(place.tree, &(MessageRequest){"", place.path, shown, ""}, games, reply);
    g_autofree char *harmless = escape(error->message);
    g_string_append_printf(reply->err, "savefs: %s\n", harmless);
    reply->failed = TRUE;
    return FALSE;
}

gboolean place_ask(const CliCall *call, const char *path, CliUse use, MessageRequest request,
                   MessageReply *reply, GError **error)
{
    g_autofree char *resolved = path_resolve(path);
    g_autofree char *shown = path_shown(path);
    g_autoptr(GPtrArray) mounts = mounts_list();
    g_autoptr(GError) trouble = NULL;
    request.shown = shown;
    const MountFound *mount = find_mount(mounts, resolved, use, &request.path);
    if (mount && suits_mount(mount, &request, &call->options, &trouble) &&
        mount_ask(mount, &request, reply, &trouble))
        return TRUE;
    /* A daemon that has died leaves its source free. */
    if (mount && (trouble->code != ENOTCONN || path_below(mount->point, resolved)))
        return fail(error, trouble->code, "%s", trouble->message);

    g_auto(Place) place = {0};
    if (!place_open(&place, path, use, &call->options, error))
        return FALSE;
    request.path = place.path;
    tree_command(place.tree, &request, reply);
    return TRUE;
}

gboolean place_replace(const CliCall *call, const char *path, GBytes *replacements,
                       MessageReply *reply)
{
    const MessageRequest request = {
        .verb = VERB_REPLACE, .argument = "", .input = bytes_of_gbytes(replacements)};
    g_autoptr(GError) error = NULL;
    if (!place_ask(call, path, USE_CHANGE, request, reply, &error))
        reply_fail(reply, &(MessageRequest){.shown = path}, "not written: %s", error->message);
    return !reply->failed;
}

CliStatus place_run_request(const CliCall *call, const char *path, CliUse use,
                            MessageRequest request)
{
    g_auto(MessageReply) reply = reply_new();
    g_autoptr(GError) error = NULL;
    if (!place_ask(call, path, use, request, &reply, &error))
        return error->code == EALREADY ? cli_usage(call->command, "%s", error->message)
                                       : cli_fail("%s", error->message);
    return cli_print(&reply);
}

CliStatus place_run(const CliCall *call, const char *path, CliUse use, const char *verb,
                    const char *argument)
{
    return place_run_request(call, path, use, (MessageRequest){.verb = verb, .argument = argument});
}
