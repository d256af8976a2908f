"""Documents of different files that come with the same id, as when two tables both number their rows from 1."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain, count
from pathlib import PurePath

from samewho.store import Store
from samewho.store.versions import SHARED


def qualified(id: str, source: str, taken: Callable[[str], object]) -> str:
    """The id after its file's name, as in "tips.csv#1", with as many of the file's folders as it needs to be free."""
    parts = PurePath(source.strip("<>")).parts
    files = ("/".join(parts[-depth:]) for depth in range(1, len(parts) + 1))
    ids = chain((f"{file}#{id}" for file in files), (f"{source}#{id}-{n}" for n in count(2)))
    return next(candidate for candidate in ids if not taken(candidate))


def put_in_order(store: Store) -> None:
    """Of the documents that a run adds, the one whose path sorts first has the plain id, whichever was read first."""
    versions = store.versions
    rivals: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for id, source, place in versions.sharing():
        rivals[place.removeprefix(SHARED)].append((source, id))
    with store.transaction():
        for own, documents in rivals.items():
            holder = versions.latest(own)
            if holder and own not in store.documents and versions.place_of(own) is None:
                documents.append((holder.source, own))
            ordered = sorted(documents)
            for n, (_, id) in enumerate(ordered):
                versions.rename(id, f"{SHARED}{n}", None)
            for n, (source, _) in enumerate(ordered):
                if versions.latest(own):
                    versions.rename(f"{SHARED}{n}", qualified(own, source, versions.latest), SHARED + own)
                else:
                    versions.rename(f"{SHARED}{n}", own, None)
