"""Names that a text uses to tell someone from a relative: Mrs. Harrow beside her daughter, and Diego Jr."""

from collections.abc import Sequence

from samewho.language.parse import Parse
from samewho.language.proper_names import ProperName
from samewho.lexicon.grammar import words
from samewho.lexicon.name_words import fold

_MARRIED = words("mrs sra senora madame mme")
_JUNIOR = words("jr jnr junior")
_KIN = words("son sons father hijo hijos padre")
_REACH = 12


def told_apart(parse: Parse, names: Sequence[ProperName]) -> set[ProperName]:
    """A text gives a name in full before it shortens it. So a "Mrs. Harrow" who comes before Elizabeth Harrow is
    someone else, and so is a "Jr." who comes after the name without it.
    """
    people = [(name, _words(parse, name)) for name in names if name.type == "PER"]
    # Where each word first stands in a full name without "Jr.".
    firsts: dict[str, int] = {}
    for name, own in people:
        for word in own if len(own) > 1 and own[-1] not in _JUNIOR else ():
            firsts.setdefault(word, name.start)
    verdicts: dict[tuple[str, ...], bool] = {}
    found = set()
    for name, own in people:
        if len(own) == 1 and name.titled and fold(parse.words[name.start - 1]).rstrip(".") in _MARRIED:
            apart = firsts.get(own[0], -1) > name.start
        elif len(own) > 1 and own[-1] in _JUNIOR:
            before = max(firsts.get(word, len(parse)) for word in own[:-1])
            kin = not _KIN.isdisjoint(parse.lower[max(name.start - _REACH, 0) : name.end + _REACH])
            # A headline leaves the "Jr." out.
            apart = before < len(parse) and (kin or (before < name.start and parse.sentences[before] > 0))
        else:
            continue
        if verdicts.setdefault(own, apart):
            found.add(name)
    return found


def _words(parse: Parse, name: ProperName) -> tuple[str, ...]:
    return tuple(filter(None, (fold(word).strip(".,") for word in parse.words[name.start : name.end])))
