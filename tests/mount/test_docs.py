"""The transcripts in the README and the manual are run, and must say what they show."""

import random
import re
import shutil
import struct

import pytest

from consoles import playstation_card
from harness import BUILD, ROOT, is_mounted
from library.samples import SAMPLES

MARK = "@@@ next command"


def transcript(page):
    """(command, output) for each `$` line of the page's console blocks."""
    text = "".join(re.findall(r"^```console\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*(?:\n> .*)*)\n((?:(?!\$ ).*\n)*)", text, re.M)
    return [(command.replace("\n> ", "\n"), output) for command, output in steps]


def timeless(text):
    text = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "TIME", text)
    return re.sub(r"bash: line \d+:", "bash:", text)


def lay_out_examples(rig):
    """The files that the pages take for granted."""
    shutil.copytree(ROOT / "tests/samples", rig.home / "saves")
    shutil.copytree(ROOT / "tests/container-samples", rig.home, dirs_exist_ok=True)
    (rig.home / ".minecraft/saves/World").mkdir(parents=True)
    shutil.copy(ROOT / "tests/world-sample/level.dat", rig.home / ".minecraft/saves/World")
    (rig.home / "emulator").mkdir()
    seven = bytes(SAMPLES["final_fantasy_7"][0].data)
    (rig.home / "emulator/card1.mcr").write_bytes(playstation_card({"BASCUS-94163FF7-S01": seven, "BASLUS-99999HOMEBREW": bytes(0x2000)}))
    (rig.home / "emulator/card2.mcr").write_bytes(playstation_card({}))
    (rig.home / "emulator/zelda.srm").write_bytes(SAMPLES["zelda3"][0].files()["b.srm"])
    (rig.home / "odd").mkdir()
    rng = random.Random(1)
    for level in range(1, 9):
        items = [(rng.randrange(1, 16), rng.randrange(480), rng.randrange(70, 320)) for _ in range(8 + level)]
        header = struct.pack("<ii12sii", 60, 10, b"canyon.png", 650 * level, len(items))
        (rig.home / f"odd/map{level}.hmb").write_bytes(header + b"".join(struct.pack("<3i", *item) for item in items))


SHORT_PAGES = ("docs/real-files.md", "docs/safety.md")
PAGES = [
    str(page.relative_to(ROOT))
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```console" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES)
def test_the_transcript_is_true(rig, page):
    lay_out_examples(rig)
    (rig.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n")
    steps = transcript(page)
    script = "exec 2>&1\n" + "".join(f"echo '{MARK}'\n{command}\n" for command, _ in steps)
    outputs = rig.run("bash", "-c", script, status=None).stdout.split(MARK + "\n")[1:]
    assert [(command, timeless(output)) for (command, _), output in zip(steps, outputs)] == [
        (command, timeless(output)) for command, output in steps
    ]
    assert len(steps) > (1 if page in SHORT_PAGES else 3) and not is_mounted(rig.mnt)


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)#"]*)#?([^)"]*)', page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-").lower() for one in headings]


def test_the_demo_mounts_and_its_suggestions_work(rig):
    """In a copy, so as to leave alone a demo that someone is using."""
    for part in ("scripts", "tests/samples", "tests/container-samples", "tests/described-sample", "tests/world-sample"):
        shutil.copytree(ROOT / part, rig.home / part)
    (rig.home / "build/release").mkdir(parents=True)
    shutil.copy(BUILD / "release/savefs", rig.home / "build/release")
    (rig.home / "build/release/build.ninja").write_text("build all: phony\n")
    rig.mnt = rig.home / "build/demo/mnt"
    advice = rig.run("scripts/run").stdout
    outputs = [
        rig.run("bash", "-c", line).stdout for line in re.findall(r"^    (.*)", advice, re.M)
    ]
    assert len(outputs) == 8 and "kind = cnfg" in outputs[7] and "LevelName = New World" in outputs[6] and "cash = 1000000 (was 1240)" in outputs[2]
    assert outputs[3] == "name = Ada\ngold = 1250\n" and "gold = 9999" in outputs[5]
    rig.run("bash", "-c", re.search(r"To unmount: (.*)", advice)[1])
    assert not is_mounted(rig.mnt)
