"""Sends the scanned pages in a stream of documents to OCR, each once, and keeps the stream's order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from itertools import chain
from typing import NamedTuple

from samewho.core import Document
from samewho.read.formats import reason
from samewho.read.isolation import isolated
from samewho.read.pages import NEEDS_OCR, PagedFile, completed
from samewho.read.pictures import Picture
from samewho.read.scan_layout import Line, text_of
from samewho.read.source import Item

# The reader looks this many characters past a scan for more scans, so that the workers have pages to share.
_LOOK_AHEAD = 5_000_000
# What an item takes up whatever its length, in characters.
_OVERHEAD = 1000

# The checksum of a file, and the number of a page.
PageKey = tuple[str, int]


class Outcome(NamedTuple):
    page: PageKey
    text: str = ""
    failure: str = ""


Task = tuple[PageKey, Picture]
Mapper = Callable[[Callable[[Task], Outcome], Iterable[Task]], Iterator[Outcome]]


def recognise(task: Task) -> Outcome:
    page, picture = task
    try:
        return Outcome(page, text_of([line for line in isolated(_lines_in, picture) if line]))
    except ImportError:
        return Outcome(page, failure=NEEDS_OCR)
    except Exception as error:  # One bad page never ends a run.
        return Outcome(page, failure=reason(error))


def _lines_in(picture: Picture) -> Iterator[Line | None]:
    """Only the process that does the OCR loads its libraries."""
    from samewho.read.ocr import lines_in

    return lines_in(picture)


class Recognition:
    """Whoever has workers sets `map`, and whoever has a store sets `recall` and `keep` to its pages."""

    def __init__(self) -> None:
        texts: dict[PageKey, str] = {}
        self.map: Mapper = map
        self.recall: Callable[[PageKey], str | None] = texts.get
        self.keep: Callable[[PageKey, str], None] = texts.__setitem__
        self._failures: dict[PageKey, str] = {}
        self._in_flight: set[PageKey] = set()
        self._waiting: deque[Item] = deque()
        self._waiting_size = 0

    def completing(self, items: Iterator[Item]) -> Iterator[Item]:
        for item in items:
            if self._unread(item):
                for page, text, failure in self.map(recognise, self._tasks(chain([item], items))):
                    self._in_flight.remove(page)
                    if failure:
                        self._failures[page] = failure
                    else:
                        self.keep(page, text)
                    yield from self._ready()
                yield from self._ready()
            else:
                yield from self._completed(item)

    def _unread(self, item: Item) -> list[PageKey]:
        new = (page for page in _scanned(item) if page not in self._in_flight and page not in self._failures)
        return [page for page in new if self.recall(page) is None]

    def _tasks(self, items: Iterator[Item]) -> Iterator[Task]:
        for item in items:
            if isinstance(item, PagedFile) and (pages := self._unread(item)):
                yield from self._pictures(item, pages)
            self._waiting.append(item)
            self._waiting_size += _size(item)
            if self._waiting_size > _LOOK_AHEAD:
                return

    def _pictures(self, file: PagedFile, pages: list[PageKey]) -> Iterator[Task]:
        if not find_spec("rapidocr"):
            self._failures |= dict.fromkeys(pages, NEEDS_OCR)
            return
        left = deque(pages)
        while left:
            try:
                for picture in file.pictures([number for _, number in left]):
                    self._in_flight.add(left[0])
                    yield left.popleft(), picture
            except Exception as error:  # A page that cannot be drawn does not cost those after it.
                if left:
                    self._failures[left.popleft()] = reason(error)

    def _ready(self) -> Iterator[Item]:
        while self._waiting and self._in_flight.isdisjoint(_scanned(self._waiting[0])):
            self._waiting_size -= _size(self._waiting[0])
            yield from self._completed(self._waiting.popleft())

    def _completed(self, item: Item) -> list[Item]:
        if not isinstance(item, PagedFile):
            return [item]
        failures = {page[1]: self._failures[page] for page in _scanned(item) if page in self._failures}
        found = {page[1]: self.recall(page) or "" for page in _scanned(item) if page not in self._failures}
        return completed(item, found, failures)


def _scanned(item: Item) -> list[PageKey]:
    return [(item.metadata["sha256"], number) for number in item.scanned] if isinstance(item, PagedFile) else []


def _size(item: Item) -> int:
    if isinstance(item, PagedFile):
        return _OVERHEAD + sum(len(page.text) for page in item.pages)
    return _OVERHEAD + (len(item.text) if isinstance(item, Document) else 0)
