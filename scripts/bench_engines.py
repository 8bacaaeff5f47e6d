"""The benchmark's jobs on many formats and on large saves."""

from __future__ import annotations

import os
import shutil
import subprocess
import threading
import time
from functools import partial
from pathlib import Path

from bench_jobs import FEW_ROUNDS, HEADING, SINGLE_ROUNDS, WAD, Jobs, replace
from bench_samples import JSON, REGION, SORTS, XML, Sort, write_console_saves
from timing import medians, memory, run, timed

ROOT = Path(__file__).resolve().parents[1]
RELEASE_1_1 = "c153b91"
STRINGS = """meta: {id: named, encoding: ASCII, -savefs-files: ["*.named"]}
seq: [{id: entries, type: entry, repeat: eos}]
types: {entry: {seq: [{id: level, type: u2le}, {id: name, type: strz}]}}
"""


def build_release_1_1() -> Path:
    """It comes from the project's history, so this needs a clone."""
    folder = ROOT / "build/release-1.1"
    if not (folder / "build/savefs").exists():
        folder.mkdir(exist_ok=True)
        run("sh", "-ec", f"git -C '{ROOT}' archive {RELEASE_1_1} | tar x", cwd=folder)
        run("sh", "-ec", "meson setup build; ninja -C build savefs", cwd=folder)
    return folder / "build/savefs"


class Engines(Jobs):
    def measure_list(self) -> None:
        self.start_anew()
        saves = write_console_saves(self.source, 1000)
        for number in range(20):
            with (self.source / f"{number}.mp4").open("wb") as video:
                video.write(b"\0\0\0\x18ftypmp42" + os.urandom(1 << 20))
                video.truncate(10**8)
        listing = partial(run, self.savefs, "list", self.source)
        self.compare("list, 1,000 saves and 20 videos", listing, partial(run, "sha256sum", *saves))

    def measure_cat(self) -> None:
        self.start_anew(1)
        programs = (self.savefs, build_release_1_1())
        ours, theirs = (partial(run, one, "cat", self.source / "map1.hmb") for one in programs)
        self.compare("cat of one map, beside 1.1", ours, theirs, 10 * SINGLE_ROUNDS)

    def apply(self, sort: Sort) -> float:
        (self.work / "edit").write_text(sort.edit.format(next(self.values)) + "\n")
        os.sync()
        words = ("apply", "-o", f"formats={sort.name}", self.source / sort.file, self.work / "edit")
        return run(self.savefs, *words)

    def shell(self, script: str) -> float:
        os.sync()
        return run("bash", "-ec", script.format(next(self.values)), cwd=self.native)

    def measure_apply(self) -> None:
        self.start_anew()
        shutil.copy(JSON.write(self.source, 20 * 10**6, packs=True)[0], self.native)
        shutil.copy(XML.write(self.source, 2 * 10**6)[0], self.native)
        pipe = "zcat < save.json | jq -c '.player.money = {}' | gzip > new; mv new save.json"
        starlet = "xmlstarlet ed -P -L -u /SaveGame/player/money -v {} save.xml"
        self.compare("apply in 20 MB of gzipped JSON", partial(self.apply, JSON), partial(self.shell, pipe))
        ours, theirs = partial(self.apply, XML), partial(self.shell, starlet)
        self.compare("apply in 2 MB of XML", ours, theirs, SINGLE_ROUNDS)

    def edit(self, sort: Sort) -> float:
        record, line = sort.edit.format(next(self.values)).split(": ")
        return timed(lambda: (self.mount / sort.file / record).write_text(line + "\n"))

    def measure_region(self) -> None:
        self.start_anew()
        content = REGION.write(self.source, 8 << 20)[0].read_bytes()
        native = partial(replace, self.native / REGION.file, content)
        with self.mounted():
            self.compare("One edit, region of 8 MB", partial(self.edit, REGION), native, SINGLE_ROUNDS)

    def sed_strings(self, count: int) -> float:
        script = f"sed -i 's/^level = .*/level = {next(self.values)}/' {count}.named/entries/*"
        return run("sh", "-c", script, cwd=self.mount)

    def measure_strings(self) -> None:
        self.start_anew()
        (self.source / "named.ksy").write_text(STRINGS)
        for count in (200, 2000):
            (self.source / f"{count}.named").write_bytes(b"\1\0Ada\0" * count)
        with self.mounted():
            many, few = (partial(self.sed_strings, count) for count in (2000, 200))
            self.compare("sed -i, 2,000 records with strings, beside 200", many, few)

    def measure_wads(self) -> str:
        self.start_anew()
        shutil.copy(WAD, self.native)
        for number in range(40):
            os.link(self.native / WAD.name, self.source / f"{number}.wad")
        with self.mounted():
            run("ls", self.mount)
            time.sleep(2)
            listed = memory(self.savefs, self.source, "VmRSS")
            for number in range(40):
                (self.mount / f"{number}.wad/lumps/002/things/001").read_text()
            peak = memory(self.savefs, self.source, "VmHWM")
        return f"40 WAD files: {listed >> 20} MiB after ls, at most {peak >> 20} MiB to read each"

    def measure_neighbour(self) -> str:
        self.start_anew(1)
        JSON.write(self.source, 20 * 10**6, packs=True)
        waits = []
        with self.mounted(options=("-o", "formats=json")):
            record = self.mount / "map1.hmb/items/001"
            record.read_text()
            slow = threading.Thread(target=lambda: [self.edit(JSON) for _ in range(FEW_ROUNDS)])
            slow.start()
            while slow.is_alive():
                waits.append(timed(record.read_text))
        return f"Longest read of a map while that JSON is opened and edited: {max(waits) * 1000:.0f} ms"

    def measure(self) -> None:
        print(HEADING)
        self.measure_list()
        self.measure_cat()
        self.measure_apply()
        self.measure_region()
        self.measure_strings()
        print("", self.measure_wads(), self.measure_neighbour(), sep="\n", flush=True)


class Growth(Engines):
    def measure_size(self, sort: Sort, size: int) -> tuple[int, float, float, float]:
        """The size, the time of `apply`, and the multiples of the size that a mount takes."""
        self.start_anew()
        _, size = sort.write(self.source, size)
        seconds = medians(FEW_ROUNDS, {"": partial(self.apply, sort)})[""]
        with self.mounted(options=("-o", f"formats={sort.name}")):
            empty = memory(self.savefs, self.source, "VmRSS")
            subprocess.run(["cat", self.mount / sort.file / "format"], stdout=subprocess.PIPE, check=True)
            opened = memory(self.savefs, self.source, "VmRSS") - empty
            for _ in range(FEW_ROUNDS):
                self.edit(sort)
            return size, seconds, opened / size, (memory(self.savefs, self.source, "VmRSS") - empty) / size

    def measure(self) -> None:
        print("\n| Format | Size | apply | Memory, open | Memory, edited |\n|---|---|---|---|---|")
        for sort in SORTS:
            for scale in (1, 10):
                size, seconds, opened, edited = self.measure_size(sort, scale * sort.usual_size)
                cells = f"{size / 1e6:.1f} MB | {seconds * 1000:,.0f} ms | {opened:.1f} | {edited:.1f}"
                print(f"| {sort.name} | {cells} |", flush=True)
