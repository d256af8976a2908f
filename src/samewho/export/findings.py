"""Passages, quotations, connections and screenings, as JSON, as rows and in words."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import pairwise
from typing import Any

from samewho.core.findings import Connection, Excerpt, Party, Passage
from samewho.export.highlight import printable
from samewho.export.tables import Columns, Row

HIT_COLUMNS: Columns = {
    **dict.fromkeys(
        ("list", "id", "name", "listed_as", "entity", "entity_name", "matched_listed", "matched_found"), str
    ),
    "score": float,
    **dict.fromkeys(("strength", "commonness", "verdict"), str),
    "document_count": int,
    **dict.fromkeys(("document", "passage"), str),
}


def connection_record(found: Connection) -> dict[str, Any]:
    return {
        "source": found.source.id,
        "source_name": found.source.name,
        "entity": found.entity.id,
        "name": found.entity.name,
        "type": found.entity.type,
        "documents": found.documents,
        "score": found.score,
        "passages": list(map(asdict, found.passages)),
    }


def hit_rows(parties: Iterable[Party]) -> Iterator[Row]:
    """A row for each hit, and one for each party that has none."""
    for party in parties:
        listed = party.list, party.id, party.name, party.description
        for hit in party.hits:
            names = hit.entity, hit.name, hit.listed_name, hit.found_name
            about = hit.score, "strong" if hit.strong else "weak", hit.commonness, hit.verdict, hit.document_count
            yield *listed, *names, *about, *next(((p.document, printable(p.text)) for p in hit.passages), ("", ""))
        if not party.hits:
            yield *listed, *[None] * (len(HIT_COLUMNS) - len(listed))


def lit(passage: Passage) -> list[tuple[str, bool]]:
    """Its text on one line, as runs that are marked or not."""
    edges = [0, *(edge - passage.start for mark in passage.marks for edge in mark), len(passage.text)]
    return [(printable(passage.text[low:high]), n % 2 == 1) for n, (low, high) in enumerate(pairwise(edges))]


def citation(excerpt: Excerpt) -> str:
    """As `assign` and `explain` take it, and then what else is known."""
    page = excerpt.page and f"page {excerpt.page}"
    return printable("  ".join(filter(None, (f"{excerpt.document}:{excerpt.start}", page or "", excerpt.date))))
