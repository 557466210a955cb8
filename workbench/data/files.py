"""Opening a data file, a folder of files, or a pasted table."""

import gzip
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.file_names import notes_on_listed_files
from workbench.data.readers.formats import format_of
from workbench.data.readers.frame import to_frame
from workbench.data.readers.options import ReadOptions
from workbench.data.readers.task import Task
from workbench.data.readers.text import TextFile
from workbench.data.source import Pasted, Reading
from workbench.data.table import Table

PREVIEW_ROWS = 200
RAW_LINES, RAW_WIDTH = 30, 500
Location = str | PathLike[str] | Pasted
Options = Mapping[str, Any] | None


def open_table(
    source: Location, options: Options = None, report: Callable[[float], None] = lambda _: None, habits: Options = None
) -> Table:
    """`options` are those of `ReadOptions`. `report` hears the share that is done, possibly on another thread.
    `habits` are the options used for a file like this one, and settle what this one leaves in doubt."""
    return _read(_task(source, options, report=report, habits=habits or {}), options)


def preview_table(source: Location, options: Options = None) -> Table:
    """The first rows, and the guesses that they lead to."""
    return _read(_task(source, options, most_rows=PREVIEW_ROWS), options)


def raw_lines(source: Location, options: Options = None) -> list[str]:
    """The first lines as they are written, or none if the source is not readable text."""
    try:
        task = _task(source, {"encoding": (options or {}).get("encoding", "auto")}, most_rows=RAW_LINES)
        with _explaining(task):
            lines = () if format_of(task.source).signatures else TextFile(task).lines(errors="replace")
            return [line.rstrip("\r\n")[:RAW_WIDTH] for line in islice(lines, RAW_LINES)]
    except InputError:
        return []


def _task(source: Location, options: Options, **how: Any) -> Task:
    given = ReadOptions.parse({name: value for name, value in (options or {}).items() if value is not None})
    return Task(source if isinstance(source, Pasted) else Path(source).expanduser(), given, **how)


def _read(task: Task, given: Options) -> Table:
    with _explaining(task):
        frame = to_frame(task, format_of(task.source, task.options.files).load()(task))
    task.report(1)
    reading = Reading(task.source, dict(given or {}), task.used, task.sheets, task.markers, task.questions)
    table = Table(frame, task.name, task.notes, reading).as_declared()
    table.notes += (hints := notes_on_listed_files(table))
    if len(table.columns) <= 2:  # there is nothing else to learn from
        task.questions += hints
    return table


@contextmanager
def _explaining(task: Task) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(msg("There is no file “{path}”. Check its name and folder.", path=task.path)) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise task.damaged(error) from None
    except OSError as error:
        if error.errno is None:  # a library's complaint, not the system's
            raise task.damaged(error) from None
        raise InputError(
            msg(
                "“{name}” cannot be read: {reason}. Close any program that has it open, and check its permissions.",
                name=task.name,
                reason=error.strerror,
            )
        ) from None
    except UnicodeError:
        raise InputError(
            msg(
                "“{name}” is not all {encoding}: it mixes encodings or is cut short. "
                "Choose another encoding (--encoding), or save it again as UTF-8.",
                name=task.name,
                encoding=task.used.get("encoding", "utf-8"),
            ),
            "encoding",
        ) from None
