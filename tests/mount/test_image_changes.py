"""A disk image is a whole disk. hfs_audit.py and hfsutils check every result."""

import errno
import itertools
import os
import random
import re
import shutil
import struct

import pytest

import hfs_audit
from faults import FAULTY, KILL, faults
from harness import RELEASE, SAVEFS, SEED, SOAK, fails_with
from images import RESOURCES, SAVE, WRAPPINGS, audit, make_volume, partitioned, with_hfs

GAME = "Games/My Game"


@pytest.fixture
def disk(rig):
    return make_volume(rig)


def listed_by_hfsutils(rig, disk):
    """The number of the files and folders that it finds."""
    lines = with_hfs(rig, shutil.copy(disk, rig.home / "copy"), "hls -aRil").splitlines()
    return sum(line.split()[0].isdigit() for line in lines if line.strip())


def without_ids(files):
    return {path: file and file._replace(id=0) for path, file in files.items()}


@pytest.mark.parametrize("copy", ["cp -r", "cp -a", "rsync -r"])
def test_a_copy_of_a_save_is_one_file_with_its_type(rig, disk, copy):
    before = audit(disk)
    rig.mount(source=disk).sh(f"{copy} '{GAME}/' Copy")
    after = audit(disk)
    made = after.pop("Copy")
    assert after == before and (made.type, made.creator, made.data) == (b"KNKF", b"WILD", rig.save.to_bytes())
    assert rig.check() == ""


def test_what_is_copied_in_gets_its_type(rig, disk):
    (rig.home / "friend.cnfg").write_bytes(b"Mine\r1\r")
    rig.mount(source=disk).sh("cp ../src/save Theirs; cat ../src/save > Piped; cp ../friend.cnfg .; cp ../other Other; cp Stack Twin")
    files = audit(disk)
    assert [files[name].type for name in ("Theirs", "Piped", "friend.cnfg", "Other")] == [b"KNKF", b"KNKF", b"CNFG", b"????"]
    assert files["Twin"]._replace(id=0, finder_info=0) == files["Stack"]._replace(id=0, finder_info=0)


@pytest.mark.parametrize(
    "script",
    [
        "savefs check --fix .",
        f"echo 'finder_type = KNKF' >> '{GAME}/format'",
        f"echo 'format: finder_type = KNKF' | savefs apply '{GAME}' | grep -q KNKF",
        f"python3 -c 'import os; os.setxattr(\"{GAME}\", \"user.hfs.type\", b\"KNKF\")'",
    ],
)
def test_a_finder_type_can_be_set(rig, disk, script):
    before = audit(disk)
    with_hfs(rig, disk, f"hattrib -t TEXT '{SAVE}'")
    assert 'Finder type is "TEXT"' in rig.mount(source=disk).check()
    assert os.getxattr(rig.mnt / GAME, "user.hfs.type") == b"TEXT"
    rig.sh(script)
    assert audit(disk) == before and rig.check() == ""


def test_a_bad_finder_type_is_refused(rig, disk):
    before = disk.read_bytes()
    with fails_with(errno.EBADMSG):
        rig.mount(source=disk).write(f"{GAME}/format", "finder_type = SAVED\n")
    with fails_with(errno.EINVAL):
        os.setxattr(rig.mnt / "Stack", "user.hfs.creator", b"ab")
    with fails_with(errno.EOPNOTSUPP):
        os.setxattr(rig.mnt / "Stack", "user.mine", b"ab")
    assert disk.read_bytes() == before and "four characters" in rig.savefs("check", "mnt", status=None).stdout


@pytest.mark.parametrize(
    "script",
    ["echo new > Stack", "sed -i s/cards/new/ Stack; echo >> Stack", "mv Stack Stack~; echo new > Stack; rm Stack~", "rm Stack; echo new > Stack"],
)
def test_a_replaced_file_keeps_its_type_and_resources(rig, disk, script):
    before = audit(disk)
    rig.mount(source=disk).sh(script)
    assert without_ids(audit(disk)) == without_ids(before | {"Stack": before["Stack"]._replace(data=b"new\n")})


def test_undo_brings_back_a_removed_file_whole(rig, disk):
    before = audit(disk)
    rig.mount(source=disk).sh(f"rm -r Stack '{GAME}'")
    assert set(before) - set(audit(disk)) == {"Stack", GAME}
    rig.sh(f"savefs restore Stack; savefs restore '{GAME}'")
    assert without_ids(audit(disk)) == without_ids(before)


def test_a_checkout_of_a_rename_keeps_types_and_resources(rig, disk):
    before = audit(disk)
    (rig.home / ".gitconfig").write_text("[user]\nname = T\nemail = t@example.org\n")
    rig.mount(source=disk).sh(
        f"""git init -qb main; git add -A; git commit -qm a; git switch -qc side
        git mv Stack Games; cp -r '{GAME}' New; git rm -rq Board; git add -A; git commit -qm b; git switch -q main"""
    )
    assert without_ids(audit(disk)) == without_ids(before)


