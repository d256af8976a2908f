import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from pathlib import Path

import pytest

from samewho.read.inputs import Reader
from samewho.read.limits import DEEPEST_NESTING, LONGEST_TEXT, MB


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_members_are_known_by_their_path_through_the_archives(read, make_pdf):
    files = {
        "2019/a.txt.gz": gzip.compress(b"First"),
        "__MACOSX/2019/._a.txt": b"\0\5",
        "inner.zip": zipped({"b.pdf": make_pdf([["Second"]]), "c.csv": "text\nThird"}),
        "../up.txt": "Fourth",
    }
    found = read("leak.ZIP", zipped(files))
    assert {d.id: d.text for d in found} == {
        "leak.ZIP/2019/a.txt.gz": "First",
        "leak.ZIP/inner.zip/b.pdf": "Second",
        "leak.ZIP/inner.zip/c.csv:1": "Third",
        "leak.ZIP/up.txt": "Fourth",
    }
    assert found[1].source == f"{Path('leak.ZIP').resolve()}/inner.zip/b.pdf"


@pytest.mark.parametrize(("suffix", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)])
def test_a_compressed_tar(read, suffix, compress):
    stream, info = io.BytesIO(), tarfile.TarInfo("./a.txt")
    info.size = 6
    with tarfile.open(fileobj=stream, mode="w") as archive:
        archive.addfile(info, io.BytesIO(b"Thanks"))
    (found,) = read(f"a.tar.{suffix}", compress(stream.getvalue()))
    assert (found.id, found.text) == (f"a.tar.{suffix}/a.txt", "Thanks")


def test_a_damaged_or_encrypted_member_costs_only_itself(read):
    data = bytearray(zipped({"a.txt": "Locked", "b.txt": "Damaged", "c.txt": "Whole"}, zipfile.ZIP_STORED))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    locked, damaged, whole = read("a.zip", data.replace(b"Damaged", b"Dxmaged"))
    assert (locked.source, damaged.source, whole.text) == ("a.zip/a.txt", "a.zip/b.txt", "Whole")
    assert "encrypted" in locked.reason
    assert "CRC" in damaged.reason


def test_nesting_has_a_limit(read):
    content, name = b"Thanks", "a.txt"
    for _ in range(DEEPEST_NESTING):
        content, name = zipped({name: content}), "a.zip"
    assert read(name, content)[0].text == "Thanks"
    (skipped,) = read(name, zipped({name: content}))
    assert f"deeper than the limit of {DEEPEST_NESTING}" in skipped.reason


def test_expansion_is_counted_over_the_whole_file(read):
    padding = gzip.compress(b" " * MB + b"\n") * 30
    *before, skipped = read("a.zip", zipped({f"{n}.jsonl.gz": padding for n in range(20)}))
    assert (len(before), skipped.source) == (3, "a.zip")
    assert "unpacks to more than 100 MB" in skipped.reason


def test_a_text_has_a_limit_wherever_it_comes_from(read):
    (from_file,) = read("a.txt.gz", gzip.compress(b"x" * MB) * 1000)
    from_python, longest = Reader(["x" * (LONGEST_TEXT + 1), "x" * LONGEST_TEXT])
    assert from_file.reason == from_python.reason
    assert "limit of 10,000,000 characters" in from_file.reason
    assert len(longest.text) == LONGEST_TEXT
