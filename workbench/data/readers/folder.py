"""A folder of text files, as one row for each file."""

import os
from collections.abc import Iterator
from pathlib import Path

import chardet
import pyarrow as pa

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.column import MEDIA
from workbench.data.readers import limits
from workbench.data.readers.task import Columns, Task
from workbench.data.readers.text import BLOCK_BYTES, ENCODINGS

TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".rst", ".eml"}
FILES_PER_CHUNK = 200


def read(task: Task) -> Columns:
    """A file's class is the subfolder that it is in."""
    found = list(_files(task, []))
    for kind, endings in MEDIA.items():
        if 2 * len(paths := [path for path in found if path.suffix.lower() in endings]) > len(found):
            names = [_name(task, path) for path in paths]
            return _columns(names, kind.value, [str(path.absolute()) for path in paths])
    unreadable, others, paths, size = list[str](), list[str](), list[Path](), 0
    for path in _files(task, unreadable):
        if path.suffix.lower() in TEXT_SUFFIXES:
            paths.append(path)
            size += path.stat().st_size if path.is_file() else 0
        else:
            others.append(_name(task, path))
    if not task.most_rows:
        limits.require_room(size)
    names, texts = [], []
    for done, path in enumerate(paths[: task.most_rows]):
        task.advance(done / len(paths))
        if (text := _text(path, task.options.encoding)) is None:
            unreadable.append(_name(task, path))
        else:
            names.append(_name(task, path))
            texts.append(text)
    if not names:
        raise InputError(msg("“{path}” is a folder with no readable text files. Choose a file in it.", path=task.path))
    if unreadable:
        task.notes.append(msg("These could not be read as text and were skipped: {names}.", names=unreadable))
    if others:
        task.notes.append(msg("These are not text files and were skipped: {names}.", names=others))
    return _columns(names, "text", texts)


def _columns(names: list[str], kind: str, cells: list[str]) -> Columns:
    classes = [name.rpartition("/")[0] or None for name in names]
    columns = {"file": names, kind: cells} | ({"class": classes} if any(classes) else {})
    return Columns(list(columns), list(map(_cells, columns.values())), True, {"file": "id", kind: kind})


def _files(task: Task, unreadable: list[str]) -> Iterator[Path]:
    """In order, without hidden ones. Links to folders are not followed."""
    walk = os.walk(task.path, onerror=lambda error: unreadable.append(_name(task, Path(error.filename))))
    for folder, subfolders, files in walk:
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(files):
            checkpoint()
            if not name.startswith("."):
                yield Path(folder, name)


def _name(task: Task, path: Path) -> str:
    return path.relative_to(task.path).as_posix().encode(errors="replace").decode()


def _text(path: Path, encoding: str) -> str | None:
    if not path.is_file():  # a broken link, or a pipe that would never end
        return None
    try:
        content = path.read_bytes()
        text = content.decode(_encoding(content) if encoding == "auto" else encoding).removeprefix("\ufeff")
    except (OSError, UnicodeError):
        return None
    return None if "\0" in text else text


def _encoding(content: bytes) -> str:
    if b"\0" not in content:
        if len(content.decode(errors="ignore").encode()) == len(content):
            return "utf-8"
        content = b"\n".join(line for line in content.splitlines() if not line.isascii())
    return chardet.detect(content[:BLOCK_BYTES], include_encodings=ENCODINGS)["encoding"] or "utf-8"


def _cells(values: list) -> pa.ChunkedArray:
    starts = range(0, len(values), FILES_PER_CHUNK)
    return pa.chunked_array([values[start : start + FILES_PER_CHUNK] for start in starts], pa.string())
