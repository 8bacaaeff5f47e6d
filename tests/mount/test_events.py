"""Programs that watch files hear of changes that no one wrote there."""

import contextlib
import ctypes
import json
import os
import subprocess
from pathlib import Path

import pytest

from games import item
from harness import eventually
from namespaces import AS_ORDINARY_USER, NAMESPACE, open_home

RECORD, VIEW = "map.hmb/items/001", "map.hmb/.views/items.tmx"
IN_DELETE_SELF = 0x400


@contextlib.contextmanager
def watching(fs, *command, given=b""):
    """Gives what the program has printed so far, once it has a watch on the mount."""
    heard = fs.home / "heard"
    with heard.open("wb") as out:
        watcher = subprocess.Popen(command, cwd=fs.mnt, env=fs.env, stdin=subprocess.PIPE, stdout=out)
    try:
        watcher.stdin.write(given)
        watcher.stdin.close()
        mark = f"sdev:{os.minor(fs.mnt.stat().st_dev):x} "
        listing = f"cat /proc/{watcher.pid}/fdinfo/*"
        eventually(lambda: mark in fs.run("sh", "-c", listing, status=None).stdout)
        yield heard.read_text
    finally:
        watcher.kill()
        watcher.wait()


def the_game_saves(fs):
    fs.map.items[1]["x"] = "71"
    fs.replace_outside("map.hmb", fs.map.to_bytes())


def another_view_is_saved(fs):
    fs.map.items[1]["x"] = "71"
    fs.write("map.hmb/.views/all.txt", "items/001: x = 71\n")


@pytest.mark.parametrize("change", [the_game_saves, another_view_is_saved])
@pytest.mark.parametrize("path, new", [(RECORD, "x = 71"), (VIEW, 'x="409"'), ("map.hmb/.picture.svg", "x 71,")])
def test_entr_runs_with_the_new_text(fs, change, path, new):
    with watching(fs, "entr", "-np", "cat", path, given=f"{path}\n".encode()) as heard:
        change(fs)
        eventually(lambda: new in heard())
    fs.assert_files()
    assert fs.check() == ""


@pytest.mark.parametrize("path", [RECORD, VIEW])
def test_gio_hears_the_game_and_a_restore(fs, path):
    fs.read(path)
    with watching(fs, "gio", "monitor", path) as heard:
        the_game_saves(fs)
        eventually(lambda: "changes done" in heard())
        fs.sh("echo 'x = 5' | sed 's,^,items/001: ,' | savefs apply map.hmb")
        eventually(lambda: heard().count("changes done") == 2)
        times = (fs.mnt / path).stat().st_mtime_ns
        fs.sh("savefs restore map.hmb")
        eventually(lambda: heard().count("changes done") == 3)
        assert (fs.mnt / path).stat().st_mtime_ns > times
    fs.assert_files()


def test_an_edit_of_a_record_reaches_the_views(fs):
    with watching(fs, "entr", "-np", "cat", VIEW, given=f"{VIEW}\n".encode()) as heard:
        fs.write(RECORD, "x = 71\n")
        eventually(lambda: 'x="409"' in heard())


def test_watchers_hear_when_a_reader_keeps_the_old_inode(fs):
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        libc.inotify_add_watch(events.fileno(), bytes(fs.mnt / RECORD), IN_DELETE_SELF)
        with watching(fs, "gio", "monitor", RECORD) as heard, open(fs.mnt / RECORD) as reader:
            the_game_saves(fs)
            eventually(lambda: "changes done" in heard())
            assert "x = 70" in reader.read() and "x = 71" in fs.read(RECORD)
        eventually(lambda: events.read(16))


def test_a_file_that_passes_through_is_heard_and_not_touched(fs):
    (fs.src / "notes").write_text("old")
    with watching(fs, "entr", "-np", "cat", "notes", given=b"notes\n") as heard:
        (fs.src / "notes").write_text("newer")
        before = (fs.src / "notes").stat()
        eventually(lambda: "newer" in heard())
    after = (fs.src / "notes").stat()
    assert (after.st_mtime_ns, after.st_ctime_ns) == (before.st_mtime_ns, before.st_ctime_ns)
    assert not (fs.src / ".savefs").exists()


def unmount_amid_events(rig, *wrapper):
    script = Path(__file__).with_name("interrupted_events.py").read_text()
    with open_home() as home:
        for x in (1, 2):
            rig.map.items = {number: item(1, x, 200) for number in range(1, 1001)}
            (home / f"{x}.hmb").write_bytes(rig.map.to_bytes())
        rig.env["PATH"] = f"{home}:{rig.env['PATH']}"
        start = 'mkdir src mnt; cp 2.hmb src/map.hmb; exec /usr/bin/python3 -c "$0" 1.hmb 2.hmb'
        return json.loads(rig.run(*wrapper, "sh", "-ec", start, script, cwd=home).stdout)


PROPAGATING = [*NAMESPACE, "sh", "-ec", 'mount --make-rshared /; exec "$@"', "-"]


@pytest.mark.parametrize(
    "wrapper", [NAMESPACE, PROPAGATING, AS_ORDINARY_USER], ids=["root", "propagating", "user"]
)
def test_raising_events_keeps_neither_the_mount_busy_nor_the_daemon_alive(rig, wrapper):
    outcome = unmount_amid_events(rig, *wrapper)
    assert not outcome["busy"] and outcome["before"] > 0
    assert outcome["after"] <= 2  # the one that was under way, and the end of the watch


def test_events_are_raised_where_no_namespace_may_be_made(rig):
    """The limit holds only within the user namespace that is made here."""
    forbid = ["sh", "-ec", 'echo 0 > /proc/sys/user/max_mnt_namespaces; exec "$@"', "-"]
    assert unmount_amid_events(rig, *NAMESPACE, "unshare", "-Urm", *forbid)["before"] > 0
