"""Edits of which rows there are, and in what order."""

from typing import Annotated

import numpy as np

from workbench.core.arrays import Mask
from workbench.core.controls import Choice, Formula, Implied, LevelChoice, Section, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.settings import Labels
from workbench.data.formula import evaluate
from workbench.data.table import Table
from workbench.workspace.edits.edit import Edit, Selected, with_rows
from workbench.workspace.edits.values import typed_values


class Sort(Edit):
    column: Selected
    descending: Annotated[bool, Implied()] = False

    def apply(self, table: Table) -> Table:
        values = table.column(self.column).series.reset_index(drop=True)
        values = values.astype(str) if values.dtype == object else values
        return with_rows(table, values.sort_values(ascending=not self.descending, kind="stable").index.to_numpy())

    def describe(self) -> Message:
        return msg("Sort by {column}", column=self.column)


class DeleteRows(Edit):
    spans: Annotated[list[tuple[int, int]], Implied()]
    """First and last positions."""

    def apply(self, table: Table) -> Table:
        kept = np.ones(len(table), bool)
        for first, last in self.spans:
            kept[first : last + 1] = False
        return _keeping(table, kept)

    def describe(self) -> Message:
        return counted("Delete {n} row", "Delete {n} rows", sum(last + 1 - first for first, last in self.spans))


class Filter(Edit):
    column: Selected
    keep: Annotated[
        str,
        Choice(
            msg("Keep rows"),
            msg("The others are left out of every analysis, until you undo this."),
            {
                "values": msg("With these values"),
                "range": msg("In a range"),
                "known": msg("With no gap here"),
                "formula": msg("By formula"),
            },
        ),
    ] = "known"
    values: Annotated[
        Labels,
        LevelChoice(
            msg("Values"), msg("The values to keep."), "column", section=Section.MODEL, when={"keep": ["values"]}
        ),
    ] = []  # noqa: RUF012
    low: Annotated[
        str | None, Typed(msg("From"), msg("The least value to keep."), blank=msg("no limit"), when={"keep": ["range"]})
    ] = None
    high: Annotated[
        str | None,
        Typed(msg("To"), msg("The greatest value to keep."), blank=msg("no limit"), when={"keep": ["range"]}),
    ] = None
    formula: Annotated[
        str, Formula(msg("Condition"), msg("Such as age >= 18 and city = 'Paris'."), when={"keep": ["formula"]})
    ] = ""

    def apply(self, table: Table) -> Table:
        column = table.column(self.column)
        kept = column.series.notna()
        if self.keep == "values":
            kept &= np.isin(column.codes, [code for code, label in enumerate(column.labels) if label in self.values])
        elif self.keep == "range":
            if not column.has_numbers:
                raise InputError(
                    msg("“{name}” holds no numbers or dates. Keep rows by their values instead.", name=column.name),
                    "keep",
                )
            kept &= (column.series >= typed_values(column, [self.low])[0]) if self.low else True
            is_whole_day = column.series.dtype.kind == "M" and ":" not in (self.high or "")
            compared = column.series.dt.normalize() if is_whole_day else column.series
            kept &= (compared <= typed_values(column, [self.high])[0]) if self.high else True
        elif self.keep == "formula" and (kept := evaluate(self.formula, table)).dtype.kind != "b":
            raise InputError(msg("A condition must be true or false for each row, as in age >= 18."), "formula")
        return _keeping(table, kept.to_numpy(bool, na_value=False))

    def describe(self) -> Message:
        return msg("Filter by {what}", what=self.formula if self.keep == "formula" else self.column)


def _keeping(table: Table, kept: Mask) -> Table:
    if not kept.any():
        raise InputError(msg("That would leave no rows. Keep at least one."))
    return with_rows(table, np.flatnonzero(kept))
