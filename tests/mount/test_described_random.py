"""Random descriptions and files: the round trip is exact, and an edit changes nothing else."""

import itertools
import random
import re
import shutil

import pytest

from harness import SEED, SOAK, snapshot
from layouts import Elements, Layout, Raw

LAYOUTS = 150 if SOAK else 12
EDITS = 8
# A number that was used before may still have hints.
UNUSED_NUMBERS = itertools.count(100)


def occurrence(whole, cell):
    same = [other for other in whole.walk() if other.piece is cell.piece]
    return next(i for i, other in enumerate(same) if other is cell), len(same)


def edit_key(game, whole, cell):
    pattern = re.compile(rf"^((?:\w+\.)*{cell.piece.id}) =.*$", re.M)
    records = [path for path in sorted(game.rglob("*")) if path.is_file() and path.suffix != ".bin"]
    found = [(path, match) for path in records if (match := pattern.search(path.read_text()))]
    index, count = occurrence(whole, cell)
    assert len(found) == count
    path, match = found[index]
    cell.value = cell.piece.value()
    line = f"{match[1]} = {cell.piece.text(cell.value)}"
    path.write_text(match.string[: match.start()] + line + match.string[match.end() :])
    return path


def edit_raw(game, whole, cell):
    path = sorted(game.rglob(f"{cell.piece.id}.bin"))[occurrence(whole, cell)[0]]
    assert path.read_bytes() == cell.value
    cell.value = cell.piece.value()
    path.write_bytes(cell.value)
    return path


def edit_list(rig, game, whole, cell, chance):
    directory = sorted(game.rglob(cell.piece.id))[occurrence(whole, cell)[0]]
    elements = sorted(directory.iterdir())
    assert len(elements) == len(cell.value)
    if not elements:
        return directory
    index = chance.randrange(len(elements))
    if chance.random() < 0.5:
        rig.run("rm", "-r", elements[index])
        del cell.value[index]
    else:
        rig.run("cp", "-r", elements[index], directory / str(next(UNUSED_NUMBERS)))
        cell.value.append(cell.value[index].copy())
    assert rig.savefs("check", game).stdout == ""
    return directory


def edit_once(rig, game, whole, chance):
    cells = [cell for cell in whole.walk() if cell.piece.editable or isinstance(cell.piece, Elements)]
    cell = chance.choice(cells)
    before = snapshot(game)
    if isinstance(cell.piece, Elements):
        edited = edit_list(rig, game, whole, cell, chance)
    else:
        edited = (edit_raw if type(cell.piece) is Raw else edit_key)(game, whole, cell)
    after = snapshot(game)
    changed = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
    assert all((game / path).is_relative_to(edited) for path in changed)


@pytest.mark.parametrize("batch", range(4))
def test_random_layouts(rig, batch):
    files = {}
    for number in range(LAYOUTS):
        layout = Layout(random.Random(f"{SEED} {batch} {number}"))
        files[f"g{number}.sav"] = whole = layout.root.make()
        (rig.src / f"g{number}.ksy").write_text(layout.description(f"g{number}"))
        (rig.src / f"g{number}.sav").write_bytes(whole.encode())
    rig.savefs("unpack", rig.src, "unpacked")
    assert all((rig.home / "unpacked" / name).is_dir() for name in files)
    rig.savefs("pack", "unpacked", "packed")
    assert snapshot(rig.home / "packed") == snapshot(rig.src)

    rig.mount()
    assert snapshot(rig.mnt) == snapshot(rig.home / "unpacked")
    for name, whole in files.items():
        chance = random.Random(f"{SEED} {batch} {name}")
        for _ in range(EDITS):
            edit_once(rig, rig.mnt / name, whole, chance)
            assert (rig.src / name).read_bytes() == whole.encode(), name

    shutil.rmtree(rig.home / "packed")
    rig.savefs("pack", rig.mnt, "packed")
    assert snapshot(rig.home / "packed") == snapshot(rig.src)
    hints = {path: text for path, text in snapshot(rig.mnt).items() if "/format" in path}
    rig.remount()
    assert hints.items() <= snapshot(rig.mnt).items()
