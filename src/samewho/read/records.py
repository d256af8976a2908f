"""A record, from a file or from Python, to a document."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from samewho.model import LANGUAGES, TYPES, Document, InputError, Lang, Mention, Skipped

_LANGUAGE_NAMES: dict[str, Lang] = {
    **{lang: lang for lang in LANGUAGES},
    **dict.fromkeys(("eng", "english", "inglés"), "en"),
    **dict.fromkeys(("spa", "spanish", "español"), "es"),
}
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def content_id(text: str) -> str:
    """An id for a text that has none. The same text gets the same one, so giving it again adds nothing."""
    return "text-" + hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=6).hexdigest()


def storable(text: str) -> str:
    """Half of a surrogate pair is no character and cannot be stored. Its replacement keeps every offset."""
    return _LONE_SURROGATE.sub("\ufffd", text)


def from_record(record: object, source: str, fallback_id: str | None, *, given_mentions: bool) -> Document:
    if not isinstance(record, Mapping):
        raise InputError(f'a record is an object such as {{"id": ..., "text": ...}}, not {type(record).__name__}')
    fields = dict(record)
    text = _take(fields, "text")
    if not isinstance(text, str):
        found = f'its "text" is {type(text).__name__}' if text is not None else f"its keys are {list(record)}"
        raise InputError(f'the record has no "text" string ({found})')
    identifier = _take(fields, "id")
    if isinstance(identifier, float) and identifier.is_integer():
        identifier = int(identifier)
    if not isinstance(identifier, str | int | None) or isinstance(identifier, bool):
        raise InputError(f'the "id" {identifier!r} is neither a string nor a whole number')
    return Document(
        id=storable(str(identifier)) if identifier not in (None, "") else fallback_id or content_id(text),
        text=storable(text),
        lang=_language(_take(fields, "lang")),
        source=source,
        mentions=_mentions(_take(fields, "mentions"), len(text)) if given_mentions else (),
        metadata=fields,
    )


def _take(fields: dict[str, Any], name: str) -> Any:
    key = name if name in fields else next((key for key in fields if str(key).strip().lower() == name), name)
    return fields.pop(key, None)


def _language(value: object) -> Lang | None:
    if value in (None, ""):
        return None
    lang = _LANGUAGE_NAMES.get(re.split("[-_]", str(value).strip().lower())[0])
    if lang is None:
        raise InputError(f'its "lang" is {value!r}, and only {" and ".join(LANGUAGES)} are supported')
    return lang


def _mentions(given: object, length: int) -> tuple[Mention, ...]:
    if not isinstance(given, list | tuple):
        raise InputError('mentions are to be given, but the record has no "mentions" list')
    mentions = {}
    for item in given:
        start, end = (item.get("start"), item.get("end")) if isinstance(item, Mapping) else (None, None)
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= length):
            raise InputError(f'the mention {item!r} needs a "start" and a later "end" within the text\'s {length}')
        if item.get("type") not in (None, *TYPES):
            raise InputError(f"the mention {item!r} has a type that is none of {', '.join(TYPES)}")
        zero = item.get("kind") == "zero"
        mentions[start, end, zero] = Mention(
            start=start, end=end, type=item.get("type"), kind="zero" if zero else "nominal"
        )
    return tuple(mentions.values())


def json_lines(
    lines: Iterable[str], name: str | None, source: str, *, given_mentions: bool
) -> Iterator[Document | Skipped]:
    """A record without an id is known by its file and row. Standard input has no `name`."""
    for row, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{name or 'standard input'}, line {row}"
        try:
            # Files that were joined end to end keep each one's byte order mark.
            record = json.loads(line.lstrip("\ufeff"), strict=False)
            yield from_record(record, source, name and f"{name}:{row}", given_mentions=given_mentions)
        except json.JSONDecodeError as error:
            yield Skipped(place, f"not JSON ({error.msg}, column {error.colno}); each line must hold one whole object")
        except RecursionError:
            yield Skipped(place, "the JSON is nested too deeply to read")
        except ValueError as error:
            yield Skipped(place, str(error))
