"""Others are served in the midst of a long request; and a large folder is polled a part at a time."""

import errno
import itertools
import os
import re
import shutil
import subprocess
import threading
import time

import pytest

from harness import SAVEFS, eventually, fails_with

MAPS = 1500


@pytest.fixture
def many(rig):
    (rig.src / "many").mkdir()
    content = rig.map.to_bytes()
    for number in range(MAPS):
        (rig.src / f"many/{number:04}.hmb").write_bytes(content)
    return rig


def start(rig, *words):
    return subprocess.Popen([SAVEFS, *words], cwd=rig.mnt, env=rig.env, stdout=subprocess.PIPE, text=True)


def edited(rig, number):
    return (rig.src / f"many/{number:04}.hmb").read_bytes() != rig.map.to_bytes()


def test_an_edit_in_the_midst_of_apply_is_served_and_is_no_part_of_its_burst(many):
    rows = [f"{number:04}.hmb,items/001,77\n" for number in range(400)]
    (many.home / "rows.csv").write_text("".join(["file,record,x\n", *rows]))
    many.mount()
    with start(many, "apply", "many", many.home / "rows.csv") as command:
        while not edited(many, 0):
            assert command.poll() is None
        many.write("many/1000.hmb/items/002", "x = 5\n")
        assert not edited(many, 399)
        assert len(command.communicate()[0].splitlines()) == 400 and command.returncode == 0
    many.savefs("restore", "mnt/many")
    assert not edited(many, 1000) and edited(many, 0) and edited(many, 399)
    many.savefs("restore", "mnt/many", "--original")
    assert not any(edited(many, number) for number in range(400))


LONG_REQUESTS = ["cat .problems", "ls many"] + [f"savefs {verb} many" for verb in ("check", "check --fix", "revert", "cat")]


@pytest.mark.parametrize("request_", LONG_REQUESTS)
def test_a_long_request_outlives_the_removal_of_what_it_works_on(many, request_):
    many.mount()
    for change in (lambda: os.rename(many.src / "many", many.src / "moved"), lambda: shutil.rmtree(many.src / "many")):
        reader = threading.Thread(target=many.sh, args=(request_,), kwargs={"status": None})
        before = reads(many)
        reader.start()
        eventually(lambda: reads(many) > before + 100 or not reader.is_alive())
        change()
        assert "time" in many.read("map.hmb/map")
        reader.join()
        if (many.src / "moved").exists():
            os.rename(many.src / "moved", many.src / "many")
    assert many.check() == ""


def reads(rig):
    """How much the daemon has read, in maps."""
    with open(f"/proc/{rig.daemon.pid}/io") as counts:
        return int(dict(line.split(": ") for line in counts)["rchar"]) // len(rig.map.to_bytes())


def reaches_a_draft_made_after_its_start(rig, verb):
    record = "many/1499.hmb/items/001"
    rig.mount().read("map.hmb/map")
    before = reads(rig)
    with start(rig, verb, "many") as command:
        while reads(rig) < before + 300 and command.poll() is None:
            pass
        with fails_with(errno.EBADMSG):
            rig.write(record, "x = soon\n")
        said = command.communicate()[0]
    reached = f"{record}:1: x:" in said if verb == "check" else "soon" not in rig.read(record)
    rig.savefs("revert", "mnt/many/1499.hmb")
    rig.unmount()
    return reached


@pytest.mark.parametrize("verb", ["check", "revert"])
def test_a_command_lets_an_edit_in_before_it_ends(many, verb):
    # On a busy machine the test itself may come too late.
    assert any(reaches_a_draft_made_after_its_start(many, verb) for _ in range(5))


def test_only_a_stat_by_its_reader_finds_the_size_of_problems(many):
    (many.src / "many/1499.hmb").write_bytes(b"cut")
    before = reads(many.mount())
    os.close(os.open(many.mnt / ".problems", os.O_PATH))
    assert reads(many) < before + MAPS
    assert (many.mnt / ".problems").stat().st_size == len((many.mnt / ".problems").read_bytes()) > 0


def test_a_large_polled_folder_is_read_only_as_far_as_it_was_used_and_still_followed(many):
    before = reads(many.mount(source=many.attach(many.home / "low", "bindfs", many.src)))
    many.read("many/0001.hmb/map")
    many.replace_outside("many/0001.hmb", b"\x63" + many.map.to_bytes()[1:])
    eventually(lambda: "time = 99" in many.read("many/0001.hmb/map"))
    assert reads(many) < before + MAPS
    assert len(os.listdir(many.mnt / "many")) == MAPS
    os.rename(many.src / "many/1400.hmb", many.src / "many/new.hmb")
    eventually(lambda: {"new.hmb", "1400.hmb"} & set(os.listdir(many.mnt / "many")) == {"new.hmb"}, 20)


def test_apply_keeps_an_edit_that_came_in_a_pause_and_restore_does_not_undo_half_of_it(many):
    names = [f"many/{number:04}.hmb" for number in range(400)]
    many.mount()
    text = many.savefs("cat", *names, cwd=many.mnt).stdout
    (many.home / "in").write_text(re.sub(r"time = \d+", "time = 99", text))
    with start(many, "apply", ".", many.home / "in") as command:
        while not edited(many, 0):
            assert command.poll() is None
        many.write("many/0399.hmb/items/001", "x = 77\n")
        assert len(command.communicate()[0].splitlines()) == 400 and command.returncode == 0
    many.map.header["time"], many.map.items[1]["x"] = "99", "77"
    assert (many.src / "many/0399.hmb").read_bytes() == many.map.to_bytes()
    assert "0399.hmb: left as it is" in many.savefs("restore", "mnt/many", status=1).stderr
    assert (many.src / "many/0399.hmb").read_bytes() == many.map.to_bytes()


def test_a_check_does_not_miss_a_game_that_moves_meanwhile(many):
    many.mount().sh("echo 'x = soon' > many/1499.hmb/items/001", status=1)
    os.listdir(many.mnt / "many")
    os.rename(many.mnt / "many/1499.hmb", many.mnt / "many/last.hmb")
    with start(many, "check", ".") as command:
        for step in itertools.takewhile(lambda _: command.poll() is None, range(40)):
            places = ["many/last.hmb", "last.hmb"][:: -1 if step % 2 else 1]
            os.rename(*(many.mnt / place for place in places))
            time.sleep(0.01)
        assert "last.hmb/items/001:1: x:" in command.communicate()[0] and command.returncode == 1


@pytest.mark.parametrize("flags", [[], ["--original"]])
def test_a_restore_of_a_folder_lets_an_edit_in_and_keeps_it(many, flags):
    (many.home / "in").write_text("".join(f"{number:04}.hmb/map: time = 99\n" for number in range(400)))
    many.mount().savefs("apply", "mnt/many", "in")
    with start(many, "restore", "many", *flags) as command:
        while edited(many, 0):
            assert command.poll() is None
        many.write("many/0399.hmb/items/001", "x = 77\n")
        assert command.communicate()[0].count("restored") == 399 and command.returncode == 1
    assert not any(edited(many, number) for number in range(399))
    many.map.header["time"], many.map.items[1]["x"] = "99", "77"
    assert (many.src / "many/0399.hmb").read_bytes() == many.map.to_bytes()
