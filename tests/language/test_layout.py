import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samewho
from samewho.language import layout
from samewho.language.identify import identify
from samewho.language.layout import LONGEST_PIECE, pieces
from samewho.lexicon import LEXICONS


def names(text):
    document = samewho.resolve(text).documents[0]
    return [text[slice(*m.name_span)] for m in document.mentions if m.name_span]


@given(st.lists(st.sampled_from([*"a1 .\t\xa0\xad\u0301\ufb01*_[]()`'#ñ“", "x" * 49]) | st.characters()).map("".join))
def test_a_text_that_is_taken_for_regular_has_nothing_to_tidy(text):
    assert not (layout._REGULAR.fullmatch(text) and layout._IRREGULAR.search(text))


@given(st.text(st.sampled_from("ab AB.\n\r\t\xa0\xad\u0301*_[]()`'#é🚢"), max_size=60))
def test_every_letter_of_a_piece_leads_back_to_the_same_letter(text):
    last = -1
    for piece in pieces(text, LEXICONS["en"]):
        assert "\n" not in piece.text
        for letter, start in zip(piece.text, piece.locate(np.arange(len(piece.text))).tolist(), strict=True):
            if letter.isalpha():
                assert unicodedata.normalize("NFD", letter)[0] == unicodedata.normalize("NFD", text[start])[0]
                assert start > last
                last = start


@pytest.mark.parametrize("text", ["The tide rose and fell. " * 2000, "x" * 50_000, "a, " * 20_000])
def test_pieces_are_bounded(text):
    assert all(len(piece.text) <= LONGEST_PIECE for piece in pieces(text, LEXICONS["en"]))


def test_offsets_are_those_of_the_untouched_text():
    text = "🚢 Update:\r\n\r\nZoe\u0308 Marchetti-Oyelaran (b. 1961--)\u00a0chairs the board.  She lives in Tromsø."
    (person,) = samewho.resolve(text).search(type="PER")
    name, pronoun = person.mentions
    assert name.name_span == (13, 36)
    assert (pronoun.start, pronoun.end, person.name) == (68, 71, "Zoë Marchetti-Oyelaran")


def test_a_hard_wrap_does_not_break_a_name_and_a_list_does_not_join_two():
    wrapped = "The prize for the best first novel of the year went to Edda\nThorncastle, who thanked her editor."
    assert "Edda\nThorncastle" in names(wrapped)
    assert names("Present:\nLaura Whitcombe\nPeter Ashdown\n") == ["Laura Whitcombe", "Peter Ashdown"]


def test_a_headline_in_capitals_gives_the_names_of_the_body():
    text = "VARNHAGEN QUITS JOB AT IBM\nIlse Varnhagen resigned from IBM on Monday."
    corpus = samewho.resolve(text)
    assert [m.text for m in corpus.entity("Ilse Varnhagen").mentions] == ["VARNHAGEN", "Ilse Varnhagen"]
    assert corpus.entity("IBM").mention_count == 2


def test_markdown_marks_stay_outside_names():
    assert names("We met **Laura Whitcombe** and [Peter Ashdown](https://example.org/p).") == [
        "Laura Whitcombe",
        "Peter Ashdown",
    ]


@pytest.mark.parametrize(
    "table",
    [
        "| Name | Firm |\n|---|:-:|\n|Marisol Halloran|Pellam Foods|",
        "Name | Firm\r\n--- | ---\r\nMarisol Halloran | **Pellam Foods**",
        "| Name | Firm |\n\n| Marisol Halloran |  | Pellam Foods |",
    ],
)
def test_each_cell_of_a_table_is_read_alone(table):
    found = [piece.text for piece in pieces(f"These came\n{table}\nand left.\n\nHome | News", LEXICONS["en"])]
    assert found == ["These came", "Name", "Firm", "Marisol Halloran", "Pellam Foods", "and left.", "Home | News"]


def test_an_initial_can_end_a_sentence():
    assert names("Prof. Lucan Abernay thanked Mrs. Q. He then left for Leeds.") == ["Lucan Abernay", "Q.", "Leeds"]


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("José María Aznar y Felipe González visited the city of Los Angeles.", "en"),
        ("The New York Times publicó la noticia.", "es"),
        ("SOLICITANTE: OLABARRI QUINTAS, NEREA", "es"),
        ("Gracias", "es"),
        ("12 + 30", "en"),
    ],
)
def test_languages_are_told_apart(text, lang):
    assert identify(text) == lang
