"""How long the explorer's pages take on a store.

    python benchmarks/explorer.py STORE [--adding INPUT]

It works on a copy. The server runs in this process, so the CPU time is that of server and client together. With
`--adding`, the pages are timed again while `samewho resolve INPUT` writes to the copy.
"""

import argparse
import http.client
import json
import secrets
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import samewho
from samewho.web.explorer import Explorer
from samewho.web.server import Server

ROUNDS = 7
TOKEN = secrets.token_urlsafe(24)


def addresses(store: Path) -> dict[str, str]:
    with samewho.open(store) as corpus, closing(sqlite3.connect(store)) as database:
        largest, second, middling = corpus.entities[0], corpus.entities[1], corpus.entities[100]
        small = corpus.entities[len(corpus.entities) // 4]
        [longest] = database.execute("SELECT id FROM documents ORDER BY length(text) DESC").fetchone()
        [shared] = database.execute("SELECT name FROM entities GROUP BY name ORDER BY count(*) DESC").fetchone()
        mention, last = largest.mentions[0], len(corpus.entities) - 50
        print(f"{len(corpus.documents):,} documents and {len(corpus.entities):,} entities.")
        print(f"The largest is {largest.name}, in {largest.document_count:,} documents.")
    span = urlencode({"document": mention.document, "start": mention.start, "end": mention.end})
    return {
        "Entities": "/",
        "Entities, the last page by name": f"/?sort=name&offset={last}",
        "Search for one letter": "/?search=a",
        "Search with namesakes": "/?" + urlencode({"search": shared}),
        "Namesakes": "/namesakes?" + urlencode({"name": shared}),
        "The largest entity": f"/entities/{largest.id}",
        "The same, its last page": f"/entities/{largest.id}?offset={largest.document_count - 20}",
        "The same, with the second": f"/entities/{largest.id}?with={second.id}",
        "The 100th entity": f"/entities/{middling.id}",
        "Merge": f"/entities/{largest.id}/merge",
        "Passages, a common word": "/search?search=said",
        "Passages, a phrase and a prefix": "/search?" + urlencode({"search": '"interest rates" cut*'}),
        "Passages, the largest entity": f"/search?entity={largest.id}",
        "Passages, two entities and a word": f"/search?search=said&entity={largest.id}&entity={second.id}",
        "Passages, by date": "/search?search=oil&since=1987-04&until=1987-06",
        "Passages, a misspelt name": "/search?search=Volker",
        "Quotations": "/quotes",
        "Quotations of the 100th entity": f"/quotes?entity={middling.id}",
        "Connections of the largest entity": f"/entities/{largest.id}/related",
        "Connections of the 100th": f"/entities/{middling.id}/related",
        "A path": f"/entities/{middling.id}/path?to={small.id}",
        "Documents": "/documents",
        "Documents, searched": "/documents?search=bank",
        "The longest document": "/document?" + urlencode({"id": longest}),
        "The reason for a link": f"/link?{span}",
        "Review": "/review",
        "Review, near misses": "/review?kind=miss",
        "Review, the 1,000th": "/review?at=999",
        "Decisions": "/decisions",
        "API: 500 entities": "/api/v1/entities?limit=500",
        "API: the largest entity": f"/api/v1/entities/{largest.id}",
        "API: its documents": f"/api/v1/entities/{largest.id}/documents",
    }


def ask(port: int, path: str, body: dict[str, object] | None = None) -> tuple[float, float, bytes]:
    """Milliseconds by the clock and of CPU time, and the answer."""
    wall, cpu = time.perf_counter(), time.process_time()
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {TOKEN}"}
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        response = connection.getresponse()
        answer = response.read()
    if response.status != 200:
        sys.exit(f"{path} gave {response.status}: {answer[:300]!r}")
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu), answer


def table(times: dict[str, list[tuple[float, float, bytes]]]) -> None:
    print("\n| Request | Median, ms | Slowest, ms | Median CPU, ms |\n|---|---|---|---|")
    for title, rounds in times.items():
        walls, cpus, _ = zip(*rounds, strict=True)
        print(f"| {title} | {statistics.median(walls):.0f} | {max(walls):.0f} | {statistics.median(cpus):.0f} |")


def reviewing(port: int) -> None:
    times: dict[str, list[tuple[float, float, bytes]]] = {"An answer": [], "The next question": []}
    for n in range(60):
        question = json.loads(ask(port, "/api/v1/review")[2])["items"][0]["id"]
        answer: dict[str, object] = {"action": "different" if n % 4 == 3 else "same", "question": question}
        times["An answer"].append(ask(port, "/api/v1/decisions", answer))
        times["The next question"].append(ask(port, "/review"))
    table(times)


def while_adding(port: int, pages: dict[str, str], store: Path, documents: Path) -> None:
    command = [sys.executable, "-m", "samewho", "resolve", documents, "-o", store, "--prefix", "new/", "--jobs", "1"]
    times: dict[str, list[tuple[float, float, bytes]]] = {title: [] for title in pages}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            for title, path in pages.items():
                times[title].append(ask(port, path))
                time.sleep(0.2)
    print("\nWhile a run writes:")
    table(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--adding", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "copy.db")
        with closing(sqlite3.connect(options.store)) as original, closing(sqlite3.connect(store)) as copy:
            original.backup(copy)
        pages, started = addresses(store), time.process_time()
        server = Server(Explorer(store), "127.0.0.1", 0, TOKEN)
        print(f"Preparing took {time.process_time() - started:.1f} s of CPU time.")
        thread, port = threading.Thread(target=server.run, daemon=True), urlsplit(server.url).port or 0
        thread.start()
        table({title: [ask(port, path) for _ in range(ROUNDS)] for title, path in pages.items()})
        reviewing(port)
        largest = json.loads(ask(port, "/api/v1/entities?limit=1")[2])["items"][0]
        title = f"The largest entity now, in {largest['document_count']:,} documents"
        table({title: [ask(port, f"/entities/{largest['id']}") for _ in range(ROUNDS)]})
        if options.adding:
            while_adding(port, pages, store, options.adding)
        server.stop()
        thread.join()


if __name__ == "__main__":
    main()
