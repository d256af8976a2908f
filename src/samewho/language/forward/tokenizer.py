"""Splits text by the rules saved with a spaCy pipeline, as spaCy does, without the time that importing it takes."""

import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

from samewho.language.forward.saved import read_msgpack, require
from samewho.language.forward.words import SYMBOLS, Token

# Tokens of the chunks whose splitting is remembered. When there are more, all are forgotten.
CACHED_TOKENS = 100_000

# One space after a word belongs to that word. Any other white space is a token.
_CHUNK = re.compile(r"\S+ ?|\s+")
_NEVER = "(?!)"


class Tokenizer:
    def __init__(self, file: Path) -> None:
        saved = read_msgpack(file)
        self.prefix, self.suffix, self.infix, self.whole, self.url = (
            re.compile(saved.get(name) or _NEVER)
            for name in ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")
        )
        self.exceptions = {text: list(map(_token, parts)) for text, parts in saved["exceptions"].items()}
        # The words that the affix rules make of an exception, by the first two. They find it inside a longer chunk.
        self.fragments: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for text in self.exceptions:
            if not saved.get("faster_heuristics", True) or " " in text or self._has_affix(text):
                words = tuple(token[0] for chunk in _CHUNK.findall(text) for token in self._split(chunk, {}))
                self.fragments[words[:2]].add(words)
        self.unsplit = {words[0] for words in self.fragments if len(words) == 1}
        self.known: dict[str, list[Token]] = {}
        self.cached = 0

    def __call__(self, text: str) -> list[Token]:
        if self.cached > CACHED_TOKENS:
            self.known, self.cached = {}, 0
        tokens: list[Token] = []
        for chunk in _CHUNK.findall(text):
            if (parts := self.known.get(chunk)) is None:
                parts = self.known[chunk] = self._split(chunk, self.exceptions)
                self.cached += len(parts)
            tokens += parts
        for start, end in self._fragmented([token[0] for token in tokens]):
            *inner, (last, _, spaced) = tokens[start:end]
            if parts := self.exceptions.get("".join(word + " " * space for word, _, space in inner) + last):
                tokens[start:end] = _spaced(parts, spaced)
        return tokens

    def _has_affix(self, text: str) -> bool:
        return bool(_length(self.prefix, text) or _length(self.suffix, text) or self.infix.search(text))

    def _split(self, chunk: str, exceptions: dict[str, list[Token]]) -> list[Token]:
        """Peels prefixes and suffixes off until an exception or a bare word is left."""
        spaced = chunk[-1] == " " and not chunk[0].isspace()
        core = chunk[:-1] if spaced else chunk
        before: list[Token] = []
        after: list[Token] = []
        while core and core not in exceptions and not self.whole.match(core):
            front = _length(self.prefix, core)
            back = 0 if front and core[front:] in exceptions else _length(self.suffix, core[front:])
            if back and core[:-back] in exceptions:
                front = 0
            if not front and not back:
                break
            before += [(core[:front], "", False)] if front else []
            after += [(core[-back:], "", False)] if back else []
            core = core[front : len(core) - back]
        middle = exceptions.get(core) or [(word, "", False) for word in self._at_infixes(core) if word]
        return _spaced([*before, *middle, *reversed(after)], spaced)

    def _at_infixes(self, core: str) -> list[str]:
        cuts = [cut for infix in self.infix.finditer(core) if infix.start() for cut in infix.span()]
        if not cuts or self.whole.match(core) or self.url.match(core):
            return [core]
        return [core[start:end] for start, end in pairwise([0, *cuts, len(core)])]

    def _fragmented(self, words: list[str]) -> list[tuple[int, int]]:
        """Runs of words that may be one exception, from the last to the first. Of two that overlap, the longer wins."""
        found = [
            (start, start + len(fragments))
            for start, pair in enumerate(pairwise(words))
            if pair in self.fragments
            for fragments in self.fragments[pair]
            if tuple(words[start : start + len(fragments)]) == fragments
        ]
        if not self.unsplit.isdisjoint(words):
            found += [(start, start + 1) for start, word in enumerate(words) if word in self.unsplit]
        kept, taken = [], set[int]()
        for start, end in sorted(found, key=lambda run: (run[0] - run[1], run[0])):
            if start not in taken and end - 1 not in taken:
                kept.append((start, end))
            taken.update(range(start, end))
        return sorted(kept, reverse=True)


def _token(attributes: dict[Any, str]) -> Token:
    numbered = {SYMBOLS.get(key, key): value for key, value in attributes.items()}
    word, norm = numbered.pop(SYMBOLS["ORTH"]), numbered.pop(SYMBOLS["NORM"], "")
    require(list(numbered), [], "the list of other attributes that a tokenizer's exception sets")
    return word, norm, False


def _length(affix: re.Pattern[str], text: str) -> int:
    match = affix.search(text)
    return len(match[0]) if match else 0


def _spaced(tokens: list[Token], spaced: bool) -> list[Token]:
    word, norm, _ = tokens[-1]
    return [*tokens[:-1], (word, norm, spaced)]
