"""A person's line of work, from the nouns that describe them: a goalkeeper competes, and a finance chief leads."""

import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import starmap
from operator import or_

from samewho.core import Lang
from samewho.core.summary import Summary
from samewho.lexicon.nouns import noun

# English nouns whose synsets head the lines of work that WordNet tells apart. Anyone may also be a father or a fan.
_HEADS = (
    *("contestant", "entertainer", "creator", "communicator", "scientist", "intellectual", "professional", "engineer"),
    *("leader", "capitalist", "serviceman", "lawman", "religionist", "adventurer", "wrongdoer"),
)
# A post that its words do not add up to: a "consejera delegada" is no adviser.
_CHIEF_EXECUTIVE = re.compile(
    r"\b(?:ceo|consejer[oa] delegad[oa]|directora? (?:general|ejecutiv[oa])|managing director)\b"
)


@lru_cache(maxsize=1)
def _bits() -> dict[int, int]:
    return {sense: 1 << n for n, head in enumerate(_HEADS) for sense in noun(head, "en").senses}


@lru_cache(maxsize=1 << 14)
def _occupation(word: str, lang: Lang) -> int:
    return next((_bits()[synset] for synset in noun(word, lang).lineage if synset in _bits()), 0)


def _words(summary: Summary) -> Iterator[tuple[str, Lang]]:
    for description in summary.descriptions if summary.type == "PER" else ():
        text, count = _CHIEF_EXECUTIVE.subn("", description.lower())
        if count:
            yield "executive", "en"
        yield from ((word, summary.lang) for word in text.split())


def occupations(summary: Summary) -> int:
    """A bit for each line of work; none where the summary does not say."""
    return reduce(or_, starmap(_occupation, _words(summary)), 0)


def jobs(summary: Summary) -> frozenset[int]:
    """The senses of the nouns for its work, which both languages share: a portero is a goalkeeper."""
    working = (noun(word, lang) for word, lang in _words(summary) if _occupation(word, lang))
    return frozenset(sense for each in working for sense in each.senses[:2])
