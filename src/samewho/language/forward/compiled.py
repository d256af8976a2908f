"""Functions that run as machine code, which is kept in samewho's cache and loaded without Numba.

Numba's own cache is made of pickles, so it is not used. A kernel's code is renewed when its own file changes and not
when a neighbour does, so compiled code never calls across files.
"""

import ctypes
import hashlib
import logging
import os
import struct
import sys
import tempfile
from collections.abc import Callable
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

import llvmlite.binding as llvm  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from samewho.language.fetch import cache_folder

ENTRY = "samewho_kernel"
_CHECKSUM_BYTES = 32

log = logging.getLogger("samewho")


class Compiled:
    """Marks a function that only compiled code calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"only compiled code can call {self.function.__name__}")


class Intrinsic(Compiled):
    """Marks a function for `numba.extending.intrinsic`."""


class Kernel(Compiled):
    """A function that Python can call too. It takes arrays, allocates nothing, and returns a count or nothing."""

    def __init__(self, function: Callable[..., int | None], dimensions: tuple[int, ...]) -> None:
        super().__init__(function)
        hints = {name: hint for name, hint in function.__annotations__.items() if name != "return"}
        self.parameters = list(zip(hints, map(_dtype, hints.values()), dimensions, strict=True))
        self.addresses = struct.Struct("P" * len(hints))
        # Read at import, so that an upgrade under a running process cannot file old code under the new key.
        sources = Path(function.__code__.co_filename), Path(__file__), Path(__file__).with_name("compiler.py")
        self.source = hashlib.sha256(b"".join(file.read_bytes() for file in sources)).digest()

    def __call__(self, *arrays: NDArray[Any]) -> int:
        for array, (name, dtype, ndim) in zip(arrays, self.parameters, strict=True):
            if not (type(array) is np.ndarray and array.dtype == dtype and array.ndim == ndim and array.flags.carray):
                raise TypeError(
                    f"{self.function.__name__} needs {name} as a contiguous, aligned, writable {ndim}-D {dtype} array"
                )
        count: int = self._entry(self.addresses.pack(*map(id, arrays)))
        if count < 0:
            raise RuntimeError(f"{self.function.__name__} raised an error in compiled code")
        return count

    @cached_property
    def _entry(self) -> Any:
        key = hashlib.sha256(self.source + _platform()).hexdigest()[:32]
        file = cache_folder() / "kernels" / f"{self.function.__name__.lstrip('_')}-{key}.bin"
        if (code := _read(file)) is None:
            from samewho.language.forward.compiler import machine_code

            code = machine_code(self)
            _write(file, code)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        entry: Any = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)(engine.get_function_address(ENTRY))
        entry.engine = engine  # The engine owns the memory that the code is in.
        return entry


def kernel(*dimensions: int) -> Callable[[Callable[..., int | None]], Kernel]:
    """Takes each argument's number of dimensions. Its dtype comes from its annotation."""
    return lambda function: Kernel(function, dimensions)


def _dtype(hint: Any) -> np.dtype[Any]:
    """The scalar type is the last and innermost argument of an `NDArray`."""
    return _dtype(get_args(hint)[-1]) if get_args(hint) else np.dtype(hint)


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = _cpu()
    return llvm.Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


def _cpu() -> tuple[str, str, str]:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # On some systems LLVM knows only the CPU's name.
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


@cache
def _platform() -> bytes:
    """All that shapes the machine code, besides its source."""
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_") and "THREAD" not in item[0])
    return repr((_cpu(), sys.version, np.__version__, version("numba"), version("llvmlite"), settings)).encode()


def _checksum(file: Path, code: bytes) -> bytes:
    return hashlib.sha256(file.name.encode() + code).digest()


def _read(file: Path) -> bytes | None:
    """The code will be run, so it must be whole, and belong to this user or the superuser."""
    try:
        with file.open("rb") as stream:
            if sys.platform != "win32" and os.fstat(stream.fileno()).st_uid not in (0, os.geteuid()):
                return None
            checksum, code = stream.read(_CHECKSUM_BYTES), stream.read()
    except OSError:
        return None
    return code if checksum == _checksum(file, code) else None


def _write(file: Path, code: bytes) -> None:
    """The file appears whole or not at all, so concurrent and interrupted runs are safe."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".writing-") as scratch:
            draft = Path(scratch) / file.name
            draft.write_bytes(_checksum(file, code) + code)
            draft.replace(file)
    except OSError as error:
        log.info("Cannot keep compiled code in the cache (%s); set SAMEWHO_CACHE to a writable folder", error)
