"""Runs a native library in a process of its own, so that a crash or a hang costs one file and not the run.

The process is a plain child: one from `multiprocessing` cannot be started inside a worker of the user's own pool.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from samewho.core import InputError
from samewho.read.limits import LONGEST_STEP, MB, MOST_MEMORY

T = TypeVar("T")

# The status with which faulthandler's watchdog ends a process.
_TIMED_OUT = 1
# OpenBLAS would reserve memory for a thread on each core, and ONNX Runtime would report its use to Microsoft.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}

# Starting a process costs more than reading most files, so each is used again. Readers may nest, and need several.
_idle: list[subprocess.Popen[bytes]] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def isolated(
    function: Callable[..., Iterator[T]], *arguments: object, seconds: float = LONGEST_STEP
) -> Generator[T, None, None]:
    """What the generator `function(*arguments)` yields in another process, which may take `seconds` over each item.

    The function is a module's own, and its arguments and items can be pickled. Paths are absolute. The process
    waits while its items do, so memory does not grow with their number. A crash or a hang raises an `InputError`.
    """
    process, reusable = _process(), False
    try:
        _send(cast(IO[bytes], process.stdin), (function, arguments, seconds))
        began = time.monotonic()
        while True:
            try:
                ended, value = pickle.load(cast(IO[bytes], process.stdout))
            except (EOFError, pickle.UnpicklingError):
                hung = process.wait() == _TIMED_OUT and time.monotonic() - began >= seconds
                cause = f"made no progress for the limit of {seconds:g} s" if hung else "crashed, or ran out of memory"
                raise InputError(f"the library that reads it {cause}; check that it opens elsewhere") from None
            if ended:
                break
            yield value
        reusable = True
        if value is not None:
            raise value
    finally:
        if reusable:
            _idle.append(process)
        else:
            _end(process)


def isolated_call(function: Callable[..., T], *arguments: object) -> T:
    """As `isolated`, for a function with one result."""
    [result] = isolated(_result, function, *arguments)
    return cast(T, result)


def _result(function: Callable[..., T], *arguments: object) -> Iterator[T]:
    yield function(*arguments)


def _process() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _end(process)
        return process
    # -P keeps the working folder, which may be the one that is being read, off the path of imports.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, **_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
    )


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _replies(function: Callable[..., Iterator[Any]], arguments: tuple[object, ...]) -> Iterator[tuple[bool, object]]:
    """Whether the function has ended, with its item or its error."""
    try:
        for item in function(*arguments):
            yield False, item
        yield True, None
    except MemoryError:
        yield True, InputError(f"it needs more than the limit of {MOST_MEMORY // MB:,} MB of memory; split it")
    except (InputError, ImportError, EOFError) as error:
        yield True, error
    except Exception as error:  # A library's own exception may not survive pickling.
        yield True, RuntimeError(str(error) or type(error).__name__)


def _serve() -> None:
    """Until the parent closes the pipe, or dies."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the replies.
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments, seconds = pickle.load(sys.stdin.buffer)
        # This watchdog needs no interpreter lock, and also ends a hung process whose parent was killed.
        faulthandler.dump_traceback_later(seconds, exit=True)
        for reply in _replies(function, arguments):
            faulthandler.cancel_dump_traceback_later()
            _send(pipe, reply)
            faulthandler.dump_traceback_later(seconds, exit=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
