"""Compiled functions. They are serial and release the interpreter lock; `parallel.each` spreads them over cores."""

from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import DTypeLike

from workbench.algorithms import kernel_cache
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint

REORDER = {"reassoc", "contract", "nsz", "arcp"}
"""Lets sums use vector instructions, while NaN and infinity keep their meaning."""


def inner(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """A function that only kernels call."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **options}
    return numba.njit(function, error_model="numpy", _nrt=False, **options)


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """A function that Python calls. It allocates nothing, and is always given the same types."""
    return Kernel(function, options) if function else lambda function: Kernel(function, options)


def plain(array: Floats, dtype: DTypeLike = np.float64) -> Floats:
    """Contiguous and writable, since Numba would compile anew for any other kind of array."""
    array = np.asarray(array, dtype, "C")
    return array if array.flags.writeable else array.copy()


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """A hint to fetch a cell, counted from the array's first, into the cache. One past the end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cell = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(hint, [builder.bitcast(cell, pointer), flag(0), flag(3), flag(1)])  # read, keep, data

    return types.void(array, index), emit


class Kernel:
    every: "list[Kernel]" = []  # noqa: RUF012
    seconds_compiling = 0.0

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self.name = f"{function.__module__}.{function.__name__}"
        # Numba reads this global when it decorates; the user's own functions should keep their own folder.
        others, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(kernel_cache.folder())
        try:
            self.compiled = inner(function, cache=True, nogil=True, no_cpython_wrapper=False, **options)
        finally:
            numba.config.CACHE_DIR = others
        Kernel.every.append(self)

    def __call__(self, *arguments: Any) -> Any:
        checkpoint()
        if self.compiled.overloads:
            return self.compiled(*arguments)
        started = perf_counter()
        kernel_cache.wait_for(self.name)
        answer = self.compiled(*arguments)
        Kernel.seconds_compiling += perf_counter() - started
        with suppress(OSError):
            kernel_cache.stamp(self.name).touch()
        return answer
