"""Which document, and which of its mentions, a person means."""

import re
from pathlib import Path
from typing import NamedTuple

from samewho.core import InputError, Mention, NotFoundError
from samewho.core.speech import Speech
from samewho.read.decoding import storable
from samewho.store import Store
from samewho.store.packing import MentionRow

_PLACE = re.compile(r"(.+):([0-9]{1,11})(?:-([0-9]{1,11}))?", re.DOTALL)
# Far above any real name.
LONGEST_NAME = 1000


class Selection(NamedTuple):
    """Some mentions of a document, which is given by its number. `label` names them for a person."""

    document: int
    mentions: list[MentionRow]
    # Whether it is a name that the model missed.
    marked: bool
    label: str


def stored_id(store: Store, key: str) -> str | None:
    """A document is given by its id or, if it is a whole file, by any spelling of its path."""
    if storable(key) in store.documents:
        return storable(key)
    try:
        ids = store.documents.from_file(storable(str(Path(key).resolve())))
    except (OSError, ValueError, RuntimeError):
        return None
    return ids[0] if len(ids) == 1 else None


def no_document(store: Store, key: str) -> NotFoundError:
    return NotFoundError(
        f"{store.name} has no document with the id {key!r}; `samewho show` lists an entity's documents"
    )


def select(store: Store, place: Mention | str, *, chain: bool) -> Selection:
    """`place` is a mention, "DOC:OFFSET" or "DOC:START-END"."""
    given = f"{place.document}:{place.start}-{place.end}" if isinstance(place, Mention) else place
    if not (parts := _PLACE.fullmatch(given)):
        raise InputError(
            f"{given!r:.200} is not DOC:OFFSET or DOC:START-END; give a document's id and a place in it, "
            "such as a.txt:120, as `samewho show --all` lists them"
        )
    if (id := stored_id(store, parts[1])) is None:
        raise no_document(store, parts[1])
    number = store.documents.number_of(id)
    text, rows = store.documents.bare(number).text, store.mentions.shown(number)
    if not isinstance(place, Mention) and (said := _quotation(store, number, int(parts[2]), parts[3], rows)):
        unspoken = MentionRow(*said.opening, "zero", "PER", chain=-1)
        row = next((row for row in rows if row[:3] == unspoken[:3]), unspoken)
        return Selection(number, [row], row not in rows, f"the quotation ({id}:{row.start})")
    if isinstance(place, Mention):
        row = _same(place, text, rows)
    elif parts[3]:
        row = _spanning(given, int(parts[2]), int(parts[3]), text, rows)
    else:
        row = _at(given, int(parts[2]), text, rows)
    words = " ".join(text[slice(*(row.name_span or (row.start, row.end)))].split())
    label = f"“{words if len(words) <= 60 else words[:59] + '…'}” ({id}:{row.start})"
    mates = [other for other in rows if chain and other.chain == row.chain and other[:2] != row[:2]]
    label = f"the chain of {label}" if mates else label
    return Selection(number, sorted([row, *mates], key=lambda each: each.start), row not in rows, label)


def _quotation(store: Store, document: int, start: int, end: str | None, rows: list[MentionRow]) -> Speech | None:
    """The one with this span, or that opens at an offset where no mention does. Its speaker is what is meant."""
    taken = not end and any(row.start == start and row.end > start + 1 for row in rows)
    found = (each for each in store.quotations.of(document) if each.start == start and each.end == int(end or each.end))
    return None if taken else next(found, None)


def _same(mention: Mention, text: str, rows: list[MentionRow]) -> MentionRow:
    unchanged = mention.text in ("", text[mention.start : mention.end])
    same = [row for row in rows if unchanged and (row.start, row.end) == (mention.start, mention.end)]
    if not same:
        where = f"{mention.document}:{mention.start}"
        raise NotFoundError(f"the mention {mention.text!r:.60} is no longer at {where}; read the document again")
    return min(same, key=lambda row: row.kind != mention.kind)


def _at(place: str, offset: int, text: str, rows: list[MentionRow]) -> MentionRow:
    """The smallest that holds the offset."""
    if holding := [row for row in rows if row.start <= offset < row.end]:
        return min(holding, key=lambda row: row.end - row.start)
    nearest = min(rows, key=lambda row: abs(row.start - offset), default=None)
    hint = f"the nearest is {text[nearest.start : nearest.end]!r:.60} at {nearest.start}" if nearest else "it has none"
    raise NotFoundError(f"no mention is at {place}; {hint}, and DOC:START-END marks a name that was missed")


def _spanning(place: str, start: int, end: int, text: str, rows: list[MentionRow]) -> MentionRow:
    """The mention, or the name, that has this span. Failing that, the words are a name that was missed."""
    if not start < end <= len(text):
        raise InputError(f"{place} is no span of the text; give a start and a later end within its {len(text):,}")
    words = text[start:end]
    start, end = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
    same = [row for row in rows if (row.start, row.end) == (start, end)]
    if same := same or [row for row in rows if row.name_span == (start, end)]:
        taken_for_a_noun = same[0].kind == "nominal" and words.split()[-1][0].isupper()
        return same[0]._replace(kind="name", name_start=start, name_end=end) if taken_for_a_noun else same[0]
    if not any(map(str.isalnum, words)) or len(words) > LONGEST_NAME:
        raise InputError(f"{words[:40]!r} at {place} is no name; mark up to 1,000 characters, with a letter or a digit")
    return MentionRow(start, end, "name", None, start, end, chain=-1)
