import math
import random
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st
from scipy.stats import norm

from samewho.core import InputError, SamewhoError
from samewho.core.crocs import CrocsSettings
from samewho.core.summary import Link, Member, Neighbour, Statistics, Summary
from samewho.lexicon.terms import terms
from samewho.names.phrases import partial_match, positions
from samewho.papers.crocs import cluster_as_published
from samewho.papers.crocs.semsums import Semsum, semsum
from samewho.papers.crocs.similarity import Similarities
from samewho.papers.crocs.splitting import MOST_UNSAMPLED, top_down
from samewho.papers.crocs.stopping import bic, worth_splitting

EVEN = Statistics(100, {})
VARIANTS = [(method, sampled) for method in ("spectral", "metis", "kmeans") for sampled in (True, False)]


def member(sentences, *, name="John Smith", own=(0,), neighbours=(), type="PER", **more):
    summary = Summary(
        document="d", start=0, lang="en", chains=(0,), name=name, names={name: 1}, type=type, sentences=own, **more
    )
    link = summary.link or Link(id="", confidence=0)
    lines = [" ".join(terms(sentence)) for sentence in sentences]
    return Member(summary, lines, [Neighbour(name, own, link.confidence, link.labels), *neighbours])


# The paper's figure 1.
FIRST_LADY = member(
    [
        "The president's wife lives in the White House.",
        "The first lady helps her husband with the duties in the president's residence.",
        "The White House is located in Washington DC and is the home of the US president.",
        "The husband likes golf.",
        "Washington has many museums.",
    ],
    name="president's wife",
    own=(0, 1),
    link=Link(id="Q1", confidence=0.8, labels=("Michelle Obama",)),
    neighbours=[
        Neighbour("White House", (0, 1, 2), 0.9, ("presidential palace",)),
        Neighbour("husband", (1, 3), 0.2, ("spouse",)),
        Neighbour("Washington", (2, 4), 0.9, ("capital",)),
    ],
)


@pytest.mark.parametrize(
    ("scope", "theta", "expected"),
    [
        ("sentences", 0.5, ""),
        ("basic", 0.5, "obama"),
        ("basic", 0.85, ""),
        ("extended", 0.5, "obama palace located"),
        ("extended", 0.85, "palace located"),
        ("extended", 0.2, "obama palace located spouse golf"),
        ("extended", None, "obama palace located spouse golf"),
        ("extended", 1, ""),
    ],
)
def test_scope_and_theta_decide_what_a_summary_holds_and_it_never_goes_past_two_hops(scope, theta, expected):
    words = Counter(term for sentence in semsum(FIRST_LADY, scope, theta).text for term in sentence)
    assert words["lady"] == 1
    marks = terms("obama palace located spouse golf capital museums")
    assert {mark: words[mark] for mark in marks if words[mark]} == dict.fromkeys(terms(expected), 1)


def test_keyphrases_are_the_names_titles_and_labels_in_scope():
    lady = replace(FIRST_LADY, summary=replace(FIRST_LADY.summary, descriptions=("lawyer",)))
    counts = {"president's wife": 1, "lawyer": 1, "Michelle Obama": 1, "White House": 2, "husband": 1}
    assert semsum(lady, "basic", 0.5).keyphrases == {tuple(terms(phrase)): n for phrase, n in counts.items()}


def keyphrase_score(phrase, text, gamma=0.5):
    semsums = [Semsum([], Counter([tuple(phrase.split())])), Semsum([text.split()], Counter([("other",)]))]
    return Similarities(semsums, EVEN, 0, gamma)(np.array([0]), np.array([1])).item()


def test_the_knowledge_bases_gender_is_a_label():
    link = replace(FIRST_LADY.summary.link, gender="female")
    assert ("female",) in semsum(replace(FIRST_LADY, summary=replace(FIRST_LADY.summary, link=link)), "basic", 0.5)[1]


def test_peace_nobel_matches_two_words_in_a_cover_of_four_or_of_three_without_stop_words():
    as_stored = (" ".join(terms(text)) for text in ("Peace Nobel", "the Nobel prize for Peace"))
    assert keyphrase_score(*as_stored) == pytest.approx(2 / 3)
    assert keyphrase_score("Peace Nobel", "the Nobel prize for Peace went to her") == pytest.approx(2 / 4)
    assert keyphrase_score("Peace Nobel", "the Nobel Peace prize") == pytest.approx(1)


