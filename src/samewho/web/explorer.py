"""One store, open to many readers at once. Each request has a connection of its own, and sees one state."""

import threading
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from samewho.core import LANGUAGES, InputError
from samewho.core.decisions import Decision
from samewho.corpus.corpus import Corpus
from samewho.corpus.correction import Correction, make
from samewho.export.records import document_record
from samewho.pipeline.stored_settings import stored_settings
from samewho.query import entities as query_entities
from samewho.query import review
from samewho.query.opening import reading_briefly
from samewho.query.parts import Part
from samewho.store import Store
from samewho.web.screenings import Screenings

# Some thirty pages, which take a few seconds.
LONGEST_TRIAL = 100_000


class Trial(NamedTuple):
    part: Part
    # As in a line of the JSON Lines export.
    record: dict[str, Any]


class Explorer:
    def __init__(self, path: Path, author: str | None = None) -> None:
        self.path, self.author = path, author
        self.queue = review.Queue(self.reading)
        self.screenings = Screenings()
        self._trying = threading.Lock()

    def reading(self) -> AbstractContextManager[Store]:
        return reading_briefly(self.path)

    def prepare(self) -> None:
        """Does the slow things that the first reader would wait for: the ranking, and the tables behind evidence."""
        with self.reading() as store:
            for id in self.queue.page(store, None, 0, 3).items:
                review.question(store, id)

    def correct(self, correction: Correction) -> Decision:
        """Returns the decision that was made, or undone."""
        with closing(Store(self.path)) as store:
            return make(store, replace(correction, author=correction.author or self.author))

    def trial(self, text: str, lang: str | None) -> Trial:
        """Resolves a text in memory with the store's models. Its knowledge bases are left out: one may be online."""
        if not text.strip():
            raise InputError("the text is empty; paste a few sentences")
        if len(text) > LONGEST_TRIAL:
            raise InputError(
                f"the text has {len(text):,} characters, and the limit is {LONGEST_TRIAL:,}; use `samewho resolve`"
            )
        chosen = next((known for known in LANGUAGES if known == lang), None)
        if lang and not chosen:
            raise InputError(f"{lang!r:.40} is not a language; use one of {', '.join(LANGUAGES)}")
        with self.reading() as store:
            settings = stored_settings(store)
        with self._trying, closing(Store(None, create=True)) as scratch:
            corpus = Corpus(scratch)
            report = corpus.add([text], lang=chosen, jobs=1, chains=settings.chains, model=settings.models)
            if report.skipped:
                raise InputError(f"the text was not read: {report.skipped[0].reason}")
            document = corpus.documents[0]
            part = Part(document, 0, len(document.text), {entity.id: entity.name for entity in corpus.entities})
            return Trial(part, document_record(document, query_entities.in_document(scratch, document)))
