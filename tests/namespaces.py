"""Private mount namespaces, in which a test may lay out /dev and mounts as on another machine."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from harness import SAVEFS

# A new namespace has copies of the mounts of the tests that run beside this one. They would keep
# those daemons alive, and their sources claimed.
LET_GO = """for point in $(awk '$3 ~ /^fuse\\.(savefs|bindfs)/ {print $2}' /proc/self/mounts); do
    umount -lc "$point" 2>/dev/null
done; exec "$@" """
NAMESPACE = ["unshare", "--mount"]
NAMESPACE += ["sh", "-c", LET_GO, "-"] if os.geteuid() == 0 else ["--map-root-user"]

# Without udev, /dev/fuse is root's alone; the namespace gets a node as users have it.
BECOME_NOBODY = """mkdir dev; mount -t tmpfs none dev; mknod -m 666 dev/fuse c 10 229
    mount --bind dev/fuse /dev/fuse
    exec setpriv --reuid 65534 --regid 65534 --clear-groups "$@" """
AS_ORDINARY_USER = [*NAMESPACE, "bash", "-ec", BECOME_NOBODY, "-"] if os.geteuid() == 0 else []


@contextlib.contextmanager
def open_home():
    """A folder that any user may write, with a copy of the program."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o777)
        shutil.copy(SAVEFS, home)
        yield home
