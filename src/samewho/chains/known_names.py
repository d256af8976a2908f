"""The name matcher's answers, remembered: the same pairs of names come up in every step, and in many documents."""

from functools import lru_cache

from samewho.names import comparison

relation = lru_cache(maxsize=1 << 14)(comparison.relation)
