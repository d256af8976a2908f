"""Writes Outlook's MSG files: properties as in MS-OXMSG, in a compound file as in MS-CFB."""

import struct
from datetime import UTC, datetime

SECTOR, SMALL_SECTOR, SMALL = 512, 64, 4096
FREE, END, TABLE = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
EPOCH = datetime(1601, 1, 1, tzinfo=UTC)


def message(properties, recipients=(), attachments=(), *, header=32):
    """A tree of streams. Properties are by number, and a dict among their values is an embedded message's tree."""
    tree = storage(properties, header)
    tree |= {f"__recip_version1.0_#{n:08X}": storage(each, 8) for n, each in enumerate(recipients)}
    return tree | {f"__attach_version1.0_#{n:08X}": storage(each, 8) for n, each in enumerate(attachments)}


def storage(properties, header):
    tree, rows = {}, bytes(header)
    for number, value in properties.items():
        kind = {int: 0x03, datetime: 0x40, str: 0x1F, bytes: 0x102, dict: 0x0D}[type(value)]
        if isinstance(value, datetime):
            value = int((value - EPOCH).total_seconds()) * 10**7
        elif not isinstance(value, int):
            stream = tree[f"__substg1.0_{number:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
            value = len(stream)
        rows += struct.pack("<HHIQ", kind, number, 6, value)
    return tree | {"__properties_version1.0": rows}


class Sectors:
    def __init__(self, size):
        self.size, self.data, self.following = size, b"", []

    def add(self, content):
        first, count = len(self.following), -(-len(content) // self.size)
        self.data += content.ljust(count * self.size, b"\0")
        self.following += [*range(first + 1, first + count), END][:count]
        return first if count else END

    def table(self):
        return struct.pack(f"<{len(self.following)}I", *self.following) + b"\xff" * (-4 * len(self.following) % SECTOR)


def compound_file(tree):
    """Of at most 60 kB, so that one sector holds its table."""
    large, small = Sectors(SECTOR), Sectors(SMALL_SECTOR)
    entries = []

    def enter(name, content):
        entry, number = {"name": name, "kind": 1, "next": FREE, "child": FREE, "start": 0, "size": 0}, len(entries)
        entries.append(entry)
        if isinstance(content, bytes):
            entry |= {"kind": 2, "start": (small if len(content) < SMALL else large).add(content), "size": len(content)}
        else:
            for key in sorted(content, key=lambda key: (len(key), key.upper()), reverse=True):
                child = enter(key, content[key])
                entries[child]["next"], entry["child"] = entry["child"], child
        return number

    enter("Root Entry", tree)
    entries[0] |= {"kind": 5, "start": large.add(small.data), "size": len(small.data)}
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1),
            *(FREE, e["next"], e["child"], e["start"], e["size"]),
        )
        for e in entries
    )
    small_table, first_entry = large.add(small.table()), large.add(directory)
    large.following.append(TABLE)
    header = struct.pack(
        "<8s16x5H10x8I",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6),
        *(1, first_entry, 0, SMALL, small_table, len(small.table()) // SECTOR, END, 0),
    )
    return (header + struct.pack("<I", len(large.following) - 1)).ljust(SECTOR, b"\xff") + large.data + large.table()
