/* What `unpack` and `pack` share. */
#pragma once

#include "fs/cli/cli.h"
#include "fs/commands/export.h"

/* The operands are the two paths, and the first flag is --force. */
Status transfer_run(const Call *call, Direction direction);
