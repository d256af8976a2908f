"""Outlook's messages, which are sets of numbered properties, and its file for one of them: MSG."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from enum import IntEnum
from typing import Any

from samewho.core import InputError
from samewho.read.decoding import decode
from samewho.read.limits import DEEPEST_NESTING, LARGEST_MAIL, at_most
from samewho.read.mail import ENCRYPTED, LARGEST_LOGO, Found, Mail, digest_of, documents, text_of_html
from samewho.read.source import Source

# Gives a property's value, or None.
Properties = Callable[[int], Any]
Attachment = tuple[Properties, bytes | Mail | str]


class Tag(IntEnum):
    """As in Microsoft's MS-OXPROPS."""

    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SUBMIT_TIME = 0x0039
    AUTHOR_NAME = 0x0042
    AUTHOR_ADDRESS = 0x0065
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DELIVERY_TIME = 0x0E06
    BODY = 0x1000
    HTML = 0x1013
    MESSAGE_ID = 0x1035
    DISPLAY_NAME = 0x3001
    ADDRESS = 0x3003
    ATTACHMENT_DATA = 0x3701
    SHORT_FILENAME = 0x3704
    ATTACHMENT_METHOD = 0x3705
    LONG_FILENAME = 0x3707
    CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02


BY_VALUE, EMBEDDED_MESSAGE = 1, 5
NOT_A_FILE = "it is a link or an embedded object, and the message holds no file for it"
_COMPRESSED_RTF = 0x1009
_RECIPIENT_TYPES = {1: "to", 2: "cc", 3: "bcc"}
# Where a storage's properties begin: in a message, an embedded message, and a recipient or an attachment.
_ROOT, _EMBEDDED, _PART = 32, 24, 8
_PICTURES = (".png", ".gif", ".jpg", ".jpeg", ".bmp")


def mail_of(
    own: Properties,
    recipients: Iterable[Properties],
    attachments: Sequence[Attachment],
    rtf: Callable[[], bytes | None],
) -> Mail:
    """`rtf` is asked only for a message that has no other body."""
    if str(own(Tag.MESSAGE_CLASS)).lower() == "ipm.note.smime":
        raise InputError(ENCRYPTED)
    listed: dict[str, list[str]] = {}
    for each in recipients:
        party = _party(each, Tag.DISPLAY_NAME, Tag.SMTP_ADDRESS, Tag.ADDRESS)
        listed.setdefault(_RECIPIENT_TYPES.get((each(Tag.RECIPIENT_TYPE) or 1) & 3, "to"), []).append(party)
    # An assistant may have sent it for its author.
    author = _party(own, Tag.AUTHOR_NAME, Tag.AUTHOR_SMTP_ADDRESS, Tag.AUTHOR_ADDRESS)
    sender = _party(own, Tag.SENDER_NAME, Tag.SENDER_SMTP_ADDRESS, Tag.SENDER_ADDRESS)
    headers = {
        # Two control characters may come first, to give the length of "Re: ".
        "subject": " ".join(
            (subject[2:] if (subject := _string(own, Tag.SUBJECT)).startswith("\x01") else subject).split()
        ),
        "from": sender if sender.startswith(author) else author,
        **{key: "; ".join(filter(None, people)) for key, people in listed.items()},
        "message-id": _string(own, Tag.MESSAGE_ID),
    }
    time: datetime | None = own(Tag.SUBMIT_TIME) or own(Tag.DELIVERY_TIME)
    date = time and time.replace(tzinfo=UTC, microsecond=0)
    files = [(_file_name(each, content), content) for each, content in attachments if not _is_a_logo(each, content)]
    contents = (content.digest if isinstance(content, Mail) else content for _, content in files)
    digest = digest_of([*headers.values(), str(date), own(Tag.BODY) or own(Tag.HTML) or "", *contents])
    return Mail(headers=headers, date=date, body=_body(own, rtf), attachments=files, digest=digest)


def _string(properties: Properties, tag: int) -> str:
    value = properties(tag) or ""
    return str(decode(value) if isinstance(value, bytes) else value).rstrip("\0")


def _party(properties: Properties, name_tag: int, *address_tags: int) -> str:
    """Inside one organisation, Exchange gives a path in its directory in place of an address."""
    name = " ".join(_string(properties, name_tag).replace(";", ",").split()).strip("'\"")
    address = next((found for tag in address_tags if "@" in (found := _string(properties, tag))), "")
    return f"{name} <{address}>" if address and name not in ("", address) else address or name


def _body(own: Properties, rtf: Callable[[], bytes | None]) -> str:
    if plain := _string(own, Tag.BODY).strip():
        return plain.replace("\r\n", "\n")
    if html := own(Tag.HTML):
        return text_of_html(decode(html, None, f"cp{own(Tag.INTERNET_CODE_PAGE)}") if isinstance(html, bytes) else html)
    from striprtf.striprtf import rtf_to_text

    markup = (rtf() or b"").rstrip(b"\0").decode("latin-1")
    return str(rtf_to_text(markup, errors="replace")).strip()


def _file_name(attachment: Properties, content: bytes | Mail | str) -> str:
    if isinstance(content, Mail):
        return "attachment.msg"
    names = (_string(attachment, tag) for tag in (Tag.LONG_FILENAME, Tag.SHORT_FILENAME, Tag.DISPLAY_NAME))
    return next(filter(None, names), "attachment")


def _is_a_logo(attachment: Properties, content: bytes | Mail | str) -> bool:
    small = isinstance(content, bytes) and len(content) <= LARGEST_LOGO
    return small and bool(attachment(Tag.CONTENT_ID)) and _file_name(attachment, content).lower().endswith(_PICTURES)


def read_msg(source: Source) -> Iterator[Found]:
    from olefile import OleFileIO
    from oxmsg.storage import Storage

    with OleFileIO(io.BytesIO(at_most(source.stream, LARGEST_MAIL, "an e-mail"))) as file:
        root = Storage.from_ole(file)
    yield from documents(source, _stored_mail(root, 0))


def _properties(storage: Any, start: int) -> Properties:
    from oxmsg.properties import Properties as StoredProperties

    found = {each.pid: each for each in StoredProperties(storage, start)}
    return lambda tag: found[tag].value if tag in found else None


def _stored_mail(storage: Any, depth: int) -> Mail:
    from compressed_rtf import decompress

    own = _properties(storage, _EMBEDDED if depth else _ROOT)
    recipients = (_properties(each, _PART) for each in storage.iter_recipient_storages())
    attachments = [_stored_attachment(each, depth) for each in storage.iter_attachment_storages()]
    return mail_of(own, recipients, attachments, lambda: own(_COMPRESSED_RTF) and decompress(own(_COMPRESSED_RTF)))


def _stored_attachment(storage: Any, depth: int) -> Attachment:
    own = _properties(storage, _PART)
    if own(Tag.ATTACHMENT_METHOD) != EMBEDDED_MESSAGE:
        data = own(Tag.ATTACHMENT_DATA)
        return own, data if isinstance(data, bytes) else NOT_A_FILE
    if depth + 1 >= DEEPEST_NESTING:
        return own, f"it is nested deeper than the limit of {DEEPEST_NESTING}; save it as a file of its own"
    try:
        return own, _stored_mail(storage.storages[0], depth + 1)
    except InputError as error:
        return own, str(error)
