"""CROCS's partial match of a keyphrase in a text (section 5), on sequences of terms."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

# The paper's penalty for missing words, and its bound on a cover ("10-20 words").
GAMMA = 0.5
LONGEST_COVER = 15

Positions = Mapping[str, Sequence[int]]


def positions(sentences: Iterable[Sequence[str]]) -> dict[str, list[int]]:
    """Where each term stands. Sentences are set so far apart that no cover spans two."""
    places: dict[str, list[int]] = defaultdict(list)
    offset = 0
    for sentence in sentences:
        for place, term in enumerate(sentence, offset):
            places[term].append(place)
        offset += len(sentence) + LONGEST_COVER
    return dict(places)


def partial_match(
    phrase: Sequence[str], text: Positions, weight: Callable[[str], float], gamma: float = GAMMA
) -> float:
    """S(p|x): matched words over the length of their shortest cover, times their share of the weight to the 1 + γ.

    Where the phrase's words lie further apart than the bound, the best cover within it counts.
    """
    wanted = dict.fromkeys(phrase)
    present = [term for term in wanted if term in text]
    if not present:
        return 0.0
    weights = {term: weight(term) for term in wanted}
    total = sum(weights.values()) or 1.0
    if len(present) == 1:
        return float((weights[present[0]] / total) ** (1 + gamma))
    best, latest = (0, 0.0), {}
    for place, term in sorted((at, word) for word in present for at in text[word]):
        latest[term] = place
        cover = {word: at for word, at in latest.items() if place - at < LONGEST_COVER}
        share = sum(weights[word] for word in cover) / total
        best = max(best, (len(cover), len(cover) / (place - min(cover.values()) + 1) * share ** (1 + gamma)))
    return best[1]
