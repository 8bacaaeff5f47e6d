"""The benchmark behind docs/contributing/speed.md. Run it through scripts/bench."""

from __future__ import annotations

import argparse
import os
import random
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from bench_archives import Archives
from bench_engines import Engines, Growth
from bench_jobs import FEW_ROUNDS
from bench_learn import measure_learning
from bench_writes import Writes
from games import random_map, sample_save
from timing import Times, Word, daemon_words, medians, memory, run

SYSTEMS = ("native", "savefs", "bindfs", "fuse-zip")
EDITED_ITEMS = 1000
GIT = ("git", "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0")


def print_row(label: str, times: Times, columns: int) -> None:
    cells = [
        f"{times[name] * 1000:.1f} ms"
        if name == "native"
        else f"{times[name] / times['native']:.2f}"
        for name in times
    ]
    print(f"| {label} | " + " | ".join(cells + [""] * (columns - len(cells))) + " |", flush=True)


class Bench:
    """The same records on each system. The peers are too slow to be given many."""

    def __init__(self, savefs: Path, work: Path, rounds: int, scale: int) -> None:
        self.savefs, self.work, self.scale = savefs, work, scale
        self.with_peers = scale == 1
        self.rounds = rounds if self.with_peers else min(rounds, FEW_ROUNDS)
        self.systems = SYSTEMS if self.with_peers else SYSTEMS[:2]
        self.roots = {name: work / name for name in self.systems}
        self.source = work / "source"

    def generate(self) -> int:
        rng = random.Random(self.scale)
        self.source.mkdir(parents=True)
        for number in range(1, 300 * self.scale + 1):
            (self.source / f"map{number}.hmb").write_bytes(random_map(rng, 20).to_bytes())
        for number in range(1, 20 * self.scale + 1):
            (self.source / f"save{number}").write_bytes(sample_save().to_bytes())
        run(self.savefs, "unpack", self.source, self.roots["native"])
        if self.with_peers:
            run(self.savefs, "unpack", self.source, self.work / "bound")
            run("zip", "-qr", self.work / "tree.zip", ".", cwd=self.roots["native"])
        for name in self.systems[1:]:
            self.roots[name].mkdir()
        os.sync()
        time.sleep(2)  # git rereads files that are as new as its index
        return sum(len(files) for _, _, files in os.walk(self.roots["native"]))

    @contextmanager
    def mounted(self, name: str) -> Iterator[Path]:
        root = self.roots[name]
        commands: dict[str, tuple[Word, ...]] = {
            "savefs": (self.savefs, "mount", self.source, root),
            "bindfs": ("bindfs", self.work / "bound", root),
            "fuse-zip": ("fuse-zip", self.work / "tree.zip", root),
        }
        if name in commands:
            run(*commands[name])
        try:
            yield root
        finally:
            if name == "savefs":
                run(self.savefs, "unmount", root)
            elif name in commands:
                run("fusermount3", "-u", root)

    def first_listing(self, name: str) -> float:
        start = time.perf_counter()
        with self.mounted(name) as root:
            run("ls", root)
            return time.perf_counter() - start

    def first_grep(self, name: str) -> float:
        if name == "native":
            run("grep", "-r", "cash", self.roots[name])
        with self.mounted(name) as root:
            return run("grep", "-r", "cash", root)

    def repeated(self, name: str, *command: Word) -> float:
        run(*command, cwd=self.roots[name])
        return run(*command, cwd=self.roots[name])

    def git(self, name: str) -> tuple[Word, ...]:
        return (*GIT, f"--git-dir={self.work / name}.git", "--work-tree=.")

    def sed(self, name: str, values: Iterator[int]) -> float:
        paths = [f"map{n // 20 + 1}.hmb/items/{n % 20 + 1:03}" for n in range(EDITED_ITEMS)]
        os.sync()
        seconds = run("sed", "-i", f"s/^x = .*/x = {next(values)}/", *paths, cwd=self.roots[name])
        time.sleep(1.5 if name == "savefs" else 0)  # its step ends before another's turn
        return seconds

    def compare(self, label: str, task: Callable[[str], float], count: int = len(SYSTEMS)) -> None:
        tasks = {name: partial(task, name) for name in self.systems[:count]}
        print_row(label, medians(self.rounds, tasks), len(self.systems))

    def measure_git(self) -> None:
        for name, root in self.roots.items():
            for words in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "all")):
                run(*self.git(name), *words, cwd=root)
        self.compare("git status", lambda name: self.repeated(name, *self.git(name), "status"))
        for name in SYSTEMS[:2]:
            run("cp", "-r", f"{self.work / name}.git", self.roots[name] / ".git")
            run(*GIT, "config", "--unset", "core.worktree", cwd=self.work / f"{name}.git")
            shutil.copy(self.work / f"{name}.git/config", self.roots[name] / ".git/config")
        self.compare("git status, .git inside", lambda name: self.repeated(name, *GIT, "status"), 2)

    def measure_mounted(self) -> list[str]:
        for command in (("grep", "-r", "cash", "."), ("find", "."), ("ls", "-lR")):
            label = " ".join(command[:2]).removesuffix(" .")
            self.compare(f"{label}, repeated", lambda name: self.repeated(name, *command))
        peak = memory(self.savefs, self.source, "VmHWM")
        before = int(daemon_words(self.savefs, self.source, "schedstat")[0])
        time.sleep(3)
        idle = int(daemon_words(self.savefs, self.source, "schedstat")[0]) - before
        if self.with_peers:
            self.measure_git()
            values = {name: iter(range(100, 480)) for name in SYSTEMS}
            self.compare("sed -i, 1,000 items", lambda name: self.sed(name, values[name]))
        return [
            f"Peak memory after reading everything: {peak / 2**20:.1f} MiB",
            f"CPU time in 3 idle seconds: {idle / 1e6:.1f} ms",
        ]

    def copy(self, *command: Word) -> float:
        shutil.rmtree(self.work / "copy", ignore_errors=True)
        os.sync()
        return run(*command, self.work / "copy")

    def measure_copies(self) -> str:
        tasks: dict[str, Callable[[], float]] = {
            "cp -r": partial(self.copy, "cp", "-r", self.work / "bound"),
            "unpack": partial(self.copy, self.savefs, "unpack", self.source),
            "pack": partial(self.copy, self.savefs, "pack", self.work / "bound"),
        }
        return ", ".join(f"{name} {t * 1000:.0f} ms" for name, t in medians(3, tasks).items())

    def measure(self) -> None:
        print(f"\n{self.generate():,} records; all but native as a multiple of native\n")
        print("| | " + " | ".join(self.systems) + " |\n" + "|---" * (len(self.systems) + 1) + "|")
        loaders = [name for name in ("savefs", "fuse-zip") if name in self.systems]
        starts = medians(self.rounds, {name: partial(self.first_listing, name) for name in loaders})
        self.compare("grep -r, first after mounting", self.first_grep)
        with ExitStack() as mounts:
            for name in self.systems:
                mounts.enter_context(self.mounted(name))
            remarks = self.measure_mounted()
        cells = ", ".join(f"{name} {seconds * 1000:.1f} ms" for name, seconds in starts.items())
        print(f"\nFrom start to the first listing: {cells}", *remarks, sep="\n", flush=True)
        if self.with_peers:
            print(self.measure_copies(), flush=True)


PARTS: dict[str, Callable[[Path, Path, int], None]] = {
    "commands": lambda savefs, work, rounds: Bench(savefs, work, rounds, 1).measure(),
    "tenfold": lambda savefs, work, rounds: Bench(savefs, work, rounds, 10).measure(),
    "edits": lambda savefs, work, rounds: Writes(savefs, work, rounds).measure(),
    "archives": lambda savefs, work, rounds: Archives(savefs, work, rounds).measure(),
    "formats": lambda savefs, work, rounds: Engines(savefs, work, rounds).measure(),
    "growth": lambda savefs, work, rounds: Growth(savefs, work, rounds).measure(),
    "learning": measure_learning,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--savefs", type=Path, required=True)
    parser.add_argument(
        "--work", type=Path, required=True, help="where to make a directory to work in"
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    for part in arguments.parts:
        work = arguments.work.resolve() / f"run-{os.getpid()}-{part}"
        try:
            PARTS[part](arguments.savefs.resolve(), work, arguments.rounds)
        finally:
            if not any(os.path.ismount(path) for path in work.glob("*")):
                shutil.rmtree(work, ignore_errors=True)


if __name__ == "__main__":
    main()
