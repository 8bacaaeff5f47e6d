"""With allow_other, each user can do what the source lets them, and what they make is theirs."""

import itertools
import json
import os
import stat
from pathlib import Path

import pytest

from harness import eventually

pytestmark = pytest.mark.root
ANN, BEN, TEAM = 1234, 1235, 1300
USERS = {ANN: [TEAM], BEN: []}

OWNERS = [(ANN, ANN), (BEN, TEAM), (0, TEAM), (0, 0)]
MODES = [0o600, 0o640, 0o660, 0o644, 0o666, 0o444, 0o604, 0o066]
LISTS = ["", f"u:{BEN}:rw", f"u:{ANN}:-", f"g:{TEAM}:rw,m::r"]
FOLDERS = [(0o755, ""), (0o1777, ""), (0o2770, ""), (0o700, f"u:{BEN}:rwx"), (0o711, "")]
TABLE = [(*case, FOLDERS[0]) for case in itertools.product(OWNERS, MODES, LISTS)] + [
    (owner, 0o664, "", folder) for owner in OWNERS for folder in FOLDERS[1:]
]


def as_user(rig, user, *command, cwd=None, **more):
    return rig.run(*command, cwd=cwd or rig.mnt, user=user, group=user, extra_groups=USERS[user], **more)


def set_rights(rig, paths, owner, mode, access_list):
    for path in paths:
        os.chown(path, *owner)
        path.chmod(mode)
    if access_list:
        rig.run("setfacl", "-m", access_list, *paths)


@pytest.mark.parametrize("user", USERS)
def test_the_mount_allows_what_the_source_does(rig, user):
    for number, (owner, mode, access_list, folder_rights) in enumerate(TABLE):
        folder = rig.src / str(number)
        folder.mkdir()
        (folder / "map.hmb").write_bytes(rig.map.to_bytes())
        (folder / "plain").write_text("plain")
        set_rights(rig, list(folder.iterdir()), owner, mode, access_list)
        set_rights(rig, [folder], (0, TEAM), *folder_rights)
    rig.run("cp", "-a", "src", "native")
    rig.mount("allow_other")
    script = Path(__file__).with_name("attempts.py").read_text()
    folders = [str(number) for number in range(len(TABLE))]
    native, mounted = (
        json.loads(as_user(rig, user, "/usr/bin/python3", "-c", script, how, *folders, cwd=cwd).stdout)
        for how, cwd in (("source", rig.home / "native"), ("mount", rig.mnt))
    )
    for folder, case in zip(folders, TABLE):
        assert mounted[folder] == native[folder], case
        [game] = (rig.src / folder).glob("*.hmb")
        assert (game.read_bytes() != rig.map.to_bytes()) == native[folder]["write"], case
    for attempt in native["0"]:
        assert len({bool(one[attempt]) for one in native.values()}) == 2, attempt
    rights = [rig.run("sh", "-c", "getfacl -n */*.hmb", cwd=rig.home / top).stdout for top in ("src", "native")]
    assert rights[0] == rights[1]


@pytest.fixture
def anns(rig):
    rig.run("chown", "-R", f"{ANN}:{ANN}", "src")
    return rig.mount("allow_other")


def test_what_a_user_makes_is_theirs_and_never_runs_as_another(anns):
    script = """echo text > map.hmb/s; chmod 6755 map.hmb/s; mv map.hmb/s from-scratch
        mv map.hmb/items/001 from-record; mkdir d; ln -s d link; mkfifo pipe; cp -r map.hmb copy.hmb"""
    as_user(anns, ANN, "sh", "-ec", script)
    eventually((anns.src / "copy.hmb").is_file)
    as_user(anns, ANN, "sh", "-ec", "echo 'x = 5' | tee copy.hmb/items/002")
    for path in anns.src.glob("[a-z]*"):
        assert path.lstat()[stat.ST_UID : stat.ST_GID + 1] == (ANN, ANN), path
        assert not path.lstat().st_mode & (stat.S_ISUID | stat.S_ISGID), path


def test_a_member_of_the_group_can_use_sed_and_vim_and_the_file_stays_its_owners(rig):
    set_rights(rig, [rig.src / "map.hmb"], (BEN, TEAM), 0o660, "")
    script = """sed -i 's/^x.*/x = 9/' map.hmb/items/001; grep 'x = 9' map.hmb/items/001
        vim -u NONE -N -i NONE -es -c '%s/^y.*/y = 8/' -c wq map.hmb/items/001"""
    as_user(rig.mount("allow_other"), ANN, "sh", "-ec", script)
    rig.map.items[1] |= {"x": "9", "y": "8"}
    rig.assert_files()
    status = (rig.src / "map.hmb").stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (BEN, TEAM, 0o660)


def test_no_one_opens_a_game_to_others_through_a_record(anns):
    (anns.src / "save").chmod(0o600)
    eventually(lambda: (anns.mnt / "save/game").stat().st_mode & 0o777 == 0o600)
    as_user(anns, ANN, "chmod", "-R", "a+rwX", "save")
    as_user(anns, BEN, "cat", "save/game", status=1)
    assert (anns.src / "save").stat().st_mode & 0o777 == 0o600


def test_a_file_that_a_user_cannot_read_cannot_be_read_by_making_it_a_record(anns):
    (anns.src / "secret").write_text("type = 1\nx = 4711\ny = 1\n")
    (anns.src / "secret").chmod(0o600)
    as_user(anns, ANN, "mv", "secret", "map.hmb/items/020", status=1)
    as_user(anns, ANN, "mv", "secret", "map.hmb/notes")
    as_user(anns, ANN, "cat", "map.hmb/notes", status=1)
    anns.assert_files()


def test_the_history_and_the_commands_are_for_the_daemons_user(anns):
    as_user(anns, ANN, "sh", "-c", "echo 'cash = 1' > save/players/1")
    for path in (".problems", ".savefs-control"):
        as_user(anns, BEN, "cat", path, status=1)


def test_a_change_of_the_access_list_counts_at_once(anns):
    as_user(anns, BEN, "cat", "save/game")
    anns.run("setfacl", "-m", f"u:{BEN}:-", "src/save")
    eventually(lambda: as_user(anns, BEN, "cat", "save/game", status=None).returncode == 1)


def test_a_folder_that_was_swapped_unnoticed_is_not_entered_on_the_old_ones_rights(rig):
    (rig.src / "d").mkdir()
    as_user(rig.mount("allow_other"), BEN, "stat", "d", "d/.")
    # A mount raises no event.
    rig.attach(rig.src / "d", "mount", "-t", "tmpfs", "-o", "mode=700", "none")
    (rig.src / "d/secret").write_text("secret")
    as_user(rig, BEN, "cat", "d/secret", status=1)
