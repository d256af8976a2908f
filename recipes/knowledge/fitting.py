"""Fits the linker's weights to the gold sets that link names to Wikipedia or GeoNames."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from recipes.knowledge.gold import GoldDocument
from samewho.knowledge.index import Index
from samewho.knowledge.linking import Knowledge
from samewho.knowledge.ranking import LinkCandidate, LinkEvidence
from samewho.knowledge.record import Record, name_key

TRAINING_SETS = ("entities.gum", "entities.wned-wiki", "entities.lgl")
# The L2 penalty, which pulls each weight to its value below, or else to 0.
_PENALTY = 1.5
# What stands to reason, where the gold sets have few cases to show it. These weights also keep their sign.
_EXPECTED = {
    "a continent": 3.0,
    "a country": 3.0,
    "a capital": 1.0,
    "a region called as its city": -1.0,
    "a town tagged ORG": -1.0,
    "a town tagged PER": -1.0,
    "ordinary words that nothing points to": -3.0,
    "called he or she": -2.0,
    "is of the kind described": 1.5,
    "is not of the kind described": -1.5,
    "its country is named": 1.0,
    "other places are in its country": 0.5,
    "other towns are near": 0.5,
    "lies in the place after the comma": 4.0,
    "lies outside the place after the comma": -4.0,
    "a very common name": -2.0,
    "commonness of a person's name": -0.2,
    "the other gender": -3.0,
}
# The gold sets mark few people who bear a place's name, and a wrong join of the two costs more than a missed one.
# Nor do they have many a John Smith who is not the famous one.
_FIXED = {"tagged PER, with a person's name": -2.0, "a very common name": -2.0}
# Wikipedia's editors link a bare "Leeds" to its club, station or constituency far more often than prose means those.
# This weight absorbs that habit, and is then dropped.
_EDITORS = "in a Wikipedia article"
_TEAM = re.compile(r"\b(?:team|football|basketball)\b")
_TITLE = re.compile(r"([^,(]+)(?:[,(] ?([^)]*))?")


@dataclass(frozen=True, slots=True)
class LinkChoice:
    """The first option is "none of them". Several may be right where the gold set cannot tell them apart."""

    options: list[LinkEvidence]
    right: list[bool]


def _example(candidates: list[LinkCandidate], right: list[bool], none: bool | None = None) -> LinkChoice:
    return LinkChoice([{}, *(dict(each.evidence) for each in candidates)], [not any(right) or bool(none), *right])


def fit(examples: Sequence[LinkChoice]) -> dict[str, float]:
    """Conditional logistic regression: the softmax of `samewho.knowledge.ranking`."""
    options = [option for example in examples for option in example.options]
    names = sorted({name for option in options for name, value in option.items() if value})
    column = {name: number for number, name in enumerate(names)}
    cells = [
        (row, column[name], float(value)) for row, each in enumerate(options) for name, value in each.items() if value
    ]
    rows, columns, values = zip(*cells, strict=True)
    x = csr_array((np.array(values), (np.array(rows), np.array(columns))), shape=(len(options), len(names)))
    right = np.array([each for example in examples for each in example.right])
    group = np.repeat(np.arange(len(examples)), [len(example.options) for example in examples])
    expected = np.array([_EXPECTED.get(name, 0.0) for name in names])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(np.clip(x @ weights, -50, 50))
        total, good = np.bincount(group, odds), np.bincount(group, odds * right)
        gradient = x.T @ (odds / total[group] - odds * right / good[group]) + _PENALTY * (weights - expected)
        return float(np.log(total / good).sum() + _PENALTY / 2 * ((weights - expected) ** 2).sum()), gradient

    signs = [(0 if each > 0 else None, 0 if each < 0 else None) for each in expected]
    bounds = [
        (_FIXED[name], _FIXED[name]) if name in _FIXED else signed for name, signed in zip(names, signs, strict=True)
    ]
    found = minimize(loss, expected, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 2) for name, weight in zip(names, found, strict=True) if name != _EDITORS}


class GoldKey:
    """Which candidates the gold sets call right. LGL gives GeoNames ids, and the others give Wikipedia titles."""

    def __init__(self, index: Index, knowledge: Knowledge) -> None:
        assert knowledge.places
        self._index, self._identity, self._places = index, knowledge.identity, knowledge.places

    def places(self, document: GoldDocument, found: list[list[LinkCandidate]]) -> Iterator[tuple[int, list[bool]]]:
        """Leaves out the summaries of which the gold set says nothing."""
        entities = document.entities
        ids = {entity for entity, *_ in document.mentions}
        regions = {
            each.record.place.region for row in found for each in row if each.record.id in ids and each.record.place
        }
        for number, (summary, candidates) in enumerate(zip(document.context.summaries, found, strict=True)):
            records = [each.record for each in candidates]
            if not records:
                continue
            # By our own definition a demonym stands for its place, whatever a set links it to. A language does not.
            demonym = candidates[0].evidence.get("its demonym") and not candidates[0].evidence.get(
                "may be the language"
            )
            if demonym and not (document.set == "entities.lgl" and number in entities):
                continue
            if number not in entities:
                # A name that is tagged as a place and left unmarked is more often the annotators' oversight.
                if _unmarked_is_none(document, number) and summary.type != "LOC":
                    yield number, [False] * len(records)
                continue
            entity, type = entities[number].most_common(1)[0][0]
            if document.set != "entities.lgl":
                right = self._has_title(records, entity, type)
                # Editors link a country's name to "Energy in" it, say, where the name itself still means the country.
                if any(right) or type not in ("LOC", None) or not _is_large(records[0]) or _TEAM.search(entity):
                    yield number, right
            elif (
                any(right := [each.id == entity for each in records])
                or records[0].id.startswith("geonames:")
                or any(right := [len(records) == 1 or bool(e.place and e.place.region in regions) for e in records])
            ):
                yield number, right

    def _has_title(self, places: list[Record], title: str, type: str | None) -> list[bool]:
        known = self._index.identified(f"wikipedia:{title}")
        found = _TITLE.match(title)
        if not found or type not in ("LOC", None) or (known and known.type not in ("LOC", None)):
            return [False] * len(places)
        if known and (id := self._identity.place_of(known)) and any(each.id == id for each in places):
            return [each.id == id for each in places]
        qualifiers = [name_key(part) for part in (found[2] or "").split(",") if part]
        bearers = [
            each
            for each in places
            if name_key(found[1]) in map(name_key, each.spellings())
            and (not qualifiers or qualifiers[-1] in name_key(each.description))
        ]
        # Wikipedia qualifies a British town by its county, which the gazetteer does not know.
        if not bearers and "," in title and not self._places.areas(found[2], "en"):
            bearers = [each for each in places if each.place and each.place.country != "US" and each.name == found[1]]
        best = max(bearers, key=lambda each: (_is_large(each), each.popularity), default=None)
        return [each is best for each in places]

    def records(self, document: GoldDocument, number: int, candidates: list[LinkCandidate]) -> LinkChoice | None:
        records, gold = [each.record for each in candidates], document.entities.get(number)
        if not gold:
            # A place or a body that GUM leaves unmarked is mostly an oversight, while a person has no article.
            overlooked = document.context.summaries[number].type in ("LOC", "ORG")
            if document.set != "entities.gum" or overlooked or not _unmarked_is_none(document, number):
                return None
            # GUM's key holds only people, organisations and places.
            return _example(candidates, [each.type is None for each in records], none=True)
        entity = gold.most_common(1)[0][0][0]
        if document.set == "entities.lgl":
            places = [self._identity.place_of(each) for each in records]
            return _example(candidates, [each == entity for each in places]) if any(places) else None
        if self._index.identified(f"wikipedia:{entity}"):
            return _example(candidates, [each.wikipedia == entity for each in records])
        # Most records have no title. One that bears the title's name may be the thing, and surely is if it is alone.
        found = _TITLE.match(entity)
        maybe = [not each.wikipedia and name_key(each.name) == name_key(found[1] if found else "") for each in records]
        return _example(candidates, maybe, none=sum(maybe) > 1 or bool(found and found[2]))


def _is_large(place: Record) -> bool:
    return bool(place.place and place.place.kind in ("continent", "country", "region"))


def _unmarked_is_none(document: GoldDocument, number: int) -> bool:
    """Wikipedia's editors link only some names, and GUM marks no adjectives."""
    touched = any(each[2] == number for each in document.mentions)
    return document.set != "entities.wned-wiki" and not touched and not document.context.summaries[number].adjective


