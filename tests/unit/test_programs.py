"""Runs each case of the unit tests in C."""

import re
import subprocess

import pytest

from harness import BUILD, ROOT

PROGRAMS = [
    BUILD / "asan/tests" / source.stem for source in sorted(ROOT.glob("tests/unit/test_*.c"))
]
CASES = [
    pytest.param(program, line, id=program.name + line)
    for program in PROGRAMS
    # Newer GLib lists them as comments.
    for line in re.findall(r"^(?:# )?(/.*)", subprocess.check_output([program, "-l"], text=True), re.M)
]


@pytest.mark.parametrize("program, case", CASES)
def test_case(rig, program, case):
    assert f"ok 1 {case}" in rig.run(program, "-p", case).stdout
