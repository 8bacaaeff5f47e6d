"""What is on the disk before what, and a save that meets another program's."""

import errno
import itertools
import os
import random
import signal
import subprocess
import threading

import pytest

import rooms
from faults import FAULTY, STOP, faults, forbid_in_place
from games import random_map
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


WAYS = {
    "in place": ["pwrite64 src/map.hmb", "fsync src/map.hmb"],
    "replaced": ["fsync src/TMP", "renameat src/map.hmb", "fsync src"],
}


def write_in(way, rig):
    if way == "replaced":
        forbid_in_place(rig)
    rig.write("map.hmb/items/002", "x = 1\n")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("before", ["true", "touch map.hmb/items/scratch"])
def test_the_history_is_on_disk_first_then_the_data_then_the_name(traced, way, before):
    rig, shared = traced
    rig.sh(before)
    write_in(way, rig)
    rig.end_steps()
    calls, later = shared.trace(), [*WAYS[way], f"renameat {STATE}/.savefs-step-000001-"]
    assert_in_order(calls, "fsync src/.savefs/files", *later)
    for synced in (f"fsync {STATE}/.savefs-step-000000-", f"fsync {STATE}"):
        assert_in_order(calls, f"renameat {STATE}/.savefs-step-000000-", synced, *later)


@pytest.mark.parametrize("torn", [False, True])
def test_a_first_copy_that_was_never_synced_is_made_good_before_the_file_changes(rig, torn):
    original = rig.map.to_bytes()
    rig.mount()
    rig.write("map.hmb/items/002", "x = 1\n")
    rig.unmount()
    first, result = sorted((rig.home / STATE).glob(".savefs-step-*"))
    result.unlink()
    rig.lay_out()
    if torn:
        first.write_bytes(b"")
    with faults(rig) as shared:
        rig.mount(program=FAULTY)
        rig.write("map.hmb/items/002", "x = 2\n")
        assert_in_order(shared.trace(), f"fsync {STATE}/.savefs-step-000000-", "pwrite64 src/map.hmb")
        rig.savefs("restore", "mnt/map.hmb", "--original")
    assert (rig.src / "map.hmb").read_bytes() == original


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("path", ["map.hmb/items/002", "map.hmb/items", "map.hmb"])
def test_fsync_makes_an_edit_durable_at_once(traced, path, way):
    rig, shared = traced
    write_in(way, rig)
    sync(rig.mnt / path)
    assert_in_order(shared.trace(), *WAYS[way])


def test_only_one_sector_ever_waits_for_a_sync(traced):
    rig, shared = traced
    rig.replace_outside("long.hmb", random_map(random.Random(1), 100).to_bytes())
    for value, number in enumerate(["001", "002", "090", "091", "003"], 1000):
        rig.write(f"long.hmb/items/{number}", f"x = {value}\n")
    calls = [call.split()[0] for call in shared.trace() if call.endswith(" src/long.hmb")]
    assert calls.count("pwrite64") == 5
    writes = [index for index, call in enumerate(calls) if call == "pwrite64"]
    assert calls[writes[2] - 1] == calls[writes[4] - 1] == "fsync"


def test_a_sector_whose_sync_failed_is_written_again_with_the_whole_file(traced):
    rig, shared = traced
    rig.sh("echo 'x = 1' > map.hmb/items/002; sync map.hmb; echo 'x = 2' > map.hmb/items/002")
    shared.trace()
    shared.arm(1, errno.EIO, only="fsync")
    sync(rig.mnt / "map.hmb")
    assert shared.disarm() == "fsync"
    assert_in_order(shared.trace(), *WAYS["replaced"])
    rig.map.items[2]["x"] = "2"
    rig.assert_files()


def test_a_program_that_opens_the_file_during_a_write_in_place_waits_and_sees_the_edit(traced):
    rig, shared = traced
    shared.arm(1, STOP, only="pwrite64")
    writer = threading.Thread(target=rig.write, args=("map.hmb/items/002", "x = 1\n"))
    writer.start()
    try:
        eventually(lambda: open(f"/proc/{rig.daemon.pid}/stat").read().split()[2] == "T")
        with fails_with(errno.EWOULDBLOCK):
            os.open(rig.src / "map.hmb", os.O_RDONLY | os.O_NONBLOCK)
        reader = subprocess.Popen(["cat", rig.src / "map.hmb"], stdout=subprocess.PIPE)
    finally:
        rig.daemon.send_signal(signal.SIGCONT)
        writer.join()
    rig.map.items[2]["x"] = "1"
    assert reader.communicate()[0] == rig.map.to_bytes()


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
        ("plain map.hmb/items/001", [*WAYS["in place"], "unlinkat src/plain"]),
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
        forbid_in_place(rig)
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
        calls = shared.trace()
        overtaken += "fsync src/TMP" in calls and "renameat src/map.hmb" not in calls
        rig.map.items[2]["x"] = str(nth)
        rig.assert_files()
        rig.end_steps()
    assert overtaken and all("hard links" in line for line in rig.check().splitlines())


def test_a_sync_that_failed_is_an_error_in_check_until_one_succeeds(traced):
    rig, shared = traced
    write_in("replaced", rig)
    shared.arm(1, errno.EIO, only="fsync")
    eventually(shared.hit)
    rig.end_steps()
    shared.arm(1, errno.EIO, only="fsync")  # check tries it again
    assert "the last edits may not be on the disk: Input/output error" in rig.check(status=1)
    sync(rig.mnt / "map.hmb")
    assert all("hard links" in line for line in rig.check().splitlines())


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
            forbid_in_place(rig)
            shared.arm(nth, errno.EIO, only="fsync")
            rig.sh(f"mv plain {target}", status=None)
            failed = shared.disarm()
        assert (rig.src / "plain").exists() == bool(failed)
        rig.kill()
        if not failed:
            break
    assert nth > 2
