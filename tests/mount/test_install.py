"""Installed from a clone, and unpacked from the package, savefs works away from the checkout."""

import os
import re
import shutil
import subprocess

from harness import ROOT, eventually, is_mounted
from namespaces import NAMESPACE

INSTALLED = [
    "bin/savefs",
    "sbin/mount.fuse.savefs",
    "share/bash-completion/completions/savefs",
    "share/man/man1/savefs.1",
    "share/man/man5/savefs.5",
    "share/man/man8/mount.fuse.savefs.8",
    "share/doc/savefs/docs/recipes.md",
    *(f"share/savefs/examples/{path.name}" for path in ROOT.glob("tests/examples/*")),
    *(f"share/savefs/descriptions/{path.name}" for path in ROOT.glob("formats/games/descriptions/*.ksy")),
]


def build(*command, cwd):
    return subprocess.run(
        command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True, timeout=900
    ).stdout


def assert_saves_an_edit(rig, program):
    rig.mount(program=program).sh("sed -i 's/^cash.*/cash = 1/' save/players/1")
    rig.save.players[0]["cash"] = "1"
    rig.assert_files()
    rig.unmount()


def assert_opens_other_games(rig, prefix):
    """With no option, and from the samples that were installed."""
    for folder in ("emulator", "rpg"):
        shutil.copytree(prefix / "share/savefs/examples" / folder, rig.src / folder)
    rig.mount(program=prefix / "bin/savefs")
    rig.write("emulator/zelda.srm/slots/001", "rupees = 321\n")
    rig.write("rpg/file1.rmmzsave/party/fields", "_gold = 321\n")
    assert complete(rig, prefix, "cat", "mnt/map.hmb/.v") == ["mnt/map.hmb/.views"]
    assert complete(rig, prefix, "cat", "mnt/rpg/.v") == []
    rig.unmount()
    said = rig.run(prefix / "bin/savefs", "cat", "src").stdout
    assert "rupees = 321" in said and "_gold = 321" in said
    library = rig.run(prefix / "bin/savefs", "describe").stdout
    assert sorted(re.findall(r"^\w+", library, re.M)) == sorted(path.stem for path in ROOT.glob("formats/games/descriptions/*.ksy"))


def assert_manual_covers_the_program(rig, prefix):
    commands = re.findall(r"^  savefs ([\w-]+)", rig.savefs("help").stdout, re.MULTILINE)
    pages = [
        rig.run("man", "--warnings", "--nh", "--nj", "-M", prefix / "share/man", n, "savefs")
        for n in "15"
    ]
    assert [page.stderr for page in pages] == ["", ""]
    zsh = (prefix / "share/zsh/site-functions/_savefs").read_text()
    for command in commands:
        flags = set(re.findall(r"--[\w-]+", rig.savefs(command, "--help").stdout))
        assert f"savefs {command}" in pages[0].stdout and f"'{command}:" in zsh
        assert all(flag in pages[0].stdout and flag in zsh for flag in flags)
    assert "savefs-token" in pages[1].stdout
    return commands


def complete(rig, prefix, *words):
    script = f"""source {prefix}/share/bash-completion/completions/savefs
        COMP_WORDS=(savefs "$@"); COMP_CWORD=$#; _savefs; echo "${{COMPREPLY[@]}}" """
    return rig.run("bash", "-c", script, "-", *words).stdout.split()


def assert_zsh_completes(rig, prefix):
    (rig.home / ".zshrc").write_text(f"fpath=({prefix}/share/zsh/site-functions $fpath); autoload compinit; compinit -u; PS1='ready '")
    rig.mount(program=prefix / "bin/savefs")
    tmux = ("tmux", "-S", rig.home / "tmux")
    rig.run(*tmux, "new-session", "-d", "zsh")
    try:
        eventually(lambda: "ready" in rig.run(*tmux, "capture-pane", "-p").stdout)
        for typed, whole in (("gi", "git-setup"), ("help chro", "help chrono_trigger"), ("cat mnt/save/.v", "cat mnt/save/.views/")):
            rig.run(*tmux, "send-keys", "C-u", f"savefs {typed}", "Tab")
            eventually(lambda: f"savefs {whole}" in rig.run(*tmux, "capture-pane", "-p").stdout)
    finally:
        rig.run(*tmux, "kill-server")
    rig.unmount()


