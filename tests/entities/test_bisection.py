from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewho.entities.bisection import bisect, diverse_sample, k_means, spectral


def planted(sizes, seed=0):
    """Similarities that are high inside each group and low between groups, and each item's group."""
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    noise = random.uniform(0, 0.1, (len(groups), len(groups)))
    matrix = 0.4 * (groups[:, None] == groups) + (noise + noise.T) / 2
    np.fill_diagonal(matrix, 1)
    return matrix, groups


def blocks_of(matrix):
    return lambda rows, columns: matrix[np.ix_(rows, columns)]


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in set(labels)}


@pytest.mark.parametrize("sizes", [(150, 150), (290, 10), (100, 60, 140), (50, 50, 50, 50)])
def test_planted_groups_are_found_from_a_sample(sizes):
    matrix, groups = planted(sizes)
    parts = bisect(np.arange(len(groups)), blocks_of(matrix), np.random.default_rng(1), parts=len(sizes))
    assert set(map(frozenset, parts)) == partition(groups)


def test_only_the_similarities_to_the_sample_are_asked_for():
    matrix, _ = planted((512, 512))
    asked = []

    def similarity(rows, columns):
        asked.append(len(rows) * len(columns))
        return matrix[np.ix_(rows, columns)]

    bisect(np.arange(1024), similarity, np.random.default_rng(0))
    assert sum(asked) == 1024 * 4 * 10


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_of_four_reaches_each_of_four_groups_however_small(seed):
    matrix, groups = planted((200, 3, 2, 1))
    chosen, columns = diverse_sample(np.arange(len(groups)), blocks_of(matrix), np.random.default_rng(seed), 4)
    assert sorted(groups[chosen]) == [0, 1, 2, 3]
    assert np.array_equal(columns, matrix[:, chosen])


@pytest.mark.parametrize("seed", range(5))
def test_the_spectral_cut_is_the_least_normalised_cut_of_all(seed):
    matrix, _ = planted((5, 3, 2), seed)
    weights = matrix - np.eye(10)
    np.fill_diagonal(weights, weights.mean())

    def normalised_cut(side):
        inside = np.isin(np.arange(10), side)
        return weights[inside][:, ~inside].sum() * (1 / weights[inside].sum() + 1 / weights[~inside].sum())

    least = min(normalised_cut(side) for size in range(1, 6) for side in combinations(range(10), size))
    labels = spectral(matrix, 2, np.random.default_rng(0))
    assert normalised_cut(np.flatnonzero(labels)) == pytest.approx(least)


@pytest.mark.parametrize("seed", range(5))
def test_k_means_leaves_each_point_nearest_to_its_own_centroid(seed):
    points = np.random.default_rng(seed).normal(size=(60, 3))
    labels = k_means(points @ points.T, 3, np.random.default_rng(seed))
    centroids = np.array([points[labels == label].mean(axis=0) for label in range(3)])
    assert np.array_equal(np.linalg.norm(points[:, None] - centroids, axis=2).argmin(axis=1), labels)


@given(st.integers(0, 40), st.integers(2, 5), st.none() | st.integers(1, 50), st.sampled_from([0, 0.05, 0.5, 1]))
def test_the_parts_hold_every_item_once_and_none_is_empty(count, parts, sample, density):
    random = np.random.default_rng(count)
    edges = np.triu(random.random((100, 100)) < density)
    items = random.permutation(100)[:count]
    found = bisect(items, blocks_of((edges | edges.T).astype(np.float32)), random, parts=parts, sample=sample)
    assert len(found) == min(parts, count)
    assert all(len(part) for part in found)
    assert sorted(item for part in found for item in part) == sorted(items)
