from hypothesis import given
from hypothesis import strategies as st

from samewho.export.universal import universal

RELATIONS = ["prep", "pobj", "pcomp", "attr", "acomp", "cc", "conj", "dative", "agent", "nsubj"]


@st.composite
def trees(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    heads = {token: draw(st.sampled_from(order[: max(n, 1)])) for n, token in enumerate(order)}
    relations = [draw(st.sampled_from(RELATIONS)) if head != n else "ROOT" for n, head in sorted(heads.items())]
    return [heads[n] for n in sorted(heads)], relations


@given(trees())
def test_a_tree_stays_a_tree(tree):
    count = len(tree[0])
    heads, relations, _ = universal(["is"] * count, *tree, ["NOUN"] * count)
    tops = range(count)
    for _ in range(count):
        tops = {heads[token] for token in tops}
    [root] = tops
    assert heads[root] == root and [n for n, relation in enumerate(relations) if relation == "ROOT"] == [root]
    assert set(relations).isdisjoint({"prep", "pobj", "pcomp", "attr", "acomp", "dative", "agent"})