@pytest.mark.parametrize("gamma", [0, 0.5, 1])
def test_gamma_sets_the_cost_of_a_missing_word(gamma):
    assert keyphrase_score("Peace Nobel", "the Nobel prize for Physics", gamma) == pytest.approx(0.5 ** (1 + gamma))


def plain_similarity(a, b, statistics, alpha, gamma):
    def vector(s):
        return {w: tf * statistics.idf(w) for w, tf in Counter(w for line in s.text for w in line).items()}

    def weights(s):
        return {p: tf * max(map(statistics.idf, p)) for p, tf in s.keyphrases.items()}

    def directed(s, t):
        return sum(w * partial_match(p, positions(t.text), statistics.idf, gamma) for p, w in weights(s).items())

    u, v = vector(a), vector(b)
    cosine = sum(u[w] * v.get(w, 0) for w in u) / (math.hypot(*u.values()) * math.hypot(*v.values()) or 1)
    scale = math.sqrt((sum(weights(a).values()) or 1) * (sum(weights(b).values()) or 1))
    return alpha * cosine + (1 - alpha) * min(max(directed(a, b), directed(b, a)) / scale, 1)


words = st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=6).map(tuple)
semsums = st.builds(Semsum, st.lists(words, max_size=4), st.lists(words, max_size=4).map(Counter))


@given(st.lists(semsums, min_size=2, max_size=5), st.sampled_from([0, 0.3, 1]), st.floats(0, 1))
def test_similarities_equal_the_formulas_written_plainly(summaries, alpha, gamma):
    statistics = Statistics(20, {"a": 20, "b": 10, "c": 3})
    similarity, items = Similarities(summaries, statistics, alpha, gamma), np.arange(len(summaries))
    plain = np.array([[plain_similarity(a, b, statistics, alpha, gamma) for b in summaries] for a in summaries])
    np.fill_diagonal(plain, 1)
    assert similarity(items, items) == pytest.approx(plain)
    assert similarity(items[::-1], items[1:2]) == pytest.approx(plain[::-1, 1:2])


def test_the_bic_is_the_gaussian_likelihood_less_its_penalty():
    values = np.random.default_rng(0).normal(size=30)
    likelihood = norm.logpdf(values, *norm.fit(values)).sum()
    assert bic(values - values.mean(), 2) == pytest.approx(likelihood - math.log(30))


def halves(across):
    """Two parts of ten, where the nth of one has the nth of these similarities to the nth of the other, times ten."""
    matrix = np.kron([[0, 1], [1, 0]], 10 * np.diag(across))
    return [np.arange(10), np.arange(10, 20)], lambda rows, columns: matrix[np.ix_(rows, columns)]


def test_parts_stay_together_only_if_they_are_steadily_more_alike_than_chance():
    assert worth_splitting(*halves([0.03] * 10), chance=0.04)
    assert not worth_splitting(*halves([0.05] * 10), chance=0.04)
    assert worth_splitting(*halves([0.5] + [0] * 9), chance=0.04)


def namesakes(sizes, seed=0):
    """Documents about several people, each with a vocabulary of their own, and the right clusters."""
    chance = random.Random(seed)
    people = chance.sample([person for person, size in enumerate(sizes) for _ in range(size)], sum(sizes))
    block = [member([" ".join(f"p{person}w{n}" for n in chance.sample(range(14), 9))]) for person in people]
    statistics = Statistics(
        len(block), Counter(term for m in block for term in {"john", "smith", *m.sentences[0].split()})
    )
    return block, statistics, sorted([n for n, p in enumerate(people) if p == person] for person in set(people))


@pytest.mark.parametrize(("method", "sampled"), VARIANTS)
def test_each_variant_finds_the_people_without_being_told_how_many(method, sampled):
    block, statistics, people = namesakes([20, 20, 20, 20])
    assert cluster_as_published(block, statistics, CrocsSettings(method=method, sampled=sampled), None) == people


