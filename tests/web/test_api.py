import csv
import io
import json
import re
import threading
from pathlib import Path

import pytest

import samewho
from samewho.corpus.exporting import FORMATS
from samewho.web import api
from samewho.web.downloads import OFFERS


def test_entities_come_in_pages_that_cover_them_all(demo_site, demo):
    ids, offset = [], 0
    while offset is not None:
        page = demo_site.api("/entities", offset=offset, limit=7)
        ids, offset = ids + [entity["id"] for entity in page["items"]], page["next"]
    assert ids == [entity.id for entity in demo.entities]
    assert page["total"] == len(ids)


def test_search_ignores_accents_and_takes_its_text_literally(site):
    assert [e["name"] for e in site.api("/entities", search="INES barr")["items"]] == ["Inés Barrenechea"]
    for search in ("%", "_", ".", "' OR 1=1 --", '"', "\0"):
        assert site.api("/entities", search=search)["total"] == 0
    assert [e["name"] for e in site.api("/entities", type="org")["items"]] == ["Corriston Bank"]
    names = [e["name"] for e in site.api("/entities", sort="name")["items"]]
    assert names == sorted(names)


def test_an_entity_has_its_company_its_time_and_its_namesakes(site):
    ines = site.api(f"/entities/{site.ids('Inés Barrenechea')[0]}")
    assert [(e["name"], e["documents"]) for e in ines["appears_with"]] == [("Corriston Bank", 23)]
    assert [period["documents"] for period in ines["timeline"]] == [1, 0, 2, *[0] * 14, 20]
    assert ines["timeline"][0]["period"] == "2020-01"
    first, second = site.ids("Daniel Moreno")
    assert site.api(f"/entities/{first}")["namesakes"] == [second]


def test_an_entitys_documents_hold_every_mention_oldest_first(site):
    [id], [bank] = site.ids("Inés Barrenechea"), site.ids("Corriston Bank")
    found = site.api(f"/entities/{id}/documents")["items"]
    assert [d["id"] for d in found[:3] + found[-1:]] == ["news/01", "news/00", "news/02", "undated"]
    with samewho.open(site.path) as corpus:
        expected = {(m.document, m.start, m.text) for m in corpus.entity(id).mentions}
    assert {(m["document"], m["start"], m["text"]) for d in found for m in d["mentions"]} == expected
    assert site.api(f"/entities/{id}/documents", period="2020-03")["total"] == 2
    assert site.api(f"/entities/{id}/documents", **{"with": bank})["total"] == 23


def test_a_document_is_its_line_of_the_export(site):
    lines = list(map(json.loads, site.get("/api/v1/export").text.splitlines()))
    listed = site.api("/documents")["items"]
    found = [site.api("/document", id=document["id"]) for document in listed]
    assert [{key: document[key] for key in document.keys() - {"state"}} for document in found] == lines
    assert [document["id"] for document in site.api("/documents", search="LATE sav")["items"]] == ["keeper"]


def test_explain_and_try(site):
    assert not site.api("/explain", first="keeper:0", second="banker:0")["together"]
    tried = site.post("/try", text="Ilse Varnhagen runs a bakery. She lives in Leeds.").json
    assert "Ilse Varnhagen" in [entity["name"] for entity in tried["entities"].values()]
    assert site.api("/entities", search="Varnhagen")["total"] == 0


def test_corrections_are_the_stores_decisions(site):
    first, second = site.ids("Daniel Moreno")
    merged = site.post("/decisions", action="merge", entities=[first, second], note="one man").json
    assert [entity["document_count"] for entity in merged["entities"]] == [2]
    assert site.api(f"/entities/{first}") == site.api(f"/entities/{second}")
    site.post("/decisions", action="rename", entities=[first], name="Dani", author="Ben")
    with samewho.open(site.path) as corpus:
        assert corpus.entity(second).name == "Dani"
        assert [(d.author, d.note) for d in corpus.decisions[-2:]] == [("Ana", "one man"), ("Ben", None)]
    assert site.api("/decisions")["items"][0]["kind"] == "rename"
    site.post("/decisions", action="undo")
    site.post("/decisions", action="undo", decision=merged["number"])
    assert site.ids("Daniel Moreno") == [first, second]
    site.post("/decisions", action="reject", entities=[first])
    assert "is not an entity" in site.get(f"/api/v1/entities/{first}").json["error"]


