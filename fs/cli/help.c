#include "formats/describe.h"
#include "fs/cli/cli.h"

static Status run(const Call *call)
{
    g_autofree char *kinds = describe_kind_names();
    if (call->count == 0) {
        commands_print(stdout);
        printf("The keys of a record: savefs help RECORD, for %s.\n", kinds);
        return STATUS_DONE;
    }
    /* A record's path will do for its kind. */
    g_auto(Reply) reply = reply_new();
    g_auto(GStrv) names = g_strsplit(call->operands[0], "/", -1);
    for (guint i = g_strv_length(names); i-- > 0;)
        if (describe_kind(names[i], reply.out))
            return cli_print(&reply);
    const Command *command = command_named(call->operands[0]);
    if (command)
        return command_run(command, (char *[]){"--help", NULL});
    return cli_usage(call->command, "no record is called \"%s\"; there are %s", call->operands[0],
                     kinds);
}

const Command COMMAND_HELP = {
    .name = "help",
    .operands = "[RECORD]",
    .fewest = 0,
    .most = 1,
    .summary = "List the commands; or a record's keys, with meaning and range.",
    .details = "For example: savefs help players",
    .options = OPTIONS_NONE,
    .run = run,
};
