# A constructed game. docs/adding-a-game.md goes through this description.
meta:
  id: quest
  title: A constructed adventure
  endian: le
  encoding: ASCII
  -savefs-files: ["*.qst"]
seq:
  - {id: magic, contents: QST1}
  - {id: len_name, type: u1}
  - {id: name, type: str, size: len_name, doc: The hero's name}
  - {id: gold, type: u2, doc: The hero's money}
  - {id: num_things, type: u2}
  - {id: things, type: thing, repeat: expr, repeat-expr: num_things, doc: What the hero carries}
  - {id: sum, type: u2, -savefs-checksum: {kind: sum, from: 0, to: _io.pos}}
types:
  thing:
    seq:
      - {id: kind, type: u1, enum: kind, doc: What it is}
      - {id: count, type: u1, doc: How many there are}
enums:
  kind: {7: torch, 9: rope}
