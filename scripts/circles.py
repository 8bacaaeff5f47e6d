"""circles.py BUILD: fails if a file uses a folder that it should know nothing of, or if files call
one another in a circle. It goes by the includes of the sources, and by the symbols of the objects
in the Meson directory BUILD. Run it in the project's root."""

import graphlib
import json
import re
import subprocess
import sys
from pathlib import Path

# Each folder may use only itself and those before it. A file belongs to the innermost of these
# that it lies in.
LAYERS = [
    "formats/base",
    "formats/model",
    "formats/edit",
    "formats/merge",
    "formats/print",
    "formats/views",
    "formats/layers",
    "formats/layers/codecs",
    "formats/layers/mac",
    "formats/layers/console",
    "formats/layers/stack",
    "formats/trees/values",
    "formats/trees/syntaxes",
    "formats/trees/records",
    "formats/trees",
    "formats/cards",
    "formats/ksy/model",
    "formats/ksy/eval",
    "formats/ksy/load",
    "formats/ksy/read",
    "formats/ksy/write",
    "formats/ksy",
    "formats/learn/evidence",
    "formats/learn/keys",
    "formats/learn/checksums",
    "formats/learn/output",
    "formats/learn",
    "formats/games/builtin",
    "formats/games/knockoffaly",
    "formats/games/goldminer",
    "formats/games/goldminer/infer",
    "formats/games/descriptions",
    "formats/detect",
    "fs/os",
    "fs/state",
    "fs/source/container/kinds",
    "fs/source/container/zip",
    "fs/source/container/hfs",
    "fs/source/container",
    "fs/source",
    "fs/game",
    "fs/tree/core",
    "fs/tree/game",
    "fs/tree/source",
    "fs/tree",
    "fs/commands",
    "fs/fuse",
    "fs/cli",
]

# The files of these folders may refer to one another in a circle. Kaitai's types nest, so its
# reader and its writer recurse; and a game's tables name the functions that use them.
RECURSIVE = [
    "formats/ksy/read",
    "formats/ksy/write",
    "formats/games/knockoffaly",
    "formats/games/goldminer",
]

# These declare what a folder and those within it do together, so any of them may include these.
INTERFACES = {"fs/tree/tree.h": "fs/tree/", "fs/tree/inspect.h": "fs/tree/"}

# Only the folder around these may use them.
PRIVATE = ["fs/source/container"]

TOPS = sorted({layer.split("/")[0] for layer in LAYERS})

Uses = dict[str, dict[str, str]]  # from a file to each file that it uses, with one of the symbols


def layer_of(file: str) -> str | None:
    return next((str(folder) for folder in Path(file).parents if str(folder) in LAYERS), None)


def objects_of(sources: set[str], build: Path) -> dict[str, Path]:
    by_path = {Path(source).resolve(): source for source in sources}
    return {
        by_path[path]: build / entry["output"]
        for entry in json.loads((build / "compile_commands.json").read_text())
        if (path := (build / entry["file"]).resolve()) in by_path
    }


def symbols(path: Path, flag: str) -> list[str]:
    command = ["nm", "--extern-only", "--format=just-symbols", flag, str(path)]
    return subprocess.check_output(command, text=True).split()


def calls_between(objects: dict[str, Path]) -> Uses:
    homes = {
        symbol: file for file, path in objects.items() for symbol in symbols(path, "--defined-only")
    }
    return {
        file: {homes[name]: name for name in symbols(path, "--undefined-only") if name in homes}
        for file, path in objects.items()
    }


def includes_between(sources: set[str]) -> Uses:
    return {
        file: {
            header: "the declarations"
            for header in re.findall(r'^#include ["<](.*)[">]', Path(file).read_text(), re.M)
            if header in sources and not (header in INTERFACES and file.startswith(INTERFACES[header]))
        }
        for file in sorted(sources)
    }


def uses_of_later_layers(uses: Uses) -> list[str]:
    def rank(file: str) -> int:
        return LAYERS.index(layer_of(file) or "")

    return [
        f"{file} uses {symbol} of {other}, which is in a later layer"
        for file, others in uses.items()
        for other, symbol in others.items()
        if rank(other) > rank(file)
    ]


def uses_of_private_folders(calls: Uses) -> list[str]:
    return [
        f"{file} uses {symbol} of {other}, which is only for {Path(folder).parent}"
        for folder in PRIVATE
        for file, others in calls.items()
        for other, symbol in others.items()
        if Path(other).is_relative_to(folder) and not Path(file).is_relative_to(Path(folder).parent)
    ]


def circles(calls: Uses) -> list[str]:
    checked = {file: others for file, others in calls.items() if layer_of(file) not in RECURSIVE}
    try:
        graphlib.TopologicalSorter(checked).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1][::-1]
        steps = [f"{a} uses {calls[a][b]} of {b}" for a, b in zip(circle, circle[1:])]
        return ["a circle of calls:\n    " + "\n    ".join(steps)]
    return []


def complaints(build: Path) -> list[str]:
    sources = {str(path) for top in TOPS for path in Path(top).rglob("*.[ch]")}
    if strays := sorted(file for file in sources if not layer_of(file)):
        return [f"{file} is in no layer" for file in strays]
    calls = calls_between(objects_of(sources, build))
    if not calls:
        return ["no objects were found"]
    includes = includes_between(sources)
    upwards = uses_of_later_layers(calls) + uses_of_later_layers(includes)
    return upwards + uses_of_private_folders(calls) + circles(calls)


def main() -> int:
    found = complaints(Path(sys.argv[1]))
    for complaint in found:
        print(complaint, file=sys.stderr)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
