"""Are two names variants of one name? Which keys find the candidates?"""

from samewho.names.blocking import KEYS_VERSION, Keys, hashed, keys
from samewho.names.commonness import ambiguity, has_many_bearers, is_known_to_be_rare, shares_in_corpus
from samewho.names.comparison import (
    compare,
    dropped_place,
    generation,
    is_clipped_form,
    is_everyday,
    is_initials,
    is_plain_short_form,
    looks_personal,
    normal_form,
    relation,
    shared_type,
)
from samewho.names.pairs import Aliases
from samewho.names.result import Match, Relation

__all__ = [
    "KEYS_VERSION",
    "Aliases",
    "Keys",
    "Match",
    "Relation",
    "ambiguity",
    "compare",
    "dropped_place",
    "generation",
    "has_many_bearers",
    "hashed",
    "is_clipped_form",
    "is_everyday",
    "is_initials",
    "is_known_to_be_rare",
    "is_plain_short_form",
    "keys",
    "looks_personal",
    "normal_form",
    "relation",
    "shared_type",
    "shares_in_corpus",
]
