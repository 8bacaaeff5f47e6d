"""All that is not a game file."""

import ctypes
import errno
import mmap
import os

import pytest

from harness import eventually, fails_with, snapshot

WORK = """mkdir -p a/b; echo one > a/f; ln -s ../f a/b/link; ln a/f a/twin; echo two >> a/twin
head -c 300000 /dev/zero | tr '\\0' x > big; dd of=big bs=1 seek=7 conv=notrunc status=none <<< hi
truncate -s 200000 big; chmod 751 big; touch -d @1000 big; mv a c; mv c/b c/d; mkfifo pipe
mkdir gone; rmdir gone; echo old > over; echo new > tmp; mv tmp over; cat c/d/link c/f
stat -c '%n %F %a %s' big over c/f c/d/link pipe; stat -c '%h %Y' big; stat -c %h c/f"""


def test_files_behave_as_on_the_native_disk(fs):
    native = fs.home / "native"
    native.mkdir()
    fs.sh("mkdir work")
    outputs = [fs.run("bash", "-ec", WORK, cwd=cwd).stdout for cwd in (native, fs.mnt / "work")]
    assert outputs[0] == outputs[1]
    assert snapshot(native) == snapshot(fs.mnt / "work") == snapshot(fs.src / "work")


def test_an_open_file_outlives_its_name_and_can_be_mapped(fs):
    with (fs.mnt / "file").open("w+b") as file:
        file.write(b"abcdef")
        file.flush()
        with mmap.mmap(file.fileno(), 0) as memory:
            memory[0:2] = b"XY"
        assert (fs.src / "file").read_bytes() == b"XYcdef"
        (fs.mnt / "file").unlink()
        os.fchmod(file.fileno(), 0o600)
        file.truncate(3)
        assert os.pread(file.fileno(), 9, 0) == b"XYc"
        assert os.fstat(file.fileno()).st_nlink == 0


def test_links_are_shown_and_never_followed_out_of_the_source(rig):
    outside = rig.home / "outside"
    outside.mkdir()
    (outside / "save").write_bytes(rig.save.to_bytes())
    (rig.src / "link.hmb").symlink_to(outside / "save")
    (rig.src / "dir").mkdir()
    rig.mount()
    assert os.readlink(rig.mnt / "link.hmb") == str(outside / "save")
    held = os.open(rig.mnt / "dir", os.O_RDONLY)
    try:
        (rig.src / "dir").rmdir()
        (rig.src / "dir").symlink_to(outside)
        try:
            os.close(os.open("new", os.O_CREAT | os.O_WRONLY, dir_fd=held))
        except OSError:
            pass
    finally:
        os.close(held)
    assert os.listdir(outside) == ["save"]


def test_savefs_own_names_are_neither_shown_nor_made(rig):
    rig.mount("state=" + str(rig.src / "kept")).write("save/players/1", "cash = 1\n")
    assert sorted(os.listdir(rig.mnt)) == ["map.hmb", "save"]
    assert sorted(os.listdir(rig.src)) == ["kept", "map.hmb", "save"]
    for name in (".savefs", ".savefs-git", "kept"):
        with fails_with(errno.EPERM):
            (rig.mnt / name).mkdir()


def test_a_save_that_is_copied_in_keeps_its_extended_attributes(fs):
    os.setxattr(fs.src / "save", "user.finder", b"KNKF")
    fs.sh("cp -a ../src/save copy")
    eventually((fs.mnt / "copy").is_dir)
    assert os.getxattr(fs.src / "copy", "user.finder") == b"KNKF"


def test_space_can_be_allocated_and_two_files_exchanged(rig):
    for name in ("a", "b"):
        (rig.src / name).write_text(name)
    rig.mount().sh("fallocate -l 70000 big; fallocate -l 5000 save/scratch")
    assert (rig.src / "big").stat().st_size == 70000
    assert (rig.mnt / "save/scratch").stat().st_size == 5000

    def exchange(first, second):
        libc = ctypes.CDLL(None, use_errno=True)
        if libc.renameat2(-100, bytes(rig.mnt / first), -100, bytes(rig.mnt / second), 2) != 0:
            raise OSError(ctypes.get_errno(), "")

    exchange("a", "b")
    assert [rig.read("a"), rig.read("b"), (rig.src / "a").read_text()] == ["b", "a", "b"]
    rig.savefs("restore", "mnt/a")
    assert rig.read("a") == "a"
    with fails_with(errno.EINVAL):
        exchange("b", "map.hmb/items/001")
    rig.assert_files()


@pytest.mark.parametrize("path", ["notes", "map.hmb/notes"])
def test_a_mapping_of_a_file_that_is_open_to_append_writes_in_place(fs, path):
    fs.write(path, "hello")
    with (fs.mnt / path).open("a+b") as file:
        with mmap.mmap(file.fileno(), 0) as memory:
            memory[0:1] = b"J"
            memory.flush()
        file.write(b"!")
    fs.remount()
    assert fs.read(path) == "Jello!"


def test_a_copy_keeps_its_access_list_and_a_default_list_beats_the_umask(fs):
    fs.sh("echo x > ../f; setfacl -m u:1234:r ../f; cp -a ../f f")
    assert "user:1234:r--" in fs.run("getfacl", "-n", "src/f").stdout
    fs.sh("mkdir ../src/open; setfacl -dm o::rw ../src/open; until test -d open; do sleep 0.02; done; umask 077; echo > open/f")
    assert (fs.src / "open/f").stat().st_mode & 0o006 == 0o006
