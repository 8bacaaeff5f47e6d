"""Game files built from the published facts, without any of savefs's own code."""

from __future__ import annotations

import binascii
import random
import struct
from dataclasses import dataclass, field

PLAYER_KEYS = (
    "name squares assets in_jail jail_card jail_tries cash location status owes creditor "
    "token_offset unused"
).split()
BINHEX_ALPHABET = b"!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr"

Fields = dict[str, str]


def text_of(fields: Fields) -> str:
    """A record in the standard form."""
    return "".join(f"{key} = {value}".rstrip() + "\n" for key, value in fields.items())


def player(name: str, **values: object) -> Fields:
    usual = [name, "", "0", "no", "", "0", "1500", "1", "active", "0", "0", "0", "x"]
    return dict(zip(PLAYER_KEYS, usual)) | {key: str(value) for key, value in values.items()}


def item(kind: int, x: int, y: int) -> Fields:
    return {"type": str(kind), "x": str(x), "y": str(y)}


@dataclass
class Save:
    game: Fields
    squares: list[Fields]
    players: list[Fields]
    fate: list[Fields]

    def lines(self) -> list[str]:
        owners = self.game["group_owners"].split()
        lines = [" ".join([self.game["signature"], str(len(owners)), *owners])]
        for square in self.squares:
            mortgage = "M" if square["mortgaged"] == "yes" else ""
            lines.append(f"{square['owner']},{square['improvements']},{mortgage}")
        lines += [str(len(self.players)), self.game["current_player"]]
        for one in self.players:
            spelled = one | {"in_jail": "In Jail" if one["in_jail"] == "yes" else ""}
            lines.append(",".join(spelled[key] for key in PLAYER_KEYS))
        lines.append(" ".join(one["position"] for one in self.fate))
        return lines + [one["order"] for one in self.fate]

    def to_bytes(self, ending: str = "\r", encoding: str = "mac_roman") -> bytes:
        return "".join(line + ending for line in self.lines()).encode(encoding)

    def records(self) -> dict[str, Fields]:
        records = {"game": self.game}
        records |= {f"squares/{n:02}": one for n, one in enumerate(self.squares, 1)}
        records |= {f"players/{n}": one for n, one in enumerate(self.players, 1)}
        return records | {f"fate/{n}": one for n, one in enumerate(self.fate, 1)}


@dataclass
class Map:
    header: Fields
    items: dict[int, Fields] = field(default_factory=dict)

    def table(self, endian: str = "<", order: str = "txy") -> bytes:
        keys = ("type", "x", "y") if order == "txy" else ("x", "y", "type")
        cells = [int(self.items[n][key]) for n in sorted(self.items) for key in keys]
        return struct.pack(f"{endian}{len(cells) + 1}i", len(self.items), *cells)

    def to_bytes(self, endian: str = "<", order: str = "txy") -> bytes:
        name = self.header["background"].encode()
        time, target = int(self.header["time"]), int(self.header["target"])
        header = struct.pack(f"{endian}ii{len(name)}si", time, len(name), name, target)
        return header + self.table(endian, order)

    def records(self) -> dict[str, Fields]:
        return {"map": self.header} | {f"items/{n:03}": one for n, one in self.items.items()}


def sample_save() -> Save:
    """The save in tests/samples."""
    owned = {1: [2, 4, 6, 16, 26], 2: [7, 9, 10, 13, 29], 3: [12, 22, 24, 25, 36], 4: [38, 40]}
    built = {2: 2, 4: 3, 7: 1, 9: 1, 10: 2, 22: 4, 24: 4, 25: 5}
    owner = {square: number for number, squares in owned.items() for square in squares}
    squares = [
        {
            "owner": str(owner.get(n, 0)),
            "improvements": str(built.get(n, 0)),
            "mortgaged": "yes" if n in (13, 40) else "no",
        }
        for n in range(1, 41)
    ]
    players = [
        player("Zoë", cash=1240, location=19, jail_card="Chance 2"),
        player("Thimble", cash=615, location=11, in_jail="yes", jail_tries=2),
        player("Andrés", cash=2080, location=33),
        player("Iron", cash=95, location=19),
    ]
    for number, one in enumerate(players, 1):
        one |= {"squares": " ".join(map(str, owned[number])), "token_offset": str(number - 1)}
    fate = [
        {"position": "5", "order": "4 11 2 9 14 7 1 12 6 3 13 8 10 5"},
        {"position": "2", "order": "8 3 12 1 6 10 4 11 7 2 9 5"},
    ]
    game = {"signature": "KNKF", "current_player": "3", "group_owners": "1 2 -1 -1 3 -1 -1 4"}
    return Save(game, squares, players, fate)


