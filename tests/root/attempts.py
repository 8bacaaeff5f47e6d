"""Run as an ordinary user: tries things on files, and prints which were allowed, as JSON.

Usage: attempts.py mount|source PATH...   Each path leads to map.hmb and plain in a folder.
"""

import json
import os
import sys


def allowed(action, *arguments):
    try:
        action(*arguments)
    except PermissionError:
        return False
    return True


def read(path):
    with open(path, "rb") as file:
        file.read()


def write(path, text=b"", flags=0):
    fd = os.open(path, os.O_WRONLY | flags)
    try:
        os.write(fd, text)
    finally:
        os.close(fd)


def replace(record):
    write(record + ".new", b"y = 8\n", os.O_CREAT)
    os.rename(record + ".new", record)


def in_a_game(game):
    return {
        "read": allowed(read, f"{game}/items/001"),
        "list": allowed(os.listdir, f"{game}/items"),
        "draw": allowed(read, f"{game}/.picture.svg"),
        "write": allowed(write, f"{game}/items/001", b"x = 9\n", os.O_TRUNC),
        "replace": allowed(replace, f"{game}/items/001"),
        "add": allowed(write, f"{game}/items/020", b"type = 1\nx = 2\ny = 3\n", os.O_CREAT),
        "remove": allowed(os.unlink, f"{game}/items/002"),
    }


def on_a_game_file(game):
    reads, writes = allowed(read, game), allowed(write, game)
    return dict.fromkeys(["read", "list", "draw"], reads) | dict.fromkeys(
        ["write", "replace", "add", "remove"], writes
    )


def attempts(folder, mounted):
    plain = f"{folder}/plain"
    return (in_a_game if mounted else on_a_game_file)(f"{folder}/map.hmb") | {
        "rename the game": allowed(os.rename, f"{folder}/map.hmb", f"{folder}/new.hmb"),
        "read plain": allowed(read, plain),
        "write plain": allowed(write, plain, b"x"),
        "touch plain": allowed(os.utime, plain, (1, 1)),
        "chmod plain": allowed(os.chmod, plain, 0o640),
        "remove plain": allowed(os.unlink, plain),
        "list the folder": allowed(os.listdir, folder),
        "make": allowed(write, f"{folder}/made", b"", os.O_CREAT) and os.stat(f"{folder}/made")[4:6],
    }


print(json.dumps({path: attempts(path, sys.argv[1] == "mount") for path in sys.argv[2:]}))
