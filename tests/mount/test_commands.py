"""The commands that need no mount."""

import os
import random
import xml.etree.ElementTree as xml

import pytest

from games import random_map, text_of
from harness import SAVEFS, SEED, snapshot
from library.samples import SAMPLES

COMMANDS = "mount unmount check revert log restore unpack pack cat draw help".split()


def test_unpack_gives_the_mounts_tree_and_pack_the_same_bytes(rig):
    rng = random.Random(SEED)
    (rig.src / "sub/empty").mkdir(parents=True)
    (rig.src / "sub/link").symlink_to("../save")
    (rig.src / ".git").mkdir()
    for number in range(60):
        damaged = bytearray(rng.choice([rig.save.to_bytes(), rig.map.to_bytes()]))
        damaged[rng.randrange(len(damaged))] = rng.choice(b'0 ,-.x"\x8e\n')
        (rig.src / f"sub/{number}.hmb").write_bytes(damaged)
    rig.mount().sh("rm map.hmb/items/001")
    rig.savefs("unpack", "src", "tree")
    assert snapshot(rig.home / "tree") == snapshot(rig.mnt)
    assert sorted(os.listdir(rig.home / "tree")) == ["map.hmb", "save", "sub"]
    rig.savefs("pack", "tree", "packed")
    assert snapshot(rig.home / "packed") == snapshot(rig.src)
    assert (rig.home / "packed/sub/empty").is_dir()


def test_one_file_unpacks_to_its_directory_and_back(rig):
    rig.savefs("unpack", "src/map.hmb", "level")
    assert (rig.home / "level/items/001").read_text() == text_of(rig.map.items[1])
    assert rig.savefs("check", "level").stdout == ""
    rig.savefs("pack", "level", "again.hmb")
    assert (rig.home / "again.hmb").read_bytes() == rig.map.to_bytes()


def test_a_wrong_tree_is_reported_by_path_and_line_and_nothing_is_written(rig):
    rig.savefs("unpack", "src", "tree")
    script = """cd tree; sed -i 's/^cash.*/cash = lots/' save/players/2; rm save/squares/07
        sed -i /^y/d map.hmb/items/003"""
    rig.run("bash", "-ec", script)
    expected = (
        'tree/map.hmb/items/003:1: a new record needs every key; this one lacks "y"\n'
        "tree/save: not yet a Knockoffaly save: it lacks squares/07\n"
        'tree/save/players/2:7: cash: expected a number, found "lots"\n'
    )
    assert rig.savefs("pack", "tree", "out", status=1).stderr == expected
    assert rig.savefs("check", "tree", status=1).stdout == expected
    assert not (rig.home / "out").exists()


def test_neither_overwrites_without_force(rig):
    rig.savefs("unpack", "src", "tree")
    (rig.home / "tree/map.hmb/items/013").write_text("type = 1\nx = 2\ny = 3\n")
    (rig.src / "map.hmb").chmod(0o600)
    for command in (("pack", "tree", "src"), ("unpack", "src", "tree")):
        assert "--force" in rig.savefs(*command, status=1).stderr
    rig.assert_files()
    original = rig.map.to_bytes()
    rig.savefs("pack", "--force", "tree", "src")
    rig.map.items[13] = {"type": "1", "x": "2", "y": "3"}
    rig.assert_files()
    assert (rig.src / "map.hmb").stat().st_mode == 0o100600
    (rig.src / "map.hmb").write_bytes(original)
    rig.savefs("unpack", "--force", "src", "tree")
    assert not (rig.home / "tree/map.hmb/items/013").exists()


def test_long_work_shows_progress_on_a_terminal_only(rig):
    (rig.src / "map.hmb").write_bytes(random_map(random.Random(1), 30000).to_bytes())
    shown = rig.run("script", "-qec", f"{SAVEFS} unpack src tree", "/dev/null").stdout
    assert " files" in shown
    assert all(": warning: " in line for line in rig.savefs("pack", "tree", "out").stderr.splitlines())


def test_warnings_fail_only_a_strict_check(rig):
    rig.map.items[2] = dict(rig.map.items[1])
    rig.map.items[3]["x"] = "900"
    (rig.src / "map.hmb").write_bytes(rig.map.to_bytes())
    (rig.src / "other.png").touch()
    report = rig.savefs("check", "src/map.hmb", "src/save").stdout
    assert rig.savefs("check", "--strict", "src", status=1).stdout == report
    assert report.splitlines() == [
        'src/map.hmb/map:2: warning: background: "canyon.png" is not beside the map, though other pictures are',
        "src/map.hmb/items/002:2: warning: x: items/001 is at the same point, (70, 210)",
        "src/map.hmb/items/003:2: warning: x: (900, 165) is off the screen of 480 by 320, either way up",
    ]


@pytest.mark.parametrize("where", ["mnt", "src/save", "tree"])
def test_fix_rebuilds_the_players_lists(rig, where):
    rig.save.squares[1]["owner"] = "4"
    (rig.src / "save").write_bytes(rig.save.to_bytes())
    rig.savefs("unpack", "src", "tree")
    if where == "mnt":
        rig.mount()
    assert "fixed" in rig.savefs("check", "--fix", "--strict", where).stdout
    if where == "tree":
        rig.savefs("pack", "--force", "tree", "src")
    rig.save.players[0]["squares"] = "4 6 16 26"
    rig.save.players[3]["squares"] = "38 40 2"
    rig.assert_files()


