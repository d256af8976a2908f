"""Which place of the gazetteer a name stands for: first by the name alone, then by the document's other places."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from samewho.core import Lang
from samewho.core.summary import Context, Summary
from samewho.knowledge.index import Index
from samewho.knowledge.ranking import LinkCandidate, LinkEvidence, Weights, rank
from samewho.knowledge.record import ANY_LANGUAGE, Place, PlaceKind, Record, name_key
from samewho.lexicon.demonyms import is_demonym
from samewho.lexicon.grammar import words
from samewho.lexicon.name_frequencies import given_name_share, shares, surname_share
from samewho.lexicon.name_words import fold
from samewho.lexicon.stories import topic
from samewho.lexicon.terms import terms

_KIND_WORDS: dict[PlaceKind, str] = {
    "continent": "continent continente subcontinent",
    "country": "country nation republic kingdom sovereign país nación república reino",
    "region": "state province region community territory estado provincia región comunidad",
    "county": "county parish condado",
    "city": "city town village capital suburb municipality commune comune borough settlement metropolis port seat "
    "township neighborhood ciudad pueblo localidad municipio villa",
}
_KINDS = {term: kind for kind, listed in _KIND_WORDS.items() for term in terms(listed)}
_WITH_KIND = re.compile(
    r"(?:the |la |el )?(city|town|village|state|province|republic|kingdom|ciudad|estado|rep[uú]blica) (?:of|del?) (.+)",
    re.IGNORECASE,
)
_KIND_LAST = re.compile(r"(.+) (state|province|city)")
_ARTICLE = re.compile(r"(?:el|la|los|las) (?=[A-ZÁÉÍÓÚ])")
_LANGUAGES = words("""
    english spanish french german italian portuguese russian chinese japanese korean dutch greek polish turkish swedish
    danish norwegian finnish czech hungarian romanian ukrainian welsh irish catalan basque galician thai vietnamese
    ingles espanol frances aleman italiano portugues ruso chino japones coreano griego gallego
