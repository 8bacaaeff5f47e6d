/* `savefs list`. */
#include "formats/layers/stack/layered.h"
#include "fs/cli/commands.h"
#include "fs/cli/mounts.h"
#include "fs/cli/place.h"
#include "fs/cli/usual_places.h"
#include "fs/tree/inspect.h"

typedef struct {
    const char *top; /* the absolute path that is being listed */
    guint games;
} Listing;

/* Takes `what`. */
static void say(const char *shown, char *what)
{
    g_autofree char *line = g_strconcat(*shown ? shown : ".", ": ", what, NULL);
    g_autofree char *harmless = escape(line);
    puts(harmless);
    g_free(what);
}

static char *describe_game(Node *node)
{
    const Format *format = game_format(node_game(node));
    g_autoptr(GBytes) head = node_read_file(
        node, claim_is_of_console(format->claim) ? LARGEST_CONSOLE_FILE : SNIFF_SIZE);
    g_autofree char *layers = head ? format_find_layers(format, head) : g_strdup("");
    GString *what = g_string_new(format->name);
    if (format->syntax && !g_str_equal(format->syntax, format->name))
        g_string_append_printf(what, " (%s)", format->syntax);
    g_string_append(g_string_append(what, *layers ? " in " : ""), layers);
    return g_string_free(what, FALSE);
}

/* A link is named if games may lie behind it that are not listed anyway. */
static void list_link(const Listing *listing, Node *node, const char *shown)
{
    g_autofree char *within = node_path(node);
    g_autofree char *path = path_join(tree_source(node_tree(node))->folder, within);
    g_autofree char *target = path_resolve(path);
    if (path_below(listing->top, target))
        return;
    g_autoptr(GPtrArray) formats = folder_formats(node_parent(node));
    if (g_file_test(target, G_FILE_TEST_IS_DIR) || !strchr(node_name(node), '.') ||
        detector_claims_name(formats, node_name(node)))
        say(shown, g_strconcat("a link to ", target, ", not followed", NULL));
}

static void list_node(Listing *listing, Node *node, const char *shown);

static void list_folder(Listing *listing, Node *folder, const char *shown)
{
    g_autoptr(GPtrArray) names = folder_names(folder);
    if (!names)
        say(shown, g_strconcat("cannot read: ", g_strerror(errno), NULL));
    for (guint i = 0; names && i < names->len; i++) {
        Node *node = g_str_equal(names->pdata[i], GIT_NAME)
                         ? NULL
                         : folder_find_listed(folder, names->pdata[i]);
        g_autofree char *below = path_join(shown, names->pdata[i]);
        if (node)
            list_node(listing, node, below);
    }
}

static void list_node(Listing *listing, Node *node, const char *shown)
{
    listing->games += node_game(node) != NULL;
    if (node_game(node))
        say(shown, describe_game(node));
    else if (node_damage(node))
        say(shown, g_strconcat("damaged: ", node_damage(node)->message, NULL));
    else if (node_note(node))
        say(shown, g_strdup(node_note(node)));
    else if (node_type(node) == NODE_FOLDER)
        list_folder(listing, node, shown);
    else if (S_ISLNK(node_status(node)->st_mode))
        list_link(listing, node, shown);
}

/* With no `top`, all of them. */
static void list_mounts(const char *top)
{
    g_autoptr(GPtrArray) mounts = mounts_list();
    for (guint i = 0; i < mounts->len; i++) {
        const MountFound *mount = mounts->pdata[i];
        if (!top || path_below(top, mount->source) || path_below(mount->source, top))
            say(mount->source, g_strconcat("mounted on ", mount->point, NULL));
    }
}

static CliStatus list_path(const CliCall *call, const char *path, Listing *listing)
{
    g_auto(Place) place = {0};
    g_autoptr(GError) error = NULL;
    CliOptions options = call->options;
    options.use = FORMAT_TO_NAME;
    if (!place_open_beside(&place, path, &options, &error))
        return cli_fail("%s", error->message);
    const char *rest = NULL;
    Node *node = tree_resolve(place.tree, place.path, &rest);
    if (*rest && !node_game(node))
        return cli_fail("%s: %s", path, g_strerror(ENOENT));
    g_autofree char *shown = path_shown(path);
    listing->top = place.resolved;
    list_node(listing, node, shown);
    listing->top = NULL;
    if (call->count > 0)
        list_mounts(place.resolved);
    return STATUS_DONE;
}

CliStatus cli_list(const CliCall *call)
{
    g_autoptr(GPtrArray) usual = call->count == 0 ? usual_places() : NULL;
    Listing listing = {0};
    CliStatus status = STATUS_DONE;
    for (guint i = 0; i < (usual ? usual->len : call->count); i++)
        status |= list_path(call, usual ? usual->pdata[i] : call->operands[i], &listing);
    if (usual)
        list_mounts(NULL);
    if (listing.games == 0 && status == STATUS_DONE)
        g_printerr("savefs: no games were found; %s\n",
                   usual ? "name the folder that has your saves"
                         : "name a disk image or an archive by itself to look into it, or ask "
                           "\"savefs check FILE\" why a file is not opened");
    return status;
}
