#include "fs/cli/place.h"

static Status run(const Call *call)
{
    Status status = STATUS_DONE;
    for (char **path = call->operands; *path; path++)
        status |= place_run(call, *path, USE_CHANGE, VERB_REVERT, "");
    return status;
}

const Command COMMAND_REVERT = {
    .name = "revert",
    .operands = "PATH...",
    .fewest = 1,
    .most = G_MAXUINT,
    .summary = "Drop drafts and notes, and put back missing records.",
    .details = "PATH is a record, a game directory, or any directory above them.",
    .options = OPTIONS_OURS,
    .run = run,
};
