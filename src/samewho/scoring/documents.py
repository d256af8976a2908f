"""Scores labelled documents against a key, and says what a reader of the figures should know."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from samewho.core.errors import InputError
from samewho.core.labelled import Labelled, LabelledMention
from samewho.scoring.matching import identity, match_mentions
from samewho.scoring.metrics import Overlaps, blanc, overlaps, score_overlaps
from samewho.scoring.pairing import pair_documents
from samewho.scoring.positions import Position, place_mentions
from samewho.scoring.protocol import MentionMatch, Protocol, Zeros
from samewho.scoring.replicancia import NameCounts, replicancia
from samewho.scoring.report import ScoreReport

_WARNINGS = {
    "missing": "{count} of the key's documents, such as {example!r}, are not in the response, and count as missed.",
    "extra": "{count} of the response's documents, such as {example!r}, are not in the key, and are left out.",
    "twice": "The key uses an id again for {count} documents, such as {example!r}. They are paired in order.",
    "words": "The words differ in {count} documents, such as {example!r}. Mentions are compared by token position.",
    "text": "The texts differ a little in {count} documents, such as {example!r}. They are aligned by character.",
    "repeats": "Mentions are repeated in {count} documents, such as {example!r}. Each counts once, in its first chain.",
}
# Corpora that leave singletons out still hold a few (WikiCoref: 6% of chains); those that mark them have over 50%.
_FEW_SINGLETONS = 0.1
_MANY_SINGLETONS = 0.3

_Chains = list[list[int]]


def score_documents(keys: Iterable[Labelled], responses: Iterable[Labelled], protocol: Protocol) -> ScoreReport:
    comparison = _Comparison(protocol)
    table = overlaps(comparison.chains(keys, responses))
    if protocol.names and not comparison.key_has_names:
        raise InputError(
            "--names finds no proper name among the key's mentions. "
            'Use a CoNLL-U key with PROPN tags, or JSON Lines with "kind": "name".'
        )
    warnings = [_WARNINGS[kind].format(count=len(ids), example=ids[0]) for kind, ids in comparison.oddities.items()]
    if _only_response_has_singletons(table):
        warnings.append("The response has many singletons and the key few or none. You may want --no-singletons.")
    scores = score_overlaps(table)
    if comparison.key_is_corefud if protocol.corefud_blanc is None else protocol.corefud_blanc:
        scores["blanc"] = blanc(table, corefud=True)
    return ScoreReport(
        protocol=protocol,
        scores=scores,
        names=comparison.names if protocol.names else None,
        documents=comparison.ids.total(),
        key_mentions=int(table.key.sizes.sum()),
        response_mentions=int(table.response.sizes.sum()),
        warnings=tuple(warnings),
    )


def _only_response_has_singletons(table: Overlaps) -> bool:
    key, response = ((side.sizes == 1).sum() / max(len(side.sizes), 1) for side in (table.key, table.response))
    return bool(key < _FEW_SINGLETONS and response > _MANY_SINGLETONS)


@dataclass
class _Scored:
    """The mentions of one side that count. Chains hold positions in `places`, and `names` is by position too."""

    places: list[Position] = field(default_factory=list)
    chains: _Chains = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    repeats: bool = False

    def add_chain(self, mentions: Iterable[tuple[LabelledMention, Position]], text: str) -> None:
        first = len(self.places)
        for mention, place in mentions:
            if mention.name_span:
                self.names[len(self.places)] = " ".join(text[slice(*mention.name_span)].split())
            self.places.append(place)
        self.chains.append(list(range(first, len(self.places))))


@dataclass
class _Comparison:
    protocol: Protocol
    key_is_corefud: bool = False
    key_has_names: bool = False
    names: NameCounts = field(default_factory=NameCounts)
    ids: Counter[str] = field(default_factory=Counter)
    # For each kind of warning, the documents that it is about.
    oddities: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def chains(self, keys: Iterable[Labelled], responses: Iterable[Labelled]) -> Iterator[tuple[_Chains, _Chains]]:
        for key, response in pair_documents(keys, responses):
            if key:
                self.ids[key.id] += 1
                self.key_is_corefud |= key.is_corefud
                self._note("twice", key, self.ids[key.id] > 1)
                self._note("missing", key, response is None)
                yield self._compare(key, response or Labelled(id=key.id, text=key.text, words=key.words))
            elif response:
                self._note("extra", response, True)
        missing, extra = self.oddities.get("missing", []), self.oddities.get("extra")
        if not self.ids:
            raise InputError("The key holds no document. Give the file or folder with the right chains first.")
        if len(missing) == self.ids.total():
            found = f"the response has {extra[0]!r}" if extra else "the response is empty"
            raise InputError(
                f"No document of the response has the id or the text of one of the key: the key has {missing[0]!r}, "
                f"and {found}. Run the system on the key's documents, under their ids."
            )

    def _note(self, kind: str, document: Labelled, applies: bool) -> None:
        if applies:
            self.oddities[kind].append(document.id)

    def _compare(self, key: Labelled, response: Labelled) -> tuple[_Chains, _Chains]:
        """Both sides' chains, in which a mention of the response has the number of the key's that it matches."""
        match = self.protocol.match
        if match is not MentionMatch.EXACT and any(mention.head is None for mention in key.mentions):
            raise InputError(
                f"--match {match} needs the heads of the key's mentions, and document {key.id!r} does not give them. "
                "Use --match exact, or a CoNLL-U key with trees or a head field."
            )
        placed = place_mentions(key, response, with_heads=match is MentionMatch.HEAD)
        self._note("words" if placed.by_word else "text", key, not placed.same_text)
        ours, theirs = self._scored(key, placed.key), self._scored(response, placed.response)
        self._note("repeats", key, ours.repeats or theirs.repeats)
        # An empty node's position means nothing in another tokenisation.
        by_governor = self.protocol.zeros is Zeros.DEPENDENT or not placed.by_word
        matched = match_mentions(ours.places, theirs.places, match, zeros_by_governor=by_governor)
        numbers = [matched.get(n, -1 - n) for n in range(len(theirs.places))]
        response_chains = [[numbers[n] for n in chain] for chain in theirs.chains]
        if self.protocol.names:
            # Of a mention that both sides have, the key says whether it is a name, and which.
            forms = {numbers[n]: name for n, name in theirs.names.items() if n not in matched} | ours.names
            self.key_has_names |= bool(ours.names)
            self.names += replicancia(_names_in(ours.chains, forms), _names_in(response_chains, forms), forms)
        return ours.chains, response_chains

    def _scored(self, document: Labelled, places: Sequence[Position]) -> _Scored:
        by_chain = defaultdict(list)
        for mention, place in zip(document.mentions, places, strict=True):
            if not (place.is_zero and self.protocol.zeros is Zeros.NONE):
                by_chain[mention.chain].append((identity(place, self.protocol.match), (mention, place)))
        seen: set[Hashable] = set()
        scored = _Scored()
        for chain in by_chain.values():
            fresh = {same: found for same, found in chain if same not in seen}
            scored.repeats |= len(fresh) < len(chain)
            if len(fresh) > (0 if self.protocol.singletons else 1):
                seen.update(fresh)
                scored.add_chain(fresh.values(), document.text)
        return scored


def _names_in(chains: _Chains, forms: Container[int]) -> _Chains:
    return [[n for n in chain if n in forms] for chain in chains]
