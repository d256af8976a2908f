"""E-mail. A message's text is its subject and its body, and each attachment is a file of its own."""

import io
from collections import Counter
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from samewho.core import Document, InputError
from samewho.read.decoding import decode, refuse_binary
from samewho.read.limits import LARGEST_MAIL, at_most
from samewho.read.source import Source
from samewho.read.web_pages import all_text

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SUFFIXES = {"message/rfc822": ".eml", "application/pdf": ".pdf", "text/html": ".html", "text/plain": ".txt"}
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")


def read_mail(source: Source) -> Iterator[Document | Source]:
    data = at_most(source.stream, LARGEST_MAIL, "an e-mail")
    # An editor that saved the message may have marked it, or made it UTF-16.
    data = decode(data).encode() if data.startswith(_WIDE_MARKS) else data.removeprefix(b"\xef\xbb\xbf")
    message = message_from_bytes(data.lstrip(), policy=policy.default)
    if not message.keys():
        refuse_binary(decode(data[:4096]))
        raise InputError("it has no e-mail headers; if it is plain text, name it .txt")
    if message.get_content_type() in _ENCRYPTED:
        raise InputError("encrypted; save a decrypted copy from your mail program")
    parts = list(_parts(message))
    bodies = [part for part in parts if _is_body(part)]
    about = {name: _header(message, name) for name in ("subject", "from", "to", "cc", "message-id")}
    subject, sent = about.pop("subject"), getattr(message["date"], "datetime", None)
    text = "\n\n".join(filter(None, [subject, *(_text(part, source) for part in bodies)]))
    yield source.document(text, {"title": subject, "date": sent and sent.isoformat(), **about})
    copies: Counter[str] = Counter()
    for part in parts:
        if not _is_body(part) and not _is_ornament(part):
            name = (part.get_filename() or "attachment" + _SUFFIXES.get(part.get_content_type(), "")).replace("/", "_")
            copies[name] += 1
            yield source.unpacked(io.BytesIO(_content(part)), name if copies[name] == 1 else f"{copies[name]}/{name}")


def _header(message: EmailMessage, name: str) -> str:
    """Old mail has bare 8-bit text in its headers, which the parser would replace."""
    for key, value in message.raw_items():
        if key.lower() == name:
            unfolded = " ".join(decode(value.encode("utf-8", "surrogateescape")).split())
            return str(policy.default.header_factory("subject", unfolded))
    return ""


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """The leaves, with one of each set of alternatives. A forwarded message is a leaf."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = cast(list[EmailMessage], list(part.iter_parts()))
    if part.get_content_subtype() == "alternative":
        plain = [child for child in children if child.get_content_type() == "text/plain" and _content(child).strip()]
        texts = plain[:1] or children[-1:]
        # Apple Mail puts the attachments inside the HTML alternative.
        others = (leaf for child in children if child not in texts for leaf in _parts(child))
        children = [*texts, *(leaf for leaf in others if leaf.get_filename())]
    for child in children:
        yield from _parts(child)


def _is_body(part: EmailMessage) -> bool:
    kind = part.get_content_type()
    # A multipart message that has lost its boundaries is one text.
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    return is_text and not part.is_attachment() and not part.get_filename()


def _is_ornament(part: EmailMessage) -> bool:
    """A logo or a signature."""
    inline_image = part.get_content_maintype() == "image" and not part.is_attachment()
    return inline_image or part.get_content_subtype().endswith("-signature")


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():
        return cast(EmailMessage, part.get_payload(0)).as_bytes(policy=policy.default.clone(refold_source="none"))
    return cast(bytes, part.get_payload(decode=True))


def _text(part: EmailMessage, source: Source) -> str:
    charset = part.get_content_charset()
    # UTF-16 and UTF-7 can pass for UTF-8, so here the declaration decides.
    wide = charset if charset in ("utf-16le", "utf-16be", "utf-7") else None
    text = decode(_content(part), wide or (None if charset else source.reading.encoding), charset)
    return all_text(text) if part.get_content_subtype() == "html" else text.replace("\r\n", "\n").strip()
