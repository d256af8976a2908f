"""Which document of the response answers which of the key."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import zip_longest
from pathlib import PurePosixPath

from samewho.core.labelled import Labelled
from samewho.scoring.positions import letters

Pair = tuple[Labelled | None, Labelled | None]


def pair_documents(keys: Iterable[Labelled], responses: Iterable[Labelled]) -> Iterator[Pair]:
    """Pairs by id, then by text, then by file name (`texts/a.txt` answers `a`). None stands for a missing partner.

    Only documents that still wait for a partner are held in memory.
    """
    for label in (_id, _text, _file_name):
        keys, responses = yield from _pair_by(label, keys, responses)
    yield from ((key, None) for key in keys)
    yield from ((None, response) for response in responses)


def _id(document: Labelled) -> str:
    return document.id


def _text(document: Labelled) -> str:
    return letters(document.text)


def _file_name(document: Labelled) -> str:
    return PurePosixPath(document.id.replace("\\", "/")).name.removesuffix(".txt")


def _pair_by(
    label: Callable[[Labelled], str], keys: Iterable[Labelled], responses: Iterable[Labelled]
) -> Generator[Pair, None, tuple[list[Labelled], list[Labelled]]]:
    """Yields the pairs, and returns the keys and the responses that are left."""
    waiting: list[defaultdict[str, deque[Labelled]]] = [defaultdict(deque), defaultdict(deque)]
    for arrivals in zip_longest(keys, responses):
        for side, document in enumerate(arrivals):
            if document is None:
                continue
            name = label(document)
            waiting[side][name].append(document)
            if waiting[1 - side].get(name):
                yield waiting[0][name].popleft(), waiting[1][name].popleft()
    left = [[document for queue in side.values() for document in queue] for side in waiting]
    return left[0], left[1]
