"""Games inside zip archives. Python's zipfile is the independent reader."""

import errno
import os
import random
import shutil
import struct
import threading
import time
import warnings
import zipfile
import zlib

import pytest

import rooms
from faults import FAULTY, faults
from games import random_map
from harness import RELEASE, ROOT, SEED, eventually, fails_with

APP = "Payload/Gold.app/"
MAP, ITEM = APP + "map1.hmb", APP + "map1.hmb/items/001"


def entry(name, mode=0o100644, method=zipfile.ZIP_DEFLATED):
    info = zipfile.ZipInfo(name, (2010, 1, 2, 3, 4, 6))
    info.external_attr, info.compress_type = mode << 16, method
    return info


def write_archive(path, entries):
    with warnings.catch_warnings(), zipfile.ZipFile(path.with_suffix(".new"), "w") as archive:
        warnings.simplefilter("ignore")
        archive.comment = b"mine"
        for info, content in entries:
            archive.writestr(info, content, compresslevel=1)
    path.with_suffix(".new").rename(path)
    return path


def app(rig, *more):
    others = [(entry(APP + "Gold", 0o100755), b"code" * 9999), (entry(APP + "link", 0o120777), b"Gold"), (entry(APP + "地图.xml"), b"<a/>")]
    first = [(entry("Payload/", 0o40755, zipfile.ZIP_STORED), b""), (entry(MAP, method=zipfile.ZIP_STORED), rig.map.to_bytes())]
    return write_archive(rig.home / "Gold.ipa", [*first, *others, *more])


def large_app(rig, *more):
    """One that is too large to be written at each edit."""
    return app(rig, (entry("movie", method=zipfile.ZIP_STORED), bytes(1 << 20)), *more)


