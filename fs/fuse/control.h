/* How a command reaches a daemon: it opens the control file at the mount's root, passes an encoded
 * Request to this ioctl, and reads the Reply. That works on a read-only mount too. */
#pragma once

#include <sys/ioctl.h>

#include "fs/commands/message.h"

#define CONTROL_IOCTL _IOW('S', 1, char[REQUEST_SIZE])
#define MOUNT_TYPE "fuse.savefs"
