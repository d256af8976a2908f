"""The people that a header of an e-mail lists, in the ways that mail programs print them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from samewho.core import Span
from samewho.lexicon.addresses import ADDRESS, is_shared
from samewho.lexicon.name_frequencies import given_name_share, surname_share
from samewho.lexicon.name_words import GENERATIONS, PARTICLES, TITLES, fold

_ENTRY = re.compile(r"""(?:"[^"]*"|<[^<>]*>|\([^()]*\)|\[[^\[\]]*\]|[^,;])+""")
# A name ends at its address, at a remark in brackets, or at the path that Lotus Notes adds. A group's own name is
# left out.
_NAME = re.compile(r"""(?:[^:"<(\[@]*:)?[\s"'*]*([^<(\["/|*@]*)""")
_BEFORE_NAME = re.compile(r"\s(?:on behalf of|en nombre de)\s", re.IGNORECASE)
# After these words the address is a list's or a service's.
_RELAY = re.compile(r"\s(?:via|vía|a través de)\s")
_WORD = re.compile(r"[^\s,]+")


@dataclass(frozen=True, slots=True)
class Correspondent:
    """The offsets of a name or, where a header gives none, of the address. A shared `address` is left out."""

    start: int
    end: int
    address: str
    named: bool


def correspondents(text: str, start: int, end: int, *, single: bool = False) -> list[Correspondent]:
    """Those between two offsets. Where there is a `single` one, no comma parts two."""
    entries = [(start, end)] if single else _entries(text, start, end)
    return [found for entry in entries for found in _correspondent(text, *entry)]


def _entries(text: str, start: int, end: int) -> list[Span]:
    """A comma parts two people, or the two parts of "Raman, Priya"."""
    entries: list[Span] = []
    semicolons, whole = ";" in text[start:end].rstrip("; "), True
    for match in _ENTRY.finditer(text, start, end):
        before = text[slice(*entries[-1])] if entries else ""
        after_comma = entries and text[entries[-1][1]] == "," and "@" not in before
        if after_comma and (semicolons or not whole or ADDRESS.search(match[0].partition("<")[2])):
            entries[-1], whole = (entries[-1][0], match.end()), True
        else:
            entries.append(match.span())
            whole = not _is_a_surname(match[0])
    return entries


def _is_a_surname(entry: str) -> bool:
    words = [word for word in entry.split() if fold(word) not in PARTICLES]
    return len(words) == 1 and given_name_share(words[0]) <= surname_share(words[0])


def _correspondent(text: str, start: int, end: int) -> Iterator[Correspondent]:
    if principal := _BEFORE_NAME.search(text, start, end):
        start = principal.end()
    found, relay = ADDRESS.search(text, start, end), _RELAY.search(text, start, end)
    address = found[0].lower() if found and not relay and not is_shared(found[0]) else ""
    name = _name(text, start, min([end, *(match.start() for match in (found, relay) if match)]))
    if found and not name and text.startswith(" (", found.end()):
        name = _name(text, found.end() + 2, text.find(")", found.end(), end))
    if name:
        yield Correspondent(*name, address, named=True)
    elif found and address:
        yield Correspondent(*found.span(), address, named=False)


def _name(text: str, start: int, end: int) -> Span | None:
    """Without a title before it, or an office after a comma."""
    match = _NAME.match(text, start, end)
    words = list(_WORD.finditer(text, *match.span(1))) if match else []
    while len(words) > 1 and fold(words[0][0]).rstrip(".") in TITLES and text[words[0].end()] != ",":
        del words[0]
    if len(words) > 2 and text[words[-2].end()] == ",":
        last = words[-1][0]
        if fold(last).rstrip(".") not in GENERATIONS and last.isupper() and not words[0][0].isupper() and len(last) > 2:
            del words[-1]
    if not words or not words[0][0][0].isalpha():
        return None
    return words[0].start(), words[-1].start() + len(words[-1][0].rstrip("'"))
