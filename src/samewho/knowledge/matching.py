"""CROCS's enrichment matching (section 4): query by names and descriptions, then re-rank the top k by keyphrases."""

import math
import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Protocol

from samewho.core.summary import Context, Summary
from samewho.knowledge.index import TOP_K
from samewho.knowledge.ranking import LinkCandidate, LinkEvidence
from samewho.knowledge.record import Record, name_key
from samewho.lexicon.demonyms import place_codes
from samewho.lexicon.name_frequencies import shares
from samewho.lexicon.name_words import LEGAL_FORMS, TITLES, fold
from samewho.lexicon.stories import topic
from samewho.lexicon.terms import terms
from samewho.names import ambiguity, compare
from samewho.names.phrases import Positions, partial_match, positions

# A chain of a long document may have dozens of spellings, and a record dozens of aliases.
_MOST_NAMES = 4
_MOST_VARIANTS = 3
_LONGEST_ACRONYM = 5
_QUALIFIER = re.compile(r"[(,] ?([^()]+)\)?$")
_CLAUSES = re.compile(r"[,;()]")
# Log10 of the bearers of a name above which a name alone cannot tell who is meant: about a thousand people.
_COMMON_NAME = 3.0


class KnowledgeBase(Hashable, Protocol):
    """A knowledge base that can be asked: an index, or live Wikidata."""

    name: str
    # Whether it is a list of the user's own choosing, so that every name in it is meant and worth finding.
    curated: bool

    def prepare(self, names: Iterable[tuple[str, str]]) -> bool:
        """Told each name and language of a batch ahead. True if its earlier answers may no longer hold."""

    def named(self, name: str, lang: str) -> list[Record]:
        """The most popular records that bear this name, up to case, accents and punctuation."""

    def search(self, name: str, lang: str, descriptions: Sequence[str] = ()) -> list[Record]:
        """The top results of the phrase query."""

    def identified(self, key: str) -> Record | None: ...

    def fame(self, record: Record) -> float: ...

    def close(self) -> None: ...


@lru_cache(maxsize=1 << 13)
def term_weight(term: str) -> float:
    """Stands in for idf, from 0 to 1. It comes from the lexicon, so that it is the same for a list of ten rows."""
    share = max(shares("ordinary").get(term, 0.0), shares("thing").get(term, 0.0) / 5, 1e-5)
    return max(0.1, -math.log10(share) - 2) / 3


@lru_cache(maxsize=1 << 13)
def keyphrases(record: Record) -> tuple[tuple[str, ...], ...]:
    """What a record says of its subject, less the words of its name, which any namesake's text has too."""
    own = set(terms(record.name))
    qualifier = _QUALIFIER.search(record.wikipedia)
    texts = [*_CLAUSES.split(record.description), *record.titles, *record.categories, qualifier[1] if qualifier else ""]
    phrases = (tuple([term for term in terms(text) if term not in own]) for text in texts if text)
    return tuple(dict.fromkeys(filter(None, phrases)))


@lru_cache(maxsize=1 << 13)
def countries(record: Record) -> set[str]:
    """Those that its title or its description names: "Labour Party (Hong Kong)", "American politician"."""
    words = re.findall(r"\w+", fold(f"{record.wikipedia or record.name} {record.description}").replace(".", ""))
    codes = (place_codes().get(phrase, "") for phrase in (*words, *map(" ".join, pairwise(words))))
    return {code[:2] for code in codes if code[:2].isalpha()}


def keyphrase_similarity(phrases: Iterable[Sequence[str]], text: Positions) -> float:
    """The paper's sum of wgt(p) · S(p|x), damped, since a famous record has many phrases."""
    present = (phrase for phrase in phrases if not text.keys().isdisjoint(phrase))
    return math.log1p(sum(sum(map(term_weight, each)) * partial_match(each, text, term_weight) for each in present))


def bare(name: str, type: str) -> str:
    """A name without a person's titles, or without a legal form. General Motors is no general."""
    words = name.split()
    while type == "PER" and len(words) > 1 and name_key(words[0]) in TITLES:
        del words[0]
    while len(words) > 1 and name_key(words[-1]) in LEGAL_FORMS:
        del words[-1]
    return " ".join(words).rstrip(",")


