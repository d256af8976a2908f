"""Keeps the store's graph of names current: which are variants of one another, and which are short for which."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from samewho.core.batches import batched
from samewho.entities.blocking import relate
from samewho.names import KEYS_VERSION, keys, normal_form, shares_in_corpus
from samewho.pipeline.workers import Runner
from samewho.store import Store
from samewho.store.clusters import NAME_SHARES
from samewho.store.names import Relation, StoredName, hashed

_NAMES_A_TASK = 2000
_PAIRS_A_TASK = 20_000
_ROWS_AT_A_TIME = 100_000

# The keys that a name is filed under, and those that find its candidates. A large corpus has tens of millions.
_Keys = tuple["array[int]", "array[int]"]


def _keys(names: Sequence[StoredName]) -> list[_Keys]:
    # Without a type a name has the keys of every type that it could be, since the tagger's may be wrong.
    found = ([keys(name.spelling, type) for type in (None, name.type)] for name in names)
    return [(array("q", hashed({*a.filed, *b.filed})), array("q", hashed({*a.lookup, *b.lookup}))) for a, b in found]


def _links(task: Sequence[tuple[StoredName, list[StoredName]]]) -> list[tuple[int, int, Relation]]:
    # The user's pairs are joined after clustering, so they change no block.
    pairs = ((name, other) for name, others in task for other in others)
    return [(a.number, b.number, found) for a, b in pairs if (found := relate(a[1:], b[1:]))]


class _KeyTable:
    """Names by their keys, in the order of the store's table, in which they are written several times as fast."""

    def __init__(self, names: Sequence[StoredName], found: Sequence[_Keys]) -> None:
        filed = np.frombuffer(b"".join(own for own, _ in found), np.int64)
        order = filed.argsort(kind="stable")
        self._names, self._keys = names, filed[order]
        self._places = np.arange(len(names), dtype=np.int32).repeat([len(own) for own, _ in found] or 0)[order]

    def rows(self) -> Iterator[tuple[int, int]]:
        numbers = np.array([name.number for name in self._names])
        for start in range(0, len(self._keys), _ROWS_AT_A_TIME):
            some = slice(start, start + _ROWS_AT_A_TIME)
            yield from zip(self._keys[some].tolist(), numbers[self._places[some]].tolist(), strict=True)

    def earlier(self, found: Sequence[_Keys]) -> Iterator[list[StoredName]]:
        """Each name's candidates among those before it. A query for each would be slower."""
        for first in range(0, len(found), _NAMES_A_TASK):
            lookups = [lookup for _, lookup in found[first : first + _NAMES_A_TASK]]
            keys = np.frombuffer(b"".join(lookups), np.int64)
            order = keys.argsort()
            keys, askers = keys[order], np.arange(len(lookups)).repeat(list(map(len, lookups)))[order]
            starts, ends = (self._keys.searchsorted(keys, side) for side in ("left", "right"))
            hits: list[set[int]] = [set() for _ in lookups]
            for asker, start, end in np.column_stack([askers, starts, ends])[ends > starts].tolist():
                hits[asker].update(self._places[start:end].tolist())
            for place, others in enumerate(hits, first):
                yield [self._names[other] for other in sorted(others) if other < place]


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

    def keyed(names: list[StoredName]) -> list[_Keys]:
        return [found for task in workers.map(_keys, batched(names, lambda _: 1, _NAMES_A_TASK)) for found in task]

    store.names.unfile(_KeyTable(old, keyed(old)).rows())
    found, any_stored = keyed(new), store.names.any_filed()
    table = _KeyTable(new, found)
    candidates = (
        (name, earlier + (store.names.filed_under(lookup) if any_stored else []))
        for name, (_, lookup), earlier in zip(new, found, table.earlier(found), strict=True)
    )
    for links in workers.map(_links, batched(candidates, lambda item: len(item[1]), _PAIRS_A_TASK)):
        store.names.link(links)
    store.names.file(table.rows())
    store.remember(NAME_SHARES, shares_in_corpus(store.names.people()))
