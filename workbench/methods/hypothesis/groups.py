"""One numeric column, divided into groups by another."""

from collections.abc import Callable, Collection, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from workbench.algorithms.statistics.moments import Moments
from workbench.core.arrays import Floats, Ints
from workbench.core.controls import ColumnChoice, LevelChoice, Role
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import Message, counted, msg
from workbench.core.request import Offer
from workbench.core.settings import Labels, Name, Settings
from workbench.data.column import FEW_VALUES, Column, Kind
from workbench.data.table import Table
from workbench.figures.figure import Key
from workbench.figures.palette import class_colours
from workbench.methods.hypothesis.runner import HypothesisTest
from workbench.methods.hypothesis.settings import Value


class GroupSettings(Settings):
    value: Value = None
    group: Annotated[
        Name | None, ColumnChoice(msg("Group"), msg("The column that says which group a row is in."), Role.LABEL)
    ] = None


class TwoGroupSettings(GroupSettings):
    groups: Annotated[
        Annotated[Labels, Field(min_length=2, max_length=2)] | None,
        LevelChoice(
            msg("Compare"), msg("Which two groups. A difference is the first minus the second."), "group", is_pair=True
        ),
    ] = None


class Groups(NamedTuple):
    """No sample is empty or has gaps."""

    value: str
    group: str
    labels: list[str]
    samples: list[Floats]
    keys: list[Key]
    names: list[str]
    """The labels as a sentence has them: “dose 2”, where a bare 2 would be taken for a value."""

    def without_variance(self, groups: Moments) -> list[str]:
        return [label for label, squares in zip(self.labels, groups.squares, strict=True) if not squares]


Grouped = TypeVar("Grouped", bound=GroupSettings)


class GroupTest(HypothesisTest[Grouped]):
    """Compares all the groups, or two of them if its settings can name two."""

    def __init__(self, method: str, table: Table, settings: Grouped) -> None:
        super().__init__(method, table, settings)
        table = self.table
        pair, is_two = getattr(settings, "groups", None), isinstance(settings, TwoGroupSettings)
        if settings.group is None:
            group = likely_groups(table, [settings.value], 2 if is_two else 3, "group")[0]
        else:
            group = grouping(table, settings.group, settings.value, "group")
        value = numeric(table, settings.value, "value", [group.name])
        self.settings = settings.filled(value=value.name, group=group.name)
        is_known = (group.codes >= 0) & ~np.isnan(value.numbers)
        samples = split(value.numbers, np.where(is_known, group.codes, -1), len(group.labels))
        codes = [code for code, sample in enumerate(samples) if len(sample)]
        if len(codes) < 2:
            message = msg(
                "Fewer than two groups of “{group}” have values of “{value}”. Choose other columns.",
                group=group.name,
                value=value.name,
            )
            raise InputError(message, "value")
        n_missing = len(table) - np.count_nonzero(is_known)
        if empty := [label for label, sample in zip(group.labels, samples, strict=True) if not len(sample)]:
            self.notes.append(msg("Groups without any values were left out: {labels}.", labels=empty))
        if is_two and (pair or self.needs_two()):
            labels = [group.labels[code] for code in codes]
            pair = self._pair(labels, pair, settings.group is not None)
            self.settings, codes = self.settings.filled(groups=pair), [group.labels.index(label) for label in pair]
            n_missing = group.n_missing + np.isin(group.codes[~is_known], codes).sum()
            if len(labels) > 2:
                note = msg(
                    "Only {labels} are compared, of the {count} groups in “{name}”.",
                    labels=pair,
                    count=len(labels),
                    name=group.name,
                )
                self.notes.append(note)
        self.notes += rows_left_out(int(n_missing))
        labels, colours = [group.labels[code] for code in codes], class_colours(len(group.labels))
        keys = [Key(group.labels[code], colours[code]) for code in codes]
        names = [f"{group.name} {label}" for label in labels] if group.is_numeric else labels
        self.data = Groups(value.name, group.name, labels, [samples[code] for code in codes], keys, names)

    def needs_two(self) -> bool:
        return True

    def for_many(self) -> Offer:
        """What a test of two groups offers when there are more."""
        return self.switch(msg("Use Kruskal–Wallis"), "kruskal-wallis")

    def _pair(self, labels: list[str], pair: list[str] | None, is_named: bool) -> list[str]:
        if pair is None and is_named and len(labels) > 2:
            message = msg(
                "“{name}” has {count} groups: {labels}. Choose the two groups to compare, or test them all at once.",
                name=self.settings.group,
                count=len(labels),
                labels=labels,
            )
            raise InputError(message, "groups", self.for_many())
        pair = pair or labels[:2]
        for label in pair:
            if label not in labels:
                message = msg("There is no group “{name}”. {remedy}", name=label, remedy=suggestion(label, labels))
                raise InputError(message, "groups")
        if pair[0] == pair[1]:
            raise InputError(msg("Choose two different groups."), "groups")
        return pair


def split(values: Floats, codes: Ints, n_groups: int) -> list[Floats]:
    """Rows whose code is -1 are in no group."""
    small = codes.astype(np.min_scalar_type(-n_groups))  # NumPy sorts small integers in linear time
    ends = np.bincount(codes + 1, minlength=n_groups + 1).cumsum()
    return np.split(values[small.argsort(kind="stable")], ends[:-1])[1:]


def rows_left_out(n: int) -> list[Message]:
    note = counted("{n} row with a missing value was left out.", "{n} rows with missing values were left out.", n)
    return [note] if n else []


def grouping(table: Table, name: str, value: str | None, setting: str) -> Column:
    group = table.column(name, setting)
    if not group.suits(Role.LABEL) or group.variety < 2 or name == value:
        raise InputError(
            msg("“{name}” does not divide the rows into groups. Choose another column.", name=name), setting
        )
    return group


def numeric(table: Table, name: str | None, setting: str, taken: Collection[str | None] = ()) -> Column:
    """The named column, or else the likeliest."""
    column = likely_values(table, taken, setting)[0] if name is None else table.column(name, setting)
    if not column.has_numbers:
        raise InputError(msg("“{name}” is not numeric. Choose a column of numbers.", name=column.name), setting)
    return column


def likely_groups(table: Table, taken: Collection[str | None], ideal: int, setting: str) -> list[Column]:
    """The best first: those with the `ideal` number of groups, or the fewest above it."""
    few = min(FEW_VALUES, len(table) / 10)  # such as doses of 0.5, 1 and 2
    columns = [column for column in table if column.variety > 1 and column.name not in taken]
    return _ranked(
        [column for column in columns if column.looks_like_labels or (column.is_numeric and column.variety <= few)],
        lambda one: (not one.looks_like_labels, one.variety < ideal, one.variety, one.is_numeric, one.n_missing > 0),
        InputError(msg("This test needs a column that divides the rows into groups, and the table has none."), setting),
    )


def likely_values(table: Table, taken: Collection[str | None], setting: str) -> list[Column]:
    return _ranked(
        [column for column in table if column.is_numeric and column.variety > 1 and column.name not in taken],
        lambda column: (column.kind is Kind.ID, column.looks_like_labels),
        InputError(msg("This test needs a column of numbers that vary, and the table has none to spare."), setting),
    )


def _ranked(columns: Sequence[Column], key: Callable[[Column], Any], if_none: InputError) -> list[Column]:
    if not columns:
        raise if_none
    return sorted(columns, key=key)
