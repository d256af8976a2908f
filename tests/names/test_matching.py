import gc
import unicodedata
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipes.names import postings
from recipes.names.index import NameIndex
from samewho import match
from samewho.core import TYPES, InputError
from samewho.lexicon.name_frequencies import given_name_gender, given_name_share, surname_share
from samewho.lexicon.name_words import fold
from samewho.names import Aliases, ambiguity, compare, keys, normal_form, relation
from samewho.names.key_table import candidate_pairs
from samewho.names.person_name import read_any_person, read_person

REVERSE = {"short": "long", "long": "short"}


def cases(text):
    """A line is: type | relation of the first name to the second | first name | second name."""
    return [tuple(cell.strip() for cell in line.split("|")) for line in text.strip().splitlines()]


MATCHES = cases("""
    PER | equal | Dravenport, Cornelius | Cornelius Dravenport
    PER | equal | Cornelius Dravenp0rt | Cornelius Dravenport
    PER | equal | OLABARRI QUINTAS, NEREA | Nerea Olabarri Quintas
    PER | equal | Prime Minister Tony Blair's | TONY BLAIR
    PER | equal | Tallis, Emeric, Jr. | Emeric Tallis Junior
    PER | equal | Orla Fennimore (born 1950) | Dame Orla Fennimore
    PER | equal | Juan Pablo II | Pope John Paul II
    PER | equal | Mahmood Ahmadinejad | Mahmoud Ahmadinejad
    PER | equal | Mr Blair | Blair
    PER | equal | Анатолий Чубайс | Anatoly Chubais
    PER | short | Mr Blair | Tony Blair
    PER | short | Blair | Tony Blair
    PER | short | Mr. Dravenport | Cornelius Dravenport
    PER | short | Dravenp0rt | Cornelius Dravenport
    PER | short | Aznar | José María Aznar
    PER | short | Zapatero | José Luis Rodríguez Zapatero
    PER | short | Rodríguez Zapatero | José Luis Rodríguez Zapatero
    PER | short | Nerea Olabarri | OLABARRI QUINTAS, NEREA
    PER | short | Olabarri | Nerea Olabarri Quintas
    PER | short | Beethoven | Ludwig van Beethoven
    PER | short | JM Pacheco | Juan Manuel Pacheco Fernández
    PER | short | J.-C. Juncker | Jean-Claude Juncker
    PER | short | George Bush | George W. Bush
    PER | short | Emeric Tallis | Emeric Tallis Jr.
    PER | short | King | Don King
    PER | short | Gore | Al Gore
    PER | short | Mr Major | John Major
    PER | short | JFK | John F. Kennedy
    PER | compatible | Bill Clinton | William Clinton
    PER | compatible | Paco Umbral | Francisco Umbral
    PER | compatible | J. Michael Smith | John M. Smith
    PER | compatible | Magic Johnson | Earvin "Magic" Johnson
    PER | compatible | Xi Jinping | Jinping Xi
    ORG | equal | N.C.T. | the NCT
    ORG | equal | Northern Canal Trust (NCT) | The Northern Canal Trust's
    ORG | equal | Procter & Gamble Co. | Procter and Gamble Company
    ORG | equal | Siemens Aktiengesellschaft | Siemens AG
    ORG | equal | Corvane Mktg Grp | Corvane Marketing Group
    ORG | compatible | Tomskvostokgaz | Tomskvostokgas
    ORG | equal | First Intl Bank | 1st International Bank
    ORG | equal | Harbour Fund II | Harbour Fund 2
    ORG | equal | World Health Organisation | World Health Organization
    ORG | compatible | McDonald's | McDonalds
    ORG | short | Apple | Apple Computer
    ORG | short | Boeing | Boeing Co.
    ORG | short | Telefónica | Telefónica, S.A.
    ORG | short | Pellam | Pellam Group
    ORG | short | Pellam | Pellam.com
    ORG | short | Le Figaro | Le Figaro Magazine
    ORG | short | PDVSA | Petróleos de Venezuela, S.A.
    ORG | short | Gobierno de Jalisco | Gobierno del Estado de Jalisco
    ORG | short | N.C.T. | Northern Canal Trust
    ORG | short | BBC | British Broadcasting Corporation
    ORG | short | Nato | North Atlantic Treaty Organisation
    ORG | short | OTAN | North Atlantic Treaty Organization
    ORG | short | IMF | Fondo Monetario Internacional
    ORG | short | UE | Unión Europea
    ORG | short | UNAB | Universidad Andrés Bello
    ORG | short | P&G | Procter & Gamble
    ORG | short | UC Davis | University of California, Davis
    ORG | compatible | Unión Europea | European Union
    ORG | compatible | Oxford University | University of Oxford
    LOC | equal | St. Louis | Saint Louis
    LOC | equal | Londres | London
    LOC | equal | Calif. | California
    LOC | equal | Nueva York | New York
    LOC | short | EE UU | Estados Unidos
    LOC | short | U.S. | the United States
    LOC | short | United States | United States of America
    LOC | short | Paris | Paris, Texas
    LOC | short | New York | New York City
""")
CONFLICTS = cases("""
    PER | Emeric Tallis Jr. | Emeric Tallis Sr.
    PER | Felipe II | Felipe IV
    PER | Mario Gómez | María Gómez
    PER | Daniel Etchevarne | Daniela Etchevarne
    PER | Tony Blair | Cherie Blair
    PER | Mrs Blair | Mr Blair
    PER | Mrs Smith | John Smith
    PER | John A. Smith | John B. Smith
    PER | George W. Bush | George H. W. Bush
    PER | Juan García | John García
    PER | José García López | José García Pérez
    PER | García López | López García
    PER | Iker Quintas | Nerea Olabarri Quintas
    PER | María Aznar | José María Aznar
    PER | Bill Gates | Bill Cates
    ORG | Harbour Fund II | Harbour Fund III
    ORG | Unilever plc | Unilever NV
    ORG | Bank of China | Bank of Chile
    LOC | North Korea | South Korea
    LOC | Corea del Norte | Corea del Sur
    LOC | York | New York
    LOC | Mexico | New Mexico
    LOC | Mexico | Mexico City
    LOC | Virginia | West Virginia
    LOC | Paris, Texas | Paris, France
""")
APART = cases("""
    ORG | England | Bank of England
    ORG | Madrid | Caja de Madrid
    ORG | the Bank | Bank of England
    ORG | SEC | Chicago Stock Exchange
    ORG | IBM | IMB
    ORG | Karary University | University of Karachi
    ORG | China | China Airlines
    ORG | US | US Airways
    ORG | Daily | The Daily Source Code
    ORG | Real | Royal
    ORG | Williams | William
    LOC | Hollywood | Bollywood
    PER | Johnston | Johnson
    PER | Nissan | Neeson
    PER | PC | Paul Connolly
    ORG | Mariano Rajoy | Gobierno de Mariano Rajoy
    ORG | Medio Ambiente | Secretaría de Medio Ambiente
    LOC | South Africa | Southern Africa
    LOC | Iran | Iraq
    LOC | Austria | Australia
    LOC | Niger | Nigeria
    LOC | Colombia | Columbia
    PER | Blair | Blain
    PER | Tony | Tony Blair
    PER | Karan Kapoor | Karel Čapek
    PER | Pluto | Plato
    PER | Irfan Hadžić | Goran Hadžić
    PER | Ante Plenković | Andrej Plenković
    PER | John III of Sweden | John III of Portugal
    ORG | PRD | Partido de la Liberación Dominicana
    ORG | Solihull College | Solihull Hospital
    ORG | Chan Zuckerberg Biohub Chicago | Chan Zuckerberg Biohub Boston
""")
RESEMBLANCES = cases("""
    PER | Nacho Olabarri | Juan Ignacio Olabarri
    PER | C. Dravenporte | Cornelius Dravenport
    PER | Dravenport C. | Cornelius Dravenport
    PER | Procopius | Procopio de Cesarea
    ORG | Pellam Records | Pellam Studios
    ORG | Federación Argelina de Balonmano | Asociación Argelina de Balonmano
    ORG | NCWT | Northern Canal and Waterway Heritage Trust
""")
words = st.sampled_from(sorted({word for row in MATCHES + CONFLICTS for name in row[-2:] for word in name.split()}))
names = st.lists(words, min_size=1, max_size=4).map(" ".join) | st.text(max_size=10)
types = st.sampled_from([*TYPES, None])


