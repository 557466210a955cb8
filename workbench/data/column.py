"""One column: its kind, and its values as numbers or as labels."""

import os
import re
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.controls import Role
from workbench.data.source import PICTURES, SOUNDS

MOST_LEVELS = 1000
FEW_VALUES, FEWEST_IDS = 10, 8
OUTLINE_ROWS, OUTLINE_BARS = 5000, 16
LARGEST_NUMBER = 1e150  # beyond this a square overflows
HAN = "\u3400-\u9fff"
PROSE_ROWS, PROSE_WORDS = 200, 3
PATH_ROWS = 20
_WORD = re.compile(rf"[{HAN}]{{1,2}}|(?<!\S)[^\W\d_]+")
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|index|key|no|number|row|rownames|unnamed)($|[\W_]))|[a-z]I[dD]$|编号|序号|学号"
)
_QUANTITY_NAME = re.compile(
    r"[xt]|(?i:(dose|age|time|hour|day|week|month|quarter|year|period)s?)|剂量|年龄|时间|天数?|月份?"
)


class Kind(Enum):
    NUMBER = "number"
    CATEGORY = "category"
    ORDERED = "ordered"
    TEXT = "text"
    DATE = "date"
    ID = "id"
    IMAGE = "image"
    """Each cell is the absolute path of a file, as for `AUDIO`."""
    AUDIO = "audio"


MEDIA = {Kind.IMAGE: PICTURES, Kind.AUDIO: SOUNDS}


