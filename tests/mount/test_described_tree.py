"""The tree of a described file: what it shows, and how each kind of entry is edited."""

import errno
import struct

import pytest

from described import Game
from harness import eventually, fails_with, snapshot
from rooms import CORNERS, FIRST, HEAD, ROOMS, SECOND


@pytest.fixture
def rooms(rig):
    return Game(rig, ROOMS, b"\2" + FIRST + SECOND + CORNERS)


def test_the_shape_of_the_tree(rooms):
    assert snapshot(rooms.dir) == {
        "format": b"kind = game\n",
        "corners/001": b"x = 1\ny = 2\n",
        "corners/002": b"x = 3\ny = 4\n",
        "rooms/001/fields": b"light = 7\n",
        "rooms/001/art.bin": b"art",
        "rooms/001/doors/001": b"x = 4\ny = 5\n",
        "rooms/002/fields": b"light = 8\n",
        "rooms/002/art.bin": b"",
    }


def test_raw_files(rooms):
    rooms.sh("printf more >> rooms/001/art.bin; printf X | dd of=rooms/001/art.bin bs=1 seek=1 conv=notrunc")
    rooms.holds(b"\2\7\7\0aXtmore\1\4\5" + SECOND + CORNERS)
    rooms.sh(": > rooms/001/art.bin")
    rooms.holds(b"\2\7\0\0\1\4\5" + SECOND + CORNERS)
    rooms.refuses("rooms/001/art.bin", "x" * 65536, "65535")


def test_removals_wait_while_a_directory_lacks_its_own(rooms):
    rooms.sh("mv rooms/001/fields ../kept; rm rooms/001/doors/001")
    assert "rooms/001/fields" in rooms.rig.check(status=1)
    assert rooms.file.read_bytes() == b"\2" + FIRST + SECOND + CORNERS
    rooms.sh("mv ../kept rooms/001/fields")
    rooms.holds(b"\2\7\3\0art\0" + SECOND + CORNERS)


def test_a_new_element_waits_until_it_is_complete(rooms):
    rooms.sh("mkdir rooms/005; echo 'light = 1' > rooms/005/fields")
    assert "art.bin" in rooms.rig.check(status=1)
    rooms.rig.remount()
    rooms.sh("printf z > rooms/005/art.bin")
    eventually(lambda: rooms.file.read_bytes() == b"\3" + FIRST + SECOND + b"\1\1\0z\0" + CORNERS)


def test_a_new_element_is_added_at_unmount(rooms):
    rooms.sh("cp -r rooms/001 rooms/003")
    rooms.rig.unmount()
    assert rooms.file.read_bytes() == b"\3" + FIRST + SECOND + FIRST + CORNERS


def test_a_list_of_constant_length_is_fixed(rooms):
    rooms.sh("cp corners/001 corners/003; rm corners/002")
    assert "corners/002" in rooms.rig.check(status=1)
    assert rooms.file.read_bytes().endswith(CORNERS)


def test_valid_limits_what_may_be_typed(rooms):
    rooms.refuses("corners/001", "y = 10\n", "corners/001:1: y: ")


def test_a_game_is_copied_and_removed_whole(rooms):
    content = rooms.file.read_bytes()
    rooms.rig.sh("cp -r g.sav h.sav; savefs check .; rm -r g.sav")
    assert (rooms.rig.src / "h.sav").read_bytes() == content
    rooms.rig.savefs("restore", "src/g.sav")
    rooms.holds(content)


def test_a_program_saves_through_a_scratch_folder(rooms):
    rooms.sh("mkdir -p rooms/001/.tmp/deep; echo 'light = 2' > rooms/001/.tmp/deep/new")
    rooms.rig.remount()
    rooms.sh("mv rooms/001/.tmp/deep/new rooms/001/fields; rm -r rooms/001/.tmp")
    rooms.holds(b"\2\2" + FIRST[1:] + SECOND + CORNERS)
    with fails_with(errno.EPERM):
        (rooms.dir / "rooms/001/link").symlink_to("fields")


def test_values_as_text(rig):
    game = Game(rig, """
seq:
  - {id: mood, type: u1, enum: mood}
  - {id: alive, type: b1}
  - {id: rest, type: b7}
  - {id: speed, type: f4}
  - {id: key, size: 2}
  - {id: name, type: strz, size: 8}
  - {id: odd, type: str, size: 1}
  - {id: scores, type: s1, repeat: expr, repeat-expr: 2}
  - {id: words, type: strz, repeat: expr, repeat-expr: 2}
enums: {mood: {1: glad, 2: sad}}
""", b"\1\x83" + struct.pack("<f", 0.1) + b"\xab\0" + b"Bo\0left!" + b"\xff" + b"\1\xff" + b"a\0b\0" + b"tail")
    assert rig.read("g.sav/fields") == (
        "mood = glad\nalive = yes\nrest = 3\nspeed = 0.1\nkey = ab 00\nname = Bo\nodd = hex:ff\n"
        "scores = 1 -1\nwords.1 = a\nwords.2 = b\n"
    )
    hints = (game.dir / "format.bin").read_bytes()
    rig.write("g.sav/fields", "mood = 2\nalive = no\nname = Bob\nwords.2 = longer\nspeed = -2\n")
    game.holds(b"\2\3" + struct.pack("<f", -2) + b"\xab\0Bob\0eft!\xff\1\xffa\0longer\0tail")
    assert (game.dir / "format.bin").read_bytes() == hints
    game.refuses("fields", "name = far too long\n", "8")
    game.refuses("fields", "mood = glod\n", "glad")


