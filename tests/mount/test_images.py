"""Saves inside HFS disk images. hfsutils is the independent reader."""

import errno
import fcntl
import os
import re
import struct
from pathlib import Path

import pytest

from faults import FAULTY, faults
from harness import eventually, fails_with
from images import SAVE, WRAPPINGS, audit, contents, make_volume, with_hfs

PLAYER = "Games/My Game/players/1"


@pytest.fixture
def disk(rig):
    return make_volume(rig)


def with_save(files, save):
    return files | {SAVE: (*files[SAVE][:2], save.to_bytes())}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_three_commands_are_the_whole_cheat(rig, disk, wrapping):
    wrap, start = WRAPPINGS[wrapping]
    before, image = contents(rig, disk), rig.home / "disk.img"
    assert before[SAVE][1] == "KNKF/WILD" and len(before) == 5
    image.write_bytes(wrap(disk.read_bytes()))
    rig.mount(source=image)
    for key, value in (("cash", "1000000"), ("unused", "long" * 1000), ("unused", "x")):
        rig.sh(f"echo '{key} = {value}' > '{PLAYER}'")
        rig.save.players[0][key] = value
        volume = image.read_bytes()[start:][: 800 << 10]
        disk.write_bytes(volume)
        assert image.read_bytes() == wrap(volume)
        assert contents(rig, disk) == with_save(before, rig.save) and audit(disk)
    assert rig.savefs("unmount", "mnt").stdout == ""
    rig.await_end()


def test_the_tree_of_an_image(rig, disk):
    rig.mount(source=disk)
    assert sorted(os.listdir(rig.mnt)) == ["Board", "Games", "Stack", "map.hmb"]
    assert (rig.mnt / "Games/A:B é").read_bytes() == (rig.home / "other").read_bytes()
    assert rig.read("Board/text") == "Café\n200\n" and rig.check() == ""
    rig.sh("sed -i s/200/400/ Board/text; rm map.hmb/items/002")
    del rig.map.items[2]
    after = contents(rig, disk)
    assert after[":Board"][2] == b"Caf\x8e\r400\r" and after[":map.hmb"][2] == rig.map.to_bytes()


def test_commands_lead_into_an_image(rig, disk):
    before, inside = contents(rig, disk), "volume/Games/My Game"
    assert "players/1: cash = 1240" in rig.savefs("cat", inside).stdout
    assert "\nmap.hmb/map: time = 60\n" in rig.savefs("cat", "volume").stdout
    assert rig.savefs("check", "volume").stdout == rig.savefs("diff", inside, "src/save").stdout == ""
    rig.savefs("unpack", "volume", "tree")
    rig.savefs("pack", "-o", "formats=cnfg", "tree", "packed")
    assert (rig.home / "packed/Board").read_bytes() == before[":Board"][2]
    assert not list(rig.home.glob(".savefs*"))

    rig.run("bash", "-ec", "echo 'Games/My Game/players/1: cash = 1' | savefs apply volume")
    assert b",1,19," in contents(rig, disk)[SAVE][2] and "cash = 1 (was 1240)" in rig.savefs("log", inside).stdout
    rig.mount(source=disk).savefs("restore", inside)
    assert contents(rig, disk) == before and "cash = 1240" in rig.read(PLAYER)
    assert [path.name for path in rig.home.glob(".savefs*")] == [".savefs-in-volume"]


def test_git_in_an_image(rig, disk):
    (rig.home / ".gitconfig").write_text("[user]\nname = T\nemail = t@example.org\n")
    rig.mount(source=disk).sh(
        """git init -qb main; savefs git-setup; git add -A; git commit -qm a; git switch -qc side
        echo x=1 > map.hmb/items/001; git commit -qam b; git switch -q main; echo y=2 > map.hmb/items/001; git commit -qam c"""
    )
    rig.unmount()
    rig.mount(source=disk).sh("git merge -q --no-edit side; git diff --quiet")
    rig.map.items[1] |= {"x": "1", "y": "2"}
    assert contents(rig, disk)[":map.hmb"][2] == rig.map.to_bytes()


def test_the_mount_follows_the_emulator(rig, disk):
    rig.mount(source=disk).read(PLAYER)
    rig.save.players[0]["cash"] = "7"
    rig.lay_out()
    with_hfs(rig, disk, f"hdel '{SAVE}' :Board; hcopy -r src/save '{SAVE}'; hcopy -r src/map.hmb :Games:new.hmb")
    eventually(lambda: "cash = 7\n" in rig.read(PLAYER) and (rig.mnt / "Games/new.hmb/map").exists())
    eventually(lambda: not (rig.mnt / "Board").exists())
    assert 'Finder type is "????"' in rig.check()
    rig.save.players[1]["cash"] = "8"
    rig.lay_out()
    with_hfs(rig, disk, f"hcopy -r src/save '{SAVE}'")
    rig.write(PLAYER, "owes = 9\n")
    rig.save.players[0]["owes"] = "9"
    assert contents(rig, disk)[SAVE][2] == rig.save.to_bytes()


