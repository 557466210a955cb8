"""The private folder for the pictures and sounds of open projects. It goes when the process ends."""

import atexit
from contextlib import suppress
from functools import cache
from pathlib import Path
from shutil import rmtree
from uuid import uuid4

import platformdirs

_NAME = uuid4().hex


@cache
def own_folder() -> Path:
    from filelock import FileLock

    sweep()
    _root().mkdir(0o700, parents=True, exist_ok=True)
    (lock := FileLock(_root() / f"{_NAME}.lock", thread_local=False)).acquire()
    atexit.register(sweep)
    atexit.register(lock.release)  # the last to be registered runs first
    return _root() / _NAME


def is_unpacked(path: str) -> bool:
    return _NAME in path


def sweep() -> None:
    """Delete the folders that no process holds, as after a crash."""
    for folder in _root().glob("*/"):
        from filelock import FileLock  # slow to import, and seldom needed at launch

        with suppress(OSError):  # which a lock that is held raises too
            with FileLock(lock := folder.with_suffix(".lock"), blocking=False):
                rmtree(folder, ignore_errors=True)
            lock.unlink(missing_ok=True)


def _root() -> Path:
    return platformdirs.user_cache_path("statlearn-workbench", appauthor=False) / "unpacked"