def test_renames_keep_ids(rig, disk):
    before = audit(disk)
    rig.mount(source=disk).sh("mkdir -p a/b; mv Games a/b/Spiele; mv Stack a/STACK; mv a/STACK a/stack; mv map.hmb a:map.hmb; chmod a-w a/stack")
    names = {"Stack": "a/stack", "map.hmb": "a:map.hmb"}
    wanted = {names.get(path, path.replace("Games", "a/b/Spiele")): file for path, file in before.items()} | {"a": None, "a/b": None}
    wanted["a/stack"] = wanted["a/stack"]._replace(flags=1)
    assert audit(disk) == wanted and listed_by_hfsutils(rig, disk) == len(wanted)


@pytest.mark.parametrize(
    "script, message",
    [
        ("echo > " + "n" * 32, "File name too long"),
        ("echo > 地図", "Invalid or incomplete"),
        ("echo > STACK", "File exists"),
        ("ln -s Stack link", "not permitted"),
        ("ln Stack link", "not permitted"),
        ("mkfifo pipe", "not permitted"),
        ("echo > .resources/Stack/ICON/name", "Invalid argument"),
        ("cp ../huge .", "No space left"),
        ("cp -p ../huge Stack", "No space left"),
        ("cp ../huge .resources/Stack/ICON/128", "No space left"),
    ],
)
def test_what_the_mac_cannot_have_changes_nothing(rig, disk, script, message):
    (rig.home / "huge").write_bytes(b"h" * 900000)
    before = disk.read_bytes()
    assert message in rig.mount(source=disk).sh(script, status=1).stderr
    assert disk.read_bytes() == before and rig.read("Stack") == "cards"
    assert sorted(os.listdir(rig.mnt)) == ["Board", "Games", "Stack", "map.hmb"]


def test_resources(rig, disk):
    before = audit(disk)
    rig.mount(source=disk)
    assert ".resources" not in os.listdir(rig.mnt) and sorted(os.listdir(rig.mnt / ".resources/Stack/ICON")) == ["-3", "128"]
    assert (rig.mnt / ".resources/Stack/snd /9000").read_bytes() == b"beep" and ".resources" not in os.listdir(rig.mnt)
    rig.sh(
        """cd .resources/Stack; mkdir PICT; cp ../../../other PICT/1000; echo hat > ICON/128; rm ICON/-3; mv 'snd /9000' 'snd /9001'
        cd ../../Games; mkdir -p '.resources/My Game/STR '; echo s > '.resources/My Game/STR /1'"""
    )
    after = audit(disk)
    assert hfs_audit.resources(after["Stack"].rsrc) == {
        (b"ICON", 128): (b"Hat", 0x20, b"hat\n"),
        (b"snd ", 9001): RESOURCES[b"snd ", 9000],
        (b"PICT", 1000): (None, 0, (rig.home / "other").read_bytes()),
    }
    assert hfs_audit.resources(after[GAME].rsrc) == {(b"STR ", 1): (None, 0, b"s\n")}
    rig.sh("mv Stack Games/Moved; test -s Games/.resources/Moved/PICT/1000; rm -r 'Games/.resources/My Game/STR '")
    assert audit(disk)[GAME] == before[GAME] and audit(disk)["Games/Moved"] == after["Stack"]


@pytest.mark.parametrize("wrapping", ["raw", "disk_copy"])
def test_the_catalog_grows(rig, disk, wrapping):
    count = 500 if wrapping == "raw" else 60
    before, shape = audit(disk), hfs_audit.catalog_shape(disk.read_bytes())
    disk.write_bytes(WRAPPINGS[wrapping][0](disk.read_bytes()))
    rig.mount(source=disk, program=RELEASE if count > 99 else SAVEFS).sh(f"mkdir Many; for n in $(seq {count}); do printf $n > Many/$n; done")
    files, grown = audit(disk), hfs_audit.catalog_shape(hfs_audit.volumes(disk.read_bytes())[0])
    assert all(files[f"Many/{n}"].data == b"%d" % n for n in range(1, count + 1)) and grown[0] > shape[0] and grown[2] > shape[2]
    assert wrapping != "raw" or listed_by_hfsutils(rig, disk) == len(files)
    rig.sh("rm -r Many")
    assert audit(disk) == before


def test_hfsutils_finds_names_of_every_character(rig, disk):
    names = sorted({bytes([byte]).decode("mac_roman").lower() for byte in range(33, 256) if chr(byte) not in "/:\x7f\xbd\xca\xd9\xf5"})
    rig.mount(source=disk)
    for number, name in enumerate(names):
        (rig.mnt / f"x{name}{number}").touch()
    rig.unmount()
    audit(disk)
    patterns = [re.sub(rb"[*?[{\\]", rb"\\\g<0>", f":x{name}{number}".encode("mac_roman")) for number, name in enumerate(names)]
    rig.run("bash", "-ec", 'hmount volume; hdel "$@"; humount', "-", *patterns)
    assert not any(path.startswith("x") for path in audit(disk))


