"""Real git with `savefs git-setup`: records in a mount, and game files in their source."""

import re
import struct

import pytest

import rooms
from games import item

EDIT = "e() { printf '%s\\n' \"${@:2}\" | savefs apply \"$1\" > /dev/null; }; "


class Repo:
    def __init__(self, rig, place):
        self.rig, self.top = rig, rig.home / place
        (rig.home / ".gitconfig").write_text("[user]\nname = T\nemail = t@example.org\n[init]\ndefaultBranch = main\n")
        rooms.lay_out(rig.src)
        if place == "mnt":
            rig.mount()
        self.sh("git init -q; savefs git-setup; seq 9 > README; printf '\\0a' > art; git add -A; git commit -qm base")

    def sh(self, script, status=0):
        return self.rig.run("bash", "-ec", EDIT + script, cwd=self.top, status=status)

    def merge(self, ours, theirs, status=0):
        commit = "git add -A; git commit -qnm change"
        self.sh(f"git switch -qc side; {theirs}; {commit}; git switch -q main; {ours}; {commit}")
        return self.sh("git merge -q --no-edit side", status=status).stderr


@pytest.fixture(params=["mnt", "src"])
def repo(rig, request):
    return Repo(rig, request.param)


@pytest.fixture
def records(rig):
    return Repo(rig, "mnt")


@pytest.fixture
def files(rig):
    return Repo(rig, "src")


def test_neighbouring_keys_merge_and_squares_as_a_set(rig, repo):
    repo.merge(
        "e . 'map.hmb/items/001: x = 1' 'save/squares/01: owner = 4' 'g.sav/corners/001: x = 7'; sed -i s/1/a/ README",
        "e . 'map.hmb/items/001: y = 2' 'save/squares/03: owner = 4' 'save/squares/38: owner = 0'"
        " 'g.sav/corners/001: y = 8'; sed -i s/9/z/ README",
    )
    rig.map.items[1] = item(1, 1, 2)
    rig.save.players[3]["squares"] = "40 1 3"
    for number, owner in ((1, "4"), (3, "4"), (38, "0")):
        rig.save.squares[number - 1]["owner"] = owner
    rig.assert_files()
    assert (rig.src / "g.sav").read_bytes() == b"\2" + rooms.FIRST + rooms.SECOND + b"\7\x08\3\4"
    assert (rig.src / "README").read_text().split() == list("a2345678z")
    assert repo.sh("git status --porcelain").stdout == ""


def test_other_files_conflict_as_usual(rig, repo):
    repo.merge("sed -i s/5/a=1/ README; printf b >> art", "sed -i s/5/b=1/ README; printf c >> art", status=1)
    assert "<<<<<<< HEAD\na=1\n=======\nb=1\n>>>>>>> side\n" in (rig.src / "README").read_text()
    assert (rig.src / "art").read_bytes() == b"\0ab"


def test_a_record_gets_markers_around_the_key_in_conflict(rig, records):
    records.merge("e map.hmb 'items/001: x = 1'", "e map.hmb 'items/001: x = 2' 'items/001: y = 3'", status=1)
    assert rig.read("map.hmb/items/001") == "type = 1\n<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> theirs\ny = 3\n"
    assert "items/001" in records.sh("git add -A; git commit -qm unresolved", status=1).stderr


def test_the_advice_keeps_both_new_records(rig, records):
    said = records.merge("cp map.hmb/items/{001,013}", "cp map.hmb/items/{005,013}", status=1)
    records.sh(re.search("free number: (.*)", said)[1] + "; git commit -qm both")
    rig.map.items |= {13: rig.map.items[1], 14: rig.map.items[5]}
    rig.assert_files()


def test_game_files_merge_after_aligning_their_lists(rig, files):
    new = "'items/020: type = 9' 'items/020: y = 9' 'items/020: x = %d'"
    files.merge(f"e map.hmb 'items/002: removed' {new % 1}", f"e map.hmb 'items/005: x = 6' 'items/007: removed' {new % 2}")
    del rig.map.items[2], rig.map.items[7]
    rig.map.items |= {5: item(3, 6, 60), 13: item(9, 1, 9), 14: item(9, 2, 9)}
    rig.assert_files()


def test_a_game_file_in_conflict_is_valid_and_has_our_values(rig, files):
    said = files.merge(
        "e map.hmb 'items/001: x = 1' 'items/004: removed'",
        "e map.hmb 'items/001: x = 2' 'items/004: y = 151' 'map: time = 5'",
        status=1,
    )
    assert 'conflict in map.hmb/items/001: x: ours is "1", and theirs is "2"' in said
    assert "conflict in map.hmb/items/004: we have removed it" in said
    rig.map.items[1]["x"], rig.map.header["time"] = "1", "5"
    del rig.map.items[4]
    rig.assert_files()