""")
# Two towns are near when they lie in the same or in adjoining squares of this many degrees.
_SQUARE = 0.6
_AROUND = tuple(1000 * north + east for north in (-1, 0, 1) for east in (-1, 0, 1))
_INSIDE = "lies in the place after the comma"
_LESSER = "smaller than another town of its name"
_TEAM = "a larger place in a story of sport"
_PLAIN = "a small town named by ordinary words"
_SMALL_TOWN = 100_000
_MAJOR_CITY = 400_000
# Most town names recur all over the United States, so that lying in that country tells little.
_VAST = "US"


def kinds_named(phrases: Iterable[str]) -> set[PlaceKind]:
    """The kind of place that each phrase names first: "capital of the state" is a city."""
    found = (next((_KINDS[term] for term in terms(phrase) if term in _KINDS), None) for phrase in phrases)
    return {kind for kind in found if kind}


def _place(record: Record) -> Place:
    assert record.place
    return record.place


def _is_short(name: str) -> bool:
    return name.endswith(".") or (name.isupper() and len(name_key(name)) <= 4)


def _how_named(record: Record, name: str, lang: Lang) -> str:
    """How a record bears a name that has the right key; empty if it does not, as "Us" is not "US"."""
    key, how = name_key(name), ""
    major, bare = _place(record).renowned, re.sub("(?i)^the ", "", name)
    if " " in bare and record.name.isalpha() and key == name_key(record.name):
        return ""  # Keys have no spaces, but Flo Rida is not Florida, nor Casa Blanca Casablanca.
    for its_lang in record.names:
        for spelling in (record.names[its_lang], *record.aliases.get(its_lang, ())):
            if name_key(spelling) != key or (spelling.isalpha() and not spelling.isupper() and " " in bare):
                continue
            if spelling == f"{name}.":  # The end of a sentence took its dot.
                return "abbreviation"
            if _is_short(spelling) and len(key) > 2 and not spelling.isupper():
                return "abbreviation" if "." in name else "code"
            if _is_short(spelling) and not (name.isupper() or "." in name):
                continue
            if _is_short(spelling) and _place(record).kind != "country":
                return "abbreviation" if "." in name or len(key) > 2 else "code"
            if its_lang == lang or lang not in record.names:
                return "name"
            how = "foreign name"
    if not how and any(name_key(word) == key for forms in record.demonyms.values() for word in forms):
        return "demonym"
    if not how and any(name_key(alias) == key for alias in record.aliases.get(ANY_LANGUAGE, ())):
        # Spanish has its own name for many a major city, and GeoNames does not say which it is.
        if major and lang == "es":
            return "exonym"
        # Some are mere translations, as White House is of Casablanca.
        return "" if _is_ordinary(fold(name)) else "other name of a major city" if major else "other name"
    return how


def _rarity(share: float, floor: float) -> float:
    return math.log10(share / floor) if share > floor else 0.0


def _is_ordinary(name: str) -> bool:
    return all(word in shares("ordinary") for word in name.split())


def _name_evidence(record: Record, how: str, name: str, lang: Lang, rivals: Sequence[Record]) -> LinkEvidence:
    place, word = _place(record), fold(name)
    town = place.kind == "city"
    size = math.log10(max(record.popularity, 1000) / _SMALL_TOWN)
    largest = max([record.popularity, 1, *(each.popularity for each in rivals if _place(each).kind == "city")])
    own_city = place.kind == "region" and any(
        each is not record and _place(each).region == place.region and each.popularity > _MAJOR_CITY for each in rivals
    )
    return {
        f"a {place.kind}": 1,
        f"its {how}": how != "name",
        "population of a city": size * town,
        "population of a country or region": size * (place.kind in ("country", "region")),
        "a capital": place.capital,
        _LESSER: town * math.log10(largest / max(record.popularity, 1)),
        "the one renowned town of its name": place.renowned and sum(_place(each).renowned for each in rivals) == 1,
        "names in other languages": math.log10(max(place.exonyms, 10) / 10),
        "a region called as its city": own_city,
        "a region called as a capital": place.kind == "region" and any(_place(each).capital for each in rivals),
        "a country whose name a region or town has": place.kind == "country" and len(rivals) > 1,
        "a town that speaks the document's language": town and place.lang == lang,
        "a town with a name of several words": town and " " in name,
        "a town named by an ordinary word": town * _rarity(shares("ordinary").get(word, 0.0), 1e-6),
        _PLAIN: town and size < 0 and " " in name and _is_ordinary(word),
        "a town named by a person's name": town * _rarity(surname_share(word) + given_name_share(word), 1e-5),
    }


class Places:
    def __init__(self, index: Index, weights: Mapping[str, Weights]) -> None:
        self._index, self._weights = index, weights
        self.bearers = lru_cache(maxsize=1 << 13)(self._bearers)

    def _bearers(self, name: str, lang: Lang) -> tuple[tuple[Record, LinkEvidence], ...]:
        """The places that bear a name, which may say what kind it is ("state of Georgia") or where ("Paris, Texas")."""
        named = [(each, how) for each in self._index.named(name, lang) if (how := _how_named(each, name, lang))]
        if any(how == "name" and _place(each).kind != "city" for each, how in named):
            named = [(each, how) for each, how in named if how not in ("foreign name", "exonym")]
        if named:
            rivals = [each for each, _ in named]
            return tuple(
                (each, _name_evidence(each, "name" if how in ("foreign name", "exonym") else how, name, lang, rivals))
                for each, how in named
            )
        if "," in name:
            head, _, outer = name.partition(",")
            areas = self.areas(outer.partition(",")[0].strip(), lang)
            inside = (bearer for bearer in self.bearers(head, lang) if _lies_in(bearer[0], areas))
            return tuple((each, evidence | {_INSIDE: 1}) for each, evidence in inside)
        if found := _WITH_KIND.fullmatch(name) or _KIND_LAST.fullmatch(name):
            word, rest = found.groups() if found.re is _WITH_KIND else found.groups()[::-1]
            kinds = kinds_named([word])
            of_kind = (bearer for bearer in self.bearers(rest, lang) if _place(bearer[0]).kind in kinds)
            return tuple((each, evidence | {"is of the kind described": 1}) for each, evidence in of_kind)
        return self.bearers(name[found.end() :], lang) if (found := _ARTICLE.match(name)) else ()

    def areas(self, name: str, lang: Lang) -> set[str]:
        """The countries and regions that a name may stand for. A county, or "D.C.", stands for its region."""
        places = [(_place(each), named) for each, named in self.bearers(name, lang)]
        large = (
            each for each, named in places if each.kind != "city" or named.keys() & {"its abbreviation", "its code"}
        )
        return {each.region or each.country for each in large} - {""}

    def by_name(self, summary: Summary) -> list[LinkCandidate]:
        if summary.team or not summary.names:
            return []
        bearers, fullest = self.bearers(summary.name, summary.lang), True
        if not bearers and summary.type == "LOC":
            others = (self.bearers(name, summary.lang) for name in summary.names if not is_demonym(name, summary.lang))
            bearers, fullest = next(filter(None, others), ()), False
        if not bearers:
            return []
        word = fold(summary.name)
        personal = _rarity(surname_share(word) + given_name_share(word), 1e-5) if summary.type == "PER" else 0.0
        areas = self.areas(summary.within, summary.lang) if summary.within else set()
        # A list ("London, Ohio and Texas") looks like an address, so the comma counts most if some bearer agrees.
        any_inside = any(_lies_in(each, areas) for each, _ in bearers)
        kinds = kinds_named(summary.descriptions) if summary.descriptions else set()
        candidates = []
        for record, named in bearers:
            kind, evidence = _place(record).kind, dict(named)
            if summary.type != "LOC" and "its demonym" not in named and not summary.adjective:
                evidence[f"a {'town' if kind == 'city' else 'larger place'} tagged {summary.type}"] = 1
                evidence["tagged PER, with a person's name"] = personal
                evidence["called he or she"] = summary.type == "PER" and summary.gender is not None
            if "its demonym" in named and not summary.adjective and word in _LANGUAGES:
                evidence["may be the language"] = 1
            if not fullest:
                evidence["bears only a shorter name"] = 1
            if _lies_in(record, areas):
                evidence[_INSIDE] = 1
            elif any_inside or (areas and kind == "city"):
                evidence["lies outside the place after the comma"] = 1
            if kinds:
                evidence["is of the kind described" if kind in kinds else "is not of the kind described"] = 1
            candidates.append(LinkCandidate(record, evidence))
        rank(candidates, self._weights["name"])
        return candidates

    def candidates(self, context: Context) -> list[list[LinkCandidate]]:
        """For each summary, the places that it may be, the best first."""
        found = [self.by_name(summary) for summary in context.summaries]
        if any(found):
            story = _Story(context, found)
            for number, candidates in enumerate(found):
                for candidate in candidates:
                    candidate.evidence |= story.evidence(number, candidate, len(candidates) > 1)
                if candidates and _TEAM in candidates[0].evidence:
                    # A story of sport makes Wales a team, and no likelier to be the village of that name.
                    team = candidates[0].evidence[_TEAM]
                    for candidate in candidates[1:]:
                        candidate.evidence |= {_TEAM: team, "a town in a story of sport": 0.0}
                rank(candidates, self._weights["places"])
        return found


def _lies_in(record: Record, areas: set[str]) -> bool:
    place = _place(record)
    return (place.country in areas and place.kind != "country") or (place.region in areas and place.kind != "region")


def _square(place: Place) -> int:
    return 1000 * int(place.latitude // _SQUARE) + int(place.longitude // _SQUARE)


class _Votes:
    """How strongly each summary points to each area. A summary's own vote never counts for it."""

    def __init__(self) -> None:
        self._own: dict[tuple[str | int, int], float] = {}
        self._total: dict[str | int, float] = {}

    def add(self, area: str | int, voter: int, weight: float) -> None:
        before = self._own.get((area, voter), 0.0)
        if weight > before:
            self._own[area, voter] = weight
            self._total[area] = self._total.get(area, 0.0) + weight - before

    def of_others(self, area: str | int, voter: int) -> float:
        total = self._total.get(area)
        return max(0.0, total - self._own.get((area, voter), 0.0)) if total else 0.0


