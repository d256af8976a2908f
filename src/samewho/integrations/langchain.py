"""A LangChain transformer that splits documents into resolved chunks."""

from collections.abc import Sequence
from typing import Any, Unpack

from langchain_core.documents import BaseDocumentTransformer, Document

from samewho.core import Document as Plain
from samewho.corpus.corpus import resolve
from samewho.corpus.options import Options, StrPath
from samewho.read.source import content_id


class ResolvedChunks(BaseDocumentTransformer):
    """Each chunk keeps its document's metadata, and gains `start_index`, `end_index`, `entity_ids` and `entity_names`.

    Ids hold within one call or, with a `store`, across calls. The options are those of `samewho.resolve`.
    """

    def __init__(self, chunk_size: int = 1000, store: StrPath | None = None, **options: Unpack[Options]) -> None:
        self.chunk_size, self.store, self.options = chunk_size, store, options

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        """A document that samewho skips, such as one in another language, is cut all the same, and nothing is lost."""
        documents = list(documents)
        records = [{"id": content_id(each.page_content), "text": each.page_content} for each in documents]
        named = (
            record | {"names": each.metadata.get("names")} for record, each in zip(records, documents, strict=True)
        )
        chunks = []
        with resolve(named, self.store, **self.options) as corpus:
            for source, record in zip(documents, records, strict=True):
                id = self.options.get("prefix", "") + record["id"]
                found = corpus.document(id) if id in corpus._store.documents else Plain(id=id, text=record["text"])
                for chunk in found.chunks(self.chunk_size):
                    names = [corpus.entity(entity).name for entity in chunk.entities]
                    gained = {"start_index": chunk.start, "end_index": chunk.end}
                    entities = {"entity_ids": list(chunk.entities), "entity_names": names}
                    chunks.append(Document(chunk.text, metadata=source.metadata | gained | entities))
        return chunks
