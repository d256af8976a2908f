"""The relation of replicancia, as published by Amo, Ferreras, Cruz and Maldonado (1999).

It is reflexive and symmetric, and not transitive. `docs/names.md` says how the paper's gaps are read.
"""

import re
import unicodedata
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from samewho.lexicon.name_words import ARTICLES, CONNECTORS, fold
from samewho.names.blocking import Keys, alias_keys
from samewho.names.grouping import group
from samewho.names.pairs import Aliases

_LEXEME = re.compile(r"[^\W_]+(?:'[^\W_]+)*|&")
# In a name such as "JM Pacheco", a run of at most this many capitals may be initials.
_LONGEST_INITIALS = 4
# The learned pairs take about 30 MB when they are this many.
MOST_LEARNED = 100_000


class LearnedPairs:
    """The paper's data base of replicantes. When it is full, the pair that has gone unused the longest is dropped.

    Its rows are (name, name, rule), oldest first, and `LearnedPairs(list(learned))` is a copy.
    """

    def __init__(self, rows: Iterable[tuple[str, str, str]] = (), *, limit: int = MOST_LEARNED) -> None:
        self._limit = limit
        self._rules: OrderedDict[tuple[str, str], str] = OrderedDict()
        for a, b, rule in rows:
            self.learn(a, b, rule)

    def learn(self, a: str, b: str, rule: str) -> None:
        """The paper's `guarda_replicante`."""
        self._rules[min(a, b), max(a, b)] = rule
        if len(self._rules) > self._limit:
            self._rules.popitem(last=False)

    def recall(self, a: str, b: str) -> str | None:
        """The paper's `replicante_guardado`."""
        pair = min(a, b), max(a, b)
        if pair in self._rules:
            self._rules.move_to_end(pair)
        return self._rules.get(pair)

    def __iter__(self) -> Iterator[tuple[str, str, str]]:
        return ((a, b, rule) for (a, b), rule in self._rules.items())

    def __len__(self) -> int:
        return len(self._rules)


@dataclass(frozen=True, slots=True)
class ProperNoun:
    """A proper noun, analysed once."""

    lexemes: tuple[str, ...]  # the canonical form
    nexus: tuple[bool, ...]  # which lexemes are connecting words
    capitals: tuple[bool, ...]  # which lexemes may be a run of initials
    letters: str  # the noun as initials, if it is written as such
    initials: frozenset[str]  # every way to write the noun's initials
    openings: frozenset[str]  # the first letter of each lexeme
    leads: frozenset[str]  # the first letter of the noun, and of its first lexeme that is no connecting word


def _is_nexus(written: str, lexeme: str, has_case: bool) -> bool:
    if len(written) == 1 and written.isupper():
        return False
    return lexeme in CONNECTORS or lexeme == "&" or (has_case and written.islower())


@lru_cache(maxsize=1 << 16)
def analyse(name: str) -> ProperNoun:
    written = _LEXEME.findall(unicodedata.normalize("NFC", name).replace("’", "'"))
    written = [word for word in written if fold(word)]
    lexemes = tuple(map(fold, written))
    has_case = not name.islower()
    nexus = tuple(_is_nexus(word, lexeme, has_case) for word, lexeme in zip(written, lexemes, strict=True))
    without_nexus = [lexeme for lexeme, joins in zip(lexemes, nexus, strict=True) if not joins]
    ways = [words for words in (lexemes, without_nexus) if len(words) > 1]
    return ProperNoun(
        lexemes=lexemes or (fold(name).strip(),),
        nexus=nexus or (True,),
        capitals=tuple(word.isupper() and len(word) <= _LONGEST_INITIALS for word in written) or (False,),
        letters="".join(lexemes) if name.isupper() else "",
        initials=frozenset("".join(word[0] * times for word in words) for words in ways for times in (1, 2)),
        openings=frozenset(lexeme[0] for lexeme in lexemes),
        leads=frozenset(lexeme[0] for lexeme in (*lexemes[:1], *without_nexus[:1])),
    )


def initials_filter(a: ProperNoun, b: ProperNoun) -> bool:
    """The paper's `filtro`. Under every rule a word of one noun opens as the other does, after any article."""
    return not (a.leads.isdisjoint(b.openings) and b.leads.isdisjoint(a.openings))


