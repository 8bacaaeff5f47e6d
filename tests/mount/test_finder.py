"""The Finder type goes where the save goes; and configuration files."""

import errno
import os

import pytest

from games import apple_file, binhex, finder_info, macbinary
from harness import fails_with, snapshot

SINGLE, DOUBLE = 0x51600, 0x51607
STYLES = {
    "beside": {"._{}": apple_file(DOUBLE, {9: finder_info(), 2: b"fork"})},
    "netatalk": {".AppleDouble/{}": apple_file(DOUBLE, {9: finder_info()})},
    "basilisk": {".finf/{}": finder_info(), ".rsrc/{}": b"fork"},
}


@pytest.fixture(params=STYLES)
def sidecars(request, rig):
    """Gives src/save some, and then those that a file of any path must have."""

    def of(path):
        folder, name = os.path.split(path)
        return {os.path.join(folder, place.format(name)): content for place, content in STYLES[request.param].items()}

    for path, content in of("save").items():
        (rig.src / path).parent.mkdir(exist_ok=True)
        (rig.src / path).write_bytes(content)
    os.setxattr(rig.src / "save", "user.mine", b"1")
    return of


def test_sidecars_follow_a_rename_a_removal_and_a_restore(rig, sidecars):
    rest = {"map.hmb": rig.map.to_bytes()}
    rig.mount().sh("ls -AR; mkdir old; mv save old/game")
    moved = rest | {"old/game": rig.save.to_bytes()} | sidecars("old/game")
    assert snapshot(rig.src) == moved and rig.check() == ""
    rig.sh("rm -r old/game")
    assert snapshot(rig.src) == rest
    rig.sh("savefs restore old/game")
    assert snapshot(rig.src) == moved and os.getxattr(rig.src / "old/game", "user.mine") == b"1"


@pytest.mark.parametrize("tracked", ["save", "."])
def test_they_outlast_a_git_switch(rig, sidecars, tracked):
    (rig.home / ".gitconfig").write_text("[user]\nname = T\nemail = t@example.org\n")
    before = snapshot(rig.src)
    rig.mount().sh(f"git init -qb main; git add map.hmb; git commit -qm a; git switch -qc side; git add {tracked}; git commit -qm b; git switch -q main")
    assert list(snapshot(rig.src)) == ["map.hmb"]
    rig.sh("git switch -q side; git diff --quiet")
    assert snapshot(rig.src) == before and os.getxattr(rig.src / "save", "user.mine") == b"1"


def test_a_copy_lacks_its_type_until_it_is_fixed(rig, sidecars):
    rig.mount().sh("cp -r save copy")
    assert rig.check().startswith("copy: warning: it has no sidecar")
    assert "fixed" in rig.sh("savefs check --strict --fix .").stdout
    path = next(iter(sidecars("copy")))
    assert (rig.src / path).read_bytes() == (finder_info() if "finf" in path else apple_file(DOUBLE, {9: finder_info()}))


def test_another_type_is_mended_in_place(rig, sidecars):
    before = snapshot(rig.src)
    path, content = next(iter(sidecars("save").items()))
    (rig.src / path).write_bytes(content.replace(b"KNKF", b"TEXT"))
    assert 'sidecar\'s Finder type is "TEXT"' in rig.savefs("check", "--strict", "src", status=1).stdout
    rig.savefs("check", "--strict", "--fix", "src/save")
    assert snapshot(rig.src) == before


def test_a_sidecar_is_never_a_game(rig):
    for path in (".finf/map.hmb", ".rsrc/map.hmb", ".AppleDouble/save", "._save"):
        (rig.src / "in" / path).parent.mkdir(exist_ok=True, parents=True)
        (rig.src / "in" / path).write_bytes((rig.src / path.split("/")[-1].removeprefix("._")).read_bytes())
    assert rig.mount().sh("find in -type f | wc -l").stdout == "4\n" and rig.check() == ""


def test_attributes_can_be_read_and_so_are_copied(rig):
    (rig.src / "notes").write_text("x")
    for name in ("save", "notes"):
        os.setxattr(rig.src / name, "user.org.netatalk.Metadata", b"KNKF")
    rig.mount().sh("cp -a save copy; cp -a notes more; rsync -aX save/ ~/out/; mv save ~/moved; mv ~/moved back")
    for path in ("src/copy", "src/more", "out", "src/back", "mnt/back"):
        assert os.listxattr(rig.home / path) == ["user.org.netatalk.Metadata"]
    with fails_with(errno.ENODATA):
        os.getxattr(rig.mnt / "back/game", "user.org.netatalk.Metadata")