@pytest.mark.parametrize("sizes", [[90], [1] * 12, [70, 9, 3, 1, 1], [2], [1], []])
def test_one_person_stays_whole_and_a_long_tail_comes_apart(sizes):
    block, statistics, people = namesakes(sizes)
    assert cluster_as_published(block, statistics, CrocsSettings(), None) == people


def test_a_step_makes_k_parts():
    block, statistics, people = namesakes([8, 8, 8])
    assert cluster_as_published(block, statistics, CrocsSettings(k=3), None) == people


def test_the_knowledge_base_joins_what_the_text_cannot():
    link = Link(id="Q1", confidence=0.8, labels=("English explorer", "governor of Virginia"))
    block = [member(["He mapped the bay."], link=link), member(["She saved his life."], link=link)]
    assert cluster_as_published(block, EVEN, CrocsSettings(), 0.65) == [[0, 1]]
    assert cluster_as_published(block, EVEN, CrocsSettings(), 0.9) == [[0], [1]]
    assert cluster_as_published(block, EVEN, CrocsSettings(scope="sentences"), 0.65) == [[0], [1]]


def test_a_label_that_every_document_gains_does_not_pass_for_a_rare_word():
    block, statistics, people = namesakes([10, 10])
    city = Neighbour("", (0,), 0.9, ("populous city", "human settlement"))
    block = [replace(m, summary=replace(m.summary, document=str(n)), neighbours=[city]) for n, m in enumerate(block)]
    assert cluster_as_published(block, statistics, CrocsSettings(alpha=1), 0.65) == people


def test_a_summary_whose_tags_disagree_stays_alone():
    block = [member(["Jordan is famous."], name="Jordan", disputed=disputed) for disputed in (False, True, False)]
    assert cluster_as_published(block, EVEN, CrocsSettings(), None) == [[0, 2], [1]]


def test_each_type_is_clustered_by_itself_and_other_things_not_at_all():
    block = [member(["Jordan is famous."], name="Jordan", type=type) for type in ("PER", "LOC", "MISC") * 2]
    assert cluster_as_published(block, EVEN, CrocsSettings(), None) == [[0, 3], [1, 4], [2], [5]]


@examples(max_examples=30)
@given(st.integers(0, 90), st.sampled_from(VARIANTS), st.integers(2, 5), st.sampled_from([0, 0.02, 0.3, 1]))
def test_every_item_ends_in_one_leaf_and_a_seed_repeats_its_result(count, variant, k, density):
    edges = np.triu(np.random.default_rng(count).random((count, count)) < density)
    matrix = np.maximum((edges | edges.T) * 0.3, np.eye(count))
    settings = CrocsSettings(method=variant[0], sampled=variant[1], k=k)
    first, again = (top_down(count, lambda r, c: matrix[np.ix_(r, c)], settings) for _ in range(2))
    assert sorted(item for leaf in first for item in leaf) == list(range(count))
    assert list(map(list, first)) == list(map(list, again))


@pytest.mark.parametrize("k", [2, 3, 8])
def test_metis_writes_nothing_into_the_results(k, capfd):
    block, statistics, _ = namesakes([12, 5, 3, 2, *[1] * 20])
    cluster_as_published(block, statistics, CrocsSettings(method="metis", k=k), None)
    assert capfd.readouterr() == ("", "")


def test_sampling_leaves_most_pairs_uncomputed():
    people, asked = np.arange(4000) % 4, []

    def similarity(rows, columns):
        asked.append(len(rows) * len(columns))
        return np.maximum(0.5 * (people[rows, None] == people[columns]), rows[:, None] == columns)

    assert len(top_down(4000, similarity, CrocsSettings())) == 4
    assert sum(asked) < 4000**2 / 10


def test_all_pairs_of_too_many_are_refused_at_once():
    with pytest.raises(InputError, match="sampled=true"):
        top_down(MOST_UNSAMPLED + 1, None, CrocsSettings(sampled=False))


def test_a_missing_metis_is_named_with_its_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymetis", None)
    with pytest.raises(SamewhoError, match=r"pip install \"samewho\[metis\]\""):
        cluster_as_published(namesakes([5, 5])[0], EVEN, CrocsSettings(method="metis"), None)
