"""What the encoder reads: windows of subwords, each with the case of its word and the space before it."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from samewho.language.tokens import Gap

# The most subwords that the encoder reads at once. Attention takes a tenth of the time at this length.
WINDOW = 256
# The rest of a longer word, such as an address, tells nothing more.
MOST_SUBWORDS = 8
CASES = 5
# A shape for each case and gap, for each case inside a word, and for the marks at a window's ends.
SHAPES = CASES * (len(Gap) + 1) + 1
_STOPS = frozenset({".", "!", "?", "..."})
_REMEMBERED = 1 << 15


class Window(NamedTuple):
    """The encoder's inputs. `firsts` and `lasts` are the places of each word's first and last subword."""

    subwords: NDArray[np.int64]
    shapes: NDArray[np.int64]
    firsts: NDArray[np.int64]
    lasts: NDArray[np.int64]


def case_of(word: str) -> int:
    if word.islower():
        return 0
    if word.istitle():
        return 1
    return 2 if word.isupper() else 3 if word != word.lower() else 4


class Subwords:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self._opening, self._closing = tokenizer.encode("").ids
        self._unknown = tokenizer.token_to_id("[UNK]") or tokenizer.token_to_id("<unk>") or 0
        self.of_word = lru_cache(_REMEMBERED)(self._of_word)

    def _of_word(self, word: str, spaced: bool) -> list[int]:
        """In the case that the vocabulary knows best, so that "MADRID" and "madrid" are read as "Madrid" is."""
        space = " " if spaced or word[0].isalnum() else ""
        forms = dict.fromkeys([word] if word.istitle() else [word, word.lower(), word.capitalize()])
        ways: list[list[int]] = []
        for form in forms:
            ways.append(self.tokenizer.encode(space + form, add_special_tokens=False).ids)
            if len(ways[-1]) == 1:
                break
        return min(ways, key=len)[:MOST_SUBWORDS] or [self._unknown]

    def windows(self, words: Sequence[str], gaps: Sequence[Gap]) -> Iterator[Window]:
        """Each word is in one window. They are of about one length, and end where a sentence seems to."""
        parts = [*map(self.of_word, words, map(bool, gaps))]
        before = np.cumsum([0, *map(len, parts)])
        start = 0
        while start < len(words):
            end = _window_end(words, gaps, before, start)
            firsts = before[start:end] - before[start] + 1
            lengths = np.diff(before[start : end + 1])
            cases = np.fromiter(map(case_of, words[start:end]), np.int64)
            shapes = np.concatenate([[SHAPES - 1], np.repeat(cases + CASES * len(Gap), lengths), [SHAPES - 1]])
            shapes[firsts] = cases + CASES * np.fromiter(gaps[start:end], np.int64)
            subwords = np.array([self._opening, *chain.from_iterable(parts[start:end]), self._closing])
            yield Window(subwords, shapes, firsts, firsts + lengths - 1)
            start = end


def _window_end(words: Sequence[str], gaps: Sequence[Gap], before: NDArray[np.int64], start: int) -> int:
    room, left = WINDOW - 2, before[-1] - before[start]
    if left <= room:
        return len(words)
    # The last two windows share what is left, so that neither is a scrap with no context.
    wanted = before[start] + (room if left > 1.6 * room else left / 2)
    earliest, latest = np.searchsorted(before, [before[start] + room // 3, before[start] + room], "right")

    def cost(end: int, distance: float) -> float:
        if gaps[end] == Gap.PARAGRAPH:
            awkward = 0.0
        elif gaps[end] == Gap.NOTHING:
            awkward = 4.0
        elif words[end - 1] in _STOPS or (words[end - 2] in _STOPS and not words[end - 1].isalnum()):
            awkward = 0.15
        elif gaps[end] == Gap.LINE or not words[end - 1].isalnum():
            awkward = 2.0
        else:
            awkward = 3.0 if words[end - 1].islower() or words[end].islower() else 3.5
        return awkward * room + distance

    # No end costs less than its distance, so the search goes outward, and soon stops.
    distances, best = abs(before[earliest:latest] - wanted).tolist(), (math.inf, 0)
    for distance, end in sorted(zip(distances, range(earliest, latest), strict=True)):
        if distance > best[0]:
            break
        best = min(best, (cost(end, distance), end))
    return best[1]