def test_a_type_for_a_bare_save_is_dropped_with_a_note(fs):
    fs.sh("echo 'finder_type = KNKF' >> save/format")
    assert "save/format: note: finder_type: dropped" in fs.check()
    fs.assert_files()


def test_two_wrapped_saves_with_one_name(rig):
    (rig.src / "a.bin").write_bytes(macbinary(rig.save.to_bytes()))
    assert rig.mount().check() == ""
    rig.sh("cp -r a.bin b.bin")
    assert 'b.bin: warning: it has the same finder_name as "a.bin"' in rig.check()
    assert "a.bin" in rig.sh("savefs check b.bin").stdout
    rig.sh("sed -i 's/^finder_name.*/finder_name = b/' b.bin/format")
    assert rig.check() == ""


@pytest.mark.parametrize(
    "wrap",
    [
        lambda data: apple_file(SINGLE, {3: b"Caf\x8e", 9: finder_info(), 1: data}),
        lambda data: apple_file(SINGLE, {1: data, 8: b"dates" * 4, 2: b"fork", 9: finder_info(), 3: b"n" * 99}) + b"tail",
        lambda data: apple_file(SINGLE, {2: b"", 1: data}),
        lambda data: binhex(data).replace(b"converted with BinHex 4.0", b"converted; you knew that"),
        lambda data: binhex(data).split(b"4.0)\n")[1],
    ],
)
def test_more_wrappers(rig, wrap):
    (rig.src / "w").write_bytes(wrap(rig.save.to_bytes()))
    spelling = rig.mount().read("w/format")
    rig.sh("savefs unpack ../src/w ~/tree; savefs pack ~/tree ~/packed; cmp ~/packed ../src/w; echo 'cash = 1000000' > w/players/1")
    rig.save.players[0]["cash"] = "1000000"
    if "applesingle" in spelling:
        assert (rig.src / "w").read_bytes() == wrap(rig.save.to_bytes())
    rig.remount()
    assert "cash = 1000000" in rig.read("w/players/1") and rig.check() == ""


def test_wrapping_in_applesingle_and_debians_binhex(fs):
    fs.write("save/format", "wrapper = applesingle\n")
    assert (fs.src / "save").read_bytes() == apple_file(SINGLE, {3: b"save", 9: finder_info(), 1: fs.save.to_bytes()})
    (fs.home / "save.bin").write_bytes(macbinary(fs.save.to_bytes()))
    assert "wrapper = binhex" in fs.run("bash", "-ec", "binhex save.bin > save.hqx; savefs cat save.hqx").stdout


@pytest.mark.parametrize(
    "name, stored, text",
    [
        ("a.cnfg", lambda word: b"Caf\x8e\r" + word + b"\r", "Café\nGo\n"),
        ("a.CNFG", lambda word: "Café\r\n".encode("utf-8-sig") + word, "Café\nGo"),
        ("a.cnfg", lambda word: b"a\n\rb\r\n" + word, "a\r\nb\n\rGo"),
        ("typed", lambda word: word + b"\r", "Go\n"),
        ("wrapped", lambda word: macbinary(word + b"\r", kind=b"CNFG"), "Go\n"),
    ],
)
def test_a_configuration_is_a_text(rig, name, stored, text):
    (rig.src / name).write_bytes(stored(b"Go"))
    (rig.src / "._typed").write_bytes(apple_file(DOUBLE, {9: finder_info(b"CNFG")}))
    assert (rig.mount().mnt / name).is_file()
    rig.remount("formats=cnfg")
    assert sorted(os.listdir(rig.mnt / name)) == ["format", "text"] and (rig.mnt / name / "text").read_bytes() == text.encode()
    rig.sh(f"sed -i s/Go/Jail/ {name}/text; cp -r {name} ~/tree; savefs pack -o formats=cnfg ~/tree ~/packed")
    assert (rig.src / name).read_bytes() == (rig.home / "packed").read_bytes() == stored(b"Jail")


def test_a_configuration_takes_any_editors_text_that_the_mac_can_hold(rig):
    (rig.src / "a.cnfg").write_bytes(b"old\r")
    rig.mount("formats=cnfg").write("a.cnfg/text", "\ufeffCafe\u0301\r\nGo\n")
    assert rig.read("a.cnfg/text") == "Café\nGo\n"
    rig.sh("printf 'Go\\n☃\\n' | tee a.cnfg/text", status=1)
    assert 'a.cnfg/text:2: the encoding macroman has no "☃"' in rig.check(status=1)
    assert (rig.src / "a.cnfg").read_bytes() == b"Caf\x8e\rGo\r"
