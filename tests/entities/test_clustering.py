import math
import random
from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samewho
from samewho.core import Analysis, Document, Settings
from samewho.core.summary import Context, Member, Statistics, Summary
from samewho.entities import clustering, hashing, similarity
from samewho.entities.clustering import ALL_PAIRS, cluster
from samewho.pipeline.analysis import Analyser
from samewho.pipeline.in_memory import entity_ids
from samewho.pipeline.workers import Workers


def member(number, words, name="John Smith"):
    summary = Summary(
        document=f"{number:05}", start=0, lang="en", chains=(), name=name, names={name: 1}, type="PER", sentences=(0,)
    )
    return Member(summary, [" ".join(words)])


def statistics_of(members):
    counts = Counter(term for each in members for term in set(each.sentences[0].split()))
    return Statistics(len(members), {term: count for term, count in counts.items() if count > 1})


def entities_among(analyses, lean=0):
    """The summaries of each entity."""
    entities = {}
    for analysis, ids in zip(analyses, entity_ids(analyses, Settings(lean=lean), Workers(1)), strict=True):
        for summary, id in zip(analysis.context.summaries, ids, strict=True):
            entities.setdefault(id, []).append(summary)
    return list(entities.values())


def namesakes(people, each):
    chance = random.Random(0)
    topics = [[f"w{person}x{n}" for n in range(40)] for person in range(people)]
    return [member(n, chance.sample(topics[n % people], 15)) for n in range(people * each)]


def test_a_block_too_large_for_all_pairs_is_bisected_and_put_together_again():
    block = namesakes(5, ALL_PAIRS // 2)
    groups = cluster(block, statistics_of(block))
    assert sorted(group.members for group in groups) == [list(range(first, len(block), 5)) for first in range(5)]


@pytest.mark.parametrize(("name", "people"), [("Ilse Varnhagen", 1), ("John Smith", 1), ("John Smith", 3)])
def test_a_large_block_that_its_name_settles_has_the_result_of_a_full_comparison(name, people, monkeypatch):
    block = [member(n, each.sentences[0].split(), name) for n, each in enumerate(namesakes(people, 300 // people))]
    block += [member(900, ["w0x1"], name.replace(" ", f" {initial}. ")) for initial in "AB"]
    quick = [group.members for group in cluster(block, statistics_of(block))]
    monkeypatch.setattr(clustering, "LARGE", math.inf)
    assert quick == [group.members for group in cluster(block, statistics_of(block))]
    assert len(quick) > people


@pytest.mark.parametrize("people", [1, 4])
def test_a_block_in_instalments_has_the_result_of_a_whole_one(people, monkeypatch):
    analyses = [
        Analysis(
            Document(id=each.summary.document, text="", lang="en"), Context([each.sentences[0].split()], [each.summary])
        )
        for each in namesakes(people, 400 // people)
    ]
    whole = entities_among(analyses)
    for module in ("clustering", "incremental"):
        monkeypatch.setattr(f"samewho.pipeline.{module}.INSTALMENT", 90)
    assert entities_among(analyses) == whole
    assert len(whole) == people


def test_copies_of_an_article_are_one_piece_of_evidence():
    others = [member(n, [f"o{n}x{k}" for k in range(20)], "Other Name") for n in range(100, 140)]
    story, stranger = [f"a{n}" for n in range(20)], [f"b{n}" for n in range(18)] + ["a1", "a2"]
    statistics = statistics_of([*others, member(0, story), member(1, stranger)])

    def confidence(copies):
        block = [member(0, stranger)] + [member(n, story) for n in range(1, copies + 1)]
        (group,) = cluster(block, statistics, lean=8)
        return np.log(group.confidences[0] / (1 - group.confidences[0]))

    assert abs(confidence(30) - confidence(1)) < 0.5


NAMES = st.sampled_from(["John Smith", "John A. Smith", "John B. Smith", "Smith", "Jane Smith", "J. Smith"])


@settings(max_examples=40)
@given(
    st.lists(st.tuples(NAMES, st.lists(st.sampled_from(["ab", "cd", "ef", "gh"]), max_size=5)), max_size=12),
    st.sampled_from([0, 9]),
)
def test_entities_partition_the_members_and_hold_no_conflicting_names(rows, lean):
    members = [member(n, words, name) for n, (name, words) in enumerate(rows)]
    analyses = [
        Analysis(Document(id=m.summary.document, text="", lang="en"), Context([m.sentences[0].split()], [m.summary]))
        for m in members
    ]
    entities = [[int(summary.document) for summary in entity] for entity in entities_among(analyses, lean)]
    assert sorted(n for entity in entities for n in entity) == list(range(len(members)))
    for entity in entities:
        assert len({rows[n][0] for n in entity} & {"John A. Smith", "John B. Smith", "Jane Smith"}) < 2


def plain_cosines(block, statistics):
    smoothed = Statistics(statistics.documents + hashing.UNSEEN_DOCUMENTS, statistics.frequencies)

    def unit(bag):
        counts = Counter(term for term in bag.split() if term not in ("john", "smith"))
        weights = {term: (1 + math.log(count)) * smoothed.idf(term) for term, count in counts.items()}
        return {term: weight / math.hypot(*weights.values()) for term, weight in weights.items()}

    views = zip(*([unit(bag) for bag in similarity.bags(each)] for each in block), strict=True)
    return [[[sum(a[term] * b.get(term, 0) for term in a) for b in view] for a in view] for view in views]


@given(
    st.lists(st.lists(st.sampled_from(["smith", *"abcdefghijklmnop"]), max_size=12), min_size=1, max_size=30),
    st.booleans(),
)
def test_cosines_are_the_plain_ones(texts, dense):
    block = [member(n, words) for n, words in enumerate(texts)]
    statistics, everyone = statistics_of(block), np.arange(len(block))
    with mock.patch.object(similarity, "_DENSE", 1e9 if dense else -1):
        found = similarity.Vectors(block, statistics).cosines(everyone, everyone[::2])
    np.testing.assert_allclose(found, np.array(plain_cosines(block, statistics))[:, :, ::2], atol=1e-5)


@given(st.lists(st.lists(st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=4), max_size=6)))
def test_terms_have_one_hash_if_and_only_if_they_are_equal(texts):
    hashes, sizes = hashing.hash_terms([" ".join(text) for text in texts])
    words = [word for text in texts for word in text]
    assert sizes.tolist() == list(map(len, texts))
    assert len(set(zip(words, hashes.tolist(), strict=True))) == len(set(words)) == len(set(hashes.tolist()))


def test_clustering_in_memory_gives_the_entities_of_a_run(demo_store):
    with samewho.open(demo_store) as corpus:
        documents = [Document(id=d.id, text=d.text) for d in corpus.documents]
        stored = sorted(sorted({(m.document, m.chain) for m in entity.mentions}) for entity in corpus.entities)
    plain = (
        sorted((summary.document, chain) for summary in entity for chain in summary.chains)
        for entity in entities_among(Analyser(Settings()).analyse(documents))
    )
    assert sorted(plain) == stored