@pytest.mark.parametrize(("type", "expected", "a", "b"), MATCHES)
def test_variants_match_and_the_index_finds_them(type, expected, a, b):
    found = match(a, b, type=type)
    assert (found.match, found.relation) == (True, expected)
    assert found.rule and found.score >= 0.5
    assert relation(b, a, type) == REVERSE.get(expected, expected)
    assert list(NameIndex([(a, type), (b, type)]).pairs()) == [(0, 1)]


@pytest.mark.parametrize(("a", "b"), [row[2:] for row in MATCHES if row[0] != "LOC"])
def test_people_and_organisations_match_without_a_type(a, b):
    assert match(a, b)
    assert NameIndex([(a, None)]).candidates(b) == [0]


@pytest.mark.parametrize(("type", "a", "b"), CONFLICTS)
def test_near_names_conflict(type, a, b):
    assert relation(a, b, type) == "conflict"
    assert not match(a, b)


@pytest.mark.parametrize(("type", "a", "b"), APART)
def test_other_names_stay_apart(type, a, b):
    assert not match(a, b, type=type)
    assert not match(a, b)


@pytest.mark.parametrize(("type", "a", "b"), RESEMBLANCES)
def test_resemblance_joins_a_pair_but_not_the_names_of_a_corpus(type, a, b):
    found = match(a, b, type=type)
    assert (found.match, found.rule, found.relation) == (True, "resemblance", "compatible")
    assert not compare(a, b, type)


