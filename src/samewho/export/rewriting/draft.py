"""A text as a row of words, with the changes that are to be made to it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping

from samewho.core import Document, Mention
from samewho.lexicon.word_classes import WordClass, word_classes

_LETTERS = r"(?:[^\W_][\u0300-\u036f\xad]*)+"
# A line break counts as a word, unless it is a hard wrap in the middle of a phrase.
_WORD = re.compile(
    rf"(?<=\w)['’](?i:s|d|m|t|ll|re|ve)\b|{_LETTERS}(?:-{_LETTERS})*|\n(?![^\S\n]*+[a-zá-ú])|[^\s\u200b-\u200f\ufeff*_]"
)


class Draft:
    """`draft[n]` is word n in lower case, and is empty beyond either end."""

    def __init__(self, document: Document) -> None:
        self.text, self.lang = document.text, document.lang or "en"
        self.apostrophe = "’" if self.text.count("’") > self.text.count("'") else "'"
        found = [match.span() for match in _WORD.finditer(self.text)]
        self.starts, self.ends = [start for start, _ in found], [end for _, end in found]
        self.replaced: dict[int, str] = {}
        self.before: dict[int, str] = {}
        self.after: dict[int, str] = {}
        # The mentions that begin at each word, and those that end at it.
        self.opening: defaultdict[int, list[Mention]] = defaultdict(list)
        self.closing: defaultdict[int, list[Mention]] = defaultdict(list)
        for mention in document.mentions:
            if mention.kind != "zero":
                self.opening[self.word_at(mention.start)].append(mention)
                self.closing[self.word_at(mention.end - 1)].append(mention)

    def __getitem__(self, n: int) -> str:
        return unicodedata.normalize("NFC", self.written(n)).lower().replace("’", "'")

    @property
    def edits(self) -> int:
        return len(self.replaced) + len(self.before) + len(self.after)

    def written(self, n: int) -> str:
        return self.text[self.starts[n] : self.ends[n]] if 0 <= n < len(self.starts) else ""

    def word_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def within_word(self, mention: Mention, n: int) -> bool:
        """Is the mention this word, or the end of it?"""
        return n >= 0 and mention.end == self.ends[n]

    def is_word(self, n: int) -> bool:
        return self[n][:1].isalnum()

    def capitalised(self, n: int) -> bool:
        return self.written(n)[:1].isupper()

    def classes(self, n: int) -> list[WordClass]:
        return word_classes(self[n], self.lang)

    def usual_class(self, n: int) -> WordClass | None:
        return next(iter(self.classes(n)), None)

    def opens(self, n: int, chain: int) -> bool:
        return any(mention.chain == chain for mention in self.opening[n])

    def closes(self, n: int, chain: int) -> bool:
        return any(mention.chain == chain for mention in self.closing[n])

    def words_in(self, start: int, end: int) -> range:
        """Those that lie wholly between these offsets."""
        return range(bisect_left(self.starts, start), bisect_right(self.ends, end))

    def render(self, start: int, end: int, glosses: Mapping[int, tuple[str, str]]) -> str:
        """A capital stays at the front of what takes its place. A word that is removed takes its space with it.

        `glosses` has what this slice alone puts before and after some words.
        """
        parts: list[str] = []
        done, owed, words = start, False, self.words_in(start, end)
        removed = {n + 1 for n in words[:-1] if self.replaced.get(n) == ""}
        for n in (
            n for n in words if any(n in own for own in (self.replaced, self.before, self.after, removed, glosses))
        ):
            own = self.written(n)
            owed |= self.capitalised(n) and (own != "I" or not (self.is_word(n - 1) or self[n - 1] in (",", ";")))
            word = self.replaced.get(n, own.lower() if n in self.before and own.istitle() else own)
            opening, closing = glosses.get(n, ("", ""))
            new = " ".join(filter(None, (self.before.get(n), opening, word, closing, self.after.get(n))))
            gap = self.text[done : self.starts[n]]
            parts += gap.lstrip() if n in removed and n - 1 not in self.before else gap, _capital(new) if owed else new
            done, owed = self.ends[n], owed and not new
        return "".join([*parts, self.text[done:end]])


def _capital(text: str) -> str:
    """Names such as eBay keep their own case."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