def query_names(summary: Summary) -> list[str]:
    """The fullest name first. A person's bare surname adds only strangers, so it is left out."""
    if not summary.names:
        return []
    others = sorted(summary.names, key=lambda name: -summary.names[name])
    if summary.type == "PER":
        others = [name for name in others if " " in bare(name, "PER")]
    return list(dict.fromkeys([summary.name, bare(summary.name, summary.type), *others]))[:_MOST_NAMES]


class Text:
    """A document's terms, laid out for keyphrase matching when they are first needed."""

    def __init__(self, context: Context) -> None:
        self._sentences, self._summaries = context.sentences, context.summaries

    @cached_property
    def countries(self) -> set[str]:
        codes = (place_codes().get(fold(each.name).replace(".", ""), "") for each in self._summaries)
        return {code[:2] for code in codes if code[:2].isalpha()}

    @cached_property
    def sport(self) -> float:
        return topic(self._sentences).sport

    @cached_property
    def whole(self) -> Positions:
        return positions(self._sentences)

    def around(self, summary: Summary) -> Positions:
        own = [self._sentences[number] for number in summary.sentences if number < len(self._sentences)]
        return positions([*own, *map(terms, summary.descriptions)])


_ambiguity = lru_cache(maxsize=1 << 13)(ambiguity)


