"""An archive keeps every byte that was not edited."""

import errno
import os
import random
import zipfile

import pytest

from archives import MAKERS, anatomy, by_python, contents, data_offsets
from harness import SEED, fails_with


def files_of(rig):
    return {"a.so": b"first", "levels/map.hmb": rig.map.to_bytes(), "levels/old.txt": b"old " * 99, "m.so": b"1234567", "z.so": b"last!"}


def assert_aligned(maker, path):
    unit = {"apk": 4, "pages": 4096}.get(maker, 1)
    assert all(offset % unit == 0 for name, offset in data_offsets(path).items() if name.endswith(".so"))
    assert (b"APK Sig Block 42PK\1\2" in path.read_bytes()) == (unit > 1)


@pytest.mark.parametrize("maker", MAKERS)
def test_an_edit_changes_no_other_entry(rig, maker):
    files = files_of(rig)
    path = MAKERS[maker](rig.home / "made", files)
    before = anatomy(path)
    rig.mount(source=path).sh("cp levels/map.hmb/items/001 levels/map.hmb/items/099")
    rig.unmount()
    rig.map.items[99] = rig.map.items[1]
    after = anatomy(path)
    assert contents(path) == files_of(rig) and list(after) == list(before)
    (old, _), (new, _) = before.pop("levels/map.hmb"), after.pop("levels/map.hmb")
    assert after == before
    # Its host, its method and its attributes stay too.
    assert (new[4:8], new[10:12], new[36:42]) == (old[4:8], old[10:12], old[36:42])
    assert_aligned(maker, path)


@pytest.mark.parametrize("maker", MAKERS)
def test_entries_come_and_go_and_move(rig, maker):
    files = files_of(rig)
    path = MAKERS[maker](rig.home / "made", files)
    before = anatomy(path)
    rig.mount(source=path).sh("rm levels/old.txt; mv m.so moved.so; echo longer text > a.so; seq 99999 > new; : > empty")
    rig.unmount()
    del files["levels/old.txt"]
    files |= {"moved.so": files.pop("m.so"), "a.so": b"longer text\n", "new": b"".join(b"%d\n" % n for n in range(1, 100000)), "empty": b""}
    assert contents(path) == files
    assert all(anatomy(path)[name] == before[name] for name in ("levels/map.hmb", ""))
    assert_aligned(maker, path)


def test_long_entries_on_both_sides_of_an_edit_keep_their_bytes(rig):
    """Each is longer than what is copied in one go."""
    rng = random.Random(SEED)
    files = {"intro": rng.randbytes(17 << 20), "map.hmb": rig.map.to_bytes(), "ending": rng.randbytes(9 << 20)}
    path = by_python(rig.home / "made", files, zipfile.ZIP_STORED)
    rig.mount(source=path).sh("cp map.hmb/items/001 map.hmb/items/099")
    rig.unmount()
    rig.map.items[99] = rig.map.items[1]
    expected = files | {"map.hmb": rig.map.to_bytes()}
    assert [name for name, content in contents(path).items() if content != expected.pop(name)] == []
    assert not expected


def test_padding_does_not_grow_with_each_edit(rig):
    path = MAKERS["pages"](rig.home / "made", files_of(rig))
    size = path.stat().st_size
    for x in range(1, 9):
        (rig.home / "edit").write_text(f"items/001: x = {x * 37}\nmap: background = {'b' * x}.png\n")
        rig.savefs("apply", path / "levels/map.hmb", "edit")
    assert path.stat().st_size <= size + 4096


def test_names_that_are_not_utf8_keep_their_bytes(rig):
    path = by_python(rig.home / "made", {"levels/QQQQ.txt": b"x", "CafQ/map.hmb": rig.map.to_bytes()})
    path.write_bytes(path.read_bytes().replace(b"QQQQ", "地図".encode("sjis")).replace(b"CafQ", b"Caf\x82"))
    rig.mount(source=path).sh("mv levels maps; echo x=9 > Café/map.hmb/items/001; echo new > Café/new; echo new > 地図")
    with fails_with(errno.EILSEQ):
        os.mkdir(os.fsencode(rig.mnt) + b"/caf\xe9")
    rig.unmount()
    with zipfile.ZipFile(path) as archive:
        names = {info.filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437") for info in archive.infolist()}
    assert names == {b"maps/", "maps/地図.txt".encode("sjis"), b"Caf\x82/map.hmb", b"Caf\x82/new", "地図".encode()}


def test_more_entries_than_the_old_end_record_counts(rig):
    path = by_python(rig.home / "made", {f".savefs/{n}": b"" for n in range(65535)}, zipfile.ZIP_STORED)
    rig.mount(source=path).sh("echo new > new")
    rig.unmount()
    files = contents(path)
    assert len(files) == 65536 and files["new"] == b"new\n"
