"""Doom's files, as lists of named lumps."""

import struct
from pathlib import Path

FREEDOOM = Path("/usr/share/games/doom/freedoom1.wad")


def lumps_of(wad):
    count, start = struct.unpack_from("<ii", wad, 4)
    entries = struct.iter_unpack("<ii8s", wad[start : start + 16 * count])
    return [(name, wad[offset : offset + size]) for offset, size, name in entries]


def wad_of(lumps):
    body, table = b"", b""
    for name, content in lumps:
        table += struct.pack("<ii8s", 12 + len(body), len(content), name)
        body += content
    return b"PWAD" + struct.pack("<ii", len(lumps), 12 + len(body)) + body + table
