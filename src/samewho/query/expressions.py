"""What a person types in a search box, as an expression that FTS5 always accepts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from samewho.core import InputError

LONGEST_QUERY = 2000
# SQLite's own parser gives out at about twice this.
DEEPEST = 10
# The words that may stand between two that are NEAR, unless a number is given.
_NEAR = 10
_TOKEN = re.compile(
    r"""(?P<near>NEAR\((?P<group>[^()]*?)(?:,\s*(?P<distance>[0-9]{1,6})\s*)?\))
    |(?P<minus>(?<![^\s(])-(?=[^\W\d]|["“«(]))
    |["“«„](?P<phrase>[^"“”«»]*)["”“»](?P<star>\*?)
    |(?P<word>[()]|[^\s()"“”«»„]+)""",
    re.VERBOSE,
)
_INFIX_NEAR = re.compile(r"NEAR(?:/([0-9]{1,6}))?")
_OPERATORS = ("AND", "OR", "NOT", "(", ")")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")


class Expression(NamedTuple):
    """FTS5 has no NOT with one side, so a `negated` one stands for the passages that `match` does not find."""

    match: str
    negated: bool = False

    def __invert__(self) -> "Expression":
        return Expression(self.match, not self.negated)


def _phrase(words: str, *, prefix: bool) -> list[str]:
    return [f'"{words}"' + " *" * prefix] if any(map(str.isalnum, words)) else []


def _near(phrases: Sequence[str], distance: str | None) -> list[str]:
    return [f"NEAR({' '.join(phrases)}, {int(distance or _NEAR)})"] if phrases[1:] else list(phrases)


def _tokens(query: str) -> list[str]:
    """Operators, and FTS5's forms of the rest. A stray quotation mark is dropped."""
    tokens: list[str] = []
    for found in _TOKEN.finditer(query):
        if found["near"]:
            tokens += _near([token for token in _tokens(found["group"]) if token[0] == '"'], found["distance"])
        elif found["minus"]:
            tokens.append("NOT")
        elif (word := found["word"]) is None:
            tokens += _phrase(found["phrase"], prefix=bool(found["star"]) or found["phrase"].endswith("*"))
        else:
            is_operator = word in _OPERATORS or _INFIX_NEAR.fullmatch(word)
            tokens += [word] if is_operator else _phrase(word, prefix=word.endswith("*"))
    return tokens


def _with_near_joined(tokens: Sequence[str]) -> list[str]:
    """NEAR joins words and phrases. Beside anything else it is only AND."""
    joined: list[str] = []
    run: list[str] = []
    distance, waiting = None, False
    for token in (*tokens, ""):
        if near := _INFIX_NEAR.fullmatch(token):
            distance, waiting = near[1] or distance, True
            continue
        if not (waiting and token.startswith('"')):
            joined += _near(run, distance)
            run, distance = [], None
        (run if token.startswith('"') else joined).append(token)
        waiting = False
    return joined[:-1]


def _all_of(parts: Sequence[Expression]) -> Expression:
    if len(parts) == 1:
        return parts[0]
    wanted = " AND ".join(part.match for part in parts if not part.negated)
    unwanted = " OR ".join(part.match for part in parts if part.negated)
    if not (wanted and unwanted):
        return Expression(f"({wanted or unwanted})", not wanted)
    return Expression(f"({wanted} NOT ({unwanted}))")


def _parse(tokens: list[str], depth: int) -> Expression | None:
    """Takes tokens from the end of the list, up to a closing bracket. An operator with nothing to join is dropped."""
    if depth > DEEPEST:
        raise InputError(f"the query has brackets over {DEEPEST} deep; use fewer")
    choices: list[list[Expression]] = [[]]
    negated = False
    while tokens and not ((token := tokens.pop()) == ")" and depth):
        if token == "OR":
            choices.append([])
        elif token not in ("AND", "NOT", ")"):
            part = _parse(tokens, depth + 1) if token == "(" else Expression(token)
            choices[-1] += [~part if negated else part] if part else []
        negated = token == "NOT"
    alternatives = [_all_of(parts) for parts in choices if parts]
    return ~_all_of([~each for each in alternatives]) if alternatives else None


def expression(query: str) -> Expression | None:
    """None if it has no word. A query of operators alone, such as OR, is a search for those words."""
    if len(query) > LONGEST_QUERY:
        raise InputError(f"the query has {len(query):,} characters, and the limit is {LONGEST_QUERY:,}; shorten it")
    query = _UNPRINTABLE.sub(" ", query)
    found = _parse(_with_near_joined(_tokens(query))[::-1], 0)
    return found or _parse(_tokens(query.lower())[::-1], 0)
