"""Documents into the store: those that are new or changed are analysed, and each batch commits by itself."""

import hashlib
import json
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from samewho.core import Document, InputError, Lang, Mention, Report, SamewhoError, Settings, Skipped
from samewho.core.batches import batched
from samewho.core.given_names import given_names
from samewho.core.labels import typed
from samewho.entities.scanned import ocr_pages
from samewho.language.identify import foreign_language
from samewho.names import normal_form
from samewho.pipeline.analysis import Analyser, with_language
from samewho.pipeline.moved_files import MovedFiles
from samewho.pipeline.progress import Progress
from samewho.pipeline.rows import Rows, digest_of
from samewho.pipeline.seen import Met, Seen
from samewho.pipeline.shared_ids import put_in_order, qualified
from samewho.pipeline.sources import Sources
from samewho.pipeline.stored_settings import analysis_inputs
from samewho.pipeline.workers import Runner
from samewho.read.inputs import Reader
from samewho.read.recognition import PageKey
from samewho.read.records import with_own_mentions
from samewho.store import Store
from samewho.store.documents import SkippedInput
from samewho.store.packing import PackedAnalysis, metadata_json, pack_analysis
from samewho.store.versions import SHARED

# Characters a task: about a second's work, so that little is lost to an interruption and little time to overhead.
BATCH_CHARACTERS = 30_000
# What a document costs whatever its length, in characters.
_OVERHEAD = 500
# A note names no more documents than this.
_MOST_NAMED = 50
# These take minutes, in which a long scan shows no other progress.
_PAGES_A_NOTE = 100

# One for documents whose mentions are given, and one for the rest.
analyser = lru_cache(maxsize=2)(Analyser)


def analyse_batch(settings: Settings, documents: list[Document]) -> list[PackedAnalysis | Skipped]:
    try:
        analyses = analyser(settings).analyse(documents) if documents else []
        return [pack_analysis(analysis, normal_form) for analysis in analyses]
    except SamewhoError:
        raise
    except Exception as error:  # One bad document never ends a run.
        if len(documents) == 1:
            return [Skipped(documents[0].id, f"could not be analysed ({type(error).__name__}: {error})")]
        return [result for document in documents for result in analyse_batch(settings, [document])]


def _analyse_task(settings: Settings, task: list[tuple[Document, bool]]) -> list[PackedAnalysis | Skipped]:
    """Each document comes with whether its mentions are given."""
    return [
        result
        for given, run in groupby(task, itemgetter(1))
        for result in analyse_batch(replace(settings, given_mentions=given), [document for document, _ in run])
    ]


def _packed(given: Iterable[Mention]) -> str:
    return json.dumps([(m.start, m.end, m._label or m.type, m.kind) for m in given])


def _unpacked(given: str | None) -> tuple[Mention, ...]:
    rows = ((start, end, *typed(label), kind) for start, end, label, kind in json.loads(given or "[]"))
    return tuple(
        Mention(start=start, end=end, type=type, kind=kind, _label=own) for start, end, type, own, kind in rows
    )


def _content(document: Document) -> bytes:
    return digest_of(document.text, metadata_json(document))


class _Job(NamedTuple):
    """A document that is new or has changed. `digest` covers all that its analysis depends on, but its language."""

    document: Document
    digest: bytes
    place: str | None
    given: str | None
    # A stored analysis of the same text.
    duplicate: PackedAnalysis | None
    # False if it has a duplicate, or if one is ahead of it in this run.
    needs_analysis: bool


