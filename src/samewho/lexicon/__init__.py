"""What we know of each language's words."""

from samewho.lexicon.english import ENGLISH
from samewho.lexicon.grammar import Lexicon, Pronoun
from samewho.lexicon.spanish import SPANISH
from samewho.model import Lang

LEXICONS: dict[Lang, Lexicon] = {"en": ENGLISH, "es": SPANISH}

__all__ = ["LEXICONS", "Lexicon", "Pronoun"]
