import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samewho
from samewho.core.passages import MOST_WORDS, passage_spans


def documents(passages):
    return sorted(passage.document for passage in passages)


def lit(passage):
    return [passage.text[start - passage.start : end - passage.start] for start, end in passage.marks]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("LOAN", ["board", "loan"]),
        ("ecija", ["loan"]),
        ('"bad loan"', ["loan"]),
        ("“bad loan”", ["loan"]),
        ("resign*", ["board", "undated"]),
        ("loan AND auditors", ["board"]),
        ("loan NOT auditors", ["loan"]),
        ("loan -auditors", ["loan"]),
        ("lighthouse OR auditors", ["alone", "board"]),
        ("(lighthouse OR auditors) bad", ["board"]),
        ("loan NEAR/1 bad", ["loan"]),
        ("loan NEAR bad", ["board", "loan"]),
        ("NEAR(loan bad, 1)", ["loan"]),
        ("NOT (loan OR Quillmere OR runs)", ["alone"]),
        ("lighthouse OR NOT a", ["alone", "board", "board", "loan", "undated"]),
        ('"lighthouse', ["alone"]),
        ("AND lighthouse OR (", ["alone"]),
        ("text:lighthouse", []),
        ("NOT", ["board"]),
        ("***", []),
    ],
)
def test_the_syntax(asked, query, found):
    assert documents(asked.passages(query)) == found


@given(
    st.lists(
        st.sampled_from([*"\"'()*-^:,{}+\0\ud800“ ", " ", "AND", "OR", "NOT", "NEAR", "NEAR(", "/3", "loan", "é"]),
        max_size=10,
    )
)
def test_no_query_is_an_error(asked, pieces):
    for passage in asked.passages("".join(pieces), source="o"):
        assert passage.text == asked.document(passage.document).text[passage.start : passage.end]


def test_the_deepest_query_runs_and_a_deeper_one_is_refused(asked):
    assert documents(asked.passages("x OR y NOT z (" * 10 + "loan")) == []
    with pytest.raises(samewho.SamewhoError, match="over 10 deep"):
        asked.passages("(" * 11 + "loan")


def test_a_pronoun_counts_and_two_entities_mean_both(asked):
    [passage] = asked.passages("bad lo*", ["Ilse Varnhagen", "Osric Pellingham"])
    assert lit(passage) == ["She", "Osric Pellingham", "bad", "loan"]
    assert documents(asked.passages(entities="Osric Pellingham")) == ["board", "loan"]
    assert documents(asked.passages("NOT loan", "Osric Pellingham")) == ["board"]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"since": "2022"}, ["board"]),
        ({"until": "2021-03"}, ["loan"]),
        ({"since": "2021-03-06", "until": "2022-11-20"}, ["board"]),
        ({"source": "UNDAT"}, ["undated"]),
    ],
)
def test_filters(asked, filters, found):
    assert documents(asked.passages("Osric OR Tobias", **filters)) == found


@pytest.mark.parametrize(("options", "cause"), [({}, "nothing to search"), ({"since": "5/3/21"}, "no date")])
def test_a_bad_search_names_its_cause(asked, options, cause):
    with pytest.raises(samewho.SamewhoError, match=cause):
        asked.passages(**options)


def test_the_index_follows_edits_assignments_and_removals(own, tmp_path):
    own.assign("loan:44", "Jenny Halloran")
    assert documents(own.passages("loan", "Jenny Halloran")) == ["loan"]
    own.undo()
    assert documents(own.passages("loan", "Jenny Halloran")) == []
    own.add({"id": "alone", "text": "Jenny Halloran wrote about zymurgy."})
    assert (documents(own.passages("lighthouse")), documents(own.passages("zymurgy"))) == ([], ["alone"])
    own.remove("alone")
    with closing(sqlite3.connect(tmp_path / "own.db")) as store:
        store.execute("INSERT INTO words (words) VALUES ('integrity-check')")
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert [word for word in (b"ighthouse", b"ymurgy", b"alloran") if word in stored] == []


def test_a_paragraph_that_a_thread_repeats_is_found_once(tmp_path):
    words = "The harbour contract went to the highest bidder against all advice."
    for n, body in enumerate([words, f"I agree.\n\n> {words}", f"Not I.\n\n> > {words}"]):
        (tmp_path / f"{n}.eml").write_text(f"From: Tom Kessler <tom@example.org>\nSubject: Bids {n}\n\n{body}\n")
    with samewho.resolve(tmp_path) as corpus:
        assert [(Path(each.document).name, each.copies) for each in corpus.passages("harbour")] == [("0.eml", 2)]


def test_a_store_of_the_first_format_gets_its_index(tmp_path, caplog):
    packed = Path(__file__).parent.parent / "store/format_1/store.sqlite.gz"
    (tmp_path / "old.db").write_bytes(gzip.decompress(packed.read_bytes()))
    with samewho.open(tmp_path / "old.db") as corpus:
        entity = next(each for each in corpus.entities if each.type == "PER" and " " in each.aliases[0])
        assert set(documents(corpus.passages(entities=entity))) == {mention.document for mention in entity.mentions}
        assert corpus.passages(entity.aliases[0])
        assert entity.id in [hit.entity for hit in corpus.screen([entity.aliases[0].upper()])[0].hits]
        assert not corpus.quotes() and "samewho resolve" in caplog.text


@given(
    st.lists(
        st.sampled_from(["Mr. ", "Ruiz. ", "word ", "\n", "\n\n", "> ", "x" * 250, "word " * 90, '" ']), max_size=12
    )
)
def test_passages_are_short_and_hold_every_word_once(pieces):
    text = "".join(pieces)
    found = [text[start:end].replace(">", " ") for start, end in passage_spans(text)]
    assert "".join("".join(found).split()) == "".join(text.replace(">", " ").split())
    assert all(0 < len(passage.split()) <= MOST_WORDS for passage in found)


@pytest.fixture(scope="module")
def people():
    names = [
        "Volodymyr Zelensky",
        "Hillary Clinton",
        "Recep Tayyip Erdoğan",
        "Donald Trump",
        "Joe Biden",
        "Li Wenliang",
    ]
    texts = [f"The doctor spoke to {name} on Monday." for name in [*names, "Adam Smith"]]
    with samewho.resolve([*texts, *(f"Mr Oliver Hale flew to Lisbon on day {n}." for n in range(3))]) as corpus:
        yield corpus


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Zelenski", "Volodymyr Zelensky"),
        ("zelenksy", "Volodymyr Zelensky"),
        ("Hilary Clinton", "Hillary Clinton"),
        ("Recep Erdogan", "Recep Tayyip Erdoğan"),
        ("Donald J. Trump", "Donald Trump"),
        ("Trump, Donald", "Donald Trump"),
        ("j. biden", "Joe Biden"),
        ("Li", "Li Wenliang"),
        ("John Smith", None),
    ],
)
def test_an_entity_is_found_by_a_variant_or_a_misspelling(people, typed, name):
    assert next((entity.name for entity in people.search(typed)), None) == name


def test_the_command(cli, asked_store):
    [line] = cli("search", asked_store, "loan", "--entity", "Ilse Varnhagen", "--json").stdout.splitlines()
    assert json.loads(line).items() >= {"document": "loan", "start": 44, "end": 95}.items()
    shown = cli("search", asked_store, "loan", "--limit", "1")
    assert "[loan]" in shown.stdout and "1 of 2 passages" in shown.stderr
    assert "perhaps 'Ilse Varnhagen'" in cli("search", asked_store, "--entity", "Ilse Varnhagn").stderr
