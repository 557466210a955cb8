"""Edits of whole columns."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.core.arrays import Floats
from workbench.core.controls import Choice, Formula, Slider, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number
from workbench.core.settings import Labels
from workbench.data.column import MOST_LEVELS, Kind
from workbench.data.formula import evaluate
from workbench.data.kinds import KINDS
from workbench.data.readers.options import ReadOptions
from workbench.data.readers.retype import retyped
from workbench.data.table import Table
from workbench.evaluation.scaling import fit_scaler
from workbench.methods.columns import SCALINGS
from workbench.workspace.edits.edit import Edit, Selected, changeable, new_name, rebuilt, with_column

NewName = Annotated[str, Typed(msg("Name"), msg("The new column's name."))]


class Rename(Edit):
    column: Selected
    name: Annotated[str, Typed(msg("Name"), msg("The column's new name."))] = ""

    @property
    def renames(self) -> Mapping[str, str]:
        return {self.column: self.name.strip()}

    @property
    def writes(self) -> str:
        return self.name.strip()

    def apply(self, table: Table) -> Table:
        name, kind = new_name(table, self.name), table.column(self.column).kind
        return rebuilt(table, table.frame.rename(columns=self.renames), [self.column], {name: kind.value})

    def repeated(self, new: Table, before: Callable[[], Table]) -> Table | None:
        return self.apply(new) if self.column in new.columns and self.writes not in new.columns else None

    def describe(self) -> Message:
        return msg("Rename {column} to {name}", column=self.column, name=self.name)


class DeleteColumn(Edit):
    column: Selected

    @property
    def renames(self) -> Mapping[str, None]:
        return {self.column: None}

    def apply(self, table: Table) -> Table:
        if len(table.columns) == 1:
            raise InputError(msg("This is the only column, so it cannot be deleted."))
        return rebuilt(table, table.frame.drop(columns=table.column(self.column).name), [])

    def repeated(self, new: Table, before: Callable[[], Table]) -> Table | None:
        """A later edit may give its name to another column."""
        return rebuilt(new, new.frame.drop(columns=self.column), []) if self.column in new.columns else None

    def describe(self) -> Message:
        return msg("Delete {column}", column=self.column)


class Retype(Edit):
    column: Selected
    kind: Annotated[
        str, Choice(msg("Kind"), msg("How methods treat the column. Text and ids are left out of models."), KINDS)
    ] = "category"
    order: Annotated[
        Labels | None,
        Typed(
            msg("Order"),
            msg("Every value, lowest first, with commas between."),
            blank=msg("sorted"),
            when={"kind": ["ordered"]},
        ),
    ] = None

    date_order: Annotated[str, replace(ReadOptions.described()["date_order"].control, when={"kind": ["date"]})] = "auto"

    def apply(self, table: Table) -> Table:
        column, kind = changeable(table.column(self.column)), Kind(self.kind)
        if kind in (Kind.CATEGORY, Kind.ORDERED) and column.variety > MOST_LEVELS:
            raise InputError(
                msg(
                    "“{name}” has over {limit} values, too many for a category. Bin it instead.",
                    name=column.name,
                    limit=MOST_LEVELS,
                ),
                "kind",
            )
        values, notes = retyped(column.series, kind, date_order=self.date_order)
        if values.isna().all() and column.variety:
            raise InputError(
                msg("No value of “{name}” can be read that way. Recode it first.", name=column.name), "kind"
            )
        if kind is Kind.ORDERED and self.order:
            if sorted(self.order) != sorted(column.labels):
                raise InputError(
                    msg("The order must list each of these once: {labels}.", labels=column.labels), "order"
                )
            places = np.array([*map(self.order.index, column.labels), -1])
            levels = [column.levels[column.labels.index(label)] for label in self.order]
            values = pd.Series(pd.Categorical.from_codes(places[column.codes], levels, ordered=True), table.frame.index)
        return with_column(table, self.column, values, kind=self.kind, notes=notes)

    def repeated(self, new: Table, before: Callable[[], Table]) -> Table | None:
        """Labels are matched as text, whatever their kind."""
        if self.kind not in ("number", "date") or self.column not in new.columns:
            return None
        values, _ = retyped(new.columns[self.column].series, Kind(self.kind), date_order=self.date_order)
        return with_column(new, self.column, values, kind=self.kind)

    def describe(self) -> Message:
        return msg("Make {column} {kind}", column=self.column, kind=KINDS[self.kind])


class Derive(Edit):
    """Adds a column beside the selected one."""

    kind: ClassVar[str | None] = None

    column: Selected
    name: NewName = ""

    @property
    def writes(self) -> str:
        return self.name.strip()

    @abstractmethod
    def values(self, table: Table, known: Table) -> object:
        """For `table`'s rows, with any edges or means taken from `known`."""

    def apply(self, table: Table) -> Table:
        return self._added(table, self.values(table, table))

    def repeated(self, new: Table, before: Callable[[], Table]) -> Table | None:
        if self.writes not in new.columns:
            with suppress(InputError):  # it lacks what this is made from; the model will say so, if it needs this
                return self._added(new, self.values(new, before()))
        return None

    def _numbers(self, table: Table) -> Floats:
        column = table.column(self.column)
        if not column.is_numeric or column.variety < 2:
            raise InputError(msg("“{name}” holds no numbers that vary. Select a numeric column.", name=column.name))
        return column.numbers

    def _added(self, table: Table, values: object) -> Table:
        after = self.column if self.column in table.columns else None
        return with_column(table, new_name(table, self.name), pd.Series(values, table.frame.index), after, self.kind)


