"""The test's side of fault.c."""

import contextlib
import mmap
import re
import struct

from harness import BUILD

FAULTY = BUILD / "asan/tests/savefs-faulty"
KILL, STOP = 0, -1
TRACE_AT, SIZE = 56, 56 + (1 << 16)


class Faults:
    def __init__(self, rig, shared):
        self.rig, self.shared = rig, shared

    def arm(self, nth, code, only=""):
        self.shared[:TRACE_AT] = struct.pack("ii24x24s", nth, code, only.encode())

    def disarm(self):
        """Returns the call that was hit, or ""."""
        self.shared[:4] = bytes(4)
        return self.hit()

    def hit(self):
        return self.shared[8:32].rstrip(b"\0").decode()

    def trace(self):
        """The syncs, renames and removals since the last time, with paths from the rig's home."""
        text = self.shared[TRACE_AT:].rstrip(b"\0").decode()
        self.shared[TRACE_AT:] = bytes(SIZE - TRACE_AT)
        text = text.replace(f"{self.rig.home}/", "").replace("renameat2", "renameat")
        return re.sub(r"\.savefs-tmp-\w+", "TMP", text).splitlines()


@contextlib.contextmanager
def faults(rig):
    """Mount with program=FAULTY inside this."""
    path = rig.home / "faults"
    path.write_bytes(bytes(SIZE))
    rig.env["SAVEFS_FAULTS"] = str(path)
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as shared:
        yield Faults(rig, shared)


def litter(rig):
    return [path for path in rig.src.rglob("*") if "tmp-" in path.name or "writer-" in path.name]


def forbid_in_place(rig, name="map.hmb"):
    """A game file that has a second link is replaced, until it has been once."""
    (rig.home / "link").unlink(missing_ok=True)
    (rig.home / "link").hardlink_to(rig.src / name)
