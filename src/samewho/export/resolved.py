"""Resolved text: a document, or a slice of it, with names in place of its pronouns."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from samewho.core import Document, InputError, Mention, Span
from samewho.core.links import chances_of_name
from samewho.core.passages import sentence_spans
from samewho.core.text import Chunk
from samewho.export.rewriting import english, spanish
from samewho.export.rewriting.draft import Draft
from samewho.export.rewriting.glosses import gloss, unadorned
from samewho.export.rewriting.quotations import quoted_words
from samewho.export.rewriting.referents import referents

# A link that is less likely stays as it was: a wrong name is worse than a pronoun. Chosen on the development splits.
LEAST_CHANCE = 0.9
_REWRITERS = {"en": english.rewrite, "es": spanish.rewrite}
_VISIBLE = re.compile(r"\S+")


class Resolution:
    """Rewrites each pronoun and dropped subject whose chain has a name, where the result is grammatical.

    `names` gives the corpus-wide name of each entity id; other chains go by the fullest name that they hold. Words
    inside quotation marks stay as they were said, unless `quoted` is set.
    """

    def __init__(
        self, document: Document, names: Mapping[str, str], *, quoted: bool = False, least: float = LEAST_CHANCE
    ) -> None:
        self.document, self._draft, self.referents = document, Draft(document), referents(document, names)
        draft, chances = self._draft, chances_of_name(document.mentions)
        self._untouched = set() if quoted else quoted_words(draft)
        self._sure = sorted((m for m in document.mentions if chances[m.start, m.end] >= least), key=lambda m: m.start)
        self.rewritten: list[Mention] = []
        for mention in (m for m in self._sure if m.kind in ("pronoun", "zero") and m.chain in self.referents):
            at, edits = draft.word_at(mention.start), draft.edits
            if at not in self._untouched and draft.is_word(at) and draft.within_word(mention, at):
                _REWRITERS[document.lang or "en"](draft, at, mention, self.referents[mention.chain])
                self.rewritten += [mention] * (draft.edits > edits)

    def mentions(self, start: int, end: int) -> list[Mention]:
        """The sure ones that begin in a slice."""
        low, high = (bisect_left(self._sure, offset, key=lambda m: m.start) for offset in (start, end))
        return self._sure[low:high]

    def glossed(self, start: int, end: int) -> Iterator[tuple[Mention, dict[int, tuple[str, str]]]]:
        """Each entity's first short name or description, unless the slice has its full name, with what it gains."""
        written = " ".join(self.document.text[start:end].split()).casefold()
        done, taken, reach = set[str](), set[int](), start
        for mention in self.mentions(start, end):
            referent, span = self.referents.get(mention.chain), mention.name_span
            inside_a_name, reach = bool(span and span[1] <= reach), max(reach, span[1] if span else 0)
            if not referent or inside_a_name or mention.kind in ("pronoun", "zero") or referent.name in done:
                continue
            if unadorned(referent).casefold() in written:
                done.add(referent.name)
                continue
            gains = gloss(self._draft, mention, referent) if (span or (0, mention.end))[1] <= end else {}
            if gains and self._untouched.isdisjoint(gains) and taken.isdisjoint(gains):
                done.add(referent.name)
                taken.update(gains)
                yield mention, gains

    def text(self, start: int, end: int, *, with_glosses: bool) -> str:
        glossed = self.glossed(start, end) if with_glosses else ()
        return self._draft.render(
            start, max(start, end), {n: gain for _, gains in glossed for n, gain in gains.items()}
        )


def resolved_text(document: Document, names: Mapping[str, str] | None = None, *, quoted: bool = False) -> str:
    """The whole text, in which only pronouns and dropped subjects change."""
    return Resolution(document, names or {}, quoted=quoted).text(0, len(document.text), with_glosses=False)


# The last that was made, since a user's own splitter asks for one document's slices in turn.
_latest: list[Resolution] = []


def _resolution(document: Document) -> Resolution:
    found = next((each for each in _latest if each.document is document), None) or Resolution(document, document._names)
    _latest[:] = [found]
    return found


def resolved_slice(document: Document, start: int, end: int) -> str:
    return _resolution(document).text(start, end, with_glosses=True)


def chunk_spans(text: str, size: int) -> Iterator[Span]:
    """Whole sentences, as many as fit. A longer one is cut between words, and a longer word where it must be."""
    start = end = 0
    for sentence in sentence_spans(text):
        words = [word.span() for word in _VISIBLE.finditer(text, *sentence)]
        pieces = [(words[0][0], words[-1][1])] if words else []
        if pieces and pieces[0][1] - pieces[0][0] > size:
            pieces = [(low, min(low + size, last)) for first, last in words for low in range(first, last, size)]
        for n, (low, high) in enumerate(pieces):
            if start < end and (high - start > size or (not n and pieces[1:])):
                yield start, end
                start = end
            start, end = start if start < end else low, high
    if start < end:
        yield start, end


def chunks(document: Document, size: int) -> Iterator[Chunk]:
    if not isinstance(size, int) or size < 1:
        raise InputError(f"the size of a chunk is {size!r:.40}; give a number of characters, such as 1000")
    resolution = _resolution(document)
    for start, end in chunk_spans(document.text, size):
        ids = dict.fromkeys(m.entity for m in resolution.mentions(start, end) if m.entity)
        text = resolution.text(start, end, with_glosses=True)
        yield Chunk(document=document.id, start=start, end=end, text=text, entities=tuple(ids))
