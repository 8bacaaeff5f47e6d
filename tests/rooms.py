"""A small described game with nested lists and raw files."""

HEAD = "meta: {id: game, endian: le, encoding: UTF-8, -savefs-files: ['*.sav']}\n"

ROOMS = """
seq:
  - {id: num_rooms, type: u1}
  - {id: rooms, type: room, repeat: expr, repeat-expr: num_rooms}
  - {id: corners, type: point, repeat: expr, repeat-expr: 2}
types:
  point: {seq: [{id: x, type: u1}, {id: y, type: u1, valid: {max: 9}}]}
  room:
    seq:
      - {id: light, type: u1}
      - {id: len_art, type: u2}
      - {id: art, size: len_art}
      - {id: num_doors, type: u1}
      - {id: doors, type: point, repeat: expr, repeat-expr: num_doors}
"""
FIRST, SECOND, CORNERS = b"\7\3\0art\1\4\5", b"\x08\0\0\0", b"\1\2\3\4"


def lay_out(folder):
    (folder / "game.ksy").write_text(HEAD + ROOMS)
    (folder / "g.sav").write_bytes(b"\2" + FIRST + SECOND + CORNERS)
