"""What people type gives the value that they meant, or a message."""

import pytest

from games import text_of

PLAYER = "save/players/1"


def test_numbers_from_a_spreadsheet_and_comments_after_them(fs):
    fs.sh(f"echo 'x = 75.0 # left' > map.hmb/items/001; echo 'cash = 1E+06' > {PLAYER}")
    fs.map.items[1]["x"], fs.save.players[0]["cash"] = "75", "1000000"
    fs.assert_files()
    assert fs.savefs("check", "--strict", "mnt").stdout == ""


@pytest.mark.parametrize("how", ["echo 'cash = {}' >", "sed -i 's/^cash.*/cash = {}/'"])
@pytest.mark.parametrize("number", ["1.000", "25.000"])
def test_a_point_that_may_group_thousands_is_refused(fs, how, number):
    assert fs.sh(f"{how.format(number)} {PLAYER}", status=None).returncode != 0
    assert f'"{number}" is ambiguous' in fs.savefs("check", "mnt", status=None).stdout
    fs.assert_files()


def test_a_stored_tree_that_has_such_a_number_still_packs_and_checks_out(fs):
    fs.savefs("unpack", "src/save", "tree")
    (fs.home / "tree/players/1").write_text(text_of(fs.save.players[0] | {"cash": "1.000"}))
    assert "tree/players/1:7: warning: cash" in fs.savefs("pack", "tree", "packed").stderr
    fs.sh(f"cp -r ../tree copy; sed -i 's/^location.*/location = 3/' copy/players/1")
    assert "copy/players/1:7: warning: cash" in fs.check()
    fs.save.players[0]["cash"] = "1"
    assert (fs.home / "packed").read_bytes() == fs.save.to_bytes()
    fs.save.players[0]["location"] = "3"
    assert (fs.src / "copy").read_bytes() == fs.save.to_bytes()


def test_a_hash_in_text_is_part_of_it_and_check_warns_only_if_it_was_typed(fs):
    fs.write(PLAYER, "name = Ann  # checked\n")
    fs.save.players[0]["name"] = "Ann  # checked"
    fs.assert_files()
    fs.remount()
    assert f"{PLAYER}:1: warning: name: " in fs.check()
    (fs.home / "copy").write_bytes(fs.save.to_bytes())
    assert fs.savefs("check", "--strict", "copy").stdout == ""
    fs.write(PLAYER, 'name = "Ann  # checked"\n')
    assert fs.check() == ""
