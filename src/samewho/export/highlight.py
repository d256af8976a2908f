"""Mentions in their context."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from samewho.core import Document, Mention, Span

_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_LONGEST_TITLE = 80


def printable(text: str) -> str:
    """On one line, and without the control characters that a terminal would obey."""
    return _SPACE.sub(" ", text)


def title_of(metadata: Mapping[str, object], text: str) -> str:
    """The title that came with a document, or else the start of its first line."""
    given = metadata.get("title")
    line = given if isinstance(given, str) and given.strip() else text[:300].lstrip("# \t\r\n").partition("\n")[0]
    line = printable(line).strip()
    return line if len(line) <= _LONGEST_TITLE else line[:_LONGEST_TITLE].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def whereabouts(document: Document, mentions: Sequence[Mention]) -> list[str]:
    """What a citation needs besides the id: the file, where a record's own id hides it, and a PDF's pages."""
    file = PurePath(document.source)
    found = [f"in {printable(file.name)}"] if file.is_absolute() and file.name not in document.id else []
    if pages := sorted({page for mention in mentions if (page := document.page_at(mention.start))}):
        found.append(f"{'pages' if pages[1:] else 'page'} {', '.join(map(str, pages))}")
    return found


def passages(text: str, mentions: Sequence[Mention], margin: int = 60) -> Iterator[list[tuple[str, bool]]]:
    """Short passages that show every mention. Each is a run of (text, whether it is a mention)."""
    return (passage for _, passage in placed_passages(text, mentions, margin))


def placed_passages(
    text: str, mentions: Sequence[Mention], margin: int = 60
) -> Iterator[tuple[list[int], list[tuple[str, bool]]]]:
    """Each passage, after the offsets of the mentions that it marks."""
    spans: list[Span] = []
    for start, end in sorted(mention.name_span or (mention.start, mention.end) for mention in mentions):
        if spans and start < spans[-1][1]:
            start = spans[-1][1]
        if spans and start < end and (start - spans[-1][1] > margin or end - spans[0][0] > 2 * margin):
            yield [offset for offset, _ in spans], _passage(text, spans, margin)
            spans = []
        if start < end:
            spans.append((start, end))
    if spans:
        yield [offset for offset, _ in spans], _passage(text, spans, margin)


def _passage(text: str, spans: Sequence[Span], margin: int) -> list[tuple[str, bool]]:
    first, last = spans[0][0], spans[-1][1]
    before, after = printable(text[max(first - margin, 0) : first]), printable(text[last : last + margin])
    parts = [("…" + before.partition(" ")[2] if first > margin else before.lstrip(), False)]
    for (start, end), (following, _) in zip(spans, [*spans[1:], (last, last)], strict=True):
        parts += (printable(text[start:end]), True), (printable(text[end:following]), False)
    return [*parts, (after.rpartition(" ")[0] + "…" if last + margin < len(text) else after.rstrip(), False)]
