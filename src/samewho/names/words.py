"""The words of a name, and the ways in which two words can be one."""

import re
import unicodedata
import zlib
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from samewho.lexicon.name_words import fold

# A name of more words than this equals another, or not: nothing else is tried, so the time stays bounded.
MAX_WORDS = 24
# Words that differ by a slip nearly always keep this many letters at one end.
END = 3
# Alone, a shorter word is too easily another name: Johnson and Johnston, Sanders and Saunders.
SHORTEST_LONE_SLIP = 8
_MASK_BITS = 1024
_SHORTEST_RUN = 10

_WORD = re.compile(r"[^\W_]+|&")
# Here and in _SOUND, look-behinds come after the first letter, so that the search can leap to that letter.
_CAPITALS = re.compile(r"[A-ZÑÁÉÍÓÚ](?<!\w.)\.?(?:[A-ZÑÁÉÍÓÚ]\.?)+(?![^\W\d_])")
_POSSESSIVE = re.compile(r"(?<=[\w.]) ?'s\b")
_ELISION = re.compile(r"\b[dl]'(?=[aeiouh])")
_MISREAD = re.compile(r"0?[a-z]+(?:[01589]{1,2}[a-z]+)+|0[a-z]{3,}|[a-z]{4,}0")
_MISREAD_DIGITS = str.maketrans("01589", "oisbg")
_SOUNDS = {
    "sch": "sh", "tch": "ch", "ph": "f", "th": "t", "kh": "h", "ck": "k", "ou": "u", "oo": "u", "ee": "i",
    "ch": "k", "c": "k", "q": "k", "x": "ks", "w": "v", "z": "s", "y": "i", "j": "i", "h": "",
}  # fmt: skip
_SOUND = re.compile(
    r"sch|tch|ph|th|kh|ck|ou|oo|ee|ch(?=r)|c(?![ehi])|q|x|w|z|y|j(?<=[aeiy].)(?![aeiou])|h(?<=[aeiou].)(?![aeiou])"
)
_DOUBLE = re.compile(r"([a-z])(?=\1)")
_CYRILLIC = str.maketrans(
    dict(zip("абвгґдезиіклмнопрстуфыэ", "abvggdeziiklmnoprstufye", strict=True))
    | {"ж": "zh", "х": "kh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "shch", "є": "ye", "ю": "yu", "я": "ya"}
    | dict.fromkeys("ъь", "")
)
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMAN = {"x" * (number // 10) + _UNITS[number % 10]: str(number) for number in range(1, 40)}


def split(name: str) -> list[str]:
    """The folded words of a name, without punctuation or the possessive ending."""
    text = fold(name)
    if text.replace(" ", "").isalnum():
        return text.split()
    if "'" in text:
        text = _ELISION.sub("de ", _POSSESSIVE.sub("", text)).replace("'", "")
    return _WORD.findall(text)


def capitals(name: str) -> list[str]:
    """The folded words that are written in capitals, with or without dots."""
    if name.istitle() and "." not in name:
        return []
    found = _CAPITALS.findall(name if name.isascii() else unicodedata.normalize("NFC", name))
    return [fold(word).replace(".", "") for word in found] if found else found


def romanised(word: str) -> str:
    """A folded Russian or Ukrainian word in Latin letters. An initial stays one letter."""
    latin = word.translate(_CYRILLIC) or word
    return latin[0] if len(word) == 1 else latin


def run_together(a: str, b: str) -> bool:
    """Whether two long names without their spaces are the same but for one letter."""
    return min(len(a), len(b)) >= _SHORTEST_RUN and one_letter_apart(a, b)


def one_letter_apart(a: str, b: str) -> bool:
    return OSA.distance(a, b, score_cutoff=1) <= 1


def lone_slip(a: str, b: str) -> bool:
    """Whether a name of one word may be a slip for another. A first or last letter makes another word: Bollywood."""
    return min(len(a), len(b)) >= SHORTEST_LONE_SLIP and a[0] == b[0] and a[-1] == b[-1] and one_letter_apart(a, b)


def misread(text: str) -> bool:
    """Whether a word holds digits where a scanner puts them for letters, as in "Dravenp0rt"."""
    return len(text) > 3 and not text.isalpha() and _MISREAD.fullmatch(text) is not None


def _respelt(found: re.Match[str]) -> str:
    return _SOUNDS[found[0]]


def sound(text: str) -> str:
    """One spelling for those that transliteration, doubled letters and misread digits give. Vowels are kept."""
    if not text.isalpha() and misread(text):
        text = text.translate(_MISREAD_DIGITS)
    return _DOUBLE.sub("", _SOUND.sub(_respelt, text))


@lru_cache(maxsize=1 << 14)
def _bit(end: str) -> int:
    return 1 << zlib.crc32(end.encode(errors="replace")) % _MASK_BITS


def mask(word_sound: str) -> int:
    """A bit for each end of a word. Names whose words' masks share no bit have no word alike."""
    return _bit(word_sound[:END]) | _bit(word_sound[-END:])


@dataclass(slots=True, eq=False)
class NameWord:
    text: str
    sound: str
    key: str  # what the index files it under
    mask: int
    rarity: float  # minus log10 of the share of names that hold it
    known: bool  # so well attested that it is no slip for another known word


def key(word_sound: str) -> str:
    """Words that differ only in an ending, such as "economic" and "economico", have one key."""
    return word_sound[:6]


def slip(a: NameWord, b: NameWord) -> int | None:
    """How many letters a typing or scanning slip changed; None if the words are too unlike for one."""
    if a.known and b.known:
        return None
    shorter, longer = len(a.text), len(b.text)
    if shorter > longer:
        shorter, longer = longer, shorter
    most = 0 if shorter < 3 or longer < 4 else 1 if shorter < 6 or longer < 7 else 2
    if not a.mask & b.mask:
        return 1 if most and OSA.distance(a.sound, b.sound, score_cutoff=1) == 1 else None
    edits = min(OSA.distance(a.sound, b.sound), OSA.distance(a.text, b.text))
    if edits == 2 and a.text.replace("rn", "m") == b.text.replace("rn", "m"):
        return 1
    if edits > most or (edits > 1 and a.sound[0] != b.sound[0]):
        return None
    return edits
