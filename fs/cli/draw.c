#include "fs/cli/place.h"

static Status run(const Call *call)
{
    return place_run(call, call->operands[0], USE_READ, VERB_DRAW, "");
}

const Command COMMAND_DRAW = {
    .name = "draw",
    .operands = "PATH",
    .fewest = 1,
    .most = 1,
    .summary = "Print a map or a save as an SVG picture.",
    .details = "PATH is a game file, or a game directory: mounted or unpacked.",
    .options = OPTIONS_OURS,
    .run = run,
};
