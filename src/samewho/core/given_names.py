"""The names that come with a record, from another tagger or a language model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from samewho.core.errors import InputError
from samewho.core.labels import typed
from samewho.core.text import EntityType, Span


class GivenName(NamedTuple):
    """Without a span, it stands for every place where the text has these words."""

    text: str
    span: Span | None
    type: EntityType | None
    label: str | None


def label_of(item: Mapping[str, Any]) -> tuple[EntityType | None, str | None]:
    """Under the key that we, spaCy or Transformers use."""
    given = next((item[key] for key in ("type", "label", "entity_group") if item.get(key) is not None), None)
    if not isinstance(given, str | None):
        raise InputError(f'{item!r:.200} has a type that is not a string; give one such as "PERSON"')
    return typed(given)


def given_names(metadata: Mapping[str, Any], text: str) -> list[GivenName]:
    """They stay among a document's metadata. Whatever else a record keeps under "names" is no error."""
    items, found = metadata.get("names"), []
    for item in items if isinstance(items, list | tuple) else ():
        fields = {"text": item} if isinstance(item, str) else item if isinstance(item, Mapping) else {}
        start, end, words = fields.get("start"), fields.get("end"), fields.get("text") or fields.get("name")
        if start is not None or end is not None:
            if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)):
                raise InputError(
                    f'the name {item!r:.200} needs a "start" and a later "end" within the text\'s {len(text)}'
                )
            found.append(GivenName(text[start:end], (start, end), *label_of(fields)))
        elif isinstance(words, str) and words.strip():
            found.append(GivenName(words, None, *label_of(fields)))
    return found
