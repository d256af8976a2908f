"""A loose alignment of two names' words, in any order, with a strength for each link."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rapidfuzz.distance.Indel import normalized_similarity as similarity

from samewho.lexicon.name_variants import NICKNAMES, REGNAL_NAMES
from samewho.names.words import NameWord

W = TypeVar("W", bound=NameWord)

# Words are linked from this share of common letters, where the strength is 0, up to 1 for the same sound.
_LEAST_ALIKE = 0.5
# Words that open differently need more, since endings are shared by chance: Salimovich and Magomedovich.
_LEAST_ALIKE_INSIDE = 0.7
# The strengths of the links that spelling cannot measure.
EQUIVALENT, SHORTENED, _INITIAL = 0.85, 0.5, 0.4
_EQUIVALENTS = (
    {spanish: (english,) for spanish, english in REGNAL_NAMES.items()} | NICKNAMES | {"federation": ("association",)}
)
_CONSONANTS = str.maketrans("bdgc", "ptkk", "aeiou")


def _consonants(sound: str) -> str:
    """What transliterations keep best: the first letter, and the consonants, voiced or not."""
    return sound[0] + sound[1:].translate(_CONSONANTS)


def _strength(a: NameWord, b: NameWord) -> float:
    one, other = a.text, b.text
    if len(one) == 1 or len(other) == 1:
        return _INITIAL if one[0] == other[0] else 0.0
    if other in _EQUIVALENTS.get(one, ()) or one in _EQUIVALENTS.get(other, ()):
        return EQUIVALENT
    written = similarity(one, other)
    if one[0] == other[0] and (one.startswith(other) or other.startswith(one)):
        return max(SHORTENED, 2 * written - 1)
    spoken = similarity(a.sound, b.sound)
    if written < _LEAST_ALIKE and spoken < _LEAST_ALIKE:
        return 0.0
    alike = (2 * max(written, spoken) + similarity(_consonants(a.sound), _consonants(b.sound))) / 3
    if a.sound[0] != b.sound[0] and alike < _LEAST_ALIKE_INSIDE:
        return 0.0
    return (alike - _LEAST_ALIKE) / (1 - _LEAST_ALIKE)


@dataclass(slots=True)
class LinkedWords(Generic[W]):
    """A name's words, each with the strength of its link, or 0."""

    words: Sequence[W]
    strengths: list[float]

    def left(self) -> list[W]:
        return [word for word, strength in zip(self.words, self.strengths, strict=True) if not strength]

    def shared(self) -> float:
        """The rarity of the linked words, each by the strength of its link."""
        return sum([word.rarity * strength for word, strength in zip(self.words, self.strengths, strict=True)])

    def cover(self) -> float:
        return self.shared() / sum([word.rarity for word in self.words])


def link(short: Sequence[W], long: Sequence[W]) -> tuple[LinkedWords[W], LinkedWords[W], list[tuple[W, W, float]]]:
    """Links words of one sound first, and then the most alike of the others. The list holds those others."""
    own, others, free = [0.0] * len(short), [0.0] * len(long), []
    sounds = [word.sound for word in long]
    for here, word in enumerate(short):
        if word.sound in sounds:
            there = sounds.index(word.sound)
            own[here] = others[there] = 1.0
            sounds[there] = ""
        else:
            free.append(here)
    possible = [
        (strength, here, there)
        for here in free
        for there, sound in enumerate(sounds)
        if sound and (strength := _strength(short[here], long[there])) > 0
    ]
    loose = []
    possible.sort(reverse=True)
    for strength, here, there in possible:
        if not (own[here] or others[there]):
            own[here] = others[there] = strength
            loose.append((short[here], long[there], strength))
    return LinkedWords(short, own), LinkedWords(long, others), loose
