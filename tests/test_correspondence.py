"""Who is who in e-mail, from a mailbox to the entities."""

import json
import mailbox
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samewho
from samewho.language.threads import find_thread

NURIA, OWEN, MARGARET = (
    "Nuria Bastida <nb@corvane.example>",
    "Owen Pritchard <op@halden.example>",
    "Margaret Achebe <ma@corvane.example>",
)


def mail(sender, to, body, cc=""):
    lines = [f"From: {sender}", f"To: {to}", *[f"Cc: {cc}"] * bool(cc), "Subject: Re: the lease"]
    return "\n".join(lines) + "\n\n" + body


def resolved(*texts, **options):
    return samewho.resolve([{"id": str(n), "text": text} for n, text in enumerate(texts)], **options)


def people(corpus):
    return sorted((e.name, e.document_count, *e.addresses) for e in corpus.entities if e.type == "PER")


@pytest.fixture
def who(mention_at):
    """For one text, the name of the entity that the nth occurrence of some words refers to."""

    def of(text):
        with resolved(text) as corpus:
            names, (document,) = {e.id: e.name for e in corpus.entities}, corpus.documents
        return lambda words, n=0: names.get(mention_at(document, words, n).entity)

    return of


def test_i_is_the_sender_and_you_the_sole_addressee(who):
    name = who(mail(NURIA, OWEN, "Owen,\n\nI signed it. Did you get my copy?", cc=MARGARET))
    assert [name("I"), name("my"), name("you")] == ["Nuria Bastida", "Nuria Bastida", "Owen Pritchard"]
    assert name("Margaret Achebe") == "Margaret Achebe"


@pytest.mark.parametrize("to", [f"{OWEN}, {MARGARET}", f"{OWEN}, info@halden.example", "staff@corvane.example"])
def test_you_is_nobody_in_particular_among_several(who, to):
    assert who(mail(NURIA, to, "I told Idris Fenwick that you would sign."))("you") is None


@pytest.mark.parametrize(
    "quotation",
    [
        f"On Mon, 4 Mar 2019 at 09:00, {NURIA} wrote:\n> I signed it for you.",
        "On Mon, Mar 4, 2019 at 9:00 AM Nuria Bastida <\nnb@corvane.example> wrote:\n\n> I signed it for you.",
        "-----Original Message-----\nFrom: Bastida, Nuria\nSent: Monday, March 4, 2019 9:00 AM\nTo: Pritchard, Owen\n"
        "Subject: the lease\n\nI signed it for you.",
        f"Begin forwarded message:\n\n> From: {NURIA}\n> Date: 4 March 2019\n> To: {OWEN}\n>\n> I signed it for you.",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_quoted_message_has_its_own_i_and_you(who, quotation, line_end):
    name = who(mail(OWEN, NURIA, f"I deny it.\n\n{quotation}").replace("\n", line_end))
    assert [name("I"), name("I", 1), name("you")] == ["Owen Pritchard", "Nuria Bastida", "Owen Pritchard"]


def test_an_answer_between_quoted_lines_is_the_senders(who):
    name = who(mail(OWEN, NURIA, f"{NURIA} wrote:\n> I signed.\n\nI did not.\n\n> I paid.\n\nI know."))
    assert [name("I", n) for n in range(4)] == ["Nuria Bastida", "Owen Pritchard"] * 2


def test_a_quotation_of_nobody_known_is_not_the_senders(who):
    assert who(mail(OWEN, NURIA, "See this.\n\n> I took the money."))("I") is None


def test_a_reply_in_spanish(who):
    quotation = f"El lun, 4 mar 2019 a las 9:00, {NURIA} escribió:\n> Yo firmé el contrato con mi abogada."
    name = who(mail(OWEN, NURIA, f"Yo no quiero saber nada de ese contrato.\n\n{quotation}"))
    assert [name("Yo"), name("Yo", 1), name("mi")] == ["Owen Pritchard", "Nuria Bastida", "Nuria Bastida"]


def test_a_greeting_and_a_signature_belong_to_the_header(who):
    name = who(mail(OWEN, MARGARET, "Maggie, please see below.\n\nThanks\nO."))
    assert [name("Maggie"), name("O.")] == ["Margaret Achebe", "Owen Pritchard"]


def test_a_header_has_no_names_but_its_peoples():
    header = f"From: {OWEN}\nSent: Tue, 5 May 2020 09:00 Pacific Standard Time\nTo: All Staff"
    with resolved(f"{header}\n\nThe office is shut.") as corpus:
        assert [entity.name for entity in corpus.entities] == ["Owen Pritchard"]


def test_marks_of_quotation_break_no_name():
    with resolved(mail(OWEN, NURIA, "See this.\n\n> We were told by Idris\n> Fenwick that it was sold.")) as corpus:
        assert [name for name, *_ in people(corpus)] == ["Idris Fenwick", "Nuria Bastida", "Owen Pritchard"]


def test_an_address_joins_any_name_that_it_was_used_under(tmp_path):
    texts = [mail(sender, NURIA, "Done.") for sender in (OWEN, "O. <op@halden.example>", "OP@halden.example")]
    with resolved(*texts, store=tmp_path / "a.db") as corpus:
        assert people(corpus)[1:] == [("Owen Pritchard", 3, "op@halden.example")]
        assert [e.name for e in corpus.search("op@halden.example")] == ["Owen Pritchard"]
        corpus.export(tmp_path / "out.jsonl")
    assert ["op@halden.example"] in [
        entity.get("addresses")
        for entity in json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])["entities"].values()
    ]


