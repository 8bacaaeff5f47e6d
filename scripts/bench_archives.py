"""The benchmark's edits in zip archives."""

from __future__ import annotations

import os
import random
import shutil
import zipfile
from pathlib import Path

from bench_jobs import FEW_ROUNDS, HEADING, Jobs
from timing import medians, run, timed

APP = "Payload/Gold.app"


class Archives(Jobs):
    def make_archive(self, name: str, fillers: int, size: int) -> Path:
        """It has the source's maps, between entries that cannot be packed."""
        rng = random.Random(1)
        with zipfile.ZipFile(self.work / name, "w") as archive:
            for number in range(fillers):
                archive.writestr(f"{APP}/art/{number}.png", rng.randbytes(size))
                for level in self.source.glob("*.hmb") if number == fillers // 2 else ():
                    archive.write(level, f"{APP}/{level.name}", zipfile.ZIP_DEFLATED)
        return self.work / name

    def apply(self, archive: Path) -> float:
        (self.work / "edit").write_text(f"map: time = {next(self.values)}\n")
        os.sync()
        return run(self.savefs, "apply", archive / APP / "map1.hmb", self.work / "edit")

    def update(self, archive: Path) -> float:
        """zip syncs nothing, and so is not safe against a power cut."""
        os.sync()
        return run("zip", "-q", archive, f"{APP}/map1.hmb", cwd=self.native)

    def measure_large(self) -> str:
        self.start_anew(1)
        shutil.copytree(self.source, self.native / APP)
        large = self.make_archive("large.zip", 1000, 10**6)
        self.compare("One edit in 1 GB", lambda: self.apply(large), lambda: self.update(large))
        self.compare(
            "The same, and sync",
            lambda: self.apply(large),
            lambda: self.update(large) + run("sync", large),
        )
        cat = medians(self.rounds, {"": lambda: run(self.savefs, "cat", large / APP / "map1.hmb")})
        left = sum(path.stat().st_blocks * 512 for path in self.work.glob(".savefs-in-*/**/*"))
        large.unlink()
        return f"Reading that map: {cat[''] * 1000:.0f} ms. Left beside it: {left >> 10} KiB"

    def sed(self, source: Path, within: str) -> float:
        """Until the edits are in the source."""
        paths = [f"{within}/map{n // 20 + 1}.hmb/items/{n % 20 + 1:03}" for n in range(1000)]
        os.sync()

        def job() -> None:
            with self.mounted(source=source):
                run("sed", "-i", f"s/^x = .*/x = {next(self.values)}/", *paths, cwd=self.mount)

        return timed(job)

    def measure_sed(self) -> None:
        self.start_anew(50)
        app = self.make_archive("Gold.ipa", 600, 50000)
        self.compare(
            "Mount, sed -i over 1,000 items, unmount; 30 MB, beside a folder",
            lambda: self.sed(app, APP),
            lambda: self.sed(self.source, "."),
            max(self.rounds, FEW_ROUNDS),
        )

    def measure(self) -> None:
        print(HEADING)
        remark = self.measure_large()
        self.measure_sed()
        print(f"\n{remark}", flush=True)