def sample_map() -> Map:
    """The map in tests/samples."""
    points = [
        (1, 70, 210), (1, 395, 220), (2, 150, 165), (2, 320, 150), (3, 45, 60), (3, 430, 45),
        (5, 235, 190), (5, 110, 105), (5, 365, 95), (8, 240, 35), (12, 195, 75), (12, 285, 75),
    ]  # fmt: skip
    header = {"time": "60", "background": "canyon.png", "target": "4850"}
    return Map(header, {n: item(*point) for n, point in enumerate(points, 1)})


def random_map(rng: random.Random, count: int) -> Map:
    header = {"time": "60", "background": "canyon.png", "target": str(rng.randrange(500, 99999))}
    items = {
        n: item(rng.randrange(1, 16), rng.randrange(64, 480), rng.randrange(64, 320))
        for n in range(1, count + 1)
    }
    return Map(header, items)


def crc(data: bytes) -> bytes:
    return struct.pack(">H", binascii.crc_hqx(data, 0))


def macbinary(
    data: bytes,
    version: int = 2,
    kind: bytes = b"KNKF",
    resource: bytes = b"",
    comment: bytes = b"",
) -> bytes:
    header = bytearray(128)
    header[1:7] = b"\x05Caf\x8e!"
    header[65:73] = kind + b"WILD"
    header[83:99] = struct.pack(">IIII", len(data), len(resource), 0xAC000001, 0xAC000002)
    header[99:101] = struct.pack(">H", len(comment))
    if version == 3:
        header[102:106] = b"mBIN"
    if version > 1:
        header[122:124] = bytes([127 + version, 129])
        header[124:126] = crc(bytes(header[:124]))
    parts = (bytes(header), data, resource, comment)
    return b"".join(part + bytes(-len(part) % 128) for part in parts)


def binhex(
    data: bytes, kind: bytes = b"KNKF", resource: bytes = b"", ending: bytes = b"\n"
) -> bytes:
    """Codes no runs, as some encoders do not."""
    header = b"\x05Caf\x8e!\0" + kind + b"WILD" + struct.pack(">HII", 256, len(data), len(resource))
    stream = b"".join(part + crc(part) for part in (header, data, resource))
    bits = "".join(f"{byte:08b}" for byte in stream.replace(b"\x90", b"\x90\0"))
    digits = [int(bits[at : at + 6].ljust(6, "0"), 2) for at in range(0, len(bits), 6)]
    body = b":" + bytes(BINHEX_ALPHABET[digit] for digit in digits) + b":"
    lines = [b"Subject: my game", b"", b"(This file must be converted with BinHex 4.0)"]
    lines += [body[at : at + 64] for at in range(0, len(body), 64)]
    return b"".join(line + ending for line in lines)


def apple_file(magic: int, entries: dict[int, bytes]) -> bytes:
    """AppleSingle (0x51600) or AppleDouble (0x51607)."""
    table, offset = b"", 26 + 12 * len(entries)
    for number, content in entries.items():
        table += struct.pack(">III", number, offset, len(content))
        offset += len(content)
    return struct.pack(">II16xH", magic, 0x20000, len(entries)) + table + b"".join(entries.values())


def finder_info(kind: bytes = b"KNKF") -> bytes:
    return kind + b"WILD" + bytes(24)
