"""OpenDocument texts and presentations, as LibreOffice saves them."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from samewho.core import Document
from samewho.read.packages import credited, joined, packaged_document
from samewho.read.source import Extract, Source

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
# The text that tracked changes took away, a footnote's mark, and fields that show as numbers.
_UNSEEN = frozenset(("tracked-changes", "note-citation", "page-number", "page-count", "number"))
# What stands in a paragraph and holds paragraphs of its own. Any other text in it describes it.
_APART = frozenset(("note", "frame", "custom-shape", "g", "ruby-text"))
_SPACES = re.compile(r"[ \t\r\n]+")


def read_open_document(source: Source) -> Iterator[Document | Source]:
    return packaged_document(source, _extract)


def _extract(path: Path) -> Extract:
    with zipfile.ZipFile(path) as package:
        content = fromstring(package.read("content.xml"))
        styles, meta = (
            fromstring(package.read(name)) if name in package.namelist() else Element(name)
            for name in ("styles.xml", "meta.xml")
        )
    # A presentation's master pages hold only prompts, such as "Click to add a title".
    margins = (part for part in styles.iterfind(".//{*}master-page/*") if _name(part).startswith(("header", "footer")))
    text = joined([*_paragraphs(content.iterfind("{*}body")), *dict.fromkeys(_paragraphs(margins))])
    return text, {
        "title": meta.findtext(".//{*}title"),
        "author": meta.findtext(".//{*}initial-creator") or meta.findtext(".//{*}creator"),
        "date": meta.findtext(".//{*}creation-date", "")[:10],
    }


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _paragraphs(roots: Iterable[Element]) -> list[str]:
    paragraphs: list[list[str]] = []
    for root in roots:
        _gather(root, [], paragraphs)
    return ["".join(pieces).strip() for pieces in paragraphs]


def _gather(element: Element, pieces: list[str], paragraphs: list[list[str]]) -> None:
    """A note or a comment comes after the paragraph that it stands in, so as not to cut a sentence."""
    tag = _name(element)
    if tag in _CHARACTERS:
        pieces.append(_CHARACTERS[tag])
    elif tag == "annotation":
        paragraphs.append([credited(element.findtext("{*}creator"), "\n\n".join(_paragraphs(element)).strip())])
    elif tag not in _UNSEEN:
        if tag in ("p", "h"):
            paragraphs.append(pieces := [])
        elif tag in _APART:
            pieces = []
        pieces.append(_SPACES.sub(" ", element.text or ""))
        for child in element:
            _gather(child, pieces, paragraphs)
            pieces.append(_SPACES.sub(" ", child.tail or ""))
