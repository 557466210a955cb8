"""Columns as a matrix of raw features: numbers as they are, categories as codes, gaps as NaN."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from workbench.algorithms.blockwise import filled
from workbench.core.arrays import Floats, Ints
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import LONGEST_LIST, Message, counted, msg
from workbench.data.column import LARGEST_NUMBER, Column
from workbench.data.table import Table

COPIES = 4
"""Of the matrix, while a model is fitted: all rows, the training rows, those prepared, and the model's own."""
_SAME = {"False": "0", "True": "1", "0": "False", "1": "True"}


class Feature(NamedTuple):
    name: str
    levels: tuple[str, ...] = ()
    """Empty for a number."""
    is_date: bool = False

    @property
    def is_discrete(self) -> bool:
        """Whether many rows share each of a few whole values."""
        return bool(self.levels)

    def values(self, column: Column) -> Floats:
        if self.is_date and not column.has_numbers:
            column = Column(self.name, pd.to_datetime(column.series, format="ISO8601", utc=True, errors="coerce"))
        if not self.levels:
            is_truth = not column.has_numbers and column.series.dtype.kind == "b"
            return column.series.to_numpy(float, na_value=np.nan) if is_truth else column.numbers
        codes = {label: code for code, label in enumerate(self.levels)}
        codes = {_SAME[label]: code for label, code in codes.items() if label in _SAME} | codes
        return np.array([*(codes.get(label, np.nan) for label in column.labels), np.nan])[column.codes]


class Part(Feature):
    """One of the many features that a column of texts, pictures or sounds gives."""

    column: str
    shares_unit = True
    """If so it is never scaled: stretching the parts that seldom vary would drown the rest."""

    @classmethod
    def of(cls, column: str, name: str) -> Self:
        feature = cls(f"{column}[{name}]")
        feature.column = column
        return feature


class Pixel(Part):
    pass


class Band(Part):
    shares_unit = False


class Word(Part):
    """The weight of one word in a column of text."""

    word: str
    is_count: bool

    @classmethod
    def of(cls, column: str, name: str, is_count: bool = False) -> Self:
        feature = super().of(column, name)
        feature.word, feature.is_count = name, is_count
        return feature

    @property
    def is_discrete(self) -> bool:
        return self.is_count


def short_name(feature: Feature) -> str:
    return feature.word if isinstance(feature, Word) else feature.name


def word_columns(features: Sequence[Feature]) -> dict[str, list[int]]:
    """For each column of text, the places of its words."""
    found: dict[str, list[int]] = {}
    for place, feature in enumerate(features):
        if isinstance(feature, Word):
            found.setdefault(feature.column, []).append(place)
    return found


def require_columns(table: Table, names: Iterable[str]) -> None:
    if absent := [name for name in names if name not in table.columns]:
        raise InputError(msg("The new data lacks columns that the model uses: {names}. Add them.", names=absent))


def matrix(table: Table, features: Sequence[Feature], rows: Ints | None = None) -> Floats:
    require_columns(table, (feature.name for feature in features))
    n_rows = len(table) if rows is None else len(rows)
    require_memory(3 * 8 * n_rows * len(features), msg("Choose fewer features."))
    columns = [feature.values(table.columns[feature.name]) for feature in features]

    def some_rows(part: slice) -> Floats:
        chosen = part if rows is None or n_rows == len(table) else rows[part]
        return np.array([column[chosen] for column in columns]).T if columns else np.empty(0)

    return filled(some_rows, (n_rows, len(features)))


def ready_matrix(frame: pd.DataFrame, features: Sequence[Feature]) -> Floats | None:
    """The frame's own numbers, often without a copy, if they are the features as they stand and have no gaps."""
    names = [f.name for f in features if not (f.levels or f.is_date or isinstance(f, Part))]
    if len(names) < len(features) or not frame.columns.is_unique or not set(names) <= set(frame.columns):
        return None
    chosen = frame if names == list(frame.columns) else frame[names]
    if any(dtype != np.float64 for dtype in chosen.dtypes):
        return None
    X = chosen.to_numpy()
    return X if np.einsum("ij,ij", X, X) < LARGEST_NUMBER**2 else None


def unknown_values(table: Table, features: Sequence[Feature], is_unknown: Floats) -> list[Message]:
    """Notes on the new rows that a model had to treat as gaps; `is_unknown` is (rows, features)."""
    if not is_unknown.any():
        return []
    strange, missing = dict[str, int](), dict[str, int]()
    for feature, count in zip(features, is_unknown.sum(axis=0).tolist(), strict=True):
        if not isinstance(feature, Part):
            missing[feature.name] = int(table.columns[feature.name].series.isna().sum())
            strange[feature.name] = count - missing[feature.name]
    return [*_strange_notes(_those_with_any(strange)), *_missing_notes(_those_with_any(missing))]


def _those_with_any(counts: dict[str, int]) -> dict[str, int]:
    return {name: n for name, n in counts.items() if n > 0}


def _strange_notes(counts: dict[str, int]) -> list[Message]:
    if len(counts) > LONGEST_LIST:
        return [msg("These have unknown values, which were treated as missing: {names}.", names=list(counts))]
    return [
        counted(
            "“{name}” has an unknown value in {n} row. It was treated as missing.",
            "“{name}” has unknown values in {n} rows. They were treated as missing.",
            n,
            name=name,
        )
        for name, n in counts.items()
    ]


def _missing_notes(counts: dict[str, int]) -> list[Message]:
    if len(counts) > LONGEST_LIST:
        return [msg("These are missing in some rows: {names}.", names=list(counts))]
    return [
        counted("“{name}” is missing in {n} row.", "“{name}” is missing in {n} rows.", n, name=name)
        for name, n in counts.items()
    ]
