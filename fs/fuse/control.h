/* How a command reaches a daemon: it opens the control file at the mount's root, passes an encoded
 * request to this ioctl, and reads the reply. That works on a read-only mount too. */
#pragma once

#include <sys/ioctl.h>

#include "fs/commands/message.h"

#define CONTROL_TYPE 'S'
#define CONTROL_IOCTL _IOW(CONTROL_TYPE, 1, char[REQUEST_SIZE])
/* Before that, each of these passes up to REQUEST_SIZE bytes of the request's input. */
#define INPUT_IOCTL(size) _IOC(_IOC_WRITE, CONTROL_TYPE, 2, (unsigned)(size))
#define MOUNT_TYPE "fuse.savefs"