def test_addresses_part_namesakes_but_not_one_rare_name():
    senders = ["John Smith <js@a.example>", "John Smith <john@b.example>"] * 2 + [OWEN, "Owen Pritchard <o@c.example>"]
    with resolved(*(mail(sender, "info@corvane.example", "The lease is signed.") for sender in senders)) as corpus:
        assert [row[:2] + row[2:][:1] * ("John" in row[0]) for row in people(corpus)] == [
            ("John Smith", 2, "john@b.example"),
            ("John Smith", 2, "js@a.example"),
            ("Owen Pritchard", 2),
        ]


@pytest.mark.parametrize("address", ["info@corvane.example", "the.flat@corvane.example"])
def test_a_shared_address_joins_nobody(address):
    texts = (mail(f"{name} <{address}>", OWEN, "Done.") for name in ("Nuria Bastida", "Margaret Achebe"))
    with resolved(*texts) as corpus:
        assert [name for name, *_ in people(corpus)] == ["Margaret Achebe", "Nuria Bastida", "Owen Pritchard"]


def test_the_order_of_adding_and_removing_does_not_matter(tmp_path):
    texts = [mail(sender, NURIA, "Done.") for sender in ("O. <op@halden.example>", "op@halden.example", OWEN)]
    records = [{"id": str(n), "text": text} for n, text in enumerate(texts)]
    for record in records:
        samewho.resolve([record], tmp_path / "a.db").close()
    with samewho.open(tmp_path / "a.db") as grown, resolved(*texts) as whole, resolved(*texts[:2]) as fewer:
        assert people(grown) == people(whole)
        grown.remove(["2"])
        assert people(grown) == people(fewer)
    assert b"Pritchard" not in (tmp_path / "a.db").read_bytes()


def test_a_paragraph_that_a_thread_repeats_is_shown_once(cli, tmp_path):
    paragraph = "The lease was signed by Idris Fenwick in the spring, against all advice."
    replies = [mail(OWEN, NURIA, f"Noted {n}.\n\n{NURIA} wrote:\n> {paragraph}") for n in range(12)]
    with resolved(*replies, mail(NURIA, OWEN, paragraph), store=tmp_path / "a.db") as corpus:
        assert people(corpus)[0] == ("Idris Fenwick", 13)
    shown = cli("show", tmp_path / "a.db", "Idris Fenwick")
    assert (shown.stdout.count("against all advice"), "1 of 13 documents" in shown.stderr) == (1, True)
    assert cli("show", tmp_path / "a.db", "Idris Fenwick", "--all").stdout.count("against all advice") == 13


def test_one_attachment_in_two_messages_belongs_to_both(tmp_path):
    box = mailbox.mbox(tmp_path / "in.mbox")
    for subject in ("First", "Second"):
        sent = EmailMessage()
        sent["From"], sent["Subject"] = NURIA, subject
        sent.set_content("See the note.")
        sent.add_attachment("The lease was signed by Idris Fenwick.", filename="note.txt")
        box.add(sent)
        box.flush()
        samewho.resolve(tmp_path / "in.mbox", tmp_path / "a.db").close()
    box.close()
    with samewho.open(tmp_path / "a.db") as corpus:
        ids = sorted(document.id for document in corpus.documents)
        assert ids[1::2] == [f"{id}/note.txt" for id in ids[::2]]
        assert people(corpus)[0] == ("Idris Fenwick", 2)
        corpus.remove(ids[:1])
        assert sorted(document.id for document in corpus.documents) == ids[2:]


PIECES = [NURIA, "From: ", "To: ", "Cc:", "\n", "\n\n", "> ", " wrote:", "On Monday, ", ", ", ";", '"', "<", "(", "I"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_line_belongs_to_two_messages_and_each_person_lies_in_a_header(text):
    messages = find_thread(text).messages
    starts = [line.start for message in messages for line in (*message.header, *message.body)]
    assert len(starts) == len(set(starts))
    for message in messages:
        assert all(any(a <= p.start < p.end <= b for a, b in message.listings) for p in message.correspondents)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_broken_header_is_analysed(text):
    with resolved(f"From: {text}\nTo: {text}\n\nI told you.", lang="en") as corpus:
        (document,) = corpus.documents
    assert all(0 <= m.start < m.end <= len(document.text) for m in document.mentions)
