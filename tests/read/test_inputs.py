import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewho.model import Document, Skipped
from samewho.read.inputs import Reader
from samewho.read.records import json_lines

TEXT = "Inés dijo “sí”.\r\nY se fue."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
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


def test_a_link_loop_is_walked_once(tmp_path):
    (tmp_path / "a.txt").write_text("Thanks")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(list(Reader([tmp_path]))) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[1]", "not list"),
        ('{"body": "x"}', "its keys are ['body']"),
        ('{"text": "x", "lang": "fr"}', "'fr'"),
        ('{"text": "x", "id": [1]}', "neither a string"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_a_bad_record_is_skipped_with_its_line_and_cause(line, cause):
    skipped, kept = json_lines([line, '{"text": "Thanks"}'], "a.jsonl", "a", given_mentions=False)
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
def test_any_json_is_a_document_or_is_skipped(value, given_mentions):
    (item,) = json_lines([json.dumps(value)], "a", "a", given_mentions=given_mentions)
    assert isinstance(item, Skipped) or (isinstance(item, Document) and item.text == value["text"])
