"""The game may be running: savefs never cuts it off from its save, and keeps what it replaces."""

import errno
import mmap
import os
import shutil
import struct
import threading
import time
from pathlib import Path

import pytest

from harness import fails_with

OURSELVES = f"{Path('/proc/self/comm').read_text().strip()} (process {{}}) has the file open for writing"


@pytest.fixture(params=["descriptor", "mapping"])
def emulator(rig, request):
    """Has src/map.hmb, and gives a function that saves a time there."""
    with (rig.src / "map.hmb").open("r+b", buffering=0) as file:
        if request.param == "descriptor":
            yield lambda seconds: os.pwrite(file.fileno(), struct.pack("<i", seconds), 0)
            return
        with mmap.mmap(file.fileno(), 0) as mapping:
            file.close()
            yield lambda seconds: struct.pack_into("<i", mapping, 0, seconds)


CHANGES = {
    "a record": "echo 'x = 1' > mnt/map.hmb/items/002",
    "a rename": "sed -i 's/^x = .*/x = 1/' mnt/map.hmb/items/002",
    "a removal": "rm mnt/map.hmb/items/002",
    "the whole game": "rm -r mnt/map.hmb",
    "a view": "sed -i 's/time = .*/time = 5/' mnt/map.hmb/.views/all.txt",
    "apply": "echo 'map: time = 5' | savefs apply mnt/map.hmb",
    "pack": "savefs unpack src tree; echo 'x = 1' >> tree/map.hmb/items/002; savefs pack --force tree src",
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_refused_and_the_next_save_reaches_the_file(emulator, fs, change):
    fs.run("bash", "-ec", CHANGES[change], status=4 if "sed" in CHANGES[change] else 1)
    emulator(77)
    fs.map.header["time"] = "77"
    fs.assert_files()


def test_the_text_stays_as_a_draft_and_check_names_the_program(rig):
    rig.mount()
    with (rig.src / "map.hmb").open("r+b"):
        with fails_with(errno.EBUSY):
            rig.write("map.hmb/items/002", "x = 1\n")
        assert rig.read("map.hmb/items/002") == "x = 1\n"
        assert f"map.hmb/items/002:1: not saved: {OURSELVES.format(os.getpid())}" in rig.check(status=1)
        rig.write("map.hmb/map", rig.read("map.hmb/map"))  # changes nothing, and so is not refused
    rig.assert_files()
    rig.write("map.hmb/items/002", rig.read("map.hmb/items/002"))
    rig.map.items[2]["x"] = "1"
    rig.assert_files()
    assert rig.check() == ""


def test_restore_is_refused_too(rig):
    rig.run("bash", "-c", "echo 'map: time = 5' | savefs apply src/map.hmb")
    with (rig.src / "map.hmb").open("r+b"):
        assert OURSELVES.format(os.getpid()) in rig.savefs("restore", "src/map.hmb", status=1).stderr
    rig.map.header["time"] = "5"
    rig.assert_files()


def test_a_writer_is_seen_where_a_lease_tells_nothing(rig):
    low = rig.attach(rig.home / "low", "bindfs", rig.src)
    rig.mount(source=low)
    with (low / "map.hmb").open("r+b"), fails_with(errno.EBUSY):
        rig.write("map.hmb/items/002", "x = 1\n")
    rig.assert_files()


def test_a_game_that_is_just_saving_is_waited_for(fs):
    with (fs.mnt / "map.hmb/items/002").open("w") as record:
        saving = (fs.src / "map.hmb").open("wb", buffering=0)
        fs.map.header["time"] = "77"

        def finish():
            time.sleep(0.05)
            with saving:
                saving.write(fs.map.to_bytes())

        thread = threading.Thread(target=finish)
        thread.start()
        record.write("x = 1")
    thread.join()
    fs.map.items[2]["x"] = "1"
    fs.assert_files()


@pytest.mark.parametrize("mounted", [False, True])
def test_pack_keeps_all_that_it_replaces_as_one_step(rig, mounted):
    (rig.src / "other.dat").write_bytes(b"old")
    rig.savefs("unpack", "src", "tree")
    packed = rig.save.to_bytes()
    rig.save.players[1]["cash"] = "4000"
    rig.lay_out()
    (rig.src / "other.dat").write_bytes(b"a save of an unknown game")
    if mounted:
        rig.mount().read("save/players/2")
    rig.run("sed", "-i", "s/^time.*/time = 90/", "tree/map.hmb/map")
    rig.savefs("pack", "--force", "tree", "src")
    assert (rig.src / "save").read_bytes() == packed and (rig.src / "other.dat").read_bytes() == b"old"
    assert not mounted or "time = 90" in rig.read("map.hmb/map")
    assert rig.savefs("restore", "src").stdout.count("restored step 0") == 3
    rig.assert_files()
    assert (rig.src / "other.dat").read_bytes() == b"a save of an unknown game"


def test_pack_leaves_a_file_that_has_its_bytes_alone(rig):
    rig.savefs("unpack", "src", "tree")
    before = (rig.src / "save").stat()
    rig.savefs("pack", "--force", "tree", "src")
    assert (rig.src / "save").stat().st_mtime_ns == before.st_mtime_ns and not (rig.src / ".savefs").exists()


def test_a_merge_by_hand_can_be_undone(rig):
    shutil.copy(rig.src / "map.hmb", rig.home / "base.hmb")
    original, rig.map.header["time"] = rig.map.to_bytes(), "5"
    (rig.home / "theirs.hmb").write_bytes(rig.map.to_bytes())
    rig.savefs("merge", "base.hmb", "src/map.hmb", "theirs.hmb")
    rig.assert_files()
    rig.savefs("restore", "src/map.hmb")
    assert (rig.src / "map.hmb").read_bytes() == original
