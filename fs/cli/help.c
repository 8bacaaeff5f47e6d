#include "formats/print/help.h"
#include "formats/detect/builtin.h"
#include "formats/games/descriptions/shipped.h"
#include "fs/cli/commands.h"
#include "fs/cli/place.h"
#include "fs/tree/inspect.h"

/* The formats that apply in the working directory without those that come with savefs, and then all
 * of those. */
typedef struct {
    GPtrArray *near;
    GPtrArray *shipped;
} HelpFormats;

static void help_formats_clear(HelpFormats *formats)
{
    g_ptr_array_unref(formats->near);
    g_ptr_array_unref(formats->shipped);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HelpFormats, help_formats_clear)

static HelpFormats find_formats(const CliCall *call)
{
    g_auto(Place) place = {0};
    GPtrArray *near = NULL;
    if (place_open_beside(&place, ".", &call->options, NULL)) {
        const char *rest = NULL;
        Node *node = tree_resolve(place.tree, place.path, &rest);
        near = folder_formats(node_type(node) == NODE_FOLDER ? node : node_parent(node));
    } else {
        builtin_formats_add(near = formats_new(), NULL);
    }
    for (guint i = near->len; i-- > 0;)
        if (((const Format *)near->pdata[i])->ops->make_full)
            g_ptr_array_remove_index(near, i);
    return (HelpFormats){near, shipped_formats()};
}

/* The games of this very name or title; or, `by_title`, those whose titles have the words. */
static GPtrArray *find_games(const HelpFormats *formats, const char *words, gboolean by_title)
{
    GPtrArray *games = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *const lists[] = {formats->near, formats->shipped};
    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            Format *format = lists[list]->pdata[i];
            const gboolean fits = by_title
                                      ? help_game_matches(format, words)
                                      : g_ascii_strcasecmp(format->name, words) == 0 ||
                                            g_ascii_strcasecmp(help_game_title(format), words) == 0;
            if (fits && g_hash_table_add(names, (char *)format->name))
                g_ptr_array_add(games, format);
        }
    }
    return games;
}

static gboolean explain_games(const HelpFormats *formats, const char *words, gboolean by_title,
                              GString *out)
{
    g_autoptr(GPtrArray) games = find_games(formats, words, by_title);
    if (games->len == 1)
        help_print_game(games->pdata[0], out);
    if (games->len <= 1)
        return games->len == 1;
    g_string_append(out, "Several games fit. Ask for one of them by its name:\n");
    for (guint i = 0; i < games->len; i++) {
        const Format *format = games->pdata[i];
        g_autofree char *title = escape(help_game_title(format));
        g_string_append_printf(out, "  %-32s %s\n", format->name, title);
    }
    return TRUE;
}

static gboolean explain_key(const GPtrArray *formats, const char *word, GString *out)
{
    return help_print_name(formats, word, out) || help_print_key(formats, word, out);
}

/* A game, a key, or a game and then a key of it. */
static gboolean explain_words(const CliCall *call, GString *out)
{
    g_auto(HelpFormats) formats = find_formats(call);
    g_autofree char *all = g_strjoinv(" ", call->operands);
    if (explain_games(&formats, all, FALSE, out) || explain_key(formats.near, all, out) ||
        explain_key(formats.shipped, all, out) || explain_games(&formats, all, TRUE, out))
        return TRUE;
    if (call->count == 1)
        return FALSE;
    const char *key = call->operands[call->count - 1];
    all[strlen(all) - strlen(key) - 1] = '\0';
    g_autoptr(GPtrArray) named = find_games(&formats, all, FALSE);
    g_autoptr(GPtrArray) fitting = find_games(&formats, all, TRUE);
    return explain_key(named->len > 0 ? named : fitting, key, out);
}

/* What the records of a described file hold, only their path tells. A built-in record's path will
 * do for its kind. */
static gboolean explain_path(const CliCall *call, MessageReply *reply, GError **error)
{
    const MessageRequest request = {.verb = VERB_HELP, .argument = ""};
    g_autoptr(GError) failure = NULL;
    if (!place_ask(call, call->operands[0], USE_BYTES, request, reply, &failure) &&
        call->options.formats->len > 0) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    g_string_truncate(reply->err, 0);
    reply->failed = FALSE;
    g_autoptr(GPtrArray) formats = formats_new();
    builtin_formats_add(formats, NULL);
    g_auto(GStrv) names = g_strsplit(call->operands[0], "/", -1);
    for (guint i = g_strv_length(names); reply->out->len == 0 && i-- > 0;)
        help_print_name(formats, names[i], reply->out);
    return TRUE;
}

CliStatus cli_help(const CliCall *call, const CliCommand *named)
{
    g_auto(MessageReply) reply = reply_new();
    g_autoptr(GError) error = NULL;
    if (call->count == 1 && !explain_path(call, &reply, &error))
        return cli_fail("%s", error->message);
    if (reply.out->len == 0 && named && call->count == 1)
        return command_run(named, (char *[]){"--help", NULL});
    if (reply.out->len > 0 || explain_words(call, reply.out))
        return cli_print(&reply);
    g_autofree char *words = g_strjoinv(" ", call->operands);
    return cli_usage(
        call->command,
        "no game, record or key is called \"%s\"; \"savefs describe\" lists the games, and "
        "\"savefs help GAME\" the keys of one",
        words);
}
