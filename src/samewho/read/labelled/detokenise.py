"""Running text from bare tokens."""

import re
from collections.abc import Sequence

from samewho.core.labelled import Word

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
# The Penn Treebank's quotes, and the slash that marks spoken punctuation in OntoNotes.
_ESCAPES = {**_BRACKETS, "``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "-"}
_OPENING = frozenset("( [ { “ ‘ « ¿ ¡ $ £ # `` ` -LRB- -LSB- -LCB-".split())
_CLOSING = re.compile(r"[.,;:!?%)\]}”’»…]+|''|-R[RSC]B-|/[.?]|n['’]t|['’](?:s|d|m|ll|re|ve)", re.IGNORECASE)
# The second halves of words that the Penn Treebank cuts in two, with their first halves.
_SPLIT_WORDS = {"not": ("can",), "na": ("gon", "wan"), "ta": ("got",), "me": ("lem", "gim")}


def detokenise(sentences: Sequence[Sequence[str]]) -> tuple[str, tuple[Word, ...]]:
    """The text as someone would have typed it, and the place of each token in it."""
    pieces: list[str] = []
    words: list[Word] = []
    length = 0
    open_quotes: set[str] = set()
    inner_marks = {mark for mark in "-/" if _cuts_at(mark, sentences)}
    previous, holds_next = "", True
    for number, tokens in enumerate(sentences):
        for position, token in enumerate(tokens):
            following = tokens[position + 1] if position + 1 < len(tokens) else ""
            if token.isalnum():
                joins_left, joins_right = token in _SPLIT_WORDS and previous.lower() in _SPLIT_WORDS[token], False
            elif token in inner_marks and position and previous[-1:].isalnum() and following[:1].isalnum():
                joins_left = joins_right = True
            else:
                joins_left, joins_right = _joins(previous if position else "", token, following, open_quotes)
            if not (holds_next or joins_left):
                pieces.append(" ")
                length += 1
            form = _ESCAPES.get(token) or token.replace("\\/", "/").replace("\\*", "*")
            pieces.append(form)
            words.append(Word(length, length + len(form), number))
            length += len(form)
            previous, holds_next = token, joins_right
    return "".join(pieces), tuple(words)


def _cuts_at(mark: str, sentences: Sequence[Sequence[str]]) -> bool:
    """Whether the tokeniser cut words at this mark, as OntoNotes does at hyphens. If not, a lone one had spaces."""
    holders = [token for tokens in sentences for token in tokens if mark in token]
    return holders.count(mark) > sum(token[0].isalnum() and token[-1].isalnum() for token in holders)


def _joins(previous: str, token: str, following: str, open_quotes: set[str]) -> tuple[bool, bool]:
    """Whether a token touches the one before it, and the one after it."""
    if token in ('"', "'"):
        if _quote_opens(previous, token, following, token in open_quotes):
            open_quotes.add(token)
            return False, True
        open_quotes.discard(token)
        return True, False
    if token == "`":
        open_quotes.add("'")
    if token in _OPENING:
        return False, True
    return bool(_CLOSING.fullmatch(token)), False


def _quote_opens(previous: str, quote: str, following: str, is_open: bool) -> bool:
    """Straight quotes alternate, but the neighbours overrule that: one unpaired quote must not turn the rest."""
    if not following or (following[0] in ".,;:!?)" and len(following) == 1):
        return False
    if not previous or previous in _OPENING:
        return True
    if quote == "'" and previous.endswith("s") and len(previous) > len("was"):
        return False  # the boys' mother
    return not is_open and previous not in (".", "!", "?")
