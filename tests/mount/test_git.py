"""Real git in a real mount. After each command the game files' bytes are compared, and the status
must be clean."""

import copy
import os
import random

import pytest

from games import binhex, item, macbinary, player, random_map, text_of
from harness import SEED, snapshot


class Repo:
    def __init__(self, fs):
        self.fs = fs
        (fs.home / ".gitconfig").write_text(
            "[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main\n"
        )

    def git(self, line, status=0):
        return self.fs.sh(f"git {line}", status=status).stdout

    def commit(self):
        self.git("add -A && git commit -qm change")
        return self.expect(snapshot(self.fs.src))

    def expect(self, files):
        assert snapshot(self.fs.src) == files
        assert self.git("status --porcelain") == ""
        self.fs.check()
        return files


def files_of(save, level, **others):
    return {"save": save.to_bytes(), "map.hmb": level.to_bytes(), **others}


@pytest.fixture(params=["inside", "outside"])
def repo(fs, request):
    """`main` has the samples. `side` has another player, fate set and game, and other items."""
    one = Repo(fs)
    if request.param == "outside":
        fs.env |= {"GIT_DIR": str(fs.home / "git"), "GIT_WORK_TREE": str(fs.mnt)}
    one.git("init -q")
    one.main = one.commit()
    one.git("switch -qc side")
    one.save, one.map = save, level = copy.deepcopy((fs.save, fs.map))
    save.players.append(player("Émile", squares=1))
    save.fate.append({"position": "1", "order": "1 2"})
    save.squares[0]["owner"] = save.game["current_player"] = save.players[0]["creditor"] = "5"
    level.items |= {30: item(1, 2, 3), 1: item(4, 5, 6)}
    del level.items[3]
    for name, model in (("save", save), ("map.hmb", level)):
        for path in sorted(model.records(), key=lambda path: path != "players/5"):
            fs.write(f"{name}/{path}", text_of(model.records()[path]))
    fs.sh("rm map.hmb/items/003; mkdir more; cp -r save more/copy; echo hello > more/notes")
    one.others = {"more/copy": save.to_bytes(), "more/notes": b"hello\n"}
    one.side = one.commit()
    assert one.side == files_of(save, level, **one.others)
    one.git("switch -q main")
    one.expect(files_of(fs.save, fs.map))
    return one


def test_switch_reset_and_remount(repo):
    repo.git("switch -q side")
    repo.expect(repo.side)
    repo.fs.remount()
    repo.expect(repo.side)
    repo.git("reset -q --hard main")
    repo.expect(repo.main)


def test_restore_and_stash(repo):
    repo.fs.sh("rm -r save; rm map.hmb/items/00[12]; echo 'x = bad' > map.hmb/items/004 || true")
    repo.git("restore .")
    repo.expect(repo.main)
    repo.git("restore --source side --staged --worktree .")
    assert snapshot(repo.fs.src) == repo.side
    repo.git("stash -q")
    repo.expect(repo.main)
    repo.git("stash pop -q")
    assert repo.commit() == repo.side


@pytest.mark.parametrize("command", ["merge -q --no-edit side", "rebase -q side"])
def test_a_clean_merge_or_rebase(repo, command):
    repo.fs.sh("echo 'cash = 9' > save/players/2; rm map.hmb/items/007")
    repo.commit()
    repo.git(command)
    repo.save.players[1]["cash"] = "9"
    del repo.map.items[7]
    repo.expect(files_of(repo.save, repo.map, **repo.others))


def test_a_conflict_costs_nothing_and_can_be_resolved(repo):
    fs = repo.fs
    fs.write("map.hmb/items/001", "x = 99\n")
    repo.commit()
    repo.git("merge side", status=1)
    repo.map.items[1] = fs.map.items[1] | {"x": "99"}
    assert snapshot(fs.src) == files_of(repo.save, repo.map, **repo.others)
    fs.remount()
    assert "<<<<<<<" in fs.read("map.hmb/items/001")
    assert "map.hmb/items/001:1: unresolved merge conflict" in fs.check(status=1)
    repo.git("checkout --theirs map.hmb/items/001")
    assert repo.commit() == repo.side


def test_apply_and_mv(repo):
    repo.git("diff --no-renames main side > ../patch && git apply --index ../patch")
    assert repo.commit() == repo.side
    repo.git("apply -R --index ../patch")
    assert repo.commit() == repo.main
    repo.git("mv map.hmb/items/001 map.hmb/items/050 && git mv save renamed")
    repo.fs.map.items[50] = repo.fs.map.items.pop(1)
    assert repo.commit() == {"renamed": repo.main["save"], "map.hmb": repo.fs.map.to_bytes()}
    repo.git("reset -q --hard main~")
    repo.expect(repo.main)