def fill_but(rig, disk, holes):
    """Leaves so many free blocks, each by itself."""
    with_hfs(rig, disk, f"echo > one; for n in $(seq {2 * holes}); do hcopy -r one :f$n; done; hcopy -r one :filler")
    free = struct.unpack_from(">H", disk.read_bytes(), 1024 + 34)[0]
    (rig.home / "filler").write_bytes(bytes((free + 1) * 512))
    with_hfs(rig, disk, f"hcopy -r filler :filler; for n in $(seq 1 2 {2 * holes}); do hdel :f$n; done")


@pytest.mark.parametrize("holes, blocks, fits", [(0, 1, True), (0, 2, False), (2, 4, False), (6, 3, True), (14, 14, True)])
def test_a_full_or_fragmented_volume(rig, disk, holes, blocks, fits):
    fill_but(rig, disk, holes)
    before, files = disk.read_bytes(), audit(disk)
    rig.save.players[0]["unused"] = "y" * (512 * blocks - 500)
    done = rig.mount(source=disk).sh(f"echo 'unused = {rig.save.players[0]['unused']}' | tee '{GAME}/players/1'", status=int(not fits))
    if not fits:
        assert disk.read_bytes() == before and "No space left" in done.stderr and "volume is full" in rig.check(status=1)
        return
    assert audit(disk) == files | {GAME: files[GAME]._replace(data=rig.save.to_bytes())}
    with_hfs(rig, shutil.copy(disk, rig.home / "copy"), f"hcopy -r '{SAVE}' fork")
    assert (rig.home / "fork").read_bytes() == rig.save.to_bytes()
    rig.sh("rm filler; echo 'unused = x' > 'Games/My Game/players/1'")
    assert len(audit(disk)[GAME].data) < 512


def test_every_partition(rig, disk):
    first = disk.read_bytes()
    disk.write_bytes(partitioned(first, first))
    rig.mount(source=disk).sh(f"echo cash=1 > 'Partition 2/{GAME}/players/1'; mv 'Partition 2/Stack' 'Partition 2/Games'")
    rig.save.players[0]["cash"] = "1"
    second = hfs_audit.audit(disk.read_bytes())[1]
    assert hfs_audit.volumes(disk.read_bytes())[0] == first and second[GAME].data == rig.save.to_bytes() and "Games/Stack" in second
    rig.sh("mv 'Partition 2/Games/Stack' Moved")
    assert audit(disk)["Moved"].rsrc == second["Games/Stack"].rsrc


def test_random_changes_agree_with_a_folder(rig, disk):
    chance, model = random.Random(SEED), rig.home / "model"
    model.mkdir()
    before = audit(disk)
    rig.mount(source=disk).sh("mkdir top")
    for step in range(3000 if SOAK else 150):
        first, second = ("/".join(chance.choices("abc", k=chance.randint(1, 3))) for _ in range(2))
        content = chance.randbytes(chance.choice([0, 1, 600, 9000]))
        change = chance.choice([
            lambda top: (top / first).write_bytes(content), lambda top: (top / first).mkdir(), lambda top: (top / first).rename(top / second),
            lambda top: (top / first).unlink(), lambda top: (top / first).rmdir(), lambda top: os.truncate(top / first, len(content)),
        ])
        outcomes = []
        for top in (model, rig.mnt / "top"):
            try:
                change(top)
                outcomes.append(0)
            except OSError as error:
                outcomes.append(error.errno)
        wanted = {f"top/{path.relative_to(model)}": path.read_bytes() if path.is_file() else None for path in model.rglob("*")}
        rig.sh("sync top") if step % 50 == 0 else os.statvfs(rig.mnt)
        files = audit(disk)
        assert outcomes[0] == outcomes[1] and {path: files[path] for path in before} == before
        assert {path: file and file.data for path, file in files.items() if path.startswith("top/")} == wanted, step


CHANGES = {
    "edit": f"echo 'unused = {'long' * 400}' | tee '{GAME}/players/1'",
    "copy": "cp ../src/save Copy",
    "replace": "cp ../other Stack",
    "rename": "mv Games Spiele",
    "remove": "rm Stack",
    "type": "echo 'finder_type = TEXT' | tee -a Board/format",
    "resource": "cp ../other .resources/Stack/ICON/7",
}


@pytest.mark.parametrize("code", [errno.EIO, KILL])
@pytest.mark.parametrize("change", CHANGES)
def test_each_write_and_sync_fails_in_turn(rig, disk, change, code):
    original, before = disk.read_bytes(), audit(disk)
    rig.mount(source=disk).sh(CHANGES[change])
    rig.unmount()
    wanted = audit(disk)
    for nth in itertools.count(1):
        disk.write_bytes(original)
        shutil.rmtree(rig.home / ".savefs-in-volume")
        with faults(rig) as fault:
            rig.mount(program=FAULTY, source=disk)
            fault.arm(nth, code, "/volume")
            told = rig.sh(CHANGES[change], status=None).returncode != 0
            hit = fault.disarm()
            rig.kill()
        after = audit(disk, leaks_allowed=True)
        assert after == wanted or (told and after == before), (nth, hit)
        assert listed_by_hfsutils(rig, disk) == len(after)
        if not hit:
            break
    assert nth > 3 and wanted != before
