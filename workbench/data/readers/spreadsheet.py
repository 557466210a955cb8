"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from workbench.core.errors import InputError, require_memory, suggestion
from workbench.core.messages import msg
from workbench.data.readers import limits
from workbench.data.readers.arrays import batches
from workbench.data.readers.body import body_rows
from workbench.data.readers.header import Row, find_header
from workbench.data.readers.task import Columns, Task
from workbench.data.readers.values import as_text, from_values

BYTES_PER_CELL = 32


class _Cells(list[str]):
    """A row as text, for the logic that it shares with text files, with the values that it came from."""

    def __init__(self, values: list[Any]) -> None:
        self.values = [value.value if isinstance(value, CellError) else value for value in values]
        super().__init__(map(as_text, self.values))


def read(task: Task) -> Columns:
    path = task.path
    try:
        with path.open("rb") as file:
            if file.read(2) == b"PK":
                _check_archive(task, path)
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as book:
                sheet = _choose_sheet(task, book)
    except PasswordError:
        raise InputError(msg("“{name}” is locked with a password. Save a copy without one.", name=task.name)) from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise task.damaged(error) from None
    header = find_header(task, list(islice(_rows(task, sheet), 200 + (task.options.header_row or 0))))
    columns: list[list[Any]] = [[] for _ in header.headings]
    body: Any = body_rows(task, header, _rows(task, sheet))
    for batch in batches(body, len(columns)):
        for column, values in zip(columns, zip(*(row.values for row in batch), strict=True), strict=True):
            column += [None if value == "" else value for value in values]
    return Columns(header.headings, from_values(task, columns))


def _rows(task: Task, sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.end:
        rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
        for line, values in enumerate(rows, 1):
            task.advance(line / (sheet.end[0] + 1))
            yield Row(line, line, _Cells(values))


def _check_archive(task: Task, path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.check_expansion(task.name, path.stat().st_size, unpacked)
        limits.require_room(unpacked)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as part:
                    _check_extent(part.read(4096))


def _check_extent(opening: bytes) -> None:
    """A sheet is held as a full grid, so one cell in a far corner can take all the memory."""
    if corner := re.search(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"', opening):
        width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(corner[1][::-1]))
        remedy = msg("Delete the unused rows and columns up to cell {cell}.", cell=(corner[1] + corner[2]).decode())
        require_memory(BYTES_PER_CELL * width * int(corner[2]), remedy)


def _choose_sheet(task: Task, book: CalamineWorkbook) -> CalamineSheet:
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = task.sheets = [sheet.name for sheet in worksheets]
    if (given := task.options.sheet) is not None:
        known = {str(number): name for number, name in enumerate(names, 1)} | {name: name for name in names}
        if given not in known:
            remedy = suggestion(given, names)
            raise InputError(msg("There is no sheet “{name}”. {remedy}", name=given, remedy=remedy), "sheet")
        chosen = book.get_sheet_by_name(known[given], load_merged_cells=False)
    else:
        chosen = _first_table(
            task, book, [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
        )
        if others := [name for name in names if name != chosen.name]:
            task.notes.append(msg("Sheet “{name}” was read. The others are: {names}.", name=chosen.name, names=others))
    task.used["sheet"] = chosen.name
    return chosen


def _first_table(task: Task, book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """A cover sheet of notes has one row or one column."""
    small = []
    for sheet in (book.get_sheet_by_name(name, load_merged_cells=False) for name in names):
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        small.append(sheet)
    if not small:
        raise InputError(msg("“{name}” is empty. Choose a file that holds a table.", name=task.name))
    return max(small, key=lambda sheet: sheet.height)
