#!/usr/bin/python3
"""Runs a short session on a copy of the samples, and prints it as an animated SVG.

    scripts/record.py build/release/savefs > docs/pictures/session.svg

A viewer that shows no animation gets the last screen."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = (
    "savefs list emulator",
    "savefs mount emulator mnt",
    "grep -w rupees mnt/zelda.srm/slots/001",
    "echo 'rupees = 500' > mnt/zelda.srm/slots/001",
    "grep -w rupees mnt/zelda.srm/slots/001",
    "savefs undo mnt/zelda.srm",
)
COLUMNS = 64
CELL_WIDTH, LINE_HEIGHT, MARGIN = 9, 20, 16  # in pixels
KEY_TIME, PAUSE, LAST_PAUSE = 0.05, 1.0, 5.0  # in seconds
BACKGROUND = "#1d2128"


def run_session(savefs: Path) -> list[tuple[str, str]]:
    environment = os.environ | {"PATH": f"{savefs.parent}:{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "tests/examples/emulator", Path(folder, "emulator"))
        Path(folder, "mnt").mkdir()

        def run(command: str) -> str:
            return subprocess.check_output(["bash", "-c", command], cwd=folder, env=environment, text=True)

        try:
            return [(command, run(command)) for command in COMMANDS]
        finally:
            if os.path.ismount(Path(folder, "mnt")):
                run("savefs unmount mnt")


def schedule(session: list[tuple[str, str]]) -> list[tuple[str, float, float]]:
    """Each line, with when it appears and when its last character has been typed."""
    lines = []
    now = 0.0
    for command, output in session:
        typed = now + PAUSE + KEY_TIME * len(command)
        lines.append((f"$ {command}", now, typed))
        now = typed + PAUSE / 2
        lines += [(line, now, now) for line in output.splitlines()]
    return lines


def draw(session: list[tuple[str, str]]) -> str:
    """Each line lies under a cover, which leaves it a character at a time."""
    lines = schedule(session)
    length = lines[-1][2] + LAST_PAUSE
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, len(lines) * LINE_HEIGHT + 2 * MARGIN
    styles, shapes = [], []
    for row, (text, shown, typed) in enumerate(lines):
        is_command = typed > shown

        def frame(seconds: float, columns: int, steps: int = 1) -> str:
            move = f"transform:translateX({columns * CELL_WIDTH}px)"
            return f"{100 * seconds / length:.2f}%{{{move};animation-timing-function:steps({steps})}}"

        frames = frame(0, 0)
        if is_command:
            frames += frame(shown, 2) + frame(shown + PAUSE, 2, len(text) - 2)
        frames += frame(typed, len(text)) + frame(length, len(text))
        styles.append(f"@keyframes a{row}{{{frames}}}#c{row}{{animation:a{row} {length:.2f}s infinite}}")
        top = MARGIN + row * LINE_HEIGHT
        colour = "#f2f4f7" if is_command else "#9fd0a5"
        shapes.append(
            f'<text x="{MARGIN}" y="{top + 15}" fill="{colour}" textLength="{len(text) * CELL_WIDTH}">{escape(text)}</text>'
            f'<rect id="c{row}" x="{MARGIN}" y="{top}" width="{width}" height="{LINE_HEIGHT}"/>'
        )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" xml:space="preserve">',
            f"<style>text{{font:15px monospace;white-space:pre}}rect{{fill:{BACKGROUND}}}",
            f"rect[id]{{transform:translateX({width}px)}}",
            "@media (prefers-reduced-motion:reduce){rect[id]{display:none}}",
            *styles,
            f'</style><rect width="{width}" height="{height}"/>',
            *shapes,
            "</svg>",
        ]
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(draw(run_session(Path(sys.argv[1]).resolve())))
