"""The attributes of a word that spaCy embeds, as the numbers that it gives them."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib import resources
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from samewho.language.forward.saved import read_msgpack

# A word, the norm that a tokenizer's exception gives it or "", and whether a space follows.
Token = tuple[str, str, bool]
ATTRIBUTES = ("ORTH", "NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE")

# Two tables of spaCy's that its trained weights rest on: the strings that it numbers and does not hash, and the norms
# of quotes, dashes and currency signs. A test holds them equal to the installed spaCy's.
_TABLES = json.loads(resources.files(__package__).joinpath("strings.json").read_bytes())
SYMBOLS: dict[str, int] = _TABLES["symbols"]
BASE_NORMS: dict[str, str] = _TABLES["norms"]

_SHAPELESS = 100
_LONG_RUN = re.compile(r"(.)\1{4,}", re.DOTALL)
_MULTIPLIER, _BITS = 0xC6A4A7935BD1E995, 2**64 - 1


class Words:
    def __init__(self, folder: Path) -> None:
        file = folder / "lookups.bin"
        self.norms: dict[int, str] = read_msgpack(file).get("lexeme_norm", {}) if file.exists() else {}

    def __call__(self, tokens: Iterable[Token]) -> NDArray[np.uint64]:
        """A row of ATTRIBUTES for each token."""
        rows = []
        for word, norm, spaced in tokens:
            key = number(word)
            norm = norm or self.norms.get(key) or BASE_NORMS.get(word) or word.lower()
            rows.append(
                (key, number(norm), number(word[0]), number(word[-3:]), number(shape(word)), spaced, word.isspace())
            )
        return np.array(rows, np.uint64)


def shape(word: str) -> str:
    """Like "Xxxxx" for "Madrid" and "d.dd" for "3.14"."""
    if len(word) >= _SHAPELESS:
        return "LONG"
    kinds = "".join([("X" if c.isupper() else "x") if c.isalpha() else "d" if c.isdigit() else c for c in word])
    return _LONG_RUN.sub(lambda run: run[0][:4], kinds)


@lru_cache(2**14)
def number(string: str) -> int:
    """A symbol's own number, or else MurmurHash64A with seed 1."""
    if string in SYMBOLS:
        return SYMBOLS[string]
    data = string.encode()
    state = 1 ^ (len(data) * _MULTIPLIER & _BITS)
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * _MULTIPLIER & _BITS
            block = (block ^ block >> 47) * _MULTIPLIER & _BITS
        state = (state ^ block) * _MULTIPLIER & _BITS
    state = (state ^ state >> 47) * _MULTIPLIER & _BITS
    return state ^ state >> 47
