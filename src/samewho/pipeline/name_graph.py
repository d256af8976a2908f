"""Keeps the store's graph of names current: which are variants of one another, and which are short for which."""

from collections.abc import Iterator, Sequence

import numpy as np

from samewho.core.batches import batched
from samewho.entities.blocking import relate
from samewho.names import KEYS_VERSION, Keys, keys, normal_form, shares_in_corpus
from samewho.names.key_table import KeyLists, KeyTable, key_lists
from samewho.pipeline.workers import Runner
from samewho.store import Store
from samewho.store.clusters import NAME_SHARES
from samewho.store.names import Relation, StoredName

_NAMES_A_TASK = 1000
_PAIRS_A_TASK = 5000
_ROWS_AT_A_TIME = 20_000


def _keys_of(name: StoredName) -> Keys:
    # Without a type a name has the keys of every type that it could be, since the tagger's may be wrong.
    a, b = (keys(name.spelling, type) for type in (None, name.type))
    return Keys(tuple({*a.filed, *b.filed}), tuple({*a.lookup, *b.lookup}))


def _keys(names: Sequence[StoredName]) -> tuple[KeyLists, KeyLists]:
    return key_lists(map(_keys_of, names))


def _keyed(workers: Runner, names: Sequence[StoredName]) -> tuple[KeyTable, KeyLists]:
    filed, lookups = KeyLists.empty(), KeyLists.empty()
    for more_filed, more_lookups in workers.map(_keys, batched(names, lambda _: 1, _NAMES_A_TASK)):
        filed.extend(more_filed)
        lookups.extend(more_lookups)
    return KeyTable(filed), lookups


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
    store.names.unfile(_rows(_keyed(workers, old)[0], old))
    (table, lookups), any_stored = _keyed(workers, new), store.names.any_filed()
    # The new names meet each other in the table, since a query for each would be slower.
    candidates = (
        (name, [new[n] for n in found if n < place] + (store.names.filed_under(lookup) if any_stored else []))
        for place, (name, lookup, found) in enumerate(zip(new, lookups.each(), table.candidates(lookups), strict=True))
    )
    for links in workers.map(_links, batched(candidates, lambda item: len(item[1]), _PAIRS_A_TASK)):
        store.names.link(links)
    store.names.file(_rows(table, new))
    store.remember(NAME_SHARES, shares_in_corpus(store.names.people()))
