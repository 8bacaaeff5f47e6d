"""The real programs, each saving a good edit twice and then a bad one. What is left then is in the
table in docs/contributing/testing.md."""

import contextlib
import json
import shutil
import tempfile

import pytest

from games import text_of
from harness import eventually

VIM = "-u NONE -i NONE -N -es -c 'set backupskip= writebackup backupcopy={}' -c \"%s/^x = .*/x = $V/\" -c wq -c cq 007"
EMACS = """emacs -Q --batch --eval '(setq make-backup-files t backup-inhibited nil)' 007 \
    --eval "(progn (re-search-forward \\"^x = .*\\") (replace-match \\"x = $V\\") (save-buffer))" """
SUBSTITUTE = '"s/^x = .*/x = $V/"'

# How to set x to $V in 007, with $NEW a whole new text; and
# what the record's name holds after a refusal.
TOOLS = {
    "vim auto": ("vim " + VIM.format("auto"), "old"),
    "vim yes": ("vim " + VIM.format("yes"), "old"),
    "vim no": ("vim " + VIM.format("no"), "old"),
    "neovim": ("nvim " + VIM.format("auto"), "old"),
    "emacs": (EMACS, "draft"),
    "ed": (r"printf '%s\n' 2" + SUBSTITUTE + " w q | ed -s 007", "draft"),
    "gio save": ('gio save 007 < "$NEW"', "old"),
    "sed -i": (f"sed -i {SUBSTITUTE} 007", "old"),
    "sed -i.bak": (f"sed -i.bak {SUBSTITUTE} 007", "missing"),
    "perl -pi": (f"perl -pi -e {SUBSTITUTE} 007", "old"),
    "gawk -i inplace": ("""gawk -i inplace -v v="$V" '/^x/ {$3 = v} 1' 007""", "old"),
    "patch": ('diff -u 007 "$NEW" > "$NEW.diff" || patch 007 "$NEW.diff"', "old"),
    "sponge": (f"sed {SUBSTITUTE} 007 | sponge 007", "draft"),
    "tee": ('tee 007 < "$NEW"', "draft"),
    "dd": ('dd if="$NEW" of=007 bs=5', "draft"),
    "cp -a": ('cp -a "$NEW" 007', "draft"),
    "install": ('install -m 644 "$NEW" 007', "draft"),
    "mv across filesystems": ('mv "$NEW" 007', "draft"),
    "rsync": ('rsync -I "$NEW" 007', "old"),
    "rsync --inplace": ('rsync -I --inplace "$NEW" 007', "draft"),
    "bash >": ('printf "type = 5\\nx = $V\\ny = 190\\n" > 007', "draft"),
    "bash >>": ('echo "x = $V" >> 007', "draft"),
    "dash >": ("""dash -c 'echo "x = $V" > 007'""", "draft"),
    "dash >>": ("""dash -c 'echo "x = $V" >> 007'""", "draft"),
}
RECORD = "map.hmb/items/007"


def assert_saved(fs, value):
    fs.map.items[7]["x"] = value
    fs.assert_files()
    assert fs.read(RECORD) == text_of(fs.map.items[7])
    assert fs.check() == ""


def assert_refused(fs, left):
    fs.assert_files()
    report = fs.check(status=0 if left == "old" else 1)
    assert f"{RECORD}:" in report and 'x: expected a number, found "far"' in report
    if left == "missing":
        assert not (fs.mnt / RECORD).exists()
    else:
        assert ("far" in fs.read(RECORD)) == (left == "draft")


