"""Rows that are not observations: empty ones, units under the header, and totals at the foot."""

import math
import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.cancel import checkpoint
from workbench.core.messages import msg
from workbench.data.readers.arrays import is_text, n_true
from workbench.data.readers.missing import is_missing
from workbench.data.readers.numbers import is_number, to_numbers
from workbench.data.readers.task import Task

_is_total = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计)\W*$", re.IGNORECASE).match
MOST_COLUMNS_EXAMINED = 50


def trim_margins(task: Task, columns: list[pa.ChunkedArray]) -> None:
    """In place, so that the table is never held twice."""
    if columns and not task.markers and all(column.null_count for column in columns):
        filled = columns[0].is_valid()
        for column in columns[1:]:
            checkpoint()
            filled = pc.or_(filled, column.is_valid())
        if n_true(filled) < len(filled):
            _change(columns, lambda column: column.filter(filled))
    if len(columns) < 2 or len(columns[0]) < 3:
        return
    if task.used.get("header_row") and (units := _units(columns[:MOST_COLUMNS_EXAMINED])):
        task.notes.append(msg("The row under the header holds no values, so it was skipped: {cells}.", cells=units))
        _change(columns, lambda column: column[1:])
    if label := _total(columns[:MOST_COLUMNS_EXAMINED]):
        task.notes.append(msg("The last row, “{label}”, adds up the others, so it was skipped.", label=label))
        _change(columns, lambda column: column[:-1])


def _change(columns: list[pa.ChunkedArray], change: Callable[[pa.ChunkedArray], pa.ChunkedArray]) -> None:
    for index, column in enumerate(columns):
        checkpoint()
        columns[index] = change(column)


def _units(columns: list[pa.ChunkedArray]) -> list[str]:
    """The first row, if it has no number, but words above the columns of numbers."""
    first = [column[0].as_py() for column in columns]
    if any(cell is not None and (not isinstance(cell, str) or is_number(cell)) for cell in first):
        return []
    above_numbers = [cell for cell, column in zip(first, columns, strict=True) if cell and _goes_on_in_numbers(column)]
    is_units = len(above_numbers) > 1 and not all(map(is_missing, above_numbers))
    return list(filter(None, first)) if is_units else []


def _goes_on_in_numbers(text: pa.ChunkedArray) -> bool:
    cells = [cell for cell in text[1:30].to_pylist() if cell and not is_missing(cell)]
    return bool(cells) and all(map(is_number, cells))


def _total(columns: list[pa.ChunkedArray]) -> str | None:
    """The last row's label, if it says that it is a total and some column bears that out."""
    label = next((cell for column in columns if (cell := column[-1].as_py()) is not None), None)
    if not (isinstance(label, str) and _is_total(label)):
        return None
    for column in columns:
        for values in (to_numbers(column, mark) for mark in ".,") if is_text(column) else [column]:
            total, added = values[-1].as_py(), pc.sum(values[:-1]).as_py()
            if total and added and math.isclose(total, added, rel_tol=1e-3):
                return label
    return None
