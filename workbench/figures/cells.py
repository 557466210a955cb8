"""How the cells of a table are written."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.numbers import format_number, format_p

ROWS_JUDGED, ROWS_SAMPLED, MOST_DECIMALS, MOST_DIGITS = 1000, 10_000, 6, 8
TINY = 0.001
"""Of 1, or of a column's largest if that is less. A tiny value is written its own way, and lengthens no other."""


def cell_text(value: Any, format_float: Callable[[float], str]) -> str:
    if pd.isna(value) is True:
        return "–"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return format_float(value) if isinstance(value, float) else str(value)


def format_for(column: pd.Series) -> Callable[[float], str]:
    """The same decimals all the way down, unless the sizes differ too much for that."""
    if column.name == "p" or str(column.name).endswith("_p"):
        return format_p
    sizes = np.abs(column.to_numpy()[:: len(column) // ROWS_SAMPLED + 1]) if column.dtype.kind == "f" else np.empty(0)
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if not len(sizes):
        return _fixed(3)
    # Among many values a few are always near zero, and they must not lengthen all the rest.
    smallest, largest = np.quantile(sizes[:ROWS_JUDGED], 0.05, method="lower"), sizes.max()
    whole_digits = max(int(np.log10(largest)) + 1, 1)
    tiny = TINY * min(largest, 1)
    finest = sizes[sizes >= max(smallest, tiny)].min()
    decimals = max(3 if whole_digits <= 3 else 2 if whole_digits <= 5 else 0, 1 - int(np.floor(np.log10(finest))))
    if is_whole := largest > 1 and not (sizes % 1).any():
        decimals = 0
    is_uneven = whole_digits > 3 and smallest < 1  # as a squared error is beside a share
    if is_uneven or decimals > MOST_DECIMALS or whole_digits + decimals > (MOST_DIGITS if decimals else 12):
        return format_number
    fixed = _fixed(decimals, "," if whole_digits > 5 else "", tiny)
    return (lambda value: fixed(value) if value.is_integer() else format_number(value)) if is_whole else fixed


def _fixed(decimals: int, separator: str = "", tiny: float = 0) -> Callable[[float], str]:
    """Only zero is written as zero."""

    def written(value: float) -> str:
        if value and (abs(value) < tiny or not 0.5 < abs(value) * 10**decimals < np.inf):
            return format_number(value, 2)
        return f"{value + 0.0:{separator}.{decimals}f}"

    return written
