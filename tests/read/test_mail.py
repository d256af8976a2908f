import gzip
import io
import mailbox
import shutil
import zipfile
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path

import compressed_rtf
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from samewho.core import Skipped
from samewho.read.inputs import Reader
from tests.read.outlook_files import compound_file, message

BODY = "Inés Olabarri resigned over the €4 million dam.\n\nFrom now on Iker Quintas signs."
HEADER = "From: Inés Olabarri <ines@example.org>\nTo: iker@example.org\nSubject: Dimisión"


def mail(body=BODY, subject="Dimisión", **options):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = "Inés Olabarri <ines@example.org>", "iker@example.org", subject
    made["Date"] = "Mon, 04 Mar 2019 10:00:00 +0100"
    made.set_content(body, **options)
    return made


def mbox(*messages):
    escaped = (bytes(each).replace(b"\nFrom ", b"\n>From ") for each in messages)
    return b"".join(b"From ines@example.org Mon Mar  4 10:00:00 2019\n" + each + b"\n" for each in escaped)


def texts(found):
    return [each.reason if isinstance(each, Skipped) else each.text for each in found]


def test_a_message_gives_its_header_its_body_once_and_its_attachments(read, make_pdf):
    sent, forwarded = mail(charset="iso-8859-15", cte="quoted-printable"), EmailMessage()
    sent.add_alternative(f"<p>{BODY}</p>", subtype="html")
    sent.add_attachment(make_pdf([["Thanks"]]), "application", "pdf", filename="report.pdf")
    sent.add_attachment(b"\x89PNG\r\n\x1a\n", "image", "png", filename="logo.png", disposition="inline")
    forwarded.set_content("<style>p {}</style><div>Dear <b>Iker</b>,</div><div>No\nthanks</div>", subtype="html")
    sent.add_attachment(forwarded)
    found = read("a.eml", sent.as_bytes())
    assert {d.id: d.text for d in found} == {
        "a.eml": f"{HEADER}\n\n{BODY}",
        "a.eml/report.pdf": "Thanks",
        "a.eml/attachment.eml": "Dear Iker,\n\nNo thanks",
    }
    assert found[0].metadata == {
        "title": "Dimisión",
        "date": "2019-03-04T10:00:00+01:00",
        "from": "Inés Olabarri <ines@example.org>",
        "to": "iker@example.org",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_message_that_declares_nothing(read, encoding):
    (found,) = read("a.eml", "Subject: Dimisión\r\nDate: soon\r\n\r\nInés se fue.\r\n".encode(encoding))
    assert found.text == "Dimisión\n\nInés se fue."


def test_two_attachments_of_one_name_are_both_kept(read):
    sent = mail()
    for words in ("First", "Second"):
        sent.add_attachment(words, filename="a.txt")
    assert [(d.id, d.text.strip()) for d in read("a.eml", sent.as_bytes())[1:]] == [
        ("a.eml/a.txt", "First"),
        ("a.eml/2/a.txt", "Second"),
    ]


def test_a_scan_that_was_pasted_into_a_message_is_not_taken_for_a_logo(read):
    sent = mail()
    sent.add_attachment(bytes(200_000), "image", "jpeg", filename="IMG_1.jpg", disposition="inline")
    _, picture = read("a.eml", sent.as_bytes())
    assert picture.source == "a.eml/IMG_1.jpg"


def test_flowed_lines_are_joined_at_each_depth_of_quotation(read):
    body = "Ask Daniel \nMoreno.\n> It was Ravi \n> Menzies.\n-- \nInés"
    (found,) = read("a.eml", mail(body, params={"format": "flowed"}).as_bytes())
    assert found.text == f"{HEADER}\n\nAsk Daniel Moreno.\n> It was Ravi Menzies.\n-- \nInés"


def test_a_quotation_in_html_gets_the_marks_of_plain_text(read):
    html = "<p>No.</p><blockquote type=cite><p>Sign it.</p><blockquote>Who?</blockquote></blockquote><p>Inés</p>"
    (found,) = read("a.eml", mail(html, subtype="html").as_bytes())
    assert found.text == f"{HEADER}\n\nNo.\n\n> Sign it.\n\n>> Who?\n\nInés"


def zipped(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("in.mbox", bytes),
        ("Inbox", bytes),
        ("inbox.txt", bytes),
        ("in.mbox", lambda data: data.replace(b"\n", b"\r\n")),
        ("Eudora", lambda data: data.replace(b"\n", b"\r")),
        ("in.mbox", lambda data: b"\xef\xbb\xbf" + data),
        ("in.mbox", lambda data: data.decode().encode("utf-16")),
        ("in.mbox", lambda data: b"\n" + data.rstrip()),
        ("in.mbox", lambda data: data.replace(b">From now", b"From now")),
        ("in.mbox.gz", gzip.compress),
        ("takeout.zip", lambda data: zipped("Mail/Inbox", data)),
    ],
)
def test_a_mailbox_gives_a_document_for_each_message_however_it_was_saved(read, name, saved):
    clean = mbox(mail(), mail("No.", "Re: Dimisión"))
    found = read(name, saved(clean))
    assert texts(found) == [f"{HEADER}\n\n{BODY}", f"{HEADER.replace('t: ', 't: Re: ')}\n\nNo."]
    assert [d.id.rpartition("/")[2] for d in found] == [d.id.rpartition("/")[2] for d in read("clean.mbox", clean)]


