"""Links records that were extracted elsewhere, such as the entities of a GraphRAG index."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from samewho.core import EntityType, InputError, Lang, Settings
from samewho.core.batches import batched
from samewho.core.labels import typed
from samewho.core.results import Reason
from samewho.core.summary import Context, Summary
from samewho.entities.calibration import shipped_weights
from samewho.entities.occupations import occupations
from samewho.entities.records import linking
from samewho.entities.records.evidence import Record
from samewho.entities.records.kinds import genus, kind_of
from samewho.knowledge import check_knowledge
from samewho.language.phrases import capitalised_phrases
from samewho.lexicon import LEXICONS
from samewho.lexicon.terms import terms
from samewho.names import looks_personal
from samewho.names.leads import readable
from samewho.pipeline.analysis import Analyser
from samewho.read.decoding import storable

# The keys of a record, as we, GraphRAG and LightRAG call them.
NAME_KEYS, _TYPE_KEYS = ("name", "title", "entity_name", "entity"), ("type", "entity_type", "label")
# So much of a description is read. One that was merged from many chunks says no more after it.
_LONGEST_DESCRIPTION = 2000
# A term's rarity counts as if there were at least so many records, so that a short list is judged like a long one.
_LEAST_RECORDS = 300
# A description's opening words say what its subject is.
_OPENING = re.compile(r"(?:.{0,80}?\b(?:is|was|es|era|fue) )?(?:\W*\w+){0,9}", re.DOTALL)
_REMARK = re.compile(r"\(([^()]*)\)")
_NOUNS: dict[str | None, str] = {"ORG": "organization", "LOC": "location"}
_AT_A_TIME = 500


class RecordLink(NamedTuple):
    """A record's entity, the chance of the choice that put it there, and the reasons, the largest first."""

    id: str
    score: float
    reasons: list[Reason]


class _Read(NamedTuple):
    name: str
    type: EntityType | None
    label: str | None
    description: str


def _text(record: Mapping[Any, Any], keys: Sequence[str]) -> str:
    values = (record[form] for key in keys for form in (key, key.title(), key.upper()) if form in record)
    value = next((value for value in values if isinstance(value, str) and value.strip()), "")
    return " ".join(storable(value[: 2 * _LONGEST_DESCRIPTION]).split())


def has_a_name(record: Mapping[Any, Any]) -> bool:
    return bool(_text(record, NAME_KEYS))


def _read(number: int, record: object) -> _Read:
    if not isinstance(record, Mapping) or not (name := _text(record, NAME_KEYS)):
        raise InputError(f'record {number} has no name; give dicts such as {{"name": "...", "type": "PER"}}')
    type, label = typed(_text(record, _TYPE_KEYS))
    # What is in brackets tells which is meant: Python (programming language).
    description = ", ".join(
        filter(None, [_text(record, ["description"])[:_LONGEST_DESCRIPTION], *_REMARK.findall(name)])
    )
    return _Read(readable(name.strip('"') or name, type), type, label, description)


def _summary(read: _Read) -> Summary:
    words = read.description.split(maxsplit=40)
    votes = {lang: sum(word in lexicon.stop_words for word in words) for lang, lexicon in LEXICONS.items()}
    lang: Lang = "es" if votes["es"] > votes["en"] else "en"
    type, opening = read.type or ("PER" if looks_personal(read.name) else "MISC"), _OPENING.match(read.description)
    descriptions = (opening[0],) if opening and read.description else ()
    names = {read.name: 1}
    return Summary(
        document="",
        start=0,
        lang=lang,
        chains=(),
        name=read.name,
        names=names,
        type=type,
        label=read.label,
        sentences=(0,),
        descriptions=descriptions,
    )


def _links(reads: Sequence[_Read], summaries: Sequence[Summary], settings: Settings) -> dict[int, str]:
    """By the records' positions. Without a knowledge base of the user's, only places are looked up."""
    check_knowledge(settings.kb)
    analyser, found = Analyser(settings), {}
    wanted = (n for n, read in enumerate(reads) if read.type == "LOC" or set(settings.kb) - {"default", "none"})

    def context(n: int) -> Context:
        own, text = summaries[n], reads[n].description
        phrases = [
            phrase
            for phrase in dict.fromkeys(capitalised_phrases(text))
            if own.name.casefold() not in phrase.casefold()
        ]
        common: dict[str, Any] = {"document": "", "lang": own.lang, "chains": (), "sentences": (0,), "type": "MISC"}
        others = [Summary(start=at, name=name, names={name: 1}, **common) for at, name in enumerate(phrases[:8], 1)]
        return Context([terms(text)], [own, *others])

    for batch in batched(wanted, lambda _: 1, _AT_A_TIME):
        for n, enriched in zip(batch, analyser.enrich(list(map(context, batch))), strict=True):
            if link := enriched.summaries[0].link:
                found[n] = link.id
    return found


def prepared(given: Iterable[object], settings: Settings) -> list[Record]:
    reads = [_read(number, record) for number, record in enumerate(given)]
    # In a table of capitals, META is a word if META PLATFORMS is there too, and IBM stays an acronym.
    openings = {read.name.partition(" ")[0] for read in reads if " " in read.name}
    reads = [
        r._replace(name=r.name.title()) if r.name.isupper() and len(r.name) > 3 and r.name.title() in openings else r
        for r in reads
    ]
    summaries = list(map(_summary, reads))
    bags = [set(terms(read.description)).difference(terms(read.name)) for read in reads]
    counts, links = Counter(term for bag in bags for term in bag), _links(reads, summaries, settings)
    rarity = {term: math.log((len(reads) + _LEAST_RECORDS) / count) for term, count in counts.items()}
    records = []
    for n, (read, summary, bag) in enumerate(zip(reads, summaries, bags, strict=True)):
        length = math.hypot(*(rarity[term] for term in sorted(bag)))
        noun = genus(read.description, read.name, summary.lang) if read.type != "PER" else ""
        noun = noun or (read.label or "").lower().replace("_", " ").rpartition(" ")[2]
        noun = noun or _NOUNS.get(read.type, "")
        record = Record(
            name=read.name,
            type=None if read.type == "MISC" else read.type or ("PER" if summary.type == "PER" else None),
            vector={term: rarity[term] / length for term in sorted(bag)},
            genus=noun,
            kind=kind_of(noun, summary.lang) or kind_of(noun, "en"),
            occupations=occupations(summary),
            link=links.get(n, ""),
        )
        records.append(record)
    return records


def link_records(given: Iterable[object], settings: Settings, *, explain: bool = False) -> list[RecordLink]:
    records, weights = prepared(given, settings), shipped_weights()
    firsts: dict[object, int] = {}
    found = []
    for n, (group, option, taken) in enumerate(linking.link(records, weights, settings.lean)):
        chance = 0.0 if option is None or option.conflict else 1 / (1 + math.exp(-option.odds(weights)))
        score = chance if taken else 1 - chance
        reasons = linking.reasons(option, weights) if explain and option else []
        found.append(RecordLink(f"e{firsts.setdefault(group, n)}", round(score, 3), reasons))
    return found
