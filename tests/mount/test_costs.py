"""Games that are not in use leave the daemon's memory, and a slow game holds up no other."""

import errno
import gzip
import json
import os
import re
import struct
import threading
from pathlib import Path

import pytest

from faults import FAULTY, faults
from harness import RELEASE, eventually, fails_with
from wads import FREEDOOM

LARGE = """meta: {id: large, endian: le, -savefs-files: ["*.large"]}
seq:
  - {id: count, type: u2}
  - {id: items, type: item, repeat: expr, repeat-expr: count}
  - {id: rest, size-eos: true}
types: {item: {seq: [{id: x, type: u2}, {id: y, type: u2}]}}
"""
MIB = 1 << 20


def large(*items, size=MIB):
    return struct.pack("<H", len(items)) + b"".join(struct.pack("<HH", *item) for item in items) + b"\1" * size


def count_of(rig, file, key):
    return int(re.search(rf"{key}:\s+(\d+)", Path(f"/proc/{rig.daemon.pid}/{file}").read_text())[1])


def read_again(rig, path):
    """Whether a read of the record, past the kernel's cache, has the daemon read its game's file."""
    before = count_of(rig, "io", "rchar")
    rig.run("dd", f"if={rig.mnt / path}", "iflag=direct")
    return count_of(rig, "io", "rchar") - before >= MIB


@pytest.fixture
def crowded(rig):
    """Reading `crowd` leaves no room for another game."""
    (rig.src / "large.ksy").write_text(LARGE)
    (rig.src / "a.large").write_bytes(large((1, 1), (2, 2), (3, 3)))
    (rig.home / "huge").write_bytes(large((1, 1), size=23 * MIB))
    for number in range(3):
        os.link(rig.home / "huge", rig.src / f"{number}.large")
    rig.mount(program=RELEASE)
    rig.crowd = lambda: [rig.read(f"{number}.large/items/001") for number in range(3)]
    return rig


def test_a_folder_of_wads_is_listed_and_read_in_little_memory(rig):
    (rig.home / "wad").write_bytes(FREEDOOM.read_bytes())
    for number in range(10):
        os.link(rig.home / "wad", rig.src / f"{number}.wad")
    rig.mount("formats=doom", program=RELEASE)
    rig.sh("ls")
    eventually(lambda: count_of(rig, "status", "VmRSS") < 20 * 1024)
    for number in range(10):
        assert "angle" in rig.read(f"{number}.wad/lumps/002/things/001")
    assert count_of(rig, "status", "VmHWM") < 200 * 1024


def test_an_idle_game_is_dropped_and_keeps_its_gaps(rig):
    (rig.src / "large.ksy").write_text(LARGE)
    (rig.src / "a.large").write_bytes(large((1, 1), (2, 2), (3, 3)))
    with faults(rig) as shared:
        rig.mount(program=FAULTY)
        rig.sh("rm a.large/items/002; echo 'x = 7 # seven' > a.large/items/003")
        rig.end_steps()
        assert not read_again(rig, "a.large/items/001")
        shared.pause_before_each_request(3600)
        for _ in range(5):
            os.statvfs(rig.mnt)
        shared.pause_before_each_request(0)
        assert read_again(rig, "a.large/items/001")
        assert sorted(os.listdir(rig.mnt / "a.large/items")) == ["001", "003"]
        rig.write("a.large/items/003", "y = 9\n")
        assert (rig.src / "a.large").read_bytes() == large((1, 1), (7, 9))


def test_a_game_with_a_draft_stays_in_memory(crowded):
    with fails_with(errno.EBADMSG):
        crowded.write("a.large/items/001", "x = many\n")
    crowded.crowd()
    assert not read_again(crowded, "a.large/items/002")
    assert crowded.read("a.large/items/001") == "x = many\n"


def test_a_dropped_game_shows_an_outside_change(crowded):
    assert crowded.sh("cat a.large/items/*").stdout.count("x = ") == 3
    crowded.crowd()
    assert read_again(crowded, "a.large/items/001")
    crowded.crowd()
    crowded.replace_outside("a.large", large((1, 5), (2, 2)))
    assert crowded.sh("cat a.large/items/*").stdout == "x = 1\ny = 5\nx = 2\ny = 2\n"


def test_a_dropped_game_keeps_the_comments_of_records_that_an_outside_change_has_spared(crowded):
    crowded.write("a.large/items/001", "# mine\nx = 7\ny = 1\n")
    crowded.write("a.large/items/002", "# outdated\nx = 8\ny = 2\n")
    crowded.end_steps()
    crowded.crowd()
    crowded.replace_outside("a.large", large((7, 1), (9, 2), (3, 3)))
    assert crowded.read("a.large/items/002") == "x = 9\ny = 2\n"
    assert crowded.read("a.large/items/001") == "# mine\nx = 7\ny = 1\n"


