#include "fs/cli/place.h"

static Status run(const Call *call)
{
    return place_run(call, call->operands[0], USE_FILES, VERB_CAT, "");
}

const Command COMMAND_CAT = {
    .name = "cat",
    .operands = "FILE",
    .fewest = 1,
    .most = 1,
    .summary = "Print every field of a game file, one a line.",
    .details = "Serves as a textconv filter for git.",
    .options = OPTIONS_OURS,
    .run = run,
};
