"""The paragraphs that a thread of e-mail only repeats, so that each is shown once."""

import json
from collections.abc import Sequence

from samewho.core import Mention, Span
from samewho.core.summary import Passage
from samewho.store import Store


def repeats(store: Store, entity: str) -> dict[str, list[Span]]:
    """By document, the quoted paragraphs about an entity that are its own words in another, or were quoted before."""
    sql = """SELECT id, json_extract(data, '$.passages') FROM members JOIN summaries s ON s.number = summary
        JOIN documents d ON d.number = document WHERE entity = ? AND instr(data, '"passages":') ORDER BY document"""
    passages = [(id, Passage(*row)) for id, rows in store.execute(sql, entity) for row in json.loads(rows or "[]")]
    firsts: dict[str, tuple[str, int]] = {}
    found: dict[str, list[Span]] = {}
    for id, passage in sorted(passages, key=lambda pair: pair[1].quoted):
        if firsts.setdefault(passage.digest, (id, passage.start)) != (id, passage.start) and passage.quoted:
            found.setdefault(id, []).append((passage.start, passage.end))
    return found


def outside(mentions: Sequence[Mention], spans: Sequence[Span]) -> list[Mention]:
    return [mention for mention in mentions if not any(start <= mention.start < end for start, end in spans)]
