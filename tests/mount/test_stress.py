"""Eight writers, two readers and an outside writer at once."""

import contextlib
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from games import text_of
from harness import BUILD, SAVEFS, SOAK, eventually

ROUNDS = 600 if SOAK else 60


def write(fs, number):
    """Two writers share each item, one for x and one for y."""
    path = fs.mnt / f"map.hmb/items/{number // 2 + 1:03}"
    key = "xy"[number % 2]
    for value in range(1, ROUNDS + 1):
        first = path if number < 4 else path.with_name(f"new{number}")
        first.write_text(f"{key} = {value * 7}\n")
        if first != path:
            first.rename(path)
        assert f"{key} = {value * 7}\n" in path.read_text()
        with contextlib.suppress(OSError):  # this one races with the outside writer
            fs.write("save/players/1", f"cash = {value}\n")
    fs.map.items[number // 2 + 1][key] = str(ROUNDS * 7)


def read(fs, stop):
    while not stop.is_set():
        for number in range(1, 6):
            assert re.fullmatch(
                r"type = \d+\nx = \d+\ny = \d+\n", fs.read(f"map.hmb/items/00{number}")
            )
        with contextlib.suppress(OSError):
            fs.read(".problems")
            for directory, _, names in os.walk(fs.mnt):
                for name in names:
                    os.stat(f"{directory}/{name}")


def disturb(fs, stop):
    while not stop.wait(0.005):
        players = fs.save.players
        players.append(dict(players[0])) if len(players) == 4 else players.pop()
        fs.replace_outside("save", fs.save.to_bytes())
        (fs.src / "guest").write_bytes(fs.save.to_bytes())
        if len(players) == 4:
            (fs.src / "guest").unlink()


@pytest.mark.parametrize("program", [SAVEFS, BUILD / "tsan/savefs"], ids=["asan", "tsan"])
def test_nothing_hangs_tears_or_is_lost(rig, program):
    rig.mount(program=program)
    stop = threading.Event()
    with ThreadPoolExecutor(11) as pool:
        others = [pool.submit(task, rig, stop) for task in (read, read, disturb)]
        try:
            for writer in [pool.submit(write, rig, number) for number in range(8)]:
                writer.result()
        finally:
            stop.set()
        for other in others:
            other.result()
    rig.replace_outside("save", rig.save.to_bytes())
    rig.assert_files()
    eventually(lambda: rig.read("save/players/2") == text_of(rig.save.players[1]))
    rig.savefs("revert", "mnt")
