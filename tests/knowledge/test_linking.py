import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from samewho.cli.kb import kb
from samewho.core import InputError
from samewho.core.summary import Context
from samewho.knowledge.index import Index

WORLD = [
    {"id": "Q1", "name": "John Smith", "type": "PER", "gender": "male", "popularity": 51,
     "description": "English soldier and explorer of Virginia", "categories": ["explorer", "settler of Jamestown"]},
    {"id": "Q2", "name": "Ilse Varnhagen", "aliases": ["Ilse M. Varnhagen"], "type": "PER", "gender": "female",
     "popularity": 60, "titles": ["Minister of Fisheries"], "categories": ["politician"]},
    {"id": "Q3", "name": "France", "aliases_es": ["Francia"], "type": "LOC", "popularity": 400,
     "description": "country in Western Europe"},
    {"id": "Q4", "name": "Paris", "type": "LOC", "popularity": 300, "description": "capital city of France"},
    {"id": "Q5", "name": "Paris", "aliases": ["Paris, Texas"], "type": "LOC", "popularity": 30, "categories": ["city"]},
    {"id": "Q6", "name": "Mississippi", "type": "LOC", "popularity": 150, "categories": ["river"]},
    {"id": "Q7", "name": "Kestrel Yards", "type": "ORG", "popularity": 20, "categories": ["shipbuilder"]},
]  # fmt: skip
OKOROS = [
    {"id": "1", "name": "Dana Okoro", "type": "person", "description": "finance chief of Brightmoor Steel"},
    {"id": "2", "name": "Dana Okoro", "type": "person", "description": "goalkeeper for Ashby Rovers"},
]


@pytest.fixture
def world(index_of):
    return index_of(WORLD, "world")


def test_a_link_brings_what_the_record_says(opened, world, summary, linked):
    link = linked(opened(world), summary("Dr. Ilse Varnhagen", "PER"))
    assert (link.id, link.type, link.gender) == ("Q2", "PER", "female")
    assert {"Minister of Fisheries", "politician", "Ilse M. Varnhagen"} <= set(link.labels)


def test_an_unknown_john_smith_is_not_the_explorer(opened, world, summary, linked):
    knowledge, smith = opened(world), summary("John Smith", "PER")
    assert linked(knowledge, smith) is None
    assert linked(knowledge, smith, text="John Smith, an English plumber, mended the boiler.") is None
    text = "The English soldier and explorer John Smith led the settlers of Jamestown, in Virginia."
    assert linked(knowledge, smith, text=text).id == "Q1"


def test_keyphrases_tell_the_namesakes_of_a_list_apart(opened, index_of, summary, linked):
    knowledge, okoro = opened(index_of(OKOROS)), summary("Dana Okoro", "PER")
    assert linked(knowledge, okoro, text="Brightmoor Steel's finance chief, Dana Okoro, will retire.").id == "1"
    assert linked(knowledge, okoro, text="Goalkeeper Dana Okoro saved two penalties for Ashby Rovers.").id == "2"
    assert linked(knowledge, okoro, text="Dana Okoro could not be reached.") is None


def test_a_bare_list_of_rare_names_is_enough(opened, index_of, summary, linked):
    knowledge = opened(index_of([{"name": "Cornelius Dravenport"}, {"name": "Northern Canal Trust", "aka": "NCT"}]))
    assert linked(knowledge, summary("Cornelius Dravenport", "PER")).name == "Cornelius Dravenport"
    assert linked(knowledge, summary("the Northern Canal Trust Ltd.", "ORG")).name == "Northern Canal Trust"


def test_descriptions_reach_past_the_most_popular_bearers(opened, index_of, summary, linked):
    famous = [{"id": f"Q{n}", "name": "Dana Okoro", "type": "PER", "popularity": 9} for n in range(30)]
    obscure = {"id": "Q99", "name": "Dana Okoro", "type": "PER", "popularity": 8, "description": "harbour pilot"}
    pilot = summary("Dana Okoro", "PER", descriptions=("a harbour pilot",))
    [[link]] = opened(index_of([*famous, obscure]), "none").link([Context([["harbour", "pilot"]], [pilot])])
    assert link.id == "Q99"


def test_the_type_and_the_gender_count_against_a_match(opened, world, summary):
    def confidence(*args, **fields):
        return opened(world, "none").link([Context([], [summary(*args, **fields)])])[0][0].confidence

    assert confidence("Kestrel Yards", "ORG") > confidence("Kestrel Yards", "PER") > 0
    assert confidence("Ilse Varnhagen", "PER", gender="female") > confidence("Ilse Varnhagen", "PER", gender="male")


