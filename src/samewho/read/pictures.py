"""A scanned page as it travels to OCR."""

import zlib
from typing import NamedTuple

from samewho.core import InputError
from samewho.read.limits import MOST_PIXELS

# A larger picture is shrunk to this many pixels, which is A4 at 350 dpi.
FINEST = 12_000_000


class Picture(NamedTuple):
    width: int
    height: int
    # A byte of grey for each, row by row, compressed.
    pixels: bytes


def picture_of(width: int, height: int, grey: bytes) -> Picture:
    return Picture(width, height, zlib.compress(grey, 1))


def check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise InputError(
            f"an image of {width:,} by {height:,} is over the limit of {MOST_PIXELS:,} pixels; scale it down"
        )
