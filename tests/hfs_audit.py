"""A consistency checker for classic HFS volumes, after Inside Macintosh: Files.

It shares nothing with the code under test. Every inconsistency is an AssertionError.
"""

import re
import struct
from collections import Counter, namedtuple

# finder_info is FInfo and FXInfo (32 bytes); flags is the catalog record's flag byte.
File = namedtuple("File", "id type creator data rsrc finder_info flags")

SECTOR = NODE = 512
INDEX, HEADER, MAP, LEAF = 0, 1, 2, 255
FOLDER, FILE, FOLDER_THREAD, FILE_THREAD = 1, 2, 3, 4
ROOT_PARENT, ROOT, EXTENTS, CATALOG, BAD_BLOCKS, FIRST_USER_ID = 1, 2, 3, 4, 5, 16
DATA, RSRC = 0, 255
HAS_THREAD = 2
PLAIN_NAME = re.compile(rb"[A-Za-z0-9 .]*")


def need(condition, message):
    if not condition:
        raise AssertionError(message)


def same(found, expected, what):
    if found != expected:
        raise AssertionError(f"{what} is {found!r}, should be {expected!r}")


def cut(data, start, size, what):
    need(0 <= start <= start + size <= len(data), f"{what} is out of bounds")
    return data[start : start + size]


def fields(layout, data, start, what):
    return struct.unpack(">" + layout, cut(data, start, struct.calcsize(">" + layout), what))


def pascal(data, start, what):
    return cut(data, start + 1, fields("B", data, start, what)[0], what)