def test_cat_prints_every_field(rig):
    lines = rig.savefs("cat", "src/save").stdout.splitlines()
    assert [line for line in lines if not line.startswith("format")] == [
        f"{path}: {line}"
        for path, one in rig.save.records().items()
        for line in text_of(one).splitlines()
    ]
    (rig.home / "notes").write_text("hello")
    assert "not a game file" in rig.savefs("cat", "notes", status=1).stderr
    assert "No such file" in rig.savefs("cat", "nothing", status=1).stderr


def test_users_text_stays_text_in_pictures_and_on_terminals(rig):
    rig.save.players[0]["name"] = "</text><b>&\x1b[2J"
    (rig.src / "<i>\x1b").write_bytes(rig.save.to_bytes("\n", "utf-8"))
    for command in ("cat", "check", "draw"):
        output = rig.savefs(command, "src/<i>\x1b").stdout
        assert "\\x1b" in output and "\x1b" not in output
    assert "</text><b>&\\x1b[2J" in list(xml.fromstring(output).itertext())


def test_a_maps_picture_has_its_origin_at_the_lower_right(rig):
    svg = rig.savefs("draw", "src/map.hmb").stdout
    labels = {one.text: one for one in xml.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")}
    assert {f"{number:03}" for number in rig.map.items} <= set(labels)
    near, far = labels["005"], labels["002"]  # (45, 60) and (395, 220)
    assert int(near.get("x")) - int(far.get("x")) == 2 * 350
    assert int(near.get("y")) - int(far.get("y")) == 2 * 160
    (rig.home / "map.svg").write_text(svg)
    rig.run("rsvg-convert", "-o", "map.png", "map.svg")


def test_help_finds_a_game_by_its_name_or_by_words_of_its_title(rig):
    by_name = rig.savefs("help", "chrono_trigger").stdout
    assert by_name == rig.savefs("help", "Chrono", "trigger").stdout
    assert "Tried on" in by_name and "\n  silver_points " in by_name
    assert "\n  mortgaged " in rig.savefs("help", "knockoffaly").stdout
    assert rig.savefs("help", "final", "fantasy", "vi").stdout.startswith("final_fantasy_6: ")
    several = rig.savefs("help", "pokemon").stdout
    assert "pokemon_gold" in several and "pokemon_red" in several and "Tried on" not in several
    one_key = rig.savefs("help", "zelda3", "rupees").stdout
    assert one_key.count("rupees") == 1 and "at most 999" in one_key
    assert "no game, record or key" in rig.savefs("help", "zelda3", "cash", status=2).stderr


def test_help_covers_every_command_and_key(rig):
    overview = rig.savefs("help").stdout
    for command in COMMANDS:
        assert f"savefs {command} " in overview
        assert f"savefs {command} " in rig.savefs(command, "--help").stdout
    keys = rig.savefs("help", "players").stdout
    assert all(f"\n  {key} " in keys for key in rig.save.players[0]) and "from 0 to 40" in keys
    assert "savefs describe" in rig.savefs("help", "nothing", status=2).stderr
    assert rig.savefs("--version").stdout.startswith("savefs 2.")


@pytest.mark.parametrize(
    "destination", ["keep/", "keep/.", "nowhere/../keep", "dangling", "pipe", "new/"]
)
def test_no_spelling_of_a_destination_overwrites_or_replaces_what_is_no_file(rig, destination):
    rig.savefs("unpack", "src/save", "tree")
    rig.run("sh", "-ec", "echo precious > keep; ln -s nothing dangling; mkfifo pipe")
    before = snapshot(rig.home)
    force = [] if "keep" in destination else ["--force"]
    assert destination in rig.savefs("pack", *force, "tree", destination, status=1).stderr
    assert snapshot(rig.home) == before and (rig.home / "pipe").is_fifo()


def test_a_part_of_an_unpacked_game_stands_for_the_game(rig):
    rig.savefs("unpack", "src/save", "tree")
    assert rig.savefs("check", "tree/players/1", "tree/game").stdout == ""
    (rig.home / "tree/fate/1").write_text("position = x\norder = 1\n")
    assert rig.savefs("check", "tree/fate", status=1).stdout.startswith("tree/fate/1:1: ")
    assert rig.savefs("check", ".", cwd=rig.home / "tree/fate", status=1).stdout.startswith(
        "../fate/1:1: "
    )


def test_a_guess_is_not_silently_ignored_for_a_mounted_path(fs):
    assert (
        "options of its mount"
        in fs.savefs("cat", "-o", "item_order=xyt", "mnt/map.hmb", status=2).stderr
    )


def test_an_empty_console_save_is_told_from_other_files(rig):
    (rig.home / "empty.srm").write_bytes(bytes(0x2000))
    assert "once a game is saved in it" in rig.savefs("check", "empty.srm", status=1).stdout


def test_one_key_of_a_slot_that_is_not_in_use_is_told_so(rig):
    (rig.home / "a.srm").write_bytes(bytes(SAMPLES["chrono_trigger"][0].data))
    (rig.home / "edit").write_text("slots/003/fields: gold = 100\n")
    assert "no such record yet" in rig.savefs("apply", "a.srm", "edit", status=1).stderr
