#include "fs/cli/place.h"

static Status run(const Call *call)
{
    const char *step = call->count > 1 ? call->operands[1] : "";
    if (*step && call->flags[0])
        return cli_usage(call->command, "give a step or --original, not both");
    if (*step && !g_ascii_string_to_unsigned(step, 10, 0, G_MAXUINT32, NULL, NULL))
        return cli_usage(call->command, "\"%s\" is not a step's number; \"savefs log\" lists them",
                         step);
    return place_run(call, call->operands[0], USE_CHANGE, VERB_RESTORE,
                     call->flags[0] ? "0" : step);
}

const Command COMMAND_RESTORE = {
    .name = "restore",
    .operands = "PATH [STEP]",
    .fewest = 1,
    .most = 2,
    .summary = "Undo the last step, or bring a file back to what it was after STEP.",
    .details = "PATH is in the mount or in the source, mounted or not.\n"
               "For a folder, undoes the last burst of changes in all its files.\n"
               "A restore is a step of its own, so it can be undone too.",
    .flags = {{"original", 0, "Go back to the file as first seen: step 0"}},
    .options = OPTIONS_OURS,
    .run = run,
};
