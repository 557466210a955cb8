"""Loading JAX and compiling. Neither can be interrupted, so a cancelled fit leaves them to finish on their thread."""

import os
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, lru_cache
from time import perf_counter
from types import ModuleType
from typing import Any

from workbench.algorithms.kernels import Kernel
from workbench.core.cancel import checkpoint

_thread = ThreadPoolExecutor(1, thread_name_prefix="compiler")


def call(name: str, design: Hashable, *arrays: Any) -> Any:
    """A function of `passes`, compiled on its first use with this design."""
    checkpoint()
    _awaited(_loading())  # apart, so that a fit that is cancelled meanwhile compiles nothing
    return _awaited(_program(name, design, tuple((one.shape, one.dtype) for one in arrays)))(*arrays)


def _awaited(future: Future[Any]) -> Any:
    if not future.done():
        started = perf_counter()
        while not wait([future], 0.02).done:
            checkpoint()
        Kernel.seconds_compiling += perf_counter() - started
    return future.result()


@cache
def _loading() -> Future[ModuleType]:
    return _thread.submit(_passes)


@lru_cache(64)
def _program(name: str, design: Hashable, shapes: Any) -> Future[Callable[..., Any]]:
    """Each takes about 1.3 MB."""
    return _thread.submit(_loading().result().compiled, name, design, shapes)


def _passes() -> ModuleType:
    """JAX's own threads would make sums depend on their number, so each call runs on its caller's thread alone.

    A script that imported JAX first keeps it as it was.
    """
    if "jax" not in sys.modules:
        os.environ.setdefault("PJRT_NPROC", "1")
        import jax

        jax.config.update("jax_cpu_enable_async_dispatch", False)
        jax.config.update("jax_platforms", "cpu")  # or it warns of any graphics card that it cannot use
    from workbench.algorithms.deep import passes

    return passes
