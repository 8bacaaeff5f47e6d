"""savefs explain."""

import json
import re
import struct
import zlib

import pytest

from games import binhex, macbinary
from rooms import HEAD

DESCRIPTION = """
seq:
  - {contents: GO}
  - {id: mood, type: u1, enum: mood}
  - {id: name, type: strz}
  - {id: scores, type: u2, repeat: expr, repeat-expr: 2}
  - {id: never, type: u1, if: "false"}
instances:
  far: {pos: 60, type: f4}
  beyond: {pos: 500, type: u1, if: mood == mood::sad}
enums: {mood: {1: glad, 2: sad}}
"""
CONTENT = b'GO\1A"\x1b\0\1\0\2\1' + b"hello" + bytes(44) + struct.pack("<f", 1.5)


@pytest.fixture
def laid(rig):
    (rig.src / "g.ksy").write_text(HEAD + DESCRIPTION)
    (rig.src / "g.sav").write_bytes(CONTENT)
    return rig


def covered(output):
    """Each line's offset and first bytes."""
    return [(int(at, 16), bytes.fromhex(data)) for at, data in re.findall(r"^(\w{8})  ((?:\w\w )*)", output, re.M)]


def test_fields_and_the_bytes_between_them(laid):
    expected = r"""00000000  47 4f                      _unnamed0 = 47 4f
00000002  01                         mood = glad
00000003  41 22 1b 00                name = "A\"\x1b"
00000007  01 00 02 01                scores = 1 258
0000000b? 49 bytes that no field covers:
0000000b? 68 65 6c 6c 6f 00 00 00 00 00 00 00 00 00 00 00  |hello...........|
0000001b? 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00  |................|
*
0000003b? 00                                               |.|
0000003c  00 00 c0 3f                far = 1.5
"""
    assert laid.savefs("explain", "src/g.sav").stdout == expected
    assert laid.mount().savefs("explain", "mnt/g.sav").stdout == expected


def test_it_is_coloured_on_a_terminal_only(laid):
    command = ["script", "-qec", "savefs explain src/g.sav", "typescript"]
    assert "\x1b[33m0000000b?" in laid.run(*command).stdout
    laid.env["NO_COLOR"] = "1"
    assert "\x1b" not in laid.run(*command).stdout


def test_expressions_give_json(laid):
    questions = {
        "mood": "glad",
        "name": 'A"\x1b',
        "scores": [1, 258],
        "never": None,
        "far * 2": 3,
        "scores[0] == 1": True,
        "-scores.last": -258,
        "[1, 2]": [1, 2],
        "_root": {"_unnamed0": [71, 79], "mood": "glad", "name": 'A"\x1b', "scores": [1, 258], "never": None},
    }
    output = laid.savefs("explain", "--", "src/g.sav", *questions).stdout
    assert [json.loads(line) for line in output.splitlines()] == list(questions.values())
    done = laid.savefs("explain", "src/g.sav", "mood", "nmae", status=1)
    assert done.stdout == '"glad"\n' and 'did you mean "name"?' in done.stderr


def test_a_failure_shows_how_far_it_got(laid):
    (laid.src / "g.sav").write_bytes(CONTENT[:10])
    done = laid.savefs("explain", "src/g.sav", status=1)
    assert "scores = 1\n00000009? 1 byte that" in done.stdout
    assert done.stderr == "src/g.sav: offset 9: scores/002: needs 2 bytes, but 1 are left\n"


def test_an_unreadable_instance_fails_unless_no_expression_needs_it(laid):
    (laid.src / "g.sav").write_bytes(CONTENT.replace(b"GO\1A", b"GO\2\xff"))
    done = laid.savefs("explain", "src/g.sav", status=1)
    assert "name = hex:ff 22 1b" in done.stdout and "beyond: left out" in done.stderr
    assert laid.savefs("explain", "src/g.sav", "far").stdout == "1.5\n"
    assert "its position is 500" in laid.savefs("explain", "src/g.sav", "beyond", status=1).stderr


def test_a_file_of_another_game_and_one_of_none(laid):
    (laid.src / "g.sav").write_bytes(b"NO")
    assert "expected 47 4f, found 4e 4f" in laid.savefs("explain", "src/g.sav", status=1).stderr
    (laid.src / "other").write_bytes(b"NO")
    done = laid.savefs("explain", "src/other", status=1)
    assert "|NO|" in done.stdout and "not a game file" in done.stderr


def test_packed_fields_have_offsets_of_their_own(laid):
    (laid.src / "g.ksy").write_text(
        HEAD + "seq: [{id: z, size-eos: true, process: zlib, type: z}]\ntypes: {z: {seq: [{size: 1}, {id: n, type: u2}]}}"
    )
    (laid.src / "g.sav").write_bytes(zlib.compress(b"\0\7\0"))
    lines = laid.savefs("explain", "src/g.sav").stdout.splitlines()
    assert lines[0].endswith("z = (3 bytes, packed)") and re.fullmatch(r"\+0000001  07 00 +z/n = 7", lines[2])


@pytest.mark.parametrize("name", ["save", "map.hmb", "wrapped"])
def test_the_built_in_formats_have_every_field_at_its_bytes(rig, name):
    (rig.src / "wrapped").write_bytes(macbinary(rig.save.to_bytes()))
    content, output = (rig.src / name).read_bytes(), rig.savefs("explain", f"src/{name}").stdout
    assert "covers" not in output and len(covered(output)) == output.count("\n")
    assert all(content.startswith(data, at) for at, data in covered(output))
    for line in rig.savefs("cat", f"src/{name}").stdout.splitlines():
        assert line.startswith("format") or " " + line.replace(": ", "/", 1) + "\n" in output
    assert "expressions are for" in rig.savefs("explain", f"src/{name}", "1", status=1).stderr


def test_damaged_and_encoded_saves(rig):
    (rig.src / "a.hqx").write_bytes(binhex(rig.save.to_bytes()))
    assert re.search(r"^\+\w{7} .*players/1/cash = ", rig.savefs("explain", "src/a.hqx").stdout, re.M)
    (rig.src / "save").write_bytes(rig.save.to_bytes().replace(b"\r4\r3\r", b"\rfour\r3\r"))
    done = rig.savefs("explain", "src/save", status=1)
    assert "squares/40/owner" in done.stdout and "|four" in done.stdout and "save:42:" in done.stderr
