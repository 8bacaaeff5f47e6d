#include "fs/cli/transfer.h"

static Status run(const Call *call)
{
    return transfer_run(call, EXPORT_PACK);
}

const Command COMMAND_PACK = {
    .name = "pack",
    .operands = "DIR DEST",
    .fewest = 2,
    .most = 2,
    .summary = "Turn an unpacked tree back into game files.",
    .details = "Given one game directory, DEST becomes its game file.\n"
               "Writes nothing if any record is wrong.",
    .flags = {{"force", 0, "Overwrite files that exist"}},
    .options = OPTIONS_OURS,
    .run = run,
};
