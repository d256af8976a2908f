"""Are two names variants of one name? Which keys find the candidates?"""

from samewho.names.comparison import compare
from samewho.names.result import Match, Relation

__all__ = ["Match", "Relation", "compare"]
