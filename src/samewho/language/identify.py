"""Which language is a text in? Our word lists tell English from Spanish, even in a few words.

py3langid is asked only about prose that those lists do not know, and only whether it is foreign. A document is skipped
on that evidence, so any doubt means no.
"""

import re
import unicodedata
from functools import cache
from typing import Any

from samewho.core import LANGUAGES, Lang
from samewho.lexicon import LEXICONS
from samewho.lexicon.addresses import ADDRESS
from samewho.lexicon.nouns import common_words

# A text is sampled in three places, in case it opens with a foreign abstract. It is foreign only if all of them are.
_SAMPLE = 1000
# Fewer letters than this, about one sentence, are too few to identify. Names do not count.
FEWEST_LETTERS = 50
# Below this share of words without capitals, a sample is a list or a table, in no language. German prose has 0.6.
PROSE = 0.3
# A text with this share of its words in one of our word lists is ours, and the identifier need not be loaded.
# Portuguese and Catalan, the nearest languages, stay below it.
OUR_WORDS = 0.75
# The identifier's probability for a foreign language, and the most that it may leave to ours.
SURE, DOUBT = 0.5, 0.01

# Bounded, since Chinese has no spaces and nor has encoded data.
_RUN = re.compile(r"\S{1,40}")
_WORD = re.compile(r"[^\W\d_]+")
_SPANISH_MARKS = re.compile("[¿¡ñáéíóú]")
_NOT_PROSE = re.compile(r"[\d_/@=\\]")
_PUNCTUATION = "\"'.,;:!?()[]«»“”‘’¿¡—-*"
_NAMES = dict(
    pair.split(":")
    for pair in """ar:Arabic ca:Catalan de:German eu:Basque fr:French gl:Galician it:Italian ja:Japanese ko:Korean
    nl:Dutch pl:Polish pt:Portuguese ru:Russian tr:Turkish uk:Ukrainian wuu:Chinese yue:Chinese zh:Chinese""".split()
)
# To the identifier, informal English and Spanish can look like these; and "zxx" is no language.
_AS_GOOD_AS_OURS = (*LANGUAGES, "pcm", "ext", "zxx")


def _samples(text: str) -> list[str]:
    places = range(0, len(text), max(len(text) // 3 + 1, _SAMPLE))
    return [unicodedata.normalize("NFC", text[place : place + _SAMPLE]) for place in places]


def identify(text: str) -> Lang:
    """The language that more of the words belong to. A text that gives no evidence counts as English."""
    sample = ADDRESS.sub("", " ".join(_samples(text)))
    found = _WORD.findall(sample)
    # Capitalised words are mostly names, which travel between languages.
    lower = [word.lower() for word in found if not word.istitle()] or [word.lower() for word in found]
    votes = {
        lang: sum(2 * (word in LEXICONS[lang].stop_words) + (word in common_words(lang)) for word in lower)
        for lang in LANGUAGES
    }
    if votes["en"] == votes["es"]:
        return "es" if _SPANISH_MARKS.search(sample) else "en"
    return max(LANGUAGES, key=lambda lang: votes[lang])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _prose(sample: str) -> list[str]:
    """The words without capitals. The others are mostly names, which travel between languages."""
    words = [run.strip(_PUNCTUATION) for run in _RUN.findall(sample)]
    prose = [word for word in words if word[:1].isalpha() and word == word.lower() and not _NOT_PROSE.search(word)]
    return prose if len(prose) >= PROSE * len(words) else []


def _is_ours(words: list[str]) -> bool:
    return any(sum(map(common_words(lang).__contains__, words)) >= OUR_WORDS * len(words) for lang in LANGUAGES)


def foreign_language(text: str) -> str | None:
    """The name of the language, if the text is surely in one that we do not support."""
    telling = [words for words in map(_prose, _samples(text)) if sum(map(len, words)) >= FEWEST_LETTERS]
    if not telling or any(map(_is_ours, telling)):
        return None
    passages = [" ".join(words) for words in telling]
    for passage in [*passages, " ".join(passages)]:
        ranking = _identifier().rank(passage)
        if sum(probability for code, probability in ranking if code in _AS_GOOD_AS_OURS) > DOUBT:
            return None
    code, probability = ranking[0]
    return _NAMES.get(code, f"the language with the ISO code {code!r}") if probability >= SURE else None
