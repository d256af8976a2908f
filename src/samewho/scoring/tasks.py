"""Scores for what lies beyond one document's chains: names, entities across documents, and namesakes."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from samewho.core import LANGUAGES, InputError
from samewho.core.labelled import Labelled, LabelledMention
from samewho.core.labels import typed
from samewho.lexicon.demonyms import is_demonym
from samewho.scoring.metrics import Score
from samewho.scoring.pairing import pair_documents

Name = tuple[int, int, str]
# Each person's documents.
People = Sequence[Collection[str]]

# Corpora disagree on whether these are part of a name.
_TRIMMED = re.compile(r"(?:(?:the|el|la|los|las)\s)?(.*?)(?:\.|['’]s?)?", re.IGNORECASE | re.DOTALL)
# For those that our table lacks. A few places end so too, which flatters every system by about 0.1.
_DEMONYM_ENDINGS = ("an", "ans", "ese", "ish", "li", "lis", "ni", "nis", "qi", "qis")


def paired(keys: Iterable[Labelled], responses: Iterable[Labelled]) -> list[tuple[Labelled, Labelled]]:
    """A document that the response lacks has no mentions."""
    pairs = [(key, response) for key, response in pair_documents(keys, responses) if key]
    if not any(response for _, response in pairs):
        raise InputError("No document of the response has the id or the text of one of the key. Check both files.")
    for key in (key for key, response in pairs if response and response.text != key.text):
        raise InputError(
            f"The two texts of {key.id!r} differ, and this task compares offsets. Resolve the key's texts."
        )
    return [(key, response or Labelled(id=key.id, text=key.text)) for key, response in pairs]


def _names(document: Labelled) -> set[Name]:
    """Of people, organisations and places. A mention that gives no `kind` is taken for a name."""
    found = set()
    for mention in document.mentions:
        span = mention.name_span or ("kind" not in mention.attributes and (mention.start, mention.end))
        if span and (type := typed(mention.attributes.get("type"))[0]) and type != "MISC":
            trimmed = _TRIMMED.fullmatch(document.text, *span)
            assert trimmed is not None
            found.add((*trimmed.span(1), str(type)))
    return found


def _outermost(names: set[Name]) -> Iterator[Name]:
    last = (0, 0)
    for name in sorted(names, key=lambda name: (name[0], -name[1])):
        if name[1] > last[1] or name[:2] == last:
            last = name[:2]
            yield name


def _may_be_a_demonym(word: str) -> bool:
    return word.endswith(_DEMONYM_ENDINGS) or any(is_demonym(word, lang) for lang in LANGUAGES)


def score_names(pairs: Iterable[tuple[Labelled, Labelled]]) -> Score:
    """Right in edges and type. Keys differ on demonyms and on nested names, so the response's extra ones are free."""
    right = wanted = found = 0
    for key, response in pairs:
        ours, theirs = _names(key), set(_outermost(_names(response)))
        words = {name: key.text[name[0] : name[1]] for name in theirs - ours if name[2] == "LOC"}
        theirs -= {name for name, word in words.items() if _may_be_a_demonym(word)}
        right, wanted, found = right + len(ours & theirs), wanted + len(ours), found + len(theirs)
    if not wanted:
        raise InputError('The key has no name. Give mentions with a "type" of PER, ORG or LOC, as JSON Lines.')
    return Score.of(right, found, right, wanted)


def answers(wanted: Iterable[LabelledMention], response: Labelled) -> Iterator[Hashable]:
    """For each, the entity or else the chain of the response's mention that is most like it. A missed one is alone."""
    written = sorted((m for m in response.mentions if not m.zero), key=lambda m: m.start)
    longest = max((m.end - m.start for m in written), default=0)
    for key in wanted:
        low, high = (bisect_left(written, at, key=lambda m: m.start) for at in (key.start - longest, key.end))
        shares = [
            ((min(m.end, key.end) - max(m.start, key.start)) / (max(m.end, key.end) - min(m.start, key.start)), m)
            for m in written[low:high]
        ]
        share, best = max(shares, key=lambda each: each[0], default=(0, key))
        yield (
            (best.attributes.get("entity") or (response.id, best.chain))
            if share > 0
            else (response.id, key.start, key.end)
        )


def b_cubed_of_labels(key: Sequence[Hashable], response: Sequence[Hashable]) -> Score:
    cells, sizes = Counter(zip(key, response, strict=True)), (Counter(key), Counter(response))
    recalled, precise = (sum(n * n / sizes[side][cell[side]] for cell, n in cells.items()) for side in (0, 1))
    return Score.of(precise, len(key), recalled, len(key))


def score_entities(pairs: Iterable[tuple[Labelled, Labelled]]) -> Score:
    """B³ over the key's mentions that have an `entity`, across all the documents."""
    ours: list[Hashable] = []
    theirs: list[Hashable] = []
    for key, response in pairs:
        labelled = [mention for mention in key.mentions if "entity" in mention.attributes]
        ours += (mention.attributes["entity"] for mention in labelled)
        theirs += answers(labelled, response)
    if not ours:
        raise InputError('No mention of the key has an "entity". Give those of one entity the same in every document.')
    return b_cubed_of_labels(ours, theirs)


def _extended_b_cubed(key: People, response: People) -> Score:
    """Amigó et al. (2009), where a document can be about several people. One that the response lacks is alone."""
    documents = sorted({id for person in key for id in person})
    found = {id for person in response for id in person}
    sides = key, [*(set(person).intersection(documents) for person in response), *([id] for id in {*documents} - found)]
    # For each two documents, the people that they share on each side.
    ours, theirs = (Counter((a, b) for person in side for a in set(person) for b in set(person)) for side in sides)

    def mean(own: Counter[tuple[str, str]], other: Counter[tuple[str, str]]) -> float:
        shares: dict[str, list[float]] = {id: [] for id in documents}
        for pair, count in own.items():
            shares[pair[0]].append(min(count, other[pair]) / count)
        return fmean(map(fmean, shares.values()))

    return Score.of(mean(theirs, ours), 1, mean(ours, theirs), 1)


def score_namesakes(keys: Mapping[str, People], responses: Mapping[str, People]) -> Score:
    """The mean over the key's names."""
    keys = {name: people for name, people in keys.items() if any(people)}
    if keys.keys().isdisjoint(responses):
        raise InputError(
            "The response has no name of the key. Join the outputs of `samewho namesakes --json` for them."
        )
    return Score.mean([_extended_b_cubed(people, responses.get(name, ())) for name, people in keys.items()])
