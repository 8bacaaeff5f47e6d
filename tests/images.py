"""HFS disk images: made and read with hfsutils, and audited without savefs's own code."""

import collections
import shutil
import struct

SAVE = ":Games:My Game"


def make_volume(rig, size=800 << 10):
    """It has a save with a resource fork, a map, a board, and other files."""
    path = rig.home / "volume"
    with path.open("wb") as file:
        file.truncate(size)
    (rig.home / "board").write_bytes(b"Caf\x8e\r200\r")
    (rig.home / "other").write_bytes(bytes(range(256)) * 100)
    rig.run("bash", "-ec", f"""hformat -l Disk volume; hmkdir Games; hcopy -r src/save '{SAVE}'; hattrib -t KNKF -c WILD '{SAVE}'
        hcopy -r other $':Games:A/B \\x8e'; hcopy -r src/map.hmb :; hcopy -r board :Board; hattrib -t CNFG :Board; humount""")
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


def audit(volume):
    """The blocks that are marked but in no extent, and by how much the free count is too low."""
    bitmap, _, blocks, size, _, first, _, free = struct.unpack_from(">HHHIIHIH", volume, 1024 + 14)

    def extents(record):
        return [block for start, count in struct.iter_unpack(">HH", record) for block in range(start, start + count)]

    def leaves(owned):
        tree = b"".join(volume[first * 512 + block * size :][:size] for block in owned)
        number = struct.unpack_from(">I", tree, 24)[0]
        while number:
            node = tree[number * 512 :][:512]
            for index in range(struct.unpack_from(">H", node, 10)[0]):
                start = struct.unpack_from(">H", node, 510 - 2 * index)[0]
                yield node[start:], node[start + (node[start] + 2 & ~1) :]
            number = struct.unpack_from(">I", node)[0]

    overflow = list(leaves(extents(volume[1024 + 134 :][:12])))
    more = [block for key, data in overflow if key[2:6] == b"\0\0\0\4" for block in extents(data[:12])]
    used = extents(volume[1024 + 134 :][:12] + volume[1024 + 150 :][:12] + b"".join(data[:12] for _, data in overflow))
    for _, data in leaves(extents(volume[1024 + 150 :][:12]) + more):
        used += extents(data[74:98]) if data[0] == 2 else []
    marked = {block for block in range(blocks) if volume[bitmap * 512 + block // 8] & 0x80 >> block % 8}
    assert max(collections.Counter(used).values()) == 1 and set(used) <= marked
    return len(marked - set(used)), blocks - len(marked) - free


def disk_copy(volume):
    total = 0
    for (word,) in struct.iter_unpack(">H", volume):
        total = (total + word) & 0xFFFFFFFF
        total = total >> 1 | (total & 1) << 31
    return struct.pack(">64pIIIIBBH", b"Disk", len(volume), 12, total, 7, 1, 0x22, 0x100) + volume + b"twelve bytes"


def partitioned(volume):
    def entry(start, count, kind):
        return struct.pack(">2sHIII32s32s", b"PM", 0, 2, start, count, b"part", kind).ljust(512, b"\0")

    head = b"ER\2\0".ljust(512, b"\0") + entry(1, 3, b"Apple_partition_map") + entry(4, len(volume) // 512, b"Apple_HFS")
    return head + b"\1" * 512 + volume + b"\2" * 512


WRAPPINGS = {"raw": (bytes, 0), "disk_copy": (disk_copy, 84), "partitioned": (partitioned, 2048)}
