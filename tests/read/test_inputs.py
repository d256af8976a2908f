import gzip
import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewho.core import Document, InputError, Skipped
from samewho.read.decoding import decode
from samewho.read.inputs import Reader
from samewho.store import Store

TEXT = "Inés dijo “sí”.\r\nY se fue."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac-roman"])
@pytest.mark.parametrize("name", ["a.txt", "a.TXT.gz"])
def test_a_text_reads_the_same_however_it_was_saved(tmp_path, encoding, name):
    data = TEXT.encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    assert [d.text for d in Reader([tmp_path])] == [TEXT]


def test_a_truncated_archive_keeps_the_records_before_the_cut(tmp_path):
    lines = "".join(json.dumps({"id": n, "text": f"Story {n**7}."}) + "\n" for n in range(5000))
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode())[:-2000])
    *documents, skipped = Reader([tmp_path / "a.jsonl.gz"])
    assert [d.id for d in documents] == [str(n) for n in range(len(documents))]
    assert len(documents) > 4000
    assert "could not be read to its end" in skipped.reason


def test_accents_are_read_after_a_long_plain_start_and_where_two_files_were_joined(read):
    for start in ("Plain words. " * 20_000, "Inés Muñoz llegó ayer a la reunión. "):
        assert read("a.txt", start.encode() + "Habló José.".encode("cp1252"))[0].text == start + "Habló José."


@given(st.text(st.characters(categories=["L", "N", "P", "Zs"])))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), None, "iso-8859-15") == text


def test_the_option_settles_any_encoding_but_yields_to_a_mark(read):
    assert read("a.txt", "Inés Muñoz".encode("cp850"), encoding="cp850")[0].text == "Inés Muñoz"
    assert read("a.txt", TEXT.encode("utf-8-sig"), encoding="mac-roman")[0].text == TEXT
    with pytest.raises(InputError, match="'rot13' is not an encoding"):
        Reader([], encoding="rot13")


def test_a_messy_folder_names_all_that_it_skips(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "Ine\u0301s.txt": b"Thanks",
        "1.": b"Message-ID: <1@example.org>\nSubject: Hello\n\nThanks",
        "photo.jpg": b"\xff\xd8\xff",
        "random.txt": bytes(range(256)),
        "old.doc": b"\xd0\xcf\x11\xe0",
        "~$lock.docx": b"",
        ".DS_Store": b"",
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    Store(Path("samewho.db"), create=True).close()
    os.mkfifo("pipe.txt")
    Path("self.txt").symlink_to("self.txt")
    found = list(Reader([Path()]))
    assert {d.id: d.text for d in found if isinstance(d, Document)} == {"1.": "Hello\n\nThanks", "Inés.txt": "Thanks"}
    reasons = {item.source: item.reason for item in found if isinstance(item, Skipped)}
    causes = {
        "old.doc": "save it as DOCX",
        "photo.jpg": "not a PNG, JPEG or TIFF",
        "pipe.txt": "a pipe",
        "random.txt": "binary",
        "self.txt": "symbolic links",
    }
    assert reasons.keys() == causes.keys()
    assert all(cause in reasons[name] for name, cause in causes.items())


def test_a_file_that_is_given_by_name_may_have_any_extension(read):
    assert read("minutes.log", "Thanks")[0].text == "Thanks"


def test_a_link_loop_is_walked_once(tmp_path):
    (tmp_path / "a.txt").write_text("Thanks")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(list(Reader([tmp_path]))) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[1]", "not list"),
        ('{"story": "x"}', "its keys are ['story']); name the key with --text-column"),
        ('{"text": "x", "lang": "fr"}', "'fr'"),
        ('{"text": "x", "id": [1]}', "neither a string"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_a_bad_record_is_skipped_with_its_line_and_cause(read, line, cause):
    skipped, kept = read("a.jsonl", line + '\n\n{"text": "Thanks"}')
    assert skipped.source == "a.jsonl, line 1"
    assert cause in skipped.reason
    assert kept.id == "a.jsonl:2"


JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(["id", "text", "lang", "mentions", "start", "end", "type"]), inner)
    ),
    max_leaves=8,
)


@given(JSON, st.booleans())
def test_any_json_is_a_document_or_is_skipped(tmp_path_factory, value, given_mentions):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text('{"text": "", "mentions": []}\n' + json.dumps(value))
    _, item = Reader([path], given_mentions=given_mentions)
    assert isinstance(item, Skipped) or (isinstance(item, Document) and item.text == value["text"])