def test_the_users_id_wins_even_for_names_that_only_the_default_knows(opened, world, summary, linked):
    knowledge = opened(world)
    names = [summary("France"), summary("French", "MISC", adjective=True), summary("República Francesa", lang="es")]
    assert [linked(knowledge, each).id for each in names] == ["Q3"] * 3
    assert linked(knowledge, summary("Paris", within="Tex.")).id == "Q5"
    assert linked(knowledge, summary("Paris"), summary("France")).id == "Q4"
    assert linked(knowledge, summary("Paris", within="Tenn.")).id.startswith("geonames:")
    assert linked(knowledge, summary("state of Mississippi")).id.startswith("geonames:")


def test_the_first_of_several_knowledge_bases_names_what_they_share(opened, world, index_of, summary, linked):
    mine = index_of([{"id": "p1", "name": "Ilse Varnhagen"}, {"id": "p2", "name": "John Smith"}], "mine")
    alias = summary("Ilse M. Varnhagen", "PER")
    assert linked(opened(mine, world), alias, text="The Minister of Fisheries spoke.").id == "p1"
    assert linked(opened(world, mine), alias, text="The Minister of Fisheries spoke.").id == "Q2"
    text = "The English soldier and explorer John Smith led the settlers of Jamestown, in Virginia."
    assert linked(opened(mine, world), summary("John Smith", "PER"), text=text).id == "Q1"


def test_two_lists_that_count_from_one_keep_their_people_apart(opened, index_of, summary, linked):
    first = index_of([{"id": 1, "name": "Ilse Varnhagen"}], "first")
    second = index_of([{"id": 1, "name": "Petra Lindqvarn"}], "second")
    knowledge = opened(first, second)
    assert linked(knowledge, summary("Ilse Varnhagen", "PER")).id == "1"
    assert linked(knowledge, summary("Petra Lindqvarn", "PER")).id == "second:1"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(st.lists(st.sampled_from([*"\"'*^:(){}-+,;%\\\0 ", " OR ", " NOT ", "NEAR(", "names:", "ñ"])).map("".join))
def test_quotes_and_operators_stay_text(world, noise):
    with closing(Index(Path(world))) as index:
        assert {each.id for each in index.search(f"Kestrel {noise} Yards", "en", [])} <= {"Q7"}
        assert [each.id for each in index.search("Kestrel", "en", [f"{noise} shipbuilder"])] == ["Q7"]
        assert index.search(f"Kestrel {noise} OR Varnhagen", "en") == []


def test_what_is_no_index_is_refused_by_name(opened, world, tmp_path):
    with pytest.raises(InputError, match=r"cannot open the knowledge base .*absent\.db"):
        opened(str(tmp_path / "absent.db"))
    assert not (tmp_path / "absent.db").exists()
    with pytest.raises(InputError, match=r"world\.jsonl is not a knowledge base index.*kb build"):
        opened(str(tmp_path / "world.jsonl"))
    (tmp_path / "cut.db").write_bytes((tmp_path / "world.db").read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        opened(str(tmp_path / "cut.db"))
    with closing(sqlite3.connect(world)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match=r"format 99.*upgrade"):
        opened(world)


def test_the_commands_build_and_explain(tmp_path):
    source, index = tmp_path / "gente.csv", str(tmp_path / "my kb?.db")
    rows = "Nombre;Cargo;Teléfono\r\nNerea Olabarri;alcaldesa de Valdemirra;1\r\nNerea Olabarri;cantante;2\r\n;x;3\r\n"
    source.write_bytes(rows.encode("cp1252"))
    built = CliRunner().invoke(kb, ["build", str(source), "-o", index])
    assert built.stdout.endswith(": 2 records\n")
    assert "line 4: it has no name" in built.stderr and "'Teléfono'" in built.stderr

    found = CliRunner().invoke(kb, ["lookup", index, "nerea olabarri", "--context", "la cantante", "--json"])
    best, second = map(json.loads, found.stdout.splitlines())
    assert best["titles"] == ["cantante"] and best["confidence"] > second["confidence"]
    assert best["reasons"]["keyphrases in its sentences"] > 0
    assert "city in Texas" in CliRunner().invoke(kb, ["lookup", "default", "Paris, Texas"]).stdout
    assert "nothing in" in CliRunner().invoke(kb, ["lookup", index, 'a" OR *']).stderr
