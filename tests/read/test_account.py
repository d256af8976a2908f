import json
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

import samewho

FRENCH = "Le président a reçu hier les représentants des syndicats pour discuter de la réforme des retraites."


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    return Path("in")


def test_a_run_accounts_for_each_kind_and_each_cause(folder, cli):
    (folder / "a.txt").write_text("Thanks")
    (folder / "french.txt").write_text(FRENCH, encoding="utf-8")
    (folder / "b.csv").write_text("id,text\n1,Hello\n2,Bye\n3,a,b\n4,a,b,c\n")
    with zipfile.ZipFile(folder / "c.zip", "w") as archive:
        archive.writestr("d.jsonl", '{"text": "Yes"}\n{"text": \n{]\n[\n')
    account = [
        "Read 4: 2 CSV, 1 JSON Lines, 1 text.",
        "Skipped 6:",
        "  3  not JSON",
        "  2  more cells than columns",
        "  1  it is in French, which is not supported",
    ]
    with samewho.resolve(folder, "a.db", jobs=1) as corpus:
        assert str(corpus.report).splitlines() == account
        assert (corpus.report.read["CSV"], corpus.report.causes["not JSON"]) == (2, 3)
        assert corpus.add("A text of my own.").read == corpus.report.read == {"text": 1}
    with samewho.open("a.db") as corpus:
        assert (corpus.report, len(corpus.skipped), corpus.skipped[0].source) == (None, 6, "in/b.csv, line 4")
    printed = cli("resolve", "in", "-o", "a.db", "--jobs", 1).stderr.splitlines()
    assert printed[-8:-3] == account
    assert printed[-3].startswith("Added 0 documents, 4 unchanged")


def test_the_account_stays_short(folder):
    records = [{"text": "Thanks", "lang": f"x{letter}"} for letter in "abcdefghijk"]
    first, *_, last = lines = str(samewho.resolve(records).report).splitlines()
    assert (first, last, len(lines)) == ("Read nothing.", "   3  other reasons", 11)


def message(subject, attachment):
    mail = EmailMessage()
    mail["Subject"] = subject
    mail.set_content("Thanks")
    mail.add_attachment(b"\0", "application", "octet-stream", filename=attachment)
    return mail.as_bytes()


@pytest.mark.parametrize("prefix", ["", "leak:"])
@pytest.mark.parametrize("box", ["mbox", "Maildir"])
def test_removing_a_message_forgets_its_skipped_attachments_and_no_others(folder, box, prefix):
    messages = [message("One", "zorvex.bin"), message("Two", "other.bin")]
    if box == "mbox":
        (folder / "a.mbox").write_bytes(b"".join(b"From a@example.org\n" + each + b"\n" for each in messages))
    else:
        (folder / "cur").mkdir()
        for number, each in enumerate(messages):
            (folder / "cur" / f"160000000{number}.a").write_bytes(each)
    with samewho.resolve(folder, "a.db", prefix=prefix, jobs=1) as corpus:
        assert len(corpus.skipped) == 2
        corpus.remove(corpus.documents[0].id)
        assert [item.source.rpartition("/")[2] for item in corpus.skipped] == ["other.bin"]
    assert b"zorvex" not in Path("a.db").read_bytes()


def test_removing_an_archive_or_a_repeated_id_forgets_what_was_skipped_of_it(folder):
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        archive.writestr("a.txt", "Thanks")
        archive.writestr("zorvex.bin", "\0")
    records = [{"id": "zorvex", "text": "Yes"}, {"id": "zorvex", "text": "No"}, {"id": "b", "text": "Bye"}, {}]
    (folder / "b.jsonl").write_text("\n".join(map(json.dumps, records)))
    with samewho.resolve(folder, "a.db", jobs=1) as corpus:
        assert len(corpus.skipped) == 3
        corpus.remove(folder / "a.zip", "zorvex")
        assert [item.source for item in corpus.skipped] == ["in/b.jsonl, line 4"]
    assert b"zorvex" not in Path("a.db").read_bytes()
