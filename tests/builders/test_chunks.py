from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samewho
from samewho import Document

TEXT = (
    "Ilse Varnhagen runs the Northern Canal Trust (NCT). She ran it.\n\n"
    'Ms Varnhagen says the NCT is sound. "I trust it," she said. Varnhagen then left.'
)


@pytest.fixture(scope="module")
def document():
    with samewho.resolve(TEXT) as corpus:
        return corpus.documents[0]


def test_a_slice_stands_alone(document):
    assert document.resolved(TEXT.index("Ms")) == (
        'Ms Ilse Varnhagen says the NCT (Northern Canal Trust) is sound. "I trust it," Ilse Varnhagen said. '
        "Varnhagen then left."
    )
    assert document.resolved() == TEXT.replace("She", "Ilse Varnhagen").replace("she", "Ilse Varnhagen")


def test_a_description_gains_its_name():
    text = "Brightmoor Steel cut 200 jobs on Monday. The company's shares fell."
    assert samewho.resolve(text).documents[0].resolved(41) == "The company (Brightmoor Steel)'s shares fell."


def test_a_doubtful_link_is_left_as_it_was(document):
    doubted = tuple(replace(m, chance=0.7) if m.text == "She" else m for m in document.mentions)
    assert replace(document, mentions=doubted).resolved(52, 63) == "She ran it."


def test_a_short_name_gains_what_another_document_or_a_person_calls_it():
    corpus = samewho.resolve(["Varnhagen has retired. She is 70."])
    corpus.rename("Varnhagen", "Ilse Varnhagen")
    assert corpus.documents[0].resolved() == "Ilse Varnhagen has retired. Ilse Varnhagen is 70."


def test_chunks_have_their_offsets_texts_and_entities(document):
    chunks = document.chunks(55)
    assert [TEXT[chunk.start : chunk.end][:12] for chunk in chunks] == [
        "Ilse Varnhag",
        "She ran it.\n",
        '"I trust it,',
    ]
    assert all(chunk.text == document.resolved(chunk.start, chunk.end) for chunk in chunks)
    assert all(document.mentions[0].entity in chunk.entities for chunk in chunks)
    with pytest.raises(samewho.SamewhoError, match="size of a chunk"):
        document.chunks(0)


@given(st.text("ab A.\n", max_size=60), st.integers(1, 30))
def test_chunks_fit_and_hold_the_whole_text(text, size):
    chunks = Document(id="a", text=text).chunks(size)
    assert all(0 < len(chunk.text) <= size and chunk.text == text[chunk.start : chunk.end] for chunk in chunks)
    assert "".join("".join(chunk.text for chunk in chunks).split()) == "".join(text.split())


@given(st.integers(-200, 200), st.integers(-200, 200))
def test_any_slice_only_gains(document, start, end):
    assert len(document.resolved(start, end)) >= len(TEXT[start:end])
    assert bool(document.resolved(start, end)) == bool(TEXT[start:end])
