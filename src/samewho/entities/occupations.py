"""A person's line of work, from the nouns that describe them: a goalkeeper competes, and a finance chief leads."""

from functools import lru_cache

from samewho.core import Lang
from samewho.core.summary import Summary
from samewho.lexicon.nouns import noun

# English nouns whose synsets head the lines of work that WordNet tells apart. Anyone may also be a father or a fan.
_HEADS = (
    *("contestant", "entertainer", "creator", "communicator", "scientist", "intellectual", "professional", "engineer"),
    *("leader", "capitalist", "serviceman", "lawman", "religionist", "adventurer", "wrongdoer"),
)


@lru_cache(maxsize=1)
def _bits() -> dict[int, int]:
    return {sense: 1 << n for n, head in enumerate(_HEADS) for sense in noun(head, "en").senses}


@lru_cache(maxsize=1 << 14)
def _occupation(word: str, lang: Lang) -> int:
    return next((_bits()[synset] for synset in noun(word, lang).lineage if synset in _bits()), 0)


def occupations(summary: Summary) -> int:
    """A bit for each line of work; none where the summary does not say."""
    found = 0
    for description in summary.descriptions if summary.type == "PER" else ():
        for word in description.lower().split():
            found |= _occupation(word, summary.lang)
    return found