def set_bits(bitmap, count):
    return {n for n in range(count) if bitmap[n // 8] & (0x80 >> n % 8)}


def volumes(image):
    """The HFS volumes of a raw, DiskCopy 4.2 or Apple Partition Map image."""
    image = bytes(image)
    if image[82:84] == b"\1\0" and image[0] < 64 and image[1108:1110] == b"BD":
        size, _, checksum = fields("III", image, 64, "DiskCopy header")
        need(size % SECTOR == 0, "DiskCopy data is not whole sectors")
        image = cut(image, 84, size, "DiskCopy data")
        total = 0
        for (word,) in struct.iter_unpack(">H", image):
            total = (total + word) & 0xFFFFFFFF
            total = total >> 1 | (total & 1) << 31
        same(checksum, total, "DiskCopy data checksum")
    if image[1024:1026] == b"BD":
        return [image]
    unit = SECTOR
    if image[:2] == b"ER" and image[SECTOR : SECTOR + 2] != b"PM":
        (unit,) = fields("H", image, 2, "driver descriptor")
    need(image[unit : unit + 2] == b"PM", "neither an HFS volume nor a partition map")
    found = []
    for n in range(1, fields("I", image, unit + 4, "partition map")[0] + 1):
        signature, start, size, kind = fields("2s6xII32x32s", image, n * unit, f"partition {n}")
        same(signature, b"PM", f"signature of partition {n}")
        if kind.split(b"\0")[0] == b"Apple_HFS":
            found.append(cut(image, start * unit, size * unit, f"partition {n}"))
    return found


def extent_key(raw, what):
    same(len(raw), 7, f"{what}: key length")
    fork, owner, start = struct.unpack(">BIH", raw)
    return owner, fork, start


def catalog_key(raw, what):
    name = pascal(raw, 5, f"{what}: key name")
    need(len(raw) <= 37 and len(name) <= 31, f"{what}: key is too long")
    return fields("I", raw, 1, what)[0], name


def check_order(keys, what):
    need(len(set(keys)) == len(keys), f"{what}: a key occurs twice")
    comparable = keys
    if keys and isinstance(keys[0][1], bytes):
        for a, b in zip(keys, keys[1:]):
            need(a[0] < b[0] or (a[0] == b[0] and b[1]), f"{what}: key {a} comes before {b}")
        comparable = [(parent, name.upper()) for parent, name in keys if PLAIN_NAME.fullmatch(name)]
    for a, b in zip(comparable, comparable[1:]):
        need(a < b, f"{what}: key {a} comes before {b}")


def read_node(tree, number, kind, height, name):
    """The forward link, backward link and records of a node."""
    what = f"{name} node {number}"
    node = cut(tree, number * NODE, NODE, what)
    forward, backward, found_kind, found_height, count = fields("IIBBH", node, 0, what)
    same((found_kind, found_height), (kind, height), f"{what}: kind and height")
    need(count, f"{what} has no records")
    table = NODE - 2 * (count + 1)
    offsets = fields(f"{count + 1}H", node, table, f"{what}: offset table")[::-1]
    spans = list(zip(offsets, offsets[1:]))
    sound = offsets[0] == 14 and offsets[-1] <= table and all(a < b and b % 2 == 0 for a, b in spans)
    need(sound, f"{what}: bad record offsets {offsets}")
    return forward, backward, [node[a:b] for a, b in spans]


def read_tree(tree, name, read_key, key_size):
    """The (key, value) pairs of a B-tree's leaves."""
    link, backward, records = read_node(tree, 0, HEADER, 0, name)
    same((backward, len(records)), (0, 3), f"{name} header: backward link and record count")
    header = fields("HIIIIHHII", records[0], 0, f"{name} header")
    depth, root, count, first, last, node_size, longest_key, total, free = header
    same((node_size, longest_key), (NODE, key_size), f"{name}: node size and key size")
    same(total, len(tree) // NODE, f"{name}: total nodes")
    need(depth <= 8 and bool(depth) == bool(root), f"{name}: depth {depth} with root {root}")
    reached, node_map = {0}, records[2]
    while link:
        need(link not in reached, f"{name} map node {link} is reached twice")
        reached.add(link)
        link, _, records = read_node(tree, link, MAP, 0, name)
        same(len(records), 1, f"{name}: record count of a map node")
        node_map += records[0]

    leaves, ends, level = [], (0, 0), [(root, None)]
    for height in range(depth, 0, -1):
        chain = [0] + [number for number, _ in level] + [0]
        entries = []
        for n, (number, key_above) in enumerate(level):
            what = f"{name} node {number}"
            need(number not in reached, f"{what} is reached twice")
            reached.add(number)
            forward, backward, records = read_node(tree, number, INDEX if height > 1 else LEAF, height, name)
            same((backward, forward), (chain[n], chain[n + 2]), f"{what}: backward and forward link")
            for record in records:
                key = read_key(pascal(record, 0, f"{what}: key"), what)
                value = record[(record[0] + 2) & ~1 :]
                if height > 1:
                    same((record[0], len(value)), (key_size, 4), f"{what}: size of index key and pointer")
                entries.append((key, value))
            if key_above is not None:
                same(key_above, entries[-len(records)][0], f"index key of {what}")
        check_order([key for key, _ in entries], f"{name} level {height}")
        if height > 1:
            level = [(int.from_bytes(value, "big"), key) for key, value in entries]
        else:
            leaves, ends = entries, (chain[1], chain[-2])

    same((first, last), ends, f"{name}: first and last leaf")
    same(count, len(leaves), f"{name}: leaf record count")
    need(len(node_map) * 8 >= total, f"{name}: the node map is too short for {total} nodes")
    wrong = set_bits(node_map, len(node_map) * 8) ^ reached
    need(not wrong, f"{name}: the node map is wrong about nodes {sorted(wrong)[:10]}")
    same(free, total - len(reached), f"{name}: free nodes")
    return leaves


class Volume:
    def __init__(self, data):
        self.data = data
        self.mdb = mdb = cut(data, 2 * SECTOR, SECTOR, "MDB")
        same(mdb[:2], b"BD", "MDB signature")
        bitmap, self.count, self.size, first, self.next_id, self.free = fields("H2xHI4xHIH", mdb, 14, "MDB")
        need(self.size and self.size % SECTOR == 0, f"bad allocation block size {self.size}")
        need(bitmap >= 3 and (first - bitmap) * SECTOR * 8 >= self.count, "the bitmap is misplaced")
        self.blocks = cut(data, first * SECTOR, self.count * self.size, "the allocation area")
        self.end = first * SECTOR + len(self.blocks)
        self.marked = set_bits(data[bitmap * SECTOR : first * SECTOR], self.count)
        self.owners, self.overflow = {}, {}
        self.overflow = dict(read_tree(self.tree_file(EXTENTS, 130), "extents", extent_key, 7))
        self.catalog = self.tree_file(CATALOG, 146)

    def tree_file(self, owner, start):
        size, record = fields("I12s", self.mdb, start, "MDB")
        return self.fork(owner, DATA, record, size, size)

    def claim(self, record, what):
        same(len(record), 12, f"{what}: size of an extent record")
        blocks, ended = [], False
        for start, count in struct.iter_unpack(">HH", record):
            need(not (ended and count), f"{what}: an extent follows an empty one")
            need(not count or start + count <= self.count, f"{what}: an extent leaves the volume")
            ended = not count
            blocks += range(start, start + count)
        for block in blocks:
            need(block not in self.owners, f"block {block} belongs to {self.owners.get(block)} and {what}")
            self.owners[block] = what
        return blocks

    def fork(self, owner, fork, record, logical, physical):
        what = f"the {'resource' if fork else 'data'} fork of file {owner}"
        blocks = self.claim(record, what)
        while (owner, fork, len(blocks)) in self.overflow:
            need(any(record[10:]), f"{what}: an overflow record follows one that is not full")
            record = self.overflow.pop((owner, fork, len(blocks)))
            need(any(record[2:4]), f"{what}: an overflow record is empty")
            blocks += self.claim(record, what)
        same(physical, len(blocks) * self.size, f"physical length of {what}")
        need(logical <= physical, f"{what}: logical length {logical} exceeds physical length {physical}")
        return b"".join(self.blocks[n * self.size : (n + 1) * self.size] for n in blocks)[:logical]

    def file(self, record, what):
        flags, info, owner, *lengths, more_info, data, rsrc = fields("Bx16sI2xII2xII12x16s2x12s12s4x", record, 2, what)
        data, rsrc = self.fork(owner, DATA, data, *lengths[:2]), self.fork(owner, RSRC, rsrc, *lengths[2:])
        return File(owner, info[:4], info[4:8], data, rsrc, info + more_info, flags)


def read_catalog(volume):
    """The key of every ID, and the files by ID."""
    keys, files, valences, threads, wanted = {}, {}, {}, {}, {}
    for key, record in read_tree(volume.catalog, "catalog", catalog_key, 37):
        what = f"catalog record {key}"
        (kind,) = fields("Bx", record, 0, what)
        need(FOLDER <= kind <= FILE_THREAD, f"{what} has the unknown type {kind}")
        need(bool(key[1]) == (kind <= FILE), f"{what}: threads, and only threads, have no name in their key")
        if kind >= FOLDER_THREAD:
            threads[key[0]] = kind, (fields("I", record, 10, what)[0], pascal(record, 14, what))
            continue
        if kind == FOLDER:
            valence, number = fields("HI60x", record, 4, what)
            valences[number] = valence
            wanted[number] = FOLDER_THREAD, key
        else:
            file = volume.file(record, what)
            number = file.id
            files[number] = file
            if file.flags & HAS_THREAD:
                wanted[number] = FILE_THREAD, key
        need(number not in keys, f"{what}: ID {number} is used twice")
        need(number == ROOT or number >= FIRST_USER_ID, f"{what}: ID {number} is reserved")
        need(number < volume.next_id, f"{what}: ID {number} is not below the next ID, {volume.next_id}")
        keys[number] = key
    need(ROOT in valences and keys[ROOT][0] == ROOT_PARENT, "there is no root folder")
    for number in sorted(threads.keys() | wanted.keys()):
        same(threads.get(number), wanted.get(number), f"thread of ID {number}")
    for number, key in keys.items():
        need(number == ROOT or key[0] in valences, f"catalog record {key} has no parent folder")
    children = Counter(parent for parent, _ in keys.values())
    for number, valence in valences.items():
        same(valence, children[number], f"valence of folder {number}")
    return keys, files


def path_of(number, keys):
    names = []
    while number != ROOT:
        need(len(names) < len(keys), f"folder {number} is inside itself")
        number, name = keys[number]
        need(b":" not in name, f"the name {name} holds a colon")
        names.append(name.decode("mac_roman").replace("/", ":"))
    return "/".join(reversed(names))


def audit_volume(data, leaks_allowed):
    volume = Volume(data)
    keys, files = read_catalog(volume)
    for key, record in volume.overflow.items():
        need(key[0] == BAD_BLOCKS, f"orphan overflow record (file, fork, start block) {key}")
        volume.claim(record, "the bad block file")
    unmarked = volume.owners.keys() - volume.marked
    need(not unmarked, f"blocks in use are free in the bitmap: {sorted(unmarked)[:10]}")
    if not leaks_allowed:
        leaked = volume.marked - volume.owners.keys()
        need(not leaked, f"blocks marked in the bitmap have no owner: {sorted(leaked)[:10]}")
        same(volume.free, volume.count - len(volume.marked), "MDB free block count")
        root_files, root_folders, all_files, all_folders = fields("H68xHII", volume.mdb, 12, "MDB")
        in_root = Counter(number in files for number, (parent, _) in keys.items() if parent == ROOT)
        same(root_files, in_root[True], "MDB count of files in the root")
        same(root_folders, in_root[False], "MDB count of folders in the root")
        same(all_files, len(files), "MDB count of files")
        same(all_folders, len(keys) - len(files) - 1, "MDB count of folders")
        start = (len(data) // SECTOR - 2) * SECTOR
        if start >= volume.end and data[start : start + 2] == b"BD":
            alternate, main = (fields("I6HI6H", mdb, 130, "MDB") for mdb in (data[start:], volume.mdb))
            same(alternate[:7], main[:7], "extents file in the alternate MDB")
            same(alternate[7:], main[7:], "catalog file in the alternate MDB")
    return {path_of(number, keys): files.get(number) for number in keys if number != ROOT}


def audit(image, leaks_allowed=False):
    """For each volume, a dict from path to a File, or to None for a folder."""
    found = volumes(image)
    need(found, "the image holds no HFS volume")
    return [audit_volume(volume, leaks_allowed) for volume in found]


def catalog_shape(volume):
    """The catalog's depth, total nodes and size in bytes."""
    catalog = Volume(bytes(volume)).catalog
    return (*fields("H20xI", catalog, 14, "catalog header"), len(catalog))


def resources(fork):
    """A dict from (type, id) to (name or None, attributes, data)."""
    if not fork:
        return {}
    fork = bytes(fork)
    data_at, map_at, data_size, map_size = fields("IIII", fork, 0, "resource header")
    data, table = cut(fork, data_at, data_size, "resource data"), cut(fork, map_at, map_size, "resource map")
    need(min(data_at, map_at) >= 16, "resource data or map overlaps the header")
    need(data_at + data_size <= map_at or map_at + map_size <= data_at, "resource data and map overlap")
    types_at, names_at = fields("HH", table, 24, "resource map header")
    need(types_at >= 28, "the resource type list overlaps the map header")
    type_count = (fields("H", table, types_at, "resource type list")[0] + 1) & 0xFFFF
    found, in_data, in_map = {}, [], [(types_at, 2 + 8 * type_count)]
    for n in range(type_count):
        kind, last, list_at = fields("4sHH", table, types_at + 2 + 8 * n, "resource type list")
        need(all(kind != other for other, _ in found), f"resource type {kind} is listed twice")
        in_map.append((types_at + list_at, 12 * (last + 1)))
        for m in range(last + 1):
            number, name_at, packed = fields("hHI4x", table, types_at + list_at + 12 * m, f"references of {kind}")
            what, name, start = f"resource {kind} {number}", None, packed & 0xFFFFFF
            need((kind, number) not in found, f"{what} is listed twice")
            if name_at != 0xFFFF:
                name = pascal(table, names_at + name_at, f"name of {what}")
                in_map.append((names_at + name_at, 1 + len(name)))
            (size,) = fields("I", data, start, what)
            in_data.append((start, 4 + size))
            found[kind, number] = name, packed >> 24, cut(data, start + 4, size, what)
    for spans, what in (sorted(in_data), "data"), (sorted(in_map), "map"):
        for (start, size), (following, _) in zip(spans, spans[1:]):
            need(start + size <= following, f"parts of the resource {what} overlap at offset {following}")
    return found
