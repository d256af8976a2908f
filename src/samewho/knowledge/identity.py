"""When two knowledge bases know one thing. No document has a say in it, so that one id wins everywhere."""

import re
from functools import lru_cache

from samewho.core.summary import Context, Summary
from samewho.knowledge.matching import KnowledgeBase, keyphrases, term_weight
from samewho.knowledge.places import Places, kinds_named
from samewho.knowledge.record import Record, name_key
from samewho.names import ambiguity

_CAPITALISED = re.compile(r"[A-ZÀ-Þ][\w.'-]+(?: (?:of |de |and )?[A-ZÀ-Þ][\w.'-]+)*")
_QUALIFIED = re.compile(r"([^,(]+)(?:, | \()([^,()]+)")
# Log10 of the bearers of a name below which two records that share it are taken to be one: about thirty.
_RARE_NAME = 1.5
# The weight of shared keyphrase terms that shows two namesakes to be one: more than any single common word has.
_SHARED_WORDS = 1.0


def _summary(name: str, within: str = "", descriptions: tuple[str, ...] = ()) -> Summary:
    return Summary(
        document="", start=0, lang="en", chains=(), name=name, names={name: 1}, type="LOC", within=within,
        descriptions=descriptions,
    )  # fmt: skip


class Identity:
    def __init__(self, places: Places | None) -> None:
        self._places = places
        self.place_of = lru_cache(maxsize=1 << 14)(self._place_of)
        self.counterpart = lru_cache(maxsize=1 << 14)(self._counterpart)

    def _place_of(self, record: Record) -> str | None:
        """The gazetteer's id for a record, found by linking the record as if it were a small document."""
        if self._places is None or record.type not in ("LOC", None):
            return None
        about = [text for text in (record.description, *record.categories) if text]
        kinds = kinds_named(about)
        # A river or a stadium may bear a town's name, but hardly a country's.
        other_kind = bool(about) and not kinds and bool(record.categories or record.type is None)
        if other_kind and record.type is None:
            return None
        name, within = record.name, ""
        for spelling in (record.wikipedia, *record.spellings()):
            if (found := _QUALIFIED.match(spelling)) and name_key(found[1]) == name_key(name):
                within = found[2]
                break
        if not self._places.bearers(name, "en"):
            name = record.wikipedia or name
        others = dict.fromkeys(other for text in about for other in _CAPITALISED.findall(text) if other != name)
        context = Context([], [_summary(name, within, tuple(about)), *map(_summary, others)])
        candidates = self._places.candidates(context)[0]
        if stated := [key for key in record.identifiers() if key.startswith("geonames:")]:
            candidates = [each for each in candidates if each.record.id in stated] or candidates
        for candidate in candidates:
            place, evidence = candidate.record.place, candidate.evidence
            if candidate.record.id in stated:
                return candidate.record.id
            # "Sovereign state" and "constituent country" blur the line between a country and a region.
            large = place and place.kind in ("country", "region") and kinds & {"country", "region"}
            if place and (large or place.kind in kinds or (not kinds and (place.kind == "country" or not other_kind))):
                outside = evidence.get("lies outside the place after the comma") or evidence.get("its demonym")
                return None if outside or (place.kind == "city" and candidate.confidence < 0.3) else candidate.record.id
        return None

    def _counterpart(self, record: Record, home: KnowledgeBase | None, source: KnowledgeBase) -> Record | None:
        """The source's record for a thing of another knowledge base; `home` is None for the gazetteer."""
        for key in record.identifiers():
            if found := source.identified(key):
                return found
        if home is None:
            names = [*record.names.values(), *record.aliases.get("en", ())[:2]]
            bearers = (each for name in names for each in source.named(name, "en"))
            same_place = [each for each in bearers if self.place_of(each) == record.id]
            return max(same_place, key=lambda each: each.popularity, default=None)
        rivals = home.named(record.name, "en")
        best_known = not rivals or rivals[0].id == record.id
        words = {term for phrase in keyphrases(record) for term in phrase}
        for other in source.named(record.name, "en"):
            if _differ(record, other):
                continue
            if place := self.place_of(record):
                if place == self.place_of(other):
                    return other
                continue
            shared = words.intersection(term for phrase in keyphrases(other) for term in phrase)
            if sum(map(term_weight, shared)) >= _SHARED_WORDS:
                return other
            if best_known and (ambiguity(record.name, record.type) < _RARE_NAME or record.type == other.type != "PER"):
                return other
        return None


def _differ(a: Record, b: Record) -> bool:
    """Whether they disagree on type, gender, article or Wikidata id."""
    items = [next((key for key in each.identifiers() if key[0] == "Q"), None) for each in (a, b)]
    pairs = ((a.type, b.type), (a.gender, b.gender), (a.wikipedia, b.wikipedia), items)
    return any(one and other and one != other for one, other in pairs)
