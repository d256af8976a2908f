"""Clustering for callers that keep no store: their analyses go into one in memory, and take the usual steps."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice

from samewho.core import Analysis, Settings
from samewho.core.summary import Member, Statistics
from samewho.entities.calibration import Weights, shipped_weights
from samewho.names import normal_form
from samewho.pipeline.clustering import update_clusters
from samewho.pipeline.stage import Stage
from samewho.pipeline.workers import Runner
from samewho.store import Store
from samewho.store.packing import pack_analysis


@contextmanager
def store_of(analyses: Iterable[Analysis]) -> Iterator[Store]:
    """Nothing in it is clustered yet. Each document needs an id of its own."""
    with closing(Store(None, create=True)) as store:
        store.versions.put((pack_analysis(analysis, normal_form), b"") for analysis in analyses)
        yield store


def members_of(analyses: Iterable[Analysis]) -> tuple[list[Member], Statistics]:
    """A member for each summary, in order, and the counts of their documents' terms."""
    with store_of(analyses) as store:
        return store.clusters.members(store.clusters.summaries()), store.clusters.statistics()


def entity_ids(
    analyses: Sequence[Analysis], settings: Settings, workers: Runner, weights: Weights | None = None
) -> list[list[str]]:
    """For each document, a label for the entity of each of its summaries, as `resolve` would find them."""
    with store_of(analyses) as store, store.transaction():
        names = update_clusters(Stage(store, settings, workers, weights=weights or shipped_weights()))
        roots = store.clusters.affected(store.clusters.changed(names, ()))
        ids = (f"e{roots[row.cluster or 0]}" for row in sorted(store.clusters.of_clusters(roots)))
        return [list(islice(ids, len(analysis.context.summaries))) for analysis in analyses]
