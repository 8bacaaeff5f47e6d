"""The transcripts in the README and the tutorial are run, and must say what they show."""

import re
import shutil

import pytest

from harness import BUILD, ROOT, is_mounted

MARK = "@@@ next command"


def transcript(page):
    """(command, output) for each `$` line of the page's console blocks."""
    text = "".join(re.findall(r"^```console\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*(?:\n> .*)*)\n((?:(?!\$ ).*\n)*)", text, re.M)
    return [(command.replace("\n> ", "\n"), output) for command, output in steps]


def timeless(text):
    text = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "TIME", text)
    return re.sub(r"bash: line \d+:", "bash:", text)


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in ("tutorial", "git", "whole-games", "descriptions", "new-format"))])
def test_the_transcript_is_true(rig, page):
    shutil.copytree(ROOT / "tests/samples", rig.home / "saves")
    (rig.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n")
    steps = transcript(page)
    script = "exec 2>&1\n" + "".join(f"echo '{MARK}'\n{command}\n" for command, _ in steps)
    outputs = rig.run("bash", "-c", script, status=None).stdout.split(MARK + "\n")[1:]
    assert [(command, timeless(output)) for (command, _), output in zip(steps, outputs)] == [
        (command, timeless(output)) for command, output in steps
    ]
    assert len(steps) > 3 and not is_mounted(rig.mnt)


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_demo_mounts_and_its_suggestions_work(rig):
    """In a copy, so as to leave alone a demo that someone is using."""
    for part in ("scripts", "tests/samples", "tests/described-sample"):
        shutil.copytree(ROOT / part, rig.home / part)
    (rig.home / "build/release").mkdir(parents=True)
    shutil.copy(BUILD / "release/savefs", rig.home / "build/release")
    (rig.home / "build/release/build.ninja").write_text("build all: phony\n")
    rig.mnt = rig.home / "build/demo/mnt"
    advice = rig.run("scripts/run").stdout
    outputs = [
        rig.run("bash", "-c", line).stdout for line in re.findall(r"^    (.*)", advice, re.M)
    ]
    assert len(outputs) == 6 and "cash = 1000000 (was 1240)" in outputs[2]
    assert outputs[3] == "name = Ada\ngold = 1250\n" and "gold = 9999" in outputs[5]
    rig.run("bash", "-c", re.search(r"To unmount: (.*)", advice)[1])
    assert not is_mounted(rig.mnt)