def test_a_switch_needs_the_keys_that_appear(rig):
    game = Game(rig, """
seq:
  - {id: tag, type: u1}
  - {id: body, type: {switch-on: tag, cases: {1: coin, 2: note}}}
types:
  coin: {seq: [{id: worth, type: u2}]}
  note: {seq: [{id: text, type: strz}]}
""", b"\1\5\0")
    rig.sh("echo 'tag = 2' > g.sav/fields", status=None)
    assert "text" in rig.check(status=1)
    assert game.file.read_bytes() == b"\1\5\0"
    rig.sh("echo 'text = hi' > g.sav/body", status=None)
    game.holds(b"\2hi\0")


def test_a_size_that_cannot_be_derived(rig):
    game = Game(rig, """
seq:
  - {id: side, type: u1}
  - {id: tiles, size: side * side}
""", b"\2abcd")
    game.sh("printf wxyz > tiles.bin")
    game.holds(b"\2wxyz")
    game.sh("printf 123456789 > tiles.bin", status=None)
    assert "side * side" in rig.check(status=1)
    game.sh("echo 'side = 3' > fields")
    game.holds(b"\003123456789")


SHARED = """
seq:
  - {id: count, type: u1}
  - {id: ages, type: u1, repeat: expr, repeat-expr: count}
  - {id: sizes, type: u1, repeat: expr, repeat-expr: count}
  - {id: sum, type: u1, -savefs-checksum: {kind: sum, from: 0, to: _io.pos}}
"""


@pytest.mark.parametrize(
    "text, reason",
    [
        ("count = 2", '"count" is worked out from the rest of the file'),
        ("sum = 2", '"sum" is worked out from the rest of the file'),
        ("size = 2", 'unknown key "size"; did you mean "sizes"?'),
        ("sizes = 3 4", 'sizes: 2 elements need count = 2, but "ages" needs 1'),
    ],
)
def test_a_refusal_explains_what_is_derived(rig, text, reason):
    Game(rig, SHARED, b"\1\2\3\6").refuses("fields", text + "\n", reason)


def test_lists_that_share_a_count_change_together(rig):
    game = Game(rig, """
seq:
  - {id: count, type: u1}
  - {id: names, type: name, repeat: expr, repeat-expr: count}
  - {id: ages, type: age, repeat: expr, repeat-expr: count}
types:
  name: {seq: [{id: name, type: strz}]}
  age: {seq: [{id: age, type: u1}]}
""", b"\1a\0\7")
    game.sh("echo 'name = b' > names/002", status=None)
    assert "names/002" in rig.check(status=1)
    game.sh("echo 'age = 9' > ages/002")
    game.holds(b"\2a\0b\0\7\x09")
    game.sh("rm names/001 ages/001")
    game.holds(b"\1b\0\x09")


def test_a_refused_redirection_does_not_leave_a_raw_file_empty(rooms):
    rooms.sh("head -c 70000 /dev/zero > ../big; cat ../big > rooms/001/art.bin", status=1)
    assert rooms.file.read_bytes() == b"\2" + FIRST + SECOND + CORNERS


GIT = "git init -qb one; git config user.name t; git config user.email t@example.org; git add .; git commit -qm 1"


def test_git_removes_an_element_that_holds_an_empty_list(rooms):
    rooms.rig.sh(f"{GIT}; git rm -rq g.sav/rooms/002")
    rooms.holds(b"\1" + FIRST + CORNERS)


@pytest.mark.parametrize("name", ["a.ksy", "z.ksy"])
@pytest.mark.parametrize("change", ["s/id: rooms,/id: halls,/", "s/id: light, type: u1/id: light, type: b8le/; s/id: x, type: u1/id: x, type: s1/"])
def test_git_switches_the_description_before_or_after_the_records(rig, name, change):
    content = b"\2" + FIRST + SECOND + b"\xff\2\3\4tail"
    game = Game(rig, ROOMS, content)
    rig.sh(f"mv game.ksy {name}; {GIT}; git switch -qc two; sed -i '{change}' {name}; savefs check .; git add -A; git commit -qm 2")
    for branch in ("one", "two", "one"):
        rig.sh(f"git switch -q {branch}")
        game.holds(content)
        assert rig.sh("git status --porcelain").stdout == ""


def test_saving_the_description_does_not_strand_a_new_element(rooms):
    rooms.sh("cp -r rooms/001 rooms/003; echo '# a remark' >> ../game.ksy")
    rooms.holds(b"\3" + FIRST + SECOND + FIRST + CORNERS)
