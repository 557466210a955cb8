"""Where compiled kernels are kept, and the processes that compile them ahead of need."""

import hashlib
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from workbench.core.cancel import checkpoint

_compilers: dict[str, subprocess.Popen[bytes]] = {}
"""By the part that each compiles; "" stands for all of them."""


@cache
def folder() -> Path:
    from importlib.metadata import version

    import platformdirs

    # Numba notices an edit only in the kernel's own file, so the folder is named after all of them.
    here = Path(__file__).parent
    digest = hashlib.sha256(repr((here, sys.version, version("numba"), os.getenv("NUMBA_BOUNDSCHECK"))).encode())
    for source in sorted(here.rglob("*.py")):
        digest.update(source.read_bytes())
    return platformdirs.user_cache_path("statlearn-workbench", appauthor=False) / "kernels" / digest.hexdigest()[:16]


def stamp(name: str = "all") -> Path:
    """This file exists once the named kernel is in the cache."""
    return folder() / f"{name}.ready"


def fill_in_background() -> None:
    """Compiling holds the interpreter lock for seconds, so the window leaves it to another process."""
    if not stamp().exists() and not is_filling():
        _start("")


def is_filling() -> bool:
    return "" in _compilers and _compilers[""].poll() is None


def wait_for(name: str) -> None:
    """A kernel that is needed before its turn gets a process of its own."""
    while is_filling() and not stamp(name).exists():
        if (part := name.split(".")[2]) not in _compilers:
            _start(part)
        checkpoint(wait=0.02)


def stop_filling() -> None:
    for compiler in _compilers.values():
        compiler.terminate()
        compiler.wait()


def _start(part: str) -> None:
    command = [sys.executable, "-m", "workbench.algorithms.warm_up", *part.split()]
    _compilers[part] = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
