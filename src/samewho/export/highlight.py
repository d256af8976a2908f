"""Mentions in their context."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PurePath

from samewho.core import Document, Mention, Span
from samewho.export.lines import flowing

_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_LINE_BREAK = re.compile(r"\s*\n\s*")
_LONGEST_TITLE = 80
# A longer first line is a paragraph, which follows in the text.
_LONGEST_HEADLINE = 200


def printable(text: str) -> str:
    """On one line, and without the control characters that a terminal would obey."""
    return _SPACE.sub(" ", text)


def title_of(metadata: Mapping[str, object], text: str, *, whole: bool = False) -> str:
    """The title that came with a document, or else its first line. It is cut to suit a list, unless `whole`."""
    given = metadata.get("title")
    if isinstance(given, str) and given.strip():
        line, longest = given, len(given)
    else:
        line, longest = text[:300].lstrip("# \t\r\n").partition("\n")[0], _LONGEST_HEADLINE
    line, longest = printable(line).strip(), longest if whole else _LONGEST_TITLE
    return line if len(line) <= longest else line[:longest].rsplit(" ", 1)[0].rstrip(",;:") + "…"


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


def _in_lines(text: str) -> str:
    return "\n".join(map(printable, _LINE_BREAK.split(text)))


def passages_in_lines(
    text: str, mentions: Sequence[Mention], margin: int
) -> Iterator[tuple[list[int], list[tuple[str, bool]]]]:
    """As `placed_passages`, for a page, which can show the text's own lines."""
    reach = max((mention.end for mention in mentions), default=0) + margin + 1
    return placed_passages(flowing(text[:reach]), mentions, margin, _in_lines)


def placed_passages(
    text: str, mentions: Sequence[Mention], margin: int = 60, tidy: Callable[[str], str] = printable
) -> Iterator[tuple[list[int], list[tuple[str, bool]]]]:
    """Each passage, after the offsets of the mentions that it marks."""
    spans: list[Span] = []
    for start, end in sorted(mention.name_span or (mention.start, mention.end) for mention in mentions):
        if spans and start < spans[-1][1]:
            start = spans[-1][1]
        if spans and start < end and (start - spans[-1][1] > margin or end - spans[0][0] > 2 * margin):
            yield [offset for offset, _ in spans], _passage(text, spans, margin, tidy)
            spans = []
        if start < end:
            spans.append((start, end))
    if spans:
        yield [offset for offset, _ in spans], _passage(text, spans, margin, tidy)


def _passage(text: str, spans: Sequence[Span], margin: int, tidy: Callable[[str], str]) -> list[tuple[str, bool]]:
    first, last = spans[0][0], spans[-1][1]
    before, after = tidy(text[max(first - margin, 0) : first]), tidy(text[last : last + margin])
    parts = [("…" + before.partition(" ")[2] if first > margin else before.lstrip(), False)]
    for (start, end), (following, _) in zip(spans, [*spans[1:], (last, last)], strict=True):
        parts += (tidy(text[start:end]), True), (tidy(text[end:following]), False)
    return [*parts, (after.rpartition(" ")[0] + "…" if last + margin < len(text) else after.rstrip(), False)]
