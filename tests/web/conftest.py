import http.client
import json
import os
import re
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest

import samewho
from samewho.web.explorer import Explorer
from samewho.web.server import Server

NO_BROWSER = "Chromium was not found; install it (on Debian: apt-get install chromium), or set CHROMIUM to its path"
TOKEN = "correct-horse-battery"
HOSTILE = "<script>window.hacked=1</script><img src=x onerror=window.hacked=1>\"'{{7*7}}"


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Site:
    """A real server on a free port, and a client for it."""

    def __init__(self, path, token=TOKEN):
        self.path = Path(path)
        self.server = Server(Explorer(self.path, "Ana"), "127.0.0.1", 0, token)
        self.port = urlsplit(self.server.url).port
        self.url = f"http://127.0.0.1:{self.port}"
        self.thread = threading.Thread(target=self.server.run, daemon=True)
        self.thread.start()

    def request(self, method, path, body=None, headers=None, *, token=True):
        headers = ({"Authorization": f"Bearer {self.server.token}"} if token else {}) | (headers or {})
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def get(self, path, **query):
        return self.request("GET", f"{path}?{urlencode(query)}" if query else path)

    def api(self, path, **query):
        reply = self.get("/api/v1" + path, **query)
        assert reply.status == 200, reply.text
        return reply.json

    def post(self, path, **body):
        return self.request("POST", "/api/v1" + path, json.dumps(body), {"Content-Type": "application/json"})

    def submit(self, path, **form):
        return self.request("POST", path, urlencode(form, doseq=True))

    def visit(self, page, path=""):
        """Opens a path in a browser that has been given the printed address."""
        if not any(cookie["name"].endswith(str(self.port)) for cookie in page.context.cookies()):
            page.context.request.get(self.server.url, max_redirects=0)
        page.goto(self.url + path)

    def state(self, id):
        return self.api(f"/entities/{id}")["state"]

    def in_force(self):
        """The kinds of the decisions, the oldest first."""
        return [d["kind"] for d in reversed(self.api("/decisions")["items"]) if not d["undone_at"]]

    def ids(self, name):
        return [entity["id"] for entity in self.api("/entities", search=name)["items"] if entity["name"] == name]


@pytest.fixture
def serve():
    sites = []

    def start(path, token=TOKEN):
        sites.append(Site(path, token))
        return sites[-1]

    yield start
    for site in sites:
        site.server.stop()
    for site in sites:
        site.thread.join(10)


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def web_store(tmp_path_factory):
    """Mentions are given, and two namesakes are split by a decision, so that no model's judgement shapes it."""

    def record(id, text, *names, **more):
        mentions = [{"start": text.index(n), "end": text.index(n) + len(n), "type": type} for n, type in names]
        return {"id": id, "text": text, "lang": "en", "mentions": mentions, **more}

    ines, bank, daniel = ("Inés Barrenechea", "PER"), ("Corriston Bank", "ORG"), ("Daniel Moreno", "PER")
    records = [
        record(f"news/{n:02}", f"Inés Barrenechea met Corriston Bank about loan {n}.", ines, bank, date=day)
        for n, day in enumerate(["2020-03-05T10:00:00", "2020-01-20", "2020-03-30", *["2021-06-01"] * 20])
    ]
    records += [
        record("undated", "Inés Barrenechea met nobody about a loan.", ines, date="last week", gap=float("nan")),
        record("keeper", "Daniel Moreno saved a penalty in the cup final.", daniel, title="A late save"),
        record("banker", "Daniel Moreno keeps the books of Corriston Bank.", daniel, bank),
        record(f"../{HOSTILE}?#", f"Osric Pellingham wrote {HOSTILE}.", ("Osric Pellingham", "PER"), title=HOSTILE),
    ]
    path = tmp_path_factory.mktemp("web") / "web.db"
    with samewho.resolve(records, path, given_mentions=True) as corpus:
        for name in ("Inés Barrenechea", "Corriston Bank"):
            if len(parts := corpus.search(name)) > 1:
                corpus.merge(*parts)
        if len(corpus.search("Daniel Moreno")) == 1:
            corpus.split("Daniel Moreno", "keeper")
    return path


@pytest.fixture
def site(serve, web_store, tmp_path):
    return serve(shutil.copy(web_store, tmp_path / "web.db"))


@pytest.fixture
def demo_site(serve, demo_store, tmp_path):
    return serve(shutil.copy(demo_store, tmp_path / "demo.db"))


@pytest.fixture
def doubtful(serve, web_store, tmp_path):
    """Clustering was unsure of three of one entity's documents together, of one more, and of one of another's."""
    path = tmp_path / "doubtful.db"
    with closing(sqlite3.connect(web_store)) as original, closing(sqlite3.connect(path)) as store:
        original.backup(store)
        store.executescript("""
            DELETE FROM anchors; DELETE FROM decisions; DELETE FROM joins; UPDATE entities SET decisions = NULL;
            UPDATE members SET confidence = 1, decision = NULL,
                cluster = (SELECT min(summary) FROM members m WHERE m.entity = members.entity);""")
        sql = """UPDATE members SET confidence = ? WHERE summary IN (SELECT s.number FROM summaries s
            JOIN documents d ON d.number = document WHERE spelling = ? AND d.id GLOB ?)"""
        unsure = (0.7, "Inés Barrenechea", "*/1[123]"), (0.75, "Inés Barrenechea", "*/05")
        store.executemany(sql, [*unsure, (0.55, "Corriston Bank", "banker")])
        store.commit()
    return serve(path)


@pytest.fixture(scope="session")
def linked_store(tmp_path_factory):
    """In "bakery", "She" was linked doubtfully, "Her" surely but to "She", and the last "She" by structure."""
    texts = {
        "bakery": "Ilse Varnhagen runs a bakery. She lives in Leeds. Her shop is small. She likes it.",
        "prize": "🥐 Ilse Varnhagen runs a bakery in Leeds.\r\nShe won a prize with the zorvex team.",
    }
    path = tmp_path_factory.mktemp("linked") / "linked.db"
    samewho.resolve([{"id": id, "text": text, "lang": "en"} for id, text in texts.items()], path, lean=10).close()
    with closing(sqlite3.connect(path)) as store:
        store.execute("UPDATE mentions SET antecedent_start = NULL, antecedent_end = NULL, chance = NULL")
        store.executemany(
            """UPDATE mentions SET antecedent_start = ?, antecedent_end = ?, chance = ? WHERE start = ? AND "end" = ?
            AND document = (SELECT number FROM documents WHERE id = 'bakery')""",
            [(0, 14, 0.57, 30, 33), (30, 33, 0.96, 50, 53), (0, 14, 1.0, 69, 72)],
        )
        store.commit()
    return path


@pytest.fixture
def linked(serve, linked_store, tmp_path):
    return serve(shutil.copy(linked_store, tmp_path / "linked.db"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else ["chromium", "chromium-browser"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("SAMEWHO_REQUIRE_BROWSER") else pytest.skip)(NO_BROWSER)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A script's error, a breach of the security policy or a request to another host fails the test."""
    problems = []
    with closing(browser.new_context()) as context:
        opened = context.new_page()
        opened.on("pageerror", problems.append)
        opened.on("console", lambda message: message.type == "error" and problems.append(message.text))
        opened.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "file:")) or problems.append(r.url))
        yield opened
    # The browser logs every refusal that a page shows.
    assert [problem for problem in problems if not re.search("status of (400|409)", str(problem))] == []
