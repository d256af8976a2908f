"""The files of the data folder, and their analyses, which are slow to make and so are kept in a cache folder."""

import gzip
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from samewho.core import Analysis, Document, Mention, Settings
from samewho.core.batches import batched
from samewho.core.files import atomic_path
from samewho.core.speech import Speech
from samewho.core.summary import Context
from samewho.pipeline.ingest import BATCH_CHARACTERS, analyser
from samewho.pipeline.namesakes import analyse_around
from samewho.pipeline.workers import Workers
from samewho.store.packing import pack_summary, unpack_summary

Row = dict[str, Any]


def read_rows(path: Path) -> Iterator[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def gold_rows(data: Path, name: str) -> list[Row]:
    """The documents of a gold set, such as "lgl"."""
    return list(read_rows(next((data / "gold").glob(f"*.{name}.jsonl.gz"))))


def overlap(gold: Row, start: int, end: int) -> float:
    """The share that two spans have in common. It is negative where they lie apart."""
    shared: int = min(gold["end"], end) - max(gold["start"], start)
    covered: int = max(gold["end"], end) - min(gold["start"], start)
    return shared / covered


class AnalysisCache:
    """A file for each set. Take an empty folder whenever the models, the analysis or the settings change."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self.settings = folder, settings

    def whole(self, name: str, rows: Sequence[Row]) -> list[Analysis]:
        """As `resolve` analyses them. A document's id is its place among the rows."""
        return self._kept(name, rows, partial(_analyse, self.settings))

    def around_query(self, name: str, rows: Sequence[Row]) -> list[Analysis]:
        """As `namesakes` analyses them, each for the name in its "query"."""
        return self._kept(f"{name}.queries", rows, partial(_analyse_around_query, self.settings))

    def _kept(self, name: str, rows: Sequence[Row], analyse: Callable[[list[Row]], list[Analysis]]) -> list[Analysis]:
        path = self.folder / f"{name}.jsonl.gz"
        if not path.exists():
            print(f"Analysing {name}: {len(rows):,} documents", file=sys.stderr, flush=True)
            self.folder.mkdir(parents=True, exist_ok=True)
            numbered = (row | {"id": f"{n:05}"} for n, row in enumerate(rows))
            with Workers(self.settings.jobs) as workers:
                found = workers.map(analyse, batched(numbered, lambda row: len(row["text"]), BATCH_CHARACTERS))
                _save((analysis for batch in found for analysis in batch), path)
        return [_load(row) for row in read_rows(path)]


def _document(row: Row) -> Document:
    return Document(id=row["id"], text=row["text"], lang=row["lang"])


def _analyse(settings: Settings, rows: list[Row]) -> list[Analysis]:
    return analyser(settings).analyse([_document(row) for row in rows])


def _analyse_around_query(settings: Settings, rows: list[Row]) -> list[Analysis]:
    return [analyse_around(row["query"], settings, [_document(row)])[0] for row in rows]


def _save(analyses: Iterable[Analysis], path: Path) -> None:
    with atomic_path(path) as draft, gzip.open(draft, "wt", compresslevel=1, encoding="utf-8") as lines:
        for analysis in analyses:
            context = analysis.context
            row = {
                "document": asdict(analysis.document),
                "sentences": context.sentences,
                "summaries": list(map(pack_summary, context.summaries)),
                "bystanders": list(map(pack_summary, context.bystanders)),
                "speech": analysis.speech,
            }
            lines.write(json.dumps(row) + "\n")


def _load(row: Row) -> Analysis:
    fields = row["document"]
    spans = ("name_span", "antecedent")
    mentions = (Mention(**m | {key: m[key] and tuple(m[key]) for key in spans}) for m in fields["mentions"])
    summaries, bystanders = (list(map(unpack_summary, row[key])) for key in ("summaries", "bystanders"))
    document, speech = Document(**fields | {"mentions": tuple(mentions)}), tuple(map(Speech._make, row["speech"]))
    return Analysis(document, Context(row["sentences"], summaries, bystanders), speech)
