"""Turns a kernel into an object file that needs nothing of Numba's. Imported only when the cache lacks that file."""

import ctypes
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]
import numba
from llvmlite import ir
from numba.extending import intrinsic

from samewho.language.forward.compiled import ENTRY, Compiled, Intrinsic, Kernel, target_machine

_OPTIONS: dict[str, Any] = {
    # Sums may be reordered so that they use vector instructions. The order is fixed when the function is compiled.
    "fastmath": {"reassoc", "contract", "nsz", "nnan"},
    "error_model": "numpy",
    # Reference counts and wrappers would call into Numba's runtime.
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
# The words after the object header in NumPy's `PyArrayObject`, which are part of its binary interface.
_DATA, _NDIM, _SHAPE, _STRIDES = range(4)


def machine_code(kernel: Kernel) -> bytes:
    arrays = tuple(numba.types.Array(numba.from_dtype(dtype), ndim, "C") for _, dtype, ndim in kernel.parameters)
    dispatcher = _jitted(kernel)
    dispatcher.compile(arrays)
    module = llvm.parse_assembly(dispatcher.inspect_llvm(arrays))
    module.link_in(llvm.parse_assembly(str(_entry(kernel, dispatcher.overloads[arrays]))))
    module.verify()
    # LLVM would end the process that loads code with a missing symbol. Older Numbas use the C library's `sqrt`.
    outside = [value.name for value in (*module.functions, *module.global_variables) if value.is_declaration]
    if missing := [name for name in outside if not name.startswith("llvm.") and name != "sqrt"]:
        raise TypeError(f"{kernel.function.__name__} does not stand alone: it needs {', '.join(missing)}")
    return bytes(target_machine().emit_object(module))


@cache
def _jitted(marked: Compiled) -> Any:
    """Numba's version of a function, in which the names of other marked functions stand for Numba's versions too."""
    function = marked.function
    if isinstance(marked, Intrinsic):
        return intrinsic(function)
    names = dict(function.__globals__)
    names |= {
        name: _jitted(names[name]) for name in function.__code__.co_names if isinstance(names.get(name), Compiled)
    }
    return numba.njit(**_OPTIONS)(FunctionType(function.__code__, names))


def _entry(kernel: Kernel, compiled: Any) -> Any:
    """A C function from the arrays' `id`s to the kernel's count, 0 if it gives none, or -1 if it raises an error.

    It finds each array's data and shape itself, because fetching them in Python takes longer than a small kernel.
    """
    context, signature = compiled.target_context, compiled.signature
    module = context.create_module(ENTRY)
    count, word = ir.IntType(64), context.get_value_type(numba.intp)
    entry = ir.Function(module, ir.FunctionType(count, [word]), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    header = object.__basicsize__ // ctypes.sizeof(ctypes.c_void_p)

    def words(address: Any, first: int, length: int) -> list[Any]:
        pointer = builder.inttoptr(address, word.as_pointer())
        return [builder.load(builder.gep(pointer, [word(first + n)])) for n in range(length)]

    addresses, arrays = words(entry.args[0], 0, len(signature.args)), []
    for address, kind, (_, dtype, _) in zip(addresses, signature.args, kernel.parameters, strict=True):
        fields, array = words(address, header, 4), context.make_array(kind)(context, builder)
        shape, strides = words(fields[_SHAPE], 0, kind.ndim), words(fields[_STRIDES], 0, kind.ndim)
        data, size = builder.inttoptr(fields[_DATA], array.data.type), dtype.itemsize
        context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
        arrays.append(array._getvalue())
    callee = context.declare_function(module, compiled.fndesc)
    status, result = context.call_conv.call_function(builder, callee, signature.return_type, signature.args, arrays)
    builder.ret(builder.select(status.is_error, count(-1), result if result.type == count else count(0)))
    return module
