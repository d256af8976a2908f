"""Where a mention begins and ends. The parser's subtree is often wrong, so a network chooses among nearby edges."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from samewho.chains.codes import Indices, bucket, code, mix, stack
from samewho.chains.mentions import Mentions
from samewho.chains.network import Rows
from samewho.language.candidates import Candidate
from samewho.language.parse import Parse

# How many tokens past the parser's phrase an edge may lie, and the most edges tried on one side.
REACH_LEFT, REACH_RIGHT = 2, 14
MOST_EDGES = 12
_NEVER_LAST = frozenset({"ADP", "DET", "CCONJ", "SCONJ"})
_NOUNS = ("NOUN", "PROPN")
_CLOSING = frozenset(")]\"”»'%")


def _starts(parse: Parse, c: Candidate) -> list[int]:
    low = max(parse.sentence_starts[parse.sentences[c.head]], c.start - REACH_LEFT, c.core[0] - MOST_EDGES)
    return sorted({*range(low, c.core[0] + 1), c.start})


def _ends(parse: Parse, c: Candidate) -> list[int]:
    limit = min(parse.sentence_starts[parse.sentences[c.head] + 1], c.end + REACH_RIGHT)
    ends = [c.core[1]]
    for end in range(c.core[1] + 1, limit + 1):
        last = end - 1
        if parse.pos[last] in _NEVER_LAST or (parse.pos[last] == "PUNCT" and parse.words[last] not in _CLOSING):
            continue
        # A phrase can end only where no word still waits for its head, or at a comma or a full stop.
        complete = parse.heads[last] < last and end < limit and parse.heads[end] != last
        after_noun = parse.pos[last] in _NOUNS and end < limit and parse.pos[end] not in _NOUNS
        if end == limit or parse.pos[end] == "PUNCT" or complete or after_noun:
            ends.append(end)
        if len(ends) == MOST_EDGES:
            break
    return sorted({*ends, c.end})


def _options(mentions: Mentions, which: Indices, *, right: bool) -> Iterator[tuple[int, int, int]]:
    pointers = mentions.parse.pointers
    likeliest = pointers.likeliest_edges(mentions.anchor[which], right=right).tolist() if pointers else None
    for place, n in enumerate(which.tolist()):
        candidate = mentions.candidates[n]
        edges = (_ends if right else _starts)(mentions.parse, candidate)
        if likeliest:
            own = max(likeliest[place] + 1, candidate.core[1]) if right else min(likeliest[place], candidate.core[0])
            edges = sorted({*edges, own})
        for edge in edges:
            yield place, edge, candidate.core[right]


def edge_rows(mentions: Mentions, which: Indices, *, right: bool) -> tuple[Rows, Indices]:
    """The options on one side of each mention in `which`, and the token at which each option cuts the text."""
    tokens = mentions.tokens
    first, edge, core = np.array(list(_options(mentions, which, right=right)), np.intp).reshape(-1, 3).T
    n = which[first]
    inner, outer = (edge - 1, edge) if right else (edge, edge - 1)
    beyond = edge - mentions.end[n] if right else mentions.start[n] - edge
    head = mentions.head[n]
    low, high = (mentions.start[n], edge) if right else (edge, mentions.end[n])

    def attachment(token: Indices) -> Indices:
        """Where a token's head lies: the mention's own head, elsewhere in the span, before it or after it."""
        above = tokens.head[token]
        return np.where(above == head, 0, np.where(above < low, 1, np.where(above >= high, 2, 3)))

    def between(*values: str, column: Literal["word", "pos"] = "word") -> Indices:
        counts = tokens.counts(column, *values)
        return np.asarray(abs(counts[edge] - counts[core]))

    side = np.full(len(first), right)
    parsed = mix(side, np.sign(beyond) + 1)
    features = {
        "against the parser": mix(parsed, bucket(abs(beyond))),
        "length": mix(parsed, bucket(abs(edge - core))),
        "inner word": mix(side, tokens.word[inner]),
        "outer word": mix(side, tokens.word[outer]),
        "inner tag": mix(side, tokens.tag[inner], edge == core),
        "tags": mix(parsed, tokens.pos[inner], tokens.pos[outer]),
        "outer tags": mix(side, tokens.pos[outer], tokens.pos[np.clip(2 * outer - inner, -1, len(tokens.pos) - 1)]),
        "inner role": mix(parsed, tokens.dep[inner], attachment(inner)),
        "outer role": mix(parsed, tokens.dep[outer], attachment(outer)),
        "outer phrase": mix(parsed, tokens.dep[tokens.head[outer]], attachment(tokens.head[outer])),
        "first word taken": mix(parsed, np.where(edge == core, 0, tokens.word[core if right else core - 1])),
        "head and outer word": mix(side, mentions.lemma[n], np.where(edge == core, tokens.word[outer], 0)),
        "entity cut": mix(side, tokens.entity[inner], tokens.entity[inner] == tokens.entity[outer]),
        "commas": mix(parsed, np.minimum(between(","), 3), tokens.word[outer] == code(",")),
        "brackets": mix(side, between("(", ")", "[", "]") % 2, between('"', "“", "”") % 2),
        "conjunctions": mix(parsed, np.minimum(between("and", "or", "y", "e", "o"), 2), mentions.form[n]),
        "verbs": mix(parsed, np.minimum(between("VERB", column="pos"), 2)),
    }
    return Rows(first, first, stack(features), tokens.vectors(inner, outer)), edge