def assert_mount_finds_it(rig, prefix):
    rig.env["PATH"] = "/usr/bin:/bin"
    rig.run(prefix / "sbin/mount.fuse.savefs", rig.src, rig.mnt, "-o", "rw,relatime,nodev,nosuid")
    assert is_mounted(rig.mnt) and "cash = 1\n" in rig.read("save/players/1")
    rig.savefs("unmount", "mnt")
    if os.geteuid() == 0:  # only root may name an fstab
        (rig.home / "fstab").write_text(
            f"{rig.src} {rig.mnt} fuse.savefs noauto,item_order=xyt 0 0\n"
        )
        script = f"""mount --bind {prefix}/bin /usr/local/bin; mount --fstab fstab {rig.mnt}
            cat mnt/map.hmb/format; /usr/local/bin/savefs unmount mnt"""
        assert "item_order = xyt" in rig.run(*NAMESPACE, "sh", "-ec", script).stdout


def test_an_installation_from_a_clone(rigs, tmp_path):
    prefix = tmp_path / "prefix"
    build("git", "-c", "safe.directory=*", "clone", "-q", ROOT.as_uri(), "clone", cwd=tmp_path)
    build(
        "meson",
        "setup",
        f"--prefix={prefix}",
        "--buildtype=plain",
        "clone/build",
        "clone",
        cwd=tmp_path,
    )
    build("meson", "install", "-C", "clone/build", cwd=tmp_path)
    build("rm", "-rf", "clone", cwd=tmp_path)
    assert all((prefix / path).exists() for path in INSTALLED)

    rig = rigs()
    assert_saves_an_edit(rig, prefix / "bin/savefs")
    assert_opens_other_games(rig, prefix)
    commands = assert_manual_covers_the_program(rig, prefix)
    assert complete(rig, prefix, "help", "chro") == ["chrono_trigger"]
    assert set(commands) <= set(complete(rig, prefix, ""))
    assert complete(rig, prefix, "check", "--s") == ["--strict"]
    assert complete(rig, prefix, "mount", "-o", "ro,fol") == ["ro,follow"]
    assert complete(rig, prefix, "cat", "-o", "formats", "=", "doo") == ["doom"]
    assert complete(rig, prefix, "cat", "-o", "item_order", "=") == ["txy", "xyt"]
    assert complete(rig, prefix, "help", "pokemon_red", "mone") == ["money"]
    assert_zsh_completes(rig, prefix)
    assert_mount_finds_it(rig, prefix)


def test_the_debian_package(rig):
    package = build(ROOT / "scripts/package", cwd=rig.home).strip()
    assert re.fullmatch(rf"{ROOT}/build/savefs_[\d.]+_\w+\.deb", package)
    depends = rig.run("dpkg-deb", "-f", package, "Depends").stdout
    assert all(name in depends for name in ("libc6", "libfuse3", "libglib2.0", ", fuse3"))
    assert not re.search("^[EW]: ", rig.run("lintian", package).stdout, re.MULTILINE)
    rig.run("dpkg-deb", "-x", package, "root")
    assert all(list((rig.home / "root/usr").glob(f"{path}*")) for path in INSTALLED)
    changelog = rig.run("zcat", "root/usr/share/doc/savefs/changelog.gz").stdout
    assert re.findall(r"^savefs \((.*)\)", changelog, re.MULTILINE) == [rig.savefs("--version").stdout.split()[1]]
    assert_saves_an_edit(rig, rig.home / "root/usr/bin/savefs")
    assert_opens_other_games(rig, rig.home / "root/usr")