@pytest.mark.parametrize("sign", ["mounted", "locked it", "open for writing"])
def test_a_volume_in_use_is_only_read(rig, disk, sign):
    rig.mount(source=disk)
    with disk.open("rb" if sign == "locked it" else "r+b", buffering=0) as emulator:
        if sign == "locked it":
            fcntl.lockf(emulator, fcntl.LOCK_SH, 1, 100)
        elif sign == "mounted":
            os.pwrite(emulator.fileno(), b"\0", 1034)
            emulator.close()
        before = rig.run("md5sum", disk).stdout
        with fails_with(errno.EBUSY):
            rig.write(PLAYER, "cash = 1\n")
        assert re.search(f"in use: .*{sign}", rig.check()) and "cash = 1240" in rig.read(PLAYER)
        assert rig.run("md5sum", disk).stdout == before
    if sign != "mounted":
        rig.write(PLAYER, "cash = 1\n")


def test_a_bitmap_that_is_wrong_is_not_trusted(rig, disk):
    volume = bytearray(disk.read_bytes())
    volume[3 * 512 + 4] = 0
    disk.write_bytes(volume)
    with fails_with(errno.EIO):
        rig.mount(source=disk).write(PLAYER, "cash = 1\n")
    assert disk.read_bytes() == volume and "bitmap" in rig.check(status=1)


def test_an_edit_in_a_large_image_writes_little(rig):
    disk = make_volume(rig, 1 << 30)

    def written():
        return int(re.search(r"wchar: (\d+)", Path(f"/proc/{rig.daemon.pid}/io").read_text())[1])

    before = rig.mount(source=disk) and written()
    rig.write(PLAYER, "cash = 1\n")
    rig.save.players[0]["cash"] = "1"
    assert written() - before < 1 << 20
    with_hfs(rig, disk, f"hcopy -r '{SAVE}' fork")
    assert (rig.home / "fork").read_bytes() == rig.save.to_bytes()


def test_the_order_of_writes(rig, disk):
    with faults(rig) as fault:
        rig.mount(program=FAULTY, source=disk).write(PLAYER, "cash = 1\n")
        calls = [line.split()[0] for line in fault.trace() if line.endswith(" volume")]
    assert calls == [*["pwrite64"] * 3, "fsync", "pwrite64", "fsync", "pwrite64", "pwrite64", "fsync"]


def first_leaf(volume):
    """The number of the catalog's first leaf, and where it is."""
    first, start = struct.unpack_from(">H", volume, 1024 + 28)[0], struct.unpack_from(">H", volume, 1024 + 150)[0]
    catalog = (first + start) * 512
    [number] = struct.unpack_from(">I", volume, catalog + 24)
    return number, catalog + number * 512


def loop_in_the_catalog(volume):
    number, at = first_leaf(volume)
    struct.pack_into(">I", volume, at, number)


def one_record(start, end):
    def damage(volume):
        _, at = first_leaf(volume)
        struct.pack_into(">H", volume, at + 10, 1)
        struct.pack_into(">HH", volume, at + 508, end, start)

    return damage


@pytest.mark.parametrize(
    "damage, message",
    [
        (loop_in_the_catalog, "a loop in a B-tree"),
        *((one_record(*span), "outside its node") for span in [(14, 0xFFFF), (0x7000, 0x8000), (14, 510), (0, 200), (200, 14)]),
        (lambda volume: struct.pack_into(">2s38xI", volume, 1024, b"H+", 4096), "HFS+"),
        (lambda volume: struct.pack_into("2s", volume, 1024 + 124, b"H+"), "HFS+"),
        (lambda volume: struct.pack_into("2s", volume, 1024, b"\xd2\xd7"), "MFS"),
        (lambda volume: volume.__delitem__(slice(4096, None)), "outside the image"),
    ],
)
def test_what_cannot_be_opened_is_named(rig, disk, damage, message):
    volume = bytearray(disk.read_bytes())
    damage(volume)
    disk.write_bytes(volume)
    for words in (["mount", "volume", "mnt"], ["check", "volume"]):
        assert message in rig.savefs(*words, status=1).stderr
    assert not list(rig.home.glob(".savefs*"))


def test_a_wrapper_on_the_mac_is_warned_of(rig, disk):
    rig.mount(source=disk).write("Games/My Game/format", "wrapper = macbinary\n")
    assert "cannot read a file in a wrapper" in rig.check()


def test_another_link_to_the_image_keeps_its_bytes(rig, disk):
    before, whole = contents(rig, disk), disk.read_bytes()
    os.link(disk, rig.home / "backup.img")
    for cash in ("3", "4"):
        rig.mount(source=disk).sh(f"echo 'cash = {cash}' > '{PLAYER}'")
        rig.unmount()
    rig.save.players[0]["cash"] = "4"
    assert (rig.home / "backup.img").read_bytes() == whole and contents(rig, disk) == with_save(before, rig.save)
