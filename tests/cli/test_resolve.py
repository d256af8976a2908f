import gzip
import json
import sqlite3
import subprocess
import sys

import pytest

import samewho

STORY = "Ilse Varnhagen runs the Corvane Institute. She lives in Leeds."


def test_a_folder_goes_from_files_to_entities(cli, tmp_path):
    (tmp_path / "leaks/2019").mkdir(parents=True)
    (tmp_path / "leaks/2019/a.txt").write_text(STORY)
    (tmp_path / "leaks/b.MD").write_text("# Nota\n\nIlse Varnhagen dimitió ayer y dejó su cargo.", encoding="utf-8")
    lines = [{"id": 7, "text": "Ilse Varnhagen spoke.", "desk": "science"}, {"text": "Thanks"}]
    (tmp_path / "leaks/c.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))

    done = cli("resolve", "leaks", cwd=tmp_path)

    assert (done.returncode, done.stdout) == (0, "")
    assert "Added 4 documents" in done.stderr
    assert "Next: samewho entities samewho.db" in done.stderr
    exported = {d["id"]: d for d in map(json.loads, cli("export", tmp_path / "samewho.db").stdout.splitlines())}
    assert {id: d["lang"] for id, d in exported.items()} == {
        "leaks/b.MD": "es",
        "7": "en",
        "leaks/c.jsonl.gz:2": "en",
        "leaks/2019/a.txt": "en",
    }
    assert exported["7"]["metadata"] == {"desk": "science"}
    ilse = exported["7"]["mentions"][0]
    assert (ilse["name_span"], ilse["kind"], ilse["type"]) == ([0, 14], "name", "PER")
    assert [id for id, d in exported.items() if ilse["entity"] not in d["entities"]] == ["leaks/c.jsonl.gz:2"]


def test_standard_input_is_resolved_offline_with_an_empty_cache(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEWHO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SAMEWHO_OFFLINE", "1")
    cli("resolve", "-", "-o", tmp_path / "s.db", input=json.dumps({"id": "a", "text": STORY}))
    with samewho.open(tmp_path / "s.db") as corpus:
        assert corpus.document("a").text == STORY


def test_bad_input_is_named_and_the_good_documents_are_kept(cli, tmp_path):
    (tmp_path / "empty").mkdir()
    lines = [json.dumps({"id": "a", "text": STORY}), '{"id": "b", "text": ', json.dumps({"id": "a", "text": "Other."})]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))

    done = cli("resolve", "missing.txt", "empty", "in.jsonl", cwd=tmp_path)

    assert done.returncode == 1
    for message in (
        "missing.txt does not exist",
        "empty holds no file",
        "in.jsonl, line 2: not JSON",
        "id is repeated",
    ):
        assert message in done.stderr
    assert "Traceback" not in done.stderr
    with samewho.open(tmp_path / "samewho.db") as corpus:
        assert [d.text for d in corpus.documents] == [STORY]


def test_nothing_to_read_makes_no_store(cli, tmp_path):
    assert cli("resolve", "missing", cwd=tmp_path).returncode == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["text", "another database"])
def test_a_file_that_is_not_a_store_is_left_alone(cli, tmp_path, kind):
    (tmp_path / "a.txt").write_text(STORY)
    other = tmp_path / "notes.db"
    if kind == "text":
        other.write_text("My only copy of these notes.\n" * 50)
    else:
        connection = sqlite3.connect(other)
        connection.executescript("CREATE TABLE notes (line)")
        connection.close()
    before = other.read_bytes()
    for command in (("resolve", tmp_path / "a.txt", "-o", other), ("entities", other)):
        done = cli(*command)
        assert done.returncode == 1
        assert done.stderr.count("\n") == 1
        assert "is not a samewho store" in done.stderr
    assert other.read_bytes() == before


def test_help_and_import_load_nothing_heavy():
    code = "import sys, samewho, samewho.cli; print([m for m in ('spacy', 'numpy', 'scipy') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
