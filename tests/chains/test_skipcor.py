"""SkipCor as published: the paper's worked example, and our decoder against CRFsuite's."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from samewho.core.labelled import Labelled, LabelledMention
from samewho.language.parser import parser
from samewho.papers.skipcor import START, SkipCor, agglomerate, labels, skip_mention_sequences
from samewho.pipeline.analysis import shipped_model
from samewho.training import crfs
from samewho.training.published import with_gold_mentions

TEXT = "John is married to Jena. He is a mechanic at OBI and she works there. It is a DIY market."
MENTIONS = ["John", "Jena", "He", "OBI", "she", "there", "It", "a DIY market"]
CHAINS = [0, 1, 0, 3, 1, 3, 3, 3]
SEQUENCES = {
    0: [("John Jena He OBI she there It a DIY market", "OOOOOOCC")],
    1: [("John He she It", "OCOO"), ("Jena OBI there a DIY market", "OOCC")],
    2: [("John OBI It", "OOC"), ("Jena she a DIY market", "OCO"), ("He there", "OO")],
}


@pytest.fixture(scope="module")
def example():
    spans = [re.search(rf"\b{mention}\b", TEXT).span() for mention in MENTIONS]
    gold = (LabelledMention(start=a, end=b, chain=str(n)) for (a, b), n in zip(spans, CHAINS, strict=True))
    return with_gold_mentions([Labelled(id="example", text=TEXT, mentions=tuple(gold))], [parser("en").parse(TEXT)])[0]


@pytest.mark.parametrize("skip", SEQUENCES)
def test_the_worked_examples_sequences_and_labels(skip):
    both = zip(skip_mention_sequences(MENTIONS, skip), skip_mention_sequences(CHAINS, skip), strict=True)
    assert [(" ".join(words), "".join(labels(chains))) for words, chains in both] == SEQUENCES[skip]


def test_training_sees_the_worked_examples_labels(example):
    for skip, items in enumerate(crfs.items(example, (0, 1, 2), pairwise=False)):
        own = ["O"] * (skip + 1) + ["C" if corefers else "O" for corefers in items.corefers]
        assert ["".join(part) for part in skip_mention_sequences(own, skip)] == [tags for _, tags in SEQUENCES[skip]]


@pytest.mark.parametrize(
    ("skips", "expected"),
    [
        ((0,), [0, 1, 2, 3, 4, 5, 5, 5]),
        ((0, 1), [0, 1, 0, 3, 4, 3, 3, 3]),
        ((0, 1, 2), CHAINS),
        # Only John and He, OBI and there, and there and the market have one mention between them.
        ((1, 30), [0, 1, 0, 3, 4, 3, 6, 3]),
    ],
)
def test_each_skip_adds_its_links_to_the_worked_examples_entities(skips, expected):
    skipcor = SkipCor(skips, np.zeros((2, len(skips)), np.float32), np.zeros((len(skips), 2, 2), np.float32))
    emissions = np.full((len(MENTIONS), len(skips)), -1, np.float32)
    for column, skip in enumerate(skips):
        for first, (_, tags) in enumerate(SEQUENCES.get(skip, ())):
            emissions[first :: skip + 1, column] = [1 if tag == "C" else -1 for tag in tags]
    assert agglomerate(len(MENTIONS), skipcor.links(emissions)) == expected


def test_the_shipped_crfs_which_never_saw_the_worked_example_link_its_pronoun_and_not_its_firm(example):
    john, jena, he, obi, *_ = SkipCor.of(shipped_model("en").skipcor).link(example.mentions).chains
    assert john == he and obi not in (john, jena)


@given(st.integers(0, 60), st.integers(0, 30))
def test_the_sequences_of_a_skip_share_out_the_mentions(count, skip):
    sequences = skip_mention_sequences(range(count), skip)
    assert sorted(n for sequence in sequences for n in sequence) == list(range(count))
    assert len(sequences) == min(skip + 1, count)
    assert all(set(np.diff(sequence)) <= {skip + 1} for sequence in sequences)


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=15))
def test_merging_is_the_transitive_closure_of_the_links(links):
    firsts = list(range(12))
    for i, j in links:
        joined = {firsts[i], firsts[j]}
        firsts = [min(joined) if first in joined else first for first in firsts]
    assert agglomerate(12, links) == firsts


def random_items(count, skip, random):
    """Labels come in runs along a sequence, so that the transitions matter. Features hint at them."""
    corefers = random.random(max(count - skip - 1, 0)) < 0.4
    for n in range(skip + 1, len(corefers)):
        corefers[n] = corefers[n - skip - 1] if random.random() < 0.6 else corefers[n]
    buckets = random.integers(2, 14, (len(corefers), 3)) + 3 * corefers[:, None]
    return crfs.Items(count, buckets.astype(np.uint32), corefers)


@pytest.mark.parametrize("pairwise", [False, True])
def test_the_array_decoder_agrees_with_crfsuites_tagger(pairwise, tmp_path):
    random, skips = np.random.default_rng(0), (0, 1, 4)
    taggers = [
        crfs.train_crf(
            [random_items(60, skip, random) for _ in range(5)], skip, tmp_path / str(skip), pairwise=pairwise
        )
        for skip in skips
    ]
    weights, transitions = zip(*map(crfs.arrays, taggers), strict=True)
    skipcor = SkipCor(skips, np.stack(weights, 1), np.stack(transitions), pairwise)
    seen = set()
    for count in (1, 2, 5, 6, 83):
        documents = [random_items(count, skip, random) for skip in skips]
        emissions = skipcor.blank(count)
        for column, (skip, items) in enumerate(zip(skips, documents, strict=True)):
            emissions[skip + 1 :, column] = skipcor.weights[items.buckets, column].sum(1)
        chances, best = expit(skipcor.log_odds(emissions)), skipcor.viterbi(emissions)
        for column, (skip, items, tagger) in enumerate(zip(skips, documents, taggers, strict=True)):
            features = [[str(START)]] * (skip + 1) + items.buckets.astype(str).tolist()
            pairs = [(0, n) for n in range(skip + 1, count)]
            for places in pairs if pairwise else skip_mention_sequences(range(count), skip):
                tags = tagger.tag([features[n] for n in places])
                for position in range(pairwise, len(places)):
                    assert chances[places[position], column] == pytest.approx(tagger.marginal("C", position), abs=1e-4)
                    assert best[places[position], column] == (tags[position] == "C")
                seen.update(tags)
    assert seen == {"C", "O"}
