"""What an entity is known for: the descriptions on which its documents agree."""

from collections import Counter
from collections.abc import Sequence

from samewho.core import EntityType, Lang
from samewho.core.summary import Summary
from samewho.lexicon.nouns import noun
from samewho.lexicon.terms import terms_of_name

MOST_KEYPHRASES = 8
# Among this many documents that describe it, a noun that only one uses is an accident.
_MANY = 5
# For each so many documents of a thing, one more must use a phrase. Among hundreds, any two may be copies.
_A_VOTE = 50
_PREPOSITIONS = frozenset({"of", "for", "in", "at", "to", "on", "with", "from", "by", "and"})


def _head(description: str, lang: Lang, type: EntityType) -> str:
    """The noun that says what it is, or nothing if that cannot be said of its type: a country is no "third seed"."""
    words = description.lower().replace("-", " ").split()
    phrase = words[: next((n for n, word in enumerate(words) if n and word in _PREPOSITIONS), len(words))]
    # The head of an English phrase comes last, and that of a Spanish one first.
    nouns = [found for word in (phrase[::-1] if lang == "en" else words) if (found := noun(word, lang)).senses]
    if type == "PER":
        return next((each.lemma for each in nouns if each.type == "PER"), nouns[0].lemma if nouns else words[-1])
    fits = nouns and nouns[0].type != "PER" and nouns[0].supersense != noun("month", "en").supersense
    return nouns[0].lemma if fits else ""


def _describes_a_thing(description: str) -> bool:
    """A bare "club" tells nothing, though "goalkeeper" does of a person. A phrase in capitals is another name."""
    return not description.isalpha() and any(word.islower() for word in description.split())


def known_for(summaries: Sequence[Summary], type: EntityType) -> tuple[str, ...]:
    """Those with the commonest noun first, and of these the commonest and the fullest."""
    heads: Counter[str] = Counter()
    uses: Counter[tuple[str, ...]] = Counter()
    shown: dict[tuple[str, ...], tuple[str, str]] = {}
    describing = [summary for summary in summaries if summary.descriptions and not summary.adjective]
    for summary in describing:
        own = {term for name in summary.names for term in terms_of_name(name)}
        telling = (each for each in summary.descriptions if type == "PER" or _describes_a_thing(each))
        found = {terms_of_name(each): (each, _head(each, summary.lang, type)) for each in telling}
        found = {key: described for key, described in found.items() if described[1] and not own.issuperset(key)}
        heads.update({head for _, head in found.values()})
        uses.update(found.keys())
        for key, described in found.items():
            shown.setdefault(key, described)
    chosen: list[tuple[str, ...]] = []
    # A thing is called much in passing, so two documents must agree on the whole phrase.
    famous = type != "PER" and len(summaries) >= _MANY
    for key in sorted(shown, key=lambda key: (-heads[shown[key][1]], -uses[key], -len(key), key)):
        agreed = (
            uses[key] > 1 + len(summaries) / _A_VOTE if famous else heads[shown[key][1]] > 1 or len(describing) < _MANY
        )
        if agreed and len(chosen) < MOST_KEYPHRASES and not any(set(key) <= set(other) for other in chosen):
            chosen.append(key)
    return tuple(shown[key][0] for key in chosen)
