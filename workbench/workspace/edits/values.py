"""Edits of single values."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd

from workbench.core.controls import Implied, Replacements
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.settings import as_label
from workbench.data.column import Column, Kind
from workbench.data.readers.missing import MARKERS
from workbench.data.readers.numbers import vote_on_decimal
from workbench.data.readers.retype import retyped
from workbench.data.table import Table
from workbench.workspace.edits.edit import Edit, Selected, changeable, with_column


class SetCells(Edit):
    rows: Annotated[list[int], Implied()]
    """Positions."""
    texts: Annotated[dict[str, list[str]], Implied()]
    """By column, what was typed for each row. An empty text is a gap."""
    width: Annotated[int, Implied()] = 1
    """How many columns were pasted."""

    def apply(self, table: Table) -> Table:
        if max(self.rows) >= len(table) or self.width > len(self.texts):
            raise InputError(
                msg("That reaches past the edge of the table. To open it as a new table, use Edit ▸ Paste as a table.")
            )
        for name, texts in self.texts.items():
            column = changeable(table.column(name))
            typed = typed_values(column, texts)
            values = able_to_hold(column.series, typed).copy()
            values.iloc[self.rows] = typed.astype(values.dtype).array
            table = with_column(table, name, values, kind=column.declared and column.declared.value)
        return table

    def describe(self) -> Message:
        return counted("Edit {n} cell", "Edit {n} cells", len(self.rows) * len(self.texts))


class Unsuited(InputError):
    """Text that is no value of a column's type at all, as against one that can be read in two ways."""


class Recode(Edit):
    column: Selected
    values: Annotated[
        dict[str, str],
        Replacements(
            msg("New values"),
            msg("Give two values the same new one to merge them. Leave one empty to make it missing."),
        ),
    ] = {}  # noqa: RUF012

    def apply(self, table: Table) -> Table:
        changes = self._changes(column := changeable(table.column(self.column)))
        if absent := sorted(set(changes) - set(column.labels)):
            raise InputError(
                msg("“{name}” has no value {values}. Check the spelling.", name=column.name, values=absent), "values"
            )
        return self._recoded(table, column, changes)

    def repeated(self, new: Table, before: Callable[[], Table]) -> Table | None:
        if self.column not in new.columns:
            return None
        return self._recoded(new, changeable(new.columns[self.column]), self._changes(before().column(self.column)))

    def _changes(self, column: Column) -> dict[str, str]:
        olds = typed_values(column, list(self.values)) if column.has_numbers else self.values
        return dict(zip(map(as_label, olds), self.values.values(), strict=True))

    def _recoded(self, table: Table, column: Column, changes: dict[str, str]) -> Table:
        news = [changes.get(label, label).strip() for label in column.labels]
        try:
            levels = typed_values(column, news) if column.has_numbers else None
        except Unsuited:  # numbers that are given names become categories
            levels = None
        if levels is None:
            levels = pd.Series([new or None for new in news], dtype=str)
            if isinstance(column.series.dtype, pd.CategoricalDtype):
                levels = levels.astype(pd.CategoricalDtype(levels.dropna().unique(), column.series.dtype.ordered))
        values = pd.Series(pd.api.extensions.take(levels.array, column.codes, allow_fill=True), table.frame.index)
        return with_column(table, self.column, values)

    def describe(self) -> Message:
        return msg("Recode {column}", column=self.column)


def typed_values(column: Column, texts: Sequence[str]) -> pd.Series:
    """What was typed, as values of the column's own type."""
    typed = pd.Series([text.strip() or None for text in texts], dtype=str)
    dtype = column.series.dtype
    kind = (dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else dtype).kind
    if kind not in "iufMb":
        return typed
    if kind == "b":
        values = typed.str.lower().map({"true": True, "false": False}).astype("boolean")
    else:
        typed = typed.mask(typed.isin(MARKERS))
        values = _dates(typed) if kind == "M" else _numbers(typed)
    is_unread = values.isna() & typed.notna() if values.dtype.kind in "iufMb" else typed.notna()
    if is_unread.any():
        message = msg(
            "“{text}” does not suit “{name}”, which holds values such as {example}. "
            "To allow it, change the column's kind to text.",
            text=typed[is_unread].iloc[0],
            name=column.name,
            example=str(next(iter(column.series.dropna()), 1)),
        )
        raise Unsuited(message)
    return values.dt.tz_localize(dtype.tz) if isinstance(dtype, pd.DatetimeTZDtype) and values.dt.tz is None else values


def _numbers(typed: pd.Series) -> pd.Series:
    """The grid shows a decimal point, so that is what a point means, whatever the file used."""
    for text in typed.dropna():
        if "," in text and vote_on_decimal([text]).doubtful:
            raise InputError(
                msg("“{text}” can be read in two ways. Type it without the comma, or with a point.", text=text)
            )
    decimal = "comma" if vote_on_decimal(typed.dropna()).mark == "," else "point"
    return retyped(typed, Kind.NUMBER, decimal)[0]


def _dates(typed: pd.Series) -> pd.Series:
    try:
        return retyped(typed, Kind.DATE)[0]
    except InputError:
        raise InputError(
            msg("That date can be read in two ways. Type it as year-month-day, such as 2021-03-14.")
        ) from None


def able_to_hold(series: pd.Series, values: pd.Series) -> pd.Series:
    if isinstance(series.dtype, pd.CategoricalDtype):
        levels = series.dtype.categories
        wider_levels = [*levels, *(value for value in values.dropna().unique() if value not in levels)]
        return series.cat.set_categories(sorted(wider_levels) if levels.is_monotonic_increasing else wider_levels)
    wider: Any = series.dtype
    if series.dtype.kind in "iuf":
        wider = (
            np.int64
            if values.dtype.kind in "iu" and series.dtype.kind != "f" and not (series.hasnans or values.hasnans)
            else float
        )
    elif series.dtype.kind == "b":
        wider = "boolean"
    elif series.dtype.kind == "M":
        return series.dt.as_unit("us")
    return series.astype(wider)
