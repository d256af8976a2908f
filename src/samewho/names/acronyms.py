"""Acronyms: plain initials, and those made of the first letters of words."""

from collections.abc import Sequence

from samewho.lexicon.name_words import CONNECTORS, LEGAL_FORMS

# An acronym that takes more than initials, as UNAB does from Universidad Andrés Bello, has at least this many letters.
OPENING = 4
_LONGEST_PIECE = 4


def content(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in CONNECTORS and word != "&"]


def initials(words: Sequence[str]) -> set[str]:
    """With and without the connectors and the legal form, and in the Spanish plural (EE UU)."""
    main = content(words)
    if len(main) < 2:
        return set()
    letters = "".join([word if word.isdigit() else word[0] for word in main])
    found = {letters}
    if len(main) == 2 and main[0][-1] == "s":
        found.add(letters[0] * 2 + letters[1] * 2)
    if len(main) < len(words):
        found.add("".join([word[0] for word in words if word != "&"]))
        found.add("".join([word[0] for word in words if word in main or word in ("of", "de")]))
    if len(main) > 2 and main[-1] in LEGAL_FORMS:
        found.add(letters[:-1])
    if len(main[-1]) == 2:  # Petróleos de Venezuela SA and Burnley FC keep their last word whole
        found.update([each + main[-1][1] for each in found if each[-1] == main[-1][0]])
    return found


def is_of_syllables(acronym: str, words: Sequence[str]) -> bool:
    """Whether the acronym can be cut into the first letters of the name's first words."""
    main = content(words)
    if len(acronym) < OPENING or len(main) < 2:
        return False
    reached = {0}
    for used, word in enumerate(main, 1):
        reached = {
            start + size
            for start in reached
            for size in range(1, len(acronym) - start + 1)
            if word.startswith(acronym[start : start + size]) and (size <= _LONGEST_PIECE or used > 1)
        }
        if not reached:
            break
        if used > 1 and len(acronym) in reached:
            return True
    return False


def openings(words: Sequence[str]) -> set[str]:
    """The first letters of every acronym that `is_of_syllables` accepts."""
    main = content(words)[:OPENING]
    found: set[str] = set()
    starts = [""] if len(main) > 1 else []
    for word in main:
        grown = [start + word[:size] for start in starts for size in range(1, min(len(word), OPENING - len(start)) + 1)]
        found.update(start for start in grown if len(start) == OPENING)
        starts = [start for start in grown if len(start) < OPENING]
    return found
