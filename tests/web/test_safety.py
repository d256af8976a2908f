import html
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from subprocess import PIPE
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener, url2pathname

import pytest

import samewho
from samewho.web.guard import MOST_BYTES


def contents(path):
    with closing(sqlite3.connect(path)) as store:
        return list(store.iterdump())


def test_every_link_leads_to_a_page_that_escapes_text_and_changes_nothing(site, hostile):
    site.post("/decisions", action="rename", entities=site.ids("Osric Pellingham"), name=hostile, note=hostile)
    before, seen, waiting, shapes = contents(site.path), set(), ["/", "/link?document=banker&start=0&end=13"], {}
    while waiting:
        path = waiting.pop()
        reply = site.get(path)
        assert reply.status == 200, path
        assert "<script>" not in reply.text and "<img" not in reply.text
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        for link in sorted({html.unescape(link) for link in re.findall(r'(?:href|src)="(/[^"#]*)', reply.text)} - seen):
            shape = re.sub(r"=[^&]*", "", link)
            if not link.startswith("/download?") and (shapes.setdefault(shape, link) == link or "script" in link):
                seen.add(link)
                waiting.append(link)
    assert len(seen) > 20
    for path, field in (("/", "search"), ("/documents", "search"), ("/namesakes", "name"), ("/document", "id")):
        text = site.get(path, **{field: hostile}).text
        assert "&lt;script&gt;" in text and "<img" not in text
    for path in ("/decisions", "/review", "/api/v1/decisions"):
        site.get(path, action="undo")
    assert contents(site.path) == before


def test_another_site_may_link_and_do_no_more(site):
    [id] = site.ids("Corriston Bank")
    form, before = f"action=reject&entities={id}&states={site.state(id)}", contents(site.path)
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ):
        assert site.request("POST", "/decisions", form, headers).status == 403
        assert site.request("GET", "/api/v1/export", headers=headers).status == 403
    assert site.request("GET", "/", headers={"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}).status == 403
    assert (
        site.request("GET", "/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status == 200
    )
    assert contents(site.path) == before
    assert site.request("POST", "/decisions", form, {"Origin": site.url}).status == 303


def test_a_form_goes_back_only_to_this_server(site):
    [id] = site.ids("Corriston Bank")
    for back in ("//other.example", "https://other.example", "/\\other.example"):
        reply = site.submit("/decisions", action="rename", entities=id, states=site.state(id), name="Bank", back=back)
        assert reply.headers["Location"].startswith("/decisions?done=")


def test_a_request_has_a_limit_whether_or_not_it_states_its_size(site):
    assert site.request("POST", "/try", headers={"Content-Length": str(MOST_BYTES + 1)}).status == 413
    assert site.request("POST", "/try", iter([b"a" * MOST_BYTES, b"a"])).status == 413
    refused = site.submit("/try", text="😀" * 100_001)
    assert refused.status == 400 and "😀" * 100_001 in refused.text


def test_each_start_has_a_token_of_its_own_unless_one_is_given(serve, web_store):
    tokens = {urlsplit(serve(web_store, None).server.url).query for _ in range(2)}
    assert len(tokens) == 2 and all(re.fullmatch(r"token=[\w-]{32}", token) for token in tokens)
    assert serve(web_store, "a-token-for-my-scripts").server.url.endswith("/?token=a-token-for-my-scripts")
    with pytest.raises(samewho.SamewhoError, match="too easy to guess"):
        serve(web_store, "secret")


def test_the_token_guards_everything_on_loopback_too(serve, web_store):
    site = serve(web_store, None)
    for method, path in (("GET", "/"), ("GET", "/api/v1/export"), ("GET", "/?token=x%C3%A9"), ("POST", "/decisions")):
        reply = site.request(method, path, token=False)
        assert reply.status == 401 and "web.db" not in reply.text
    assert site.get("/api/v1/entities").status == 200
    entry = site.request("GET", "/?" + urlsplit(site.server.url).query, token=False)
    assert entry.headers["Location"] == "/" and "HttpOnly" in entry.headers["Set-Cookie"]
    cookie = {"Cookie": entry.headers["Set-Cookie"].split(";")[0]}
    assert site.request("GET", "/", headers=cookie | {"Host": "newsroom.example"}, token=False).status == 200
    assert site.request("POST", "/decisions", "", cookie | {"Origin": "http://other.example"}).status == 403


def test_an_unknown_id_and_a_store_that_has_gone_get_clear_pages(site):
    for path, words in (("/entities/nobody", "No entity has the id"), ("/document?id=x", "No document has the id")):
        reply = site.get(path)
        assert reply.status == 404 and words in reply.text
    site.path.unlink()
    reply = site.get("/")
    assert reply.status == 503 and "does not exist" in reply.text


@pytest.mark.slow
def test_the_command_opens_the_browser_on_an_empty_store_and_says_that_it_is(tmp_path, until):
    samewho.resolve([], tmp_path / "empty.db").close()
    given, browser = tmp_path / "given", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{given}"\n')
    browser.chmod(0o700)
    command = [sys.executable, "-m", "samewho", "serve", tmp_path / "empty.db", "--port", "0"]
    environment = os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True, env=environment) as server:
        try:
            url, client = server.stdout.readline().strip(), build_opener(ProxyHandler({}), HTTPCookieProcessor())
            assert re.fullmatch(r"http://127.0.0.1:\d+/\?token=.+", url)
            for path, words in (("", "no documents yet"), ("documents", "no documents yet"), ("review", "Nothing to")):
                with client.open(urljoin(url, path), timeout=30) as reply:
                    assert words in reply.read().decode()
            argument = until(lambda: given.exists() and given.read_text().strip())
            forwarding = Path(url2pathname(urlsplit(argument).path))
            assert "token" not in argument and url in forwarding.read_text()
            assert forwarding.parent.stat().st_mode & 0o077 == 0
        finally:
            server.send_signal(signal.SIGINT)
        errors = server.stderr.read()
    assert "has no documents yet" in errors and "Traceback" not in errors and not forwarding.exists()


def test_a_busy_port_gets_one_line(cli, web_store):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", web_store, "--port", taken.getsockname()[1], timeout=60)
    assert result.returncode == 1
    assert re.fullmatch(r"samewho: port \d+ is in use.*--port.*\n", result.stderr)


@pytest.mark.slow
def test_a_missing_extra_is_named(web_store):
    script = "import sys; sys.modules['uvicorn'] = None; from samewho.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", script, "serve", web_store], capture_output=True, text=True)
    assert result.stderr == "samewho: the explorer needs the package uvicorn; run: pip install 'samewho[web]'\n"
