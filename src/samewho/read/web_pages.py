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
from samewho.read.limits import LARGEST_PAGE, at_most
from samewho.read.source import Extract, Source

_CHARSET = re.compile(rb"""<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,100}?encoding)\s*=\s*["']?([\w:-]+)""", re.I)
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_BLOCKS = "p div br li tr td th h1 h2 h3 h4 h5 h6 blockquote pre section article dt dd".split()


def read_html(source: Source) -> Iterator[Document]:
    yield page(source, at_most(source.stream, LARGEST_PAGE, "a web page"))


def page(source: Source, data: bytes, charset: str | None = None, url: str | None = None) -> Document:
    """`charset` and `url` are what the server said, where that is known."""

    def extract() -> Extract:
        declared = charset or ((found := _CHARSET.search(data)) and found[1].decode()) or None
        return _article(decode(data, source.reading.encoding, declared), url)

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
    article = None if tree is None else trafilatura.bare_extraction(tree, url=url, include_comments=False)
    text = getattr(article, "text", None)
    if tree is None or not text:
        raise InputError("the page has no text; if scripts draw it, save it from a browser as a complete page")
    # The extensive search for a date guesses one from any year in the page.
    about = trafilatura.extract_metadata(tree, url, extensive=False)
    metadata = {"title": about.title, "author": about.author, "date": about.date, "url": url or about.url}
    # A blank line, so that no later stage takes two short paragraphs for one wrapped line.
    return re.sub(r"\s*\n\s*", "\n\n", text), metadata


def all_text(html: str) -> str:
    """Everything that a reader would see. An e-mail has no boilerplate to remove."""
    tree = _trafilatura().load_html(_whole(html))
    if tree is None:
        return ""
    for hidden in tree.xpath("//head|//script|//style"):
        hidden.drop_tree()
    for block in tree.iter(*_BLOCKS):
        block.text, block.tail = "\u2029" + (block.text or ""), "\u2029" + (block.tail or "")
    paragraphs = (" ".join(paragraph.split()) for paragraph in tree.text_content().split("\u2029"))
    return "\n\n".join(filter(None, paragraphs))
