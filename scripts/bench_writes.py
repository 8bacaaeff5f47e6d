"""The benchmark's edits, each beside the least that the same job takes without savefs."""

from __future__ import annotations

import itertools
import os
import random
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench_jobs import DOOM, FEW_ROUNDS, HEADING, SINGLE_ROUNDS, WAD, Jobs, replace
from timing import Word, memory, run, timed

THINGS = "freedoom1.wad/lumps/002/things"
SLOW_SYNCS = (
    *("strace", "-f", "--seccomp-bpf", "-qq", "-o", "/dev/null"),
    *("-e", "trace=fsync,fdatasync", "-e", "inject=all:delay_enter=10ms"),
)
OMG_EDIT = """
import sys, omg
wad = omg.WAD(sys.argv[1])
things = omg.MapEditor(wad.maps["E1M1"]).things
things[0].x = int(sys.argv[2])
wad.maps["E1M1"]["THINGS"] = omg.Lump(b"".join(thing.pack() for thing in things))
wad.to_file(sys.argv[1])
"""
STEP_GAP = 1.0


class Writes(Jobs):
    def sed(self, root: Path) -> float:
        paths = [f"map{n // 20 + 1}.hmb/items/{n % 20 + 1:03}" for n in range(1000)]
        run("cat", *paths, cwd=root)
        os.sync()
        return run("sed", "-i", f"s/^x = .*/x = {next(self.values)}/", *paths, cwd=root)

    def mounted_sed(self, *before: Word) -> float:
        with self.mounted(*before):
            return self.sed(self.mount)

    def peer_sed(self, *command: Word) -> float:
        run(*command, self.mount)
        try:
            return self.sed(self.mount)
        finally:
            run("fusermount3", "-u", self.mount)

    def compare_first(
        self, label: str, ours: Callable[[], float], theirs: Callable[[], float]
    ) -> None:
        """A file's first edit also puts the original in the history."""

        def first() -> float:
            shutil.rmtree(self.source / ".savefs", ignore_errors=True)
            return ours()

        self.compare(f"{label}, no history yet", first, theirs, FEW_ROUNDS)

    def measure_sed(self) -> None:
        self.start_anew(50)
        self.native.rmdir()
        run(self.savefs, "unpack", self.source, self.native)
        native, slow = partial(self.sed, self.native), partial(self.mounted_sed, *SLOW_SYNCS)
        self.compare_first("sed -i, 1,000 items", self.mounted_sed, native)
        self.compare("The same, beside bindfs", self.mounted_sed, partial(self.peer_sed, "bindfs", self.native))
        nothing = partial(self.peer_sed, self.savefs.parent / "tests/nullfs")
        self.compare("The same, beside a filesystem that does nothing", self.mounted_sed, nothing)
        self.compare("That filesystem, beside the native disk", nothing, native)
        self.compare_first("sed -i with slow syncs", slow, native)
        self.compare("sed -i with slow syncs", slow, native, FEW_ROUNDS)

    def edit(self, record: str) -> float:
        return timed(lambda: (self.mount / record).write_text(f"x = {next(self.values)}\n"))

    def remove(self, record: str) -> float:
        return timed((self.mount / record).unlink)

    def measure_single(self, label: str, file: str, job: Callable[[], float]) -> None:
        content = (self.source / file).read_bytes()
        self.compare(label, job, partial(replace, self.native / file, content), SINGLE_ROUNDS)

    def measure_large_map(self) -> None:
        self.start_anew(1, 100000)
        numbers = random.Random(1).sample(range(1000, 100000), 2 * SINGLE_ROUNDS)
        items = (f"map1.hmb/items/{number}" for number in numbers)
        with self.mounted():
            self.measure_single("One edit, 100,000 items", "map1.hmb", lambda: self.edit(next(items)))
            self.measure_single("One removal there", "map1.hmb", lambda: self.remove(next(items)))

    def whole_job(self) -> float:
        shutil.rmtree(self.source / ".savefs", ignore_errors=True)
        os.sync()
        mounting = run(self.savefs, "mount", self.source, self.mount, *DOOM)
        return mounting + self.edit(f"{THINGS}/001") + run(self.savefs, "unmount", self.mount)

    def peak_of_whole_job(self) -> int:
        shutil.rmtree(self.source / ".savefs", ignore_errors=True)
        with self.mounted():
            self.edit(f"{THINGS}/001")
            time.sleep(2 * STEP_GAP)  # until the history has the result
            return memory(self.savefs, self.source, "VmHWM")

    def omg_job(self) -> float:
        os.sync()
        return run(sys.executable, "-c", OMG_EDIT, self.native / WAD.name, str(next(self.values)))

    def measure_wad(self) -> str:
        self.start_anew()
        for directory in (self.source, self.native):
            shutil.copy(WAD, directory)
        things = (f"{THINGS}/{number:03}" for number in itertools.count(1, 4))
        with self.mounted():
            self.measure_single(f"One edit, {WAD.name}", WAD.name, lambda: self.edit(next(things)))
        self.compare("Mount it, edit, unmount", self.whole_job, self.omg_job)
        peak = self.peak_of_whole_job()
        return f"{peak / 2**20:.0f} MiB, {peak / WAD.stat().st_size:.2f} times the file"

    def apply(self) -> float:
        x = next(self.values)
        rows = [f"map{n // 20 + 1}.hmb,items/{n % 20 + 1:03},{x}\n" for n in range(6000)]
        (self.work / "rows.csv").write_text("".join(["file,record,x\n", *rows]))
        os.sync()
        return run(self.savefs, "apply", self.source, self.work / "rows.csv")

    def replace_all(self) -> float:
        files = {self.native / one.name: one.read_bytes() for one in self.source.glob("*.hmb")}
        os.sync()
        return sum(replace(path, content) for path, content in files.items())

    def measure_apply(self) -> None:
        self.start_anew(300)
        self.compare_first("apply, 6,000 items", self.apply, self.replace_all)
        self.compare("apply, 6,000 items", self.apply, self.replace_all)

    def measure(self) -> None:
        print(HEADING)
        self.measure_sed()
        self.measure_large_map()
        peak = self.measure_wad()
        self.measure_apply()
        print(f"\nPeak memory to mount {WAD.name} and edit it: {peak}", flush=True)
