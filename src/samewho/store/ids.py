"""The rules for entities' ids."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count


def candidates(document: str, start: int) -> Iterator[str]:
    """Forty bits, which a person can still type. The next is tried if one is or was in use."""
    for attempt in count():
        digest = hashlib.blake2b(f"{attempt}:{start}:{document}".encode(), digest_size=5).digest()
        yield "e" + base64.b32encode(digest).decode().lower()


def inherit(
    groups: Sequence[Sequence[int]],
    earlier: Mapping[int, str],
    restored: Mapping[int, str],
    mentions: Callable[[Sequence[int]], int],
) -> tuple[dict[int, str], dict[str, int]]:
    """The old id that each group of summaries keeps, if any, and the group that each old id now leads to.

    An id goes to the group with the most of its summaries, then the most of its mentions, then the first. A group that
    gets several keeps that of its largest part. The ids that an undo has `restored` come before all others.
    """
    parts: dict[tuple[bool, str, int], list[int]] = defaultdict(list)
    for n, group in enumerate(groups if earlier or restored else ()):
        for summary in group:
            if summary in restored:
                parts[False, restored[summary], n].append(summary)
            if summary in earlier:
                parts[True, earlier[summary], n].append(summary)
    rivals: dict[str | int, int] = defaultdict(int)
    for _, id, n in parts:
        rivals[id] += 1
        rivals[n] += 1

    def rank(claim: tuple[bool, str, int]) -> tuple[bool, int, int]:
        ordinary, id, n = claim
        return ordinary, -len(parts[claim]), -mentions(parts[claim]) if rivals[id] + rivals[n] > 2 else 0

    ids: dict[int, str] = {}
    heirs: dict[str, int] = {}
    for _, id, n in sorted(parts, key=rank):
        if heirs.setdefault(id, n) == n:
            ids.setdefault(n, id)
    return ids, heirs
