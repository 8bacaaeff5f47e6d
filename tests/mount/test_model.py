"""Random file operations, compared after each with a model of what the game files must hold."""

import errno
import os
import random

import pytest

from games import item, player, text_of
from harness import SEED, SOAK, fails_with, snapshot


class Walk:
    def __init__(self, fs, rng):
        self.fs, self.rng = fs, rng
        self.leaving = False  # the last player's file is removed, but something refers to them

    def pick(self):
        """The path of a record that is there, its fields, and a change to them."""
        name, model = self.rng.choice([("save", self.fs.save), ("map.hmb", self.fs.map)])
        records = model.records()
        if self.leaving and name == "save":
            del records[f"players/{len(model.players)}"]
        group = self.rng.choice(sorted({path.split("/")[0] for path in records}))
        path = self.rng.choice([path for path in records if path.split("/")[0] == group])
        someone = self.rng.randrange(len(self.fs.save.players) + 1 - self.leaving)
        number = self.rng.randrange(64, 5000)
        key, value = self.rng.choice(
            {
                "game": [("current_player", someone), ("group_owners", f"{someone} -1")],
                "squares": [("owner", someone), ("mortgaged", self.rng.choice(["yes", "no"]))],
                "players": [("cash", -number), ("name", f"Zoé {number}"), ("creditor", someone)],
                "fate": [("position", number), ("order", f"1 {number}")],
                "map": [("target", number), ("background", f"{number}b.png")],
                "items": [("x", number), ("y", number), ("type", number % 16)],
            }[group]
        )
        return self.fs.mnt / name / path, records[path], {key: str(value)}

    def put(self, path, text, how):
        other = path.with_name(path.name + "~")
        if how == "rename":
            other.write_text(text)
            try:
                other.rename(path)
            finally:
                other.unlink(missing_ok=True)
            return
        if how == "aside":
            path.rename(other)
            other.unlink()
        elif how == "x":
            path.unlink()
        with path.open({"aside": "w"}.get(how, how)) as file:
            file.write(text)

    def edit(self):
        path, fields, change = self.pick()
        how = self.rng.choice(["w", "a", "x", "rename", "aside"])
        fields |= change
        self.put(path, text_of(fields if how == "x" or self.rng.random() < 0.5 else change), how)

    def refuse(self):
        path, fields, change = self.pick()
        how = self.rng.choice(["w", "a", "rename", "aside"])
        with fails_with(errno.EBADMSG):
            self.put(path, text_of(fields | change) + "oops\n", how)
        # While `game` or `map` is missing, this step's removals are undone.
        if how != "aside" or path.name not in ("game", "map"):
            self.fs.assert_files()
        path.write_text(text_of(fields))

    def item_path(self, number):
        return self.fs.mnt / f"map.hmb/items/{number:03}"

    def shuffle_items(self):
        items = self.fs.map.items
        old, new = self.rng.randrange(1, 25), self.rng.randrange(1, 25)
        if old not in items:
            items[old] = item(1, 100 + new, 200)
            self.put(self.item_path(old), text_of(items[old]), self.rng.choice(["w", "rename"]))
        elif self.rng.random() < 0.5:
            self.item_path(old).rename(self.item_path(new))
            items[new] = items.pop(old)
        else:
            self.item_path(old).unlink()
            del items[old]

    def resize_save(self):
        save = self.fs.save
        group, records = self.rng.choice([("players", save.players), ("fate", save.fate)])
        if group == "players" and self.leaving:
            self.leaving = False
            self.fs.write(f"save/players/{len(records)}", text_of(records[-1]))
        elif len(records) > 1 and self.rng.random() < 0.5:
            os.unlink(self.fs.mnt / f"save/{group}/{len(records)}")
            self.leaving |= group == "players"
            if group == "fate":
                records.pop()
        else:
            records.append(player("New") if group == "players" else {"position": "0", "order": "1"})
            self.fs.write(f"save/{group}/{len(records)}", text_of(records[-1]))

    def change_outside(self):
        self.fs.map.header["time"] = str(self.rng.randrange(10, 500))
        self.fs.replace_outside("map.hmb", self.fs.map.to_bytes())
        self.fs.write("map.hmb/map", "# only makes the daemon look\n")

    def let_the_last_player_go(self):
        save = self.fs.save
        references = [save.game["current_player"], *save.game["group_owners"].split()]
        references += [one["owner"] for one in save.squares] + [
            one["creditor"] for one in save.players[:-1]
        ]
        if self.leaving and str(len(save.players)) not in references:
            save.players.pop()
            self.leaving = False

    def assert_tree(self):
        for name, model in (("save", self.fs.save), ("map.hmb", self.fs.map)):
            expected = {path: text_of(one).encode() for path, one in model.records().items()}
            if self.leaving and name == "save":
                del expected[f"players/{len(model.players)}"]
            assert snapshot(self.fs.mnt / name) | {"format": b""} == expected | {"format": b""}

    def step(self):
        moves = [self.edit, self.refuse, self.shuffle_items, self.resize_save, self.change_outside]
        self.rng.choices([*moves, self.assert_tree, self.fs.remount], [40, 10, 20, 15, 5, 8, 2])[
            0
        ]()
        self.let_the_last_player_go()
        self.fs.assert_files()


@pytest.mark.parametrize("seed", range(SEED, SEED + (40 if SOAK else 2)))
def test_the_files_hold_what_the_model_does(fs, seed):
    walk = Walk(fs, random.Random(seed))
    for _ in range(2500 if SOAK else 300):
        walk.step()
    walk.assert_tree()
