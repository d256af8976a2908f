"""What Pillow finds in an image file: its pages, upright and in grey."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from samewho.core import InputError
from samewho.read.pages import PrintedPage, check_scanned_pages
from samewho.read.pictures import FINEST, Picture, check_size, picture_of

# Browsers save WebP under the names of the other three.
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP")
# No fax or scanner has pixels that are longer than this many times their width.
_MOST_STRETCH = 4


def _opened(path: Path) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = None  # `check_size` states the limit.
    try:
        return Image.open(path, formats=_FORMATS)
    except UnidentifiedImageError:
        raise InputError("broken, or not a PNG, JPEG or TIFF image; check that it opens elsewhere") from None


def pages(path: Path) -> Iterator[PrintedPage]:
    """From the headers alone. Further frames of a PNG or a JPEG are an animation or a camera's previews."""
    with _opened(path) as image:
        for count, frame in enumerate(ImageSequence.Iterator(image) if image.format == "TIFF" else [image], 1):
            check_scanned_pages(count)
            check_size(*frame.size)
            yield PrintedPage(is_scan=True)


def pictures(path: Path, numbers: list[int]) -> Iterator[Picture]:
    with _opened(path) as image:
        for number in numbers:
            image.seek(number - 1)
            grey = _with_square_pixels(_grey(ImageOps.exif_transpose(image)), image.info.get("dpi", (1, 1)))
            yield picture_of(*grey.size, grey.tobytes())


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image, np.float32)
        return Image.fromarray((levels.clip(0) * (255 / max(levels.max(), 1))).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L")
    grey, opacity = image.convert("RGBA").convert("LA").split()
    paper = Image.new("L", image.size, "white")
    paper.paste(grey, mask=opacity)
    return paper


def _with_square_pixels(image: Image.Image, dpi: tuple[float, float]) -> Image.Image:
    """A fax has 204 by 98 dpi. A very large image is shrunk too."""
    stretch = float(dpi[0]) / float(dpi[1]) if dpi[1] else 1
    width, height = image.width, image.height * (stretch if 1 / _MOST_STRETCH < stretch < _MOST_STRETCH else 1)
    scale = min(math.sqrt(FINEST / (width * height)), 1)
    return image.resize((math.ceil(width * scale), math.ceil(height * scale)), Image.Resampling.BICUBIC)
