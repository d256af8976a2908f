"""SQLite: documents, summaries, entities, decisions."""

import json
from pathlib import Path
from typing import Any

from samewho.store.addresses import Addresses
from samewho.store.clusters import Clusters
from samewho.store.database import Database
from samewho.store.decisions import Decisions
from samewho.store.documents import Documents
from samewho.store.entities import Entities
from samewho.store.holdings import Holdings
from samewho.store.mentions import MentionRows
from samewho.store.names import Names
from samewho.store.passages import PassageIndex
from samewho.store.quotations import Quotations
from samewho.store.scans import Scans
from samewho.store.versions import Versions


class Store(Database):
    def __init__(self, path: Path | None, *, create: bool = False) -> None:
        super().__init__(path, create=create)
        self.documents = Documents(self)
        self.versions = Versions(self)
        self.decisions = Decisions(self)
        self.mentions = MentionRows(self)
        self.quotations = Quotations(self)
        self.holdings = Holdings(self)
        self.names = Names(self)
        self.addresses = Addresses(self)
        self.scans = Scans(self)
        self.clusters = Clusters(self)
        self.entities = Entities(self)

    def _complete_migration(self) -> None:
        PassageIndex(self).add_missing()

    def recall(self, key: str, default: Any = None) -> Any:
        value = self.value("SELECT value FROM meta WHERE key = ?", key)
        return default if value is None else json.loads(value)

    def remember(self, key: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, json.dumps(value))

    def unsettled(self) -> bool:
        """Whether a run has begun to change the store, and has not ended."""
        sql = "SELECT 1 FROM pending_names UNION ALL SELECT 1 FROM meta WHERE key IN ('reanalyse', 'recluster')"
        return bool(self.documents.waiting() or self.value(sql))

    def settle(self) -> None:
        """Clustering has caught up with the documents."""
        self.remember("settled", self.value("SELECT coalesce(max(number), 0) FROM documents"))
        self.execute("DELETE FROM meta WHERE key IN ('reanalyse', 'recluster')")
        self.execute("DELETE FROM pending_names")
        self.execute("DELETE FROM pending_entities")
