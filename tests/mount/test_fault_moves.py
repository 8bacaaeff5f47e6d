"""Each system call of a move, a scratch file or a nested edit fails in turn, or is the last."""

import errno
import itertools

import pytest

import rooms
from faults import FAULTY, KILL, faults, litter
from harness import SEED, SOAK, snapshot

ITEM = b"type = 1\nx = 70\ny = 210\n"
PLAIN = b"type = 3\nx = 4\ny = 5\n"
RENAME = "perl -e 'rename $ARGV[0], $ARGV[1] or die $!'"
ROOM = {"fields": b"light = 7\n", "art.bin": b"art", "doors/001": b"x = 4\ny = 5\n"}

# A script, and what it makes of the tree; None is a file that goes.
CHANGES = {
    "plain to scratch": (f"{RENAME} d/plain map.hmb/new", {"d/plain": None, "map.hmb/new": PLAIN}),
    "plain to record": (
        f"{RENAME} d/plain map.hmb/items/002",
        {"d/plain": None, "map.hmb/items/002": PLAIN},
    ),
    "scratch over plain": (f"{RENAME} save/notes d/plain", {"save/notes": None, "d/plain": b"n\n"}),
    "scratch between games": (
        f"{RENAME} save/notes map.hmb/notes",
        {"save/notes": None, "map.hmb/notes": b"n\n"},
    ),
    "record over plain": (
        f"{RENAME} map.hmb/items/001 d/plain",
        {"map.hmb/items/001": None, "d/plain": ITEM},
    ),
    "record between games": (
        f"{RENAME} map.hmb/items/001 d/other.hmb/items/020",
        {"map.hmb/items/001": None, "d/other.hmb/items/020": ITEM},
    ),
    "nested record": (
        "echo 'x = 9' | tee g.sav/rooms/001/doors/001",
        {"g.sav/rooms/001/doors/001": b"x = 9\ny = 5\n"},
    ),
    "raw file": ("printf s | tee -a g.sav/rooms/001/art.bin", {"g.sav/rooms/001/art.bin": b"arts"}),
    "nested removal": (
        "rm g.sav/rooms/001/{fields,art.bin}; rm -r g.sav/rooms/001",
        {f"g.sav/rooms/001/{name}": None for name in ROOM},
    ),
    "nested move": (
        f"{RENAME} g.sav/rooms/001 g.sav/rooms/003",
        {f"g.sav/rooms/001/{name}": None for name in ROOM}
        | {f"g.sav/rooms/003/{name}": text for name, text in ROOM.items()},
    ),
}


def attempt(rig, script, change, nth, code):
    """Returns the call that failed, or "" once the change needs fewer than `nth`."""
    (rig.src / "d").mkdir()
    (rig.src / "d/plain").write_bytes(PLAIN)
    (rig.src / "d/other.hmb").write_bytes(rig.map.to_bytes())
    rooms.lay_out(rig.src)
    with faults(rig) as shared:
        rig.mount(program=FAULTY).write("save/notes", "n\n")
        before = snapshot(rig.mnt)
        shared.arm(nth, code)
        told = rig.sh(script, status=None).returncode != 0
        call = shared.disarm()
    rig.kill() if code == KILL else rig.unmount()
    rig.mount().savefs("revert", "mnt")
    after = {path: text for path, text in (before | change).items() if text is not None}
    both = before | after
    # A move whose second half fails has the file in both places, and never in neither.
    allowed = [after, both] * (not told or code == KILL) + [before] * told
    assert snapshot(rig.mnt) in (allowed if call else [after]), (call, told)
    assert litter(rig) == [], call
    rig.close()
    return call


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EIO, KILL] if SOAK else [None])
@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_made_whole_or_not_at_all_and_nothing_is_lost(rigs, name, code):
    turn = SEED + list(CHANGES).index(name)
    code = [errno.EIO, KILL][turn % 2] if code is None else code
    turns = itertools.count(1) if SOAK else itertools.count(1 + turn % 4, 4)
    calls = list(itertools.takewhile(bool, (attempt(rigs(), *CHANGES[name], n, code) for n in turns)))
    assert calls or name == "scratch between games"
    print(f"{len(calls)} calls failed in turn")
