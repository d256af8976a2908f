"""Web pages: the article without its menus, adverts and comments, by trafilatura."""

import io
import re
import warnings
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

from samewho.core import Document, InputError
from samewho.read.decoding import decode, refuse_binary
from samewho.read.isolation import isolated_call
from samewho.read.limits import LARGEST_PAGE, at_most
from samewho.read.main_part import keep_main_part
from samewho.read.source import Extract, Source

_CHARSET = re.compile(rb"""<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,100}?encoding)\s*=\s*["']?([\w:-]+)""", re.I)
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_NO_TEXT = "the page has no text; if scripts draw it, save it from a browser as a complete page"


def read_html(source: Source) -> Iterator[Document]:
    yield page(source, at_most(source.stream, LARGEST_PAGE, "a web page"))


def page(source: Source, data: bytes, charset: str | None = None, url: str | None = None) -> Document:
    """`charset` and `url` are what the server said, where that is known."""

    def extract() -> Extract:
        declared = charset or ((found := _CHARSET.search(data)) and found[1].decode()) or None
        return isolated_call(_article, decode(data, source.reading.encoding, declared), url)

    return source.extracted(io.BytesIO(data), extract)


@cache
def _trafilatura() -> ModuleType:
    # Its downloader, which we never use, warns that it has no proxy support.
    with warnings.catch_warnings(action="ignore"):
        return import_module("trafilatura")


def _whole(html: str) -> str:
    """Parsers take a fragment for no page at all."""
    refuse_binary(html)
    html = _XML_DECLARATION.sub("", html)
    return html if re.search("(?i)<html", html) else f"<html>{html}</html>"


def _article(html: str, url: str | None) -> Extract:
    trafilatura = _trafilatura()
    tree = trafilatura.load_html(_whole(html))
    if tree is None:
        raise InputError(_NO_TEXT)
    # The extensive search for a date guesses one from any year in the page.
    about = trafilatura.extract_metadata(tree, url, extensive=False)
    keep_main_part(tree)
    text = getattr(trafilatura.bare_extraction(tree, url=url, include_comments=False), "text", None)
    if not text:
        raise InputError(_NO_TEXT)
    metadata = {"title": about.title, "author": about.author, "date": about.date, "url": url or about.url}
    # A blank line, so that no later stage takes two short paragraphs for one wrapped line.
    return re.sub(r"\s*\n\s*", "\n\n", text), metadata