@settings(max_examples=300)
@given(names.filter(str.isalnum) | st.lists(words.filter(str.isalnum), min_size=1, max_size=4).map(" ".join), st.data())
def test_the_last_resort_is_symmetric_and_only_adds_matches(a, data):
    b, type = f"{data.draw(words)} {a[:-1]}", data.draw(types)
    if any(map(str.isalnum, b)):
        forward, backward, ruled = match(a, b, type=type), match(b, a, type=type), compare(a, b, type)
        assert (forward.score, forward.rule) == (backward.score, backward.rule)
        assert forward == ruled or (forward.rule == "resemblance" and not ruled)


@settings(max_examples=300)
@given(names)
def test_plain_names_are_read_as_any_other(name):
    assert astuple(read_person(name)) == astuple(read_any_person(name))


def test_a_name_survives_a_line_break_a_slip_and_a_wrong_type():
    assert match("Cornelius\r\nDraven-\nport", "Cornelius Dravenport").relation == "equal"
    assert match("Cornelius Dravneport", "Cornelius Dravenport")
    index = NameIndex([("Cornelius Dravenport", "PER"), ("Northern Canal Trust", "ORG")])
    for name in ("Cornelius Dravenp0rt", "Dravenport", "Dravenport, Cornelius"):
        assert [number for number, _ in index.matches(name, "ORG")] == [0]


def test_a_rare_surname_says_more_than_a_common_one():
    assert match("Wenger", "Arsene Wenger").score > match("Smith", "John Smith").score


def test_ambiguity_follows_the_frequencies_of_both_languages():
    assert ambiguity("García", "PER") > ambiguity("John Smith", "PER") > 4 > ambiguity("John Q. Smith", "PER") > 3
    assert ambiguity("María García") > 5 > 0.5 > ambiguity("Arsene Wenger", "PER") >= 0
    assert ambiguity("ABC", "ORG") > 1 > ambiguity("Microsoft", "ORG")
    assert ambiguity("National Bank", "ORG") > ambiguity("Brightmoor Steel", "ORG")


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("Zhang Wei", "Ouyang Zhuoqun"),
        ("Nguyễn Văn Minh", "Thái Kiều Diễm"),
        ("Kim Min-jun", "Namgung Byeol"),
        ("KUMAR, Rajesh", "Rajesh Vaidyanathan"),
        ("Muhammad Iqbal", "Muhammad Zardari"),
        ("Mehmet Yılmaz", "Mehmet Karaosmanoğlu"),
        ("Chinedu Okafor", "Chimamanda Okafor"),
        ("Sergei Ivanov", "Sergei Rakhmaninov"),
        ("Hans Müller", "Hans Enzensberger"),
    ],
)
def test_a_name_that_is_common_in_any_region_is_common(common, rare):
    assert ambiguity(common, "PER") > 4 > 3 > ambiguity(rare, "PER")


def test_the_frequency_lists():
    assert [given_name_gender(name) for name in ("José", "MARÍA", "Xqz")] == ["male", "female", None]
    assert given_name_share("John") > 0.01 > given_name_share("Nerea") > given_name_share("Xqz") == 0
    assert surname_share("García") > surname_share("Smith") > surname_share("Wenger") > surname_share("Xqz") == 0


