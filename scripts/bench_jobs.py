"""Jobs of the benchmark that each stand beside the same job without savefs."""

from __future__ import annotations

import itertools
import os
import random
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from games import random_map
from timing import Word, medians, run

DOOM = ("-o", "formats=doom")
WAD = Path("/usr/share/games/doom/freedoom1.wad")
SINGLE_ROUNDS = 21
FEW_ROUNDS = 3
HEADING = "\n| Job | savefs | Without it | Ratio |\n|---|---|---|---|"


def replace(path: Path, content: bytes) -> float:
    start = time.perf_counter()
    temporary = path.with_suffix(".new")
    with temporary.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    temporary.rename(path)
    return time.perf_counter() - start


class Jobs:
    def __init__(self, savefs: Path, work: Path, rounds: int) -> None:
        self.savefs, self.work, self.rounds = savefs, work, rounds
        self.source, self.mount, self.native = work / "source", work / "mount", work / "native"
        self.values = itertools.count(100)

    def compare(
        self, label: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int = 0
    ) -> None:
        times = medians(rounds or self.rounds, {"ours": ours, "theirs": theirs})
        cells = " | ".join(f"{seconds * 1000:,.1f} ms" for seconds in times.values())
        print(f"| {label} | {cells} | {times['ours'] / times['theirs']:.2f} |", flush=True)

    def start_anew(self, maps: int = 0, items: int = 20) -> None:
        for directory in (self.source, self.native):
            shutil.rmtree(directory, ignore_errors=True)
        for directory in (self.source, self.mount, self.native):
            directory.mkdir(parents=True, exist_ok=True)
        rng = random.Random(1)
        for number in range(1, maps + 1):
            (self.source / f"map{number}.hmb").write_bytes(random_map(rng, items).to_bytes())

    @contextmanager
    def mounted(
        self, *before: Word, source: Path | None = None, options: tuple[str, ...] = DOOM
    ) -> Iterator[None]:
        command = (*before, self.savefs, "mount", source or self.source, self.mount, "-f", *options)
        with subprocess.Popen(command) as daemon:
            while not os.path.ismount(self.mount) and daemon.poll() is None:
                time.sleep(0.001)
            try:
                yield
            finally:
                run(self.savefs, "unmount", self.mount)
