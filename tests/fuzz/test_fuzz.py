"""Each fuzz target, briefly and seeded; for ten minutes under scripts/soak. An input that once
failed goes in findings/TARGET, and is tried on every run."""

import base64
import gzip
import importlib
import lzma
import random
import re
import struct
import subprocess
import tarfile
import zlib

import pytest

import archives
import consoles
from games import apple_file, binhex, finder_info, macbinary
from harness import BUILD, ROOT, SEED, SOAK
from images import RESOURCES, WRAPPINGS, make_volume, resource_fork
from layouts import Layout

SYNTAXES = sorted(path.name.removesuffix("_samples.py") for path in ROOT.glob("tests/engines/*_samples.py"))
PACKED = zlib.compress(b"\x63\2a\0")
PIECES = b"\3\xa0\x12\0\x12\2\1\x14\0\2\x17\0\3\x19\4\4\x1d%cabhi\0\7\7\x62\3\x60\1" % len(PACKED) + PACKED
DESCRIPTIONS = [
    """meta: {id: a, endian: le, -savefs-charsets: {c: {code: u2be, fill: 0, 0x12: [A, BC]}}}
seq: [{id: l, type: s, size: 4, repeat: expr, repeat-expr: 3, -savefs-used: _.u1(0) > 2}, {id: t, size: 2, -savefs-charset: c}]
instances:
  j: {value: 0, -savefs-found: '_io.sum(0, 3)'}
  f: {pos: 14, type: u1, -savefs-follows: j + l.uses(1).to_i}
  k: {pos: 15, size: 2, -savefs-copy: 1}
  c: {pos: 17, type: u2, -savefs-checksum: {kind: crc-16/arc, ranges: [[0, 2], [14, 19]], if: j > 1}}
  g: {pos: 19, size: 1, -savefs-flags: e}
  m: {pos: 20, type: u3, -savefs-scale: {per: 60, time: true}, -savefs-max: 9}
types: {s: {seq: [{id: r, type: u1, -savefs-refers: l}, {id: a, type: u1, -savefs-adjust: r, -savefs-warn: {if: _ > 1, say: x}}]}}
enums: {e: {0: z}}""",
    "meta: {id: a, imports: [b], -savefs-if: x > 0}\ninstances: {x: {pos: 0, type: u1, valid: 3}}",
    """meta: {id: a, endian: be, encoding: UTF-16BE}
seq: [{id: o, type: u1}, {id: s, size: 4, type: s}, {size: 2}, {id: t, size: 3, terminator: 2, -savefs-charset: {0: ab}}]
instances:
  m: {pos: o * 2, type: a, -savefs-movable: true, if: _io.pos < 12}
  i: {io: s._io, pos: _io.size / 20, type: b3, repeat: eos}
  c: {pos: 20, type: u2, -savefs-checksum: {kind: fold, word: u2, step: _ * 3 ^ _word, from: 1, to: _io.size}}
types: {s: {seq: [{id: c, type: u1, -savefs-checksum: {kind: crc, poly: 7, from: 0, to: 4}}]}}""",
]
EXPRESSIONS = [
    "n == e::one and not (u > 0x7f_ff) ? -f * 1.5e3 : ~u >> 3 % 2",
    'f"{d + 1}{s.reverse.substring(0, 1)}" + c.to_s + "\\u00e9" + [104].to_s("ASCII")',
    "l[l.size - 1].b.first.to_s.to_i(16) + sizeof<p> + i._io.pos",
    "[_root.l.last.as<p>._parent, v, [1.5, 2].max, c == 'A']",
    "_root",
]


def layer_seeds():
    """One file of each codec, behind its index in CODECS."""
    text = b"gold=10;gold=11;gold=12"
    packed = zlib.compress(text)
    files = [
        gzip.compress(text, mtime=1) + b"junk\0",
        packed,
        packed[2:-4],
        b"\x28\xb5\x2f\xfd\x20\3\x19\0\0abc",
        lzma.compress(text, preset=0),
        b"#RZIPv\1#" + struct.pack("<IQI", 256, len(text), len(packed)) + packed,
        base64.encodebytes(text * 3),
        text,
        bytes(32),
        b"IYIwxkAA",
        "x\xff".encode(),
    ]
    return [bytes([index]) + file for index, file in enumerate(files)]


