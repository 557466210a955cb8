"""The columns of a wide table that hold plain numbers with no gaps.

A pandas Series takes longer to make and to inspect than such a column takes to fit, so these have none until asked.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.caching import cached_property
from workbench.data.column import FEWEST_IDS, LARGEST_NUMBER, Column, Kind

FEWEST_COLUMNS, MOST_CELLS = 100, 5_000_000


class PlainColumn(Column):
    varies, has_numbers, is_numeric, is_time, is_media, n_missing, n_infinite = True, True, True, False, False, 0, 0

    def __init__(self, name: str, frame: pd.DataFrame, place: int, numbers: Floats) -> None:
        self.name, self.is_first, self.declared, self._frame, self._place = name, place == 0, None, frame, place
        self.numbers, self._media = numbers, None
        if len(numbers) < 2 or numbers.item(0) == numbers.item(-1):
            self.varies = bool((numbers != numbers[:1]).any())
        if len(numbers) and numbers.item(0) % 1:  # rows are numbered by whole numbers
            self.kind = Kind.NUMBER

    @cached_property
    def series(self) -> pd.Series:
        return self._frame.iloc[:, self._place]

    @cached_property
    def kind(self) -> Kind:
        return Kind.ID if len(self.numbers) >= FEWEST_IDS and self._numbers_the_rows() else Kind.NUMBER


def plain_columns(frame: pd.DataFrame, names: Sequence[str]) -> dict[str, Column]:
    """All are checked in one pass, which may copy them, so a tall or narrow table gives none."""
    if len(names) < FEWEST_COLUMNS or frame.size > MOST_CELLS:
        return {}
    places = [place for place, dtype in enumerate(frame.dtypes) if isinstance(dtype, np.dtype) and dtype.kind in "iuf"]
    numbers = np.ascontiguousarray(frame.iloc[:, places].to_numpy(float).T)
    are_plain = np.einsum("ij,ij->i", numbers, numbers) < LARGEST_NUMBER**2
    return {
        names[place]: PlainColumn(names[place], frame, place, own)
        for place, own, is_plain in zip(places, numbers, are_plain.tolist(), strict=True)
        if is_plain
    }
