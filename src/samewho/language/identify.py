"""English or Spanish?"""

import re
import unicodedata

from samewho.core import LANGUAGES, Lang
from samewho.lexicon import LEXICONS
from samewho.lexicon.nouns import common_words

_WORD = re.compile(r"[^\W\d_]+")
_SPANISH_MARKS = re.compile("[¿¡ñáéíóú]")
# Enough to tell two languages apart, taken from three places in case the text opens with a foreign abstract.
_SAMPLE = 1500


def sample_words(text: str) -> list[str]:
    if len(text) > 3 * _SAMPLE:
        text = " ".join(text[len(text) * third // 3 :][:_SAMPLE] for third in range(3))
    return _WORD.findall(unicodedata.normalize("NFC", text))


def identify(text: str) -> Lang:
    """The language that more of the words belong to. A text that gives no evidence counts as English."""
    found = sample_words(text)
    # Capitalised words are mostly names, which travel between languages.
    lower = [word.lower() for word in found if not word.istitle()] or [word.lower() for word in found]
    votes = {
        lang: sum(2 * (word in LEXICONS[lang].stop_words) + (word in common_words(lang)) for word in lower)
        for lang in LANGUAGES
    }
    if votes["en"] == votes["es"]:
        return "es" if _SPANISH_MARKS.search(text[:_SAMPLE]) else "en"
    return max(LANGUAGES, key=lambda lang: votes[lang])
