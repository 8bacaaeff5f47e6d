"""Each limit is refused under a cap on memory and processor time, and work below them is linear.
The caps are far from the real cost, and far below what a quadratic one would be."""

import errno
import os
import random
import re
import struct
import zlib

import pytest

from games import binhex, random_map
from harness import BUILD, fails_with

PROGRAM = BUILD / "release/savefs"  # a sanitizer's address space cannot be capped
CAPS = ["prlimit", f"--as={600 << 20}", "--cpu=30"]
MIB = 1 << 20


def oversized(rig, case):
    save, level = rig.save.to_bytes(), rig.map.to_bytes()
    return {
        "items.hmb": lambda: level[:22] + struct.pack("<i", 100001) + b"\1" * 12 * 100001,
        "players": lambda: save.replace(b"\r4\r3\r", b"\r8000000\r3\r" + b",\r" * 8000000),
        "name": lambda: save.replace(b"Iron", b"I" * MIB),
        "trailing": lambda: save + b"\r" * 15 * MIB,
        "bomb": lambda: binhex(save)[:-3] + b"!*$r" * MIB + b":",
        "sparse": lambda: save,
        "sparse.hmb": lambda: level,
    }[case]()


@pytest.mark.parametrize(
    "case", ["items.hmb", "players", "name", "trailing", "bomb", "sparse", "sparse.hmb"]
)
def test_a_file_over_a_limit_passes_through(rig, case):
    (rig.src / case).write_bytes(oversized(rig, case))
    if case.startswith("sparse"):
        os.truncate(rig.src / case, 1 << 33)
    rig.mount(program=PROGRAM, wrapper=CAPS)
    assert (rig.mnt / case).is_file()
    report = rig.check(status=1)
    assert report.startswith(case) and ("too large" in report or "at most 100,000" in report)


def test_records_and_scratch_files_have_their_limits(rig):
    rig.mount(program=PROGRAM, wrapper=CAPS)
    with fails_with(errno.EFBIG):
        rig.write("save/game", "current_player = 1\n" + "#\n" * MIB)
    rig.write("save/big", "#" * (MIB + 1))
    with fails_with(errno.EFBIG):
        os.rename(rig.mnt / "save/big", rig.mnt / "save/game")
    os.truncate(rig.mnt / "save/big", 64 * MIB)
    for path in ("save/big", "save/game"):
        with fails_with(errno.EFBIG):
            os.truncate(rig.mnt / path, 64 * MIB + 1)
        with fails_with(errno.EFBIG), (rig.mnt / path).open("r+b", buffering=0) as file:
            os.pwrite(file.fileno(), b"x", 1 << 40)
    rig.assert_files()
    assert "the limit for a record is 1 MiB" in rig.check()


def test_a_record_written_a_line_at_a_time_costs_no_more_per_line(rig):
    rig.mount(program=PROGRAM, wrapper=CAPS)
    with (rig.mnt / "map.hmb/items/001").open("wb", buffering=0) as file:
        for _ in range(40000):
            file.write(b"# a line of comment\n")
        file.write(b"x = 1\n")
    rig.map.items[1]["x"] = "1"
    rig.assert_files()


@pytest.mark.limit(300)
def test_a_map_of_100000_items_lists_reads_saves_and_goes(rig):
    rig.map = random_map(random.Random(1), 100000)
    (rig.src / "map.hmb").write_bytes(rig.map.to_bytes())
    rig.mount(program=PROGRAM, wrapper=CAPS)
    assert rig.sh("grep -r '^type' map.hmb | wc -l").stdout == "100000\n"
    rig.sh("echo 'x = 1' > map.hmb/items/100000; rm map.hmb/items/500; savefs check . > /dev/null")
    rig.map.items[100000]["x"] = "1"
    del rig.map.items[500]
    rig.assert_files()
    rig.sh("rm -r map.hmb", timeout=None)  # a busy machine takes minutes for so many requests
    assert not (rig.src / "map.hmb").exists()


def chain(count, first, step):
    lines = "".join(f"  v{n}: {{value: '{step.format(f'v{n - 1}')}'}}\n" for n in range(1, count))
    return f"seq: [{{id: a, size: v{count - 1}.length}}]\ninstances:\n  v0: {{value: '{first}'}}\n{lines}"


BOMBS = {
    "endless repeat": "seq: [{id: a, type: e, repeat: until, repeat-until: 'false'}]\ntypes: {e: {}}",
    "endless checksums": "seq: [{id: a, type: u1, repeat: expr, repeat-expr: 100000,"
    " -savefs-checksum: {kind: sha256, from: 0, to: _io.size}}]",
    "recursion": "seq: [{id: a, type: g}]",
    "forking instances": "instances: {a: {pos: 1, type: n(2)}}\ntypes: {n: {params: [{id: at, type: u4}],"
    " instances: {l: {pos: at + 1, type: n(at + 1), if: at < 50}, r: {pos: at + 1, type: n(at + 1), if: at < 50}}}}",
    "failing instances": "seq: [{id: a, type: e, repeat: expr, repeat-expr: 1999999}]\n"
    "types: {e: {instances: {x: {pos: 0, size: 1 / 0}}}}",
    "many copies": "seq: [{id: a, type: e, repeat: expr, repeat-expr: 100000}]\n"
    "types: {e: {instances: {x: {pos: 0, size-eos: true}}}}",
    "doubling strings": chain(60, '"ab"', "{0} + {0}"),
    "long chain": chain(5000, '"ab"', "{0}"),
    "zlib": "seq: [{id: a, size-eos: true, process: zlib}]",
    "aliases": "-x: [&a0 [lol], " + "".join(f"&a{n} [*a{n - 1}, *a{n - 1}], " for n in range(1, 60)) + "]",
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_description_from_a_stranger_is_refused(rig, bomb):
    packer = zlib.compressobj(1)
    content = b"".join(packer.compress(bytes(MIB)) for _ in range(100)) + packer.flush()
    (rig.src / "g.sav").write_bytes(content)
    (rig.src / "g.ksy").write_text("meta: {id: g, -savefs-files: [g.sav]}\n" + BOMBS[bomb])
    caps = ["prlimit", f"--as={1000 << 20}", "--cpu=30"]
    assert re.search("too (large|deep)", rig.run(*caps, PROGRAM, "check", "src", status=1).stdout)
    assert rig.run(*caps, PROGRAM, "explain", "src/g.sav", status=None).returncode in (0, 1)
