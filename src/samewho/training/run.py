"""A training run, from labelled documents to a model's file."""

import importlib.util
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, ParamSpec, TypeVar

from threadpoolctl import threadpool_limits

from samewho.chains.schemes import Scheme
from samewho.core import InputError, Lang, ModelError, SamewhoError
from samewho.core.batches import batched
from samewho.core.files import atomic_path
from samewho.language.parse import Parse
from samewho.language.parser import load_parser
from samewho.language.spacy_pipeline import named_pipeline
from samewho.papers.skipcor import SKIPS
from samewho.pipeline.analysis import shipped_model
from samewho.pipeline.progress import Progress
from samewho.pipeline.workers import Workers, cores, process_pool
from samewho.training.chains import train_chains
from samewho.training.own_corpus import language_of, read_corpus, referring
from samewho.training.published import SYSTEMS, read_skips, train_published, with_gold_mentions

P = ParamSpec("P")
R = TypeVar("R")

# Characters that a worker parses in one task.
TASK_SIZE = 100_000

log = logging.getLogger("samewho")


@dataclass(frozen=True, slots=True)
class Trained:
    lang: Lang
    documents: int
    mentions: int


def train(
    inputs: Sequence[Path],
    output: Path,
    progress: Progress,
    *,
    system: str = "default",
    skips: str | None = None,
    lang: Lang | None = None,
    all_mentions: bool = False,
    jobs: int | None = None,
) -> Trained:
    """`samewho train`. What can be refused is refused before the long work begins."""
    chosen = None if skips is None else read_skips(skips)
    if system == "skipcor-zero" and chosen not in (None, (0,)):
        raise InputError(f"--skips {skips} does not go with skipcor-zero, which has skip 0 only; use --system skipcor")
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs={jobs} leaves no worker; give 1 or more")
    if importlib.util.find_spec("pycrfsuite") is None:
        raise ModelError("training needs python-crfsuite; install it with: pip install 'samewho[train]'")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is one of the inputs; give another path for the model")
    with writing_model(output) as stream:
        progress.stage("Reading", "documents", None)
        documents = read_corpus(inputs)
        lang = lang or language_of(documents)
        if system == "default" and not all_mentions:
            documents = [referring(document, lang) for document in documents]
        parses = parse_all([document.text for document in documents], lang, jobs, progress)
        with training_pool(jobs, progress) as pool:
            if system == "default":
                model = train_chains([(Scheme.MAIN, each) for each in documents], parses, pool, chosen or SKIPS)
            else:
                plan = replace(SYSTEMS[system], skips=chosen or SYSTEMS[system].skips)
                log.info("Training a CRF for each of %d skips", len(plan.skips))
                skipcor = train_published(with_gold_mentions(documents, parses), plan, pool)
                model = replace(shipped_model(lang), skipcor=skipcor, published=True)
        with _reporting(output):
            model.save(stream)
    return Trained(lang, len(documents), sum(len(document.mentions) for document in documents))


def _parse(lang: Lang, pipeline: str | None, texts: Sequence[str]) -> list[Parse]:
    return [load_parser(lang, pipeline).parse(text) for text in texts]


def parse_all(texts: Sequence[str], lang: Lang, jobs: int | None, progress: Progress) -> list[Parse]:
    progress.stage("Parsing", "documents", len(texts))
    parses: list[Parse] = []
    with Workers(jobs) as workers:
        for some in workers.map(partial(_parse, lang, named_pipeline(lang)), batched(texts, len, TASK_SIZE)):
            parses += some
            progress.advance(len(parses), len(parses))
    return parses


class _Pool(Executor):
    """Runs fits on worker processes, or here if there are none, and counts those of each stage as they end."""

    def __init__(self, processes: Executor | None, progress: Progress) -> None:
        self.processes, self.progress, self.done = processes, progress, 0

    def submit(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> "Future[R]":
        future: Future[R]
        if self.processes:
            future = self.processes.submit(function, *args, **kwargs)
        else:
            future = Future()
            future.set_result(function(*args, **kwargs))
        future.add_done_callback(self._count)
        return future

    def _count(self, _: object) -> None:
        self.done += 1
        self.progress.advance(self.done, self.done)

    def begin_stage(self, record: logging.LogRecord) -> bool:
        """A filter for the log, whose notes from training each open a stage."""
        if record.levelno == logging.INFO:
            self.done = 0
            self.progress.stage(record.getMessage(), "models", None)
        return True


@contextmanager
def training_pool(jobs: int | None, progress: Progress) -> Iterator[Executor]:
    processes = process_pool(jobs) if (jobs or cores()) > 1 else None
    pool = _Pool(processes, progress)
    log.addFilter(pool.begin_stage)
    try:
        # With one thread a sum has one order, so the model does not depend on the number of workers.
        with threadpool_limits(1):
            yield pool
    except BrokenExecutor as error:
        raise SamewhoError("a worker process died, perhaps for lack of memory; try fewer --jobs") from error
    finally:
        log.removeFilter(pool.begin_stage)
        if processes:
            processes.shutdown(kill_workers=True)  # type: ignore[call-arg]


@contextmanager
def writing_model(path: Path) -> Iterator[IO[bytes]]:
    """A stream that becomes `path` if the block ends well. A path that cannot be written is refused at once."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file; give a path such as {path / 'model.npz'}")
    with ExitStack() as stack:
        with _reporting(path):
            stream = stack.enter_context(stack.enter_context(atomic_path(path)).open("wb"))
        yield stream
        with _reporting(path):
            stack.close()


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}); give another path") from error
