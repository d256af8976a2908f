"""The lines of text in a picture, by the PP-OCRv6 models that RapidOCR's wheel holds. It runs in a process apart."""

import math
import re
import zlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from statistics import mean, median
from typing import Any

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from rapidocr import RapidOCR

from samewho.read.pictures import Picture
from samewho.read.scan_layout import Line

Pixels = NDArray[Any]
# A line's corners, clockwise from its top left.
Box = NDArray[np.float32]

# Lines are sought in a copy of this many pixels, which is A4 at 110 dpi, and in a finer one if they come out too low.
_COARSE, _FINE, _LOWEST_LINE = 1_200_000, 3_600_000, 14
# The detector takes sides that are multiples of this.
_STRIDE = 32
# A box that is this many times as tall as it is wide holds a line that runs up or down.
_TALL = 2
# The longest lines show which way up a page is.
_TRIED = 3
# The recogniser's confidence. Clean print gets 0.99, and a line that is upside down 0.6 to 0.7.
_UPRIGHT, _SURE, _DOUBTFUL = 0.95, 0.85, 0.7
_WORD = re.compile(r"[^\W\d_]{3}")


@cache
def _engine() -> Any:
    """Given the paths of its models, RapidOCR downloads nothing."""
    onnxruntime.disable_telemetry_events()
    cv2.setNumThreads(1)
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_type": "max",
            "Det.limit_side_len": _FINE,
            "Det.max_candidates": 10_000,
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )


def lines_in(picture: Picture) -> Iterator[Line | None]:
    """None stands for a box with nothing legible. Each box is a step, so that a dense page is not taken for a hang."""
    grey = np.frombuffer(zlib.decompress(picture.pixels), np.uint8).reshape(picture.height, picture.width)
    page = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    boxes = _boxes(page)
    if sum(_height(box) for box in boxes if _is_tall(box)) > sum(_width(box) for box in boxes if not _is_tall(box)):
        page = cv2.rotate(page, cv2.ROTATE_90_CLOCKWISE)
        boxes = _boxes(page)
    level = sorted((box for box in boxes if not _is_tall(box)), key=_width, reverse=True)
    if not level:
        return
    longest = [_read(page, box) for box in level[:_TRIED]]
    if _confidence(longest) < _UPRIGHT:
        turned = [_read(page, _turned(box, 2)) for box in level[:_TRIED]]
        if _confidence(turned) > _confidence(longest):
            longest, level = turned, [_turned(box, 2) for box in level]
    along = np.sum([box[1] - box[0] for box in level], axis=0)
    for n, box in enumerate(level):
        yield _line(*(longest[n] if n < _TRIED else _read(page, box)), box, along / np.linalg.norm(along))
    for box in filter(_is_tall, boxes):
        text, confidence = max((_read(page, _turned(box, turns)) for turns in (1, 3)), key=lambda read: read[1])
        yield Line(text, 0, 0, 0, 0, sure=False, sideways=True) if confidence >= _SURE else None


def _width(box: Box) -> float:
    return math.dist(box[0], box[1])


def _height(box: Box) -> float:
    return math.dist(box[0], box[3])


def _is_tall(box: Box) -> bool:
    return _height(box) > _TALL * _width(box)


def _turned(box: Box, quarters: int) -> Box:
    return np.roll(box, quarters, axis=0)


def _boxes(page: Pixels, pixels: int = _COARSE) -> list[Box]:
    height, width = page.shape[:2]
    scale = min(math.sqrt(pixels / (width * height)), 1)
    size = [max(round(side * scale / _STRIDE), 1) * _STRIDE for side in (width, height)]
    found = _engine()(cv2.resize(page, size, interpolation=cv2.INTER_AREA), use_det=True, use_rec=False).boxes
    if found is None:
        return []
    if scale < 1 and pixels < _FINE and median(min(_width(box), _height(box)) for box in found) < _LOWEST_LINE:
        return _boxes(page, _FINE)
    return list((found * [width / size[0], height / size[1]]).astype(np.float32))


def _read(page: Pixels, box: Box) -> tuple[str, float]:
    """A line's text, and the confidence in it."""
    width, height = math.ceil(_width(box)), math.ceil(_height(box))
    upright = cv2.getPerspectiveTransform(box, np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32))
    strip = cv2.warpPerspective(page, upright, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    found = _engine()(strip, use_det=False, use_rec=True)
    text = " ".join(found.txts[0].split())
    return text, found.scores[0] if text else 0.0


def _confidence(lines: list[tuple[str, float]]) -> float:
    return mean(confidence for _, confidence in lines)


def _line(text: str, confidence: float, box: Box, along: NDArray[np.float32]) -> Line | None:
    """Places are measured `along` the page's lines and across them, so that a crooked page reads as a level one."""
    if confidence < _DOUBTFUL:
        return None
    x, y = box @ along, box @ [-along[1], along[0]]
    sure = confidence >= _SURE and bool(_WORD.search(text))
    return Line(text, float(x.min()), float(x.max()), float(y.mean()), _height(box), sure)