class Ingest:
    def __init__(self, store: Store, settings: Settings, progress: Progress, prefix: str) -> None:
        self.store, self.settings, self.progress = store, settings, progress
        self.report = Report()
        self._inputs = json.dumps(analysis_inputs(settings))
        self._sources = Sources(prefix)
        self._moved = MovedFiles(store, self._sources)
        self._seen = Seen()
        self._in_flight: set[tuple[bytes, Lang | None]] = set()
        self._skipped: list[SkippedInput] = []
        self._pages_by_ocr = 0

    def run(self, reader: Reader, workers: Runner) -> Report:
        reader.recall, reader.recall_texts = self._stored, self.store.versions.texts_from
        reader.recognition.map, reader.recognition.recall = workers.map, self.store.scans.text
        reader.recognition.keep = self._keep_page
        self.progress.stage("Reading", "words", reader.total)
        rows = Rows(self.store, self._sources)
        with closing(self._seen):
            self._analyse(self._fresh(rows.with_places(reader)), workers, lambda: reader.position)
            self._note_absent(rows.absent)
            put_in_order(self.store)
            if self.store.recall("reanalyse"):
                self._analyse_again(workers)
            self._note_skipped()
        return self.report

    def _stored(self, id: str) -> Document | None:
        return self.store.versions.analysis(id).document if self.store.versions.latest(id) else None

    def _keep_page(self, page: PageKey, text: str) -> None:
        """Each commits by itself, so an interrupted run loses no OCR."""
        self.store.scans.keep(page, text)
        self._pages_by_ocr += 1
        if self._pages_by_ocr % _PAGES_A_NOTE == 0:
            self.progress.note(f"OCR has read {self._pages_by_ocr:,} scanned pages so far")

    def _note_absent(self, ids: list[str]) -> None:
        self.report.absent = ids
        if ids:
            more = f", and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
            self.progress.note(
                f"these rows were not found in their files, and stay in {self.store.name} until you "
                f"`samewho remove` them: {', '.join(ids[:_MOST_NAMED])}{more}"
            )

    def _note_skipped(self) -> None:
        """What was noted of a file is out of date once the file has been read again, or has gone."""
        outdated = self.store.documents.skipped_files()
        if outdated:
            read = {*map(self._sources.file_named_in, self._seen.sources()), *(each.file for each in self._skipped)}
            outdated = [file for file in outdated if file in read or not self._sources.file_named_in(file)]
        self.store.documents.note_skipped(self._skipped, outdated)

    def _analyse(self, jobs: Iterable[_Job], workers: Runner, position: Callable[[], int]) -> None:
        sent: deque[tuple[list[_Job], int]] = deque()

        def batches() -> Iterator[list[tuple[Document, bool]]]:
            for batch in batched(jobs, _weight, BATCH_CHARACTERS):
                sent.append((batch, position()))
                yield [(job.document, job.given is not None) for job in batch if job.needs_analysis]

        for results in workers.map(partial(_analyse_task, self.settings), batches()):
            batch, reached = sent.popleft()
            self._commit(batch, iter(results))
            self.progress.advance(reached, self.report.words)

    def _analyse_again(self, workers: Runner) -> None:
        """The stored documents that the input did not hold, from their stored text."""
        ids = self.store.versions.ids()
        self.progress.stage("Analysing again", "words", len(ids))
        before = self.report.updated

        def jobs() -> Iterator[_Job]:
            for stored in map(self.store.versions.analysis, ids):
                document = replace(stored.document, mentions=_unpacked(stored.given))
                digest, latest = self._digest(document, stored.given), self.store.versions.latest(document.id)
                if latest and latest.digest != digest:
                    yield self._job(document, digest, stored.place, stored.given)

        self._analyse(jobs(), workers, lambda: self.report.updated - before)

    def _digest(self, document: Document, given: str | None) -> bytes:
        scanned = f"{sorted(pages)}{document.metadata.get('page_starts')}" if (pages := ocr_pages(document)) else ""
        inputs = f"{self._inputs}\n{given}{scanned}{given_names(document.metadata, document.text) or ''}"
        return hashlib.blake2b(f"{inputs}\n{document.text}".encode(), digest_size=16).digest()

    def _fresh(self, items: Iterable[tuple[Document | Skipped, str | None]]) -> Iterator[_Job]:
        for item, place in items:
            admitted = self._admit(item, place) if isinstance(item, Document) else item
            if isinstance(admitted, Skipped):
                self._skip(admitted, item.source)
            elif isinstance(item, Document):
                self.report.read[item._format] += 1
                if admitted:
                    yield admitted

    def _owner(self, id: str) -> str | None:
        """The source of the document that has this id."""
        known = self._seen.get(id) or self.store.versions.latest(id)
        return known.source if known else None

    def _identified(self, document: Document, place: str | None) -> tuple[Document, str | None] | None:
        """The document under its id in the store, and its place. None if another file gave the very same record."""
        versions, at = self.store.versions, (document.source, place or SHARED + document.id)
        if id := self._seen.id_at(*at) or versions.id_at(*at):
            return replace(document, id=id), at[1]
        if self._owner(document.id) in (None, document.source):
            return document, place
        if id := self._moved.find(document, place):
            place = place if id == document.id else at[1]
            versions.relocate(id, document.source, place)
            return replace(document, id=id), place
        met = self._seen.get(document.id)
        if _content(document) == (met.content if met else digest_of(*versions.content(document.id)[:2])):
            return None
        return replace(document, id=qualified(document.id, document.source, self._owner)), at[1]

    def _with_given(self, document: Document) -> tuple[Document, str | None] | Skipped:
        """A document that once came with its mentions keeps to the user's, whatever this run's option says."""
        if self.settings.given_mentions:
            return document, _packed(document.mentions)
        if not self.store.versions.has_given_mentions(document.id):
            return document, None
        try:
            if own := with_own_mentions(document):
                return own, _packed(own.mentions)
        except InputError as error:
            return Skipped(document.id, str(error))
        text, _, given = self.store.versions.content(document.id)
        if text == document.text:
            return replace(document, mentions=_unpacked(given)), given
        remedy = 'give its "mentions" too, or `samewho remove` it first to have them found'
        return Skipped(document.id, f"its text has changed, and the stored one has your own mentions; {remedy}")

    def _admit(self, document: Document, place: str | None) -> _Job | Skipped | None:
        """A job if the document is new or has changed, None if the store has it as it is, or why it is refused."""
        where = f"{document.source}, id {document.id!r}"
        if not (identified := self._identified(document, place)):
            self.report.unchanged += 1
            return None
        if isinstance(completed := self._with_given(identified[0]), Skipped):
            return completed
        (document, given), place, source = completed, identified[1], document.source
        digest, stored = self._digest(document, given), self.store.versions.latest(document.id)
        met = self._seen.get(document.id)
        if met and met.digest != digest:
            return Skipped(where, "the id is repeated, and the first document with it was kept; give each its own")
        self._seen.add(document.id, place, Met(source, digest, _content(document)))
        lang = document.lang or self.settings.lang
        if met or (stored and stored == (source, digest, lang or stored.lang, metadata_json(document))):
            self.report.unchanged += 1
            return None
        if stored and self.store.versions.content(document.id).text == document.text:
            document = replace(document, lang=lang or stored.lang)
        elif not lang and (foreign := foreign_language(document.text)):
            return Skipped(document.id, f"it is in {foreign}, which is not supported; if that is wrong, give --lang")
        return self._job(with_language(document, self.settings), digest, place, given)

    def _job(self, document: Document, digest: bytes, place: str | None, given: str | None) -> _Job:
        duplicate = self.store.versions.duplicate(digest, document.lang)
        if duplicate or (digest, document.lang) in self._in_flight:
            return _Job(document, digest, place, given, duplicate, False)
        self._in_flight.add((digest, document.lang))
        return _Job(document, digest, place, given, None, True)

    def _commit(self, batch: list[_Job], results: Iterator[PackedAnalysis | Skipped]) -> None:
        versions = self.store.versions
        analyses: list[tuple[PackedAnalysis, bytes]] = []
        found: dict[tuple[bytes, Lang | None], PackedAnalysis] = {}
        for document, digest, place, given, duplicate, needs_analysis in batch:
            key = digest, document.lang
            if needs_analysis:
                result = next(results)
                self._in_flight.discard(key)
            elif duplicate := duplicate or found.get(key) or versions.duplicate(*key):
                result = duplicate.for_copy(document)
            else:
                result = Skipped(document.id, "could not be analysed, like an earlier document with the same text")
            if isinstance(result, Skipped):
                self._skip(result, document.source)
                self.report.read -= Counter([document._format])
                continue
            found[key] = result
            analyses.append((replace(result, place=place, given=given), digest))
            known = versions.latest(document.id) is not None
            self.report.updated += known
            self.report.added += not known
            self.report.words += len(document.text.split())
        versions.put(analyses)

    def _skip(self, skipped: Skipped, source: str) -> None:
        self.report.skipped.append(skipped)
        file, origin = self._sources.file_named_in(source), self._sources.origin_of(source)
        self._skipped.append(SkippedInput(skipped.source, skipped.reason, file, origin))
        self.progress.skipped(skipped)


def _weight(job: _Job) -> int:
    """A copy needs no analysis, and only takes up memory."""
    return (len(job.document.text) + _OVERHEAD) // (1 if job.needs_analysis else 20)
