from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from samewho.core import InputError
from samewho.scoring import assignment
from samewho.scoring.metrics import score_chains


def score(key, response, **options):
    """Each letter is a mention, and spaces divide the chains."""
    return score_chains([map(set, key.split())], [map(set, response.split())], **options)


def clusters(labels):
    return [{mention for mention in labels if labels[mention] == chain} for chain in set(labels.values())]


partitions = st.dictionaries(st.integers(0, 14), st.integers(0, 5)).map(clusters)
corpora = st.lists(st.tuples(partitions, partitions), min_size=1, max_size=3)


@pytest.mark.parametrize(
    ("metric", "precision", "recall"),
    [
        ("muc", 2 / 5, 2 / 5),
        ("bcub", 1 / 2, 35 / 84),
        ("ceafm", 4 / 8, 4 / 7),
        ("ceafe", 1.3 / 3, 1.3 / 2),
        ("blanc", (2 / 8 + 8 / 20) / 2, (2 / 9 + 8 / 12) / 2),
        ("lea", 1 / 3, 5 / 21),
    ],
)
def test_the_example_of_pradhan_and_of_moosavi_and_strube(metric, precision, recall):
    assert score("abc defg", "ab cd fghi")[metric][:2] == pytest.approx((precision, recall))


def test_bagga_and_baldwin_b_cubed_tells_a_large_mistake_from_a_small_one_and_muc_does_not():
    small, large = score("12345 67 89ABC", "12345 6789ABC"), score("12345 67 89ABC", "1234589ABC 67")
    assert small["muc"].precision == large["muc"].precision == pytest.approx(0.9)
    assert (small["bcub"].precision, large["bcub"].precision) == pytest.approx((16 / 21, 7 / 12))


def test_conll_is_the_mean_of_three():
    scores = score("abc defg", "ab cd fghi")
    assert scores["conll"].f1 == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)


def test_singletons_are_dropped_from_each_side_by_itself():
    assert score("ab c d", "ab cd e", singletons=False) == score("ab", "ab cd")


def test_a_mention_in_two_chains_counts_in_the_first():
    assert score("abc de", "abc cde") == score("abc de", "abc de")


def test_nothing_scores_zero():
    assert set(score("ab", "").values()) == set(score("", "").values()) == {(0, 0, 0)}


def test_metrics_can_be_chosen():
    assert list(score("ab", "ab", metrics=["conll", "lea"])) == ["conll", "lea"]
    with pytest.raises(InputError, match="'b3' is not a metric"):
        score("ab", "ab", metrics=["b3"])


@given(partitions)
def test_the_key_scores_full_marks(key):
    key = [*key, {"x", "y"}]
    assert np.allclose(list(score_chains([key], [key[::-1]]).values()), 1)


@given(corpora)
def test_swapping_the_sides_swaps_precision_and_recall(corpus):
    keys, responses = zip(*corpus, strict=True)
    there, back = score_chains(keys, responses), score_chains(responses, keys)
    for name in there.keys() - {"blanc"}:
        assert there[name].precision == pytest.approx(back[name].recall)
        assert all(0 <= value <= 1 + 1e-9 for value in there[name])


def links(chains):
    return {pair for chain in chains for pair in combinations(sorted(chain), 2)}


def non_links(chains):
    return links([set().union(*chains)]) - links(chains)


def dense_alignment(key, response, similarity):
    matrix = np.array([[similarity(k, r) for r in response] for k in key]).reshape(len(key), len(response))
    return matrix[linear_sum_assignment(matrix, maximize=True)].sum()


def lea_resolution(chain, response):
    return len(links([chain]) & links(response)) / len(links([chain])) if len(chain) > 1 else chain in response


@given(corpora)
def test_recall_follows_the_plain_definitions(corpus):
    def ratio(count):
        right, wanted = np.sum([count(key, response) for key, response in corpus], axis=0)
        return right / wanted if wanted else None

    def size(key):
        return sum(map(len, key))

    def muc(key, response):
        pieces = [sum(bool(k & r) for r in response) + len(k.difference(*response)) for k in key]
        return size(key) - sum(pieces), size(key) - len(key)

    kinds = [ratio(lambda k, r, kind=kind: (len(kind(k) & kind(r)), len(kind(k)))) for kind in (links, non_links)]
    expected = {
        "muc": ratio(muc),
        "bcub": ratio(lambda k, r: (sum(len(a & b) / len(a) for a in k for m in a for b in r if m in b), size(k))),
        "ceafm": ratio(lambda k, r: (dense_alignment(k, r, lambda a, b: len(a & b)), size(k))),
        "ceafe": ratio(lambda k, r: (dense_alignment(k, r, lambda a, b: 2 * len(a & b) / (len(a) + len(b))), len(k))),
        "lea": ratio(lambda k, r: (sum(len(chain) * lea_resolution(chain, r) for chain in k), size(k))),
        "blanc": np.mean([recall for recall in kinds if recall is not None] or [0]),
    }
    scores = score_chains(*zip(*corpus, strict=True))
    assert {name: scores[name].recall for name in expected} == pytest.approx({n: v or 0 for n, v in expected.items()})


@pytest.mark.parametrize("dense_cells", [0, 10**6], ids=["sparse", "dense"])
@pytest.mark.parametrize("ties", [False, True])
def test_alignment_by_components_equals_one_dense_matrix(monkeypatch, dense_cells, ties):
    monkeypatch.setattr(assignment, "_DENSE_CELLS", dense_cells)
    rng = np.random.default_rng(0)
    for _ in range(60):
        shape = rng.integers(1, 80, size=2)
        matrix = rng.integers(1, 4, size=shape).astype(float) if ties else rng.random(shape)
        matrix *= rng.random(shape) < rng.uniform(0.5, 6) / shape.max()
        cells = matrix.nonzero()
        expected = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
        assert assignment.best_alignment_weight(*cells, matrix[cells]) == pytest.approx(expected, abs=1e-7)


def test_a_clustering_that_is_one_component_too_large_for_a_matrix():
    # A ring: each chain shares half its mentions with each of two chains of the other side.
    count = 60_000
    key = [{n, n + 1} for n in range(0, count, 2)]
    response = [{n, (n + 1) % count} for n in range(1, count, 2)]
    scores = score_chains([key], [response])
    assert (scores["ceafe"].f1, scores["ceafm"].f1, scores["bcub"].f1) == pytest.approx((0.5, 0.5, 0.5))
