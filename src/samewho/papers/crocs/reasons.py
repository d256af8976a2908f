"""What CROCS saw in two mention groups. Its splits depend on the whole block, and go by these similarities alone."""

from itertools import chain

import numpy as np

from samewho.core.crocs import CrocsSettings
from samewho.core.results import Reason
from samewho.core.summary import Member, Statistics
from samewho.entities.explanation import Spellings, by_size, quoted
from samewho.papers.crocs.semsums import clustered_type, semsum, with_labels
from samewho.papers.crocs.similarity import Similarities


def crocs_reasons(
    a: Member, b: Member, statistics: Statistics, settings: CrocsSettings, theta: float | None, spellings: Spellings
) -> list[Reason]:
    """The sizes are parts of the similarity, which runs from 0 to 1."""
    if clustered_type(a.summary) != clustered_type(b.summary) or not clustered_type(a.summary):
        return [Reason(False, "CROCS compares only two people, two organisations or two places.")]
    both = [semsum(member, settings.scope, theta) for member in (a, b)]
    counts = with_labels(statistics, both, [a.summary.document, b.summary.document])
    similarity, rows, columns = Similarities(both, counts, settings.alpha, settings.gamma), np.r_[0], np.r_[1]
    cosine = settings.alpha * float(similarity.cosines(rows, columns)[0, 0])
    keyphrases = float(similarity(rows, columns)[0, 0]) - cosine
    written = {**spellings(b.summary.document), **spellings(a.summary.document)}
    held = [set(chain.from_iterable(each.text)) for each in both]
    words = sorted(held[0] & held[1], key=lambda term: (-counts.idf(term), term))
    phrases = [p for own, other in ((0, 1), (1, 0)) for p in both[own].keyphrases if not held[other].isdisjoint(p)]
    phrases.sort(key=lambda phrase: -sum(counts.idf(term) for term in phrase if term in words))
    shown = dict.fromkeys(" ".join(written.get(term, term) for term in phrase) for phrase in phrases)
    found = [
        (f"Their summaries share {quoted(written.get(term, term) for term in words)}.", cosine),
        (f"Keyphrases of one are in the other's summary, whole or in part: {quoted(shown)}.", keyphrases),
        ("Summaries of different entities are this alike by chance.", -settings.threshold),
    ]
    return by_size(Reason(size > 0, text, round(size, 2)) for text, size in found if round(size, 2))
