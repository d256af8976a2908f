import bz2
import csv
import gzip
import json
import lzma
import sqlite3
import sys
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from samewho.core import InputError
from samewho.knowledge.build import Filters, build_index
from samewho.knowledge.record import Record

DBPEDIA = """\
<http://dbpedia.org/resource/Ashby_(band)> <http://www.w3.org/2000/01/rdf-schema#label> "Ashby (band)"@en .
<http://dbpedia.org/resource/Ashby_Five> <http://dbpedia.org/ontology/wikiPageRedirects> <http://dbpedia.org/resource/Ashby_(band)> .
<http://dbpedia.org/resource/Ashby_Five> <http://www.w3.org/2000/01/rdf-schema#label> "Ashby Five"@en .
<http://dbpedia.org/resource/Ashby_(band)> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://dbpedia.org/ontology/Band> .
<http://dbpedia.org/resource/Ashby_(band)> <http://purl.org/dc/terms/subject> <http://dbpedia.org/resource/Category:Folk_groups> .
"""  # noqa: E501
YAGO = '''\
@prefix yago: <http://yago-knowledge.org/resource/> .
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
@prefix schema: <https://schema.org/> .
yago:Ilse_Varnhagen a yago:Harbour_pilot ;
    rdfs:label "Ilse Varnhagen"@en, "Ilse Varnhagen"@de ;  # two languages.
    rdfs:comment """A pilot.
Of ships."""@en ;
    schema:gender schema:Female ;
    schema:mainEntityOfPage <https://en.wikipedia.org/wiki/Ilse_Varnhagen_Q2> .
yago:Harbour_pilot rdfs:subClassOf yago:Sailor ; rdfs:label "harbour pilot"@en .
yago:Sailor rdfs:subClassOf schema:Person, yago:Harbour_pilot .
'''
FREEBASE = "".join(
    f"<http://rdf.freebase.com/ns/{subject}>\t<http://rdf.freebase.com/ns/{predicate}>\t{value}\t.\n"
    for subject, predicate, value in [
        ("m.01", "type.object.name", '"Zoë Tallis"@en'),
        ("m.01", "type.object.type", "<http://rdf.freebase.com/ns/people.person>"),
        ("m.01", "people.person.gender", "<http://rdf.freebase.com/ns/m.02zsn>"),
        ("m.01", "people.person.profession", "<http://rdf.freebase.com/ns/m.02>"),
        ("m.01", "type.object.key", '"/wikipedia/en_title/Zo$00EB_Tallis"'),
        ("m.02", "type.object.name", '"Cellist"@en'),
        ("people.person", "type.object.name", '"Person"@en'),
    ]
)


