"""Clusters records that were extracted elsewhere, such as the entities of a GraphRAG index."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from samewho.core import Analysis, Document, EntityType, InputError, Settings
from samewho.core.summary import Context, Summary
from samewho.language.identify import identify
from samewho.language.phrases import capitalised_phrases
from samewho.lexicon.name_frequencies import given_name_gender
from samewho.lexicon.terms import terms
from samewho.names import compare
from samewho.pipeline.analysis import Analyser
from samewho.pipeline.in_memory import entity_ids
from samewho.pipeline.workers import Workers
from samewho.read.decoding import storable

_TYPES: dict[str, EntityType] = {
    **dict.fromkeys(("PER", "PERSON", "PEOPLE", "PERSONA"), "PER"),
    **dict.fromkeys(("ORG", "ORGANIZATION", "ORGANISATION", "COMPANY", "INSTITUTION", "ORGANIZACIÓN"), "ORG"),
    **dict.fromkeys(("LOC", "LOCATION", "GEO", "GPE", "PLACE", "CITY", "COUNTRY", "LUGAR"), "LOC"),
}
# A name of one word in capitals is an acronym up to this length.
_LONGEST_ACRONYM = 5
# A description's opening words say what its subject is.
_OPENING = re.compile(r"(?:.{0,80}?\b(?:is|was|es|era|fue) )?(?:\W*\w+){0,9}", re.DOTALL)


def _text(record: Mapping[str, Any], key: str) -> str:
    value = record.get(key)
    return " ".join(storable(value).split()) if isinstance(value, str) else ""


def _context(number: int, record: object) -> Context:
    if not isinstance(record, Mapping) or not (name := _text(record, "name")):
        raise InputError(f'record {number} has no name; give dicts such as {{"name": "...", "type": "PER"}}')
    type, description = _TYPES.get(_text(record, "type").upper(), "MISC"), _text(record, "description")
    if name.isupper() and (type == "PER" or " " in name or len(name.replace(".", "")) > _LONGEST_ACRONYM):
        name = name.title()
    common: dict[str, Any] = {"document": str(number), "lang": identify(description), "chains": (), "sentences": (0,)}
    opening = _OPENING.match(description)
    own = Summary(
        start=0,
        name=name,
        names={name: 1},
        type=type,
        gender=given_name_gender(name.split()[0]) if type == "PER" and " " in name else None,
        descriptions=(opening.group(),) if opening and description else (),
        **common,
    )
    others = [
        Summary(start=n, name=phrase, names={phrase: 1}, type="MISC", **common)
        for n, phrase in enumerate(dict.fromkeys(capitalised_phrases(description)), 1)
        if not compare(phrase, name).match
    ]
    return Context([terms(description)], [own, *others])


def link_records(records: Iterable[Mapping[str, Any]], settings: Settings) -> list[str]:
    """Each record becomes a document in which only its own name is clustered."""
    contexts = Analyser(settings).enrich([_context(number, record) for number, record in enumerate(records)])
    # Sorted, so that the result does not depend on the order of the records.
    order = sorted(range(len(contexts)), key=lambda n: (contexts[n].summaries[0].name, contexts[n].sentences))
    analyses = []
    for rank, number in enumerate(order):
        own, *others = contexts[number].summaries
        document = Document(id=f"{rank:012}", text="", lang=own.lang)
        analyses.append(Analysis(document, Context(contexts[number].sentences, [own], others)))
    found = entity_ids(analyses, settings, Workers(1))
    firsts: dict[str, int] = {}
    return [f"e{firsts.setdefault(entity, number)}" for number, [entity] in sorted(zip(order, found, strict=True))]
