#include "fs/commands/finder.h"

#include "formats/layers/mac/macfile.h"
#include "fs/source/sidecars.h"

void finder_folder_clear(FinderFolder *folder)
{
    g_clear_pointer(&folder->named, g_hash_table_unref);
}

static const char *wrapped_value(Node *node, const char *key)
{
    Game *game = node_game(node);
    return game && game_format(game)->finder_type
               ? record_value(document_format(game_document(game)), key)
               : NULL;
}

/* Whether the game would not open the file for what lies around it. */
static gboolean lacks_type(Node *node, FinderFolder *folder, FinderType *found)
{
    const char *needed = game_format(node_game(node))->finder_type;
    if (!needed || g_strcmp0(wrapped_value(node, "wrapper"), "none") != 0)
        return FALSE;
    const Source *source = tree_source(node_tree(node));
    g_autofree char *path = node_path(node);
    *found = finder_type_of(source, path);
    if (found->carrier != CARRIER_NONE)
        return !g_str_equal(found->code, needed);
    g_autofree char *above = node_path(folder->folder);
    if (!folder->uses_sidecars)
        folder->uses_sidecars = sidecars_are_used(source, above) ? 1 : -1;
    return folder->uses_sidecars > 0;
}

static void gather_names(FinderFolder *folder)
{
    folder->named =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    folder_list(folder->folder);
    g_autoptr(GPtrArray) children = node_children(folder->folder);
    for (guint i = 0; i < children->len; i++) {
        const char *name = wrapped_value(children->pdata[i], FINDER_NAME_KEY);
        g_autofree char *key = name ? g_utf8_casefold(name, -1) : NULL;
        if (key && !g_hash_table_contains(folder->named, key))
            g_hash_table_insert(folder->named, g_strdup(key),
                                g_ptr_array_new_with_free_func(g_free));
        if (key)
            g_ptr_array_add(g_hash_table_lookup(folder->named, key),
                            g_strdup(node_name(children->pdata[i])));
    }
}

static void check_name(Node *node, FinderFolder *folder, GPtrArray *warnings)
{
    const char *name = wrapped_value(node, FINDER_NAME_KEY);
    g_autofree char *key = name ? g_utf8_casefold(name, -1) : NULL;
    if (key && !folder->named)
        gather_names(folder);
    const GPtrArray *bearers = key ? g_hash_table_lookup(folder->named, key) : NULL;
    if (!bearers || bearers->len < 2)
        return;
    g_autofree char *other = quote(bearers->pdata[g_str_equal(bearers->pdata[0], node_name(node))]);
    g_ptr_array_add(
        warnings,
        problem_new(0,
                    "it has the same " FINDER_NAME_KEY
                    " as %s, so on a Mac one would overwrite the other; change that in \"format\"",
                    other));
}

GPtrArray *finder_check(Node *node, FinderFolder *folder)
{
    GPtrArray *warnings = problems_new();
    FinderType found = {0};
    if (lacks_type(node, folder, &found)) {
        g_autofree char *quoted = quote(found.code);
        const char *needed = game_format(node_game(node))->finder_type;
        const char *advice =
            found.carrier == CARRIER_ATTRIBUTE ? "" : "; \"savefs check --fix\" mends that";
        g_ptr_array_add(
            warnings,
            found.carrier == CARRIER_NONE
                ? problem_new(
                      0,
                      "it has no sidecar with the Finder type %s, so the game will not open it%s",
                      needed, advice)
                : problem_new(0, "%s Finder type is %s, and the game opens only %s%s",
                              found.carrier == CARRIER_SIDECAR ? "its sidecar's" : "its", quoted,
                              needed, advice));
    }
    const char *wrapper = wrapped_value(node, "wrapper");
    g_autofree char *path = wrapper && !g_str_equal(wrapper, "none") ? node_path(node) : NULL;
    const char *codes = path ? source_finder_codes(tree_source(node_tree(node)), path) : NULL;
    if (codes && memcmp(codes, game_format(node_game(node))->finder_type, MAC_CODE_LENGTH) == 0)
        g_ptr_array_add(warnings,
                        problem_new(0, "on the Mac, the game cannot read a file in a wrapper; "
                                       "write \"wrapper = none\" to its \"format\""));
    check_name(node, folder, warnings);
    return warnings;
}

void finder_fix(Node *node, FinderFolder *folder, const char *shown, MessageReply *reply)
{
    FinderType found = {0};
    if (!lacks_type(node, folder, &found) || found.carrier == CARRIER_ATTRIBUTE)
        return;
    const char *needed = game_format(node_game(node))->finder_type;
    g_autofree char *path = node_path(node);
    g_autoptr(GError) error = NULL;
    if (!finder_type_set(tree_source(node_tree(node)), path, needed, &error)) {
        reply_fail(reply, &(MessageRequest){.shown = shown}, "not fixed: %s", error->message);
        return;
    }
    folder_recheck_sidecars(folder->folder, node_name(node));
    g_autoptr(Problem) note =
        problem_new(0, "fixed: %s the Finder type %s",
                    found.carrier == CARRIER_DISK ? "it now has" : "its sidecar now gives", needed);
    problem_print(note, SEVERITY_NOTE, shown, reply->out);
}
