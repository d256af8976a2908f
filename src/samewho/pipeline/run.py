"""One run, from inputs to entities."""

import time

from samewho.model import Report, Settings
from samewho.pipeline.analysis import load_models
from samewho.pipeline.crossing import Crossing
from samewho.pipeline.ingest import Ingest
from samewho.pipeline.progress import Progress
from samewho.pipeline.workers import Workers
from samewho.read.inputs import Reader
from samewho.store import Store


def run(reader: Reader, store: Store, settings: Settings, progress: Progress) -> Report:
    started = time.perf_counter()
    load_models(settings.models)
    with Workers(settings.jobs) as workers, store.explained():
        report = Ingest(store, settings, progress).run(reader, workers)
        if store.names.pending():
            Crossing(store, settings, workers, progress).run()
    report.seconds = time.perf_counter() - started
    return report
