#include "fs/cli/place.h"

static Status run(const Call *call)
{
    Status status = STATUS_DONE;
    for (char **path = call->operands; *path; path++)
        status |= place_run(call, *path, USE_CHANGE, VERB_FORGET, "");
    return status;
}

const Command COMMAND_FORGET = {
    .name = "forget",
    .operands = "PATH...",
    .fewest = 1,
    .most = G_MAXUINT,
    .summary = "Delete the history of a file, or of all in a folder, to free its space.",
    .details = "The files themselves stay as they are. This cannot be undone.",
    .options = OPTIONS_OURS,
    .run = run,
};
