"""A folder of texts, pictures or sounds, as one row for each file. Only texts are read into the table."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import chardet
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.data.readers import limits
from workbench.data.readers.arrays import is_numeric, is_text
from workbench.data.readers.media_files import is_whole, kind_of
from workbench.data.readers.task import Columns, Task
from workbench.data.readers.text import BLOCK_BYTES, ENCODINGS
from workbench.data.source import AUGMENTED

FILES_PER_CHUNK = 200
TEXT_WEIGHT = 10
"""Documents come with illustrations, so pictures or sounds must outnumber them by this much."""
PLURALS = {"text": msg("text files"), "image": msg("pictures"), "audio": msg("sounds")}
_LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini"}
_PAPERWORK = re.compile(r"(?i)(^|/)(read_?me|licen[cs]e|copying|citation|credits|notes?|labels|classes|说明)\b[^/]*$")
_SPLIT = re.compile(r"(?i)(\w+_)?(train(ing)?|test(ing)?|val(id(ation)?)?|dev)([ _-]?(set|data))?|(训练|测试|验证)集")
_GUARDED = r"^'(\s*[=+\-@])"
"""How an export writes a name that a spreadsheet would take for a formula."""

Files = dict[str, str]
"""By name within the folder, the absolute path."""


def read(task: Task) -> Columns:
    """A file's class is the subfolder that it is in. A lone file is read as a folder of one."""
    found, unreadable = defaultdict[str, Files](dict), list[str]()
    for name, path in _files(task, unreadable):
        found[kind_of(path)][name] = path
    kind = task.used["files"] = _commonest(task, found) if task.options.files == "auto" else task.options.files
    files, undecoded = found.pop(kind, {}), list(found.pop("undecoded", {}))
    if kind == "text" and not task.most_rows:
        limits.require_room(sum(path.stat().st_size for path in map(Path, files.values()) if path.is_file()))
    cells = {}
    for done, (name, path) in enumerate(list(files.items())[: task.most_rows]):
        task.advance(done / len(files))
        if (cell := _cell(task, path, kind)) is None:
            unreadable.append(name)
        else:
            cells[name] = cell
    targets = _targets(found["other"], list(cells))
    notes = _skipped(kind, unreadable, undecoded, sorted(name for others in found.values() for name in others))
    if not cells:
        raise _nothing_in(task, kind, notes)
    task.notes += notes
    classes = _classes(task, kind, list(files), list(cells))
    columns = {"file": list(cells), kind: list(cells.values())} | ({"class": classes} if any(classes) else {})
    arrays = [*map(_chunked, columns.values()), *targets.values()]
    return Columns([*columns, *targets], arrays, True, {"file": "id", kind: kind})


def _files(task: Task, unreadable: list[str]) -> Iterator[tuple[str, str]]:
    """In order, without hidden ones. Links to folders are not followed."""
    root = task.path.absolute()
    if not root.is_dir():
        yield _printable(root.name), str(root)
        return

    def within(folder: str) -> str:
        return "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)

    walk = os.walk(root, onerror=lambda error: unreadable.append(_printable(within(error.filename))))
    for folder, subfolders, files in walk:
        subfolders[:], prefix = sorted(name for name in subfolders if not name.startswith(".")), within(folder)
        for name in sorted(files):
            checkpoint()
            if not name.startswith(".") and name.lower() not in _LITTER:
                yield _printable(prefix + name), f"{folder.removesuffix(os.sep)}{os.sep}{name}"


def _printable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def _commonest(task: Task, found: dict[str, Files]) -> str:
    counts = {kind: len(found[kind]) for kind in PLURALS}
    counts["text"] = sum(not _PAPERWORK.search(name) for name in found["text"])
    kind = max(counts, key=lambda kind: counts[kind] * (TEXT_WEIGHT if kind == "text" else 1))
    rival = max(sorted(counts.keys() - {kind}), key=counts.__getitem__)
    if counts[rival] > max(counts[kind] / 2, 1):
        message = msg(
            "The folder holds {others} too, but only its {chosen} were read. The option Files (--files) chooses.",
            others=PLURALS[rival],
            chosen=PLURALS[kind],
        )
        task.ask(message)
    return kind


