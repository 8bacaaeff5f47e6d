"""A reader gets one whole version of a record, and a fresh open gets the newest."""

import contextlib
import mmap
import os
import threading

import pytest

from games import item, text_of
from harness import SOAK, eventually

RECORD = "map.hmb/items/001"


def by_mapping(path):
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as memory:
        return memory[:]


def by_size(path):
    """As git does."""
    with path.open("rb", buffering=0) as file:
        return file.read(os.fstat(file.fileno()).st_size)


def by_sendfile(path):
    with path.open("rb") as file, open(os.memfd_create("copy"), "rb") as copy:
        while os.sendfile(copy.fileno(), file.fileno(), None, 7):
            pass
        return os.pread(copy.fileno(), 999, 0)


def in_pieces(path):
    with path.open("rb", buffering=0) as file:
        return b"".join(iter(lambda: file.read(5), b""))


WAYS = [by_mapping, by_size, by_sendfile, in_pieces]


@pytest.mark.parametrize("outside", [True, False], ids=["outside", "through the mount"])
def test_no_way_of_reading_is_torn_while_the_record_changes(fs, outside):
    versions = [item(1, 7, 7), item(1, 7777777, 7777777)]
    stop, seen = threading.Event(), set()

    def put(version):
        fs.map.items[1] = version
        if outside:
            fs.replace_outside("map.hmb", fs.map.to_bytes())
        else:
            fs.write(RECORD, text_of(version))

    def read():
        while not stop.is_set():
            for way in WAYS:
                try:
                    seen.add(way(fs.mnt / RECORD))
                except (OSError, ValueError) as error:
                    seen.add(f"{way.__name__}: {error}")

    put(versions[0])
    eventually(lambda: fs.read(RECORD) == text_of(versions[0]))
    reader = threading.Thread(target=read)
    reader.start()
    try:
        for turn in range(6000 if SOAK else 400):
            put(versions[turn % 2])
            stop.wait(0.002)
    finally:
        stop.set()
        reader.join()
    assert seen == {text_of(one).encode() for one in versions}


@pytest.mark.parametrize("way", WAYS)
def test_an_open_reader_keeps_its_text_and_spoils_no_one_elses(fs, way):
    old = text_of(fs.map.items[1]).encode()
    with (fs.mnt / RECORD).open("rb", buffering=0) as held:
        fs.map.items[1]["x"] = "123456"
        fs.write(RECORD, "x = 123456\n")
        assert way(fs.mnt / RECORD) == text_of(fs.map.items[1]).encode()
        with mmap.mmap(held.fileno(), 0, access=mmap.ACCESS_READ) as memory:
            assert memory[:] == held.read() == old
        assert way(fs.mnt / RECORD) == text_of(fs.map.items[1]).encode()


def test_a_reader_does_not_see_half_of_what_is_being_written(fs):
    with (fs.mnt / RECORD).open("wb", buffering=0) as writer:
        writer.write(b"x = 1")
        assert {way(fs.mnt / RECORD) for way in WAYS} == {text_of(fs.map.items[1]).encode()}


def test_a_moment_without_descriptors_is_not_remembered(rig):
    (rig.src / "sub").mkdir()
    for name in ("sub/notes", "picture"):
        (rig.src / name).write_text("hi")
    rig.mount(wrapper=["prlimit", "--nofile=64"])
    assert not (rig.mnt / "sub/other").exists()
    with contextlib.ExitStack() as files:
        with pytest.raises(OSError):
            for _ in range(100):
                files.enter_context((rig.mnt / "picture").open())
        rig.write(RECORD, "x = 1\n")
        os.path.exists(rig.mnt / "sub/notes")
    eventually(lambda: rig.read("sub/notes") == "hi" and "KNKF" in rig.read("save/game"))
    rig.map.items[1]["x"] = "1"
    rig.assert_files()


def test_a_name_that_was_absent_appears_when_its_folder_becomes_a_game(fs):
    fs.sh("mkdir new.hmb; ! test -e new.hmb/.picture.svg; ! test -e new.hmb/items/001")
    fs.sh("cp -r map.hmb/{items,format,map} new.hmb")
    eventually(lambda: "<svg" in fs.read("new.hmb/.picture.svg"))
