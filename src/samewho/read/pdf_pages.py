"""What PDFium finds in a PDF: its words with their places, its filled fields, its comments and its attachments."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any

import pypdfium2
from pypdfium2 import raw

from samewho.core import InputError
from samewho.read.limits import MOST_PAGES
from samewho.read.page_layout import Field, Word, arrange
from samewho.read.pages import PrintedPage
from samewho.read.pdf_scans import is_garbled, is_hidden, is_scan
from samewho.read.printed_lines import BREAK

_DATE = re.compile(r"D:(\d{4})(\d\d)(\d\d)")
# PDFium puts \x02 for a hyphen at the end of a line, and joins the two lines.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_MARK = re.compile(r"[\d*†‡§]")
_BEFORE_POWER = re.compile(r"(?:\d|\b[kcm]?m|\bft)$")
_SUPERSCRIPTS = str.maketrans("0123456789-–−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
# A footnote's mark is set at most this large, and between these heights, as shares of the size of its text.
_MARK_SIZE, _LEAST_RISE, _MOST_RISE = 0.85, 0.15, 0.7
# Half of the narrowest space.
_TOUCHING = 0.1
# In a line that is set so tight that its spaces are narrower than this, PDFium misses some.
_TIGHT_SPACE = 0.18
_TYPED_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
# A link's text describes it, and a pop-up repeats its parent's.
_NO_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)


def _opened(path: Path) -> Any:
    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("encrypted; save a copy without the password") from None
        raise


def contents(path: Path) -> Iterator[dict[str, Any] | PrintedPage]:
    """The file's properties, and then each page."""
    with closing(_opened(path)) as pdf:
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise InputError("a dynamic XFA form, whose pages only Adobe's programs draw; print it to a new PDF")
        pdf.init_forms()
        if len(pdf) > MOST_PAGES:
            raise InputError(f"it has more than the limit of {MOST_PAGES:,} pages; split it into parts")
        yield {**_properties(pdf), "attached_files": pdf.count_attachments()}
        for number in range(len(pdf)):
            with closing(pdf[number]) as page, closing(page.get_textpage()) as content:
                fields, comments = _annotations(page.raw, pdf.formenv)
                garbled = is_garbled(content.get_text_range())
                words = [] if garbled else _Characters(content.raw).words()
                text = f"\n{BREAK}".join([arrange(words, fields), *comments])
                scan = garbled or is_scan(page, content)
                printed = PrintedPage(text, scan, has_ocr_layer=not scan and is_hidden(content))
            yield printed


