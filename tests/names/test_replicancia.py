import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewho.names import Aliases, Keys
from samewho.names.grouping import group
from samewho.papers.replicancia import LearnedPairs, analyse, classes, initials_filter, rule, unfiltered_rule
from samewho.scoring.replicancia import NameCounts, replicancia

WORDS = "José Jose Luis López Barça J L JL J.L. JJ LL de la el El y Unión E UE DL UNESCO".split()
nouns = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join) | st.text(max_size=8)


@st.composite
def related_nouns(draw):
    """A noun, and one that is made of some of its words or their initials, perhaps after a connecting word."""
    long = draw(nouns)
    kept = [draw(st.sampled_from([word, word[0], ""])) for word in long.split()]
    return long, " ".join(filter(None, [draw(st.sampled_from(["", "el", "de la", "the"])), *kept]))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("José María Aznar", "Jose Maria Aznar", "canonical"),
        ("Muñoz", unicodedata.normalize("NFD", "MUÑOZ"), "canonical"),
        ("España", "Espana", "canonical"),
        ("Unión Europea", "UE", "initials"),
        ("Estados Unidos", "EE UU", "initials"),
        ("Estados Unidos", "EE.UU.", "initials"),
        ("Boletín Oficial del Estado", "BOE", "initials"),
        ("Bank of England", "BOE", "initials"),
        ("Palestine Liberation Organization", "PLO", "initials"),
        ("International Business Machines", "IBM", "initials"),
        ("Julio Pérez de Lucas", "Pérez de Lucas", "containment"),
        ("José María Aznar", "Aznar", "containment"),
        ("Juan Manuel Pacheco Fernández", "JM Pacheco", "version"),
        ("Fútbol Club Barça", "el Barça", "version"),
        ("Caja de Madrid", "Madrid", None),
        ("José", "Pepe", None),
        ("Sumo Pontífice", "Juan Pablo II", None),
        ("Karol Wojtyla", "Juan Pablo II", None),
        ("Juan Manuel Pacheco", "MJ Pacheco", None),
    ],
)
def test_the_rules_of_the_paper(a, b, expected):
    assert rule(a, b) == rule(b, a) == expected


@pytest.mark.parametrize(
    "form", ["JL Martínez", "J.L. Martínez", "J Martínez", "Luis Martínez", "José Martínez", "Martínez", "JL M L"]
)
def test_the_papers_list_of_replicantes(form):
    assert rule("José Luis Martínez López", form)


def test_initials_never_join_two_people():
    salazar, sanchez = "José Salazar Fernández", "Juan Sánchez Figueroa"
    assert rule(salazar, "JSF") and rule("JSF", sanchez)
    assert not rule(salazar, sanchez)
    assert classes([salazar, "JSF", sanchez]) == [0, 0, 1]
    assert classes(["JSF", salazar, sanchez]) == [0, 0, 1]
    assert classes([salazar, sanchez, "JSF"]) == [0, 1, 1]


@given(nouns, nouns)
def test_the_relation_is_reflexive_and_symmetric(a, b):
    assert rule(a, a)
    assert rule(a, b) == rule(b, a)


@settings(max_examples=600)
@given(st.tuples(nouns, nouns) | related_nouns())
def test_the_filter_never_rejects_a_match(pair):
    first, second = map(analyse, pair)
    assert initials_filter(first, second) or unfiltered_rule(first, second) is None


@settings(max_examples=300)
@given(st.lists(st.tuples(nouns, nouns) | related_nouns(), max_size=4))
def test_the_index_gives_the_classes_that_comparing_all_pairs_does(pairs):
    names = [name for pair in pairs for name in pair]
    assert classes(names) == group(names, rule, lambda _: Keys(("any",), ("any",)))


def test_the_filter_rejects_names_with_other_initials():
    assert not initials_filter(analyse("Tony Blair"), analyse("José María Aznar"))


def test_pairs_are_learned_saved_and_bounded():
    learned = LearnedPairs(limit=2)
    assert rule("UE", "Unión Europea", learned=learned)
    assert rule("Aznar", "José María Aznar", learned=learned)
    assert not rule("Aznar", "Blair", learned=learned)
    assert learned.recall("Unión Europea", "UE") == "initials"
    assert rule("Blair", "Tony Blair", learned=learned)
    assert list(LearnedPairs(list(learned))) == [
        ("UE", "Unión Europea", "initials"),
        ("Blair", "Tony Blair", "containment"),
    ]


def test_a_stored_pair_and_a_users_pair_need_no_rule():
    assert rule("Pepe", "José", learned=LearnedPairs([("José", "Pepe", "version")])) == "version"
    assert classes(["Karol Wojtyła", "JUAN PABLO II"], aliases=Aliases([("Juan Pablo II", "Karol Wojtyla")])) == [0, 0]


def test_the_worked_example_of_the_measure():
    names = ["Madrid"] * 2 + ["José María Aznar"] + ["Aznar"] * 3
    names += ["Sumo Pontífice"] * 2 + ["Juan Pablo II"] * 2 + ["Karol Wojtyla"]
    numbers = classes(names)
    response = [[n for n, number in enumerate(numbers) if number == wanted] for wanted in set(numbers)]
    counts = replicancia([range(2), range(2, 6), range(6, 11)], response, dict(enumerate(names)))
    assert (counts.possible, counts.actual, counts.correct, counts.missing, counts.spurious) == (9, 9, 6, 3, 3)


def test_the_measure_counts_a_false_class_and_gives_the_papers_totals():
    assert replicancia([[0], [1]], [[0, 1]], {0: "Madrid", 1: "Real Madrid"}) == NameCounts(0, 2, 0)
    assert replicancia([], [], {}).f1 == 0
    total = NameCounts(1500, 1500, 1290) + NameCounts(23, 12, 6)
    assert [round(100 * figure, 1) for figure in (total.recall, total.precision, total.f1)] == [85.1, 85.7, 85.4]
