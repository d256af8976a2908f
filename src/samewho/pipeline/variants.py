"""Keeps the store's graph of names current: which are variants of one another, and which are short for which."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from samewho.entities.blocking import relate
from samewho.model.batches import batched
from samewho.names import KEYS_VERSION, Aliases, keys, normal_form
from samewho.pipeline.workers import Runner
from samewho.store import Store
from samewho.store.names import Name, Relation, hashed

_NAMES_A_TASK = 2000
_PAIRS_A_TASK = 20_000
_ROWS_AT_A_TIME = 100_000

# The keys that a name is filed under, and those that find its candidates. A large corpus has tens of millions.
_Keys = tuple["array[int]", "array[int]"]


def _keys(names: Sequence[Name]) -> list[_Keys]:
    # Without a type a name has the keys of every type that it could be, since the tagger's may be wrong.
    found = ([keys(name.spelling, type) for type in (None, name.type)] for name in names)
    return [(array("q", hashed({*a.filed, *b.filed})), array("q", hashed({*a.lookup, *b.lookup}))) for a, b in found]


def _links(task: Sequence[tuple[Name, list[Name]]]) -> list[tuple[int, int, Relation]]:
    # The user's pairs are joined after clustering, so they change no block.
    pairs, aliases = ((name, other) for name, others in task for other in others), Aliases()
    return [(a.number, b.number, found) for a, b in pairs if (found := relate(a[1:], b[1:], aliases))]


def _filed(names: Sequence[Name], found: Sequence[_Keys]) -> Iterator[tuple[int, int]]:
    """(key, name) in the order of the table, in which they are written several times as fast."""
    filed = np.frombuffer(b"".join(own for own, _ in found), np.int64)
    numbers = np.repeat([name.number for name in names], [len(own) for own, _ in found] or 0)
    order = filed.argsort(kind="stable")
    for start in range(0, len(order), _ROWS_AT_A_TIME):
        some = order[start : start + _ROWS_AT_A_TIME]
        yield from zip(filed[some].tolist(), numbers[some].tolist(), strict=True)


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

    def keyed(names: list[Name]) -> list[_Keys]:
        return [found for task in workers.map(_keys, batched(names, lambda _: 1, _NAMES_A_TASK)) for found in task]

    store.names.unfile(_filed(old, keyed(old)))
    found = keyed(new)
    store.names.file(_filed(new, found))
    fresh = {name.number for name in new}
    candidates = (
        (name, [o for o in store.names.filed_under(lookup) if o.number not in fresh or o.number < name.number])
        for name, (_, lookup) in zip(new, found, strict=True)
    )
    for links in workers.map(_links, batched(candidates, lambda item: len(item[1]), _PAIRS_A_TASK)):
        store.names.link(links)
