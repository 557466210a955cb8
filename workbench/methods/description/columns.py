"""Choosing the columns to describe, and dividing their rows into groups."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.controls import ColumnChoice, Role
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.core.settings import Name
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.figures.figure import Key, Picker
from workbench.figures.palette import ACCENT, class_colours
from workbench.methods.columns import UNUSED_KINDS, omissions
from workbench.methods.hypothesis.groups import split

OptionalGroup = Annotated[
    Name | None,
    ColumnChoice(msg("Split by"), msg("The column that says which group a row is in."), Role.LABEL, optional=True),
]


class Split(NamedTuple):
    """Without a column to split by, there is one group that has every row."""

    name: str
    keys: list[Key]
    codes: Ints
    rows: list[Ints | slice]

    def samples(self, column: Column) -> tuple[list[Floats], list[Key]]:
        """Each group's values without gaps, for the groups that have any."""
        found = [(_without_gaps(column.numbers[rows]), key) for rows, key in zip(self.rows, self.keys, strict=True)]
        return [sample for sample, _ in found if len(sample)], [key for sample, key in found if len(sample)]


def split_by(table: Table, name: str | None) -> Split:
    if name is None:
        return Split("", [Key("", ACCENT)], np.zeros(len(table), int), [slice(None)])
    group = table.column(name, "group")
    if not group.suits(Role.LABEL) or not group.variety:
        raise InputError(
            msg("“{name}” does not divide the rows into groups. Choose another column.", name=name), "group"
        )
    rows = split(np.arange(len(table)), group.codes, len(group.labels))
    return Split(name, list(map(Key, group.labels, class_colours(len(rows)))), group.codes, [*rows])


def usable_columns(
    table: Table, named: list[str] | None, objection: Callable[[Column], Message | None], besides: str | None = None
) -> tuple[list[Column], list[Message]]:
    """The `columns` that were named, or else all of them. Ids and dates are used as numbers only if named."""
    offered = table if named is None else [table.column(name, "columns") for name in dict.fromkeys(named)]
    reasons = {
        column.name: (None if named and column.has_numbers else UNUSED_KINDS.get(column.kind)) or objection(column)
        for column in offered
        if column.name != besides
    }
    used = [table.columns[name] for name, reason in reasons.items() if not reason]
    notes = omissions(reasons, used)
    if dates := [column.name for column in used if column.is_time]:
        notes.append(msg("Dates and times count in days, and dates from 1970, in {names}.", names=dates))
    return used, notes


def unless_constant(column: Column) -> Message | None:
    return msg("constant or empty") if column.variety < 2 else None


def too_few(remedy: Message, notes: list[Message]) -> InputError:
    return InputError(msg("{remedy} {note}", remedy=remedy, note=notes[0]) if notes else remedy, "columns")


def is_measurement(column: Column) -> bool:
    return column.has_numbers and not column.is_category


def picked(
    choices: Mapping[str, Any], key: str, label: Text, columns: list[Column], usual: Column
) -> tuple[Column, Picker]:
    """The column that the viewer has chosen for a picture, and the picker to choose it with."""
    column = next((column for column in columns if column.name == choices.get(key)), usual)
    return column, Picker(key, label, {one.name: one.name for one in columns}, column.name)


def complete(*columns: Column) -> list[Floats]:
    """The columns' numbers in the rows that have them all."""
    gaps = [np.isnan(column.numbers) for column in columns if column.n_missing]
    rows = ~np.logical_or.reduce(gaps) if gaps else slice(None)
    return [column.numbers[rows] for column in columns]


def _without_gaps(values: Floats) -> Floats:
    gaps = np.isnan(values)
    return values[~gaps] if gaps.any() else values
