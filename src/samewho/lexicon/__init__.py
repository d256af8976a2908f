"""What we know of each language's words."""

from samewho.core import Lang
from samewho.lexicon.english import ENGLISH
from samewho.lexicon.grammar import Lexicon, Pronoun
from samewho.lexicon.spanish import SPANISH

LEXICONS: dict[Lang, Lexicon] = {"en": ENGLISH, "es": SPANISH}

__all__ = ["LEXICONS", "Lexicon", "Pronoun"]
