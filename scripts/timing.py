"""What the parts of the benchmark share."""

from __future__ import annotations

import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path

Word = str | Path
Times = dict[str, float]


def run(*command: Word, cwd: Path | None = None) -> float:
    """Runs a command and returns its seconds. Its output is read, so that grep cannot stop early."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=cwd, check=False, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"{command[:3]} failed: {done.stderr.decode(errors='replace')}")
    return seconds


def timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def medians(rounds: int, tasks: Mapping[str, Callable[[], float]]) -> Times:
    """Runs the tasks in turn, round after round."""
    samples = [{name: task() for name, task in tasks.items()} for _ in range(rounds)]
    return {name: statistics.median(sample[name] for sample in samples) for name in tasks}


def daemon_words(savefs: Path, source: Path, file: str) -> list[str]:
    """The words of a file in /proc of the daemon that serves the source."""
    wanted = f"{savefs}\0mount\0{source}\0".encode()
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cmdline").read_bytes().startswith(wanted):
                return (process / file).read_text().split()
        except OSError:
            continue
    raise RuntimeError("the daemon is not running")


def memory(savefs: Path, source: Path, key: str) -> int:
    """VmRSS is what the daemon has now, and VmHWM its peak."""
    words = daemon_words(savefs, source, "status")
    return int(words[words.index(f"{key}:") + 1]) * 1024
