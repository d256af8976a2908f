"""A glimpse of an entity's documents, for a notebook."""

import sqlite3
from dataclasses import replace

from samewho.core import Document
from samewho.store.database import Database
from samewho.store.documents import Documents

MOST_DOCUMENTS = 5


def excerpts(database: Database, entity: str) -> list[Document]:
    """Its first documents, each with only its mentions. None once the store is closed, which is no cause to fail."""
    documents = Documents(database)
    try:
        with database.snapshot():
            mentions = documents.mentions_of(entity, MOST_DOCUMENTS)
            found = map(documents.get, dict.fromkeys(mention.document for mention in mentions))
            return [replace(d, mentions=tuple(m for m in mentions if m.document == d.id)) for d in found]
    except sqlite3.ProgrammingError:
        return []
