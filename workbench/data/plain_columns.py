"""The columns of a wide table that hold plain numbers with no gaps.

A pandas Series takes longer to make and to inspect than such a column takes to fit, so these keep none. Thousands of
them would also make each garbage collection a stall.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.caching import cached_property
from workbench.data.column import FEWEST_IDS, LARGEST_NUMBER, Column, Kind

FEWEST_COLUMNS, MOST_CELLS = 100, 25_000_000


class PlainColumn(Column):
    varies, has_numbers, is_numeric, is_time, is_media, n_missing, n_infinite = True, True, True, False, False, 0, 0

    def __init__(self, name: str, frame: pd.DataFrame, place: int, numbers: Floats) -> None:
        self.name, self.is_first, self.declared, self._frame, self._place = name, place == 0, None, frame, place
        self.numbers, self._media = numbers, None
        if len(numbers) < 2 or numbers.item(0) == numbers.item(-1):
            self.varies = bool((numbers != numbers[:1]).any())
        if len(numbers) and numbers.item(0) % 1:  # rows are numbered by whole numbers
            self.kind = Kind.NUMBER

    @property
    def series(self) -> pd.Series:
        return self._frame.iloc[:, self._place]

    @property
    def n_rows(self) -> int:
        return len(self.numbers)

    @property
    def _hashable(self) -> pd.Series:
        return self.series

    @cached_property
    def kind(self) -> Kind:
        return Kind.ID if len(self.numbers) >= FEWEST_IDS and self._numbers_the_rows() else Kind.NUMBER


def is_wide(n_rows: int, n_columns: int) -> bool:
    """Whether it is worth holding the numbers in one block, which may take a copy of them."""
    return n_columns >= FEWEST_COLUMNS and n_rows * n_columns <= MOST_CELLS


def plain_columns(frame: pd.DataFrame, names: Sequence[str]) -> dict[str, Column]:
    """All are checked in one pass."""
    if not is_wide(*frame.shape):
        return {}
    places = [place for place, dtype in enumerate(frame.dtypes) if isinstance(dtype, np.dtype) and dtype.kind in "iuf"]
    numbers = np.ascontiguousarray(frame.iloc[:, places].to_numpy(float).T)
    are_plain = np.einsum("ij,ij->i", numbers, numbers) < LARGEST_NUMBER**2
    return {
        names[place]: PlainColumn(names[place], frame, place, own)
        for place, own, is_plain in zip(places, numbers, are_plain.tolist(), strict=True)
        if is_plain
    }
