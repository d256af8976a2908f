import os
import subprocess
import sys

import pytest

from samewho.core.summary import Context
from samewho.knowledge import open_knowledge
from samewho.lexicon.demonyms import is_demonym


@pytest.fixture
def places(opened):
    return opened()


def test_several_processes_may_start_at_once_and_leave_one_whole_index(places_cache):
    code = "from samewho.knowledge import open_knowledge; print(len(open_knowledge([]).places.bearers('Kenya', 'en')))"
    runs = [subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=os.environ) for _ in range(2)]
    assert [run.communicate()[0].strip() for run in runs] == [b"1", b"1"]
    assert sorted(path.suffix for path in (places_cache / "knowledge").glob("*places*")) == [".db", ".lock"]


@pytest.mark.parametrize(
    ("english", "spanish"),
    [
        ("U.S.|US|the United States|America|U.S.A.|American", "EE. UU.|EEUU|Estados Unidos|estadounidense"),
        ("Britain|UK|United Kingdom|British", "Reino Unido|el Reino Unido|británicas"),
        ("London", "Londres"),
        ("Kenya|Kenyan", "Kenia"),
        ("France|French", "Francia|franceses"),
        ("Mexico", "México"),
        ("Texas|Tex.|state of Texas", "Tejas"),
        ("Catalonia", "Cataluña|Catalunya"),
        ("Moscow", "Moscú"),
    ],
)
def test_the_names_of_one_place_meet(places, summary, linked, english, spanish):
    names = [(name, lang) for lang, listed in (("en", english), ("es", spanish)) for name in listed.split("|")]
    links = {name: linked(places, summary(name, lang=lang, adjective=is_demonym(name, lang))) for name, lang in names}
    assert all(links.values()), links
    assert len({link.id for link in links.values()}) == 1


def test_america_is_the_continent_in_spanish(places, summary, linked):
    assert linked(places, summary("América", lang="es")).name == "Americas"


@pytest.mark.parametrize("within", ["Texas", "Tex.", "TX"])
def test_paris_texas_stays_out_of_france(places, summary, linked, within):
    texan = linked(places, summary("Paris", within=within), summary("France"))
    assert texan.description == "city in Texas, United States"
    assert linked(places, summary(f"Paris, {within}")).id == texan.id
    assert linked(places, summary("Paris"), summary("France")).description == "city in France"


def test_other_places_of_the_document_tell_which_town(places, summary, linked):
    local = summary("Rapides Parish"), summary("Pineville"), summary("Louisiana")
    assert "Louisiana" in linked(places, summary("Alexandria"), *local).description
    assert "Egypt" in linked(places, summary("Alexandria"), summary("Cairo"), summary("Egypt")).description


def test_a_local_story_is_not_sure_to_mean_the_famous_city(places, summary, linked):
    link = linked(places, summary("Paris"), summary("Lamar County"), text="The county sheriff closed the road.")
    assert link is None or "France" not in link.description


@pytest.mark.parametrize(
    ("name", "type"),
    [("Washington", "PER"), ("Jordan", "PER"), ("Chelsea", "ORG"), ("Apple", "ORG"), ("Flo Rida", "PER")],
)
def test_people_clubs_and_firms_are_no_places(places, summary, linked, name, type):
    assert linked(places, summary(name, type)) is None


def test_a_surname_does_not_make_its_bearer_a_city(places, summary):
    person = summary("Denzel Washington", "PER", names={"Denzel Washington": 1, "Washington": 5})
    assert places.link([Context([], [person])]) == [[None]]


@pytest.mark.parametrize("type", ["ORG", "MISC", "PER"])
def test_a_country_survives_the_taggers_mistake(places, summary, linked, type):
    assert linked(places, summary("Zimbabwe", type)).name == "Zimbabwe"


def test_none_means_not_even_the_default(summary):
    assert open_knowledge(["none"]).link([Context([], [summary("France")]), Context()]) == [[None], []]


def test_no_confidence_reaches_one(places, summary):
    [[link]] = places.link([Context([], [summary("London, England", descriptions=("capital city",))])])
    assert 0.9 < link.confidence < 1
