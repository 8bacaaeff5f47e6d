/* What another process needs to read the source as this tree does. */
#include "fs/commands/verbs.h"

static void store_numbers(Game *game)
{
    game_store(game);
}

static void append_option(gpointer key, gpointer value, gpointer out)
{
    g_string_append_printf(out, ARGUMENT_SEPARATOR "%s=%s", (const char *)key, (const char *)value);
}

void command_options(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    const TreeOptions *options = tree_options(node_tree(target->node));
    job_add_games(target->job, target->node, store_numbers);
    if (options->guesses)
        g_hash_table_foreach(options->guesses, append_option, reply->out);
    for (guint i = 0; options->formats && i < options->formats->len; i++)
        append_option("formats", options->formats->pdata[i], reply->out);
    if (options->source.state)
        append_option("state", (char *)options->source.state, reply->out);
}
