"""Outlook's mailboxes, PST and OST, by libpff."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from samewho.core import InputError, Skipped
from samewho.read.formats import reason
from samewho.read.isolation import isolated
from samewho.read.limits import LARGEST_MAIL
from samewho.read.mail import TOO_LARGE, Found, Mail, documents
from samewho.read.outlook import BY_VALUE, EMBEDDED_MESSAGE, NOT_A_FILE, Attachment, Properties, Tag, mail_of
from samewho.read.source import Source

# How pypff gives a value of each of MAPI's types: an integer, two kinds of string, and a time.
_VALUES = {0x03: "data_as_integer", 0x1E: "data_as_string", 0x1F: "data_as_string", 0x40: "data_as_datetime"}
_EMBEDDED = "a message that is attached to one in a PST cannot be read; save it from Outlook as a .msg file"


def read_pst(source: Source) -> Iterator[Found]:
    with source.on_disk() as path:
        for folder, number, mail in isolated(_messages, path):
            if isinstance(mail, Mail):
                yield from documents(source.part(f"{folder}{mail.name}"), mail)
            else:
                yield Skipped(f"{source.place}/{folder}, message {number}", mail)


def _messages(path: Path) -> Iterator[tuple[str, int, Mail | str]]:
    """Each message, or the reason that it cannot be read, after its folder's path and its number there."""
    import pypff

    with path.open("rb") as stream:
        file = pypff.file()
        file.open_file_object(stream)
        waiting, seen = [("", file.root_folder)], set()
        while waiting:
            place, folder = waiting.pop()
            for number in range(folder.number_of_sub_messages):
                try:
                    yield place, number + 1, _mail(folder.get_sub_message(number))
                except (OSError, ValueError, OverflowError, InputError) as error:
                    yield place, number + 1, reason(error)
            for child in (child for child in folder.sub_folders if child.identifier not in seen):
                seen.add(child.identifier)
                # The folders at the top are Outlook's own, and their names depend on its language.
                name = "" if folder.identifier == file.root_folder.identifier else f"{child.name or child.identifier}"
                waiting.append((f"{place}{name.replace('/', '_')}/" if name else place, child))


def _properties(records: Any) -> Properties:
    entries = {entry.entry_type: entry for entry in records.entries}
    return lambda tag: getattr(entries[tag], _VALUES.get(entries[tag].value_type, "data")) if tag in entries else None


def _mail(message: Any) -> Mail:
    attachments = [message.get_attachment(number) for number in range(message.number_of_attachments)]
    if sum(attachment.size or 0 for attachment in attachments if _is_a_file(attachment)) > LARGEST_MAIL:
        raise InputError(TOO_LARGE)
    recipients = message.recipients
    return mail_of(
        _properties(message.get_record_set(0)),
        map(_properties, recipients.record_sets if recipients else ()),
        list(map(_attachment, attachments)),
        lambda: message.rtf_body,
    )


def _is_a_file(attachment: Any) -> bool:
    return bool(_properties(attachment.get_record_set(0))(Tag.ATTACHMENT_METHOD) == BY_VALUE)


def _attachment(attachment: Any) -> Attachment:
    own = _properties(attachment.get_record_set(0))
    if _is_a_file(attachment):
        return own, attachment.read_buffer(attachment.size) if attachment.size else b""
    return own, _EMBEDDED if own(Tag.ATTACHMENT_METHOD) == EMBEDDED_MESSAGE else NOT_A_FILE
