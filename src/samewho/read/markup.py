"""The text of HTML that has no boilerplate to remove, such as an e-mail's body or a table's cell."""

import re
from html import unescape
from html.entities import html5
from html.parser import HTMLParser

_BLOCKS = frozenset(
    "p div br hr li ul ol dl dt dd table caption tr td th h1 h2 h3 h4 h5 h6 blockquote pre section article address "
    "figure figcaption header footer".split()
)
_UNSEEN = frozenset(("title", "script", "style", "template", "xml"))
# Prose holds "<" and "&" too, as in "Ana <ana@example.org>" and "R&D", but no closing tag and no whole entity.
_TAG = re.compile(r"</[a-z][a-z0-9]{0,9}>|<(?:br|p|hr) ?/?>|<img\s", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_LINE_TAG = re.compile(r"<(?:br|p|div|li|td)\b", re.IGNORECASE)
_OPENING_TAG = re.compile(r"\s*<[!a-z]", re.IGNORECASE)


class _Paragraphs(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag in _BLOCKS:
            self.pieces.append("\u2029")

    def handle_endtag(self, tag: str) -> None:
        if tag in (self._unseen, "head"):
            self._unseen = None
        elif tag in _BLOCKS:
            self.pieces.append("\u2029")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers take "<![...>" for a comment, where older Pythons raise an error."""
        return self.parse_bogus_comment(i)


def all_text(html: str) -> str:
    """Everything that a reader would see, with a blank line between paragraphs."""
    parser = _Paragraphs()
    parser.feed(html)
    parser.close()
    paragraphs = (" ".join(paragraph.split()) for paragraph in "".join(parser.pieces).split("\u2029"))
    return "\n\n".join(filter(None, paragraphs))


def is_fragment(text: str) -> bool:
    """It is HTML from its first word, and not prose that quotes some."""
    return bool(_OPENING_TAG.match(text) and _TAG.search(text))


def without_markup(cell: str) -> str:
    """A cell as it was meant to be seen. One that is not HTML stays as it is."""
    if not _TAG.search(cell):
        cell = _ENTITY.sub(lambda entity: unescape(entity[0]) if _is_known(entity[0]) else entity[0], cell)
        # Feeds escape their HTML once more.
        if not is_fragment(cell):
            return cell
    # WordPress and its like keep paragraphs as lines, and add the tags when they show them.
    return all_text(re.sub(r"\n\s*\n" if _LINE_TAG.search(cell) else r"\n", "<p>", cell))


def _is_known(entity: str) -> bool:
    """`unescape` alone would find "&not" in "&notices;"."""
    return entity.startswith("&#") or entity[1:] in html5
