"""The gold sets as keys, and the scores of `samewho score` on results that a benchmark computed itself.

A result is a list of mentions for each document, as the export gives them. `README.md` here has the sets' layouts.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path

from samewho.core.labelled import LabelledMention
from samewho.read.labelled.jsonl import read_jsonl
from samewho.scoring import tasks
from samewho.scoring.documents import score_documents
from samewho.scoring.metrics import Score
from samewho.scoring.protocol import MentionMatch, Protocol, Zeros


def _documents(rows, mentions):
    records = (
        {"id": n, "text": row["text"], "mentions": own} for n, (row, own) in enumerate(zip(rows, mentions, strict=True))
    )
    return list(read_jsonl(Path("set"), enumerate(map(json.dumps, records))))


def _pairs(rows, key, found):
    return zip(_documents(rows, key), _documents(rows, found), strict=True)


def names(rows, found):
    return tasks.score_names(_pairs(rows, [row["names"] for row in rows], found))


def chains(rows, found):
    """Without singletons and dropped subjects. Where the key gives heads, a part that holds the head will do."""
    partial = all("head" in mention for row in rows for mention in row["mentions"])
    protocol = Protocol(
        match=MentionMatch.PARTIAL if partial else MentionMatch.EXACT, singletons=False, zeros=Zeros.NONE
    )
    sides = (_documents(rows, side) for side in ([row["mentions"] for row in rows], found))
    return score_documents(*sides, protocol).scores["conll"]


def pronouns(rows, found):
    """GAP's score: is the pronoun in one chain with each of two names?"""
    counts = Counter()
    for row, response in zip(rows, _documents(rows, found), strict=True):
        spans = (LabelledMention(start=m["start"], end=m["end"], chain="") for m in (row["pronoun"], *row["names"]))
        own, *others = tasks.answers(spans, response)
        counts.update((name["same"], other == own) for name, other in zip(row["names"], others, strict=True))
    right = counts[True, True]
    return Score.of(right, right + counts[False, True], right, right + counts[True, False])


def entities(rows, found):
    """Over proper names. Where a set has topics, its ids hold within one."""

    def within_topics(side):
        return [
            [
                m | {"entity": m.get("entity") and f"{row.get('topic')} {m['entity']}"}
                for m in own
                if m.get("proper", True)
            ]
            for row, own in zip(rows, side, strict=True)
        ]

    return tasks.score_entities(_pairs(rows, within_topics([row["mentions"] for row in rows]), within_topics(found)))


def first_mentions(rows, found):
    """A set of namesakes in a plain run: each document counts once, by the first mention of the name."""
    return entities([row | {"mentions": [row["mentions"][0] | {"entity": row["gold"][0]}]} for row in rows], found)


def answer(row, mentions, start, end):
    """The entity that these words of a document were given, or else something that equals nothing."""
    near = [m for m in mentions if m["start"] < end and start < m["end"]]
    [found] = tasks.answers([LabelledMention(start=start, end=end, chain="")], *_documents([row], [near]))
    return found if isinstance(found, str) else object()


def people(rows, ids):
    """The key of one name: each person's documents."""
    found = defaultdict(list)
    for row, id in zip(rows, ids, strict=True):
        for person in row["gold"]:
            found[person].append(id)
    return list(found.values())


def shown(score):
    return f"{100 * score.f1:.1f} (P {100 * score.precision:.1f}, R {100 * score.recall:.1f})"
