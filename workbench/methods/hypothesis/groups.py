"""One numeric column, divided into two groups by another."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from workbench.core.arrays import Floats
from workbench.core.controls import ColumnChoice, LevelChoice, Role
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import Message, counted, msg
from workbench.core.settings import Labels, Name, Settings
from workbench.data.column import Column, Kind
from workbench.data.table import Table
from workbench.figures.figure import Key
from workbench.figures.palette import class_colours


class TwoGroupSettings(Settings):
    value: Annotated[Name | None, ColumnChoice(msg("Value"), msg("The numbers to compare."), Role.NUMBER)] = None
    group: Annotated[
        Name | None, ColumnChoice(msg("Group"), msg("The column that says which group a row is in."), Role.LABEL)
    ] = None
    groups: Annotated[
        Annotated[Labels, Field(min_length=2, max_length=2)] | None,
        LevelChoice(
            msg("Compare"), msg("Which two groups. A difference is the first minus the second."), "group", is_pair=True
        ),
    ] = None


class TwoGroups(NamedTuple):
    value: str
    group: str
    labels: list[str]
    samples: list[Floats]
    keys: list[Key]
    notes: list[Message]


def two_groups(table: Table, settings: TwoGroupSettings) -> TwoGroups:
    group = _likely_group(table, settings.value) if settings.group is None else table.column(settings.group, "group")
    value = _likely_value(table, group) if settings.value is None else table.column(settings.value, "value")
    if not value.has_numbers:
        raise InputError(msg("“{name}” is not numeric. Choose a column of numbers.", name=value.name), "value")
    if not group.suits(Role.LABEL) or group.variety < 2 or group is value:
        raise InputError(
            msg("“{name}” does not divide the rows into groups. Choose another column.", name=group.name), "group"
        )
    if settings.groups is None and settings.group is not None and group.variety > 2:
        message = msg(
            "“{name}” has {count} groups: {labels}. Choose the two groups to compare.",
            name=group.name,
            count=group.variety,
            labels=group.labels,
        )
        raise InputError(message, "groups")
    labels = settings.groups or group.labels[:2]
    for label in labels:
        if label not in group.labels:
            raise InputError(
                msg("There is no group “{name}”. {remedy}", name=label, remedy=suggestion(label, group.labels)),
                "groups",
            )
    if labels[0] == labels[1]:
        raise InputError(msg("Choose two different groups."), "groups")
    codes, colours = [group.labels.index(label) for label in labels], class_colours(len(group.labels))
    samples = [value.numbers[group.codes == code] for code in codes]
    n_offered, samples = sum(map(len, samples)), [sample[~np.isnan(sample)] for sample in samples]
    notes = []
    if n := n_offered - sum(map(len, samples)) + group.n_missing:
        notes.append(
            counted("{n} row with a missing value was left out.", "{n} rows with missing values were left out.", n)
        )
    if group.variety > 2:
        notes.append(
            msg(
                "Only {labels} are compared, of the {count} groups in “{name}”.",
                labels=labels,
                count=group.variety,
                name=group.name,
            )
        )
    return TwoGroups(
        value.name, group.name, labels, samples, [Key(group.labels[code], colours[code]) for code in codes], notes
    )


def _likely_group(table: Table, value: str | None) -> Column:
    columns = [column for column in table if column.looks_like_labels and column.variety > 1 and column.name != value]
    if not columns:
        raise InputError(
            msg("This test needs a column that divides the rows into groups, and the table has none."), "group"
        )
    return min(columns, key=lambda column: (column.variety, column.is_numeric))


def _likely_value(table: Table, group: Column) -> Column:
    columns = [column for column in table if column.is_numeric and column.variety > 1 and column is not group]
    if not columns:
        raise InputError(msg("This test needs a column of numbers that vary, and the table has none."), "value")
    return min(columns, key=lambda column: (column.kind is Kind.ID, column.looks_like_labels))
