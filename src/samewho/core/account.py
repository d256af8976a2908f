"""How much a run read and skipped, in a few lines."""

import re
from collections import Counter
from collections.abc import Mapping

# The account names this many causes, and sums the rest.
_MOST_CAUSES = 8
# What differs between two files that were skipped for one cause: a library's own words, a line, and a count of cells.
_PARTICULARS = re.compile(r" \(.*\)|^line \d+: | at line \d+")
_CELLS = re.compile(r"^\d+ cells under \d+ columns")
# The remedy comes after the cause. A line that installs what is missing serves every such file, and is kept.
_REMEDY = re.compile(r"(?:; |\. )(?!.*pip install).*")


def cause_of(reason: str) -> str:
    """The part of a reason that does not depend on the file."""
    return _CELLS.sub("more cells than columns", _REMEDY.sub("", _PARTICULARS.sub("", reason)))


def largest_first(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def account(read: Counter[str], causes: Counter[str]) -> str:
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in largest_first(read))
    lines = [f"Read {read.total():,}: {kinds}." if read else "Read nothing."]
    if causes:
        named = largest_first(causes)[:_MOST_CAUSES]
        if rest := causes.total() - sum(count for _, count in named):
            named.append(("other reasons", rest))
        width = len(f"{causes.total():,}")
        lines += [f"Skipped {causes.total():,}:", *(f"  {count:{width},}  {cause}" for cause, count in named)]
    return "\n".join(lines)
