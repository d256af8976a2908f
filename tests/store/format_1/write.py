"""Wrote the files beside it, with samewho 0.1.0 (commit b198afb). Only that release can write them again.

`interrupted.sqlite.gz` is the same store after a run that had read an edit of "v1" was stopped.
"""

import gzip
import io
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import samewho

TEXTS = {
    "y1": "Marisol Halloran leads Pellam Foods.",
    "y2": "Marisol Halloran, who leads Pellam Foods, raised prices.",
    "y3": "Pellam Foods said that Marisol Halloran would stay.",
    "j1": "Jenny Halloran opened a bakery.",
    "v1": "Ilse Varnhagen runs the Corvane Institute. She studies glaciers.",
    "v2": "Ilse Varnhagen spoke about glaciers at the Corvane Institute.",
    "r1": "Ravi Menzies resigned.",
    "s1": "Nerea Olabarri dimitió ayer.",
}
here = Path(__file__).parent


def keep(store, name):
    with closing(sqlite3.connect(store)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    (here / name).write_bytes(gzip.compress(store.read_bytes(), mtime=0))


with tempfile.TemporaryDirectory() as folder:
    store = Path(folder, "s.db")
    with samewho.resolve([{"id": id, "text": text} for id, text in TEXTS.items()], store) as corpus:
        corpus.merge("Marisol Halloran", "Jenny Halloran", author="Ana", note="a nickname")
        corpus.split("Marisol Halloran", "y3", author="Ben")
        corpus.rename("Ilse Varnhagen", "Source A", author="Ana")
        corpus.reject("Corvane Institute", author="Ana")
        corpus.undo(corpus.reject("Nerea Olabarri", author="Ben"), author="Ana")
        corpus.rename("Ravi Menzies", "Source B", author="Ana")
        corpus.remove("r1")
        corpus.export(exported := io.BytesIO())
        (here / "export.jsonl").write_bytes(exported.getvalue())
    keep(store, "store.sqlite.gz")
    stopped = shutil.copy(store, Path(folder, "stopped.db"))
    with mock.patch("samewho.store.Store.settle", side_effect=KeyboardInterrupt), suppress(KeyboardInterrupt):
        samewho.resolve({"id": "v1", "text": "Late news. " + TEXTS["v1"]}, stopped)
    keep(stopped, "interrupted.sqlite.gz")
