#!/usr/bin/python3
"""Writes the README's tables of games from the descriptions that come with savefs. With --check, it
fails if they are out of date."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "README.md"
START = "<!-- scripts/list_games.py makes these tables from the descriptions. -->\n"
END = "<!-- The tables end here. -->\n"
CONSOLES = {
    "nes": "NES",
    "snes": "Super NES",
    "n64": "Nintendo 64",
    "controller_pak": "Nintendo 64",
    "gamecube": "GameCube",
    "gameboy": "Game Boy",
    "gba": "Game Boy Advance",
    "nds": "Nintendo DS",
    "megadrive": "Mega Drive",
    "playstation": "PlayStation",
}
HEAD = """
| Games and engines | Tried on |
|---|---|
| Knockoffaly's saves | Constructed files only |
| Gold Miner's maps | Constructed files only |
"""
MIDDLE = """
Each of these games was tried on real saves, but no edit of one has been played.

| Console | Games |
|---|---|
"""


def value_of(key: str, text: str) -> str:
    """A key of `meta`, with any further lines that it takes."""
    found = re.search(rf"(?m)^  {key}:(.*(?:\n    .*)*)", text)
    return " ".join(found[1].split()).removeprefix(">- ").strip("\"'") if found else ""


def make_tables() -> str:
    games: dict[str, list[str]] = {console: [] for console in CONSOLES.values()}
    others: list[str] = []
    for path in sorted((ROOT / "formats/games/descriptions").glob("*.ksy")):
        text = path.read_text()
        title, tried = value_of("title", text), value_of("-savefs-tried", text)
        words = re.findall(r"\w+", value_of("-savefs-console", text))
        consoles = {CONSOLES[word] for word in words if word in CONSOLES}
        if consoles and not tried.startswith("Real"):
            sys.exit(f"{path.name} has not been tried on real saves, as the README says of all")
        for console in consoles:
            games[console].append(title)
        if not consoles:
            asked = "" if value_of("-savefs-files", text) else f", with `-o formats={path.stem}`"
            others.append(f"| {title}{asked} | {tried} |\n")
    others.sort(key=lambda row: ("-o formats" in row, row))
    rows = [f"| {console} | {'; '.join(sorted(titles))} |\n" for console, titles in games.items()]
    return HEAD + "".join(others) + MIDDLE + "".join(rows) + "\n"


def make_page() -> str:
    before, rest = PAGE.read_text().split(START)
    return before + START + make_tables() + END + rest.split(END)[1]


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(make_page())
    elif PAGE.read_text() != make_page():
        sys.exit("The README's tables are out of date; run scripts/list_games.py")