def test_normal_forms():
    assert len({normal_form(name, "PER") for name in ("Sr. José Aznar", "AZNAR, Jose", "José\nAznar's")}) == 1
    assert len({normal_form(name, "ORG") for name in ("the B.B.C.", "BBC", "B B C Ltd.")}) == 1
    assert normal_form("Emeric Tallis Jr.", "PER") != normal_form("Emeric Tallis Sr.", "PER")
    assert normal_form("Harbour Fund II", "ORG") != normal_form("Harbour Fund III", "ORG")


@given(st.text())
def test_folding_ignores_composition(text):
    assert fold(unicodedata.normalize("NFC", text)) == fold(unicodedata.normalize("NFD", text))


@settings(max_examples=400)
@given(names, names, types)
def test_comparison_is_reflexive_and_symmetric_on_any_text(a, b, type):
    forward, backward = compare(a, b, type), compare(b, a, type)
    assert compare(a, a, type).relation == "equal"
    assert (forward.match, forward.score, forward.rule) == (backward.match, backward.score, backward.rule)
    assert backward.relation == REVERSE.get(forward.relation, forward.relation)
    assert forward.match == (forward.score >= 0.5) == (forward.rule is not None)
    assert ambiguity(a, type) >= 0 and isinstance(normal_form(a, type), str)


@given(st.lists(st.tuples(names, types), max_size=8))
def test_plain_keys_candidates_and_pairs_agree(items):
    index, filed = NameIndex(items), [set(keys(*item).filed) for item in items]
    expected = [[n for n in range(len(items)) if filed[n].intersection(keys(*item).lookup)] for item in items]
    assert [index.candidates(*item) for item in items] == expected
    assert sorted(index.pairs()) == [(a, b) for a, found in enumerate(expected) for b in found if a < b]


@given(st.lists(names, max_size=8))
def test_the_names_of_a_document_are_paired_as_the_index_pairs_them(texts):
    assert list(candidate_pairs(texts)) == list(NameIndex((text, None) for text in texts).pairs())


def test_the_index_finds_what_brute_force_finds():
    items = sorted({(name, row[0]) for row in MATCHES + CONFLICTS + APART for name in row[-2:]})
    brute = {
        (m, n)
        for n, (b, other) in enumerate(items)
        for m, (a, type) in enumerate(items[:n])
        if type == other and compare(a, b, type)
    }
    index = NameIndex(items)
    assert brute <= {(a, b) for a, b, _ in index.matched_pairs()}
    assert len(list(index.pairs())) < 2 * len(brute)


def test_an_index_of_several_batches_finds_the_same_pairs(monkeypatch):
    index = NameIndex((name, row[0]) for row in MATCHES for name in row[-2:])
    whole = list(index.pairs())
    monkeypatch.setattr(postings, "_BATCH", 7)
    assert list(index.pairs()) == whole == sorted(set(whole))
    assert gc.isenabled()


def test_people_who_only_share_a_surname_are_not_candidates():
    assert NameIndex([("John Smith", "PER"), ("Mary Smith", "PER")]).candidates("Peter Smith", "PER") == []


def test_aliases_match_in_any_spelling_and_do_not_chain():
    aliases = Aliases([("Big Blue", "IBM"), ("Big Blue", "Michigan")])
    assert match("I.B.M.", "the big blue", aliases=aliases).rule == "alias"
    assert match("Pepe", "José", strict=True, aliases=[("Jose", "Pepe")])
    assert not match("IBM", "Michigan", aliases=aliases)
    index = NameIndex([("IBM", "ORG"), ("Big Blue", None)], aliases=aliases)
    assert [(a, b, found.rule) for a, b, found in index.matched_pairs()] == [(0, 1, "alias")]
    assert set(keys("IBM", "ORG", aliases).lookup) & set(keys("Big Blue", None, aliases).filed)


@pytest.mark.parametrize("type", [*TYPES, None])
def test_a_name_of_200_words_has_few_keys_and_is_compared(type):
    long = " ".join(f"A{'bcdfg'[n % 5]}{'aeiou'[n // 5 % 5]}{'lmnprstv'[n // 25]}" for n in range(200))
    assert len(keys(long, type).filed) < 500
    assert match(long, long.upper(), type=type) and not match(long, long + " Zed", type=type)
    assert match(long, " ".join("A" * 199), strict=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"a": " \n"}, "empty"),
        ({"b": None}, "not a name"),
        ({"a": "x" * 10_001}, "limit is 10,000"),
        ({"type": "PERSONA"}, "PER, ORG"),
        ({"lang": "fr"}, "en, es"),
        ({"aliases": "aliases.csv"}, "not a pair"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        match(**{"a": "UE", "b": "Unión Europea"} | arguments)