def test_a_clone_into_an_empty_mount(repo, rigs):
    other = rigs()
    for path in other.src.iterdir():
        path.unlink()
    clone = Repo(other.mount())
    clone.git(f"clone -q -b side {repo.fs.env.get('GIT_DIR', repo.fs.mnt)} .")
    clone.expect(repo.side)
    other.remount()
    clone.expect(repo.side)
    clone.git("gc -q && git fsck --strict && git switch -q main")
    clone.expect(repo.main)


def test_a_same_size_edit_is_noticed_and_is_a_one_line_diff(repo):
    fs = repo.fs
    fs.write("save/players/1", "cash = 1241\n")
    fs.map.items[2]["x"] = "396"
    fs.replace_outside("map.hmb", fs.map.to_bytes())
    fs.savefs("log", "mnt/map.hmb")  # which looks at the file at once
    assert repo.git("diff --numstat") == "1\t1\tmap.hmb/items/002\n1\t1\tsave/players/1\n"


def test_the_mounts_git_is_never_the_sources(rig):
    repo = Repo(rig)
    rig.run("git", "init", "-q", "src")
    rig.mount()
    assert sorted(os.listdir(rig.mnt)) == ["map.hmb", "save"]
    repo.git("init -q")
    repo.commit()
    rig.sh("cp ../src/save .git/save; cp -r map.hmb .git/")
    rig.remount()
    assert sorted(os.listdir(rig.mnt)) == [".git", "map.hmb", "save"]
    assert (rig.mnt / ".git/save").is_file() and (rig.src / ".savefs-git/map.hmb").is_dir()
    assert not (rig.src / ".git/index").exists()


def test_every_spelling_can_be_switched_to_from_every_other(fs):
    save, level = fs.save, fs.map
    clean = save.to_bytes()
    odd = clean.replace(b"\r5 2\r4 11", b"\r 5  2\r4 x 11").replace(b",33,", b",77,")
    foreign = clean.decode("mac_roman").replace("Iron", "鉄").replace("\r", "\n").encode()
    versions = [
        (clean, level.to_bytes()),
        (odd.replace(b",\r", b"\r")[:-1], level.to_bytes(">", "xyt")),
        (foreign, b"\1\2\3" + level.table()),
        (macbinary(odd, resource=b"fork"), b"60\nx.png\n0070\n" + level.table()),
        (binhex(save.to_bytes("\n", "latin-1")), random_map(random.Random(SEED), 3).to_bytes()),
    ]
    repo = Repo(fs)
    repo.git("init -q")
    for number, (one, two) in enumerate(versions):
        fs.unmount()
        (fs.src / "save").write_bytes(one)
        (fs.src / "map.hmb").write_bytes(two)
        fs.mount()
        repo.commit()
        repo.git(f"tag v{number}")
    for number in (0, 1, 2, 3, 4, 0, 2, 4, 1, 3, 0, 3, 1, 4, 2, 0, 4, 3, 2, 1, 0):
        repo.git(f"checkout -q v{number}")
        repo.expect(dict(zip(("save", "map.hmb"), versions[number])))


def test_cat_serves_as_a_textconv(rig):
    Repo(rig)
    script = """git init -q; echo '* diff=savefs' > .git/info/attributes
        git config diff.savefs.textconv 'savefs cat'; git add -A; git commit -qm one"""
    rig.run("bash", "-ec", script, cwd=rig.src)
    rig.mount().sh("echo 'x = 120' > map.hmb/items/001; echo 'cash = 5' > save/players/4")
    lines = rig.run("git", "diff", "-U0", cwd=rig.src).stdout.splitlines()
    assert [line for line in lines if line[0] in "+-" and line[1] not in "+-"] == [
        "-items/001: x = 70",
        "+items/001: x = 120",
        "-players/4: cash = 95",
        "+players/4: cash = 5",
    ]
    assert "savefs" not in rig.run("git", "status", "--porcelain", cwd=rig.src).stdout


def test_a_removal_and_two_odd_values_that_all_wait_for_each_other(rig):
    repo = Repo(rig)
    rig.save.squares[0] |= {"improvements": ""}
    first = rig.save.to_bytes()
    rig.save.squares[0] = {"owner": "5", "improvements": "0", "mortgaged": "no"}
    rig.save.players.append(player("Odd", jail_tries=-1))
    for content in (first, rig.save.to_bytes()):
        (rig.src / "save").write_bytes(content)
        rig.mount().sh("git init -q")
        repo.commit()
        rig.unmount()
    rig.mount().sh("git checkout -q HEAD~")
    repo.expect({"save": first, "map.hmb": rig.map.to_bytes()})
