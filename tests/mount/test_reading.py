"""What the tree shows, and that looking changes nothing."""

import errno
import os

from games import text_of
from harness import ROOT, fails_with, snapshot


def test_every_record_is_in_the_standard_form(fs):
    for name, model in (("save", fs.save), ("map.hmb", fs.map)):
        shown = snapshot(fs.mnt / name)
        assert shown.pop("format").startswith(b"kind = ")
        assert shown == {path: text_of(one).encode() for path, one in model.records().items()}
        assert all((fs.mnt / name / path).stat().st_size == len(shown[path]) for path in shown)


def test_the_samples_are_what_the_builders_make(rig):
    assert (ROOT / "tests/samples/rainy-sunday").read_bytes() == rig.save.to_bytes()
    assert (ROOT / "tests/samples/map7.hmb").read_bytes() == rig.map.to_bytes()


def test_reading_writes_nothing(rig):
    def stamps():
        return {path: path.stat().st_ctime_ns for path in [rig.src, *rig.src.rglob("*")]}

    before = stamps()
    rig.mount().sh("grep -r cash .; ls -lR; cat .problems save/.picture.svg; savefs log save")
    rig.savefs("unmount", rig.mnt)
    rig.await_end()
    assert stamps() == before


def test_games_are_found_at_any_depth_and_by_content(rig):
    deep = rig.src / "a/b"
    deep.mkdir(parents=True)
    (deep / "MAP1.HMB").write_bytes(rig.map.to_bytes())
    (deep / "map1.bak").write_bytes(rig.map.to_bytes())
    (deep / "._map1.hmb").write_bytes(b"\0\5\26\7")
    for name in ("notes.txt", "odd.hmb", os.fsdecode(b"Caf\x8e")):
        (deep / name).write_bytes(rig.save.to_bytes())
    rig.mount()
    games = {path.name for path in (rig.mnt / "a/b").iterdir() if path.is_dir()}
    assert games == {"MAP1.HMB", "notes.txt", "odd.hmb", os.fsdecode(b"Caf\x8e")}
    assert rig.check() == ""


def test_a_damaged_file_passes_through_and_check_says_where(rig):
    (rig.src / "cut").write_bytes(rig.save.to_bytes()[:150])
    (rig.src / "cut.hmb").write_bytes(rig.map.to_bytes()[:-5])
    rig.mount()
    assert (rig.mnt / "cut").read_bytes() == rig.save.to_bytes()[:150]
    assert rig.check(status=1).splitlines() == [
        "cut:27: the file ends before squares/26",
        "cut.hmb: offset 22: a count of 12 items needs 144 bytes, but 139 follow",
    ]


def test_problems_and_pictures_open_but_are_not_listed(fs):
    fs.sh("echo 'cash = x' > save/players/1", status=1)
    assert sorted(os.listdir(fs.mnt)) == ["map.hmb", "save"]
    assert sorted(os.listdir(fs.mnt / "map.hmb")) == ["format", "items", "map"]
    assert fs.read(".problems") == fs.check(status=1) != ""
    for _ in range(2):
        picture = fs.savefs("draw", "mnt/map.hmb").stdout
        assert fs.read("map.hmb/.picture.svg") == picture
        assert (fs.mnt / "map.hmb/.picture.svg").stat().st_size == len(picture.encode())
        fs.write("map.hmb/items/001", "x = 123456")
    with fails_with(errno.EACCES):
        fs.write(".problems", "")


def test_one_file_is_shown_as_if_alone(rig):
    rig.mount(source=rig.src / "save")
    assert os.listdir(rig.mnt) == ["save"]
    rig.sh("echo 'cash = 1' > save/players/1; cp -r save copy; savefs log ../src/save | grep cash")
    rig.save.players[0]["cash"] = "1"
    assert (rig.src / "copy").read_bytes() == rig.save.to_bytes()
    with fails_with(errno.EEXIST):
        (rig.mnt / "copy").rename(rig.mnt / "map.hmb")
    rig.assert_files()


def test_inode_numbers_are_distinct_and_survive_a_remount(fs):
    def numbers():
        return {path: path.stat().st_ino for path in fs.mnt.rglob("*")}

    before = numbers()
    fs.remount()
    assert numbers() == before
    assert len(set(before.values())) == len(before)


def test_a_listing_neither_skips_nor_repeats_while_entries_change(fs):
    names = {f"scratch-{n:04}-{'x' * 200}" for n in range(400)}
    for name in names:
        fs.write(f"save/fate/{name}", "")
    seen = []
    for entry in os.scandir(fs.mnt / "save/fate"):
        seen.append(entry.name)
        if entry.name in names:
            os.unlink(entry.path)
    assert sorted(seen) == sorted(names | {"1", "2"})