def test_an_old_text_does_not_reach_the_element_that_took_its_number_in_a_dropped_game(crowded):
    text = crowded.read("a.large/items/002")
    crowded.crowd()
    crowded.replace_outside("a.large", large((2, 2), (3, 3)))
    with fails_with(errno.EBADMSG):
        crowded.write("a.large/items/002", text.replace("y = 2", "y = 9"))
    assert (crowded.src / "a.large").read_bytes() == large((2, 2), (3, 3))


def test_another_game_is_read_in_the_midst_of_one_slow_edit(rig):
    things = [{"id": number, "name": f"thing {number * 7919 % 10007}"} for number in range(150000)]
    content = json.dumps({"player": {"money": 1}, "things": things})
    (rig.src / "slow.json").write_bytes(gzip.compress(content.encode()))
    rig.mount("formats=json")
    rig.sh("cat slow.json/player; ls map.hmb/items")
    with (rig.mnt / "slow.json/player").open("wb", buffering=0) as record:
        writer = threading.Thread(target=record.write, args=(b"money = 2\nlevel (number) = 3\n",))
        writer.start()
        reads = 0
        while writer.is_alive():
            assert "x = " in rig.read("map.hmb/items/001")
            reads += 1
        rig.write("map.hmb/items/001", "x = 5\n")
    assert reads > 10
    assert gzip.decompress((rig.src / "slow.json").read_bytes()).startswith(b'{"player": {"money": 2, "level": 3}')
    rig.map.items[1]["x"] = "5"
    rig.assert_files()


def test_another_game_is_read_while_a_changed_description_is_applied(crowded):
    crowded.sh("ls . map.hmb/items; cat a.large/items/001")
    stop = threading.Event()
    texts = set()

    def read():
        while not stop.is_set():
            texts.add(crowded.read("map.hmb/items/001"))

    reader = threading.Thread(target=read)
    reader.start()
    crowded.write("large.ksy", LARGE.replace("id: y", "id: z"))
    eventually(lambda: "z = 1" in crowded.read("a.large/items/001"))
    stop.set()
    reader.join()
    assert len(texts) == 1


@pytest.mark.parametrize("edit", ["money = 22", "level (number) = 3"])
def test_apply_gives_a_large_packed_file_the_bytes_that_a_mount_does(rig, edit):
    things = [number * 2654435761 % 1000003 for number in range(60000)]
    content = gzip.compress(json.dumps({"player": {"money": 1}, "things": things}).encode(), 4)
    for name in ("a.json", "b.json"):
        (rig.src / name).write_bytes(content)
    (rig.home / "edit").write_text(f"player: {edit}\n")
    rig.savefs("apply", "-o", "formats=json", "src/a.json", "edit")
    rig.mount("formats=json")
    rig.write("b.json/player", edit + "\n")
    assert content != (rig.src / "a.json").read_bytes() == (rig.src / "b.json").read_bytes()


def test_apply_changes_one_of_thirty_thousand_fields(rig):
    fields = "".join(f"- {{id: f{number}, type: u1}}\n" for number in range(30000))
    (rig.src / "wide.ksy").write_text('meta: {id: wide, -savefs-files: ["*.wide"]}\nseq:\n' + fields)
    content = bytearray(number % 251 for number in range(30000))
    (rig.src / "a.wide").write_bytes(content)
    (rig.home / "edit").write_text("fields: f29000 = 255\n")
    rig.savefs("apply", "src/a.wide", "edit")
    content[29000] = 255
    assert (rig.src / "a.wide").read_bytes() == content


def test_a_folder_is_asked_about_while_it_becomes_a_large_game(crowded):
    crowded.savefs("unpack", "src/0.large", "unpacked")
    stop = threading.Event()

    def ask():
        while not stop.wait(0.001):
            os.access(crowded.mnt / "new.large", os.R_OK)

    asker = threading.Thread(target=ask)
    asker.start()
    try:
        crowded.sh("cp -r ../unpacked new.large")
    finally:
        stop.set()
        asker.join()
    assert (crowded.src / "new.large").read_bytes() == (crowded.src / "0.large").read_bytes()


def test_a_dropped_game_keeps_its_directory_while_the_game_saves(crowded):
    directory = os.open(crowded.mnt / "a.large/items", os.O_RDONLY)
    try:
        crowded.sh("cat a.large/items/001")
        crowded.crowd()
        (crowded.src / "a.large").write_bytes(b"")
        crowded.read("map.hmb/map")
        (crowded.src / "a.large").write_bytes(large((4, 4)))
        eventually(lambda: os.listdir(directory) == ["001"])
        assert crowded.read("a.large/items/001") == "x = 4\ny = 4\n"
    finally:
        os.close(directory)