def archive_seeds(rig):
    files = {"d/a": b"one" * 9, "b.so": b"12345", "c": b""}
    made = [make(rig.home / kind, files).read_bytes() for kind, make in archives.MAKERS.items() if kind != "pages"]
    return [data + bytes(more) for data in made for more in range(3)]


def console_seeds():
    """Each is the index of a format, and a file with its runs spelt short."""
    small = b"SC\1\2\3\0\0\0\4\1\1\1\2\3\2".ljust(32, b"\0")
    block, page = small.ljust(0x2000, b"\0"), small.ljust(256, b"\0")
    games = [consoles.swapped(small, 4), consoles.sharkport(small[:16]), consoles.action_replay(small), consoles.spread(small[:15])]
    games += [consoles.gci("NAME01-a", block), consoles.psv("BA", block), consoles.mcs("BA", block)]
    card = consoles.playstation_card({"BASLUS-00001": block * 2, "odd": block}, {"BASLUS-00002": block})
    pak = consoles.controller_pak({"NOTE01-A": page * 2, "XOTE01-B-C": page})
    files = [(0, game) for game in games] + [(1, card), (1, b"\0PMV".ljust(128, b"\0") + card), (2, pak)]
    runs = [re.findall(rb"(?s)((..)\2{5,})|(.)", file) for _, file in files]
    texts = ["".join(f" {pair.hex()}*{len(run) // 2} " if run else one.hex() for run, pair, one in parts) for parts in runs]
    return [bytes([index]) + text.encode() for (index, _), text in zip(files, texts)]


