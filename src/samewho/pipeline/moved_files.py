"""Documents that come under a stored id from another path, because their file was moved or renamed."""

from functools import cached_property

from samewho.core import Document
from samewho.pipeline.alignment import resemblance
from samewho.pipeline.rows import AN_EDIT
from samewho.pipeline.sources import Sources
from samewho.store import Store
from samewho.store.packing import metadata_json
from samewho.store.versions import SHARED


class MovedFiles:
    """Serves one run."""

    def __init__(self, store: Store, sources: Sources) -> None:
        self._versions, self._sources = store.versions, sources

    @cached_property
    def _vanished_sharers(self) -> list[str]:
        return list(filter(self._sources.has_vanished, self._versions.sharing_sources()))

    def find(self, document: Document, place: str | None) -> str | None:
        """The id of the stored document that this is, if the file which that one came from is no longer there."""
        versions = self._versions
        holder = versions.latest(document.id)
        if holder and self._sources.has_vanished(holder.source):
            # A path says that it is the same file, even if edited. A record's own id, such as 1, may be any table's.
            edited = place and resemblance(versions.content(document.id).text, document.text) > AN_EDIT
            if edited or self._is_same(document.id, document):
                return document.id
        sharers = (versions.id_at(source, place or SHARED + document.id) for source in self._vanished_sharers)
        return next((id for id in sharers if id and self._is_same(id, document)), None)

    def _is_same(self, id: str, document: Document) -> bool:
        return self._versions.content(id)[:2] == (document.text, metadata_json(document))
