"""A record, from a file or from Python, to a document."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from samewho.core import LANGUAGES, Document, InputError, Kind, Lang, Mention, Skipped
from samewho.core.given_names import given_names, label_of
from samewho.read.decoding import refuse_binary, storable
from samewho.read.limits import lines_of
from samewho.read.markup import is_fragment, without_markup
from samewho.read.source import Item, Reading, Source, content_id
from samewho.read.tables import column_name

# What people call the column or the key that holds the text.
TEXT_NAMES = frozenset(
    "text texto body content contents full_text fulltext body_text article_text transcript cuerpo contenido".split()
)

_LANGUAGE_NAMES: dict[str, Lang] = {
    **{lang: lang for lang in LANGUAGES},
    **dict.fromkeys(("eng", "english", "inglés"), "en"),
    **dict.fromkeys(("spa", "spanish", "español"), "es"),
}
# A gap, as R, pandas, Excel and databases write it, and the codes for a language that is not known.
_NO_LANGUAGE = frozenset(("", "-", "na", "<na>", "n/a", "#n/a", "nan", "null", "none", "\\n", "und", "unk", "unknown"))


def from_record(record: object, source: str, fallback_id: str | None, reading: Reading) -> Document:
    if not isinstance(record, Mapping):
        raise InputError(f'a record is an object such as {{"id": ..., "text": ...}}, not {type(record).__name__}')
    fields = dict(record)
    key = text_key(fields, reading)
    if key is None:
        raise InputError(
            f'the record has no "{reading.text_column or "text"}" string (its keys are {list(record)[:20]}); '
            "name the key with --text-column"
        )
    text = fields.pop(key)
    if not isinstance(text, str):
        raise InputError(f'the record has no "{key}" string (its "{key}" is {type(text).__name__})')
    if reading.id_column and _key(fields, reading.id_column) is None:
        raise InputError(f"the record has no {reading.id_column!r} (its keys are {list(record)[:20]}); fix --id-column")
    identifier = _take(fields, reading.id_column or "id")
    if str(identifier) in ("NaN", "nan", "<NA>"):
        identifier = None
    elif isinstance(identifier, float) and identifier.is_integer():
        identifier = int(identifier)
    if not isinstance(identifier, str | int | None) or isinstance(identifier, bool):
        raise InputError(f'the "id" {identifier!r} is neither a string nor a whole number')
    # A span that lies outside the text is refused now, under its record's line.
    given_names(fields, text)
    return Document(
        id=storable(str(identifier)) if identifier not in (None, "") else fallback_id or content_id(text),
        text=storable(text),
        lang=_language(_take(fields, "lang")),
        source=source,
        mentions=_mentions(_take(fields, "mentions"), len(text)) if reading.given_mentions else (),
        metadata=fields,
    )


def text_key(fields: Mapping[str, Any], reading: Reading) -> str | None:
    """The key that the user named, or "text", or the only one with another of the usual names."""
    key = _key(fields, reading.text_column or "text")
    if key is not None or reading.text_column:
        return key
    usual = [key for key, value in fields.items() if column_name(str(key)) in TEXT_NAMES and isinstance(value, str)]
    return usual[0] if len(usual) == 1 else None


def _key(fields: Mapping[str, Any], name: str) -> str | None:
    if name in fields:
        return name
    wanted = column_name(name)
    return next((key for key in fields if column_name(str(key)) == wanted), None)


def _take(fields: dict[str, Any], name: str) -> Any:
    key = _key(fields, name)
    return None if key is None else fields.pop(key)


def _language(value: object) -> Lang | None:
    if (name := str(value).strip().lower()) in _NO_LANGUAGE:
        return None
    lang = _LANGUAGE_NAMES.get(re.split("[-_]", name)[0])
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
        zero, (type, label) = item.get("kind") == "zero", label_of(item)
        kind: Kind = "zero" if zero else "nominal"
        mentions[start, end, zero] = Mention(start=start, end=end, type=type, kind=kind, _label=label)
    return tuple(mentions.values())


def with_own_mentions(document: Document) -> Document | None:
    """For a record that was read without given mentions, so that any are among its metadata. None if it has none."""
    fields = dict(document.metadata)
    given = _take(fields, "mentions")
    return None if given is None else replace(document, mentions=_mentions(given, len(document.text)), metadata=fields)


def numbered_record(record: object, source: Source, number: int, place: str, *, in_table: bool = False) -> Item:
    """A record without an id is known by its file and its number there, which blank lines do not change."""
    try:
        document = from_record(record, source.origin, source.name and f"{source.name}:{number}", source.reading)
    except InputError as error:
        return Skipped(f"{source.place}, {place}", str(error))
    # Mentions count the text as it is, and so may a program that wrote JSON, unless that text is plainly HTML.
    has_mentions = source.reading.given_mentions or isinstance(document.metadata.get("mentions"), list)
    has_spans = any(name.span for name in given_names(document.metadata, document.text))
    if has_mentions or has_spans or not (in_table or is_fragment(document.text)):
        return document
    return replace(document, text=without_markup(document.text))


def read_json_lines(source: Source) -> Iterator[Item]:
    # Files that were joined end to end keep each one's byte order mark.
    lines = ((row, line.lstrip("\ufeff")) for row, line in enumerate(lines_of(source.text()), 1))
    for number, (row, line) in enumerate(((row, line) for row, line in lines if line.strip()), 1):
        if number == 1:
            refuse_binary(line)
        place = f"{source.place}, line {row}"
        try:
            yield numbered_record(json.loads(line, strict=False), source, number, f"line {row}")
        except json.JSONDecodeError as error:
            yield Skipped(place, f"not JSON ({error.msg}, column {error.colno}); each line must hold one whole object")
        except RecursionError:
            yield Skipped(place, "the JSON is nested too deeply to read")
        except ValueError as error:
            yield Skipped(place, str(error))
