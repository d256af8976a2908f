"""Links the summaries of documents to the best record of any knowledge base in use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from samewho.core.summary import Context, Link, Summary
from samewho.knowledge.gazetteer import open_gazetteer
from samewho.knowledge.identity import Identity
from samewho.knowledge.index import Index
from samewho.knowledge.matching import KnowledgeBase, Matcher, Text, query_names
from samewho.knowledge.own_lists import MOST_FILED, OwnList
from samewho.knowledge.places import Places
from samewho.knowledge.ranking import LinkCandidate, Weights, fitted_weights, rank
from samewho.knowledge.record import ANY_LANGUAGE, Record, id_scheme, unique

# The paper's θ, and its own choice. A confidence is a probability, and never quite 1, so θ = 1 means no knowledge base.
THETA = 0.65
_SUREST = 0.999
_MOST_LABELS = 8
DEFAULT, NONE, WIKIDATA = "default", "none", "wikidata"


@dataclass(frozen=True, slots=True)
class Ranking:
    """A summary's candidates, the best first: in each of the user's knowledge bases, and in the gazetteer."""

    records: list[list[LinkCandidate]]
    places: list[LinkCandidate]


class Knowledge:
    """The user's knowledge bases, in order of precedence, and after them the gazetteer."""

    def __init__(
        self, sources: Sequence[KnowledgeBase], gazetteer: Index | None, weights: Mapping[str, Weights] | None = None
    ) -> None:
        self.sources, self._gazetteer = list(sources), gazetteer
        self.weights = weights or fitted_weights()
        self._matchers = [Matcher(source) for source in sources]
        self.places = Places(gazetteer, self.weights) if gazetteer else None
        self.identity = Identity(self.places)

    @cached_property
    def _own_lists(self) -> dict[Matcher, OwnList]:
        lists = ((matcher, matcher.source) for matcher in self._matchers if matcher.source.curated)
        return {m: OwnList(s.every() if s.size <= MOST_FILED else ()) for m, s in lists if isinstance(s, Index)}

    def link(self, contexts: Sequence[Context]) -> list[list[Link | None]]:
        """For each summary of each document, its best match, however unsure, or None if nothing bears its name."""
        return [[self._choose(ranking) for ranking in rankings] for rankings in self.rank(contexts)]

    def rank(self, contexts: Sequence[Context]) -> list[list[Ranking]]:
        for matcher in self._matchers:
            summaries = (summary for context in contexts for summary in context.summaries)
            if matcher.source.prepare((name, each.lang) for each in summaries for name in query_names(each)):
                matcher.forget()
                self.identity.counterpart.cache_clear()
        return [self._rank_document(context) for context in contexts]

    def _rank_document(self, context: Context) -> list[Ranking]:
        text = Text(context)
        located = self.places.candidates(context) if self.places else [[] for _ in context.summaries]
        return [
            Ranking([self._rank_records(matcher, summary, text, places) for matcher in self._matchers], places)
            for summary, places in zip(context.summaries, located, strict=True)
        ]

    def _rank_records(
        self, matcher: Matcher, summary: Summary, text: Text, places: list[LinkCandidate]
    ) -> list[LinkCandidate]:
        candidates = matcher.candidates(summary, text)
        if places:
            confidences = {each.record.id: each.confidence for each in places}
            a_place = sum(confidences.values())
            for candidate in candidates:
                place = self.identity.place_of(candidate.record)
                own = confidences.get(place or "", 0.0)
                candidate.evidence["the gazetteer agrees"] = own
                candidate.evidence["the gazetteer points elsewhere"] = a_place - own
                candidate.evidence["a place that the gazetteer doubts"] = (place in confidences) * (1 - own)
        rank(candidates, self.weights["records"])
        listed = self._own_lists.get(matcher)
        return listed.prefer(summary, candidates) if listed and summary.names else candidates

    def _choose(self, ranking: Ranking) -> Link | None:
        """The first knowledge base that is confident has its way; failing that, the least doubtful."""
        options = [(number, each[0]) for number, each in enumerate([*ranking.records, ranking.places]) if each]
        if not options:
            return None
        number, best = max(options, key=lambda option: min(option[1].confidence, THETA))
        record, confidence = best.record, best.confidence
        home = self.sources[number] if number < len(self.sources) else None
        if home and (place := self.identity.place_of(record)):
            # One knowledge base may hold a place twice; the gazetteer's counterpart stands for both.
            located = next((each.record for each in ranking.places if each.record.id == place), None)
            counterpart = located and self.identity.counterpart(located, None, home)
            if counterpart and not (counterpart.wikipedia and record.wikipedia):
                record = counterpart
        likeliest = next((each.record.place for each in ranking.places[:1] if each.confidence >= THETA), None)
        country = likeliest.country if likeliest else ""
        for earlier, source in enumerate(self.sources[:number]):
            if counterpart := self.identity.counterpart(record, home, source):
                return _link(counterpart, self._id(counterpart, earlier), confidence, country)
        return _link(record, self._id(record, number), confidence, country)

    def _id(self, record: Record, number: int) -> str:
        """Two lists may both count from 1, and the later one's ids then take its name."""
        if id_scheme(record.id) or not any(source.identified(record.id) for source in self.sources[:number]):
            return record.id
        return f"{self.sources[number].name}:{record.id}"

    def close(self) -> None:
        for source in (*self.sources, self._gazetteer):
            if source:
                source.close()


def _link(record: Record, id: str, confidence: float, country: str) -> Link:
    # The gazetteer's unmarked aliases are of every language, and would only be noise in a summary.
    aliases = (record.aliases[lang] for lang in record.aliases if not (record.place and lang == ANY_LANGUAGE))
    names = [*record.names.values(), *islice((alias for each in aliases for alias in each), _MOST_LABELS)]
    return Link(
        id=id,
        confidence=round(min(confidence, _SUREST), 3),
        name=record.name,
        description=record.description,
        type=record.type,
        gender=record.gender,
        country=country,
        labels=tuple(unique([*record.titles[:_MOST_LABELS], *record.categories[:_MOST_LABELS], *names])),
    )


def _open_source(spec: str) -> KnowledgeBase:
    if spec == WIKIDATA:
        from samewho.knowledge.live import LiveWikidata

        return LiveWikidata()
    return Index(Path(spec))


def check_knowledge(specs: Sequence[str]) -> None:
    """Once for a command, where workers open the knowledge bases many times."""
    open_knowledge([*specs, NONE]).close()
    if WIKIDATA in specs:
        from samewho.knowledge.live import advise_on_contact

        advise_on_contact()


def open_knowledge(specs: Sequence[str] = ()) -> Knowledge:
    """Opens each `--kb` value: an index's path, or "wikidata". The gazetteer comes last, unless "none" is given."""
    sources = [_open_source(spec) for spec in dict.fromkeys(map(str, specs)) if spec not in (DEFAULT, NONE)]
    return Knowledge(sources, None if NONE in specs else open_gazetteer())
