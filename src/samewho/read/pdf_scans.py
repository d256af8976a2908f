"""Which pages of a PDF are scans, and their pictures."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2
from pypdfium2 import raw

from samewho.read.pictures import FINEST, Picture, check_size, picture_of

# Stamps, Bates numbers and notices of signature lie in a page's margins, which are this share of each side.
_MARGIN = 0.12
# Inside them, a watermark or the label of an exhibit has fewer letters than this. Three lines of prose have more.
_STAMP_LETTERS = 200
# A hidden text is no stamp. From this many letters it is a short page that has been through OCR already.
_HIDDEN_LETTERS = 40
# Images that cover this share of a page may be what it is about. A logo covers less.
_COVER = 0.1
# A page with this many shapes and no text has had its letters turned into outlines.
_OUTLINES = 100
# A font with no table of its characters gives controls and private codes for most of them.
_NO_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Pages are drawn at 200 dpi, or at as many pixels as A4 has then, since a scan's stated size is often wrong.
_SCALE, _COARSEST = 200 / 72, 3_900_000
_SAMPLED_CHARACTERS = 15


def is_garbled(text: str) -> bool:
    return len(_NO_CHARACTER.findall(text)) > max(len("".join(text.split())) / 2, _HIDDEN_LETTERS)


def is_hidden(content: Any) -> bool:
    """OCR programs lay their text over the image, and make it invisible."""
    count = content.count_chars()
    objects = (raw.FPDFText_GetTextObject(content.raw, n) for n in range(0, count, count // _SAMPLED_CHARACTERS + 1))
    modes = [raw.FPDFTextObj_GetTextRenderMode(each) for each in objects if each]
    return 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)


def is_scan(page: Any, content: Any) -> bool:
    left, bottom, right, top = page.get_bbox()
    across, up = _MARGIN * (right - left), _MARGIN * (top - bottom)
    letters = sum(map(str.isalpha, content.get_text_bounded(left + across, bottom + up, right - across, top - up)))
    if letters >= (_HIDDEN_LETTERS if is_hidden(content) else _STAMP_LETTERS):
        return False
    objects = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    images = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    if sum(map(_area, images)) >= _COVER * (right - left) * (top - bottom):
        return True
    if images and not any(map(str.isalpha, content.get_text_range())):
        return True
    return not letters and len(objects) >= _OUTLINES


def _area(image: Any) -> float:
    """An image is a unit square, scaled by its own matrix and by those of the forms that hold it."""
    area = 1.0
    while image:
        matrix = image.get_matrix()
        area, image = area * abs(matrix.a * matrix.d - matrix.b * matrix.c), image.container
    return area


def pictures(path: Path, numbers: list[int]) -> Iterator[Picture]:
    """Without the text that can be read as it is, so that no stamp is read twice or gets in the way."""
    for number in numbers:
        # PDFium keeps the images that it has drawn for as long as the file is open.
        with closing(pypdfium2.PdfDocument(path)) as pdf, closing(pdf[number - 1]) as page:
            for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
                check_size(*image.get_px_size())
            if not is_garbled(page.get_textpage().get_text_range()):
                for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
                    raw.FPDFTextObj_SetTextRenderMode(text.raw, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
            area = math.prod(page.get_size())
            scale = math.sqrt(min(max(area * _SCALE**2, _COARSEST), FINEST) / area)
            grey = page.render(scale, grayscale=True, draw_annots=False).to_numpy()
            picture = picture_of(grey.shape[1], grey.shape[0], grey.tobytes())
        yield picture