def initials(long: ProperNoun, short: ProperNoun) -> bool:
    """Rule b, `siglas`: UE, the plural EE UU, and BOE for Boletín Oficial del Estado."""
    return short.letters in long.initials


def containment(long: ProperNoun, short: ProperNoun) -> bool:
    """Rule c: the shorter noun lies in the longer one, and no connecting word is left over."""
    size = len(short.lexemes)
    if all(short.nexus) or short.lexemes[0] not in long.lexemes:
        return False
    joins = [place for place, nexus in enumerate(long.nexus) if nexus]
    return any(
        long.lexemes[start : start + size] == short.lexemes
        and (not joins or (start <= joins[0] and joins[-1] < start + size))
        for start in range(len(long.lexemes) - size + 1)
    )


def version(long: ProperNoun, short: ProperNoun) -> bool:
    """Rule d: each word of the shorter noun is a word of the longer one, or its initial, in the same order.

    Read alone, the rule would join "Madrid" to "Caja de Madrid", which the paper rejects. So the first word that is
    matched may not come after a connecting word, other than an article that opens the name.
    """
    words = [(place, word) for place, word in enumerate(long.lexemes) if not long.nexus[place]]
    wanted = [(word, short.capitals[place]) for place, word in enumerate(short.lexemes) if not short.nexus[place]]
    if not wanted or len(wanted) > len(words):
        return False
    first_nexus = next(
        (place for place, word in enumerate(long.lexemes) if long.nexus[place] and (place or word not in ARTICLES)),
        len(long.lexemes),
    )
    position = 0
    for number, (word, capitals) in enumerate(wanted):
        ends = []
        for parts in ([word], list(word)) if capitals else ([word],):
            start = _find(parts[0], words, position)
            end = start
            for part in parts[1:]:
                end = _find(part, words, end + 1)
            if end < len(words) and (number or words[start][0] < first_nexus):
                ends.append(end)
        if not ends:
            return False
        position = min(ends) + 1
    return True


def _find(part: str, words: list[tuple[int, str]], start: int) -> int:
    """The paper's `version_palabra`: where the next word stands that is `part` or has it as its initial."""
    return next((n for n in range(start, len(words)) if part in (words[n][1], words[n][1][0])), len(words))


def unfiltered_rule(a: ProperNoun, b: ProperNoun) -> str | None:
    """The paper's `resto_replicante`, in both directions."""
    for test in (initials, containment, version):
        if test(a, b) or test(b, a):
            return test.__name__
    return None


def rule(a: str, b: str, *, aliases: Aliases | None = None, learned: LearnedPairs | None = None) -> str | None:
    """The paper's `replicante`. The rule that holds: "canonical", "alias", "initials", "containment" or "version"."""
    first, second = analyse(a), analyse(b)
    if first.lexemes == second.lexemes:
        return "canonical"
    if aliases and (a, b) in aliases:
        return "alias"
    if learned and (known := learned.recall(a, b)):
        return known
    found = unfiltered_rule(first, second) if initials_filter(first, second) else None
    if found and learned is not None:
        learned.learn(a, b, found)
    return found


def _keys(aliases: Aliases | None, name: str) -> Keys:
    """A shorter noun has one of the longer's words or, if it may be all initials, one of its letters."""
    noun = analyse(name)
    words = zip(noun.lexemes, noun.nexus, noun.capitals, strict=True)
    whole = [lexeme for lexeme, nexus, capitals in words if len(lexeme) > 1 and not (nexus or capitals)]
    anchors, offers = alias_keys(name, aliases)
    anchors += [*(whole[-1:] or noun.leads or noun.lexemes), f"={noun.letters}", " ".join(noun.lexemes)]
    offers += [*noun.lexemes, *noun.openings, *(f"={each}" for each in noun.initials), " ".join(noun.lexemes)]
    return Keys.of(anchors, offers)


def classes(names: Sequence[str], *, aliases: Aliases | None = None, learned: LearnedPairs | None = None) -> list[int]:
    """The paper's system: a class number for each proper noun of a document, given in the order of the text."""
    return group(names, partial(rule, aliases=aliases, learned=learned), partial(_keys, aliases))
