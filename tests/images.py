"""HFS disk images: made and read with hfsutils, and audited without savefs's own code."""

import shutil
import struct

import hfs_audit
from games import macbinary

SAVE = ":Games:My Game"
RESOURCES = {(b"ICON", 128): (b"Hat", 0x20, b"\x55" * 128), (b"ICON", -3): (None, 0, b""), (b"snd ", 9000): (None, 0, b"beep")}


def resource_fork(resources):
    data, names, types, references = b"", b"", b"", b""
    kinds = list(dict.fromkeys(kind for kind, _ in resources))
    for kind in kinds:
        own = {number: rest for (other, number), rest in resources.items() if other == kind}
        types += struct.pack(">4sHH", kind, len(own) - 1, 2 + 8 * len(kinds) + len(references))
        for number, (name, attributes, content) in own.items():
            references += struct.pack(">hhII", number, len(names) if name else -1, attributes << 24 | len(data), 0)
            names += bytes([len(name)]) + name if name else b""
            data += struct.pack(">I", len(content)) + content
    lists = struct.pack(">H", len(kinds) - 1) + types + references
    header = struct.pack(">4I", 256, 256 + len(data), len(data), 28 + len(lists) + len(names))
    return header.ljust(256, b"\0") + data + header + struct.pack(">8xHH", 28, 28 + len(lists)) + lists + names


def audit(image, **how):
    """The files and folders of the first volume, once all volumes have been found sound."""
    return hfs_audit.audit(image.read_bytes(), **how)[0]


def make_volume(rig, size=800 << 10):
    """It has a save, a map, a configuration, a stack with resources, and another file."""
    path = rig.home / "volume"
    with path.open("wb") as file:
        file.truncate(size)
    (rig.home / "board").write_bytes(b"Caf\x8e\r200\r")
    (rig.home / "stack.bin").write_bytes(macbinary(b"cards", kind=b"STAK", resource=resource_fork(RESOURCES)))
    (rig.home / "other").write_bytes(bytes(range(256)) * 100)
    rig.run("bash", "-ec", f"""hformat -l Disk volume; hmkdir Games; hcopy -r src/save '{SAVE}'; hattrib -t KNKF -c WILD '{SAVE}'
        hcopy -r other $':Games:A/B \\x8e'; hcopy -r src/map.hmb :; hcopy -r board :Board; hattrib -t CNFG -c WILD :Board
        hcopy -m stack.bin :Stack; humount""")
    return path


def with_hfs(rig, volume, script):
    return rig.run("bash", "-ec", f'hmount "$0" > /dev/null; {script}; humount', volume).stdout


def contents(rig, volume):
    """From the path of each file to its ID, its codes and its data, as hfsutils finds them."""
    copy = shutil.copy(volume, rig.home / "copy")
    found = {}
    for folder in (":", ":Games:"):
        for line in with_hfs(rig, copy, f"hls -ilN {folder}").splitlines():
            number, kind, codes = line.split()[:3]
            name = line.split(None, 8)[-1]
            if kind.lower() == "f":
                with_hfs(rig, copy, f"hcopy -r '{folder}{name.replace(chr(0xFFFD), '?')}' fork")
                found[folder + name] = (number, codes, (rig.home / "fork").read_bytes())
    return found


def disk_copy(volume):
    total = 0
    for (word,) in struct.iter_unpack(">H", volume):
        total = (total + word) & 0xFFFFFFFF
        total = total >> 1 | (total & 1) << 31
    return struct.pack(">64pIIIIBBH", b"Disk", len(volume), 12, total, 7, 1, 0x22, 0x100) + volume + b"twelve bytes"


def partitioned(*volumes):
    def entry(start, count, kind):
        return struct.pack(">2sHIII32s32s", b"PM", 0, 1 + len(volumes), start, count, b"part", kind).ljust(512, b"\0")

    size = len(volumes[0]) // 512
    head = b"ER\2\0".ljust(512, b"\0") + entry(1, 3, b"Apple_partition_map")
    head += b"".join(entry(4 + number * size, size, b"Apple_HFS") for number in range(len(volumes)))
    return head.ljust(2048, b"\1") + b"".join(volumes) + b"\2" * 512


WRAPPINGS = {"raw": (bytes, 0), "disk_copy": (disk_copy, 84), "partitioned": (partitioned, 2048)}
