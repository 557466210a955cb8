"""Reading CSV and its relatives."""

import csv
import io
from collections.abc import Callable
from contextvars import copy_context
from functools import partial, reduce
from pathlib import Path
from typing import Any

import chardet
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.data import cells
from workbench.data.layout import Layout, find_layout

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
SAMPLE_CHARACTERS = 1 << 16
BLOCK_BYTES = 1 << 22


def read_delimited(path: Path, report: Callable[[float], None]) -> tuple[pd.DataFrame, list[Message]]:
    encoding = _encoding(path)
    layout = _layout(path, encoding)
    style, style_notes = cells.number_format((cell for row in layout.sample for cell in row), layout.delimiter)
    read = partial(_read, path, encoding, layout, report)
    try:
        columns = read(_plain_types(layout) if style is cells.POINT else {})
    except pa.ArrowInvalid:  # a later cell is not the plain number that the first rows promised
        columns = _as_text(read, path)
    columns = _without_empty_rows([pc.utf8_trim_whitespace(c) if _is_text(c) else c for c in columns])
    kept = [
        (heading, c) for heading, c in zip(layout.headings, columns, strict=True) if heading or _filled(c).true_count
    ]
    names, notes = _distinct_names([heading for heading, _ in kept])
    typed = {}
    for name, (_, column) in zip(names, kept, strict=True):
        checkpoint()
        typed[name], remarks = cells.interpret(name, column, style) if _is_text(column) else (column, [])
        notes += remarks
    return pa.table(typed).to_pandas(), layout.notes + style_notes + notes


def _encoding(path: Path) -> str:
    # Plain ASCII says nothing about the encoding, so the detector is shown the first part that is not.
    with path.open("rb") as file:
        blocks = iter(partial(file.read, SAMPLE_CHARACTERS), b"")
        evidence = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        evidence += file.read(SAMPLE_CHARACTERS)
    encoding = chardet.detect(evidence, include_encodings=ENCODINGS, max_bytes=SAMPLE_CHARACTERS + 1000)["encoding"]
    if encoding is None:
        raise InputError(msg("“{name}” is not a text table. Save it as CSV and open that.", name=path.name))
    return encoding


def _layout(path: Path, encoding: str) -> Layout:
    with path.open(encoding=encoding, newline="") as file:
        lines = file.readlines(SAMPLE_CHARACTERS)
        lines += [line for _, line in zip(range(10), file, strict=False)]  # wide files need a few rows too
    try:
        layout = find_layout(lines or [""])
    except csv.Error:
        raise _unparsable(path) from None
    if not layout.headings:
        raise InputError(msg("“{name}” is empty. Choose a file that holds a table.", name=path.name))
    return layout


def _plain_types(layout: Layout) -> dict[int, pa.DataType]:
    """Columns that start with plain numbers are converted while parsing, which is several times faster."""
    types = {}
    for index, column in enumerate(zip(*layout.sample, strict=True)):
        filled = [cell for cell in column if not cells.is_missing(cell)]
        if filled and all(map(cells.is_plain_number, filled)):
            types[index] = pa.int64() if all(cell.lstrip("-").isdecimal() for cell in filled) else pa.float64()
    return types


def _as_text(read: Callable[..., list[pa.ChunkedArray]], path: Path) -> list[pa.ChunkedArray]:
    try:
        return read({})
    except pa.ArrowInvalid as error:
        raise UnicodeError() if "UTF8" in str(error) else _unparsable(path) from None


def _read(
    path: Path, encoding: str, layout: Layout, report: Callable[[float], None], types: dict[int, pa.DataType]
) -> list[pa.ChunkedArray]:
    ragged = []

    def judge(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.strip(layout.delimiter + " \t\x1a"):
            ragged.append(row)
        return "error" if ragged else "skip"

    keys = [str(index) for index in range(len(layout.headings))]
    try:
        with _WatchedFile(path, report) as file:
            table = pyarrow.csv.read_csv(
                file,
                pyarrow.csv.ReadOptions(
                    column_names=keys, skip_rows=layout.skipped_lines, encoding=encoding, block_size=BLOCK_BYTES
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=layout.delimiter,
                    quote_char='"' if layout.quoted else False,
                    newlines_in_values=True,
                    invalid_row_handler=judge,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types={key: types.get(int(key), pa.string()) for key in keys},
                    null_values=cells.MISSING_NUMBER,
                ),
            )
    except pa.ArrowInvalid:
        if ragged:
            raise _ragged(path, encoding, layout, ragged[0]) from None
        if layout.sample:
            raise
        table = pa.table({})
    if not table.num_rows:
        raise InputError(msg("“{name}” has a header but no rows. Choose a file that holds data.", name=path.name))
    return table.columns


class _WatchedFile(io.FileIO):
    """Gives progress and Cancel a way into a read that is otherwise one long call."""

    def __init__(self, path: Path, report: Callable[[float], None]) -> None:
        super().__init__(path)
        self._size, self._report, self._context = path.stat().st_size, report, copy_context()

    def read(self, size: Any = -1, /) -> bytes:
        self._context.copy().run(checkpoint)  # Arrow reads on a thread of its own
        self._report(self.tell() / self._size)
        return super().read(size)


def _ragged(path: Path, encoding: str, layout: Layout, row: pyarrow.csv.InvalidRow) -> InputError:
    start = row.text.splitlines()[0]
    with path.open(encoding=encoding) as file:
        lines = (number for number, line in enumerate(file, 1) if line.rstrip("\n") == start)
        line = next((number for number in lines if number > layout.skipped_lines), 0)
    return InputError(
        msg(
            "Line {line} of “{name}” does not have {expected} cells like the first row, but {found}: “{text}”. "
            "Correct or remove that line.",
            line=line,
            name=path.name,
            expected=row.expected_columns,
            found=row.actual_columns,
            text=start[:80],
        )
    )


def _unparsable(path: Path) -> InputError:
    return InputError(
        msg("“{name}” cannot be split into cells. Look for a quote that is never closed.", name=path.name)
    )


def _is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type))


def _filled(column: pa.ChunkedArray) -> pa.BooleanArray:
    return (pc.not_equal(column, "") if _is_text(column) else column.is_valid()).combine_chunks()


def _without_empty_rows(columns: list[pa.ChunkedArray]) -> list[pa.ChunkedArray]:
    filled = reduce(pc.or_, map(_filled, columns))
    return [column.filter(filled) for column in columns] if filled.false_count and len(columns) > 1 else columns


def _distinct_names(headings: list[str]) -> tuple[list[str], list[Message]]:
    headings = [" ".join(heading.split()) for heading in headings]
    names: dict[str, None] = {}
    renames, reserved = [], set(headings)
    for position, heading in enumerate(headings, 1):
        name = stem = heading or f"column {position}"
        copy = 1
        while name in names or (name != heading and name in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
        if heading and name != heading:
            renames.append(f"{heading} → {name}")
    return list(names), [msg("Repeated column names were changed: {renames}.", renames=renames)] if renames else []
