"""The lint step that keeps fs/ free of circles."""

import json
import sys

import pytest

from harness import ROOT


@pytest.mark.parametrize(
    "calls, complaint",
    [
        ({"tree/a": "b", "tree/b": "c", "game/c": ""}, ""),
        ({"tree/a": "b", "tree/b": "c", "tree/c": "a"}, "fs/tree/b.c uses c of fs/tree/c.c"),
        ({"game/a": "b", "tree/b": ""}, "fs/game/a.c uses b of fs/tree/b.c, which is in a later"),
    ],
)
def test_a_circle_or_a_call_upwards_fails(rig, calls, complaint):
    commands = []
    for file, callee in calls.items():
        source = rig.home / f"fs/{file}.c"
        source.parent.mkdir(parents=True, exist_ok=True)
        call = f"void {callee}(void); {callee}();" if callee else ""
        source.write_text(f"void {source.stem}(void) {{ {call} }}\n")
        rig.run("gcc", "-c", source)
        commands.append({"file": str(source), "output": f"{source.stem}.o"})
    (rig.home / "compile_commands.json").write_text(json.dumps(commands))
    done = rig.run(sys.executable, ROOT / "scripts/circles.py", ".", status=int(bool(complaint)))
    assert complaint in done.stderr and bool(complaint) == bool(done.stderr)
