"""The closed word classes that a language must supply. Every word is in lower case."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from samewho.core import Gender, Lang

Number = Literal["singular", "plural"]
Role = Literal["personal", "possessive", "reflexive", "demonstrative"]
Determiner = Literal["definite", "indefinite", "demonstrative", "quantifier"]


@dataclass(frozen=True, slots=True)
class Pronoun:
    """What a pronoun says of its referent. None means that it does not say."""

    role: Role
    person: int = 3
    number: Number | None = None
    gender: Gender | None = None
    human: bool | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Lexicon:
    lang: Lang
    stop_words: frozenset[str]
    pronouns: Mapping[str, Pronoun]
    relatives: frozenset[str]
    determiners: Mapping[str, Determiner]
    gendered_nouns: Mapping[str, Gender]
    speech_verbs: frozenset[str]
    # Words between a class and its instance: "cities such as Leeds" (Hearst 1992).
    hearst_patterns: frozenset[str]
    # (ending of a plural, ending of its singular), tried in order.
    plural_endings: tuple[tuple[str, str], ...]
    # Capitalised words that name a time, not a thing.
    calendar: frozenset[str]
    # A preposition fused with the article that follows it.
    contractions: Mapping[tuple[str, str], str]
    # Pronouns that are written as the end of a verb.
    enclitics: tuple[str, ...] = ()
    drops_subjects: bool = False


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def table(*rows: tuple[str, Pronoun]) -> dict[str, Pronoun]:
    return {word: pronoun for forms, pronoun in rows for word in forms.split()}