class Matcher:
    def __init__(self, source: KnowledgeBase) -> None:
        self.source = source
        self._bearers = lru_cache(maxsize=1 << 13)(self._find_bearers)
        self._variants = lru_cache(maxsize=1 << 13)(self._find_variants)

    def forget(self) -> None:
        self._bearers.cache_clear()
        self._variants.cache_clear()

    def _find_bearers(self, name: str, lang: str) -> list[tuple[Record, LinkEvidence]]:
        return [(record, self._name_evidence(record, name)) for record in self.source.named(name, lang)]

    def _find_variants(self, name: str, lang: str, type: str) -> list[tuple[Record, LinkEvidence]]:
        """Records whose name holds every word of this one, and is a variant of it: "Barack H. Obama"."""
        words, found = set(terms(name)), []
        for record in self.source.search(name, lang)[:_MOST_VARIANTS]:
            spelling = next((each for each in record.spellings() if words.issubset(terms(each))), None)
            if spelling and (match := compare(name, spelling, record.type or type)).match:
                found.append((record, {"a variant of its name": 1, "likeness of the variant": match.score - 1}))
        return found

    def _query(self, summary: Summary) -> dict[Record, LinkEvidence]:
        if not summary.names:
            described = self.source.search("", summary.lang, summary.descriptions)
            return {record: {"a variant of its name": 1} for record in described}
        found: dict[str, tuple[Record, LinkEvidence]] = {}
        plain = bare(summary.name, summary.type)
        for name in query_names(summary):
            bearers = self._bearers(name, summary.lang)
            if len(bearers) == TOP_K and summary.descriptions:
                # More bear the name than the k most popular, so let the descriptions fetch their own.
                described = self.source.search(name, summary.lang, summary.descriptions)
                bearers = bearers + [(each, named) for each in described if (named := self._name_evidence(each, name))]
            for record, evidence in bearers:
                if record.id in found:
                    continue
                if name in (summary.name, plain):
                    found[record.id] = record, evidence
                elif compare(summary.name, record.name, summary.type).match:
                    found[record.id] = record, evidence | {"bears a shorter name, which agrees": 1}
                elif summary.type != "PER":
                    found[record.id] = record, evidence | {"bears only a shorter name": 1}
        return dict(found.values() or self._variants(plain, summary.lang, summary.type))

    def candidates(self, summary: Summary, text: Text) -> list[LinkCandidate]:
        """The records that the summary may be, with their evidence, unranked."""
        found = self._query(summary)
        if not found:
            return []
        short, around = bare(summary.name, summary.type), text.around(summary)
        in_full = {record.id for record, _ in self._bearers(summary.name, summary.lang)} if summary.names else ()
        most, candidates = max(record.popularity for record in found), []
        fames = sorted(map(self.source.fame, found), reverse=True)
        titled = {record for record in found if fold(record.wikipedia) in (fold(summary.name), fold(short))}
        for record, named in found.items():
            plain = summary.name if record.id in in_full else short
            one_word = " " not in plain
            ordinary = one_word and fold(plain) in shares("ordinary")
            acronym = one_word and plain.isupper()
            fame, phrases = self.source.fame(record), keyphrases(record)
            near = keyphrase_similarity(phrases, around)
            anywhere = keyphrase_similarity(phrases, text.whole)
            at_home = not countries(record).isdisjoint(text.countries)
            evidence = named | {
                "a match": 1,
                "popularity": fame,
                "has an article, or is on your list": bool(record.wikipedia) or self.source.curated,
                "the most popular bearer": record.popularity == most,
                "far more popular than its rivals": (fame - [*fames, 0.0][1]) * (record.popularity == most),
                # Wikipedia gives the bare name to the bearer that is usually meant.
                "another's article has the bare name": bool(titled) and record not in titled,
                "its article's title is qualified": "(" in record.wikipedia and not at_home,
                "its country is in the document": at_home,
                "only other countries are in the document": bool(countries(record) and text.countries) and not at_home,
                "a demonym, and no place": summary.adjective and record.type != "LOC",
                "words in the name": math.log2(len(plain.split()) or 1),
                "number of aliases": math.log10(1 + sum(map(len, record.aliases.values()))),
                "keyphrases in its sentences": near,
                "keyphrases in the document": anywhere,
                "none of its keyphrases is in the document": bool(phrases) and not anywhere,
                _type_evidence(record, summary): 1,
                "a demonym": summary.adjective,
                "an acronym": acronym,
                "an ordinary word": ordinary,
            }
            if (record.type or summary.type) == "PER":
                bearers = _ambiguity(plain, "PER")
                evidence["a person by one word"] = one_word
                evidence["popularity of a person with one word"] = fame * one_word
                evidence["commonness of a person's name"] = bearers * (not one_word)
                evidence["a very common name"] = max(0.0, bearers - _COMMON_NAME) * (not one_word)
                evidence["the other gender"] = bool(record.gender and summary.gender not in (None, record.gender))
            else:
                evidence["a place in a story of sport"] = record.type == "LOC" and not summary.adjective and text.sport
                evidence["an organisation in a story of sport"] = record.type == "ORG" and text.sport
                evidence["a thing by one word"] = one_word and not acronym
                evidence["popularity of a thing with one word"] = fame * one_word
                evidence["commonness of a thing's name"] = _ambiguity(plain, "ORG") * (not one_word)
            candidates.append(LinkCandidate(record, evidence))
        return candidates

    def _name_evidence(self, record: Record, name: str) -> LinkEvidence:
        """Empty if the record does not bear the name."""
        key = name_key(name)
        spellings = [each for each in record.spellings() if name_key(each) == key]
        if not spellings:
            return {}
        alias = not self.source.curated and not any(each in record.names.values() for each in spellings)
        cased = any(each.isupper() == name.isupper() and each.islower() == name.islower() for each in spellings)
        # Headlines and spreadsheets write whole names in capitals, so only a short one is taken for an acronym.
        shouted = len(key) > _LONGEST_ACRONYM and any(each.isupper() for each in (name, *spellings))
        return {
            "a one-word alias": alias and " " not in name,
            "an alias of a person" if record.type == "PER" else "an alias of a thing": alias and " " in name,
            "other capitals": not (cased or shouted or (self.source.curated and " " in name)),
        }


def _type_evidence(record: Record, summary: Summary) -> str:
    """The paper's type filter, made soft: a tagger errs far too often for a hard one."""
    if record.type is None:
        return "no type, tagged MISC" if summary.type == "MISC" else "no type"
    if record.type == summary.type:
        return "both are people" if record.type == "PER" else "the same type"
    if record.type == "PER":
        return "a person, tagged otherwise"
    return "tagged PER, and no person" if summary.type == "PER" else "another type"
