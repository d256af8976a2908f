"""A text with its mentions marked, the nested ones too."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from samewho.core import Document, Mention
from samewho.export.doubt import doubtful_links
from samewho.export.highlight import printable
from samewho.export.lines import flowing

# As many as marks.css has. A number beside each mark tells the threads apart where colour does not.
HUES = 10


class Thread(NamedTuple):
    """The mentions that are marked alike: those of one entity, or of a chain that has no name."""

    number: int
    label: str
    entity: str | None
    mentions: list[Mention]

    @property
    def style(self) -> str:
        return f"hue{(self.number - 1) % HUES}" if self.entity else "nameless"


class _Tag(NamedTuple):
    start: int
    end: int
    opening: str


def _label(mentions: Sequence[Mention]) -> str:
    """The fullest name, or else the first description."""
    names = [m.text[m.name_span[0] - m.start : m.name_span[1] - m.start] for m in mentions if m.name_span]
    described = next((m for m in mentions if m.kind == "nominal"), mentions[0])
    label = printable(max(names, key=len, default=described.text))
    return label if len(label) <= 60 else label[:59] + "…"


def threads(document: Document, names: Mapping[str, str] | None = None) -> list[Thread]:
    """Entities first, in the order of the text. A phrase with no name that nothing refers to again has none."""
    grouped: dict[str | int, list[Mention]] = {}
    for mention in sorted(document.mentions, key=lambda m: (m.start, -m.end)):
        grouped.setdefault(mention.entity or mention.chain, []).append(mention)
    kept = sorted((g for g in grouped.values() if g[0].entity or len(g) > 1), key=lambda g: not g[0].entity)
    return [
        Thread(number, (names or {}).get(group[0].entity or "") or _label(group), group[0].entity, group)
        for number, group in enumerate(kept, 1)
    ]


def _tags(thread: Thread, mention: Mention, *, doubtful: bool) -> Iterator[_Tag]:
    """The whole phrase is underlined. Its name, or all of it if it has none, is tinted and numbered."""
    attributes = f'data-thread="{thread.number}" data-span="{mention.start}-{mention.end}"'
    classes = f"mention {thread.style}{' zero' * (mention.kind == 'zero')}{' doubtful' * doubtful}"
    title = f"Perhaps {thread.label}" if doubtful else thread.label
    yield _Tag(mention.start, mention.end, f'<span class="{classes}" {attributes} title="{escape(title)}">')
    if thread.entity:
        start, end = mention.name_span or (mention.start, mention.end)
        yield _Tag(start, end, f'<span class="core" data-number="{thread.number}">')


def marked(text: str, shown: Sequence[Thread], start: int = 0, end: int | None = None) -> Markup:
    """`text[start:end]` as HTML. Where two mentions cross, the later one is closed and opened again."""
    end = len(text) if end is None else min(end, len(text))
    part = flowing(text[start:end])
    doubtful = doubtful_links(mention for thread in shown for mention in thread.mentions)
    tags = [
        _Tag(max(tag.start, start), min(tag.end, end), tag.opening)
        for thread in shown
        for mention in thread.mentions
        for tag in _tags(thread, mention, doubtful=(mention.start, mention.end) in doubtful)
    ]
    waiting = sorted((tag for tag in tags if tag.start < tag.end), key=lambda tag: (tag.start, -tag.end))[::-1]
    edges = sorted({start, end, *(edge for tag in waiting for edge in tag[:2])})
    html: list[str] = []
    opened: list[_Tag] = []
    for edge, following in zip(edges, [*edges[1:], end], strict=True):
        outermost = next((n for n, tag in enumerate(opened) if tag.end == edge), len(opened))
        opening = [tag for tag in opened[outermost:] if tag.end > edge]
        html.append("</span>" * (len(opened) - outermost))
        while waiting and waiting[-1].start == edge:
            opening.append(waiting.pop())
        opened[outermost:] = opening
        html += [tag.opening for tag in opening]
        html.append(escape(part[edge - start : following - start]))
    return Markup("".join(html))
