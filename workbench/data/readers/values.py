"""Cells that come as Python values, from a spreadsheet or from JSON."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa

from workbench.data.readers.arrays import batches, texts, trimmed
from workbench.data.readers.decimal_mark import settle_decimal
from workbench.data.readers.task import Task


def as_text(value: Any, decimal: str = ".") -> str:
    """
    >>> as_text(2.0), as_text(2.5, ","), as_text(None)
    ('2', '2,5', '')
    """
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    return "" if value is None else str(value)


def from_values(task: Task, columns: Sequence[Sequence[Any]]) -> list[pa.ChunkedArray]:
    """Columns of true numbers stay as they are. The rest become text, to be read like any other."""
    numbers = [_numbers(column) for column in columns]
    mixed = [column for column, found in zip(columns, numbers, strict=True) if found is None]
    written = (trimmed(texts(cell for cell in column if isinstance(cell, str))) for column in mixed)
    decimal = settle_decimal(task, written)
    return [_text(column, decimal) if found is None else found for column, found in zip(columns, numbers, strict=True)]


def _numbers(column: Sequence[Any]) -> pa.ChunkedArray | None:
    if all(set(map(type, batch)) <= {int, float, type(None)} for batch in batches(column, 1)):
        with suppress(pa.ArrowInvalid, OverflowError):
            numbers = pa.chunked_array([pa.array(batch, pa.float64()) for batch in batches(column, 1)], pa.float64())
            with suppress(pa.ArrowInvalid):
                numbers = numbers.cast(pa.int64())
            return numbers
    return None


def _text(column: Sequence[Any], decimal: str) -> pa.ChunkedArray:
    return pa.chunked_array([[as_text(cell, decimal) for cell in batch] for batch in batches(column, 1)], pa.string())
