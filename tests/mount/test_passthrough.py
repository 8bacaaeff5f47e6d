"""All that is not a game file."""

import errno
import mmap
import os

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
