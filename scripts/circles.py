"""circles.py BUILD: fails if files of fs/ refer to one another in a circle, or to a folder that
they should know nothing of. It goes by the symbols of the objects in the Meson directory BUILD."""

import graphlib
import json
import subprocess
import sys
from pathlib import Path

# Each folder may use only itself and those before it.
LAYERS = ["store", "game", "tree", "commands", "fuse", "cli"]

Uses = dict[str, dict[str, str]]  # from a file to each file that it uses, with one of the symbols


def objects_of_fs(build: Path) -> dict[str, Path]:
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        parts = Path(entry["file"]).parts
        if len(parts) >= 3 and parts[-3] == "fs":
            found["/".join(parts[-3:])] = build / entry["output"]
    return found


def symbols(path: Path, flag: str) -> list[str]:
    command = ["nm", "--extern-only", "--format=just-symbols", flag, str(path)]
    return subprocess.check_output(command, text=True).split()


def uses_between(objects: dict[str, Path]) -> Uses:
    homes = {
        symbol: file for file, path in objects.items() for symbol in symbols(path, "--defined-only")
    }
    return {
        file: {homes[name]: name for name in symbols(path, "--undefined-only") if name in homes}
        for file, path in objects.items()
    }


def complaints(uses: Uses) -> list[str]:
    def layer(file: str) -> int:
        return LAYERS.index(file.split("/")[1])

    found = [
        f"{file} uses {symbol} of {other}, which is in a later layer"
        for file, others in uses.items()
        for other, symbol in others.items()
        if layer(other) > layer(file)
    ]
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1][::-1]
        steps = [f"{a} uses {uses[a][b]} of {b}" for a, b in zip(circle, circle[1:])]
        found.append("a circle of calls:\n    " + "\n    ".join(steps))
    return found


def main() -> int:
    objects = objects_of_fs(Path(sys.argv[1]))
    found = complaints(uses_between(objects)) if objects else ["no objects of fs/ were found"]
    for complaint in found:
        print(complaint, file=sys.stderr)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
