"""Runs tasks on a Dask cluster. They carry all their data, so its workers never see the store."""

import logging
import pickle
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import cache, lru_cache
from importlib.metadata import version
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from samewho.core import InputError, SamewhoError
from samewho.pipeline.garbage import collect_seldom
from samewho.pipeline.progress import Progress
from samewho.pipeline.stored_settings import fingerprint

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 4
TASKS_A_WORKER = 3
# How often the workers are counted, since they come and go.
_COUNT_SECONDS = 5.0
_starting = threading.Lock()


@cache
def _own_thread() -> ThreadPoolExecutor:
    """Models and indexes belong to the thread that opened them, and Dask may call from several."""
    collect_seldom()
    return ThreadPoolExecutor(1)


@lru_cache(maxsize=1)
def _unpacked(job: bytes) -> Callable[[Any], Any]:
    release, files, function = pickle.loads(job)
    if release != version("samewho"):
        raise SamewhoError(f"a Dask worker has samewho {version('samewho')}, not {release}; install the same on each")
    for path, expected in files.items():
        try:
            found = fingerprint(path, "kb")
        except InputError:
            found = None
        if found != expected:
            raise SamewhoError(f"a Dask worker lacks {path}, or has another; copy it to that path on each machine")
    loaded: Callable[[Any], Any] = pickle.loads(function)
    return loaded


def _run(job: bytes, task: bytes) -> bytes:
    def run() -> bytes:
        function = _unpacked(job)
        with threadpool_limits(1):
            return pickle.dumps(function(pickle.loads(task)))

    with _starting:
        thread = _own_thread()
    return thread.submit(run).result()


class Scheduler:
    """`files` holds the fingerprint of each file that a worker must have."""

    def __init__(self, address: str, files: Mapping[str, str], progress: Progress) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise SamewhoError("--scheduler needs Dask; install it with: pip install 'samewho[cluster]'") from error
        self.address, self._files, self._progress = address, dict(files), progress
        self._workers, self._counted = -1, 0.0
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            remedy = "start one with `dask scheduler`, and give its address, such as tcp://HOST:8786"
            raise InputError(f"no Dask scheduler answers at {address!r}; {remedy}") from error
        # Dask would log, with a traceback, the same faults that are raised here.
        self._log = logging.getLogger("distributed.client")
        self._level = self._log.level
        self._log.setLevel(logging.CRITICAL)

    def close(self) -> None:
        self._client.close()
        self._log.setLevel(self._level)

    def _count_workers(self) -> int:
        if time.monotonic() - self._counted > _COUNT_SECONDS:
            before, self._workers, self._counted = self._workers, len(self._client.nthreads()), time.monotonic()
            if before and not self._workers:
                self._progress.note(f"waiting for workers at {self.address}; start them with `dask worker`")
        return max(self._workers, 1)

    def _result(self, future: Any) -> Any:
        while not future.done():
            try:
                future.exception(_COUNT_SECONDS)
            except TimeoutError:
                self._count_workers()
        return pickle.loads(future.result())

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """Tasks travel as bytes, or Dask would search every list in them for tasks of its own."""
        from distributed import KilledWorker

        def submit(*arguments: Any) -> Any:
            return self._client.submit(*arguments, key=f"samewho-{uuid.uuid4().hex}")

        flying: deque[Any] = deque()
        try:
            # As a task's result it reaches each worker once, and is made again if those that hold it die.
            job = submit(bytes, pickle.dumps((version("samewho"), self._files, pickle.dumps(function))))
            for task in tasks:
                flying.append(submit(_run, job, pickle.dumps(task)))
                while len(flying) > TASKS_A_WORKER * self._count_workers():
                    yield self._result(flying.popleft())
            while flying:
                yield self._result(flying.popleft())
        except KilledWorker as error:
            cause = "one task killed several Dask workers, perhaps for lack of memory"
            raise SamewhoError(f"{cause}; raise their --memory-limit, and repeat the command to resume") from error
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise SamewhoError(
                f"the Dask scheduler at {self.address} was lost; repeat the command to resume"
            ) from error
