"""Who said what."""

from collections.abc import Iterator

from samewho.core.findings import Quotation
from samewho.query.excerpts import Excerpts
from samewho.query.paging import View
from samewho.store import Store
from samewho.store.documents import SETTLED

_ALL = f"FROM quotations q LEFT JOIN members m USING (summary) WHERE q.document <= {SETTLED}"
_OF_ENTITY = "FROM members m CROSS JOIN quotations q ON q.summary = m.summary WHERE m.entity = ?"
# A speaker whom a person has assigned is sure.
_ROW = """SELECT q.document, q.start, q."end", m.entity, (SELECT name FROM entities WHERE id = m.entity),
    iif(assigned OR m.summary IN (SELECT summary FROM holdings), 1.0, q.confidence)"""
_AT_A_TIME = 5000


def quotations(store: Store, entity: str | None = None) -> View[Quotation]:
    """All, or those of one speaker, in the order of the documents."""
    rows, values = (_OF_ENTITY, [entity]) if entity else (_ALL, [])

    def page(offset: int, limit: int) -> Iterator[Quotation]:
        excerpts, stop = Excerpts(store), count() if limit < 0 else offset + limit
        for first in range(offset, stop, _AT_A_TIME):
            with store.snapshot():
                sql = f'{_ROW} {rows} ORDER BY q.document, q.start, q."end" LIMIT ? OFFSET ?'
                found = [
                    Quotation(
                        **excerpts.fields(*place), speaker=id, speaker_name=name, confidence=chance if id else 0.0
                    )
                    for *place, id, name, chance in store.execute(sql, *values, min(stop - first, _AT_A_TIME), first)
                ]
            yield from found

    def count() -> int:
        return int(store.value(f"SELECT count(*) {rows}", *values))

    return View(count, page)


def unsearched(store: Store) -> int:
    """How many documents were analysed before samewho looked for quotations."""
    return int(store.value("SELECT count(*) FROM unquoted"))
