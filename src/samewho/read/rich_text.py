"""RTF, by striprtf. It passes over headers, notes, comments and text boxes, so those are first moved to the end."""

import re
from collections.abc import Iterator
from pathlib import Path

from samewho.core import Document, InputError
from samewho.read.decoding import decode
from samewho.read.isolation import isolated_call
from samewho.read.limits import DEEPEST_NESTING, LARGEST_RTF, MB
from samewho.read.packages import joined
from samewho.read.source import Extract, Source

_ASIDES = rb"(?:header|footer)[lrf]?|footnote|annotation|shptxt"
# Pictures, which are most of a file's size; a link's address; and the second copy of a text box.
_UNSEEN = rb"pict|objdata|themedata|datastore|fldinst|shprslt"
_GROUP = re.compile(rb"(?s)\\.|\{\s*(?:\\\*\s*)?\\(?:(?P<aside>%b)|(?P<unseen>%b))(?![a-z]) ?" % (_ASIDES, _UNSEEN))
_BRACE = re.compile(rb"(?s)\\bin(\d{1,10}) ?|\\.|[{}]")
_FONTS = re.compile(rb"\{\s*\\fonttbl")
_WORD = re.compile(rb"(?s)\\([a-z]+)(-?\d+)? ?|\\.")
# A cell is a paragraph, a line break is none, and `\*` hides the rest of a group that a tracked change took away.
_SYNONYMS = {b"cell": rb"\par ", b"nestcell": rb"\par ", b"line": rb"{\uc0\u8232}", b"deleted": rb"\*"}


def read_rtf(source: Source) -> Iterator[Document]:
    with source.on_disk() as path, path.open("rb") as file:
        if path.stat().st_size > LARGEST_RTF:
            raise InputError(f"it is larger than the limit of {LARGEST_RTF // MB} MB for RTF; save it as DOCX")
        document = source.extracted(file, lambda: isolated_call(_extract, path))
    yield document
    if document.metadata.get("truncated"):
        raise EOFError("a group is never closed")


def _extract(path: Path) -> Extract:
    from striprtf.striprtf import rtf_to_text

    body, *asides = _parted(path.read_bytes())
    # Each aside is read with the code page and the fonts that the document declares.
    fonts = _FONTS.search(body)
    preamble = body[: _end_of_group(body, fonts.end())] if fonts else b"{"
    texts = (
        rtf_to_text(decode(_WORD.sub(_synonym, part)), errors="replace")
        for part in (body, *(preamble + aside for aside in dict.fromkeys(asides)))
    )
    # RTF writes a character beyond the first plane as the two halves that it has in UTF-16.
    text = "\n".join(texts).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    paragraphs = (paragraph.replace("\u2028", "\n") for paragraph in re.split("[\r\n]", text))
    return joined(paragraphs), {"truncated": _end_of_group(body, body.find(b"{") + 1) is None}


def _synonym(word: re.Match[bytes]) -> bytes:
    return word[0] if word[2] else _SYNONYMS.get(word[1], word[0])


def _parted(rtf: bytes, depth: int = 0) -> list[bytes]:
    """The text without its asides, and then each of those."""
    kept, asides, done, at = [], [], 0, 0
    while found := _GROUP.search(rtf, at):
        at = found.end()
        if found.lastgroup:
            kept.append(rtf[done : found.start()])
            done = at = _end_of_group(rtf, at) or len(rtf)
            if found.lastgroup == "aside" and depth < DEEPEST_NESTING:
                asides += _parted(rtf[found.end() : at], depth + 1)
    return [b"".join([*kept, rtf[done:]]), *asides]


def _end_of_group(rtf: bytes, at: int) -> int | None:
    """Just past the brace that closes the group which is open at this offset."""
    depth = 1
    while depth and (found := _BRACE.search(rtf, at)):
        depth += (found[0] == b"{") - (found[0] == b"}")
        at = found.end() + int(found[1] or 0)
    return None if depth else at
