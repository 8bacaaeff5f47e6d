"""What the history keeps of files that pass through, and how much."""

import re
import shutil

import pytest

from harness import pass_a_step


def kept_bytes(rig):
    return sum(path.stat().st_size for path in (rig.src / ".savefs").rglob(".savefs-step-*"))


@pytest.mark.parametrize(
    "script",
    [
        "echo other > ../new; cp ../new picture",
        "truncate -s 0 picture",
        "sed -i s/precious/other/ picture",
        "vim -u NONE -N --cmd 'set backup backupcopy=no' -es -c 's/precious/other/' -c wq picture",
    ],
)
def test_a_file_that_is_written_over_can_be_restored_under_its_name(rig, script):
    (rig.src / "picture").write_text("precious\n")
    rig.mount().sh(script)
    assert rig.read("picture") != "precious\n"
    rig.savefs("restore", "mnt/picture")
    assert rig.read("picture") == "precious\n"


def test_a_history_follows_its_file_through_names_that_are_no_games(fs):
    fs.write("map.hmb/items/001", "x = 5\n")
    for old, new in (("hmb", "off"), ("off", "old"), ("old", "hmb")):
        fs.sh(f"until test -{'d' if old == 'hmb' else 'f'} map.{old}; do sleep 0.02; done")
        fs.sh(f"mv map.{old} map.{new}")
    pass_a_step()
    assert "x = 5 (was 70)" in fs.savefs("log", "mnt/map.hmb").stdout


def test_the_budget_drops_plain_files_first_and_never_a_games_original(rig):
    for number in range(5):
        (rig.src / f"p{number}").write_bytes(bytes([number]) * 3000)
    (rig.src / "large").write_bytes(bytes(6000))
    rig.mount("history=10K")
    for value in range(6):
        rig.sh(f"echo 'cash = {value}' > save/players/1; savefs log save")
    rig.sh("rm p? large")
    assert 5000 < kept_bytes(rig) <= 10240 + 3 * len(rig.save.to_bytes())
    assert len(re.findall("^step", rig.savefs("log", "mnt/save").stdout, re.M)) == 7
    assert "large: not kept in the history: it is too large" in rig.log()
    rig.remount("history=0")
    rig.sh("echo 'cash = 9' > save/players/1; savefs restore save")
    assert "cash = 5\n" in rig.read("save/players/1")
    rig.savefs("restore", "mnt/save", "--original")
    rig.assert_files()


def test_forget_frees_the_history_and_leaves_the_files_and_drafts(rig):
    (rig.src / "d").mkdir()
    (rig.src / "d/movie").write_bytes(bytes(50000))
    rig.mount().sh("rm d/movie map.hmb/items/002; echo 'cash = x' > save/players/1 || true")
    assert rig.savefs("forget", "mnt/d").stdout.startswith("forgot 2 steps, 48.8")
    assert "items/002: removed" in rig.savefs("log", "mnt/map.hmb").stdout
    assert "no history" in rig.savefs("forget", "mnt/nothing", status=1).stderr
    assert "name its game file" in rig.savefs("forget", "mnt/save/game", status=1).stderr
    rig.unmount()
    rig.savefs("forget", "src")
    assert kept_bytes(rig) == 0
    assert rig.mount().read("save/players/1") == "cash = x\n"
    assert not (rig.mnt / "map.hmb/items/002").exists()


def test_histories_that_a_sync_has_merged_are_one_and_conflict_copies_are_ignored(rig):
    def edit(source, cash):
        rig.mount(source=source).write("save/players/1", f"cash = {cash}\n")
        rig.unmount()

    other = rig.home / "other"
    edit(rig.src, 1)
    shutil.copytree(rig.src, other)
    edit(rig.src, 2)
    edit(other, 3)
    shutil.copytree(other, rig.src, dirs_exist_ok=True)
    for step in list(rig.src.glob(".savefs/files/save/.savefs-step-*")):
        shutil.copy(step, f"{step} (conflicted copy 2026-01-01)")
        shutil.copy(step, f"{step}.sync-conflict-20260101-120000-ABCDEFG")
    log = rig.savefs("log", "src/save").stdout
    assert re.findall(r"^step (\d+)", log, re.M) == ["3", "2", "1", "0"] and "no longer" not in log
    found = set()
    for step in "0123":
        rig.savefs("restore", "src/save", step)
        found.add(re.search(r"1: cash = (\d+)", rig.savefs("cat", "src/save").stdout)[1])
    assert found == {"1240", "1", "2", "3"}