def test_a_damaged_side_is_never_merged_as_text(rig, files):
    said = files.merge("e save 'players/1: cash = 1'", "printf KNKF > save", status=1)
    rig.save.players[0]["cash"] = "1"
    assert "not all three versions load" in said
    rig.assert_files()


def test_diffs_never_abort(rig, files):
    files.sh("e . 'save/players/1: cash = 1' 'g.sav/corners/001: x = 7'; echo more >> README; printf b >> art")
    (rig.src / "map.hmb").write_bytes(struct.pack("<i", 60))
    diff = files.sh("git diff").stdout
    for line in ("+players/1: cash = 1\n", "+corners/001: x = 7\n", "+more\n", "Binary files a/art and b/art differ", "+4 bytes, SHA-256 "):
        assert line in diff


def test_the_hook_checks_what_is_staged(rig):
    rig.savefs("unpack", "src", "tree")
    repo = Repo(rig, "tree")
    said = repo.sh("echo 'x = far' >> map.hmb/items/001; git add -A; git show HEAD:map.hmb/items/001 > map.hmb/items/001; git commit -m bad", status=1)
    assert "map.hmb/items/001:4: x: " in said.stderr
    repo.sh("echo 10 >> README; git add -A; echo 'x = far' >> map.hmb/items/001; git commit -m good")


def test_set_up_twice_and_beside_a_hook(rig, files):
    before = files.sh("cat .git/config .git/info/attributes .git/hooks/*pre-commit").stdout
    assert files.sh("savefs git-setup > /dev/null; cat .git/config .git/info/attributes .git/hooks/*pre-commit").stdout == before
    said = files.sh("echo 'exit 0' > .git/hooks/pre-commit; savefs git-setup").stdout
    assert "left alone" in said and (rig.src / ".git/hooks/pre-commit").read_text() == "exit 0\n"
    assert "git init" in rig.savefs("git-setup", status=1).stderr


@pytest.mark.parametrize("order", [1, -1])
def test_changes_follow_a_player_whom_the_other_side_has_moved_up(rig, files, order):
    files.merge(*["e save 'players/1: removed'", "e save 'players/3: in_jail = yes' 'squares/01: owner = 3'"][::order])
    fields = rig.savefs("cat", "src/save").stdout
    for line in ("2: name = Andrés", "2: in_jail = yes", "3: in_jail = no", "2: squares = 12 22 24 25 36 1", "squares/01: owner = 2"):
        assert f"{line}\n" in fields


def test_a_change_never_lands_on_another_player(repo):
    said = repo.merge("e save 'players/2: removed'", "e save 'players/2: owes = 5'", status=1)
    assert "conflict in save/players/2: " in said
    assert "owes = 5" not in repo.rig.savefs("cat", "src/save").stdout


def test_a_square_that_both_sides_sold_is_in_our_list_alone(rig, files):
    files.merge("e save 'squares/01: owner = 4'", "e save 'squares/01: owner = 3'", status=1)
    rig.save.squares[0]["owner"], rig.save.players[3]["squares"] = "4", "38 40 1"
    rig.assert_files()


def test_an_item_that_may_be_either_of_two_is_a_conflict(files):
    said = files.merge("e map.hmb 'items/011: removed' 'items/012: x = 200'", "e map.hmb 'items/011: y = 5'", status=1)
    assert "conflict in map.hmb/items/011" in said


def test_the_digest_in_a_diff_covers_all_of_a_huge_file(rig):
    with (rig.home / "huge").open("wb") as file:
        file.seek(65 << 20)
        file.write(b"end")
    digest = rig.run("sha256sum", "huge").stdout[:16]
    assert rig.savefs("cat", "--for-git", "huge").stdout == f"{(65 << 20) + 3} bytes, SHA-256 {digest}\n"


@pytest.mark.parametrize("ending", ["\n", "\r"])
def test_a_lone_cr_ends_a_line_in_a_merge_too(rig, ending):
    for name, (a, b) in {"base": (1, 2), "ours": (1, 5), "theirs": (9, 2)}.items():
        (rig.home / name).write_bytes(f"a = {a}{ending}b = {b}\n# note\n".encode())
    rig.savefs("merge", "base", "ours", "theirs")
    assert (rig.home / "ours").read_bytes() == b"a = 9\nb = 5\n# note\n"
