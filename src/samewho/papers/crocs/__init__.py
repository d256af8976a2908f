"""CROCS as published (Dutta and Weikum 2015). docs/crocs.md has the method and the departures."""

from collections.abc import Sequence

from samewho.core.crocs import CrocsSettings
from samewho.core.summary import Member, Statistics
from samewho.papers.crocs.semsums import clustered_type, semsum, with_labels
from samewho.papers.crocs.similarity import Similarities
from samewho.papers.crocs.splitting import top_down

__all__ = ["cluster_as_published"]


def cluster_as_published(
    block: Sequence[Member], statistics: Statistics, settings: CrocsSettings, theta: float | None
) -> list[list[int]]:
    """The positions in `block` of each entity's members, in order.

    `theta` is the least confidence of a match in a knowledge base that is used. None uses each that a summary carries.
    """
    types = [clustered_type(member.summary) for member in block]
    clusters = [[n] for n, type in enumerate(types) if type is None]
    for wanted in sorted(set(filter(None, types))):
        places = [n for n, type in enumerate(types) if type == wanted]
        if len(places) > 1:
            semsums = [semsum(block[n], settings.scope, theta) for n in places]
            counts = with_labels(statistics, semsums, [block[n].summary.document for n in places])
            similarity = Similarities(semsums, counts, settings.alpha, settings.gamma)
            clusters += [[places[n] for n in leaf] for leaf in top_down(len(places), similarity, settings)]
        else:
            clusters.append(places)
    return sorted(clusters)