def test_a_message_keeps_its_id_when_others_come_and_go(read):
    (alone,) = read("in.mbox", mbox(mail()))
    assert alone.id.startswith("in.mbox/2019-03-04-")
    assert read("in.mbox", mbox(mail("Earlier."), mail()))[1].id == alone.id


def test_a_message_that_cannot_be_read_is_the_only_one_lost(read):
    encrypted = b"From: a@example.org\nContent-Type: application/pkcs7-mime\n\nMIAGCSqG\n"
    first, lost, last = read("in.mbox", mbox(mail("One."), encrypted, mail("Two.")))
    assert (lost.source, lost.reason[:9]) == ("in.mbox, message 2", "encrypted")
    assert (first.text[-4:], last.text[-4:]) == ("One.", "Two.")


LINES = st.sampled_from(["From here on", "From", "", "> quoted", "Inés", "--", "To: nobody", "=20 ="])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.lists(st.lists(LINES, max_size=6).map("\n".join), min_size=1, max_size=4))
def test_what_the_standard_library_puts_in_a_mailbox_comes_back(read, bodies):
    Path("own.mbox").unlink(missing_ok=True)
    box = mailbox.mbox("own.mbox")
    for body in bodies:
        box.add(mail(body))
    box.close()
    assert texts(Reader([Path("own.mbox")])) == [f"{HEADER}\n\n{body.strip()}".strip() for body in bodies]


def test_a_maildir_is_read_with_its_hidden_folders_and_ids_outlast_its_flags(read):
    box = mailbox.Maildir("Mail")
    box.add(mail("In."))
    box.add_folder("Sent").add(mail("Out."))
    Path("Mail/dovecot.index").write_bytes(b"\0\1")
    found = {d.id: d.text[-3:] for d in Reader([Path("Mail")])}
    assert {(id.rpartition("/")[0], end) for id, end in found.items()} == {("Mail", "In."), ("Mail/.Sent", "ut.")}
    (unread,) = Path("Mail/new").iterdir()
    unread.rename(f"Mail/cur/{unread.name}!2,S")
    assert {d.id for d in Reader([Path("Mail")])} == set(found)
    packed = Path(shutil.make_archive("box", "tar", ".", "Mail")).relative_to(Path.cwd())
    assert {d.id for d in Reader([packed])} == {f"box.tar/{id}" for id in found}


SENT = {
    0x001A: "IPM.Note",
    0x0037: "Dimisión",
    0x0039: datetime(2019, 3, 4, 9, tzinfo=UTC),
    0x0C1A: "Inés Olabarri",
    0x0C1F: "/O=TOWN/OU=HALL/CN=INES",
    0x5D01: "ines@example.org",
}
IKER = {0x0C15: 1, 0x3001: "iker@example.org", 0x3003: "iker@example.org"}


def test_an_outlook_message_gives_what_the_same_e_mail_does(read):
    inner = message(SENT | {0x1000: "Inner."}, [IKER], header=24)
    attachments = [
        {0x3705: 1, 0x3707: "acta.txt", 0x3701: "Firmó Iker.".encode()},
        {0x3705: 5, 0x3701: inner},
        {0x3705: 1, 0x3707: "logo.png", 0x3712: "logo@1", 0x3701: b"\x89PNG"},
        {0x3705: 2, 0x3707: "far.docx"},
    ]
    *found, link = read("a.msg", compound_file(message(SENT | {0x1000: BODY}, [IKER], attachments)))
    assert {d.id: d.text for d in found} == {
        "a.msg": f"{HEADER}\n\n{BODY}",
        "a.msg/acta.txt": "Firmó Iker.",
        "a.msg/attachment.msg": f"{HEADER}\n\nInner.",
    }
    assert found[0].metadata["date"] == "2019-03-04T09:00:00+00:00"
    assert (link.source, "a link" in link.reason) == ("a.msg/far.docx", True)


@pytest.mark.parametrize(
    "body",
    [
        {0x1013: "<p>Firmó Iker.</p>".encode("cp1252"), 0x3FDE: 1252},
        {0x1013: "<p>Firmó Iker.</p>".encode(), 0x3FDE: 65001},
        {0x1009: compressed_rtf.compress(rb"{\rtf1\ansi Firm\'f3 Iker.}")},
    ],
)
def test_an_outlook_message_with_no_plain_body(read, body):
    copied = {0x0C15: 2, 0x3001: "Ruiz, Ana", 0x39FE: "ana@example.org"}
    (found,) = read("a.msg", compound_file(message(SENT | body, [IKER, copied])))
    assert found.text.endswith("Cc: Ruiz, Ana <ana@example.org>\nSubject: Dimisión\n\nFirmó Iker.")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.msg", compound_file(message(SENT))[:700], "broken, or not MSG"),
        ("a.msg", compound_file(message(SENT | {0x001A: "IPM.Note.SMIME"})), "encrypted"),
        ("a.pst", b"!BDN\0\0\0\0SM" + bytes(2000), "broken, or not PST"),
        ("a.eml", b"Only some words.", "no e-mail headers"),
    ],
)
def test_what_is_no_readable_mail_is_skipped_with_the_cause(read, name, content, cause):
    (skipped,) = read(name, content)
    assert cause in skipped.reason