class _Story:
    """Where a document's places lie, as far as their names tell, and what kind of story it is."""

    def __init__(self, context: Context, found: list[list[LinkCandidate]]) -> None:
        self._named, self._holds, self._near, self._small = _Votes(), _Votes(), _Votes(), _Votes()
        self._countries: dict[int, float] = defaultdict(float)
        for voter, candidates in enumerate(found):
            for candidate in candidates:
                self._vote(voter, candidate.record, candidate.confidence)
        self._abroad = sum(self._countries.values())
        self._sport, self._local = topic(context.sentences)

    def _vote(self, voter: int, record: Record, confidence: float) -> None:
        place = _place(record)
        # The root lets two unlikely readings that agree, such as two small towns side by side, lift each other.
        hope = math.sqrt(confidence)
        if place.kind in ("country", "region"):
            self._named.add(place.region or place.country, voter, confidence)
        if place.kind in ("region", "county", "city"):
            self._holds.add(place.country, voter, confidence)
        if place.kind in ("county", "city"):
            self._holds.add(place.region, voter, hope)
            if record.popularity < _SMALL_TOWN:
                self._small.add("anywhere", voter, confidence)
        if place.kind == "city":
            square = _square(place)
            for step in _AROUND:
                self._near.add(square + step, voter, hope)
        elif place.kind in ("country", "continent") and place.country != _VAST:
            self._countries[voter] += confidence

    def evidence(self, voter: int, candidate: LinkCandidate, rivalled: bool) -> LinkEvidence:
        record, place = candidate.record, _place(candidate.record)
        if place.kind == "continent":
            return {}
        abroad = math.log1p(max(0.0, self._abroad - self._countries.get(voter, 0.0)))
        if place.kind in ("country", "region"):
            held = math.log1p(self._holds.of_others(place.region or place.country, voter))
            team = self._sport * ("its demonym" not in candidate.evidence)
            if place.kind == "country":
                return {
                    _TEAM: team,
                    "holds other places of the document": held,
                    "a country among countries": abroad,
                    "a country alone in a local story": self._local * (not held and not abroad and rivalled),
                }
            return {
                "holds other places of the document": held,
                _TEAM: team,
                "a region of the document's country": math.log1p(self._holds.of_others(place.country, voter)),
            }
        region = min(1.0, self._named.of_others(place.region, voter))
        country = min(1.0, self._named.of_others(place.country, voter))
        same_region = self._holds.of_others(place.region, voter)
        same_country = self._holds.of_others(place.country, voter)
        near = self._near.of_others(_square(place), voter) if place.kind == "city" else 0.0
        unsupported = 1 - min(1.0, region + near + self._local + candidate.evidence.get(_INSIDE, 0))
        alone = 1 - min(1.0, region + country + near + (same_country if place.country != _VAST else same_region))
        return {
            "its region is named": region,
            "its country is named": country,
            "other places are in its region": math.log1p(same_region),
            "other places are in its country": math.log1p(same_country) * (place.country != _VAST),
            "other places are in other regions of its country": math.log1p(max(0.0, same_country - same_region))
            * (place.country == _VAST),
            "other towns are near": math.log1p(near),
            "a lesser town that nothing points to": unsupported * candidate.evidence[_LESSER],
            "ordinary words that nothing points to": unsupported * candidate.evidence[_PLAIN],
            "alone in a story of small places": alone * math.log1p(self._small.of_others("anywhere", voter)),
            "alone in a local story": alone * self._local,
            "a major city among countries": abroad * place.renowned,
            "a small town among countries": abroad * (record.popularity < _SMALL_TOWN),
            "a town in a story of sport": self._sport,
        }
