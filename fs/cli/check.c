#include "fs/cli/place.h"

enum {
    FLAG_STRICT,
    FLAG_FIX
};

static Status run(const Call *call)
{
    Status status = STATUS_DONE;
    for (char **path = call->operands; *path; path++) {
        if (call->flags[FLAG_FIX])
            status |= place_run(call, *path, USE_CHANGE, VERB_FIX, "");
        status |=
            place_run(call, *path, USE_READ, VERB_CHECK, call->flags[FLAG_STRICT] ? "strict" : "");
    }
    return status;
}

const Command COMMAND_CHECK = {
    .name = "check",
    .operands = "PATH...",
    .fewest = 1,
    .most = G_MAXUINT,
    .summary = "List errors, warnings and notes, as a compiler would.",
    .details = "PATH is in a mount, or is a game file, a directory of them, or an unpacked tree.\n"
               "Exits with 1 if there are errors.",
    .flags = {[FLAG_STRICT] = {"strict", 0, "Exit with 1 for warnings too"},
              [FLAG_FIX] = {"fix", 0, "First correct what follows from other values"}},
    .options = OPTIONS_OURS,
    .run = run,
};
