"""How the cells of a table are written."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.numbers import format_number, format_p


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
    sizes = np.abs(column.to_numpy()) if column.dtype.kind == "f" else np.empty(0)
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if sizes.max(initial=0) > 1 and sizes.max() < 1e5 and not (sizes % 1).any():
        return _fixed(0)
    if not len(sizes) or 0.01 <= sizes.min() <= sizes.max() < 1000:
        return _fixed(3)
    return _fixed(2) if 1 <= sizes.min() <= sizes.max() < 1e5 else format_number


def _fixed(decimals: int) -> Callable[[float], str]:
    return lambda value: f"{value + 0.0:.{decimals}f}" if np.isfinite(value) else format_number(value)
