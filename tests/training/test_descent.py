from dataclasses import replace

import numpy as np
import pytest

from samewho.chains.network import Nodes, Rows
from samewho.training import descent
from samewho.training.descent import Example, Hyperparameters, fit, gradients

SMALL = Hyperparameters(node_width=8, row_width=8, product_width=3, epochs=1)


def example(random, count=12):
    """A row is right if its first code is 1. Some nodes have several right rows, and some none."""
    first, second = np.tril_indices(count, -1)
    nodes = Nodes(codes(random, (count, 3)), random.normal(size=(count, 4)).astype(np.float32))
    rows = Rows(first, second, codes(random, (len(first), 3)), random.normal(size=(len(first), 2)).astype(np.float32))
    return Example(nodes, rows, rows.codes[:, 0] == 1 << 24, random.random(count) < 0.2)


def codes(random, shape):
    """A vocabulary tells codes apart by their high bits."""
    return ((random.integers(1, 7, shape) + 10 * np.arange(shape[1])) << 24).astype(np.uint32)


@pytest.mark.parametrize("chosen", [SMALL, replace(SMALL, dropout=0, feature_dropout=0)])
def test_gradients_agree_with_finite_differences(chosen):
    random = np.random.default_rng(1)
    examples = [example(random), example(random)]
    network = fit(examples, chosen)
    # Large weights in double precision, so that every layer matters and rounding does not.
    network.weights = {name: random.normal(0, 0.4, array.shape) for name, array in network.weights.items()}
    batch = descent._join([chunk for each in examples for chunk in descent._chunks(each, network)])

    def measure():
        return gradients(network, batch, chosen, np.random.default_rng(2))

    # A larger step would cross the kinks of the rectifiers.
    found, step = measure()[1], 1e-4
    assert found.keys() == network.weights.keys()
    for name, weights in network.weights.items():
        direction = random.normal(size=weights.shape)
        direction /= np.linalg.norm(direction)
        losses = []
        for sign in (1, -1):
            network.weights[name] = weights + sign * step * direction
            losses.append(measure()[0])
        network.weights[name] = weights
        assert np.abs(found[name]).max() > 0.01, name
        assert np.sum(found[name] * direction) == pytest.approx(-np.diff(losses)[0] / (2 * step), rel=0.01, abs=5e-3)


def test_a_network_learns_a_rule_that_holds_for_new_examples():
    random = np.random.default_rng(0)
    network = fit([example(random) for _ in range(40)], replace(SMALL, row_width=16, epochs=20, rate=0.03))
    new = example(random, 30)
    chances, _ = network.choose(new.nodes, new.rows)
    assert chances[new.right].sum() > 0.8 * len(np.unique(new.rows.first[new.right]))
