"""Where the words of a text are after it has been edited."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from samewho.core import Span

_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
# A span is judged by this many words on each side: about a sentence in all.
_CONTEXT = 8


class Alignment:
    """A span has a place in the new text only if its surroundings came with it. The same name alone is not enough."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new

    @cached_property
    def _starts(self) -> list[int]:
        return [word.start() for word in _WORD.finditer(self._old)]

    @cached_property
    def _shifts(self) -> dict[int, int]:
        """How far each word that is still there has moved, by its place among the old words."""
        new_starts = [word.start() for word in _WORD.finditer(self._new)]
        # The hint makes a small edit of a long text take little more than linear time.
        edits = Levenshtein.editops(_WORD.findall(self._old), _WORD.findall(self._new), score_hint=_CONTEXT)
        return {
            block.a + n: new_starts[block.b + n] - self._starts[block.a + n]
            for block in edits.as_matching_blocks()
            for n in range(block.size)
        }

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(end.end() for end in _SENTENCE_END.finditer(self._old)), len(self._old)]

    def of(self, span: Span) -> Span | None:
        if self._old == self._new:
            return span
        start, end = span
        for way in (self._in_place, self._with_its_sentence):
            shift = way(start, end)
            if shift is not None and self._new[start + shift : end + shift] == self._old[start:end]:
                return start + shift, end + shift
        return None

    def _in_place(self, start: int, end: int) -> int | None:
        """Most of the words around it are still there."""
        first, after = max(bisect_right(self._starts, start) - 1, 0), bisect_left(self._starts, end)
        around = [*range(max(first - _CONTEXT, 0), first), *range(after, min(after + _CONTEXT, len(self._starts)))]
        return self._shifts.get(first) if 2 * sum(n in self._shifts for n in around) > len(around) else None

    def _with_its_sentence(self, start: int, end: int) -> int | None:
        """Its sentence says more than the span, and stands once in each text, as when paragraphs change places."""
        starts = self._sentence_starts
        low, high = starts[bisect_right(starts, start) - 1], starts[bisect_left(starts, end)]
        sentence = self._old[low:high].rstrip()
        telling = _WORD.search(self._old[low:start] + self._old[end:high])
        once = telling and self._new.count(sentence) == self._old.count(sentence) == 1
        return self._new.index(sentence) - low if once else None


def overlap(a: Span, b: Span) -> float:
    """The share that two spans have in common, of all that they cover."""
    return max(min(a[1], b[1]) - max(a[0], b[0]), 0) / (max(a[1], b[1]) - min(a[0], b[0]))


def resemblance(old: str, new: str) -> float:
    """The share of their words that two texts have in common, whatever the order."""
    a, b = (Counter(_WORD.findall(text)) for text in (old, new))
    return 2 * (a & b).total() / max(a.total() + b.total(), 1)
