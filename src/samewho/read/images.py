"""PNG, JPEG and TIFF files. Each page is a scan."""

from collections.abc import Iterator
from functools import partial

from samewho.core import Document
from samewho.read.image_pages import pages, pictures
from samewho.read.isolation import isolated
from samewho.read.pages import paged_file
from samewho.read.source import Source, stamp_of


def read_image(source: Source) -> Iterator[Document]:
    with source.on_disk() as path:
        with path.open("rb") as file:
            stamp = stamp_of(file)
        stored = source.recalled(stamp)
        yield stored or paged_file(source, list(isolated(pages, path)), stamp, partial(isolated, pictures, path))
