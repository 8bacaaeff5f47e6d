"""Large constructed saves for the benchmark, made with the tests' builders."""

from __future__ import annotations

import gzip
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

godot, gvas, lua, nbt, region, xml = (
    import_module(f"engines.{name}_samples")
    for name in ("godot", "gvas", "lua", "nbt", "region", "xml")
)
WORDS = "iron oak wolf ember frost silk amber stone thorn raven gilded broken old small".split()
CHUNK_SIZE = 2 * 4096


def phrase(rng: random.Random, words: int = 3) -> str:
    return " ".join(rng.choices(WORDS, k=words))


def world(count: int) -> dict[str, object]:
    """About 190 bytes of JSON and 12 values for each of `count` things."""
    rng = random.Random(1)
    things = [
        {
            "id": number,
            "name": phrase(rng),
            "position": [round(rng.uniform(-999, 999), 3) for _ in range(3)],
            "health": rng.randrange(100),
            "alive": rng.random() < 0.9,
            "faction": phrase(rng, 1),
            "description": phrase(rng, 8),
            "seed": rng.getrandbits(30),
        }
        for number in range(count)
    ]
    zones = [{"things": things[at : at + 1000]} for at in range(0, count, 1000)]
    return {"player": {"money": 1, "name": "Ada"}, "zones": zones}


def json_save(size: int) -> bytes:
    return json.dumps(world(size // 200), separators=(",", ":")).encode()


def xml_save(size: int) -> bytes:
    rng = random.Random(1)
    item = (
        '<Item xsi:type="Object"><name>{}</name><quality>{}</quality><stack>{}</stack>'
        "<isRecipe>false</isRecipe><tileLocation><X>{}</X><Y>{}</Y></tileLocation><owner /></Item>"
    )
    items = [item.format(phrase(rng), *rng.choices(range(999), k=4)) for _ in range(size // 180)]
    places = ["".join(items[at : at + 500]) for at in range(0, len(items), 500)]
    inside = "".join(f"<Place><objects>{place}</objects></Place>" for place in places)
    return bytes(xml.farm(more=f"<places>{inside}</places>"))


def nbt_save(size: int) -> bytes:
    rng = random.Random(1)
    items = [nbt.item(number % 99, phrase(rng)) for number in range(size // 53)]
    player = {"money": ("int", 1)}
    return bytes(nbt.build({"player": ("compound", player), "Items": ("list", ("compound", items))}))


def region_save(size: int) -> bytes:
    """Each chunk packs to two sectors, and unpacks to 60 KB."""
    rng = random.Random(1)
    chunks = {}
    for index in range(min(size // CHUNK_SIZE, 1024)):
        blocks = [bytes(rng.choices(range(256), [999] + [0.12] * 255, k=2560)) for _ in range(24)]
        sections = [{"data": ("byte_array", (2560).to_bytes(4, "big") + one)} for one in blocks]
        content = region.chunk(money=("int", 1), sections=("list", ("compound", sections)))
        frame = region.zlib_frame(content)
        chunks[index % 32, index // 32] = (2 + 2 * index, 2, frame[:CHUNK_SIZE])
        assert len(frame) <= CHUNK_SIZE
    return bytes(region.build(chunks))


def gvas_save(size: int) -> bytes:
    rng = random.Random(1)
    return bytes(gvas.hero(gvas.UE4, bag=[(phrase(rng), number) for number in range(size // 110)]))


@dataclass
class Sort:
    """A format, with the size of an ordinary save and an edit that takes a number."""

    name: str
    file: str
    usual_size: int
    make: Callable[[int], bytes]
    edit: str = "player: money = {}"

    def write(self, folder: Path, size: int, packs: bool = False) -> tuple[Path, int]:
        """Returns the file, and its size without compression."""
        content = self.make(size)
        (folder / self.file).write_bytes(gzip.compress(content, 6) if packs else content)
        return folder / self.file, len(content)


JSON = Sort("json", "save.json", 2 * 10**6, json_save)
XML = Sort("xml", "save.xml", 2 * 10**6, xml_save, "player/fields: money = {}")
REGION = Sort("minecraft_region", "r.0.0.mca", 8 * 10**5, region_save, "chunk_0_0/data/fields: money = {}")
SORTS = (
    JSON,
    XML,
    Sort("lua", "save.lua", 10**6, lambda size: bytes(lua.pack(world(size // 250)))),
    Sort("nbt", "save.nbt", 10**6, nbt_save),
    REGION,
    Sort("gvas", "save.sav", 10**6, gvas_save, "fields: Gold = {}"),
    Sort("godot", "game.save", 10**6, lambda size: bytes(godot.store(4, world(size // 330)))),
)


def write_console_saves(folder: Path, count: int) -> list[Path]:
    """The library's samples in turn, each as the plainest of its files."""
    games = [samples[0] for samples in import_module("library.samples").SAMPLES.values()]
    paths = []
    for number in range(count):
        name, content = next(iter(games[number % len(games)].files().items()))
        paths.append(folder / f"{number}{name}")
        paths[-1].write_bytes(content)
    return paths
