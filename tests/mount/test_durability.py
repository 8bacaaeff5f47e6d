"""What is on the disk before what, and a save that meets another program's."""

import errno
import itertools
import os
import signal
import threading

import pytest

import rooms
from faults import FAULTY, STOP, faults
from harness import eventually, fails_with

STATE = "src/.savefs/files/map.hmb"
SCRATCH = f"{STATE}/.savefs-scratch"


@pytest.fixture
def traced(rig):
    (rig.src / "plain").write_text("x = 5\n")
    (rig.src / "other.hmb").write_bytes(rig.map.to_bytes())
    rooms.lay_out(rig.src)
    with faults(rig) as shared:
        rig.mount(program=FAULTY)
        yield rig, shared


def assert_in_order(calls, *wanted):
    rest = iter(calls)
    for start in wanted:
        assert any(call == start or start.endswith("-") and call.startswith(start) for call in rest), (
            f"no {start!r} in its place among:\n" + "\n".join(calls)
        )


def sync(path):
    fd = os.open(path, os.O_RDONLY)
    try:
        os.fsync(fd)
    finally:
        os.close(fd)


def test_the_history_is_on_disk_first_then_the_data_then_the_name(traced):
    rig, shared = traced
    rig.write("map.hmb/items/002", "x = 1\n")
    rig.savefs("log", "mnt/map.hmb")
    assert_in_order(
        shared.trace(),
        "fsync src/.savefs/files",
        f"fsync {STATE}/TMP",
        f"renameat {STATE}/.savefs-step-000000-",
        f"fsync {STATE}",
        "fsync src/TMP",
        "renameat src/map.hmb",
        "fsync src",
        f"renameat {STATE}/.savefs-step-000001-",
    )


@pytest.mark.parametrize("path", ["map.hmb/items/002", "map.hmb/items", "map.hmb"])
def test_fsync_makes_an_edit_durable_at_once(traced, path):
    rig, shared = traced
    rig.write("map.hmb/items/002", "x = 1\n")
    sync(rig.mnt / path)
    assert_in_order(shared.trace(), "renameat src/map.hmb", "fsync src")


def test_record_numbers_are_on_disk_before_the_file_that_needs_them(traced):
    rig, shared = traced
    (rig.mnt / "map.hmb/items/002").unlink()
    assert_in_order(
        shared.trace(), f"renameat {STATE}/.savefs-view", f"fsync {STATE}", "renameat src/map.hmb"
    )


def test_fsync_of_a_scratch_file_or_a_plain_one_reaches_the_disk(traced):
    rig, shared = traced
    rig.sh("echo hi > map.hmb/items/notes; sync map.hmb/items/notes plain .")
    assert_in_order(
        shared.trace(),
        f"fsync {SCRATCH}/items/notes",
        f"fsync {STATE}",
        f"fsync {SCRATCH}",
        f"fsync {SCRATCH}/items",
        "fsync src/plain",
        "fsync src",
    )


@pytest.mark.parametrize(
    "move, order",
    [
        ("plain map.hmb/notes", [f"renameat {SCRATCH}/notes", f"fsync {SCRATCH}", "unlinkat src/plain"]),
        ("plain map.hmb/items/001", ["renameat src/map.hmb", "fsync src", "unlinkat src/plain"]),
        ("map.hmb/kept out", ["renameat src/out", "fsync src", f"unlinkat {SCRATCH}/kept"]),
        ("map.hmb/items/001 out", ["renameat src/out", "fsync src", "renameat src/map.hmb"]),
        (
            "map.hmb/items/001 other.hmb/items/020",
            ["renameat src/other.hmb", "fsync src", "renameat src/map.hmb"],
        ),
    ],
)
def test_what_is_moved_is_on_disk_in_its_new_place_before_it_leaves_the_old(traced, move, order):
    rig, shared = traced
    rig.sh(f"echo kept > map.hmb/kept; mv {move}")
    assert_in_order(shared.trace(), *order)


def test_a_save_that_another_program_overtakes_is_made_again_on_top_of_its_change(traced):
    rig, shared = traced
    rig.sh("echo 'cash = 1' > save/players/1")
    rig.save.players[0]["cash"] = "1"
    # Each round stops the daemon at a later sync, until the one of the new game file is past.
    overtaken = 0
    for nth in range(1, 8):
        shared.trace()
        shared.arm(nth, STOP, only="fsync")
        writer = threading.Thread(target=rig.write, args=("map.hmb/items/002", f"x = {nth}\n"))
        writer.start()
        eventually(lambda: shared.hit() or not writer.is_alive())
        if shared.disarm():
            eventually(lambda: open(f"/proc/{rig.daemon.pid}/stat").read().split()[2] == "T")
            content = bytearray((rig.src / "map.hmb").read_bytes())
            content[0] = 100 + nth
            rig.replace_outside("map.hmb", content)
            rig.map.header["time"] = str(100 + nth)
            rig.daemon.send_signal(signal.SIGCONT)
        writer.join()
        overtaken += shared.trace().count("fsync src/TMP") > 1
        rig.map.items[2]["x"] = str(nth)
        rig.assert_files()
        rig.savefs("log", "mnt/map.hmb")
    assert overtaken and rig.check() == ""


def test_a_sync_that_failed_is_an_error_in_check_until_one_succeeds(traced):
    rig, shared = traced
    rig.write("map.hmb/items/002", "x = 1\n")
    shared.arm(1, errno.EIO, only="fsync")
    eventually(shared.hit)
    rig.savefs("log", "mnt/map.hmb")  # the step has ended once this is answered
    shared.arm(1, errno.EIO, only="fsync")  # check tries it again
    assert "the last edits may not be on the disk: Input/output error" in rig.check(status=1)
    sync(rig.mnt / "map.hmb")
    assert rig.check() == ""


def test_fsync_of_a_draft_stores_it(fs):
    with fails_with(errno.EBADMSG):
        fs.write("map.hmb/items/002", "x = soon\n")
    sync(fs.mnt / "map.hmb/items/002")
    fs.kill()
    assert fs.mount().read("map.hmb/items/002") == "x = soon\n"


@pytest.mark.parametrize("target", ["map.hmb/notes", "map.hmb/items/001"])
def test_what_is_moved_stays_in_its_old_place_if_the_new_one_cannot_be_synced(rigs, target):
    for nth in itertools.count(1):
        rig = rigs()
        (rig.src / "plain").write_text("x = 5\n")
        with faults(rig) as shared:
            rig.mount(program=FAULTY).sh("echo 'x = 1' > map.hmb/items/002")
            shared.arm(nth, errno.EIO, only="fsync")
            rig.sh(f"mv plain {target}", status=None)
            failed = shared.disarm()
        assert (rig.src / "plain").exists() == bool(failed)
        rig.kill()
        if not failed:
            break
    assert nth > 2
