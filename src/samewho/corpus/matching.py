"""The public way to compare two names, and to group many."""

from collections.abc import Iterable, Sequence
from functools import partial

from samewho.core import LANGUAGES, TYPES, InputError
from samewho.names import compare, keys
from samewho.names.grouping import group
from samewho.names.pairs import ALIAS, Aliases
from samewho.names.resemblance import compare_closely
from samewho.names.result import DIFFERENT, Match
from samewho.papers import replicancia
from samewho.papers.replicancia import LearnedPairs

# Far above any real name, and above 200 long words.
MAX_CHARACTERS = 10_000


def check_name(name: object) -> None:
    if not isinstance(name, str):
        raise InputError(f"{name!r:.60} is not a name: its type is {name.__class__.__name__}. Pass a string.")
    if len(name) > MAX_CHARACTERS:
        raise InputError(
            f"The name {name[:40]!r}… has {len(name):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Pass a name, not a whole text."
        )
    if not (name[:1].isalnum() or any(map(str.isalnum, name))):
        raise InputError(f"The name {name[:40]!r} is empty: it has no letter or digit. Give a name.")


def _choice(value: str | None, choices: tuple[str, ...], what: str) -> str | None:
    if value is None or value in choices:
        return value
    for choice in choices:
        if str(value).casefold() == choice.casefold():
            return choice
    raise InputError(f"There is no {what} {value!r}. Use one of {', '.join(choices)}, or leave it out.")


def _strict(a: str, b: str, learned: LearnedPairs | None) -> Match:
    rule = replicancia.rule(a, b, learned=learned)
    if rule is None:
        return DIFFERENT
    if rule == "canonical":
        return Match(True, 1.0, rule, "equal")
    first, second = (len("".join(replicancia.analyse(name).lexemes)) for name in (a, b))
    return Match(True, 1.0, rule, "short" if first < second else "long" if first > second else "compatible")


def match(
    a: str,
    b: str,
    *,
    strict: bool = False,
    lang: str | None = None,
    type: str | None = None,
    aliases: Aliases | Iterable[tuple[str, str]] | None = None,
) -> Match:
    """Tells whether two names are variants of one name.

    Args:
        a: A name.
        b: Another name.
        strict: Whether to apply the four rules of Replicancia alone, which score 1 or 0.
        lang: "en" or "es". The rules of both apply either way.
        type: "PER", "ORG", "LOC" or "MISC". Without it, the look of the names decides.
        aliases: Pairs of names that match whatever the rules say.

    Returns:
        A result that is true if they match, with its `score`, the `rule` that joined them, and their `relation`.

    Raises:
        SamewhoError: A name is empty or too long, or an option cannot be used.

    Example:
        >>> found = samewho.match("Aznar", "José María Aznar")
        >>> bool(found), found.relation
        (True, 'short')
    """
    return match_learning(a, b, strict, lang, type, aliases, None)


def match_learning(
    a: str,
    b: str,
    strict: bool,
    lang: str | None,
    type: str | None,
    aliases: Aliases | Iterable[tuple[str, str]] | None,
    learned: LearnedPairs | None,
) -> Match:
    """`match`, where the strict rules consult the pairs that they have `learned`, and add to them."""
    check_name(a)
    check_name(b)
    type, lang = _choice(type, TYPES, "type"), _choice(lang, LANGUAGES, "language")
    found = _strict(a, b, learned) if strict else compare_closely(a, b, type)
    if aliases is not None and found.relation != "equal" and (a, b) in _as_aliases(aliases):
        return ALIAS
    return found


def name_classes(
    names: Sequence[str],
    strict: bool,
    lang: str | None,
    type: str | None,
    aliases: Aliases,
    learned: LearnedPairs | None,
) -> list[list[str]]:
    """The distinct names of each class, in order. The default leaves out the last resort, as `resolve` does."""
    type, lang = _choice(type, TYPES, "type"), _choice(lang, LANGUAGES, "language")

    def related(a: str, b: str) -> bool:
        return compare(a, b, type).match or (a, b) in aliases

    if strict:
        numbers = replicancia.classes(names, aliases=aliases, learned=learned)
    else:
        numbers = group(names, related, partial(keys, type=type, aliases=aliases))
    classes: dict[int, list[str]] = {}
    for name, number in dict(zip(names, numbers, strict=True)).items():
        classes.setdefault(number, []).append(name)
    return list(classes.values())


def _as_aliases(aliases: Aliases | Iterable[tuple[str, str]]) -> Aliases:
    if isinstance(aliases, Aliases):
        return aliases
    pairs = (
        list(aliases.items() if isinstance(aliases, dict) else aliases) if isinstance(aliases, Iterable) else [aliases]
    )
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2 or not all(isinstance(name, str) for name in pair):
            raise InputError(f"{pair!r:.60} in aliases is not a pair of names. Pass pairs, as in [('Pepe', 'José')].")
    return Aliases(pairs)