def attachments(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each under a name of its own."""
    with closing(_opened(path)) as pdf:
        names = set()
        for number in range(pdf.count_attachments()):
            attachment = pdf.get_attachment(number)
            name = attachment.get_name().replace("/", "_") or "attachment"
            yield f"{number + 1}/{name}" if name in names else name, bytes(attachment.get_data())
            names.add(name)


def _properties(pdf: Any) -> dict[str, str | None]:
    try:
        title, author, created = (
            pdf.get_metadata_value(key).strip("\0 ") for key in ("Title", "Author", "CreationDate")
        )
    except UnicodeError:
        return {}
    date = _DATE.match(created)
    return {"title": title, "author": author, "date": date and "-".join(date.groups())}


def _string(fill: Callable[..., int]) -> str:
    """PDFium is asked once for a string's size, and once to write it."""
    buffer = (ctypes.c_ushort * (fill(None, 0) // 2 + 1))()
    fill(buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").strip("\0").strip()


def _annotations(page: Any, form: Any) -> tuple[list[Field], list[str]]:
    fields, comments = [], []
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF()
        if raw.FPDFAnnot_GetSubtype(annotation) not in _NO_COMMENTS:
            comments += _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")).splitlines()
        elif form and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TYPED_FIELDS:
            raw.FPDFAnnot_GetRect(annotation, box)
            if value := _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation)):
                fields.append(Field(value, box.left, *sorted((box.bottom, box.top))))
        raw.FPDFPage_CloseAnnot(annotation)
    return fields, comments


class _Characters:
    """A page's characters, in the order in which the file draws them."""

    def __init__(self, content: Any) -> None:
        self._content = content
        codes = (raw.FPDFText_GetUnicode(content, n) for n in range(raw.FPDFText_CountChars(content)))
        self._text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()

    def words(self) -> list[Word]:
        words: list[Word] = []
        for places in self._with_lost_spaces(self._spans()):
            letters = {n: self._text[n] for n in places}
            if _MARK.search("".join(letters.values())):
                letters = self._without_marks(places, words[-1:])
            if letters:
                # On Windows a character beyond U+FFFF comes in two halves.
                text = "".join(letters.values()).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                words.append(self._word(text.replace("\x02", "-"), min(letters), places[-1]))
            elif words:
                words[-1] = words[-1]._replace(right=self._glyph(places[-1]).right)
        return words

    def _spans(self) -> list[list[int]]:
        """The characters of each word. PDFium takes a step up to a raised one, or back down, for a new line."""
        spans: list[list[int]] = []
        for found in _WORD.finditer(self._text):
            if not (spans and self._touch(spans[-1][-1], found.start())):
                spans.append([])
            spans[-1] += range(*found.span())
        return spans

    def _with_lost_spaces(self, spans: list[list[int]]) -> Iterator[list[int]]:
        tight = [False, *(0 < self._gap(last[-1], span[0]) < _TIGHT_SPACE for last, span in pairwise(spans)), False]
        for n, span in enumerate(spans):
            starts = [0]
            if len(span) > 2 and (tight[n] or tight[n + 1]):
                gaps = [self._gap(*pair) for pair in pairwise(span)]
                # Letters that are all spaced out are one word still.
                least = max(median_low(gaps), 0) + _TOUCHING
                starts += [
                    place for place, gap in enumerate(gaps, 1) if gap > least and self._text[span[place]].isalpha()
                ]
            yield from (span[start:end] for start, end in pairwise([*starts, len(span)]))

    def _gap(self, first: int, second: int) -> float:
        last, next = self._glyph(first), self._glyph(second)
        return (next.left - last.right) / (max(last.size, next.size) or 1)

    def _touch(self, first: int, second: int) -> bool:
        if self._text[first + 1 : second] != "\r\n":
            return False
        last, next = self._glyph(first), self._glyph(second)
        size = max(last.size, next.size)
        return abs(next.left - last.right) < _TOUCHING * size and abs(next.baseline - last.baseline) < _MOST_RISE * size

    def _glyph(self, n: int) -> Word:
        return self._word(self._text[n], n, n)

    def _word(self, text: str, first: int, last: int) -> Word:
        """Places are measured along the line and across it, so that a page which is set sideways reads the same."""
        content, matrix, box = self._content, self._matrix, self._box
        raw.FPDFText_GetMatrix(content, first, matrix)
        raw.FPDFText_GetCharOrigin(content, first, self._x, self._y)
        raw.FPDFText_GetLooseCharBox(content, last, box)
        x, y, angle = self._x.value, self._y.value, math.atan2(matrix.b, matrix.a)
        # A crooked scan's lines count as level.
        turn = round(angle / (math.pi / 2)) * math.pi / 2
        cos, sin = math.cos(turn), math.sin(turn)
        right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        size = abs(raw.FPDFText_GetFontSize(content, first)) * math.hypot(matrix.c, matrix.d)
        return Word(text, x * cos + y * sin, right, y * cos - x * sin, size)

    def _without_marks(self, places: list[int], before: list[Word]) -> dict[int, str]:
        """A word's characters without a footnote's raised mark. A power stays, and stays raised."""
        glyphs = {n: self._glyph(n) for n in places}
        beside = [max(glyphs.values(), key=lambda glyph: glyph.size), *before]
        kept: dict[int, str] = {}
        level = ""
        for n, glyph in glyphs.items():
            if glyph.text.isalpha() or not any(_is_raised(glyph, other) for other in beside):
                kept[n], level = glyph.text, level[-3:] + glyph.text
            elif _BEFORE_POWER.search(level):
                kept[n] = glyph.text.translate(_SUPERSCRIPTS)
        return kept


def _is_raised(glyph: Word, text: Word) -> bool:
    rise = glyph.baseline - text.baseline
    return glyph.size <= _MARK_SIZE * text.size and _LEAST_RISE * text.size < rise < _MOST_RISE * text.size
