"""Runs tasks in this process or on every core, in order, with a bounded number in flight."""

import os
import pickle
import signal
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from multiprocessing import resource_tracker
from types import TracebackType
from typing import Any, Generic, Protocol, Self, TypeVar

from threadpoolctl import threadpool_limits

from samewho.core import SamewhoError
from samewho.pipeline.garbage import collect_seldom, collecting_seldom

T = TypeVar("T")
R = TypeVar("R")

# Starting workers takes about as long as this many tasks do, so fewer are run here.
FEW_TASKS = 6
# Each worker has a core to itself, so threads inside the matrix products would only fight over it.
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Or else glibc hands each large array back to the system, and pays for its pages again at the next.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(16 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


class Runner(Protocol):
    """This machine's cores, or a cluster's."""

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """The results in order, with a bounded number of tasks in flight."""


class Shared(Generic[T]):
    """A large value that every task needs. It is pickled once, and a worker unpickles it once."""

    def __init__(self, value: T) -> None:
        self.value = value
        self._packed: tuple[str, bytes] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        self._packed = self._packed or (uuid.uuid4().hex, pickle.dumps(self.value))
        return _received, self._packed


_last_received: dict[str, Shared[Any]] = {}


def _received(token: str, packed: bytes) -> Shared[Any]:
    shared = _last_received.get(token)
    if shared is None:
        shared = Shared(pickle.loads(packed))
        shared._packed = token, packed
        _last_received.clear()
        _last_received[token] = shared
    return shared


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when its parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Workers that start in here inherit the mask, so Ctrl-C draws no traceback from one that is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Python's own tracker clears the mask when it starts, which loky would have it do in the middle.
    resource_tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def process_pool(jobs: int | None) -> Executor:
    """Unlike the standard pool, loky's needs no `if __name__ == "__main__"` in the user's script."""
    from loky import ProcessPoolExecutor

    pool: Executor = ProcessPoolExecutor(
        jobs or cores(), initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD | _KEEP_MEMORY
    )
    return pool


def cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


class Workers:
    """The processes start when there is first enough work for them."""

    def __init__(self, jobs: int | None) -> None:
        self.jobs = jobs or cores()
        self._pool: Executor | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._stack.enter_context(collecting_seldom())
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._stack.close()
        self.dismiss()

    def dismiss(self) -> None:
        """Ends the processes, with all that they have loaded. More work starts new ones."""
        if self._pool:
            self._pool.shutdown(kill_workers=True)  # type: ignore[call-arg]
        self._pool = None

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        tasks = iter(tasks)
        first = deque(islice(tasks, FEW_TASKS))
        if self._pool is None and self.jobs > 1 and len(first) == FEW_TASKS:
            self._pool = process_pool(self.jobs)
        # Each of the first tasks is let go when it is taken.
        tasks = chain((first.popleft() for _ in range(len(first))), tasks)
        if self._pool is None:
            for task in tasks:
                with threadpool_limits(1):
                    result = function(task)
                yield result
            return
        flying: deque[Future[R]] = deque()
        try:
            for task in tasks:
                with _uninterrupted():
                    flying.append(self._pool.submit(function, task))
                if len(flying) > 3 * self.jobs:
                    yield flying.popleft().result()
            while flying:
                yield flying.popleft().result()
        except BrokenExecutor as error:
            raise SamewhoError(
                "a worker process died, perhaps for lack of memory; repeat the command to resume, with fewer --jobs"
            ) from error