def seeds(rig, target):
    if target == "console":
        return console_seeds()
    if target == "layers":
        return layer_seeds()
    if target == "zip":
        return archive_seeds(rig)
    save, level = rig.save.to_bytes(), rig.map.to_bytes()
    if target in SYNTAXES:
        return importlib.import_module(f"engines.{target}_samples").SAMPLES
    if target == "state":
        rig.mount().sh(
            "rm map.hmb/items/002 map.hmb/map; echo x > map.hmb/note; echo y=z > map.hmb/items/001 || :"
        )
        rig.unmount()
        view = (rig.src / ".savefs/files/map.hmb/.savefs-view").read_bytes()
        spelling = (
            rig.savefs("cat", "src/map.hmb").stdout.split("format: ", 1)[1].replace("format: ", "")
        )
        return [view, f"items = 1-1 5-5\nguided = yes\n\n{spelling}".encode()]
    if target == "forms":
        asked = [(b"\0", "save", ["--as", "json"]), (b"\0", "save", ["--list", "players"])]
        asked += [(b"\1", "map.hmb", ["--as", form]) for form in ("text", "json", "csv", "tmx")]
        printed = [mark + rig.savefs("cat", *how, f"src/{name}").stdout.encode() for mark, name, how in asked]
        small = [re.sub(rb'(?s)  <object id="3".*</object>\n|"squares": \{.*?\n  \},', b"", one) for one in printed]
        return [*small, b"\0players/1: removed\nsquares/02: owner = 2\nplayers/2: name = '=1"]
    if target == "hfs":
        start = bytearray(make_volume(rig).read_bytes()[: 62 << 10])
        struct.pack_into(">H", start, 1024 + 18, 116)
        return [wrap(start) for wrap, _ in WRAPPINGS.values()]
    if target == "resources":
        return [resource_fork(RESOURCES)]
    if target == "journal":
        with tarfile.open(ROOT / "tests/stored/container2.tar.gz") as stored:
            rest, records = stored.extractfile(".savefs-in-Gold.ipa/waiting/journal").read(), []
        while rest:
            end = 12 + struct.unpack_from("<I", rest)[0]
            records, rest = [*records, rest[12:end]], rest[end:]
        return records
    if target == "ksy":
        layouts = [Layout(random.Random(number)) for number in range(60)]
        texts = [re.sub(r"\n *", " ", one.description("g")).replace('"', "'") for one in layouts]
        pairs = [text.encode() + b"\0" + one.root.make().encode() for text, one in zip(texts, layouts)]
        return [pair for pair in pairs if len(pair) < 2048] + [text.encode() + b"\0" + PIECES for text in DESCRIPTIONS]
    return {
        "described": [PIECES, b"\3\x40\x99\0\5\4\2\6\0", b"\3\x20\0\3\6\4\0\3\x40\1"],
        "learn": [bytes([sort + 3, 7, 90, 33, 61, 2]) + b"QST1\0\7" + bytes(41) + b"\7" + b"".join(bytes([5, n, 47, n + k, 9, k]) for k, n in enumerate(b"Z!=\2")) for sort in (0, 16, 32, 64, 128)],
        "expression": [text.encode() for text in EXPRESSIONS],
        "knkf": [save, b"\xef\xbb\xbf" + rig.save.to_bytes("\r\n", "utf-8") + b"more"],
        "hmb": [
            level,
            b"60\na.png\n500\n" + rig.map.table(">", "xyt"),
            b"<\0\0\0a.png" + bytes(19),
        ],
        "macbinary": [macbinary(save, 1), macbinary(save, 3, resource=b"fork", comment=b"note")],
        "applesingle": [apple_file(0x51600, {3: b"n", 9: finder_info(), 1: save, 2: b"fork", 8: b"date"})],
        "binhex": [binhex(save, resource=b"\x90\x90\0\0\0\0\0")],
        "text": [
            b'\0name = " a\\t\\u00e9"\ncash: $1,500.25\r\nsquares = 1, 2\n# note\nin jail = TRUE',
            b"\1signature = A 1\ngroup_owners = -1 2",
            b"\5wrapper = macbinary\nspelling = game:gap=%09 players/1:cash=%201500 fate/2:cr=%0A",
            b"\5encoding = utf-8\nline_ending = lf\ntrailing_text = a%0A\nwrapper = binhex",
            b"\6header_layout = length2z fixed:16 until:0d0a\nheader_prefix = 01\nbyte_order = big",
            b"\7" + "background = b.png\ntime = 5".encode("utf-16"),
        ],
    }[target]


@pytest.mark.parametrize("target", ["knkf", "hmb", "text", "state", "macbinary", "binhex", "ksy", "described", "expression", "forms", "hfs", "applesingle", "layers", "console", "learn", "zip", "resources", "journal", *SYNTAXES])
def test_fuzz(rig, target):
    corpus = rig.home / "corpus"
    corpus.mkdir()
    findings = [path.read_bytes() for path in sorted(ROOT.glob(f"tests/fuzz/findings/{target}/*"))]
    for number, seed in enumerate(seeds(rig, target) + findings):
        (corpus / str(number)).write_bytes(seed)
    length = "-max_total_time=600" if SOAK else f"-runs={100 if target == 'learn' else 1000}"
    # The entropic schedule, and a stack for each allocation, would take half the time.
    rig.env["ASAN_OPTIONS"] += ":malloc_context_size=2"
    longest = {"hfs": 65536, "region": 20480}.get(target, 2048)
    flags = [length, f"-seed={SEED}", f"-max_len={longest}", "-timeout=25", "-entropic=0"]
    rig.env["FUZZ_SYNTAX"] = target
    command = [BUILD / f"fuzz/tests/fuzz_{'syntax' if target in SYNTAXES else target}", *flags, corpus]
    done = subprocess.run(
        command,
        cwd=rig.home,
        env=rig.env,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    assert done.returncode == 0, done.stderr[-4000:]
    print(target, re.search(r"Done \d+ runs.*", done.stderr)[0])
