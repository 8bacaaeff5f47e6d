"""Gold Miner maps in layouts that a real one might have."""

import struct
import zlib
from types import SimpleNamespace

NAMES = ["aozhou.png", "bg1.png", "feizhou.png", "nanmeizhou.png", "level_desert.jpg", "yazhou2.png"]


def random_level(rng, count=None):
    count = count or rng.randrange(6, 30)
    return SimpleNamespace(
        time=rng.choice([45, 60, 60, 60, 90]),
        name=rng.choice(NAMES),
        target=rng.randrange(650, 60000),
        number=rng.randrange(1, 300),
        items=[(rng.randrange(1, 20), rng.randrange(20, 470), rng.randrange(20, 260)) for _ in range(count)],
    )


def pack(layout, *values):
    return struct.pack(layout if layout[0] in "<>" else "<" + layout, *values)


def sized(level, length="i", encoding="ascii", end=""):
    text = (level.name + end).encode(encoding)
    return pack(length, len(level.name + end)) + text


def aligned(data):
    return data + bytes(-len(data) % 4)


def rows(level, item="iii", order="txy"):
    return b"".join(
        pack(item, *({"t": t, "x": x, "y": y, "0": 0, "n": 1000 + 37 * n, "1": 1}[key] for key in order))
        for n, (t, x, y) in enumerate(level.items)
    )


def table(level, count="i", item="iii", order="txy"):
    return pack(count, len(level.items)) + rows(level, item, order)


def head(m):
    return pack("i", m.time) + sized(m) + pack("i", m.target)


def with_crc(data):
    return data + pack("I", zlib.crc32(data))


# The built-in reader knows these,
KNOWN = {
    "plain": lambda m: head(m) + table(m),
    "big-endian": lambda m: pack(">i", m.time) + sized(m, ">H") + pack(">i", m.target) + table(m, ">i", ">iii"),
    "fixed name": lambda m: pack("i32si", m.time, m.name.encode(), m.target) + table(m),
    "NUL": lambda m: pack("i", m.time) + m.name.encode() + b"\0" + pack("i", m.target) + table(m),
    "counted NUL": lambda m: pack("i", m.time) + sized(m, end="\0") + pack("i", m.target) + table(m),
    "text": lambda m: f"{m.time} {m.name} {m.target}\n".encode() + table(m),
    "lines": lambda m: f"{m.time}\r\n{m.name}\r\n{m.target}\r\n".encode() + table(m),
    "type last": lambda m: head(m) + table(m, order="xyt"),
}

# and not these.
OTHER = {
    "aligned name": lambda m: aligned(pack("i", m.time) + sized(m)) + pack("i", m.target) + table(m),
    "aligned NUL": lambda m: aligned(pack("i", m.time) + m.name.encode() + b"\0") + pack("i", m.target) + table(m),
    "length and room": lambda m: pack("ii32si", m.time, len(m.name), m.name.encode(), m.target) + table(m),
    "zeros after": lambda m: head(m) + table(m) + bytes(4),
    "trailer": lambda m: head(m) + table(m) + pack("i", m.number) + b"END\0",
    "crc": lambda m: with_crc(head(m) + table(m)),
    "signature": lambda m: b"HMB\1" + head(m) + table(m),
    "level number": lambda m: pack("i", m.number) + head(m) + table(m),
    "extra field": lambda m: head(m) + pack("i", 3) + table(m),
    "name first": lambda m: sized(m, "B") + pack("ii", m.time, m.target) + table(m),
    "name last": lambda m: pack("ii", m.time, m.target) + sized(m) + table(m),
    "target first": lambda m: pack("i", m.target) + sized(m) + pack("i", m.time) + table(m),
    "count first": lambda m: pack("i", len(m.items)) + head(m) + rows(m),
    "items first": lambda m: table(m) + head(m),
    "no count": lambda m: head(m) + rows(m),
    "counted bytes": lambda m: head(m) + pack("i", 12 * len(m.items)) + rows(m),
    "shorts": lambda m: pack("H", m.time) + sized(m, "H") + pack("i", m.target) + table(m, "H", "hhh"),
    "byte type": lambda m: head(m) + table(m, "B", "Bhh"),
    "floats": lambda m: head(m) + table(m, item="iff"),
    "doubles": lambda m: head(m) + table(m, item="ddi", order="xyt"),
    "float time": lambda m: pack("f", m.time) + sized(m) + pack("i", m.target) + table(m),
    "type between": lambda m: head(m) + table(m, order="xty"),
    "wide items": lambda m: head(m) + table(m, item="iiiif", order="ntxy1"),
    "padded items": lambda m: head(m) + table(m, item="iiii", order="txy0"),
    "UTF-16": lambda m: pack("i", m.time) + sized(m, encoding="utf-16le") + pack("i", m.target) + table(m),
    "UTF-16 room": lambda m: pack(">i64si", m.time, m.name.encode("utf-16be"), m.target) + table(m, ">i", ">iff"),
}