@pytest.mark.parametrize("tool", TOOLS)
def test_tool(fs, tool):
    script, left = TOOLS[tool]
    if tool == "emacs" and int(fs.run("emacs", "-Q", "--batch", "--eval", "(princ emacs-major-version)").stdout) >= 30:
        left = "old"  # it puts its backup back

    def edit(value):
        (fs.home / "new").write_text(text_of(fs.map.items[7] | {"x": value}))
        fs.env |= {"V": value, "NEW": str(fs.home / "new")}
        return fs.run("bash", "-c", script, cwd=fs.mnt / "map.hmb/items", status=None)

    for value in ("12", "345"):
        done = edit(value)
        assert done.returncode == 0, done.stderr
        assert_saved(fs, value)
    done = edit("far")
    assert done.returncode != 0
    assert_refused(fs, left)
    fs.savefs("revert", fs.mnt)
    assert edit("6").returncode == 0
    assert_saved(fs, "6")


@pytest.mark.parametrize("name", ["fields", "pet"])
def test_each_tool_saves_a_record_among_names_from_the_data(rig, name):
    """Any name could be a child here, and so could the temporaries and the backups."""
    value = {"type": 5, "x": 0, "y": 190, "pet": {"type": 5, "x": 0, "y": 190}, "last": 1}
    (rig.src / "a.json").write_text(json.dumps(value))
    rig.mount("formats=json")
    for number, (script, _) in enumerate(TOOLS.values(), 1):
        (rig.home / "new").write_text(rig.read(f"a.json/{name}").replace(f"x = {number - 1}", f"x = {number}"))
        rig.env |= {"V": str(number), "NEW": str(rig.home / "new")}
        rig.run("bash", "-c", script.replace("007", name), cwd=rig.mnt / "a.json")
        value.get(name, value)["x"] = number
        assert (rig.src / "a.json").read_text() == json.dumps(value), script
    assert rig.check() == ""


class Terminal:
    """A tmux server of the test's own."""

    def __init__(self, fs, socket):
        self.fs, self.socket = fs, socket

    def tmux(self, *words, **more):
        return self.fs.run("tmux", "-S", self.socket, "-f", "/dev/null", *words, **more)

    def expect(self, text):
        eventually(lambda: text in self.tmux("capture-pane", "-p").stdout, limit=30)

    def press(self, *keys):
        self.tmux("send-keys", *keys)


@contextlib.contextmanager
def terminal(fs, command):
    directory = tempfile.mkdtemp()  # a socket's path must be short
    one = Terminal(fs, f"{directory}/s")
    one.tmux("new-session", "-d", "-x", "200", "-y", "20", f"{command}; echo ended; exec sleep 60")
    try:
        yield one
    finally:
        one.tmux("kill-server")
        shutil.rmtree(directory)


# The keys that save, what shows that it worked, and the keys that leave without saving.
SCREEN_EDITORS = {
    "nano": (["C-o", "Enter"], "Wrote 3 lines", ["C-c", "C-x", "n"]),
    "micro": (["C-s"], "Saved", ["C-q", "n"]),
}


@pytest.mark.parametrize("editor", SCREEN_EDITORS)
def test_screen_editor(fs, editor):
    save, saved, abandon = SCREEN_EDITORS[editor]
    for value in ("12", "345", "far"):
        with terminal(fs, f"{editor} mnt/{RECORD}") as screen:
            old = fs.map.items[7]["x"]
            screen.expect(f"x = {old}")
            screen.press("Down", "End", *["BSpace"] * len(old), *value)
            screen.expect(f"x = {value}")
            screen.press(*save)
            screen.expect("ad message" if value == "far" else saved)
            screen.press(*(abandon if value == "far" else [abandon[-2]]))
            screen.expect("ended")
        if value != "far":
            assert_saved(fs, value)
    assert_refused(fs, "draft")


def test_vim_jumps_to_the_line_that_check_names(fs):
    fs.sh("printf 'name = A\\n\\ncsah = 1\\n' > save/players/1", status=1)
    (fs.home / "errors").write_text(fs.savefs("check", "mnt", status=1).stdout)
    where = "call writefile([expand('%') . ' ' . line('.')], 'where')"
    fs.run("vim", "-u", "NONE", "-i", "NONE", "-Nes", "-c", "cfile errors", "-c", where, "-c", "q")
    assert (fs.home / "where").read_text() == "mnt/save/players/1 3\n"
