"""The lines of an e-mail's text, and the headers among them, as mail programs print them in English and Spanish."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

Role = Literal["from", "to", "cc", "date", "other"]

LINE = re.compile(r"[^\r\n\f\v\x85\u2028\u2029]*(?:\r\n|[\r\n\f\v\x85\u2028\u2029]|\Z)")
_MARKS = re.compile(r"(?:(?<=[\r\n])|\A)(?:[ \t]{0,3}>)+")
_FIELD = re.compile(r"\*{0,2}([^\W\d_][\w -]{0,30}?)\*{0,2} ?:\*{0,2}(?:\s|$)")
_ROLES: dict[str, Role] = {"from": "from", "de": "from", "to": "to", "para": "to"}
_ROLES |= dict.fromkeys(("cc", "bcc", "cco", "con copia"), "cc")
_ROLES |= dict.fromkeys(("date", "sent", "fecha", "enviado", "enviado el", "enviados"), "date")
_OTHERS = re.compile(
    "subject|sent by|importance|attachments|reply-to|sender|message-id|in-reply-to|references|mime-version|"
    "content-.+|x-.+|asunto|importancia|datos adjuntos|responder a"
)


class Line(NamedTuple):
    """One that is not blank, without the marks of quotation before it. `depth` is their number."""

    start: int
    text: str
    depth: int
    after_blank: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Field(NamedTuple):
    role: Role
    lines: list[Line]
    # The offset after its colon.
    value: int


def without_marks(text: str) -> str:
    """Spaces take the place of the marks of quotation, so that offsets hold."""
    return _MARKS.sub(lambda marks: " " * len(marks[0]), text) if ">" in text else text


def lines_of(text: str) -> list[Line]:
    lines, after_blank = [], False
    for match in LINE.finditer(text):
        marks = _MARKS.match(match[0])
        own = match[0][marks.end() if marks else 0 :].lstrip()
        if own:
            lines.append(Line(match.end() - len(own), own.rstrip(), marks[0].count(">") if marks else 0, after_blank))
        after_blank = not own
    return lines


def _field(line: Line) -> tuple[str, Field] | None:
    match = _FIELD.match(line.text)
    name = match[1].lower() if match else ""
    if match and (name in _ROLES or _OTHERS.fullmatch(name)):
        return name, Field(_ROLES.get(name, "other"), [line], line.start + match.end())
    return None


def header_at(lines: Sequence[Line], first: int) -> list[Field]:
    """The fields of the header that begins on this line, if one does.

    Some programs put a blank line between two fields. Where they do not, one ends the header.
    """
    fields: dict[str, Field] = {}
    unclaimed: list[Line] = []
    tight = False
    for number in range(first, len(lines)):
        line, found = lines[number], _field(lines[number])
        last = next(reversed(fields.values()), None)
        if last and (line.depth != lines[first].depth or (tight and line.after_blank)):
            break
        if found and found[0] not in fields:
            tight = tight or bool(last and not line.after_blank)
            if last:
                last.lines.extend(unclaimed)
            fields[found[0]], unclaimed = found[1], []
        elif found or not last:
            break
        elif not unclaimed and _runs_on(last, line):
            last.lines.append(line)
        elif line.after_blank and (unclaimed or last.value < last.lines[-1].end):
            break
        else:
            unclaimed.append(line)
    addressed = any(field.role in ("from", "to") for field in fields.values())
    return list(fields.values()) if addressed and len(fields) > 1 else []


def _runs_on(field: Field, line: Line) -> bool:
    """Any other line belongs to a field only if a further field follows it."""
    if field.role in ("date", "other") or line.after_blank:
        return False
    return field.lines[-1].text.endswith((",", ";", "<")) or line.text.startswith("<")
