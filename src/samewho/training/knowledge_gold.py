"""Gold sets as the linker meets them: the pipeline's own summaries, each with the gold entities of its names."""

import gzip
import json
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from samewho.core import Document, Mention, Settings
from samewho.core.summary import Context, Summary

_BATCH = 16
_FITS = 0.6


@dataclass(frozen=True)
class GoldDocument:
    set: str
    context: Context
    # Each gold name mention: its entity, its type, and the number of the summary that holds it, if any does.
    # Last comes whether our mention fits the gold span well enough to learn from.
    mentions: list[tuple[str, str | None, int | None, bool]]

    @cached_property
    def entities(self) -> dict[int, Counter[tuple[str, str | None]]]:
        found: dict[int, Counter[tuple[str, str | None]]] = {}
        for entity, type, number, fits in self.mentions:
            if number is not None and fits:
                found.setdefault(number, Counter())[entity, type] += 1
        return found


def _overlap(start: int, end: int, span: tuple[int, int]) -> float:
    return (min(end, span[1]) - max(start, span[0])) / (max(end, span[1]) - min(start, span[0]))


def _closest(gold: dict[str, Any], mentions: tuple[Mention, ...]) -> tuple[Mention | None, float]:
    """The mention whose phrase or name overlaps the gold span most. Some sets mark phrases, and others names."""

    def fit(mention: Mention) -> float:
        spans = (mention.start, mention.end), mention.name_span or (mention.start, mention.end)
        return max(_overlap(gold["start"], gold["end"], span) for span in spans) + 0.01 * bool(mention.name_span)

    near = [each for each in mentions if each.start < gold["end"] and gold["start"] < each.end and each.kind != "zero"]
    best = max(near, key=fit, default=None)
    return best, fit(best) if best and best.name_span else 0.0


def _analyse(source: Path, target: Path) -> None:
    from samewho.pipeline.analysis import Analyser

    analyser, rows = Analyser(Settings()), []
    with gzip.open(source, "rt", encoding="utf-8") as lines:
        while batch := list(map(json.loads, islice(lines, _BATCH))):
            documents = [Document(id=each["id"], text=each["text"], lang=each["lang"]) for each in batch]
            for gold, analysis in zip(batch, analyser.analyse(documents), strict=True):
                summaries = analysis.context.summaries
                owner = {chain: number for number, summary in enumerate(summaries) for chain in summary.chains}
                names = [each for each in gold["mentions"] if each.get("proper", True)]
                found = [_closest(each, analysis.document.mentions) for each in names]
                mentions = [
                    (
                        each["entity"].replace("_", " "),
                        each["type"],
                        owner.get(ours.chain) if ours else None,
                        fit > _FITS,
                    )
                    for each, (ours, fit) in zip(names, found, strict=True)
                ]
                rows.append(
                    [analysis.context.sentences, [asdict(each) | {"link": None} for each in summaries], mentions]
                )
    target.write_text(json.dumps(rows), encoding="utf-8")


def gold_documents(data: Path, scratch: Path, name: str) -> list[GoldDocument]:
    """The analyses are kept in `scratch`; empty it when the pipeline changes."""
    cached = scratch / f"{name}.json"
    if not cached.exists():
        scratch.mkdir(parents=True, exist_ok=True)
        _analyse(data / "gold" / f"{name}.jsonl.gz", cached)
    return [
        GoldDocument(name, Context(sentences, list(map(_summary, summaries))), list(map(tuple, mentions)))
        for sentences, summaries, mentions in json.loads(cached.read_text(encoding="utf-8"))
    ]


def _summary(fields: dict[str, Any]) -> Summary:
    tuples: dict[str, Any] = {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    return Summary(**fields | tuples)
