import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewho.scoring.metrics import score_chains
from samewho.scoring.tasks import b_cubed_of_labels, score_namesakes

TEXT = "The Canal Trust hired Ana Roa, a Kenyan, from the Bank of Leeds."


def mention(words, **fields):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), **fields}


@pytest.fixture
def score(cli, tmp_path):
    def run(task, key, response, *flags):
        for name, records in (("key", key), ("response", response)):
            (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        done = cli("score", tmp_path / "key", tmp_path / "response", "--task", task, "--json", *flags)
        return done.stderr if done.returncode else [json.loads(done.stdout)[part] for part in ("precision", "recall")]

    return run


def documents(*mentions):
    return [{"id": str(n), "text": TEXT, "mentions": own} for n, own in enumerate(mentions)]


def test_names_need_the_edges_and_the_type_but_no_article_demonym_or_inner_name_counts(score):
    key = [mention("Canal Trust", type="ORG"), mention("Ana Roa", type="PERSON"), mention("Bank of Leeds", type="ORG")]
    found = {"The Canal Trust": "ORG", "Ana Roa": "LOC", "Kenyan": "LOC", "Bank of Leeds": "ORG", "Leeds": "LOC"}
    response = [mention(words, type=type, kind="name") for words, type in found.items()]
    assert score("names", documents(key, key), documents(response)) == pytest.approx([2 / 3, 2 / 6])


def test_entities_are_compared_across_documents(score):
    key, longer = [mention("Ana Roa", entity="ana")], [mention("Ana Roa, a Kenyan", chain=0, entity="e1")]
    assert score("entities", documents(key, key, key), documents(longer, longer, [])) == pytest.approx([1, 5 / 9])


def test_a_document_can_be_about_two_namesakes(score):
    key = [{"name": "Ana Roa", "people": [{"documents": ["a", "b"]}, {"documents": ["b", "c"]}]}]
    assert score("namesakes", key, key) == [1, 1]
    response = [{"name": "Ana Roa", "people": [{"documents": ["a", "b", "c"]}]}]
    assert score("namesakes", key, response) == pytest.approx([7 / 9, 17 / 18])


def test_mistakes_are_named(score):
    some = documents([mention("Ana Roa", chain=0)])
    assert "has no name" in score("names", some, some)
    assert "differ" in score("entities", some, [some[0] | {"text": TEXT.upper()}])
    assert "line 1: this is not" in score("namesakes", some, some)
    assert "no option but --json" in score("names", some, some, "--no-singletons")


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12))
def test_every_b_cubed_is_the_same_on_a_partition(labels):
    sides = list(zip(*labels, strict=True))
    key, response = ([[str(n) for n, own in enumerate(side) if own == label] for label in set(side)] for side in sides)
    expected = pytest.approx(score_chains([key], [response])["bcub"])
    assert b_cubed_of_labels(*sides) == expected and score_namesakes({"": key}, {"": response}) == expected
