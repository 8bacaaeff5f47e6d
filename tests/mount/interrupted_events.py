"""Unmounts `mnt` while the events for a large change to src/map.hmb are being raised.

Usage: interrupted_events.py NEW_MAP...   The maps take turns, until the moment is caught.
It prints whether the mount was busy, and how many events came before and after the attempt.
This is a program of its own so that any user can run it, in any namespace.
"""

import contextlib
import ctypes
import itertools
import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

IN_MODIFY = 2
EVENT_SIZE = 32  # with a short name


def stop_a_child_of(parent):
    """Its number, once it stands still; or None if there is none."""
    for child in subprocess.run(["pgrep", "-P", str(parent)], capture_output=True).stdout.split():
        with contextlib.suppress(ProcessLookupError, FileNotFoundError):
            os.kill(int(child), signal.SIGSTOP)
            while (state := Path(f"/proc/{int(child)}/stat").read_text().split()[2]) not in "TZ":
                time.sleep(0.01)
            return int(child) if state == "T" else None
    return None


def count(events):
    """Takes the events that wait."""
    with contextlib.suppress(BlockingIOError):
        return len(os.read(events, 1 << 20)) // EVENT_SIZE
    return 0


def stop_the_raiser(daemon, events):
    for new_map in itertools.islice(itertools.cycle(sys.argv[1:]), 20):
        subprocess.run(["grep", "-rq", "nothing", "mnt/map.hmb/items"], check=False)
        count(events)
        os.rename(shutil.copy(new_map, "next"), "src/map.hmb")
        assert select.select([events], [], [], 20)[0], "no event was raised"
        if raiser := stop_a_child_of(daemon.pid):
            return raiser
    raise AssertionError("the events were always over too soon")


def interrupt(daemon):
    libc = ctypes.CDLL(None)
    events = libc.inotify_init1(os.O_NONBLOCK)
    libc.inotify_add_watch(events, b"mnt/map.hmb/items", IN_MODIFY)
    raiser = stop_the_raiser(daemon, events)
    busy = subprocess.run(["fusermount3", "-u", "mnt"], check=False).returncode != 0
    before = count(events)
    os.kill(raiser, signal.SIGCONT)
    if busy:
        daemon.terminate()
    daemon.wait(20)
    return {"busy": busy, "before": before, "after": count(events)}


with subprocess.Popen(["savefs", "mount", "-f", "src", "mnt"]) as mounted:
    try:
        while not os.path.exists("mnt/map.hmb") and mounted.poll() is None:
            time.sleep(0.02)
        print(json.dumps(interrupt(mounted)))
    finally:
        mounted.terminate()
sys.exit(mounted.returncode)
