"""The terms that a contract defines, as in `Acme Ltd (the "Seller")`, and the phrases that they stand for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samewho.language.candidates import Candidate
from samewho.language.parse import Parse
from samewho.lexicon.name_words import ARTICLES
from samewho.lexicon.nouns import noun

_LEAD = r"(?:hereinafter|hereafter|en adelante|en lo sucesivo)(?: (?:referred to as|called|known as|denominad[ao]))?"
_ARTICLE = r"(?:(?:the|this|el|la) )?"
_TERM = r"(?P<term>[^\W\d_]+(?: [^\W\d_]+){0,3}?)"
# These match tokens in lower case, joined by spaces.
_BRACKETED = re.compile(rf"\( (?:{_LEAD} (?:, )?)?{_ARTICLE}[\"“«'‘] {_ARTICLE}{_TERM} (?:, )?[\"”»'] (?:\)|or |o )")
_ANNOUNCED = re.compile(rf"(?:\( )?{_LEAD} (?:, )?{_ARTICLE}(?:[\"“«'‘] )?{_ARTICLE}{_TERM} [\"”»',.;)]")
_OPENERS = frozenset({"(", "hereinafter", "hereafter", "en"})
_LONGEST_DEFINITION = 16
# How many tokens before its term a party may be named. Its address and registration stand between.
_REACH = 90
# A name after one of these describes the party, and is not it.
_ASIDES = frozenset({"of", "under", "with", "at", "in", "del", "al", "ante", "con", "según"})
_AGENTS = frozenset({"represented", "representada", "representado"})


class Definition(NamedTuple):
    """The tokens [start, end) of a term where it is defined, and the position of the candidate that it stands for."""

    start: int
    end: int
    meaning: int


def defined_terms(parse: Parse, candidates: Sequence[Candidate]) -> dict[int, int]:
    """For each candidate that is a defined term, the candidate that it stands for."""
    definitions = list(_definitions(parse, candidates))
    by_head: dict[str, list[Definition]] = {}
    for definition in definitions:
        for word in set(parse.lower[definition.start : definition.end]):
            by_head.setdefault(word, []).append(definition)
    found = {}
    for n, candidate in enumerate(candidates if definitions else ()):
        for definition in by_head.get(parse.lower[candidate.head], ()):
            if n != definition.meaning and _uses(parse, candidate, definition):
                found[n] = definition.meaning
    return found


def _uses(parse: Parse, candidate: Candidate, definition: Definition) -> bool:
    """Is the candidate the term, with its capital, and no part of a longer name or term?"""
    if candidate.coordinated or candidate.nested or candidate.pronoun or candidate.head < definition.start:
        return False
    term = parse.lower[definition.start : definition.end]
    start = candidate.head - term.index(parse.lower[candidate.head])
    end, capitals = start + len(term), parse.words[definition.start][0].isupper()
    if parse.lower[start:end] != term or (capitals and parse.words[start][0].islower()):
        return False
    whole = start <= candidate.core[0] and candidate.core[1] <= end
    return whole and all(word in (*ARTICLES, "this", '"', "“", "«") for word in parse.lower[candidate.start : start])


def _definitions(parse: Parse, candidates: Sequence[Candidate]) -> Iterator[Definition]:
    by_head = {c.head: n for n, c in enumerate(candidates) if not (c.nested or c.coordinated or c.pronoun)}
    done = 0
    for opener in (token for token, word in enumerate(parse.lower) if word in _OPENERS):
        text = " ".join(parse.lower[opener : opener + _LONGEST_DEFINITION]) + " "
        if opener < done or not (match := _BRACKETED.match(text) or _ANNOUNCED.match(text)):
            continue
        start = opener + text.count(" ", 0, match.start("term"))
        end = start + match["term"].count(" ") + 1
        stretch = range(max(done, opener - _REACH), opener)
        before = [by_head[t] for t in stretch if t in by_head and parse.paragraphs[t] == parse.paragraphs[opener]]
        meaning = _meaning(parse, candidates, before, (start, end), opener)
        if meaning is not None:
            yield Definition(start, end, meaning)
        done = end


def _meaning(
    parse: Parse, candidates: Sequence[Candidate], before: Sequence[int], term: tuple[int, int], opener: int
) -> int | None:
    """A phrase that holds the term's words; else the party, for a term that is a role; else the phrase just before."""
    words, head = set(parse.lower[slice(*term)]), parse.lower[parse.root(*term)]
    names = [(n, name) for n in before if (name := candidates[n].name) and candidates[n].named]
    if holding := [n for n, name in names if words <= set(parse.lower[name.start : name.end])]:
        return holding[0]
    parties = [n for n, name in names if name.type in ("PER", "ORG") and not _is_aside(parse, candidates[n])]
    meaning = noun(head, parse.lang)
    if parties and (meaning.type in ("PER", "ORG") or not meaning.senses or candidates[parties[-1]].core[1] == opener):
        return parties[-1]
    alike = [n for n in before if parse.lower[candidates[n].head] == head]
    adjacent = [n for n in before if candidates[n].core[1] <= opener <= candidates[n].end + 1]
    return next(iter(alike[-1:] or adjacent or parties[-1:]), None)


def _is_aside(parse: Parse, candidate: Candidate) -> bool:
    words = [word for word in parse.lower[max(candidate.start - 6, 0) : candidate.start] if word not in ARTICLES]
    if words[-2:] in (["behalf", "of"], ["representación", "de"], ["nombre", "de"]):
        return False
    return not _ASIDES.isdisjoint(words[-1:]) or not _AGENTS.isdisjoint(words)
