"""The pictures and sounds that a project holds. No name in a project ever decides where a file is read or written."""

import os
import shutil
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import IO
from uuid import uuid4
from zipfile import BadZipFile, ZipFile, ZipInfo

import pandas as pd

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.whereabouts import Holder, holders, located
from workbench.workspace.project.about import stamp
from workbench.workspace.project.unpacked import own_folder
from workbench.workspace.saving import safe_name

FILES = "files/"
BLOCK_BYTES, LONGEST_NAME = 1 << 16, 60
_SALT = os.urandom(16)


class Outgoing:
    def __init__(self) -> None:
        self.entries: dict[str, str] = {}
        """By path."""

    def entry_for(self, path: str) -> str:
        if path not in self.entries:
            checkpoint()
            self.entries[path] = f"{FILES}{_digest(path, _SALT)}/{_short_name(path.rpartition(os.sep)[2])}"
        return self.entries[path]

    def write_into(self, archive: ZipFile) -> list[str]:
        """Gives the paths of those that cannot be read."""
        lost = []
        for path, entry in self.entries.items():
            if source := _opened(path):
                with source, archive.open(ZipInfo(entry), "w", force_zip64=True) as target:
                    _pour(source, target)
            else:
                lost.append(path)
        return lost

    def held_by(self, project: Path) -> None:
        """From now on, a file that is moved or deleted is taken from there."""
        holders[project.resolve()] = Holder(self.entries, partial(_from_project, project.resolve()))

    def link_into(self, store: Path) -> None:
        present = {path.name for path in store.iterdir()}
        linked = holders.setdefault(store, Holder({}, partial(_from_store, store))).names
        for path, entry in self.entries.items():
            checkpoint()
            if (name := _digest(entry)) in present and path in linked:
                continue
            if (source := Path(located(path))).is_file():
                with suppress(PermissionError, FileNotFoundError):
                    (store / name).unlink(missing_ok=True)  # it is of the file before a change
                    _link(source, store / name)
                    linked[path] = name


class Incoming:
    def __init__(self, project: Path) -> None:
        self._project = project.resolve()
        self._name = _digest(str((self._project, stamp(project))))  # opening it again unpacks nothing
        self._places, self._paths = Places(), dict[str, str]()
        """By entry. Thousands of `Path` objects would stall the window when it collects garbage."""

    def path_for(self, entry: str) -> str:
        if entry not in self._paths:
            checkpoint()
            with _unpacking():
                self._paths[entry] = str(own_folder() / f"{self._name}/{self._places.free(entry.rpartition('/')[2])}")
        return self._paths[entry]

    def read_from(self, archive: ZipFile) -> list[str]:
        """Gives the paths of those that it lacks."""
        sizes = {one.filename: one.file_size for one in archive.filelist if one.filename in self._paths}
        with _unpacking():
            self._make_folders()
            wanted = {entry: size for entry, size in sizes.items() if not Path(self._paths[entry]).exists()}
            if wanted and sum(wanted.values()) > shutil.disk_usage(own_folder()).free:
                raise OSError(msg("the disk is too full"))
            for entry in wanted:
                with archive.open(entry) as source:
                    _write(source, Path(self._paths[entry]))
        known = holders.setdefault(self._project, Holder({}, partial(_from_project, self._project))).names
        known.update((self._paths[entry], entry) for entry in sizes)  # in case the cache is emptied meanwhile
        return [path for entry, path in self._paths.items() if entry not in sizes]

    def link_from(self, store: Path) -> list[str]:
        with _unpacking():
            self._make_folders()
            for entry, path in self._paths.items():
                if not Path(path).exists() and (stored := store / _digest(entry)).exists():
                    _link(stored, Path(path))
        return [path for path in self._paths.values() if not Path(path).exists()]

    def _make_folders(self) -> None:
        for folder in {path.rpartition(os.sep)[0] for path in self._paths.values()}:
            Path(folder).mkdir(parents=True, exist_ok=True)


class Places:
    """Files keep their names, so those that share one go to folders 1, 2, 3…"""

    def __init__(self) -> None:
        self._taken = Counter[str]()

    def free(self, name: str) -> str:
        self._taken[key := (name := _short_name(name)).upper().casefold()] += 1
        return f"{self._taken[key]}/{name}"


def copied_beside(paths: pd.Series, script: Path) -> pd.Series:
    """To a new folder. Gives their paths from the script's own."""
    folders = (script.with_name(f"{script.stem}-files{f'-{number}' * (number > 1)}") for number in count(1))
    folder, places = next(one for one in folders if not os.path.lexists(one)), Places()
    copies = {path: f"{folder.name}/{places.free(Path(path).name)}" for path in paths.dropna().unique()}
    with _unpacking():
        for path, copy in copies.items():
            (target := script.parent / copy).parent.mkdir(parents=True, exist_ok=True)
            if source := _opened(path):
                with source:
                    _write(source, target)
    return paths.map(copies)


def _short_name(name: str) -> str:
    return safe_name(unicodedata.normalize("NFC", name)[-LONGEST_NAME:])


def _digest(text: str, salt: bytes = b"") -> str:
    return blake2b(text.encode(errors="backslashreplace"), digest_size=10, salt=salt).hexdigest()


def _opened(path: str) -> IO[bytes] | None:
    place = Path(located(path))
    with suppress(OSError):
        return place.open("rb", buffering=0) if place.is_file() else None
    return None


def _from_project(project: Path, entries: dict[str, str]) -> Iterator[tuple[str, str]]:
    with suppress(OSError, BadZipFile), ZipFile(project) as archive:
        for path, place in _new_places(entries):
            with suppress(KeyError, BadZipFile), archive.open(entries[path]) as source, _unpacking():
                _write(source, place)
                yield path, str(place)


def _from_store(store: Path, names: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The store itself goes once the work is saved."""
    for path, place in _new_places(names) if store.is_dir() else ():
        with _unpacking(), suppress(FileNotFoundError):
            _link(store / names[path], place)
            yield path, str(place)


def _new_places(paths: Iterable[str]) -> Iterator[tuple[str, Path]]:
    name, places = uuid4().hex, Places()
    for path in paths:
        with _unpacking():
            (place := own_folder() / name / places.free(Path(path).name)).parent.mkdir(parents=True, exist_ok=True)
        yield path, place


def _link(source: Path, target: Path) -> None:
    """A second name takes no time or room, but some disks have no such thing."""
    checkpoint()
    try:
        target.hardlink_to(source.resolve() if source.is_symlink() else source)
    except OSError:
        with source.open("rb") as file:
            _write(file, target)


def _write(source: IO[bytes], path: Path) -> None:
    try:
        with path.open("wb") as target:
            _pour(source, target)
    except BaseException:  # a part must not pass for the whole
        path.unlink(missing_ok=True)
        raise


def _pour(source: IO[bytes], target: IO[bytes]) -> None:
    while block := source.read(BLOCK_BYTES):
        checkpoint()
        target.write(block)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise InputError(
            msg("The project's pictures or sounds could not be unpacked: {reason}.", reason=reason)
        ) from None