def read(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def as_stored(path):
    """All that an entry is, in order, with its compressed bytes."""
    whole, found = path.read_bytes(), {}
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            start = info.header_offset + 30 + sum(struct.unpack_from("<HH", whole, info.header_offset + 26))
            found[info.filename] = (info.compress_type, info.external_attr, info.date_time, whole[start:][: info.compress_size])
        return found | {"": archive.comment}


def test_sed_over_6000_items_rewrites_the_archive_a_few_times(rig):
    chance = random.Random(SEED)
    maps = {f"{APP}map{n}.hmb": random_map(chance, 20) for n in range(2, 302)}
    ipa = large_app(rig, *((entry(name), level.to_bytes()) for name, level in maps.items()))
    before = as_stored(ipa)
    os.setxattr(ipa, "user.origin", b"here")
    stamps = set()
    rig.mount(program=RELEASE, source=ipa)
    moments = [time.monotonic()]
    for start in range(2, 302, 10):
        rig.sh(f"sed -i 's/^type = .*/type = 33/' {APP}map{{{start}..{start + 9}}}.hmb/items/*")
        stamps.add(ipa.stat().st_ctime_ns)
        moments.append(time.monotonic())
    rig.unmount()
    # A machine that stalls for a second makes a pause, after which the archive is rightly written.
    stalls = sum(end - start >= 1 for start, end in zip(moments, moments[1:]))
    assert len(stamps) <= 5 + stalls and os.getxattr(ipa, "user.origin") == b"here"
    for level in maps.values():
        for one in level.items.values():
            one["type"] = "33"
    after, files = as_stored(ipa), read(ipa)
    assert list(after) == list(before) and all(files[name] == level.to_bytes() for name, level in maps.items())
    assert all(after[name][:2] == before[name][:2] if name in maps else after[name] == before[name] for name in before)


@pytest.mark.parametrize("make", [app, large_app])
def test_everything_may_change_and_nothing_of_ours_gets_in(rig, make):
    ipa = make(rig, (entry(".savefs/old"), b"kept"), (entry("gone/a"), b"a"))
    before, files = as_stored(ipa), read(ipa)
    rig.mount(source=ipa).sh(
        f"""git init -q; rm -r gone; cd {APP}; test -x Gold; test "$(readlink link)" = Gold
        echo x=71 > map1.hmb/items/001; echo note > map1.hmb/scratch; cp -r map1.hmb map2.hmb
        mv Gold Silver; echo '<b/>' > 地图.xml; chmod 600 地图.xml; mkdir empty; ln -s Silver new; savefs check ."""
    )
    rig.map.items[1]["x"] = "71"
    del files["gone/a"]
    files[APP + "Silver"] = files.pop(APP + "Gold")
    files |= {MAP: rig.map.to_bytes(), APP + "map2.hmb": rig.map.to_bytes(), APP + "地图.xml": b"<b/>\n", APP + "empty/": b"", APP + "new": b"Silver"}
    eventually(lambda: read(ipa) == files)
    after = as_stored(ipa)
    assert after[APP + "Silver"] == before[APP + "Gold"]
    assert after[MAP][0] == zipfile.ZIP_STORED
    assert (after[APP + "new"][1] >> 16, after[APP + "地图.xml"][1] >> 16) == (0o120777, 0o100600)
    rig.unmount()
    stamp = ipa.stat().st_ctime_ns
    rig.mount(source=ipa).sh(f"test -d .git; test -f {MAP}/scratch; ! test -e .savefs; touch {APP}Silver")
    rig.unmount()
    assert ipa.stat().st_ctime_ns == stamp


def test_the_mount_follows_even_where_the_crc_stays(rig):
    def sealed(content):
        return content + struct.pack("<I", zlib.crc32(content))

    ipa = app(rig, (entry("sum"), sealed(b"a")), (entry("old"), b""))
    assert rig.mount(source=ipa).read(ITEM) and (rig.mnt / "old").exists()
    rig.map.items[1]["y"] = "9"
    app(rig, (entry("sum"), sealed(b"b")), (entry("old/new"), b"n"))
    eventually(lambda: "y = 9\n" in rig.read(ITEM) and (rig.mnt / "sum").read_bytes() == sealed(b"b") and rig.read("old/new") == "n")
    (rig.mnt / "sum").write_bytes(sealed(b"c"))
    eventually(lambda: read(ipa)["sum"] == sealed(b"c"))

    ipa.write_bytes(ipa.read_bytes()[:99])
    with fails_with(errno.EBADMSG):
        rig.write(ITEM, "x = 1\n")
    assert "cannot read the zip archive" in rig.check(status=1) and ipa.stat().st_size == 99


def test_descriptions_apply_from_inside_and_from_beside(rig):
    rooms.lay_out(rig.home)
    content = (rig.home / "g.sav").read_bytes()
    ipa = app(rig, (entry("g.sav"), content))
    assert "corners/001: x = 1" in rig.savefs("cat", "Gold.ipa/g.sav").stdout
    assert "background" in rig.savefs("describe", "Gold.ipa").stdout
    app(rig, (entry("g.sav"), content), (entry("game.ksy"), (rig.home / "game.ksy").read_bytes()))
    (rig.home / "game.ksy").unlink()
    rig.mount(source=ipa).sh("echo x=9 > g.sav/corners/001; savefs cat --as json . | grep -q '\"x\": 9'")
    assert read(ipa)["g.sav"] == content[:-4] + b"\x09\2\3\4"


def test_one_in_a_folder_passes_through_and_keeps_its_history(rig):
    content = app(rig).rename(rig.src / "Gold.ipa").read_bytes()
    rig.mount().sh("cmp Gold.ipa ../src/Gold.ipa; echo x > Gold.ipa")
    rig.unmount()
    shutil.copy(write_archive(rig.home / "other.zip", [(entry("a"), b"")]), rig.src / "Gold.ipa")
    rig.savefs("restore", "src/Gold.ipa")
    assert (rig.src / "Gold.ipa").read_bytes() == content


def test_reading_leaves_nothing_and_one_writer_is_enough(rig):
    ipa = app(rig)
    (rig.home / "tmp").mkdir()
    rig.env["TMPDIR"] = str(rig.home / "tmp")
    assert "x = 70" in rig.mount("ro", source=ipa).read(ITEM)
    rig.unmount()
    assert not list(rig.home.glob(".savefs*")) and not os.listdir(rig.home / "tmp")
    assert "already mounted" in rig.mount(source=ipa).savefs("mount", ipa, "tmp", status=1).stderr


def test_a_single_file_of_no_known_sort_mounts_with_a_warning(rig):
    (rig.home / "notes").write_text("hello")
    assert rig.mount(source=rig.home / "notes").read("notes") == "hello" and "warning" in rig.log()


def patched(offset, code, value):
    def patch(path):
        whole = bytearray(path.read_bytes())
        for at in [at for at in range(len(whole)) if whole.startswith(b"PK\1\2", at)]:
            struct.pack_into(code, whole, at + offset, value)
        path.write_bytes(whole)

    return patch


def strange_archive(rig, entries, patch):
    modes = {"link": 0o120777}
    path = write_archive(rig.src / "a.zip", [(entry(str(name), modes.get(name, 0o100644), zipfile.ZIP_STORED), b"..") for name in entries])
    if patch:
        patch(path)
    return path


@pytest.mark.parametrize(
    "entries, patch, message",
    [(["a", "b"], patched(24, "<I", 3 << 30), "more than 4 GiB"), (range(100001), None, "more than 100,000 entries")],
)
def test_an_archive_past_a_limit(rig, entries, patch, message):
    assert message in rig.savefs("mount", strange_archive(rig, entries, patch), "mnt", status=1).stderr


@pytest.mark.parametrize(
    "entries, patch, message",
    [
        (["../out"], None, "its name would lead out"),
        (["/abs"], None, "its name would lead out"),
        (["link", "link/x"], None, "it lies behind a link"),
        (["a", "./a"], None, "its name is there twice"),
        (["n" * 300], None, "its name is too long"),
        (["a"], patched(8, "<H", 1), "it is encrypted"),
        (["a"], patched(10, "<H", 14), "it is packed by method 14"),
    ],
)
def test_an_entry_from_a_stranger_costs_only_itself(rig, entries, patch, message):
    path = strange_archive(rig, entries, patch)
    before = as_stored(path)
    rig.mount(source=path).sh("echo mine > new")
    assert f"is not shown, and stays as it is: {message}" in rig.check()
    assert set(os.listdir(rig.mnt)) <= {"new", "link"}
    if "a" in entries:
        with fails_with(errno.EPERM):
            (rig.mnt / "a").write_text("")
    rig.unmount()
    after = as_stored(path)
    assert after.pop("new") and after == before and not list(rig.home.rglob("out")) and not (rig.src / "x").exists()


def test_a_state_directory_is_not_taken_over_or_shared(rig):
    (rig.home / "state/work").mkdir(parents=True)
    (rig.home / "state/work/thesis").write_text("mine")
    other = shutil.copy(app(rig), rig.src)
    rig.mount(f"state={rig.home}/state", source=rig.home / "Gold.ipa").unmount()
    assert "belongs to another file" in rig.savefs("revert", "-o", "state=state", other, status=1).stderr
    assert (rig.home / "state/work/thesis").read_text() == "mine"


def test_an_archive_that_is_renamed_with_its_folder_keeps_its_history(rig):
    ipa = app(rig)
    before = rig.savefs("cat", ipa / MAP).stdout
    (rig.home / "edit").write_text("map: time = 777\n")
    rig.savefs("apply", ipa / MAP, "edit")
    renamed = ipa.rename(ipa.with_name("New.ipa"))
    ipa.with_name(f".savefs-in-{ipa.name}").rename(ipa.with_name(".savefs-in-New.ipa"))
    assert "(was 777)" in rig.savefs("undo", renamed / MAP).stdout
    assert rig.savefs("cat", renamed / MAP).stdout == before


def test_an_edit_gets_its_time_and_a_renamed_folder_keeps_its_entries_apart(rig):
    dated = entry("dated")
    dated.extra = struct.pack("<HHBI", 0x5455, 5, 1, 1262401446)
    ipa = app(rig, (dated, b"old"), (entry("d/a", method=zipfile.ZIP_STORED), b"same"), (entry("d/b"), b"same"))
    before = as_stored(ipa)
    rig.mount(source=ipa).sh("echo new > dated; mv d n")
    rig.unmount()
    with zipfile.ZipFile(ipa) as archive:
        assert archive.getinfo("dated").extra == b"" and archive.getinfo("dated").date_time[0] > 2010
    assert [as_stored(ipa)[name] for name in ("n/a", "n/b")] == [before["d/a"], before["d/b"]]




@pytest.mark.parametrize(
    "patch, message", [(patched(10, "<H", 8), "its data is damaged"), (patched(24, "<I", 1), "it does not have the size"), (patched(16, "<I", 1), "its CRC is wrong")]
)
def test_a_damaged_entry_can_only_be_moved(rig, patch, message):
    path = strange_archive(rig, ["a", "b"], patch)
    before = as_stored(path)
    rig.mount(source=path).sh("echo mine > new; ! cat a")
    assert f"a: warning: it cannot be read, and stays as it is: {message}" in rig.check()
    rig.sh("mv a c")
    assert as_stored(path)["c"] == before["a"] and as_stored(path)["b"] == before["b"]
    with fails_with(errno.EBADMSG):
        (rig.mnt / "b").unlink()


def test_a_small_archive_is_written_before_close_returns(rig):
    ipa = app(rig)
    rig.mount(source=ipa).write(ITEM, "x = 71\n")
    rig.map.items[1]["x"] = "71"
    assert read(ipa)[MAP] == rig.map.to_bytes()
    rig.write("new", "text")
    assert read(ipa)["new"] == b"text"


def test_a_small_archive_that_cannot_be_written_refuses_the_edit(rig):
    ipa = app(rig)
    before = ipa.read_bytes()
    rig.mount(source=ipa)
    with ipa.open("r+b"):
        for path in (ITEM, APP + "Gold", "new"):
            with fails_with(errno.EBUSY):
                rig.write(path, "x = 71\n")
    assert ipa.read_bytes() == before and rig.read(APP + "Gold") == "code" * 9999
    assert not (rig.mnt / "new").exists() and "new: not saved" in rig.check(status=1)


def test_fsync_writes_a_large_archive_while_the_mount_answers(rig):
    ipa = large_app(rig)
    with faults(rig) as fault, open(rig.mount(program=FAULTY, source=ipa).mnt / ITEM, "wb", buffering=0) as record:
        record.write(b"x = 71\n")
        fault.slow_syncs(0.2)
        syncing = threading.Thread(target=os.fsync, args=[record.fileno()])
        syncing.start()
        eventually(lambda: list(rig.home.glob(".savefs-tmp-*")))
        rig.write(MAP + "/map", "time = 5\n")
        syncing.join()
        assert rig.savefs("cat", shutil.copy(ipa, rig.src) + "/" + ITEM).stdout.count("x = 71") == 1
        fault.slow_syncs(0)
    rig.unmount()
    rig.map.items[1]["x"] = "71"
    rig.map.header["time"] = "5"
    assert read(ipa)[MAP] == rig.map.to_bytes()
    assert sum(path.stat().st_size for path in rig.home.glob(".savefs-in-*/**/*") if path.is_file()) < 4096


def crash_with_edits(rig, ipa):
    """An archive that is open for writing is not replaced, so the edits still wait at the kill."""
    before = ipa.read_bytes()
    rig.env["TMPDIR"] = str(rig.home)
    rig.mount(source=ipa)
    with ipa.open("r+b"):
        rig.sh(f"echo 'x = 71' > {ITEM}; cd {APP}; rm link; mv Gold Silver; echo new > new")
        rig.kill()
    rig.map.items[1]["x"] = "71"
    assert ipa.read_bytes() == before and list(rig.home.glob("savefs-work-*"))


def assert_finished(rig, ipa):
    files = read(ipa)
    assert files[MAP] == rig.map.to_bytes() and files[APP + "new"] == b"new\n" and files[APP + "Silver"] == b"code" * 9999
    assert APP + "link" not in files and APP + "Gold" not in files
    assert not list(rig.home.glob(".savefs-tmp-*")) and not (rig.home / ".savefs-in-Gold.ipa/waiting").exists()


@pytest.mark.parametrize("by", ["mount", "command"])
def test_after_a_kill_the_next_writer_finishes_the_job(rig, by):
    ipa = large_app(rig)
    crash_with_edits(rig, ipa)
    assert "note: " in rig.savefs("check", ipa).stdout and "x = 71" in rig.savefs("cat", ipa / ITEM).stdout
    if by == "mount":
        rig.mount(source=ipa).unmount()
    else:
        rig.savefs("revert", ipa)
    assert_finished(rig, ipa)
    assert not list(rig.home.glob("savefs-work-*"))


@pytest.mark.parametrize("same_bytes", [False, True])
def test_a_waiting_edit_never_reaches_another_archive(rig, same_bytes):
    ipa = large_app(rig)
    backup = shutil.copy2(ipa, rig.home / "backup")
    crash_with_edits(rig, ipa)
    edited = rig.map.to_bytes()
    rig.map.items[1] |= {"x": "70", "y": "9"}
    shutil.copy2(backup, ipa) if same_bytes else large_app(rig)
    before = ipa.read_bytes()
    rig.mount(source=ipa).unmount()
    assert ipa.read_bytes() == before
    assert f"{MAP}: an edit was not written" in rig.mount(source=ipa).check(status=1)
    rig.sh(f"savefs restore {MAP} 1; savefs revert .")
    assert read(ipa)[MAP] == edited and rig.check() == ""


def test_an_archive_that_is_replaced_under_a_waiting_edit_wins(rig):
    ipa = large_app(rig)
    rig.mount(source=ipa)
    with ipa.open("r+b"):
        rig.write(ITEM, "x = 71\n")
        rig.map.items[1]["y"] = "9"
        before = large_app(rig).read_bytes()
    eventually(lambda: "y = 9\n" in rig.read(ITEM))
    assert "an edit was not written" in rig.check(status=1) and "x = 71" in rig.sh(f"savefs log {MAP}").stdout
    rig.unmount()
    assert ipa.read_bytes() == before


def test_a_large_archive_that_cannot_be_written_is_reported(rig):
    ipa = large_app(rig)
    rig.mount(source=ipa)
    with ipa.open("r+b"):
        rig.write(ITEM, "x = 71\n")
        assert "Device or resource busy" in rig.sh(f"sync {ITEM}", status=1).stderr
        assert "could not be written" in rig.check(status=1)
    rig.unmount()
    rig.map.items[1]["x"] = "71"
    assert read(ipa)[MAP] == rig.map.to_bytes()


def test_a_path_that_would_not_be_shown_again_is_refused(rig):
    deep = "/".join(["n" * 250] * 5)
    assert "File name too long" in rig.mount(source=app(rig)).sh(f"mkdir -p {deep}", status=1).stderr


def test_an_entry_takes_no_room_until_it_is_written(rig):
    content = random.Random(SEED).randbytes(3 << 20)
    ipa = app(rig, (entry("movie"), content))
    rig.env["TMPDIR"] = str(rig.home)
    rig.mount(source=ipa).sh("ls -lR; tar cSf ../all.tar .; cd ..; tar xf all.tar ./movie")
    [placeholder] = rig.home.glob("savefs-work-*/root/movie")
    assert (rig.home / "movie").read_bytes() == content
    with (rig.mnt / "movie").open("rb", buffering=0) as reader:
        assert [os.pread(reader.fileno(), 9, at) for at in (2 << 20, 5)] == [content[2 << 20 :][:9], content[5:14]]
    assert (rig.home / placeholder.parent / APP / "Gold").stat().st_blocks == 0


def test_apply_changes_an_unpacked_game_in_an_archive(rig):
    rig.savefs("unpack", "src/map.hmb", "tree")
    rig.run("bash", "-ec", "zip -qr a.zip tree; printf 'map: time = 5\nitems/002: removed\n' | savefs apply a.zip/tree")
    files = read(rig.home / "a.zip")
    assert b"time = 5\n" in files["tree/map"] and "tree/items/002" not in files and "tree/items/001" in files


def test_the_stored_sample_of_version_1(rig):
    rig.run("tar", "xf", ROOT / "tests/stored/container1.tar.gz")
    work = rig.home / ".savefs-in-Gold.ipa/work"
    rig.run("git", "init", "-qb", "mine", "--bare", work / ".savefs-git")
    assert rig.mount(source=rig.home / "Gold.ipa").read(".git/HEAD") == "ref: refs/heads/mine\n"
    rig.map.items[1]["x"] = "71"
    files = read(rig.home / "Gold.ipa")
    assert files[MAP] == rig.map.to_bytes() and APP + "link" not in files
    assert "original" in rig.sh(f"savefs log {MAP}").stdout and rig.check() == "" and os.listdir(work) == [".savefs-git"]


def test_the_stored_sample_of_version_2(rig):
    rig.run("tar", "xf", ROOT / "tests/stored/container2.tar.gz")
    rig.mount(source=rig.home / "Gold.ipa")
    rig.map.items[1]["x"] = "71"
    assert_finished(rig, rig.home / "Gold.ipa")
    assert "original" in rig.sh(f"savefs log {MAP}").stdout and rig.check() == ""
    rig.sh(f"savefs restore {APP}link")
    assert os.readlink(rig.mnt / APP / "link") == "Gold"