def test_a_mention_is_assigned_and_an_entity_retyped_with_an_author_and_an_undo(site):
    [ines], [bank], before = (
        site.ids("Inés Barrenechea"),
        site.ids("Corriston Bank"),
        site.api("/document", id="banker"),
    )

    def entity_at(start):
        return next(m["entity"] for m in site.api("/document", id="banker")["mentions"] if m["start"] == start)

    moved = site.post("/decisions", action="assign", mention="banker:2", entities=[ines], chain=True, author="Ben").json
    assert (moved["kind"], moved["author"], entity_at(0)) == ("assign", "Ben", ines)
    site.post("/decisions", action="assign", mention="banker:24-29", new=True, type="LOC")
    assert [site.api(f"/entities/{entity_at(24)}")[key] for key in ("name", "type")] == ["books", "LOC"]
    site.post("/decisions", action="assign", mention="banker:33", nobody=True)
    assert entity_at(33) is None
    assert site.post("/decisions", action="retype", entities=[bank], type="LOC").json["author"] == "Ana"
    assert site.api(f"/entities/{bank}")["type"] == "LOC"
    for _ in range(4):
        site.post("/decisions", action="undo")
    assert site.api("/document", id="banker") == before


def test_a_write_that_names_an_earlier_state_is_refused(site):
    [bank], (first, second) = site.ids("Corriston Bank"), site.ids("Daniel Moreno")
    seen = [*map(site.state, (bank, first, second)), site.api("/document", id="keeper")["state"]]
    seen.append(site.api("/document", id="banker")["state"])
    merged = site.post("/decisions", action="merge", entities=[first, second], states=seen).json
    stale = [
        {"action": "reject", "entities": [first]},
        {"action": "rename", "entities": [second], "name": "Dani"},
        {"action": "merge", "entities": [bank, second]},
        {"action": "assign", "mention": "banker:33", "entities": [first]},
    ]
    assert [site.post("/decisions", **write, states=seen).status for write in stale] == [409] * 4
    assert site.submit("/decisions", action="reject", entities=bank).status == 409
    assert site.post("/decisions", action="undo", decision=merged["number"], states=[]).status == 200
    assert site.post("/decisions", action="undo", decision=merged["number"], states=[]).status == 409
    assert site.post("/decisions", action="assign", mention="banker:0", nobody=True, states=seen).status == 200
    assert site.post("/decisions", action="assign", mention="banker:33", nobody=True, states=seen).status == 409
    assert site.post("/decisions", action="rename", entities=[bank], name="Bank", states=seen).status == 200


def test_a_merge_keeps_the_larger_sides_name(site):
    [ines], [osric] = site.ids("Inés Barrenechea"), site.ids("Osric Pellingham")
    renamed = site.post("/decisions", action="rename", entities=[osric], name="A duplicate").json
    merged = site.post("/decisions", action="merge", entities=[osric, ines]).json
    assert (merged["entities"][0]["name"], merged["overrides"]) == ("Inés Barrenechea", [renamed["number"]])
    site.post("/decisions", action="undo")
    assert site.ids("A duplicate") == [osric]
    site.post("/decisions", action="rename", entities=[ines], name="Source A")
    site.post("/decisions", action="rename", entities=[osric], name="Another duplicate")
    site.post("/decisions", action="merge", entities=[osric, ines])
    with samewho.open(site.path) as corpus:
        corpus.add([], recluster=True)
        assert corpus.entity(osric).name == "Source A"


