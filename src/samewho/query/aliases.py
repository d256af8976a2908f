"""Which entities a typed name finds, and how closely."""

import re
from collections.abc import Iterator
from enum import IntEnum

from samewho.lexicon.terms import searchable
from samewho.names import hashed
from samewho.store import Store
from samewho.store.database import AMONG, listed
from samewho.store.names import StoredName

_WORD = re.compile(r"[^\W_]+")
# A longer text is no name, and is only sought as it is.
_LONGEST_NAME = 200
# A word may be misspelt by one letter from this length, and by two from that.
_ONE_SLIP, _TWO_SLIPS = 4, 8


class Closeness(IntEnum):
    ALIAS = 0
    WORDS = 1
    VARIANT = 2
    START_OF_A_WORD = 3
    PART = 4
    MISSPELT = 5


def entities_called(store: Store, text: str) -> dict[str, Closeness]:
    """By id. Misspellings are tried only if nothing has the text as whole words, or as a variant."""
    folded = searchable(text) or text.strip()
    found: dict[str, Closeness] = {}
    whole, opening = (re.compile(rf"(?<![^\W_]){re.escape(folded)}{end}") for end in (r"(?![^\W_])", ""))
    for alias, id in store.execute("SELECT folded, entity FROM aliases WHERE instr(folded, ?)", folded):
        if not opening.search(alias):
            found.setdefault(id, Closeness.PART)
            continue
        words = Closeness.WORDS if whole.search(alias) else Closeness.START_OF_A_WORD
        found[id] = min(Closeness.ALIAS if alias == folded else words, found.get(id, words))
    if len(text) > _LONGEST_NAME or not _WORD.search(folded):
        return found
    for id in _variants(store, text):
        found[id] = min(Closeness.VARIANT, found.get(id, Closeness.VARIANT))
    if min(found.values(), default=Closeness.PART) > Closeness.START_OF_A_WORD:
        found = dict.fromkeys(_misspelt(store, folded), Closeness.MISSPELT) | found
    return found


def bearers(store: Store, names: list[StoredName]) -> list[tuple[int, str, str]]:
    """The number of each of these names, with the id and the name of each entity that bears it."""
    sql = f"""SELECT DISTINCT s.name, id, e.name FROM summaries s CROSS JOIN members ON summary = s.number
        CROSS JOIN entities e ON id = entity WHERE s.name {AMONG}"""
    return store.execute(sql, listed(name.number for name in names)).fetchall()


def _variants(store: Store, text: str) -> Iterator[str]:
    """Those with a name that `match` accepts. John Smith matches a bare "Smith", and is not Adam Smith for that."""
    from samewho.names import compare, keys, looks_personal

    typed = " ".join(text.split())
    for name in dict.fromkeys([typed, *([typed.title(), typed.upper()] if typed.islower() else ())]):
        candidates = store.names.filed_under(hashed({key for type in (None, "PER") for key in keys(name, type).lookup}))
        candidates = [
            each for each in candidates if each.type == "PER" or " " in each.spelling or not looks_personal(name)
        ]
        matches = {each: match for each in candidates if (match := compare(name, each.spelling, each.type))}
        shorter = {each.number: each.type for each, match in matches.items() if match.relation == "long"}
        for number, id, own in bearers(store, list(matches)):
            if number not in shorter or compare(name, own, shorter[number]):
                yield id


def _misspelt(store: Store, folded: str) -> Iterator[str]:
    """Those with an alias that has each of the words, or nearly."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    aliases = store.execute("SELECT folded, entity FROM aliases").fetchall()
    known = set(_WORD.findall(" ".join(alias for alias, _ in aliases)))
    choices: list[set[str]] = []
    for word in _WORD.findall(folded):
        slips = (len(word) >= _ONE_SLIP) + (len(word) >= _TWO_SLIPS) if word.isalpha() else 0
        choices.append({near for near, *_ in extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=None)})
    if all(choices):
        first = re.compile("|".join(map(re.escape, choices[0])))
        for alias, id in aliases:
            if first.search(alias) and not any(each.isdisjoint(_WORD.findall(alias)) for each in choices):
                yield id
