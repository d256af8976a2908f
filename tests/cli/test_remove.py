from email.message import EmailMessage
from pathlib import Path

import pytest

import samewho

MAIL, ATTACHMENT = "in/a.eml", "in/a.eml/note.txt"


@pytest.mark.parametrize(
    ("key", "gone"),
    [
        ("in/tips.csv", {"1", "1/b"}),
        ("1", {"1"}),
        (MAIL, {MAIL, ATTACHMENT}),
        ("./in/a.eml", {MAIL, ATTACHMENT}),
        (ATTACHMENT, {ATTACHMENT}),
    ],
)
def test_a_file_is_removed_with_all_that_it_holds(tmp_path, monkeypatch, key, gone):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/tips.csv").write_text("id,text\n1,Ilse Varnhagen spoke.\n1/b,Ilse Varnhagen left.\n")
    mail = EmailMessage()
    mail["Subject"] = "The invoice"
    mail.set_content("Ilse Varnhagen sent this.")
    mail.add_attachment("Osric Pellingham was paid.", filename="note.txt")
    Path(MAIL).write_bytes(bytes(mail))
    with samewho.resolve(Path("in"), jobs=1) as corpus:
        with pytest.raises(samewho.SamewhoError, match="no document"):
            corpus.remove("in")
        assert corpus.remove(key) == len(gone)
        assert {document.id for document in corpus.documents} == {"1", "1/b", MAIL, ATTACHMENT} - gone
