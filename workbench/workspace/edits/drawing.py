"""Edits made by drawing on a picture."""

from typing import Annotated, Any

import numpy as np
import pandas as pd

from workbench.core.controls import Implied
from workbench.core.messages import Message, msg
from workbench.data.table import Table
from workbench.workspace.edits.edit import Edit, rebuilt

MOST_DRAWABLE_ROWS = 20_000


def blank(with_classes: bool) -> Table:
    frame = pd.DataFrame({"x": np.empty(0), "y": np.empty(0)})
    return Table(frame.assign(**{"class": pd.array([], str)}) if with_classes else frame, msg("My drawing"))


def is_drawable(table: Table) -> bool:
    """Two numeric columns, and perhaps one of classes: then a point on the picture is a whole row."""
    if len(table.columns) not in (2, 3) or len(table) > MOST_DRAWABLE_ROWS:
        return False
    x, y, *classes = table.columns.values()
    return x.is_numeric and y.is_numeric and all(one.looks_like_labels or one.variety <= 10 for one in classes)


class Draw(Edit):
    is_live = True

    added: Annotated[list[tuple[float, float]], Implied()] = []  # noqa: RUF012
    label: Annotated[Any, Implied()] = None
    """The class of the points added."""
    moved: Annotated[tuple[int, float, float] | None, Implied()] = None
    erased: Annotated[list[int], Implied()] = []  # noqa: RUF012

    def apply(self, table: Table) -> Table:
        x, y, *classes = table.columns
        frame = table.frame.astype({x: float, y: float})
        if self.moved:
            frame.iloc[self.moved[0], :2] = self.moved[1:]
        if self.erased:
            frame = frame.drop(frame.index[self.erased])
        if self.added:
            first = int(table.frame.index.max()) + 1 if len(table) else 0
            new = pd.DataFrame(self.added, range(first, first + len(self.added)), [x, y])
            frame = pd.concat([frame, new.assign(**dict.fromkeys(classes, self.label))])
        kinds = dict.fromkeys(classes, "category") | {x: "number", y: "number"}
        return rebuilt(table, frame, kinds=kinds)

    def cost(self, table: Table) -> int:
        return 0  # the next stroke's positions refer to this one's result, so it cannot wait in a queue

    def describe(self) -> Message:
        return msg("Move a point") if self.moved else msg("Erase points") if self.erased else msg("Add points")
