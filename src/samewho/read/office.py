"""Word documents and PowerPoint presentations.

Their libraries open a package and find its parts. Their own `text` leaves out tracked insertions, text boxes, form
fields, diagrams and comments, so the parts' XML is read here.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from samewho.core import Document
from samewho.read.packages import credited, joined, packaged_document, transitional
from samewho.read.source import Extract, Source

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, text that a tracked change took away, the second copy of a text box, a slide's number or date, and a
# chart's figures.
_UNSEEN = frozenset(("pPr", "lstStyle", "del", "moveFrom", "Fallback", "fld", "numCache", "numLit"))
# The kinds of part that hold text of their own, by the last word of their relationship's type.
_DRAWINGS = ("diagramData", "chart")
# Those that are whole files: another Office document, an object of any program, and an imported page.
_EMBEDDED = ("package", "oleObject", "aFChunk")


def read_docx(source: Source) -> Iterator[Document | Source]:
    return packaged_document(source, _docx)


def read_pptx(source: Source) -> Iterator[Document | Source]:
    return packaged_document(source, _pptx)


def _docx(path: Path) -> Extract:
    from docx.package import Package

    with path.open("rb") as saved, transitional(saved) as file:
        package = Package.open(file)
    main = package.main_document_part
    body = _paragraphs([fromstring(main.blob), *_related(main, *_DRAWINGS, "footnotes", "endnotes")])
    # Each section has its own copy of a header.
    margins = dict.fromkeys(_paragraphs(_related(main, "header", "footer")))
    comments = (
        credited(comment.get(f"{_WORD}author"), "\n\n".join(_paragraphs([comment])))
        for part in _related(main, "comments")
        for comment in part
    )
    embedded = _embedded([main])
    text = joined([*body, *margins, *comments], may_be_empty=bool(embedded))
    return text, {**_about(package), "embedded_files": embedded}


def _pptx(path: Path) -> Extract:
    """A slide counts as a page."""
    from pptx.package import Package

    with path.open("rb") as saved, transitional(saved) as file:
        package = Package.open(file)
    main = package.main_document_part
    authors = {
        each.get("id"): each.get("name") for part in _related(main, "commentAuthors", "authors") for each in part
    }
    paragraphs: list[str] = []
    starts, length = [], 0
    for slide in main.presentation.slides:
        found = _paragraphs([fromstring(slide.part.blob), *_related(slide.part, *_DRAWINGS, "notesSlide")])
        for part in _related(slide.part, "comments"):
            found += (credited(authors.get(author), text) for author, text in _slide_comments(part) if text)
        starts.append(length)
        length += sum(len(paragraph) + 2 for paragraph in found)
        paragraphs += found
    embedded = _embedded(slide.part for slide in main.presentation.slides)
    text = joined(paragraphs, may_be_empty=bool(embedded))
    starts = [min(start, len(text)) for start in starts]
    return text, {**_about(package), "page_starts": starts, "embedded_files": embedded}


def _slide_comments(part: Element) -> Iterator[tuple[str | None, str]]:
    """Each with its author's id. An old comment has a plain `text`, and a new one has paragraphs and replies."""
    for comment in (*part, *part.iterfind(".//{*}reply")):
        paragraphs = _paragraphs(comment.findall("{*}txBody")) or [comment.findtext("{*}text", "").strip()]
        yield comment.get("authorId"), "\n\n".join(paragraphs)


def _targets(part: Any, kinds: Iterable[str]) -> Iterator[Any]:
    for kind in kinds:
        for link in part.rels.values():
            if link.reltype.endswith(f"/{kind}") and not link.is_external:
                yield link.target_part


def _related(part: Any, *kinds: str) -> Iterator[Element]:
    return (fromstring(target.blob) for target in _targets(part, kinds))


def _embedded(parts: Iterable[Any]) -> list[str]:
    return sorted({target.partname.membername for part in parts for target in _targets(part, _EMBEDDED)})


def _about(package: Any) -> dict[str, str | None]:
    # Asked for properties that the file lacks, the libraries make some up.
    if not any("core" in part.partname for part in package.iter_parts()):
        return {}
    about = package.core_properties
    return {"title": about.title, "author": about.author, "date": about.created and f"{about.created:%Y-%m-%d}"}


def _paragraphs(roots: Iterable[Element]) -> list[str]:
    paragraphs: list[list[str]] = []
    for root in roots:
        _gather(root, [], paragraphs)
    return [text for pieces in paragraphs if (text := "".join(pieces).strip())]


def _gather(element: Element, pieces: list[str], paragraphs: list[list[str]]) -> None:
    """Word's text and a drawing's have the same tags in different namespaces. `v` is a label of a chart."""
    tag = element.tag.rpartition("}")[2]
    if tag in ("p", "v"):
        paragraphs.append(pieces := [])
    # A diagram's `t` holds paragraphs.
    if tag in ("t", "v") and not len(element):
        pieces.append(element.text or "")
    elif tag in _CHARACTERS:
        pieces.append(_CHARACTERS[tag])
    elif tag not in _UNSEEN:
        for child in element:
            _gather(child, pieces, paragraphs)
