"""Exports, streamed from `samewho export` in a process of its own: a long one slows no page, and can be stopped."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from samewho.core import InputError, SamewhoError
from samewho.corpus.exporting import FORMATS
from samewho.web.fields import Fields, explorer_of

_CHUNK = 1 << 16
_EXTENSIONS = {"resolved": "resolved.jsonl", "ftm": "ftm.jsonl"}


class Offer(NamedTuple):
    title: str
    about: str
    query: str


OFFERS = {
    "To read and to send": (
        Offer("Report", "One web page with every entity and the full text of every document.", "format=html"),
        Offer("Entities for a spreadsheet", "CSV, with a row for each entity.", "format=csv&table=entities"),
        Offer("Mentions for a spreadsheet", "CSV, with a row for each mention.", "format=csv&table=mentions"),
        Offer("Network", "GraphML for Gephi: entities, linked where they share documents.", "format=graphml"),
    ),
    "For other programs": (
        Offer("Everything", "JSON Lines: a document a line, with its mentions and entities.", "format=jsonl"),
        Offer("Resolved text", "JSON Lines: each text with names in place of pronouns.", "format=resolved"),
        Offer("Entities in Parquet", "The typed table, with real lists.", "format=parquet&table=entities"),
        Offer("Mentions in Parquet", "The typed table, with the exact text.", "format=parquet&table=mentions"),
        Offer("FollowTheMoney", "For Aleph: people, organisations, places and their documents.", "format=ftm"),
        Offer("CoNLL-U", "Chains for CorefUD's tools. Slow: it parses each document again.", "format=conllu"),
        Offer("CoNLL-2012", "Chains for the reference scorer. Slow in the same way.", "format=conll"),
    ),
}


class _Export(StreamingResponse):
    """The first bytes are awaited here, so that an export that cannot start is an error, and not an empty file."""

    def __init__(self, store: Path, options: list[str], filename: str) -> None:
        # With -P, a file in the working folder is never taken for a module.
        command = [sys.executable, "-P", "-m", "samewho", "export", str(store.resolve()), *options]
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        )
        try:
            first = self._read()
        except BaseException:
            self._stop()
            raise
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(filename, errors='replace')}"}
        super().__init__(self._chunks(first), headers=headers, media_type="application/octet-stream")

    def _read(self) -> bytes:
        assert self._process.stdout is not None
        chunk = self._process.stdout.read(_CHUNK)
        if len(chunk) < _CHUNK and self._process.wait():
            self._errors.seek(0)
            last = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise SamewhoError(last.removeprefix("samewho: ") or "the export was stopped; try again")
        return chunk

    def _chunks(self, chunk: bytes) -> Iterator[bytes]:
        while chunk:
            yield chunk
            chunk = self._read()

    def _stop(self) -> None:
        with self._process, self._errors:
            self._process.kill()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._stop()


def export(request: Request) -> Response:
    fields, path = Fields.of_query(request), explorer_of(request).path
    format, table = fields.text("format", "jsonl"), fields.text("table")
    if format not in FORMATS:
        raise InputError(f"{format!r:.40} is not a format; use one of {', '.join(FORMATS)}")
    if table not in ("", "mentions", "entities"):
        raise InputError(f"{table!r:.40} is not a table; use mentions or entities")
    options = [
        f"--format={format}",
        *[f"--table={table}"] * bool(table),
        *["--quoted"] * fields.number("quoted", most=1),
    ]
    stem = "-".join(filter(None, (path.stem, table)))
    return _Export(path, options, f"{stem}.{_EXTENSIONS.get(format, format)}")
