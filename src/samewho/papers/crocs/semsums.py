"""Semantic summaries (section 4): the sentences and the knowledge base's labels that stand for a mention group."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from samewho.core.crocs import Scope
from samewho.core.summary import Member, Statistics, Summary
from samewho.core.text import EntityType
from samewho.lexicon.terms import terms

Phrase = tuple[str, ...]


class Semsum(NamedTuple):
    """`text` holds the terms of each sentence and of each label. `keyphrases` counts names, titles and labels."""

    text: list[Sequence[str]]
    keyphrases: Counter[Phrase]


def clustered_type(summary: Summary) -> EntityType | None:
    """The paper clusters these three types, each by itself, and ignores every other chain."""
    return summary.type if summary.type in ("PER", "ORG", "LOC") and not summary.disputed else None


def accepted(confidence: float, theta: float | None) -> bool:
    """θ = 0 accepts every chain, even one without a match, θ = 1 accepts none, and None each that has a match."""
    return confidence > 0 if theta is None else theta <= confidence and theta < 1


def semsum(member: Member, scope: Scope, theta: float | None) -> Semsum:
    summary = member.summary
    own = set(summary.sentences)
    sentences, labels = set(own), list[str]()
    if scope != "sentences" and summary.link and accepted(summary.link.confidence, theta):
        labels += summary.link.features
    others = [other for other in member.neighbours if other.name != summary.name or set(other.sentences) != own]
    if scope == "extended":
        for other in others:
            if accepted(other.confidence, theta) and not own.isdisjoint(other.sentences):
                sentences.update(other.sentences)
                labels += other.labels
    names = [other.name for other in others for sentence in other.sentences if sentence in sentences]
    names += Counter(summary.names).elements()
    phrases = (tuple(terms(phrase)) for phrase in (*names, *summary.descriptions, summary.within, *labels))
    text = [member.sentences[number].split() for number in sorted(sentences)]
    return Semsum([*text, *map(terms, labels)], Counter(filter(None, phrases)))


def with_labels(statistics: Statistics, semsums: Sequence[Semsum], documents: Sequence[str]) -> Statistics:
    """The corpus's counts know nothing of labels, so a word that every city's labels hold would pass for a rare one."""
    held: dict[str, set[str]] = defaultdict(set)
    for document, each in zip(documents, semsums, strict=True):
        held[document].update(chain.from_iterable(each.text))
    counts = Counter(chain.from_iterable(held.values()))
    used = chain(counts, *(phrase for each in semsums for phrase in each.keyphrases))
    return Statistics(statistics.documents, {t: max(counts[t], statistics.frequencies.get(t, 1)) for t in used})
