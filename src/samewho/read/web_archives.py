"""Web archives (WARC), and the plain text that Common Crawl derives from them (WET)."""

import io
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from typing import Any

import brotli
from warcio.archiveiterator import ArchiveIterator

from samewho.core import Document, InputError, Skipped, StoreError
from samewho.read.decoding import decode, refuse_binary
from samewho.read.formats import PDF, WARC, read, reason
from samewho.read.limits import LARGEST_PAGE, ExpansionError, at_most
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
            yield Skipped(capture.name, reason(error, WARC._replace(label="what its header says")))


def _payload(source: Source, record: Any, header: Message, url: str) -> Iterator[Item]:
    data = _content(record)
    if getattr(record.raw_stream, "limit", 0) and not record.raw_stream.read() and record.raw_stream.limit:
        raise EOFError(f"it ends within {url}")
    if header.get_content_type() in _PAGES:
        yield page(source, data, header.get_content_charset(), url)
    elif header.get_content_type() == "text/plain":
        text = decode(data, source.reading.encoding, header.get_content_charset())
        refuse_binary(text)
        yield source.document(text)
    else:
        yield from read(source.unpacked(io.BytesIO(data)), format=PDF)


def _content(record: Any) -> bytes:
    """warcio's own support for Brotli puts no bound on what a record unpacks to."""
    http, what = record.http_headers, "a record of a web archive"
    if not http or http.get_header("Content-Encoding", "").strip().lower() != "br":
        return at_most(record.content_stream(), LARGEST_PAGE, what)
    http.remove_header("Content-Encoding")
    data = at_most(record.content_stream(), LARGEST_PAGE, what)
    unpacker = brotli.Decompressor()
    try:
        data = unpacker.process(data, output_buffer_limit=LARGEST_PAGE + 1)
    except brotli.error:  # Some crawlers store the page unpacked, under the headers that it came with.
        return data
    if len(data) <= LARGEST_PAGE and not unpacker.is_finished():
        raise InputError("the crawler cut short this page, which was compressed; fetch it again")
    return at_most(io.BytesIO(data), LARGEST_PAGE, what)
