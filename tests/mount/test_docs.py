"""The transcripts in the README and the manual are run, and must say what they show."""

import re
import shutil
import sys
import xml.etree.ElementTree

import pytest

from harness import RELEASE, ROOT, is_mounted

MARK = "@@@ next command"


def transcript(page):
    """(command, output) for each `$` line of the page's console blocks."""
    text = "".join(re.findall(r"^```console\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*(?:\n> .*)*)\n((?:(?!\$ ).*\n)*)", text, re.M)
    return [(command.replace("\n> ", "\n"), output) for command, output in steps]


def timeless(text):
    text = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "TIME", text)
    return re.sub(r"bash: line \d+:", "bash:", text)


def play_folder(rig):
    """A copy of the samples, made as the tutorial says."""
    command = re.search(r"`(cp -rL tests/examples .*?)`", (ROOT / "docs/tutorial.md").read_text())[1]
    (rig.home / "tests").symlink_to(ROOT / "tests")
    rig.run("bash", "-ec", command)
    rig.mnt = rig.home / "play/mnt"
    (rig.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n")
    return rig.mnt.parent


def assert_transcript(rig, page, cwd):
    steps = transcript(page)
    script = "exec 2>&1\n" + "".join(f"echo '{MARK}'\n{command}\n" for command, _ in steps)
    outputs = rig.run("bash", "-c", script, status=None, cwd=cwd).stdout.split(MARK + "\n")[1:]
    assert [(command, timeless(output)) for (command, _), output in zip(steps, outputs, strict=True)] == [
        (command, timeless(output)) for command, output in steps
    ]
    assert len(steps) > 1 and not is_mounted(rig.mnt)


MANUAL = sorted(ROOT.glob("docs/**/*.md"))


@pytest.mark.parametrize("page", [str(page.relative_to(ROOT)) for page in MANUAL if "```console" in page.read_text()])
def test_the_transcript_is_true(rig, page):
    assert_transcript(rig, page, play_folder(rig))


def test_the_example_of_the_man_page_works(rig):
    script = re.search(r"# EXAMPLES.*?```\n(.*?)```", (ROOT / "docs/savefs.1.scd").read_text(), re.S)[1]
    play = play_folder(rig)
    assert "cash = 1240 (was 1000000)" in rig.run("bash", "-ec", script, cwd=play).stdout
    assert (play / "saves/rainy-sunday").read_bytes() == (ROOT / "tests/samples/rainy-sunday").read_bytes()


def test_the_whole_descriptions_in_the_manual_load(rig):
    texts = [text for page in MANUAL for text in re.findall(r"```yaml\n(meta:.*?)```", page.read_text(), re.S)]
    assert len(texts) > 1
    for text in texts:
        (rig.home / "example.ksy").write_text(text)
        assert rig.savefs("check", "example.ksy").stdout == ""


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *MANUAL]:
        for target, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)#"]*)#?([^)"]*)', page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-").lower() for one in headings], page.name


def test_the_recording_is_what_savefs_does(rig):
    recording = rig.run(sys.executable, ROOT / "scripts/record.py", RELEASE).stdout
    assert recording == (ROOT / "docs/pictures/session.svg").read_text()
    assert "rupees = 500" in "".join(xml.etree.ElementTree.fromstring(recording).itertext())


@pytest.fixture
def demo(rig):
    """What scripts/run says in a copy, so as to leave alone a demo that someone is using."""
    for part in ("scripts", "tests/samples", "tests/examples"):
        shutil.copytree(ROOT / part, rig.home / part, symlinks=True)
    (rig.home / "build/release").mkdir(parents=True)
    shutil.copy(RELEASE, rig.home / "build/release")
    (rig.home / "build/release/build.ninja").write_text("build all: phony\n")
    rig.mnt = rig.home / "build/demo/mnt"
    rig.env["PATH"] = "/usr/bin:/bin"
    return rig.run("scripts/run").stdout


def test_the_readme_goes_on_from_the_demo(rig, demo):
    assert_transcript(rig, "README.md", rig.home)


def test_the_suggestions_of_the_demo_work(rig, demo):
    outputs = [rig.run("bash", "-c", line).stdout for line in re.findall(r"^    (.*)", demo, re.M)]
    assert len(outputs) == 4 and "cash = 1240 (was 1000000)" in outputs[2] and "zelda3 in padding" in outputs[3]
    rig.run("bash", "-c", re.search(r"To unmount: (.*)", demo)[1])
    assert not is_mounted(rig.mnt)
