"""Gives words their usual case, so that "ANA RUIZ" and "ana ruiz" are the name "Ana Ruiz", and only acronyms shout."""

from collections.abc import Sequence

from samewho.core import Lang
from samewho.lexicon.name_frequencies import given_name_share, surname_share
from samewho.lexicon.name_words import CONNECTORS, PARTICLES
from samewho.lexicon.nouns import common_words, noun

# An unknown word of up to this length is more likely an acronym than a name.
LONGEST_ACRONYM = 4
# The share of people above which a word is taken for a given name or a surname.
FAMILIAR_NAME = 5e-5
# A lower-case word of up to this length that is a name by itself, as in "the bbc", is an acronym unless it is familiar.
LONGEST_LOWER_ACRONYM = 3
_ACRONYMS = frozenset({"us", "un", "usa", "who", "ue", "eu"})


def restore_case(
    words: list[str], names: Sequence[tuple[int, int, str]], paragraphs: Sequence[int], lang: Lang
) -> list[str]:
    """The same words, of the same lengths. A name's word takes the case that it has in the document's other names."""
    named = {token for start, end, _ in names for token in range(start, end)}
    usual = {word.lower(): word for t in sorted(named) if not (word := words[t]).islower() and not word.isupper()}
    common, new = common_words(lang), list(words)
    shouted = {
        token
        for token, word in enumerate(words)
        if word.isupper() and token not in named and word.lower() in common and _is_in_a_shout(words, token)
    }
    for token in shouted - {t for t in shouted if words[t] == "I"}:
        opens = token == 0 or paragraphs[token - 1] != paragraphs[token]
        new[token] = words[token].capitalize() if opens else words[token].lower()
    for start, end, label in names:
        text = "".join(words[start:end])
        if (text.islower() or text.isupper()) and "@" not in text:
            amid_shout = text.islower() or start - 1 in shouted or end in shouted
            for token in range(start, end):
                new[token] = _recased(words, token, (start, end, label), usual, lang, any_word=amid_shout)
    return [recased if len(recased) == len(word) else word for word, recased in zip(words, new, strict=True)]


def _is_in_a_shout(words: Sequence[str], token: int) -> bool:
    return any(len(word) > 1 and word.isupper() for word in (*words[token - 1 : token], *words[token + 1 : token + 2]))


def _recased(
    words: Sequence[str], token: int, name: tuple[int, int, str], usual: dict[str, str], lang: Lang, *, any_word: bool
) -> str:
    """With `any_word`, the text around gives no hint, so a name of one word may be an ordinary name too."""
    (start, end, label), word = name, words[token]
    lower, alone = word.lower(), end - start == 1
    if (
        token > start
        and (lower in CONNECTORS or lower in PARTICLES or lower == "'s")
        and (len(word) > 1 or lower in "ye")
    ):
        return lower
    if lower in usual and (any_word or not alone or len(word) > LONGEST_ACRONYM or label == "PER"):
        return usual[lower]
    if "." in word[:-1] or "&" in word or (alone and lower in _ACRONYMS):
        return word.upper()
    # AMLO is a person's initials, and BUSH a surname.
    initials = label == "PER" and len(word) == LONGEST_ACRONYM and not (given_name_share(word) or surname_share(word))
    if label in ("PER", "NORP") and ((len(word) > 3 and not initials) or not alone or word.islower()):
        return word.capitalize()
    if alone and not any_word and label != "LOC":
        return word  # UNESCO, amid ordinary prose
    personal = max(given_name_share(word), surname_share(word)) > FAMILIAR_NAME
    known = (label == "LOC" and len(word) > 3 and noun(word.capitalize(), "en").senses) or lower in common_words(lang)
    longest = LONGEST_LOWER_ACRONYM if word.islower() else LONGEST_ACRONYM
    ordinary = len(word) > longest or (len(word) > 2 and (personal or known))
    return word.capitalize() if ordinary else word.upper()