def _cell(task: Task, path: str, kind: str) -> str | None:
    if kind == "text":
        return _text(Path(path), task.options.encoding)
    return path if is_whole(path, kind) else None


def _skipped(kind: str, unreadable: list[str], undecoded: list[str], others: list[str]) -> list[Message]:
    notes = [
        msg("These could not be read as {kind} and were skipped: {names}.", kind=PLURALS[kind], names=unreadable),
        msg("These were skipped, and must first be converted to JPEG, PNG, WAV or FLAC: {names}.", names=undecoded),
        msg("These are not {kind} and were skipped: {names}.", kind=PLURALS[kind], names=others),
    ]
    return [note for note, names in zip(notes, (unreadable, undecoded, others), strict=True) if names]


def _nothing_in(task: Task, kind: str, notes: list[Message]) -> InputError:
    why = notes[0] if notes else msg("Choose another folder.")
    if not task.path.is_dir() and task.options.files == "text":
        message = msg("“{name}” cannot be read as text. Choose its encoding, or save it as UTF-8.", name=task.name)
        return InputError(message, "encoding")
    if not task.path.is_dir():
        wanted = PLURALS[kind] if kind != "text" else msg("pictures or sounds")
        return InputError(
            msg(
                "“{name}” is damaged, or is not among the {kind} that can be read. Save it as JPEG, PNG, WAV or FLAC.",
                name=task.name,
                kind=wanted,
            )
        )
    is_open = kind == "text" and task.options.files == "auto"
    wanted = msg("text files, pictures or sounds") if is_open else PLURALS[kind]
    return InputError(msg("“{path}” is a folder with no readable {kind}. {why}", path=task.path, kind=wanted, why=why))


def _subfolders(names: list[str]) -> list[str | None]:
    return [name.rpartition("/")[0] or None for name in names]


def _classes(task: Task, kind: str, every_name: list[str], names: list[str]) -> list[str | None]:
    """Less the folders that say nothing: a pair such as train and test, or one that holds all the others."""
    inner = {folder: folder.split("/") for folder in set(_subfolders(every_name)) if folder}
    splits: list[Message] = []
    while any(len(parts) > 1 for parts in inner.values()):
        outer = sorted({parts[0] for parts in inner.values() if parts})
        if len(outer) > 1:
            if not all(map(_SPLIT.fullmatch, outer)):
                break
            message = msg(
                "The folders {names} were read as one. To keep them apart, open one and predict for another.",
                names=outer,
            )
            splits.append(message)
        inner = {folder: parts[1:] for folder, parts in inner.items()}
    last = sorted({parts[-1] for parts in inner.values() if len(parts) > 1})
    if len(last) > 1 and all(map(_SPLIT.fullmatch, last)):
        splits.append(msg("In each class, the folders {names} were read as one.", names=last))
        inner = {folder: parts[:-1] or parts for folder, parts in inner.items()}
    if kind == "text" and not splits:  # programs rely on these classes being the whole subfolder
        return _subfolders(names)
    task.notes += splits
    return [(folder and "/".join(inner[folder])) or None for folder in _subfolders(names)]


def _targets(others: Files, names: list[str]) -> dict[str, pa.ChunkedArray]:
    """The numbers that an exported set gives its files. Its table is then no longer among the `others`."""
    if AUGMENTED in others and Path(others[AUGMENTED]).is_file():
        with suppress(pa.ArrowException, OSError, UnicodeError):
            table = csv.read_csv(others[AUGMENTED])
            if (
                table.num_columns == 2
                and table.column_names[0] == "file"
                and is_text(table[0])
                and is_numeric(table[1])
            ):
                rows = pc.index_in(_chunked(names), pc.replace_substring_regex(table[0], _GUARDED, r"\1"))
                if rows.null_count < len(names):
                    del others[AUGMENTED]
                    return {table.column_names[1]: table[1].take(rows)}
    return {}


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


def _chunked(values: list) -> pa.ChunkedArray:
    starts = range(0, len(values), FILES_PER_CHUNK)
    return pa.chunked_array([values[start : start + FILES_PER_CHUNK] for start in starts], pa.string())