class Column:
    """Everything is worked out on first use and then kept."""

    def __init__(self, name: str, series: pd.Series, is_first: bool = False, declared: Kind | None = None) -> None:
        self.name, self.is_first, self.declared = name, is_first, declared
        self.series = _conventional(series)

    @property
    def n_rows(self) -> int:
        return len(self.series)

    @cached_property
    def is_numeric(self) -> bool:
        return self.series.dtype.kind in "iuf" or bool(types.is_any_real_numeric_dtype(self.series))

    @cached_property
    def is_time(self) -> bool:
        return self.series.dtype.kind in "mM"

    @property
    def has_numbers(self) -> bool:
        return self.is_numeric or self.is_time

    @cached_property
    def numbers(self) -> Floats:
        """NaN where missing or infinite. Dates count days since 1970; text is read as numbers where it can be."""
        series = self.series
        if self.is_time:
            origin = pd.Timestamp("1970-01-01", tz=series.dt.tz) if series.dtype.kind == "M" else np.timedelta64(0, "s")
            series = (series - origin) / np.timedelta64(1, "D")
        elif not self.is_numeric:
            series = pd.to_numeric(series.astype(str), errors="coerce")
        is_plain = series.dtype == np.float64
        values = np.asarray(series.values) if is_plain else series.to_numpy(dtype=np.float64, na_value=np.nan)
        if np.einsum("i,i", values, values) < LARGEST_NUMBER**2:  # one quick pass clears most columns
            return values
        unusable = np.abs(values) > LARGEST_NUMBER
        return np.where(unusable, np.nan, values) if unusable.any() else values

    @property
    def codes(self) -> Ints:
        """Each row's place in `levels`, or -1 where missing."""
        return self._factors[0]

    @property
    def levels(self) -> list[Any]:
        """The distinct values, sorted unless the column has its own order."""
        return self._factors[1]

    @cached_property
    def labels(self) -> list[str]:
        return [str(level) for level in self.levels]

    @cached_property
    def n_missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.numbers) if self.has_numbers else self._hashable.isna()))

    @cached_property
    def n_infinite(self) -> int:
        return self.n_missing - int(self.series.isna().sum()) if self.is_numeric and self.n_missing else 0

    @cached_property
    def variety(self) -> int:
        """The number of distinct values, counted no further than just past `MOST_LEVELS`."""
        for rows in slice(2 * MOST_LEVELS), slice(None):
            if self.has_numbers:
                count = np.count_nonzero(~np.isnan(pd.unique(self.numbers[rows])))
            else:
                count = self._hashable.iloc[rows].nunique()
            if count > MOST_LEVELS or self.n_rows <= 2 * MOST_LEVELS:
                break
        return min(int(count), MOST_LEVELS + 1)

    @property
    def varies(self) -> bool:
        """Two rows usually settle it, which matters when there are thousands of columns."""
        numbers = self.numbers if self.has_numbers else np.empty(0)
        return (len(numbers) > 1 and abs(numbers[0] - numbers[-1]) > 0) or self.variety > 1

    @cached_property
    def kind(self) -> Kind:
        if self.declared in (Kind.ID, Kind.TEXT) or (self.declared is Kind.NUMBER and self.is_numeric):
            return self.declared
        if self.declared is Kind.CATEGORY and self.variety <= MOST_LEVELS:
            return self.declared
        if self._media:
            return self._media
        present = self.n_rows - self.n_missing
        if isinstance(self.series.dtype, pd.CategoricalDtype) and self.variety <= MOST_LEVELS:
            return Kind.ORDERED if self.series.dtype.ordered else Kind.CATEGORY
        if self.is_time:
            return Kind.DATE
        if self.is_numeric:
            return Kind.ID if present >= FEWEST_IDS and self._numbers_the_rows() else Kind.NUMBER
        if self.variety == present >= FEWEST_IDS:
            return Kind.ID
        return Kind.TEXT if self.variety > min(max(20, present / 2), MOST_LEVELS) else Kind.CATEGORY

    @property
    def is_media(self) -> bool:
        return self._media is not None

    @property
    def is_category(self) -> bool:
        return self.kind in (Kind.CATEGORY, Kind.ORDERED)

    @property
    def is_ordered(self) -> bool:
        return self.kind is Kind.ORDERED or self.series.dtype.kind == "b"

    @cached_property
    def looks_like_labels(self) -> bool:
        """A category, or a few whole numbers that repeat."""
        if self.kind is not Kind.NUMBER:
            return self.is_category
        repeats = self.variety <= min(FEW_VALUES, self.n_rows / 3)
        return self.variety == 2 or (repeats and all(isinstance(level, int) for level in self.levels))

    @property
    def texts(self) -> pd.Series:
        return self._hashable.astype(str)

    @cached_property
    def is_prose(self) -> bool:
        """Declared as text, or with several words to a cell."""
        if self.has_numbers or self.declared is not None or self.is_media:
            return self.declared is Kind.TEXT
        sample = self.series.iloc[:: self.n_rows // PROSE_ROWS + 1].dropna()
        return sum(len(_WORD.findall(str(cell)[:200])) for cell in sample) >= PROSE_WORDS * max(len(sample), 1)

    @cached_property
    def outline(self) -> Floats:
        """The heights of a small histogram, or of the first levels' bars, from a sample of the rows."""
        if not (self.is_category or self.has_numbers):  # sampling millions of texts would stall the window
            return np.empty(0)
        sample = Column(self.name, self.series.iloc[:: self.n_rows // OUTLINE_ROWS + 1])
        if self.is_category:
            return np.bincount(sample.codes[sample.codes >= 0])[:OUTLINE_BARS]
        values = sample.numbers[~np.isnan(sample.numbers)]
        if not len(values):
            return values
        places = (values - values.min()) / (np.ptp(values) or 1) * OUTLINE_BARS
        return np.bincount(np.minimum(places, OUTLINE_BARS - 1).astype(int))

    def suits(self, role: Role) -> bool:
        if role is Role.MEDIA or self.is_media:
            return role is Role.MEDIA and self.is_media
        if role is Role.LABEL:
            return self.is_category or (self.variety <= 100 and self.kind is not Kind.ID)
        if role is Role.TEXT:
            return self.kind in (Kind.TEXT, Kind.ID, Kind.CATEGORY) and not self.has_numbers
        if role is Role.ORDINAL:
            return self.has_numbers or self.is_ordered
        return role is Role.ANY or self.has_numbers or (role is Role.VARIABLE and self.is_category)

    @cached_property
    def _media(self) -> Kind | None:
        """Told from the cells, since pandas drops a frame's `attrs` at many turns."""
        if self.series.dtype.kind != "O" or self.declared not in (None, *MEDIA):
            return None
        if self.declared:
            return self.declared
        cells = [str(cell) for cell in self.series.array[: PATH_ROWS * 10].dropna()[:PATH_ROWS]]
        if not all(map(os.path.isabs, cells)):
            return None
        endings = [Path(cell).suffix.lower() for cell in cells]
        return next((kind for kind in MEDIA if 2 * sum(map(MEDIA[kind].__contains__, endings)) > len(cells)), None)

    @cached_property
    def _hashable(self) -> pd.Series:
        # Object columns may mix types, or hold lists, which cannot be sorted or counted as they are.
        mixed = self.series.dtype == object and types.infer_dtype(self.series) != "boolean"
        return self.series.map(str, na_action="ignore").astype(str) if mixed else self.series

    @cached_property
    def _factors(self) -> tuple[Ints, list[Any]]:
        values = self._hashable.mask(np.isnan(self.numbers)) if self.n_infinite else self._hashable
        codes, distinct = pd.factorize(values, sort=True)
        # A gap turns a column of whole numbers into floats; its labels should stay "1", not "1.0".
        return codes, [int(x) if isinstance(x, float) and x.is_integer() else x for x in distinct.tolist()]

    def _numbers_the_rows(self) -> bool:
        values = self.numbers
        if self.is_first and values[0] in (0, 1) and (np.diff(values) == 1).all():
            return not _QUANTITY_NAME.fullmatch(self.name)
        return bool(_ID_NAME.search(self.name) and (values % 1 == 0).all() and self.series.is_unique)


def _conventional(series: pd.Series) -> pd.Series:
    """Numbers and dates that are held as Python objects, or in Arrow's rarer types, as pandas usually holds them."""
    if isinstance(series.dtype, pd.ArrowDtype) and not (types.is_string_dtype(series) or series.dtype.kind in "iufb"):
        series = series.astype(object)
    if series.dtype != object:
        return series
    match types.infer_dtype(series):
        case "floating" | "integer" | "mixed-integer-float" | "decimal":
            return series.where(series.notna(), np.nan).astype(float)
        case "date" | "datetime":
            return pd.to_datetime(series, utc=True, errors="coerce")
    return series.infer_objects()
