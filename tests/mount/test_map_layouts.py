"""Maps in other layouts than the one that is guessed: a warning, and then `savefs describe`."""

import random
import re
import struct

import pytest

from harness import SEED
from maps import KNOWN, OTHER, random_level

LAYOUTS = KNOWN | OTHER


def lay_out(rig, layout, count):
    rng = random.Random(f"{SEED} {layout}")
    levels = [random_level(rng) for _ in range(count)]
    (rig.src / "maps").mkdir()
    for number, level in enumerate(levels):
        (rig.src / f"maps/{number}.hmb").write_bytes(LAYOUTS[layout](level))
    return levels


def is_read_as(rig, path, level):
    shown = dict(re.findall(r"^(\S+: (?:time|target|background|type|x|y)) = (.*)", rig.savefs("cat", path, status=None).stdout, re.M))
    meant = {"map: time": level.time, "map: target": level.target, "map: background": level.name}
    for number, item in enumerate(level.items, 1):
        meant |= {f"items/{number:03}: {key}": value for key, value in zip(("type", "x", "y"), item)}
    return {key: value.removesuffix(".0") for key, value in shown.items()} == {key: str(value) for key, value in meant.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_map_is_misread_in_silence_and_describe_finds_its_layout(rig, layout):
    levels = lay_out(rig, layout, 12)
    report = rig.savefs("check", "src/maps", status=None).stdout
    for number, level in enumerate(levels[:5]):
        pointed = re.search(rf"^src/maps/{number}\.hmb.*savefs describe", report, re.M)
        right = is_read_as(rig, f"src/maps/{number}.hmb", level)
        assert (right and not pointed) if layout in KNOWN else (right or pointed)

    (rig.src / "gold_miner.ksy").write_text(rig.savefs("describe", "src/maps").stdout)
    assert all(is_read_as(rig, f"src/maps/{number}.hmb", levels[number]) for number in (0, 11))
    level = levels[0]
    level.name, level.time, level.items = "a_new_name.png", 75, [(3, 111, 222), *level.items[2:]]
    rig.mount().sh(
        """cd maps/0.hmb; printf 'background = a_new_name.png\ntime = 75\n' > map
        printf 'type = 3\nx = 111\ny = 222\n' > items/001; rm items/002"""
    )
    # Those items have numbers of their own, which do not close up.
    if layout != "wide items":
        assert (rig.src / "maps/0.hmb").read_bytes() == LAYOUTS[layout](level)


def test_a_length_that_passes_for_the_time(rig):
    (rig.src / "map.hmb").write_bytes(struct.pack("<ii12s5i", 60, 10, b"aozhou.png", 114794, 1, 9, 60, 200))
    assert "length of the background's name" in rig.savefs("check", "--strict", "src", status=1).stdout
    description = rig.mount().savefs("describe", "mnt/map.hmb").stdout
    assert "It could as well have a background with a length and a fixed room of 12 bytes" in description
    rig.write("gold_miner.ksy", description)
    assert rig.check() == "" and rig.read("map.hmb/map") == "time = 60\nbackground = aozhou.png\ntarget = 114794\n"


def test_four_zeros_behind_17_items(rig):
    level = random_level(random.Random(1), 17)
    level.items[5] = (5, 11, 100)
    (rig.src / "map.hmb").write_bytes(OTHER["zeros after"](level))
    assert "savefs describe" in rig.savefs("check", "--strict", "src", status=1).stdout
    (rig.src / "gold_miner.ksy").write_text(rig.savefs("describe", "src/map.hmb").stdout)
    assert is_read_as(rig, "src/map.hmb", level)


def test_items_with_y_before_x(rig):
    level = random_level(random.Random(1), 20)
    level.items = [(kind, y, x) for kind, x, y in level.items]
    (rig.src / "map.hmb").write_bytes(KNOWN["plain"](level))
    assert "x and y may be the other way round" in rig.savefs("check", "src").stdout


def test_a_map_that_does_not_fit_the_others_is_named(rig):
    lay_out(rig, "plain", 6)
    (rig.src / "maps/4.hmb").write_bytes(bytes(range(32)))
    assert "src/maps/4.hmb: no layout" in rig.savefs("describe", "src/maps", status=1).stderr
    (rig.home / "empty").mkdir()
    assert "there is no map" in rig.savefs("describe", "empty", status=1).stderr