class Bin(Derive):
    by: Annotated[
        str,
        Choice(
            msg("Cut by"),
            msg("Where the bins' edges go. A bin includes its upper edge."),
            {"width": msg("Equal widths"), "count": msg("Equal counts"), "edges": msg("My own edges")},
        ),
    ] = "width"
    bins: Annotated[
        int, Field(ge=2, le=100), Slider(msg("Bins"), msg("How many."), 2, 20, when={"by": ["width", "count"]})
    ] = 4
    edges: Annotated[
        list[float] | None,
        Typed(
            msg("Edges"),
            msg("The cuts between bins, such as 18, 40, 65."),
            blank=msg("such as 18, 65"),
            when={"by": ["edges"]},
        ),
    ] = None

    def values(self, table: Table, known: Table) -> pd.Categorical:
        values, shares = self._numbers(known), np.arange(1, self.bins) / self.bins
        low, high = np.nanmin(values), np.nanmax(values)
        if self.by == "edges":
            if not self.edges:
                raise InputError(msg("Type the cuts between the bins, such as 18, 40, 65."), "edges")
            edges, digits = np.unique(self.edges), 12
        else:
            # Edges are rounded as their labels are, so that a label is true of every value in its bin.
            exact = low + shares * (high - low) if self.by == "width" else np.nanquantile(values, shares)
            digits = 4 + max(0, int(np.log10(max(abs(low), abs(high)) / (high - low))))
            edges = np.unique([float(f"{edge:.{digits}g}") for edge in exact])
        texts = [format_number(edge, digits) for edge in edges]
        labels = [f"≤ {texts[0]}", *(f"{below} – {above}" for below, above in pairwise(texts)), f"> {texts[-1]}"]
        own = table.column(self.column).numbers
        return pd.Categorical.from_codes(np.where(np.isnan(own), -1, np.searchsorted(edges, own)), labels, ordered=True)

    def describe(self) -> Message:
        return msg("Bin {column}", column=self.column)


class Scale(Derive):
    kind = "number"

    scaling: Annotated[
        str,
        Choice(
            msg("Scaling"), msg("Learned from all rows. For a model, its own Scaling setting avoids leakage."), SCALINGS
        ),
    ] = "standard"

    def values(self, table: Table, known: Table) -> Floats:
        values = self._numbers(known)
        scaler = fit_scaler(values[~np.isnan(values), None], self.scaling)
        return scaler.apply(table.column(self.column).numbers[:, None])[:, 0]

    def describe(self) -> Message:
        return msg("Scale {column}", column=self.column)


class Compute(Derive):
    formula: Annotated[
        str, Formula(msg("Formula"), msg("Such as weight / height^2, or if(age < 18, 'child', 'adult')."))
    ] = ""

    def values(self, table: Table, known: Table) -> pd.Series:
        return evaluate(self.formula, table, known)

    def describe(self) -> Message:
        return msg("Compute {name} = {formula}", name=self.name, formula=self.formula)
