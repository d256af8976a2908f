"""Mentions in their context."""

import re
from collections.abc import Iterator, Mapping, Sequence

from samewho.model import Mention, Span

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


def passages(text: str, mentions: Sequence[Mention], margin: int = 60) -> Iterator[list[tuple[str, bool]]]:
    """Short passages that show every mention. Each is a run of (text, whether it is a mention)."""
    spans: list[Span] = []
    for start, end in sorted(mention.name_span or (mention.start, mention.end) for mention in mentions):
        if spans and start < spans[-1][1]:
            start = spans[-1][1]
        if spans and start < end and (start - spans[-1][1] > margin or end - spans[0][0] > 2 * margin):
            yield _passage(text, spans, margin)
            spans = []
        if start < end:
            spans.append((start, end))
    if spans:
        yield _passage(text, spans, margin)


def _passage(text: str, spans: Sequence[Span], margin: int) -> list[tuple[str, bool]]:
    first, last = spans[0][0], spans[-1][1]
    before, after = printable(text[max(first - margin, 0) : first]), printable(text[last : last + margin])
    parts = [("…" + before.partition(" ")[2] if first > margin else before.lstrip(), False)]
    for (start, end), (following, _) in zip(spans, [*spans[1:], (last, last)], strict=True):
        parts += (printable(text[start:end]), True), (printable(text[end:following]), False)
    return [*parts, (after.rpartition(" ")[0] + "…" if last + margin < len(text) else after.rstrip(), False)]
