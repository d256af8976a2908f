"""The messages in an e-mail's text: its own, and those that it quotes or forwards, each with who wrote it to whom.

They are found in the text alone, so a printed message or one in a table's cell is read like one in a mailbox.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from samewho.core import Span
from samewho.language.correspondents import Correspondent, correspondents
from samewho.language.header_fields import Field, Line, header_at, lines_of, without_marks

# A text is an e-mail if a header begins within so many lines. Further down it may be an exhibit in another's words.
_PREAMBLE = 5
_LONGEST_ATTRIBUTION = 300
_CUE = re.compile(r"[\r\n][ \t*]*(?:>|(?i:from|to|de|para)\** ?:)")
_WROTE_CUE = re.compile(r":(?i:(?<=wrote:)|(?<=escribió:))")
_SEPARATOR = re.compile(r"[-_=]{3}|.*(?:forwarded message|mensaje reenviado):$", re.IGNORECASE)
_WROTE = re.compile(r"\s(?:wrote|writes|escribió) ?:$")
_DATED = re.compile(r"(?:On|El)\s")
# All up to the last word of a date and a time.
_DATE = re.compile(r"[^<@]*\d[^\s<@]*(?:\s+(?:[ap]\.?\s?m\b\.?|GMT|UTC|CES?T|[ECMP][SD]T))*,?\s", re.IGNORECASE)
_LOWER_WORD = re.compile(r"(?<!\S)[a-zá-ú]")


@dataclass(slots=True, eq=False)
class Message:
    quoted: bool
    sender: Correspondent | None = None
    addressees: list[Correspondent] = field(default_factory=list)
    copied: list[Correspondent] = field(default_factory=list)
    # Whether anyone but one addressee is in "To", even a list or a shared address.
    to_several: bool = False
    # The stretches of its header that list people or give its date. No other name is in them.
    listings: list[Span] = field(default_factory=list)
    header: list[Line] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)

    @property
    def correspondents(self) -> list[Correspondent]:
        return [*filter(None, [self.sender]), *self.addressees, *self.copied]

    @property
    def sole_addressee(self) -> Correspondent | None:
        return self.addressees[0] if len(self.addressees) == 1 and not self.to_several else None


@dataclass(slots=True)
class Thread:
    messages: list[Message] = field(default_factory=list)
    # For the lines whose start is here, whether they go on with the paragraph before.
    continues: dict[int, bool] = field(default_factory=dict)


def find_thread(text: str) -> Thread:
    thread = Thread()
    if not (_CUE.search("\n" + text) or _WROTE_CUE.search(text)):
        return thread
    lines, text = lines_of(text), without_marks(text)
    # The message that lines belong to, at each depth of quotation. It is empty while the text is not known for mail.
    writing: dict[int, Message] = {}
    number = 0
    while number < len(lines):
        line = lines[number]
        if fields := header_at(lines, number):
            forwarded = bool(writing or line.depth or (number and _SEPARATOR.match(lines[number - 1].text)))
            message, depth = _headed(text, fields, quoted=forwarded), line.depth
            speaks = forwarded or number < _PREAMBLE
            paragraphs = [field.lines for field in fields]
        elif attribution := _attribution(lines, number, in_mail=bool(writing)):
            message = _attributed(text, attribution, writing.get(line.depth))
            depth, speaks, paragraphs = lines[number + len(attribution)].depth, True, [attribution]
        else:
            if writing and line.depth and line.depth not in writing:
                thread.messages.append(writing.setdefault(line.depth, Message(quoted=True)))
            if line.depth in writing:
                writing[line.depth].body.append(line)
            number += 1
            continue
        thread.messages.append(message)
        if speaks:
            writing = {outer: each for outer, each in writing.items() if outer < depth} | {depth: message}
        number += len(message.header)
        thread.continues |= {own.start: bool(n) for paragraph in paragraphs for n, own in enumerate(paragraph)}
        thread.continues |= {after.start: False for after in lines[number : number + 1]}
    thread.continues = dict(_wraps(lines, is_mail=bool(writing))) | thread.continues
    return thread


def _headed(text: str, fields: Sequence[Field], *, quoted: bool) -> Message:
    message = Message(quoted, header=[line for each in fields for line in each.lines])
    for role, lines, value in (each for each in fields if each.role != "other"):
        people = correspondents(text, value, lines[-1].end, single=role == "from")
        message.listings.append((lines[0].start, lines[-1].end))
        if role == "from":
            message.sender = next(iter(people), None)
        elif role == "to":
            message.addressees += people
            others = (entry for entry in re.split("[;,]", text[value : lines[-1].end]) if "@" in entry)
            message.to_several = sum(1 for _ in others) > 1
        elif role == "cc":
            message.copied += people
    return message


def _attribution(lines: Sequence[Line], first: int, *, in_mail: bool) -> list[Line]:
    """The line or two of "On Monday at 9:00, Ana Ruiz wrote:". In a mail that was HTML, no marks may follow."""
    dated = _DATED.match(lines[first].text)
    for count in (1, 2) if dated else (1,):
        own, following = list(lines[first : first + count]), lines[first + count : first + count + 1]
        words = " ".join(line.text for line in own)
        if following and len(words) < _LONGEST_ATTRIBUTION and _WROTE.search(" " + words):
            marked = following[0].depth > own[0].depth == own[-1].depth
            unmarked = (
                following[0].depth == own[0].depth and dated and ("@" in words or (in_mail and ":" in words[:-1]))
            )
            return own if (marked or unmarked) and not own[-1].after_blank * (count - 1) else []
    return []


def _attributed(text: str, lines: list[Line], reply: Message | None) -> Message:
    start, end = lines[0].start, lines[-1].start + len(lines[-1].text.rstrip(" :").rpartition(" ")[0])
    if date := _DATE.match(text, start, end):
        start = date.end()
    elif _DATED.match(text, start):
        start = text.find(",", start, end) + 1 or end
    message = Message(quoted=True, header=lines, listings=[(lines[0].start, lines[-1].end)])
    message.sender = next(iter(correspondents(text, start, end, single=True)), None)
    answered = reply.sole_addressee if reply and not reply.copied else None
    if reply and reply.sender and answered and message.sender and _are_one(text, answered, message.sender):
        message.addressees = [reply.sender]
    return message


def _are_one(text: str, a: Correspondent, b: Correspondent) -> bool:
    return a.address == b.address if a.address and b.address else text[a.start : a.end] == text[b.start : b.end]


def _wraps(lines: Sequence[Line], *, is_mail: bool) -> Iterator[tuple[int, bool]]:
    """Mail is wrapped again at each reply, so a short line of prose is no end of a paragraph."""
    for line, following in pairwise(lines):
        if line.depth != following.depth:
            yield following.start, False
        elif (is_mail or line.depth) and line.text[-1].isalpha() and following.text[0].isalpha():
            prose = line.text.count(" ") > 2 and _LOWER_WORD.search(line.text) and _LOWER_WORD.search(following.text)
            if prose and not following.after_blank:
                yield following.start, True
