"""Numeric columns that measure the same rows more than once."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from workbench.algorithms.statistics.moments import subtract
from workbench.core.arrays import Floats
from workbench.core.controls import ColumnChoice, Role
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_apart
from workbench.data.column import Column, Kind
from workbench.data.table import Table
from workbench.figures.figure import Key
from workbench.figures.palette import class_colours
from workbench.methods.hypothesis.groups import likely_values, numeric, rows_left_out
from workbench.methods.hypothesis.wording import detailed

ROWS_COMPARED, COLUMNS_COMPARED = 2000, 30
ALIKE, UNLIKE = 1.25, 4
"""Distances within which columns are taken for one measure, and beyond which even the user's choice is doubted."""

FIRST = ColumnChoice(msg("First"), msg("The first measurement of each row."), Role.NUMBER)
SECOND = ColumnChoice(msg("Second"), msg("The second measurement, which is subtracted from the first."), Role.NUMBER)
Sides = tuple[Message, Text]


class Measures(NamedTuple):
    """The rows that have a value in every column."""

    labels: list[str]
    samples: list[Floats]
    notes: list[Message]

    @property
    def keys(self) -> list[Key]:
        return [Key(*key) for key in zip(self.labels, class_colours(len(self.labels)), strict=True)]

    @property
    def subject(self) -> str:
        return " − ".join(self.labels)

    def differences(self) -> Floats:
        """Between two columns; one column stands for itself."""
        return subtract(self.samples[0], self.samples[1]) if len(self.samples) == 2 else self.samples[0]

    def sides(self, details: Sequence[Text | float], of_differences: Text | float, mu: float) -> Sides:
        """What a sentence compares: one column with the other, or else the differences with `mu`."""
        if len(self.labels) == 2 and mu == 0:
            first, second = detailed(self.labels, details)
            return first, second
        detail = format_apart([of_differences, mu])[0] if isinstance(of_differences, float) else of_differences
        return detailed([self.subject], [detail])[0], f"{mu:.15g}"


def measures(columns: Sequence[Column], setting: str, are_named: bool = True) -> Measures:
    names, samples = [column.name for column in columns], [column.numbers for column in columns]
    if len(set(names)) < len(names):
        raise InputError(msg("A column cannot be compared with itself. Choose different columns."), setting)
    has_gap = np.logical_or.reduce([np.isnan(sample) for sample in samples])
    if has_gap.all():
        raise InputError(msg("No row has a value in each of {names}. Choose other columns.", names=names), setting)
    notes = rows_left_out(int(has_gap.sum()))
    if any(_distance(columns[0], other) > (UNLIKE if are_named else ALIKE) for other in columns[1:COLUMNS_COMPARED]):
        notes.append(msg("{names} are on different scales. Check that they measure the same thing.", names=names))
    return Measures(names, [sample[~has_gap] for sample in samples] if has_gap.any() else samples, notes)


def pair(table: Table, first: str | None, second: str | None) -> list[Column]:
    """A column that is not named is the one most like the other."""
    if first is None and second is None:
        return likely_measures(table, 2, "first")
    if first is not None and second is not None:
        return [numeric(table, first, "first"), numeric(table, second, "second")]
    named = numeric(table, first or second, "second" if first is None else "first")
    others = _candidates(table, [named.name], 1, "first" if first is None else "second")
    other = min(others, key=lambda column: _distance(named, column))
    return [other, named] if first is None else [named, other]


def likely_measures(table: Table, most: int, setting: str) -> list[Column]:
    """The two columns that are most alike, and others that are like both, in the table's order."""
    columns = _candidates(table, [], 2, setting)
    if len(columns) < 2:
        raise InputError(msg("This test needs two columns of numbers that vary, and the table has only one."), setting)
    best = min(combinations(columns, 2), key=lambda two: _distance(*two))
    alike = [column for column in columns if column not in best and are_alike(column, *best)]
    return sorted([*best, *alike][:most], key=columns.index)


def are_alike(column: Column, *others: Column) -> bool:
    return all(_distance(column, other) < ALIKE for other in others)


def _candidates(table: Table, taken: list[str], needed: int, setting: str) -> list[Column]:
    columns = likely_values(table, taken, setting)[:COLUMNS_COMPARED]
    measured = [column for column in columns if column.kind is not Kind.ID and not column.looks_like_labels]
    return measured if len(measured) >= needed else columns[:needed]


def _distance(one: Column, other: Column) -> float:
    """How far apart two columns are in centre and in spread. With too little to go by, neither near nor far."""
    parts = [column.numbers[:ROWS_COMPARED] for column in (one, other)]
    parts = [part[~np.isnan(part)] for part in parts]
    if min(map(len, parts)) < 3 or not min(map(np.ptp, parts)):
        return ALIKE
    (mean, sd), (other_mean, other_sd) = ((part.mean(), part.std() + 1e-300) for part in parts)
    return abs(mean - other_mean) / (sd + other_sd) + abs(np.log(sd) - np.log(other_sd))
