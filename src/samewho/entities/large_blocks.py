"""A name in hundreds of documents is mostly that of one famous bearer. Then its contexts need not all be read."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from samewho.core.summary import Member, Summary
from samewho.entities.occupations import occupations
from samewho.names import has_many_bearers

# A smaller block is always compared in full, which gives each member a confidence of its own.
LARGE = 200
SAMPLE = 48
_TERMS_OF_A_STRANGER = 200

# Clusters some members. Gives the least confidence in any of them if they are one entity, and otherwise None.
Whole = Callable[[Sequence[Member]], float | None]


def _stranger(summary: Summary, number: int) -> Member:
    words = [f"{number}x{n}" for n in range(_TERMS_OF_A_STRANGER)]
    bare = replace(summary, document=str(number), sentences=(0,), descriptions=(), addresses=(), passages=())
    return Member(bare, [" ".join(words)])


def settled_by_name(block: Sequence[Member], whole: Whole) -> tuple[list[int], float]:
    """The members that are one entity whatever their contexts say, and the confidence in them.

    They agree in all their attributes, even two with nothing in common would merge, and a sample shows no namesake.
    """
    summaries = [member.summary for member in block]
    kinds = [(s.name, s.type, s.team, s.within, s.link is None) for s in summaries]
    [(usual, count)] = Counter(kinds).most_common(1)
    namesakes = len({s.addresses for s in summaries} - {()}) > 1 and has_many_bearers(usual[0])
    if count < LARGE or not usual[-1] or namesakes:
        return [], 1.0
    plain = [n for n, kind in enumerate(kinds) if kind == usual]
    chosen = [plain[n * count // SAMPLE] for n in range(SAMPLE)]
    if whole([_stranger(summaries[plain[0]], number) for number in range(2)]) is None:
        return [], 1.0
    if (confidence := whole([block[n] for n in chosen])) is None:
        return [], 1.0
    genders = {None, *(summaries[n].gender for n in chosen)}
    work = reduce(or_, (occupations(summaries[n]) for n in chosen))
    return [n for n in plain if summaries[n].gender in genders and not occupations(summaries[n]) & ~work], confidence
