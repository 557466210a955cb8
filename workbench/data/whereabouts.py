"""Where a table's pictures and sounds are now. A cell keeps its path, and a copy stands in if that file has gone."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from workbench.core.cancel import checkpoint


class Holder(NamedTuple):
    """A project, or the copy of unsaved work."""

    names: dict[str, str]
    """By path, what it calls its copy."""
    fetch: Callable[[dict[str, str]], Iterable[tuple[str, str]]]
    """Makes files of some of those, and gives each path with its stand-in."""


class _Version(NamedTuple):
    size: int
    changed: int


holders: dict[Path, Holder] = {}
_stand_ins: dict[str, str] = {}
_versions: dict[str, _Version] = {}
_fetching = Lock()


def located(path: str) -> str:
    """The file to read: this one if it is there, or if nothing stands in for it."""
    if notice(path):
        return path
    if not _has_stand_in(path):
        with _turn_to_fetch():
            for holder in reversed(list(holders.values())):
                if path in holder.names and not _has_stand_in(path):
                    _fetch_what_is_gone(holder)
    return _stand_ins.get(path, path) if _has_stand_in(path) else path


def notice(path: str) -> bool:
    """Whether the file is there. If it has changed, its copies are of something else, and are forgotten."""
    if not (version := _version(path)):
        return False
    if _versions.get(path, version) != version:
        for known in _stand_ins, *(holder.names for holder in list(holders.values())):
            known.pop(path, None)
    _versions[path] = version
    return True


def moved(path: str, place: str) -> bool:
    """Let `place` stand in for the file, unless it is seen to be another by its size."""
    version, before = _version(place), _versions.get(path)
    if not version or (before and before.size != version.size):
        return False
    _stand_ins[path] = place
    return True


def _fetch_what_is_gone(holder: Holder) -> None:
    """All at once, since a large project is slow to open."""
    gone = {}
    for path, name in holder.names.copy().items():
        checkpoint()
        if not (_version(path) or _has_stand_in(path)):
            gone[path] = name
    for path, place in holder.fetch(gone.copy()):
        _stand_ins[path] = place
        del gone[path]
    for path in gone:
        holder.names.pop(path, None)


def _has_stand_in(path: str) -> bool:
    return path in _stand_ins and bool(_version(_stand_ins.get(path, "")))


def _version(path: str) -> _Version | None:
    with suppress(OSError, ValueError):
        if stat.S_ISREG((status := os.stat(path)).st_mode):  # noqa: PTH116 - several times as fast as a Path
            return _Version(status.st_size, status.st_mtime_ns)
    return None


@contextmanager
def _turn_to_fetch() -> Iterator[None]:
    while not _fetching.acquire(timeout=0.02):
        checkpoint()
    try:
        yield
    finally:
        _fetching.release()