def test_mistakes_get_a_status_and_one_line(site):
    [id] = site.ids("Corriston Bank")
    replies = [
        (site.get("/api/v1/entities/nobody"), 404, "no entity has the id 'nobody'"),
        (site.get("/api/v1/document", id="nothing"), 404, "no document"),
        (site.get("/api/v1/nothing"), 404, "nothing is at this address"),
        (site.get("/api/v1/entities", limit=501), 400, "from 1 to 500"),
        (site.get("/api/v1/entities", offset="9" * 30), 400, "offset is"),
        (site.get("/api/v1/entities", sort="id; DROP"), 400, "is not an order"),
        (site.get("/api/v1/entities", type="DOG"), 400, "is not a type"),
        (site.get("/api/v1/review", kind="x"), 400, "is not a kind"),
        (site.get("/api/v1/export", format="--help"), 400, "is not a format"),
        (site.get("/api/v1/export", format="html", table="entities"), 400, "holds no single table"),
        (site.post("/decisions", action="delete"), 400, "is not an action"),
        (site.post("/decisions", action="merge"), 400, "a merge needs two"),
        (site.post("/decisions", action="rename", entities=[id], name=7), 400, "not a string"),
        (site.post("/decisions", action="split", entities=[id]), 400, "no document was given"),
        (site.post("/decisions", action="reject", entities=["\ud800"]), 404, "no entity"),
        (site.post("/decisions", action="undo", decision=[]), 400, "decision is"),
        (site.post("/decisions", action="same", question="miss-1-1"), 404, "no open question"),
        (site.post("/decisions", action="retype", entities=[id], type="DOG"), 400, "is not a type"),
        (site.post("/decisions", action="assign", mention="banker:0"), 400, "goes to one place"),
        (site.post("/decisions", action="assign", mention="banker:0", new="yes"), 400, "true or false"),
        (site.post("/decisions", action="assign", mention="banker", new=True), 400, "is not DOC:OFFSET"),
        (site.post("/decisions", action="undo", states=[]), 400, "names its decision"),
        (site.post("/try", text=" "), 400, "empty"),
        (site.post("/try", text="a" * 100_001), 400, "limit is 100,000"),
        (site.post("/try", text="Hi.", lang="fr"), 400, "is not a language"),
        (site.request("POST", "/api/v1/try", "{}"), 415, "application/json"),
        (site.request("POST", "/api/v1/try", "[" * 10**5, {"Content-Type": "application/json"}), 400, "not JSON"),
    ]
    for reply, status, words in replies:
        assert (reply.status, words in reply.json["error"]) == (status, True), reply.text


def test_a_download_is_a_named_file_and_every_format_is_offered(site):
    reply = site.get("/api/v1/export", format="csv", table="entities")
    assert reply.headers["Content-Disposition"].endswith("web-entities.csv")
    assert len(list(csv.DictReader(io.StringIO(reply.text)))) == site.api("/entities")["total"]
    offered = {offer.query.split("&")[0].removeprefix("format=") for group in OFFERS.values() for offer in group}
    assert offered == set(FORMATS)


def test_pages_answer_while_a_run_writes_and_corrections_wait(site, monkeypatch):
    monkeypatch.setattr("samewho.store.lock.WAIT_SECONDS", 0.1)
    reading, go_on = threading.Event(), threading.Event()

    def texts():
        yield "Wilhelmina Oyelaran found a comet."
        reading.set()
        go_on.wait(60)

    with samewho.open(site.path) as corpus:
        run = threading.Thread(target=corpus.add, args=[texts()])
        run.start()
        try:
            assert reading.wait(60)
            [id] = site.ids("Corriston Bank")
            assert [site.get(path).status for path in ("/", "/review", f"/entities/{id}")] == [200] * 3
            refused = site.post("/decisions", action="reject", entities=[id])
            assert refused.status == 503 and "another run is writing" in refused.json["error"]
        finally:
            go_on.set()
            run.join()
    assert site.api("/documents")["items"][-1]["title"] == "Wilhelmina Oyelaran found a comet."


@pytest.mark.parametrize("route", api.ROUTES, ids=lambda route: route.path)
def test_every_route_is_documented(route):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    method = "POST" if "POST" in route.methods else "GET"
    assert re.search(f"`{method} {route.path.replace('{id}', 'ID')}`", manual)
