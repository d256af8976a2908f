"""Gold sets as the linker meets them: the pipeline's own summaries, each with the gold entities of its names."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from recipes.datasets import AnalysisCache, Row, gold_rows, overlap
from samewho.core import Analysis, Mention, Settings
from samewho.core.summary import Context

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


def _closest(gold: Row, mentions: tuple[Mention, ...]) -> tuple[Mention | None, float]:
    """The mention whose phrase or name overlaps the gold span most. Some sets mark phrases, and others names."""

    def fit(mention: Mention) -> float:
        spans = (mention.start, mention.end), mention.name_span or (mention.start, mention.end)
        return max(overlap(gold, *span) for span in spans) + 0.01 * bool(mention.name_span)

    near = [each for each in mentions if each.start < gold["end"] and gold["start"] < each.end and each.kind != "zero"]
    best = max(near, key=fit, default=None)
    return best, fit(best) if best and best.name_span else 0.0


def _gold_document(name: str, row: Row, analysis: Analysis) -> GoldDocument:
    places, mentions = analysis.context.places_by_chain(), []
    for gold in (each for each in row["mentions"] if each.get("proper", True)):
        ours, fit = _closest(gold, analysis.document.mentions)
        place = places.get(ours.chain) if ours else None
        mentions.append((gold["entity"].replace("_", " "), gold["type"], place, fit > _FITS))
    unlinked = [replace(summary, link=None, guess=None) for summary in analysis.context.summaries]
    return GoldDocument(name, Context(analysis.context.sentences, unlinked), mentions)


def gold_documents(data: Path, cache: Path, name: str) -> list[GoldDocument]:
    """`name` is that of a gold set with its task, such as "entities.lgl"."""
    bare = name.partition(".")[2]
    rows = gold_rows(data, bare)
    analyses = AnalysisCache(cache, Settings()).whole(bare, rows)
    return [_gold_document(name, row, analysis) for row, analysis in zip(rows, analyses, strict=True)]
