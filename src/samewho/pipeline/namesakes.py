"""Which people of one name are in these documents?

The name is found by pattern, since a tagger misses it in lists, headings and addresses. Only the passages around it are
parsed; the rest of each document counts as words and capitalised phrases.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from samewho.core import Analysis, Document, InputError, Settings, Skipped, Span
from samewho.core.batches import batched
from samewho.core.summary import Context, Member, Statistics, Summary
from samewho.entities.calibration import Weights
from samewho.entities.clustering import cluster
from samewho.entities.known_for import MOST_KEYPHRASES
from samewho.entities.profiles import profile
from samewho.knowledge import check_knowledge
from samewho.language.phrases import capitalised_phrases
from samewho.lexicon.name_words import fold
from samewho.lexicon.terms import terms
from samewho.names import compare
from samewho.papers.crocs import cluster_as_published
from samewho.pipeline.analysis import with_language
from samewho.pipeline.in_memory import members_of
from samewho.pipeline.ingest import BATCH_CHARACTERS, analyser
from samewho.pipeline.progress import Progress
from samewho.pipeline.workers import Workers
from samewho.read.decoding import storable
from samewho.read.inputs import Reader

# The passages that are parsed: this many characters before and after each of the first few occurrences.
BEFORE, AFTER, PASSAGES = 120, 280, 3
# A document is cut into stretches of about this many characters, which serve as its sentences.
STRETCH = 250
_STRETCH = re.compile(rf"\S.{{0,{STRETCH}}}\S{{0,{STRETCH}}}", re.DOTALL)
_MIDDLE = r"(?:\s+[\"“(]?[^\W\d_]{1,15}[.\"”)]?){0,2}?"


@dataclass(frozen=True, slots=True)
class Bearer:
    id: str
    label: str
    keyphrases: tuple[str, ...]
    documents: tuple[str, ...]


class _Folding(dict[int, str]):
    """Folds a text character by character, so that offsets hold."""

    def __missing__(self, point: int) -> str:
        self[point] = fold(chr(point))[:1] or " "
        return self[point]


_FOLDING = _Folding()


def occurrences(name: str, text: str) -> list[Span]:
    """The name in full, with any middle names, or surname first; failing those, the surname."""
    words = [re.escape(word) for word in re.findall(r"[^\W\d_]+", name.translate(_FOLDING))]
    first, last, folded = words[0], words[-1], text.translate(_FOLDING)
    for pattern in (rf"{first}\.?{_MIDDLE}\s+{last}|{last},?\s+{first}", last)[len(words) == 1 :]:
        if found := [match.span() for match in re.finditer(rf"\b(?:{pattern})\b", folded)]:
            return found
    return []


def _excerpt(text: str, spans: Sequence[Span]) -> str:
    passages: list[Span] = []
    for start, end in spans:
        low = text.rfind(" ", max(start - 2 * BEFORE, 0), max(start - BEFORE, 0)) + 1 or max(start - BEFORE, 0)
        if passages and low <= passages[-1][1]:
            low = passages.pop()[0]
        passages.append((low, end + AFTER))
        if sum(high - low for low, high in passages) >= PASSAGES * (BEFORE + AFTER):
            break
    return "\n\n".join(text[low:high] for low, high in passages)


def _context(name: str, document: Document, spans: Sequence[Span], found: Sequence[Summary]) -> Context:
    """`found` holds the summaries of the passages that were parsed."""
    text = document.text
    stretches = [match.span() for match in _STRETCH.finditer(text)]
    owner = {offset // 50: n for n, (start, end) in enumerate(stretches) for offset in range(start, end, 25)}
    near = {owner.get(at // 50, 0) for start, end in spans for at in (max(start - BEFORE, 0), start, end + BEFORE)}
    phrases: dict[str, list[int]] = {}
    for n, (start, end) in enumerate(stretches):
        for phrase in capitalised_phrases(text[start:end]):
            phrases.setdefault(phrase, []).append(n)
    matching = [s for s in found if (m := compare(name, s.name, "PER")).match and m.relation != "long"]
    matching = matching or [s for s in found if compare(name, s.name, "PER").relation == "long"]
    best = max(
        matching, key=lambda s: (compare(name, s.name, "PER").relation == "short", s.mention_count), default=None
    )
    # A middle name is evidence, but "John Smith Ltd" or "John Smith Biography" is only the tagger's mistake.
    fuller = best is not None and terms(best.name)[:1] + terms(best.name)[-1:] == terms(name)[:1] + terms(name)[-1:]
    shown = best.name if best and fuller else name
    summary = Summary(
        document=document.id,
        start=spans[0][0] if spans else 0,
        lang=document.lang or "en",
        chains=(),
        name=shown,
        names={shown: max(len(spans), 1)},
        type="PER",
        gender=best.gender if best else None,
        mention_count=len(spans),
        sentences=tuple(sorted(near) if spans else range(len(stretches))),
        descriptions=tuple(dict.fromkeys(d for s in matching for d in s.descriptions)),
        link=best.link if best else None,
    )
    links = {s.name: s.link for s in found if s.link}
    bystanders = [
        Summary(
            document=document.id,
            start=stretches[at[0]][0],
            lang=summary.lang,
            chains=(),
            name=phrase,
            names={phrase: len(at)},
            type="MISC",
            sentences=tuple(at),
            link=links.get(phrase),
        )
        for phrase, at in phrases.items()
    ]
    return Context([terms(text[start:end]) for start, end in stretches], [summary], bystanders)


def analyse_around(name: str, settings: Settings, documents: Sequence[Document]) -> list[Analysis]:
    """Each analysis has one summary, that of the name, and leaves out the text."""
    documents = [with_language(document, settings) for document in documents]
    spans = [occurrences(name, document.text) for document in documents]
    excerpts = [replace(d, text=_excerpt(d.text, found)) for d, found in zip(documents, spans, strict=True)]
    return [
        Analysis(Document(id=d.id, text="", lang=d.lang), _context(name, d, found, excerpt.context.summaries))
        for d, found, excerpt in zip(documents, spans, analyser(settings).analyse(excerpts), strict=True)
    ]


def _documents(reader: Reader, progress: Progress) -> Iterator[Document]:
    progress.stage("Reading", "documents", reader.total)
    seen: set[str] = set()
    for item in reader:
        if isinstance(item, Skipped):
            progress.skipped(item)
        elif item.id in seen:
            progress.skipped(
                Skipped(f"{item.source}, id {item.id!r}", "the id is repeated; give each document its own")
            )
        else:
            seen.add(item.id)
            yield item
            progress.advance(reader.position, len(seen))


def find_people(name: str, reader: Reader, settings: Settings, progress: Progress) -> list[Bearer]:
    if not re.search(r"[^\W\d_]", name):
        raise InputError(f"{name!r} is not a name; give one such as 'John Smith'")
    check_knowledge(settings.kb)
    name, parsed = storable(name), PASSAGES * (BEFORE + AFTER)
    batches = batched(_documents(reader, progress), lambda d: min(len(d.text), parsed) + 100, BATCH_CHARACTERS)
    with Workers(settings.jobs) as workers:
        reader.recognition.map = workers.map
        found = workers.map(partial(analyse_around, name, settings), batches)
        return people_among([analysis for analyses in found for analysis in analyses], settings)


def _companions(members: Sequence[Member], statistics: Statistics) -> list[str]:
    """The names near theirs, the most telling first. A web page often has no description to tell a bearer by."""
    scores: dict[str, float] = {}
    for member in members:
        own = terms(member.summary.name)
        for name in {other.name for other in member.named_in(member.summary.sentences)}:
            if telling := [statistics.idf(term) for term in terms(name) if term not in own]:
                scores[name] = scores.get(name, 0.0) + (1 + max(telling)) ** 0.5
    return sorted(scores, key=lambda name: (-scores[name], name))


def people_among(analyses: Iterable[Analysis], settings: Settings, weights: Weights | None = None) -> list[Bearer]:
    """Those in the most documents first."""
    block, statistics = members_of(sorted(analyses, key=lambda analysis: analysis.document.id))
    if settings.crocs:
        groups = cluster_as_published(block, statistics, settings.crocs, settings.theta)
    else:
        clusters = cluster(block, statistics, settings.lean, purpose="namesakes", weights=weights)
        groups = [each.members for each in clusters]
    people = []
    for number, group in enumerate(sorted(groups, key=lambda group: -len(group)), 1):
        own = [block[n] for n in group]
        entity = profile(f"p{number}", [member.summary for member in own])
        phrases = (*entity.keyphrases, *_companions(own, statistics))[:MOST_KEYPHRASES]
        documents = tuple(member.summary.document for member in own)
        people.append(Bearer(entity.id, ", ".join([entity.name, *phrases[:1]]), phrases, documents))
    return people
