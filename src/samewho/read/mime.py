"""E-mail as it travels: a file with one message, and the mailboxes mbox and Maildir."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from samewho.core import InputError, Skipped
from samewho.read.decoding import decode, refuse_binary
from samewho.read.formats import IN_MAILDIR, MAIL, MBOX_SEPARATOR, reason
from samewho.read.limits import LARGEST_MAIL, MB, ExpansionError, at_most
from samewho.read.mail import (
    ENCRYPTED,
    LARGEST_LOGO,
    LISTINGS,
    TOO_LARGE,
    Found,
    Mail,
    digest_of,
    documents,
    text_of_html,
)
from samewho.read.source import Source

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SUFFIXES = {"message/rfc822": ".eml", "application/pdf": ".pdf", "text/html": ".html", "text/plain": ".txt"}
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")
_UTF8_MARK = b"\xef\xbb\xbf"
_SEPARATOR = re.compile(MBOX_SEPARATOR.encode())
_ESCAPED = re.compile(rb">+From ")
_FLOWED = re.compile(r"(>*) ?(.*)")


def read_mail(source: Source) -> Iterator[Found]:
    data = at_most(source.stream, LARGEST_MAIL, "an e-mail")
    # An editor that saved the message may have marked it, or made it UTF-16.
    mail = _mail(decode(data).encode() if data.startswith(_WIDE_MARKS) else data.removeprefix(_UTF8_MARK), source)
    # A Maildir renames a message's file whenever it is read or flagged.
    if maildir := IN_MAILDIR.search(source.name):
        source = replace(source, name=source.name[: maildir.start()] + mail.name)
    yield from documents(source, mail)


def read_mbox(source: Source) -> Iterator[Found]:
    """One message is in memory at a time, and one that cannot be read is the only one lost."""
    for number, data in enumerate(_messages(_lines(source)), 1):
        try:
            if len(data) > LARGEST_MAIL:
                raise InputError(TOO_LARGE)
            mail = _mail(data, source)
            yield from documents(source.part(mail.name), mail)
        except ExpansionError:
            raise
        except Exception as error:  # The parser fails in many ways on a broken header.
            yield Skipped(f"{source.place}, message {number}", reason(error, MAIL))


def _lines(source: Source) -> Iterator[bytes]:
    """Latin-1 gives back every byte, since each message declares its own charset."""
    wide = source.opening.startswith(_WIDE_MARKS)
    with source.text() if wide else io.TextIOWrapper(source.stream, "latin-1", newline="") as text:
        while line := text.readline(MB):
            yield line.encode("utf-8" if wide else "latin-1", "replace")


def _messages(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The standard library's `mailbox` needs a file on disk, and takes any line of a body that opens with "From " for
    a new message. One over the limit is cut just after it.
    """
    message = bytearray()
    for line in lines:
        if _SEPARATOR.match(line.removeprefix(_UTF8_MARK)):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= LARGEST_MAIL:
            message += line[1:] if _ESCAPED.match(line) else line
    if message.strip():
        yield bytes(message)


def _mail(data: bytes, source: Source) -> Mail:
    message = message_from_bytes(data.lstrip(), policy=policy.default)
    if not message.keys():
        refuse_binary(decode(data[:4096]))
        raise InputError("it has no e-mail headers; if it is plain text, name it .txt")
    if message.get_content_type() in _ENCRYPTED:
        raise InputError(ENCRYPTED)
    headers = {name: _header(message, name) for name in ("subject", *LISTINGS, "message-id")}
    date = getattr(message["date"], "datetime", None)
    parts = [(part, _content(part), _is_body(part)) for part in _parts(message) if not _is_ornament(part)]
    return Mail(
        headers=headers,
        date=date,
        body="\n\n".join(filter(None, (_text(part, content, source) for part, content, is_body in parts if is_body))),
        attachments=[(_name(part), content) for part, content, is_body in parts if not is_body],
        digest=digest_of([*headers.values(), str(date), *(content for _, content, _ in parts)]),
    )


def _header(message: EmailMessage, name: str) -> str:
    """Old mail has bare 8-bit text in its headers, which the parser would replace, and may repeat "To"."""
    values = [value for key, value in message.raw_items() if key.lower() == name]
    joined = ", ".join(values if name in LISTINGS else values[:1])
    unfolded = " ".join((joined if joined.isascii() else decode(joined.encode("utf-8", "surrogateescape"))).split())
    return " ".join(policy.default.header_factory("subject", unfolded).split()) if "=?" in unfolded else unfolded


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """The leaves, with one of each set of alternatives. A forwarded message is a leaf."""
    if not part.is_multipart() or part.get_content_maintype() != "multipart":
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
    kind = part.get_content_type()
    logo = kind.startswith("image/") and not part.is_attachment() and len(_content(part)) <= LARGEST_LOGO
    return logo or kind.endswith("-signature")


def _name(part: EmailMessage) -> str:
    return part.get_filename() or "attachment" + _SUFFIXES.get(part.get_content_type(), "")


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():
        return cast(EmailMessage, part.get_payload(0)).as_bytes(policy=policy.default.clone(refold_source="none"))
    return cast(bytes, part.get_payload(decode=True))


def _text(part: EmailMessage, content: bytes, source: Source) -> str:
    options = {key: value.lower() for key, value in getattr(part["content-type"], "params", {}).items()}
    charset = options.get("charset")
    # UTF-16 and UTF-7 can pass for UTF-8, so here the declaration decides.
    wide = charset if charset in ("utf-16le", "utf-16be", "utf-7") else None
    text = decode(content, wide or (None if charset else source.reading.encoding), charset)
    if part.get_content_subtype() == "html":
        return text_of_html(text)
    text = re.sub("\r\n?", "\n", text)
    return (_unflowed(text, delsp=options.get("delsp") == "yes") if options.get("format") == "flowed" else text).strip()


def _unflowed(text: str, *, delsp: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    parts: list[str] = []
    running = None
    for marks, words in (match.groups() for line in text.split("\n") if (match := _FLOWED.match(line))):
        if marks != running:
            parts.append(f"\n{marks} " if marks else "\n")
        running = marks if words.endswith(" ") and words != "-- " else None
        parts.append(words[:-1] if delsp and running is not None else words)
    return "".join(parts)
