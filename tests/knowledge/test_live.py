"""Live Wikidata, against a local server that answers as the API's documentation says."""

import gzip
import json
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from samewho.core.summary import Context
from samewho.knowledge import Knowledge, check_knowledge
from samewho.knowledge.live import LiveWikidata

BUSY = {"error": {"code": "ratelimited", "info": "You have exceeded your rate limit."}}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        wiki, query = self.server, dict(parse_qsl(urlsplit(self.path).query))
        wiki.requests.append(query | {"agent": self.headers["User-Agent"]})
        status, headers, reply = wiki.mishaps.pop(0) if wiki.mishaps else (200, {}, self.answer(query))
        body = gzip.compress(reply if isinstance(reply, bytes) else json.dumps(reply).encode())
        self.send_response(status)
        for name, value in (headers | {"Content-Encoding": "gzip", "Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def answer(self, query):
        wiki = self.server
        if query["action"] == "wbsearchentities":
            labels = {id: each["labels"]["en"]["value"] for id, each in wiki.items.items()} | wiki.stale
            hits = [{"id": id, "match": {"text": text}} for id, text in labels.items() if text == query["search"]]
            start, limit = int(query.get("continue", 0)), int(query["limit"])
            more = {"search-continue": start + limit} if len(hits) > start + limit else {}
            return {"search": hits[start : start + limit], **more}
        ids = query["ids"].split("|")
        if len(ids) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        if "Q0" in ids:
            return {"error": {"code": "no-such-entity", "info": "Could not find such an entity (Invalid id: Q0)"}}
        found = {id: wiki.items.get(id, {"id": id, "missing": ""}) for id in ids}
        moved = {
            id: wiki.items[to] | {"redirects": {"from": id, "to": to}} for id, to in wiki.moved.items() if id in ids
        }
        return {"entities": found | moved, "success": 1}

    def log_message(self, *args):
        pass


@pytest.fixture
def wiki(item, monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        items = [
            item("Q2", "Ilse Varnhagen", "pilot", 60, P31=["Q5"], P106=["Q20"]),
            item("Q3", "Kestrel Yards", wikis=40, P31=["Q22"]),
            item("Q20", "harbour pilot", P279=["Q99"]),
            item("Q22", "shipyard", P279=["Q23"]),
            item("Q23", "factory", P279=["Q43229"]),
        ]
        server.items = {each["id"]: each for each in items}
        server.requests, server.mishaps, server.moved, server.stale, server.waits, server.now = [], [], {}, {}, [], 1e9
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SAMEWHO_WIKIDATA_API", f"http://127.0.0.1:{server.server_port}/w/api.php")
        monkeypatch.setenv("SAMEWHO_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SAMEWHO_OFFLINE")
        yield server
        server.shutdown()


@pytest.fixture
def live(wiki):
    source = LiveWikidata(sleep=wiki.waits.append, clock=lambda: wiki.now)
    yield Knowledge([source], None)
    source.close()


@pytest.fixture
def ilse(summary):
    return summary("Ilse Varnhagen", "PER", descriptions=("a secret informer",))


def test_names_are_sent_politely_and_only_once(wiki, opened, ilse, summary, monkeypatch):
    monkeypatch.setenv("SAMEWHO_CONTACT", "me@example.org")
    contexts = [Context([["secret"]], [ilse, summary("Kestrel Yards", "ORG"), summary("A&B|c=d", "ORG")])] * 2
    links = opened("wikidata", "none").link(contexts)
    person, yards, unknown = links[0]
    assert (person.id, yards.id, yards.type, unknown) == ("Q2", "Q3", "ORG", None)
    assert "harbour pilot" in person.labels
    assert [each["search"] for each in wiki.requests[:3]] == ["Ilse Varnhagen", "Kestrel Yards", "A&B|c=d"]
    assert wiki.requests[3]["ids"] == "Q2|Q3"
    assert all("maxlag" not in each and each["agent"].startswith("samewho/") for each in wiki.requests)
    assert "(me@example.org)" in wiki.requests[0]["agent"] and "secret" not in str(wiki.requests)
    wiki.requests.clear()
    assert opened("wikidata", "none").link(contexts) == links
    assert wiki.requests == []


def test_without_a_contact_address_it_says_what_to_set(monkeypatch, caplog):
    monkeypatch.delenv("SAMEWHO_OFFLINE")
    for address, warnings in (("me@example.org", 0), ("", 1)):
        monkeypatch.setenv("SAMEWHO_CONTACT", address)
        check_knowledge(["wikidata"])
        assert caplog.text.count("set SAMEWHO_CONTACT") == warnings


def test_it_waits_as_long_as_it_is_told(wiki, live, ilse, linked):
    date = formatdate(time.time() + 100, usegmt=True)
    wiki.mishaps = [
        (200, {"Retry-After": 7}, BUSY),
        (429, {"Retry-After": 33}, b""),
        (503, {"Retry-After": date}, b""),
    ]
    assert linked(live, ilse).id == "Q2"
    assert wiki.waits == [7, 33, pytest.approx(95, abs=6)]


def test_it_follows_continuation_and_asks_for_fifty_items_at_a_time(wiki, live, item, summary):
    for number in range(100, 160):
        name = "Dana Okoro" if number % 2 else "Emeric Tallis"
        wiki.items[f"Q{number}"] = item(f"Q{number}", name, wikis=90 * (number == 159), P31=["Q5"])
    [[okoro, _]] = live.link([Context([], [summary("Dana Okoro", "PER"), summary("Emeric Tallis", "PER")])])
    assert okoro.id == "Q159"
    assert [len(each["ids"].split("|")) for each in wiki.requests if "ids" in each] == [50, 10]


def test_redirects_lead_to_their_target_and_missing_items_are_passed_over(wiki, live, summary, ilse, linked):
    wiki.stale, wiki.moved = dict.fromkeys(("Q7", "Q8", "Q0"), "Ilse Varnhagen"), {"Q7": "Q2"}
    [[ranking]] = live.rank([Context([], [ilse])])
    assert [each.record.id for each in ranking.records[0]] == ["Q2"]


@pytest.mark.parametrize(
    "mishaps",
    [
        [(500, {}, b"")],
        [(200, {}, b"<html>")],
        [(200, {}, {"search": 7})],
        [(200, {}, {"error": {"code": "internal_api_error", "info": "oops"}})],
        [(200, {}, BUSY)] * 4,
        [(429, {"Retry-After": 900}, b"")],
        [(200, {}, {"search": [{"id": "Q2", "match": {"text": "Ilse Varnhagen"}}]}), (403, {}, b"")],
    ],
)
def test_a_failure_warns_once_and_is_not_cached(wiki, live, ilse, linked, mishaps, caplog):
    wiki.mishaps = list(mishaps)
    assert linked(live, ilse) is None
    wiki.now += 200
    assert linked(live, ilse) is None
    assert len(wiki.requests) == len(mishaps)
    assert caplog.text.count("Wikidata did not answer") == 1
    wiki.now += 1000
    assert linked(live, ilse).id == "Q2"


def test_nothing_is_sent_unless_asked_for_or_when_offline(wiki, opened, ilse, linked, monkeypatch, caplog):
    assert linked(opened("none"), ilse) is None
    monkeypatch.setenv("SAMEWHO_OFFLINE", "1")
    assert linked(opened("wikidata", "none"), ilse) is None
    assert wiki.requests == [] and "SAMEWHO_OFFLINE" in caplog.text
