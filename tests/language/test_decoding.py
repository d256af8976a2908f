"""The quick decoders against plain searches."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from samewho.language import decoding
from samewho.language.byte_rows import ByteRows, SideBySide
from samewho.language.outputs import DISTANCES, NAME_CLASSES, distance_classes
from samewho.language.parser import parser
from samewho.language.pointers import BACK, ONWARD, UNLIKELY

SEEDS = st.integers(0, 10_000).map(np.random.default_rng)


def makes_whole_names(classes, breaks, joining):
    goes_on = [kind > 0 and kind % 2 == 0 for kind in classes]
    begun = all(not breaks[n] and classes[n - 1] in (kind - 1, kind) for n, kind in enumerate(classes) if goes_on[n])
    return begun and all([*goes_on, False][n + 1] for n, kind in enumerate(classes) if kind and joining[n])


@given(SEEDS, st.integers(1, 3))
def test_the_names_are_the_best_of_all_labellings(random, count):
    scores, breaks = random.normal(size=(count, NAME_CLASSES)).astype(np.float32), random.random(count) < 0.2
    breaks[0], joining = True, random.random(count) < 0.3
    whole = [
        classes for classes in product(range(NAME_CLASSES), repeat=count) if makes_whole_names(classes, breaks, joining)
    ]
    best = max(whole, key=lambda classes: scores[range(count), classes].sum())
    assert tuple(decoding.name_classes(scores, breaks, joining)) == best


def test_two_names_side_by_side_stay_two():
    found = decoding.names(np.array([1, 2, 1, 0, 5, 3, 4]))
    assert list(found) == [(0, 2, "PER"), (2, 3, "PER"), (4, 5, "LOC"), (5, 7, "ORG")]


def scores_within(random, opens):
    sentences = opens.cumsum()
    return np.where(sentences[:, None] == sentences, random.normal(size=(len(opens),) * 2), -1e4).astype(np.float32)


@given(SEEDS, st.integers(1, 30))
def test_any_scores_give_one_tree_a_sentence(random, count):
    opens = np.append(True, random.random(count - 1) < 0.15)
    heads = decoding.tree(scores_within(random, opens), opens)
    graph = nx.DiGraph([(head, token) for token, head in enumerate(heads.tolist()) if head != token])
    graph.add_nodes_from(range(count))
    assert nx.is_branching(graph)
    sentences = [set(part.tolist()) for part in np.split(np.arange(count), np.flatnonzero(opens)[1:])]
    assert sorted(nx.weakly_connected_components(graph), key=min) == sentences


def test_a_cycle_is_broken_where_that_costs_least():
    scores = np.array([[9, 0, 0], [1, 0, 5], [4, 5, 0]], np.float32)
    assert decoding.tree(scores, np.array([True, False, False])).tolist() == [0, 2, 0]


@given(SEEDS, st.integers(1, 60), st.sampled_from(["head", "first", "last"]))
def test_pointers_are_scored_as_pair_by_pair(random, count, pointer):
    queries, keys, liking = (random.normal(size=(count, width)).astype(np.float32) for width in (8, 8, DISTANCES))
    out = {f"{pointer} query": queries, f"{pointer} key": keys, f"{pointer} distance": liking}
    sentences = (random.random(count) < 0.05).cumsum()

    def score(a, b):
        together = 0 <= b < count and sentences[a] == sentences[b]
        return queries[a] @ keys[b] + liking[a, distance_classes(pointer, a, b)] if together else -1e4

    if pointer == "head":
        plain = [[score(a, b) for b in range(count)] for a in range(count)]
        assert decoding.head_scores(out, sentences) == pytest.approx(np.array(plain), abs=1e-4)
    else:
        steps = range(ONWARD) if pointer == "last" else range(0, -BACK, -1)
        plain = log_softmax([[score(a, a + step) for step in steps] for a in range(count)], 1).clip(UNLIKELY)
        assert decoding.edge_chances(out, pointer, sentences) == pytest.approx(plain, abs=1e-4)


@given(SEEDS, st.floats(0, 1e4))
def test_rows_in_bytes_are_within_half_a_step_of_their_floats(random, size):
    floats = size * random.normal(size=(9, 20)).astype(np.float32)
    rows, order = ByteRows.zeros(9, 20), random.permutation(9)
    rows[:] = floats
    assert (abs(rows[order] - floats[order]) <= 0.004 * abs(floats[order]).max(1, keepdims=True) + 1e-9).all()
    pairs = SideBySide(rows, np.column_stack([order, order[::-1]]))
    assert (pairs.take(order, 0)[:] == np.hstack([rows[order], rows[order[::-1]]])[order]).all()


def test_the_odds_of_a_pair_are_those_of_the_table():
    parse = parser("en").parse("Ann Lee sold her boat. It sank, and she sued the buyer of the boat.")
    words, places = np.unique(parse.lower, return_inverse=True)[1], np.arange(len(parse))
    later, earlier = np.tril_indices(len(parse), -1)
    table = np.maximum(parse.pointers.odds_table(places, places, words)[later, earlier], -16)
    assert parse.pointers.pair_odds(earlier, later, words) == pytest.approx(table, abs=1e-3)
    she = parse.pointers.odds_table(places, places, words)[parse.words.index("she")]
    assert parse.words[she.argmax()] in ("Lee", "her")
