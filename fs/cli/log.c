#include "fs/cli/place.h"

static Status run(const Call *call)
{
    return place_run(call, call->operands[0], USE_LOOK, VERB_LOG, "");
}

const Command COMMAND_LOG = {
    .name = "log",
    .operands = "PATH",
    .fewest = 1,
    .most = 1,
    .summary = "List the steps of a file's history, and the fields that each changed.",
    .details = "PATH is in the mount or in the source, mounted or not.\n"
               "For a folder, lists the steps of all files in it, the newest first.",
    .options = OPTIONS_OURS,
    .run = run,
};
