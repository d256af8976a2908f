from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import DisjointSet

from samewho.core.sets import DisjointSets


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19))))
def test_sets_merge_as_scipys_do(pairs):
    ours, theirs = DisjointSets(range(20)), DisjointSet(range(20))
    for pair in pairs:
        ours.merge(*pair)
        theirs.merge(*pair)
    assert ours.roots() == {n: min(theirs.subset(n)) for n in range(20)}


def test_a_set_that_is_attached_goes_by_the_others_name():
    sets = DisjointSets(range(4))
    sets.attach(0, 2)
    sets.attach(2, 3)
    assert sets.roots() == {0: 3, 1: 1, 2: 3, 3: 3}
