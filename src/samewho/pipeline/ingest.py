"""Documents into the store: those that are new or changed are analysed, and each batch commits by itself."""

import hashlib
import json
from collections import deque
from collections.abc import Iterator
from functools import lru_cache, partial

from samewho.language import pipelines
from samewho.model import Document, Lang, Report, SamewhoError, Settings, Skipped
from samewho.names import normal_form
from samewho.pipeline.analysis import Analyser, with_language
from samewho.pipeline.progress import Progress
from samewho.pipeline.workers import Workers, batched
from samewho.read.inputs import Reader
from samewho.store import Store
from samewho.store.packing import PackedAnalysis, pack_analysis

# Characters a task: about a second's work, so that little is lost to an interruption and little time to overhead.
BATCH_CHARACTERS = 30_000
# What a document costs whatever its length, in characters.
_OVERHEAD = 500

analyser = lru_cache(maxsize=1)(Analyser)


def analyse_batch(settings: Settings, documents: list[Document]) -> list[PackedAnalysis | Skipped]:
    try:
        analyses = analyser(settings).analyse(documents)
        return [pack_analysis(a, [normal_form(summary.name) for summary in a.context.summaries]) for a in analyses]
    except SamewhoError:
        raise
    except Exception as error:  # One bad document never ends a run.
        if len(documents) == 1:
            return [Skipped(documents[0].id, f"could not be analysed ({type(error).__name__}: {error})")]
        return [result for document in documents for result in analyse_batch(settings, [document])]


def digest(document: Document, settings: Settings) -> bytes:
    """Differs whenever the document, or a setting that its analysis depends on, does."""
    given = [(m.start, m.end, m.type, m.kind) for m in document.mentions]
    chosen = settings.given_mentions, settings.chains, settings.models, settings.kb, settings.theta
    parts = document.text, document.lang or settings.lang, document.metadata, given, chosen
    return hashlib.blake2b(json.dumps(parts, default=str, skipkeys=True).encode(), digest_size=16).digest()


class Ingest:
    def __init__(self, store: Store, settings: Settings, progress: Progress) -> None:
        self.store, self.settings, self.progress = store, settings, progress
        self.report = Report()
        self._digests: dict[str, bytes] = {}
        self._seen: dict[str, str] = {}
        self._languages: set[Lang] = set()

    def run(self, reader: Reader, workers: Workers) -> Report:
        self.progress.stage("Reading", "words", reader.total)
        positions: deque[int] = deque()

        def batches() -> Iterator[list[Document]]:
            for batch in batched(self._fresh(reader), lambda d: len(d.text) + _OVERHEAD, BATCH_CHARACTERS):
                positions.append(reader.position)
                yield batch

        for results in workers.map(partial(analyse_batch, self.settings), batches()):
            self._commit(results)
            self.progress.advance(positions.popleft(), self.report.words)
        self.store.documents.note_skipped(self.report.skipped)
        return self.report

    def _fresh(self, reader: Reader) -> Iterator[Document]:
        for item in reader:
            admitted = self._admit(item) if isinstance(item, Document) else item
            if isinstance(admitted, Skipped):
                self._skip(admitted)
            elif admitted:
                yield admitted

    def _admit(self, document: Document) -> Document | Skipped | None:
        """The document if it needs analysis, None if the store has it as it is, or why it is refused."""
        source, stored = self.store.documents.origin(document.id) or (document.source, None)
        place = f"{document.source}, id {document.id!r}"
        if self._seen.get(document.id, source) != document.source:
            other = self._seen.get(document.id, source)
            return Skipped(place, f"the id is taken by a document from {other}; give --prefix to keep both")
        if document.id in self._seen:
            return Skipped(place, "the id is repeated, and the first document with it was kept; give each its own")
        self._seen[document.id] = document.source
        current = digest(document, self.settings)
        if current == stored:
            self.report.unchanged += 1
            return None
        self._digests[document.id] = current
        document = with_language(document, self.settings)
        if document.lang and document.lang not in self._languages:
            # Any download happens here, once, before the workers need it.
            pipelines.locate(document.lang)
            self._languages.add(document.lang)
        return document

    def _commit(self, results: list[PackedAnalysis | Skipped]) -> None:
        analyses = []
        for result in results:
            if isinstance(result, Skipped):
                self._skip(result)
                continue
            analyses.append((result, self._digests.pop(result.document.id)))
            known = self.store.documents.origin(result.document.id) is not None
            self.report.updated += known
            self.report.added += not known
            self.report.words += len(result.document.text.split())
        self.store.documents.put(analyses)

    def _skip(self, skipped: Skipped) -> None:
        self.report.skipped.append(skipped)
        self.progress.skipped(skipped)
