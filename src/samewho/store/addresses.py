"""The e-mail addresses that summaries have."""

from collections.abc import Collection
from typing import NamedTuple

from samewho.store.database import AMONG, Database, listed

_OF_NAMES = f"SELECT address FROM summaries JOIN addresses ON summary = number WHERE name {AMONG}"
_SHARING = f"FROM addresses a JOIN summaries s ON s.number = a.summary WHERE address IN ({_OF_NAMES})"


class Holder(NamedTuple):
    """A spelling in a cluster, and how many of its summaries have an address."""

    cluster: int
    spelling: str
    uses: int


class Addresses:
    def __init__(self, database: Database) -> None:
        self.db = database

    def _exist(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM addresses"))

    def partners(self, names: Collection[int]) -> list[int]:
        """The names that share an address with any of these."""
        return self.db.column(f"SELECT DISTINCT s.name {_SHARING}", listed(names)) if self._exist() else []

    def holders(self, names: Collection[int]) -> list[list[Holder]]:
        """Those of each address that any of these names has."""
        sql = f"""SELECT address, (SELECT cluster FROM members WHERE summary = s.number), spelling, count(*) {_SHARING}
            GROUP BY 1, 2, 3"""
        found: dict[str, list[Holder]] = {}
        for address, *holder in self.db.execute(sql, listed(names)) if self._exist() else ():
            found.setdefault(address, []).append(Holder(*holder))
        return list(found.values())
