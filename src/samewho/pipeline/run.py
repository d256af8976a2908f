"""One run, from inputs to entities."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from samewho.core import InputError, Report, Settings
from samewho.core.memory import release_memory
from samewho.knowledge import check_knowledge
from samewho.pipeline.analysis import load_models
from samewho.pipeline.clustering import update_entities
from samewho.pipeline.garbage import collecting_seldom
from samewho.pipeline.ingest import Ingest
from samewho.pipeline.name_graph import keys_are_current, start_afresh
from samewho.pipeline.progress import Progress
from samewho.pipeline.stage import Stage
from samewho.pipeline.stored_settings import (
    AliasPairs,
    adopt,
    adopt_aliases,
    analysis_inputs,
    fingerprint,
    with_absolute_paths,
)
from samewho.pipeline.workers import Runner, Workers
from samewho.read.inputs import Reader
from samewho.store import Store

# After so many words, clustering gets new workers, which hold no models. Starting them takes under 1% of such a run.
_LONG_RUN = 1_000_000


def _check(settings: Settings) -> None:
    """Before the store remembers a mistake."""
    analysis_inputs(settings)
    load_models(settings.models)
    check_knowledge(settings.kb)


@contextmanager
def _runner(settings: Settings, progress: Progress) -> Iterator[Runner]:
    if settings.scheduler is None:
        with Workers(settings.jobs) as workers:
            yield workers
        return
    from samewho.pipeline.scheduler import Scheduler

    files = {path: fingerprint(path, "kb") for path in (*settings.kb, *settings.models)}
    with closing(Scheduler(settings.scheduler, files, progress)) as scheduler, collecting_seldom():
        yield scheduler


def run(
    reader: Reader,
    store: Store,
    settings: Settings,
    progress: Progress,
    aliases: AliasPairs | None = None,
    *,
    recluster: bool = False,
) -> Report:
    started = time.perf_counter()
    _check(settings)
    if settings.scheduler is not None:
        settings = with_absolute_paths(settings)
    with store.writer(), _runner(settings, progress) as workers:
        with store.transaction():
            adopt(store, settings, progress)
            if aliases:
                adopt_aliases(store, aliases)
            if not len(store.names):
                start_afresh(store)
            if recluster:
                store.remember("recluster", True)
        report = Ingest(store, settings, progress, reader.reading.prefix).run(reader, workers)
        if isinstance(workers, Workers) and report.words > _LONG_RUN:
            workers.dismiss()
        release_memory()
        if store.unsettled() or not keys_are_current(store):
            update_entities(Stage(store, settings, workers, progress))
    report.seconds = time.perf_counter() - started
    if reader.reading.strict and report.skipped:
        more = f", and {len(report.skipped) - 1:,} more" if len(report.skipped) > 1 else ""
        raise InputError(f"--strict allows nothing to be skipped, but this was{more}: {report.skipped[0]}")
    return report