def fit_weights(documents: Sequence[GoldDocument], index: Index, gazetteer: Index) -> dict[str, dict[str, float]]:
    """Each model sees the confidences of the one before it. The key needs a first model, so "name" is fitted twice."""
    weights: dict[str, dict[str, float]] = {
        "name": {"a country": 4, "a region": 3, "a city": 1, "population of a city": 2, "its other name": -4}
        | _EXPECTED,
        "records": {},
    }
    for model in ("name", "name", "places"):
        weights["places"] = weights["name"] | {"its region is named": 3, "its country is named": 3}
        knowledge = Knowledge([], gazetteer, weights)
        assert knowledge.places
        key, examples = GoldKey(index, knowledge), []
        for document in documents:
            if model == "name":
                found = [knowledge.places.by_name(summary) for summary in document.context.summaries]
            else:
                found = knowledge.places.candidates(document.context)
            for number, right in key.places(document, found):
                examples.append(_example(found[number], right))
                for option in examples[-1].options[1:]:
                    option[_EDITORS] = document.set == "entities.wned-wiki"
        weights[model] = fit(examples)
    knowledge = Knowledge([index], gazetteer, weights)
    key, examples = GoldKey(index, knowledge), []
    for document in documents:
        for number, ranking in enumerate(knowledge.rank([document.context])[0]):
            if ranking.records[0] and (example := key.records(document, number, ranking.records[0])):
                examples.append(example)
                for option in example.options[1:]:
                    option[_EDITORS] = document.set == "entities.wned-wiki"
    return weights | {"records": fit(examples)}
