"""CorefUD's `Entity=` brackets: the mentions of a CoNLL-U document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from samewho.core.labelled import LabelledMention, Word, highest_word
from samewho.read.labelled.lines import bad_line

DEFAULT_FIELDS = ("eid", "etype", "head", "other")
_ID_FIELDS = ("eid", "GRP")
_IN_NAME = ("flat", "compound")
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
# A piece of a discontinuous mention: e5[1/2].
_PART = re.compile(r"(.+)\[(\d+)/(\d+)\]")


class Brackets(NamedTuple):
    """The value of `Entity=` on the word at this position of the document, and the line that it stands on."""

    position: int
    line: int
    value: str


@dataclass
class _OpenMention:
    chain: str
    attributes: dict[str, str]
    words: list[int] = field(default_factory=list)


def corefud_mentions(
    path: Path, words: Sequence[Word], marks: Sequence[Brackets], fields: Sequence[str]
) -> Iterator[LabelledMention]:
    id_field = next((n for n, name in enumerate(fields) if name in _ID_FIELDS), 0)
    drafts: list[_OpenMention] = []
    opened: defaultdict[str, list[tuple[_OpenMention, int, int]]] = defaultdict(list)
    awaiting_part: defaultdict[str, list[_OpenMention]] = defaultdict(list)
    for position, line, value in marks:
        if _BRACKET.sub("", value):
            raise bad_line(path, line, f"Entity={value[:40]} should be like (e1-person-1, e1) or (e1)")
        for opens, at_once, label in _BRACKET.findall(value):
            if opens:
                values = opens.split("-", len(fields) - 1) if len(fields) > 1 else opens.split("-")
                label = values[min(id_field, len(values) - 1)]
                part = _PART.fullmatch(label)
                if part and awaiting_part[label]:
                    draft = awaiting_part[label].pop()
                else:
                    draft = _OpenMention(part[1] if part else label, _attributes(fields, values))
                    drafts.append(draft)
                if part and int(part[2]) < int(part[3]):
                    awaiting_part[f"{part[1]}[{int(part[2]) + 1}/{part[3]}]"].append(draft)
                opened[label].append((draft, position, line))
            if at_once or not opens:
                if not opened[label]:
                    raise bad_line(path, line, f"a mention of {label} ends but never began. Add '({label}'")
                draft, first, _ = opened[label].pop()
                draft.words += range(first, position + 1)
    for label, waiting in opened.items():
        if waiting:
            raise bad_line(path, waiting[0][2], f"a mention of {label} begins but never ends. Add '{label})'")
    return (_mention(draft, words) for draft in drafts)


def _attributes(fields: Sequence[str], values: Sequence[str]) -> dict[str, str]:
    attributes = {}
    for name, value in zip(fields, values, strict=False):
        if name == "other":
            pairs = (item.partition(":") for item in value.split(",") if item)
            attributes.update({key: unquote(text) for key, _, text in pairs})
        elif value and name not in _ID_FIELDS:
            attributes[name] = unquote(value)
    return attributes


def _head(draft: _OpenMention, positions: Sequence[int], words: Sequence[Word]) -> int | None:
    given = draft.attributes.get("head", "")
    if given.isdecimal() and 1 <= int(given) <= len(positions):
        return positions[int(given) - 1]
    return highest_word(positions, words)


def _mention(draft: _OpenMention, words: Sequence[Word]) -> LabelledMention:
    positions = sorted(set(draft.words))
    head = _head(draft, positions, words)
    written = [n for n in positions if not words[n].empty]
    zero = not written
    if zero:
        written = [positions[0] if head is None else head]
    elif _starts_inside_contraction(written, words):
        written = [n for n in written if words[n].start > words[written[0]].start]
    return LabelledMention(
        start=words[written[0]].start,
        end=words[written[-1]].end,
        chain=draft.chain,
        head=None if head is None else words[head if head in written else written[0]].start,
        zero=zero,
        attributes=draft.attributes,
        words=tuple(positions),
        head_word=head,
        name_span=None if head is None else _name_span(head, positions, words),
    )


def _name_span(head: int, positions: Sequence[int], words: Sequence[Word]) -> tuple[int, int] | None:
    """A head that is a proper noun, with the proper nouns that form one name with it."""
    if words[head].tag != "PROPN":
        return None
    parts = [
        words[n]
        for n in positions
        if n == head or (words[n].parent == head and words[n].tag == "PROPN" and words[n].relation.startswith(_IN_NAME))
    ]
    return parts[0].start, parts[-1].end


def _starts_inside_contraction(written: Sequence[int], words: Sequence[Word]) -> bool:
    """In running text, the `el presidente` of `del presidente` can only be `presidente`."""
    first, before = words[written[0]], words[written[0] - 1]
    return written[0] > 0 and not before.empty and before.start == first.start < words[written[-1]].start
