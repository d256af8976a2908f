"""The candidates for one name, and why they rank as they do."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from samewho.core import TYPES, EntityType, InputError, Lang
from samewho.core.summary import Context, Summary
from samewho.knowledge.linking import THETA, Knowledge
from samewho.knowledge.record import Record, name_key
from samewho.lexicon.demonyms import is_demonym
from samewho.lexicon.terms import terms

_REASONS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Result:
    record: Record
    confidence: float
    # What each piece of evidence adds to the log-odds.
    reasons: dict[str, float]

    def as_json(self) -> dict[str, Any]:
        record = self.record
        return {
            "id": record.id,
            "name": record.name,
            "type": record.type,
            "confidence": round(self.confidence, 3),
            "description": record.description,
            "aliases": [each for each in dict.fromkeys(record.spellings()) if each != record.name],
            "categories": record.categories,
            "titles": record.titles,
            "gender": record.gender,
            "popularity": record.popularity,
            "wikipedia": record.wikipedia or None,
            "reasons": self.reasons,
        }

    def as_lines(self) -> Iterator[str]:
        record = self.record
        said = record.description or ", ".join((record.titles + record.categories)[:3])
        mark = "*" if self.confidence >= THETA else " "
        line = f"{self.confidence:.2f}{mark} {record.id}  {record.name}  {record.type or '?'}  {said}".rstrip()
        yield "".join(each if each.isprintable() else " " for each in line)
        reasons = list(self.reasons.items())[:_REASONS_SHOWN]
        yield "      " + "; ".join(f"{part:+.1f} {name}" for name, part in reasons)


def look_up(
    knowledge: Knowledge, name: str, *, type: EntityType | None = None, context: str = "", lang: Lang = "en"
) -> list[Result]:
    """The candidates in the first knowledge base. With no type, the name is read as of the type that suits it best."""
    if not name_key(name):
        raise InputError(f"the name {name!r} has no letter or digit; give a name to look up")
    weights = knowledge.weights["records" if knowledge.sources else "places"]
    readings = []
    for each in [type] if type else TYPES:
        summary = Summary(
            document="",
            start=0,
            lang=lang,
            chains=(0,),
            name=name,
            names={name: 1},
            type=each,
            sentences=(0,),
            descriptions=(context,) if context else (),
            adjective=is_demonym(name, lang),
        )
        [[ranking]] = knowledge.rank([Context([terms(context)], [summary])])
        readings.append(ranking.records[0] if knowledge.sources else ranking.places)
    best = max(readings, key=lambda candidates: candidates[0].confidence if candidates else 0.0)
    return [Result(each.record, each.confidence, each.reasons(weights)) for each in best]
