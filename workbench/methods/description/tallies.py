"""Counting rows by their labels, where each row is one case or carries its own count."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.controls import Role
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.column import MOST_LEVELS, Column
from workbench.data.table import Table

MOST_COUNTED = 10**9
MOST_TALLIED_ROWS = 10_000
_COUNT_NAME = re.compile(r"(?i)n|counts?|freq(uency)?|number|observed|cases|total|频数|人数|数量|次数")


def cross_tabulated(columns: Sequence[Column], weights: Floats | None = None) -> Ints:
    """The cases with each combination of the columns' labels. A row with a gap counts for nothing."""
    shape = [len(column.labels) + 1 for column in columns]  # the first place is for gaps
    cells = columns[0].codes + 1
    for column, size in zip(columns[1:], shape[1:], strict=True):
        cells *= size
        cells += column.codes + 1
    found = np.bincount(cells, None if weights is None else np.nan_to_num(weights), np.prod(shape)).reshape(shape)
    return found[(slice(1, None),) * len(shape)].astype(np.int64)


def named(column: Column, label: str) -> str:
    """In a sentence, a bare number would not say what it is."""
    return f"{column.name} {label}" if column.is_numeric else label


def label_column(table: Table, name: str, setting: str, counts: str | None) -> Column:
    """In a table of counts each label may occur only once, as if it were an id."""
    column = table.column(name, setting)
    if not (column.suits(Role.LABEL) or (counts and column.variety <= MOST_LEVELS)):
        message = msg("“{name}” has too many different values to count. Choose a category, or bin it first.", name=name)
        raise InputError(message, setting)
    return column


def likely_labels(table: Table, taken: Sequence[str | None], counts: str | None) -> list[Column]:
    """Those with the fewest labels first, and text before numbers."""
    columns = [
        column
        for column in table
        if column.name not in (*taken, counts) and column.variety > 1
        if column.looks_like_labels or (counts and column.variety <= MOST_LEVELS)
    ]
    return sorted(columns, key=lambda column: (column.variety, column.is_numeric))


def likely_counts(table: Table) -> Column | None:
    """A column named like counts, in a small table in which no other row has the same labels."""
    alike = [column for column in table if _COUNT_NAME.fullmatch(column.name) and column.is_numeric]
    if len(alike) != 1 or len(table) > MOST_TALLIED_ROWS or not _are_counts(alike[0].numbers):
        return None
    others = [column for column in table if column is not alike[0]]
    if not others or any(one.is_numeric and (one.numbers % 1 > 0).any() for one in others):
        return None
    if len(others) > 1 and not all(one.suits(Role.LABEL) for one in others):
        return None
    return alike[0] if len(np.unique(np.column_stack([one.codes for one in others]), axis=0)) == len(table) else None


def _are_counts(numbers: Floats) -> bool:
    return not ((numbers < 0) | (numbers > np.floor(numbers))).any()


def weights_of(counts: Column, labels: Sequence[Column]) -> Floats:
    if not counts.is_numeric or not _are_counts(counts.numbers) or counts in labels:
        message = msg(
            "“{name}” cannot be the counts. Choose another column, of whole numbers from 0 up.", name=counts.name
        )
        raise InputError(message, "counts")
    if np.nansum(counts.numbers) > MOST_COUNTED:
        message = msg(
            "“{name}” adds up to over {limit} cases. Choose a column of counts.", name=counts.name, limit=MOST_COUNTED
        )
        raise InputError(message, "counts")
    return counts.numbers
