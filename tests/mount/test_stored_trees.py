"""What releases have made of the shipped descriptions: trees, git repositories and states.

Each archive has a folder for each description. It holds three versions of a constructed file, a tree of each, and a
repository with a tag for each. `src` is a source whose history leads from `first` to `edited`."""

import shutil

import pytest

from harness import ROOT, eventually, snapshot

FILES = {"chips": "set.dat", "doom": "map.wad", "pokemon_red": "red.sav", "zelda3": "link.srm"}
VERSIONS = ("first", "edited", "played")
ARCHIVES = ("trees1.1", "trees1.2")


@pytest.fixture(params=[(archive, kind) for archive in ARCHIVES for kind in FILES], ids="-".join)
def stored(rig, request):
    archive, kind = request.param
    rig.run("tar", "xf", ROOT / f"tests/stored/{archive}.tar.gz", f"./{kind}")
    shutil.rmtree(rig.src)
    return rig.home / kind, f"formats={kind}", rig.src / FILES[kind]


def test_trees_pack_and_check_out_into_an_empty_mount(rig, stored):
    folder, option, file = stored
    for version in VERSIONS:
        rig.savefs("pack", "-o", option, folder / f"{version}.tree", version)
        assert (rig.home / version).read_bytes() == (folder / version).read_bytes()
    rig.src.mkdir()
    rig.mount(option).sh(f"git clone -q -b main {folder}/repository.bundle .")
    eventually(file.exists)
    for version in ("played", "first", "edited", "played", "edited", "first"):
        assert rig.sh(f"git switch -qd {version}; git status --porcelain").stdout == ""
        assert file.read_bytes() == (folder / version).read_bytes()
    rig.check()


def test_a_state_opens_and_commits_check_out_over_its_game(rig, stored):
    folder, option, file = stored
    shutil.copytree(folder / "src", rig.src)
    rig.mount(option)
    names = [{path.relative_to(top) for path in top.rglob("0*")} for top in (rig.mnt / file.name, folder / "edited.tree")]
    assert names[0] == names[1]
    rig.savefs("pack", "-o", option, rig.mnt / file.name, "packed")
    assert (rig.home / "packed").read_bytes() == (folder / "edited").read_bytes()
    rig.sh(f"savefs restore --original {file.name}")
    assert file.read_bytes() == (folder / "first").read_bytes()
    rig.sh(f"git init -q; git fetch -q --tags {folder}/repository.bundle; git reset -q first")
    for version in ("played", "edited", "first"):
        rig.sh(f"git checkout -qf {version}")
        assert file.read_bytes() == (folder / version).read_bytes()
    rig.check()


def test_a_slot_of_release_1_1_is_copied_only_once_it_has_its_bytes(rig):
    rig.run("tar", "xf", ROOT / "tests/stored/trees1.1.tar.gz", "./zelda3")
    shutil.rmtree(rig.src)
    rig.src.mkdir()
    rig.mount("formats=zelda3").sh("git clone -q -b first ~/zelda3/repository.bundle .")
    eventually((rig.src / "link.srm").exists)
    rig.sh("cd link.srm/slots; cp 001 002", status=1)
    assert "mount again" in rig.check(status=1)
    rig.sh("savefs revert .")
    rig.remount("formats=zelda3")
    rig.sh("cd link.srm/slots; cp 001 002")
    first = (rig.home / "zelda3/first").read_bytes()
    assert (rig.src / "link.srm").read_bytes() == first[:0x500] * 2 + first[0xA00:]


def test_the_trees_of_the_library_pack(rig):
    """The archive has a constructed save of each layout of each console's game, and a WAD whose sides have a gap."""
    rig.run("tar", "xf", ROOT / "tests/stored/library1.tar.xz")
    rig.savefs("pack", "trees", "packed")
    assert snapshot(rig.home / "packed") == snapshot(rig.home / "saves")


def test_the_trees_of_learned_games_pack(rig):
    """They have the seeds of relative checksums, and layers of consoles that a description declares."""
    rig.run("tar", "xf", ROOT / "tests/stored/learned1.tar.gz")
    rig.savefs("pack", "trees", "packed")
    assert snapshot(rig.home / "packed") == snapshot(rig.home / "saves")


def test_a_repository_of_1_1_goes_on_after_the_steps_of_the_changelog(rig):
    rig.run("rm", "-r", "src")
    rig.run("tar", "xf", ROOT / "tests/stored/git1.1.tar.gz", "--no-same-owner")
    stored = {name: (rig.src / name).read_bytes() for name in ("map7.hmb", "rainy-sunday", "z.srm")}
    (rig.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n")
    rig.mount()
    rig.sh("savefs git-setup; git commit -qam Upgrade; git tag upgraded; git merge -q --no-edit side")
    assert rig.sh("git status --short; savefs check .").stdout == ""
    assert rig.read("map7.hmb/items/001") == "type = 1\nx = 5\ny = 6\n"
    assert "\nrupees = 77\n" in rig.read("z.srm/slots/001") and not (rig.mnt / "map7.hmb/items/003").exists()
    for commit in ("upgraded", "upgraded~"):
        rig.sh(f"git switch -q --detach {commit}")
        assert {name: (rig.src / name).read_bytes() for name in stored} == stored
