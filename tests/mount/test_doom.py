"""Freedoom, edited through a mount and played by dsda-doom."""

import re
import shutil
import struct

from harness import RELEASE
from wads import FREEDOOM, lumps_of, wad_of

DEMO = bytes([109, 2, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0]) + bytes(1600) + b"\x80"


def monsters(rig):
    (rig.home / "demo.lmp").write_bytes(DEMO)
    rig.env |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    words = ["-iwad", FREEDOOM, "-file", "src/level.wad", "-fastdemo", "demo.lmp"]
    engine = shutil.which("dsda-doom", path="/usr/games") or "/usr/games/prboom-plus"
    rig.run(engine, *words, "-nodraw", "-nosound", "-levelstat", status=None)
    report = rig.home / "levelstat.txt"
    count = int(re.search(r"K: *\d+/(\d+)", report.read_text())[1])
    report.unlink()
    return count


def test_the_game_counts_monsters_that_were_added_with_cp(rig):
    lumps = lumps_of(FREEDOOM.read_bytes())[:11]
    (rig.src / "level.wad").write_bytes(wad_of(lumps))
    rig.mount("formats=doom", program=RELEASE)
    assert rig.read("level.wad/lumps/002/fields") == "name = THINGS\n"
    # With that, the level ends by itself.
    sectors = bytearray(lumps[8][1])
    for at in range(22, len(sectors), 26):
        sectors[at : at + 2] = b"\x0b\0"
    rig.sh("sed -i 's/^special = .*/special = 11/' level.wad/lumps/009/sectors/*")
    before = monsters(rig)

    rig.remount("formats=doom")
    rig.sh(
        """cd level.wad/lumps/002/things; sed 's/^type.*/type = imp/; s/^flags.*/flags = 7/' 001 > 901
        cp 901 902; cp 901 903"""
    )
    assert monsters(rig) == before + 3
    imp = lumps[1][1][:6] + struct.pack("<hh", 3001, 7)
    lumps[1], lumps[8] = (lumps[1][0], lumps[1][1] + 3 * imp), (lumps[8][0], sectors)
    assert (rig.src / "level.wad").read_bytes() == wad_of(lumps)


def test_an_edit_of_the_whole_game_changes_only_its_field(rig):
    shutil.copy(FREEDOOM, rig.src / "game.wad")
    original = FREEDOOM.read_bytes()
    rig.mount("formats=doom", program=RELEASE).write("game.wad/lumps/002/things/002", "angle = 4660\n")
    at = struct.unpack_from("<i", original, struct.unpack_from("<i", original, 8)[0] + 16)[0] + 14
    assert (rig.src / "game.wad").read_bytes() == original[:at] + b"\x34\x12" + original[at + 2 :]

    (rig.mnt / "game.wad/lumps/002/things/001").unlink()
    (rig.mnt / "game.wad/lumps/002/things/002").unlink()
    edited, lumps = (rig.src / "game.wad").read_bytes(), lumps_of(original)
    lumps[1] = (lumps[1][0], lumps[1][1][20:])
    table = 16 * len(lumps)
    assert lumps_of(edited) == lumps and edited[12:-table] == original[32:-table]
