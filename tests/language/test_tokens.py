import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewho.language.parser import parser
from samewho.language.subwords import WINDOW
from samewho.language.tokens import Gap, tokenize

TEXTS = st.lists(
    st.sampled_from([*"aB1.,'-&@ \n\t(é🚢", "n't", "Mr", "http://", "中", "\u0301", "\ud83d"]), max_size=50
)


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("en", "Mr. |O'Brien|'s |AT&T |did|n't |pay |$|1,200.50 |to |J.K. |Smith|-|Jones|."),
        ("en", "Write |to |ana@example.org|, |or |see |(|https://example.org/a?b=1|)|..."),
        ("es", "¿|La |Sra. |Ruiz |-|de |EE. UU.|- |vive |en |l'Hospitalet|?"),
    ],
)
def test_words_are_cut_as_the_treebanks_cut_them(lang, expected):
    assert tokenize(expected.replace("|", ""), lang).words == [word.strip() for word in expected.split("|")]


def test_a_gap_says_what_stood_before_a_token():
    tokens = tokenize("The harbour master wrote to\nall of us.\tToday\n\nRegards", "en")
    gaps = dict(zip(tokens.words, tokens.gaps, strict=True))
    found = [gaps[word] for word in ("harbour", "all", ".", "Today", "Regards")]
    assert found == [Gap.SPACE, Gap.LINE, Gap.NOTHING, Gap.WIDE, Gap.PARAGRAPH]


@given(TEXTS.map("".join), st.sampled_from(["en", "es"]))
def test_tokens_are_in_order_and_hold_every_letter(text, lang):
    tokens = tokenize(text, lang)
    edges = [edge for pair in zip(tokens.starts, tokens.ends, strict=True) for edge in pair]
    assert edges == sorted(edges)
    covered = {at for start, end in zip(tokens.starts, tokens.ends, strict=True) for at in range(start, end)}
    assert covered >= {at for at, letter in enumerate(text) if letter.isalnum()}


@given(st.lists(st.sampled_from(["the", "Zbigniew", ".", ",", "xq" * 30, "\n\n"]), max_size=40), st.integers(1, 30))
def test_windows_are_bounded_and_hold_each_word_once(words, times):
    tokens, subwords = tokenize(" ".join(words * times), "en"), parser("en").subwords
    windows = list(subwords.windows(tokens.words, tokens.gaps))
    assert all(len(window.subwords) == len(window.shapes) <= WINDOW for window in windows)
    read = [w.subwords[a : b + 1].tolist() for w in windows for a, b in zip(w.firsts, w.lasts, strict=True)]
    assert read == [subwords.of_word(word, True) for word in tokens.words]


def test_a_window_ends_with_a_sentence():
    tokens = tokenize("The ferry to Port Ellen was late again on Monday. " * 100, "en")
    ends = np.cumsum([len(window.firsts) for window in parser("en").subwords.windows(tokens.words, tokens.gaps)])
    assert len(ends) > 3
    assert {tokens.words[end - 1] for end in ends} == {"."}


@pytest.mark.parametrize("lang", ["en", "es"])
def test_a_known_name_has_the_same_subwords_in_any_case(lang):
    subwords = parser(lang).subwords
    assert subwords.of_word("MADRID", True) == subwords.of_word("Madrid", True)
    assert len(subwords.of_word("madrid", True)) == 1