@pytest.fixture
def build(tmp_path):
    """Builds from the contents of files, and returns the records by id with the first source's report."""

    def run(*contents, **filters):
        sources = [tmp_path / f"source{number}" for number in range(len(contents))]
        for path, content in zip(sources, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        report = build_index(sources, tmp_path / "kb.db", Filters(**filters))
        with closing(sqlite3.connect(tmp_path / "kb.db")) as db:
            records = [Record.from_json(json.loads(data)) for (data,) in db.execute("SELECT data FROM record")]
        return {each.id: each for each in records}, report.sources[0]

    return run


@pytest.fixture
def dump(item):
    items = [
        item("Q2", "Ilse Varnhagen", "pilot", 3, ["Ilse V."], P31=["Q5"], P21=["Q6581072"], P106=["Q20"], P39=["Q21"]),
        item("Q3", "Kestrel Yards", wikis=1, es="Astilleros Kestrel", P31=["Q22"]),
        item("Q4", "Kestrel", P31=["Q4167410"]),
        item("Q20", "harbour pilot", P279=["Q99"]),
        item("Q21", "Minister of Fisheries", P31=["Q98"]),
        item("Q22", "shipyard", P279=["Q23"]),
        item("Q23", "factory", P279=["Q22", "Q43229"]),
        {"type": "property", "id": "P1", "labels": {"en": {"value": "A Property"}}},
    ]
    items[1]["claims"]["P31"] += [
        {"rank": "deprecated", "mainsnak": {"datavalue": {"value": {"numeric-id": 5}}}},
        {"rank": "normal", "mainsnak": {"snaktype": "somevalue"}},
    ]
    return "[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_a_dump_gets_its_types_and_labels_from_items_that_come_later(build, dump, pack):
    records, _ = build(pack(dump.encode()))
    assert set(records) == {"Q2", "Q3", "Q21"}
    ilse, yards = records["Q2"], records["Q3"]
    assert (ilse.type, ilse.gender, ilse.popularity, ilse.description) == ("PER", "female", 3, "pilot")
    assert (ilse.categories, ilse.titles) == (["harbour pilot"], ["Minister of Fisheries"])
    assert (yards.type, yards.names["es"], yards.categories) == ("ORG", "Astilleros Kestrel", ["shipyard"])


def test_filters(build, dump):
    assert set(build(dump, types=["ORG"])[0]) == {"Q3"}
    assert set(build(dump, min_popularity=2)[0]) == {"Q2"}
    assert [each.names for each in build(dump, langs=["es"])[0].values()] == [{"es": "Astilleros Kestrel"}]
    with pytest.raises(InputError, match="left out all 3"):
        build(dump, min_popularity=9)


def test_malformed_lines_are_counted_and_the_rest_is_kept(build, dump):
    lines = dump.splitlines(keepends=True)
    lines[2:2] = ['{"type": "item", "id": \n', "42,\n", '{"type": "item", "id": "Q9", "claims": {"P31": [1]}},\n']
    records, report = build("".join(lines))
    assert len(records) == 3 and report.malformed == 3
    assert "skipped 3 malformed lines (line 3: " in next(report.warnings())


@pytest.mark.parametrize(
    "cut",
    [
        lambda text: text.removesuffix("]\n"),
        lambda text: text[:-40],
        lambda text: text[2:-40],
        lambda text: gzip.compress(text.encode())[:-30],
        lambda text: bz2.compress(text.encode())[:-30],
        lambda _: DBPEDIA[:-20],
        lambda _: YAGO[: YAGO.index("schema:gender")],
    ],
)
def test_a_truncated_source_is_an_error_and_leaves_the_old_index_whole(build, dump, cut, tmp_path):
    build(dump)
    before = (tmp_path / "kb.db").read_bytes()
    with pytest.raises(InputError, match="is truncated"):
        build(cut(dump))
    assert (tmp_path / "kb.db").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kb.db", "source0"]


def test_only_an_index_is_overwritten(tmp_path):
    source = tmp_path / "list.csv"
    source.write_text("name\nIlse Varnhagen\n")
    with pytest.raises(InputError, match="not a knowledge base index"):
        build_index([source], source)
    with pytest.raises(InputError, match="cannot write"):
        build_index([source], tmp_path / "absent" / "kb.db")


def test_dbpedia(build):
    [band] = build(DBPEDIA)[0].values()
    assert (band.id, band.spellings(), band.type) == ("dbpedia:Ashby_(band)", ["Ashby", "Ashby Five"], "ORG")
    assert (band.categories, band.wikipedia) == (["band", "Folk groups"], "Ashby (band)")


def test_dbpedias_intermediate_nodes_give_titles_and_are_no_records(build):
    ilse, ontology = "<http://dbpedia.org/resource/Ilse_Varnhagen", "<http://dbpedia.org/ontology/"
    triples = f"""{ilse}> {ontology}occupation> {ilse}__PersonFunction__1> .
        {ilse}> {ontology}occupation> {ilse}__2> .
        {ilse}__PersonFunction__1> {ontology}title> "Harbour pilot"@en .
        {ilse}__2> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> {ontology}CareerStation> .
    """
    [record] = build(triples)[0].values()
    assert (record.name, record.categories) == ("Ilse Varnhagen", ["Harbour pilot"])


def test_the_spanish_dbpedia_joins_the_english_one(build):
    spanish = DBPEDIA.replace("//dbpedia.org/resource", "//es.dbpedia.org/resource").replace("@en", "@es")
    spanish = spanish.replace("(band)", "(banda)").replace("Category:Folk_groups", "Categoría:Grupos_de_folk")
    [band] = build(spanish)[0].values()
    assert (band.id, band.name, band.type, band.wikipedia) == ("esdbpedia:Ashby_(banda)", "Ashby", "ORG", "")
    assert band.categories == ["band", "Grupos de folk"]
    same = "<http://es.dbpedia.org/resource/Ashby_(banda)> <http://www.w3.org/2002/07/owl#sameAs> "
    assert list(build(DBPEDIA, f"{spanish}{same}<http://dbpedia.org/resource/Ashby_(band)> .")[0]) == [
        "dbpedia:Ashby_(band)"
    ]


def test_yagos_generic_instances_stand_for_their_classes(build):
    generic = """yago:Ilse_Varnhagen schema:hasOccupation yago:Cellist_generic_instance .
        yago:Cellist_generic_instance a yago:Cellist ; rdfs:label "Generic instance"@en .
    """
    [ilse] = build(YAGO + generic)[0].values()
    assert ilse.categories == ["harbour pilot", "Cellist"]


def test_wikidatas_preferred_statements_overrule_classes_and_lead_offices(build, item):
    ilse = item("Q2", "Ilse Varnhagen", P31=["Q43229", "Q5"], P21=["Q6581097", "Q6581072"], P39=["Q20", "Q21"])
    for statements in ilse["claims"].values():
        statements[1]["rank"] = "preferred"
    offices = item("Q20", "Mayor", P31=["Q98"]), item("Q21", "Minister", P31=["Q98"])
    record = build("\n".join(map(json.dumps, (ilse, *offices))))[0]["Q2"]
    assert (record.type, record.gender, record.titles) == ("PER", "female", ["Minister", "Mayor"])


def test_yago(build):
    [ilse] = build(YAGO)[0].values()
    assert (ilse.name, ilse.type, ilse.gender, ilse.popularity) == ("Ilse Varnhagen", "PER", "female", 2)
    assert (ilse.categories, ilse.description) == (["harbour pilot"], "A pilot. Of ships.")


def test_yagos_plain_facts(build):
    okoro = build("Dana_Okoro\tplaysFor\tAshby_Rovers\nDana_Okoro\thasGender\tfemale\n")[0]["yago:Dana_Okoro"]
    assert (okoro.name, okoro.type, okoro.gender, okoro.categories) == ("Dana Okoro", "PER", "female", ["Ashby Rovers"])


def test_freebase(build):
    records, _ = build(FREEBASE)
    zoe = records["freebase:m.01"]
    assert (zoe.type, zoe.gender, zoe.categories, zoe.wikipedia) == ("PER", "female", ["Cellist"], "Zoë Tallis")
    assert "freebase:people.person" not in records


@pytest.mark.parametrize(
    "bad", ['<http://a/b> <http://a/c> "never closed .\n', "<http://a/b> <http://a/c>\n", "oops\n"]
)
def test_a_bad_triple_costs_only_its_own_line(build, bad):
    first, *rest = FREEBASE.splitlines(keepends=True)
    records, report = build("".join([first, bad, *rest]))
    assert (report.read, report.malformed, records["freebase:m.01"].type) == (7, 1, "PER")


def test_a_missing_extra_is_named(build, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyoxigraph", None)
    with pytest.raises(InputError, match=r"pip install 'samewho\[kb\]'"):
        build(YAGO)


def test_sources_that_know_one_thing_make_one_record_under_the_first_id(build, dump):
    records, _ = build("id,name,wikidata,aliases\np1,Ilse Varnhagen,Q2,The Pilot\n", dump, YAGO, DBPEDIA)
    assert set(records) == {"p1", "Q3", "Q21", "dbpedia:Ashby_(band)"}
    assert {"The Pilot", "Ilse V."} <= set(records["p1"].spellings())
    assert {"Q2", "yago:Ilse_Varnhagen"} <= set(records["p1"].same_as)


def test_two_lists_with_one_id_for_two_people_are_refused(build):
    with pytest.raises(InputError, match=r"the id '1' is 'Ilse' in .* and 'Petra' in"):
        build("id,name\n1,Ilse\n", "id,name\n1,Petra\n")


@pytest.mark.parametrize(
    "text",
    [
        'id,name,aliases,type,sex,popularity\n7,Ilse Varnhagen,"Varnhagen, I.|Ilse",person,F,"1,200"\n',
        "\ufeffPeople\r\n\r\nID;Full Name;Alias;Alias;Type;Gender;Popularity\r\n7;Ilse  Varnhagen;Varnhagen, I.;Ilse;"
        "PER;female;1.200\r\n;;;;;;\r\n",
        "id\tFirst name\tLast name\taka\tsexo\tpopularity\n7\tIlse\tVarnhagen\tVarnhagen, I.; Ilse\tmujer\t1200\n",
        '{"id": 7, "label": "Ilse Varnhagen", "aliases": ["Varnhagen, I.", "Ilse"], "type": "PER", "gender": "female",'
        ' "popularity": 1200, "more": {"a": 1}}',
        '[\n {\n  "id": "7", "name": "Ilse Varnhagen",\n  "aliases": "Varnhagen, I.|Ilse", "type": "PER",\n'
        '  "gender": "f", "popularity": 1200\n }\n]\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(build, text):
    records, report = build(text)
    assert records["7"].as_json() == {
        "id": "7",
        "names": {"mul": "Ilse Varnhagen"},
        "aliases": {"mul": ["Varnhagen, I.", "Ilse"]},
        "type": "PER",
        "gender": "female",
        "popularity": 1200,
    }
    assert not list(report.warnings())


def test_rows_without_ids_keep_theirs_when_the_list_is_sorted(build):
    rows = ["Dana Okoro,goalkeeper\n", "Dana Okoro,finance chief\n"]
    one, other = (build("name,role\n" + "".join(each))[0] for each in (rows, rows[::-1]))
    assert len(one) == 2
    assert {id: each.titles for id, each in one.items()} == {id: each.titles for id, each in other.items()}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("id,type,notes\n1,person,pilot\n2,company,yard\n", "no column called 'name'"),
        ("name,popularity\nIlse,high\n", "every line is malformed .*'high'"),
        ('name,role\nIlse,"pilot\nPetra,cook\n', "quotation marks"),
        (b"PK\x03\x04", "save the sheet as CSV"),
    ],
)
def test_what_cannot_be_read_names_the_cause(build, content, cause):
    with pytest.raises(InputError, match=cause):
        build(content)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=20), st.sampled_from(",;\t"))
def test_any_name_survives_a_table(build, tmp_path, text, delimiter):
    name = f"Ilse {text} V"
    with (tmp_path / "table").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["id", "name"], ["1", name]])
    assert build((tmp_path / "table").read_bytes())[0]["1"].name == " ".join(name.split())
