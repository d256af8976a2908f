"""Keeps the store's graph of names current: which are variants of one another, and which are short for which."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from samewho.core.batches import batched
from samewho.entities.blocking import relate
from samewho.names import KEYS_VERSION, keys, normal_form, shares_in_corpus
from samewho.names.key_table import KeyLists, KeyTable
from samewho.pipeline.workers import Runner
from samewho.store import Store
from samewho.store.clusters import NAME_SHARES
from samewho.store.names import Relation, StoredName

_NAMES_A_TASK = 1000
_PAIRS_A_TASK = 5000
_ROWS_AT_A_TIME = 20_000


def _keys_of(name: StoredName) -> set[str]:
    # Without a type a name has the keys of every type that it could be, since the tagger's may be wrong.
    return {*keys(name.spelling).filed, *keys(name.spelling, name.type).filed}


def _keys(names: Sequence[StoredName]) -> KeyLists:
    return KeyLists.of(map(_keys_of, names))


def _keyed(workers: Runner, names: Sequence[StoredName]) -> KeyTable:
    filed = KeyLists.of([])
    for more in workers.map(_keys, batched(names, lambda _: 1, _NAMES_A_TASK)):
        filed.extend(more)
    return KeyTable(filed)


def _links(task: Sequence[tuple[StoredName, list[StoredName]]]) -> list[tuple[int, int, Relation]]:
    # The user's pairs are joined after clustering, so they change no block.
    pairs = ((name, other) for name, others in task for other in others)
    return [(a.number, b.number, found) for a, b in pairs if (found := relate(a[1:], b[1:]))]


def _rows(table: KeyTable, names: Sequence[StoredName]) -> Iterator[tuple[int, int]]:
    """In the order of the store's table, in which they are written several times as fast."""
    numbers = np.array([name.number for name in names])
    for start in range(0, len(table.keys), _ROWS_AT_A_TIME):
        some = slice(start, start + _ROWS_AT_A_TIME)
        yield from zip(table.keys[some].tolist(), numbers[table.places[some]].tolist(), strict=True)


def keys_are_current(store: Store) -> bool:
    return bool(store.recall("keys_version") == KEYS_VERSION)


def start_afresh(store: Store) -> None:
    """Forgets all that was worked out from the names, and files each spelling as this version would."""
    spellings = store.names.spellings()
    store.names.refile([(new, n, name) for n, key, name in spellings if (new := normal_form(name)) != key])
    store.names.mark_all()
    store.remember("keys_version", KEYS_VERSION)


def update_links(store: Store, workers: Runner, pending: Sequence[int]) -> None:
    changes = store.names.refresh(pending)
    old, new = [name for name, _ in changes if name], [name for _, name in changes if name]
    store.names.unlink([name.number for name in old])
    store.names.unfile(_rows(_keyed(workers, old), old))
    table = _keyed(workers, new)
    stored = map(store.names.filed_under, table.filed.lookups()) if store.names.any_filed() else repeat([])
    # The new names meet each other in the table, since a query for each would be slower.
    candidates = (
        (name, [new[n] for n in found if n < place] + earlier)
        for place, (name, found, earlier) in enumerate(zip(new, table.candidates(), stored, strict=False))
    )
    for links in workers.map(_links, batched(candidates, lambda item: len(item[1]), _PAIRS_A_TASK)):
        store.names.link(links)
    store.names.file(_rows(table, new))
    store.remember(NAME_SHARES, shares_in_corpus(store.names.people()))
