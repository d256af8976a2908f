"""Web archives (WARC), and the plain text that Common Crawl derives from them (WET)."""

import io
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from typing import Any

from warcio.archiveiterator import ArchiveIterator

from samewho.core import Document, Skipped, StoreError
from samewho.read.decoding import decode
from samewho.read.formats import WARC, reason
from samewho.read.limits import LARGEST_PAGE, ExpansionError, at_most
from samewho.read.pdf import read_pdf
from samewho.read.source import Item, Source
from samewho.read.web_pages import page

_PAGES = ("text/html", "application/xhtml+xml")
_DOCUMENTS = (*_PAGES, "text/plain", "application/pdf")


def read_warc(source: Source) -> Iterator[Item]:
    """Requests, redirects, error pages, images and scripts are part of any crawl, and are passed over in silence."""
    captures: dict[str, int] = {}
    for record in ArchiveIterator(source.stream):
        http, url = record.http_headers, record.rec_headers.get_header("WARC-Target-URI") or ""
        header = Message()
        header["Content-Type"] = (http.get_header("Content-Type") if http else record.content_type) or "text/html"
        if (
            record.rec_type not in ("response", "resource", "conversion")
            or header.get_content_type() not in _DOCUMENTS
            or (http and http.get_statuscode() != "200")
            or url.startswith("metadata:")
            or url.endswith("/robots.txt")
        ):
            continue
        captures[url] = captures.get(url, 0) + 1
        capture = source.part(url if captures[url] == 1 else f"{url}:{captures[url]}")
        about = {"url": url, "captured": record.rec_headers.get_header("WARC-Date")}
        try:
            for item in _payload(capture, record, header, url):
                yield replace(item, metadata=item.metadata | about) if isinstance(item, Document) else item
        except (ExpansionError, StoreError, EOFError):
            raise
        except Exception as error:  # One bad page does not end the crawl.
            yield Skipped(capture.name, reason(error, WARC._replace(label="what its header says", extra="all")))


def _payload(source: Source, record: Any, header: Message, url: str) -> Iterator[Item]:
    data = at_most(record.content_stream(), LARGEST_PAGE, "a record of a web archive")
    if getattr(record.raw_stream, "limit", 0) and not record.raw_stream.read() and record.raw_stream.limit:
        raise EOFError(f"it ends within {url}")
    if header.get_content_type() in _PAGES:
        yield page(source, data, header.get_content_charset(), url)
    elif header.get_content_type() == "text/plain":
        yield source.document(decode(data, source.reading.encoding, header.get_content_charset()))
    else:
        yield from read_pdf(source.unpacked(io.BytesIO(data)))
