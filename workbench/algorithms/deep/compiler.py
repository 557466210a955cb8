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
    program = _program(name, design, tuple((one.shape, one.dtype) for one in arrays))
    if not program.done():
        started = perf_counter()
        while not wait([program], 0.02).done:
            checkpoint()
        Kernel.seconds_compiling += perf_counter() - started
    return program.result()(*arrays)


@lru_cache(64)
def _program(name: str, design: Hashable, shapes: Any) -> Future[Callable[..., Any]]:
    return _thread.submit(lambda: _passes().compiled(name, design, shapes))


@cache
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
