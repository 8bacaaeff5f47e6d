"""Reads the constructed saves in this folder. docs/contributing/library.md gives their form."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from consoles import wrappings


@dataclass
class Sample:
    game: str
    console: str
    code: str
    data: bytearray
    shows: list = field(default_factory=list)
    edits: list = field(default_factory=list)  # pairs of a line and the save that it gives
    refusals: list = field(default_factory=list)  # pairs of a line and a part of the message

    def files(self, data=None):
        return wrappings(self.console, self.code, bytes(data or self.data))


def poke(data, line):
    place, words = line.split(":", 1)
    at = int(place, 16)
    for text, digits, count in re.findall(r'"([^"]*)"|([0-9a-f]+)(?:\*(\d+))?', words):
        part = text.encode() + bytes.fromhex(digits) * int(count or 1)
        assert at + len(part) <= len(data), line
        data[at : at + len(part)] = part
        at += len(part)


def read(path):
    samples = []
    for line in path.read_text().splitlines():
        word, _, rest = line.strip().partition(" ")
        if word == "save":
            console, size, fill, *code = rest.split(" ", 3)
            samples.append(Sample(path.stem, console, "".join(code), bytearray.fromhex(fill) * int(size, 16)))
        elif word == "shows":
            samples[-1].shows.append(rest)
        elif word == "edit":
            samples[-1].edits.append((rest, samples[-1].data.copy()))
        elif word == "refuses":
            samples[-1].refusals.append(tuple(rest.split(" => ")))
        elif word and not word.startswith("#"):
            poke(samples[-1].edits[-1][1] if samples[-1].edits else samples[-1].data, line)
    return samples


SAMPLES = {path.stem: read(path) for path in sorted(Path(__file__).parent.glob("*.sample"))}
