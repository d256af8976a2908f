"""Keeps the store's graph of names current: which are variants of one another, and which are short for which."""

from collections.abc import Iterator, Sequence
from functools import partial

from samewho.entities.blocking import relate
from samewho.names import Aliases, keys
from samewho.pipeline.workers import Workers, batched
from samewho.store import Store
from samewho.store.names import Name, Relation, hashed

_NAMES_A_TASK = 2000
_PAIRS_A_TASK = 20_000


def _keys(aliases: Aliases, names: Sequence[Name]) -> list[tuple[list[int], list[int]]]:
    # Without a type a name has the keys of every type that it could be, since the tagger's may be wrong.
    found = [{keys(name.spelling, type, aliases) for type in (None, name.type)} for name in names]
    return [(hashed({k for f in both for k in f.filed}), hashed({k for f in both for k in f.lookup})) for both in found]


def _links(aliases: Aliases, task: Sequence[tuple[Name, list[Name]]]) -> list[tuple[int, int, Relation]]:
    pairs = ((name, other) for name, others in task for other in others)
    return [(a.number, b.number, found) for a, b in pairs if (found := relate(a[1:], b[1:], aliases))]


def update_links(store: Store, workers: Workers, aliases: Aliases) -> set[int]:
    """Returns the pending names, and those that they were linked to before."""
    pending = store.names.pending()
    touched = {*pending, *store.names.related(pending, "variant"), *store.names.related(pending, "long")}
    changes = list(store.names.refresh(pending))
    old, new = [name for name, _ in changes if name], [name for _, name in changes if name]
    store.names.unlink([name.number for name in old])

    def keyed(names: list[Name]) -> Iterator[tuple[Name, tuple[list[int], list[int]]]]:
        tasks = workers.map(partial(_keys, aliases), batched(names, lambda _: 1, _NAMES_A_TASK))
        return zip(names, (found for task in tasks for found in task), strict=True)

    store.names.unfile((key, name.number) for name, (filed, _) in keyed(old) for key in filed)
    found = list(keyed(new))
    store.names.file((key, name.number) for name, (filed, _) in found for key in filed)
    fresh = {name.number for name in new}
    candidates = (
        (name, [o for o in store.names.filed_under(lookup) if o.number not in fresh or o.number < name.number])
        for name, (_, lookup) in found
    )
    for links in workers.map(partial(_links, aliases), batched(candidates, lambda item: len(item[1]), _PAIRS_A_TASK)):
        store.names.link(links)
    return touched
