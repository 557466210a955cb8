"""The row or point whose neighbours are shown."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.data.table import Table
from workbench.evaluation.features import Feature
from workbench.evaluation.problem import Problem
from workbench.methods.plane import Plane

SNAP = 0.015
"""A click this near a row, as a share of the axes, means that row."""


class Query(NamedTuple):
    values: Floats
    """Raw features."""
    name: Message
    row: int | None = None

    @staticmethod
    def of_row(row: int, problem: Problem, table: Table) -> "Query":
        [values] = problem.take(np.array([row]))
        return Query(values, msg("row {row}", row=table.row_number(problem.positions[row])), row)

    def place(self, plane: Plane) -> tuple[float, float]:
        if self.row is not None and not np.isnan(plane.x[self.row] + plane.y[self.row]):
            return plane.x[self.row], plane.y[self.row]
        values = np.where(np.isnan(self.values), plane.space.typical, self.values)
        if plane.is_components:
            x, y = plane.project(values[None])
            return x[0], y[0]
        return values[plane.axes[0]], values[plane.axes[1]] if len(plane.axes) > 1 else 0.0


def row_numbers(rows: Ints, problem: Problem, table: Table) -> Ints:
    index = table.frame.index
    positions = problem.positions[rows]
    return (index.to_numpy()[positions] if index.dtype.kind == "i" else positions) + 1


def asked(
    row: int | None, point: list[str] | None, usual: int, problem: Problem, table: Table
) -> tuple[Query, list[Message]]:
    """What the settings ask for. A click outlives a change of features or rows, so what is gone is only noted."""
    notes = []
    if row is not None:
        if len(found := np.flatnonzero(row_numbers(np.arange(len(problem.y)), problem, table) == row)):
            return Query.of_row(found[0], problem, table), []
        notes.append(msg("Row {row} is not among the rows used, so its neighbours are not shown.", row=row))
    if not point:
        return Query.of_row(usual, problem, table), notes
    values, unused = np.full(len(problem.features), np.nan), []
    for item in point:
        if "=" not in item:
            raise InputError(msg("“{text}” names no feature. Write NAME=VALUE, as in age=30.", text=item), "point")
        given = {i: v for i, feature in enumerate(problem.features) if (v := _value(item, feature)) is not None}
        values[list(given)] = list(given.values())
        unused += [] if given else [item]
    if unused:
        notes.append(msg("These parts of the query point fit no feature, and were ignored: {items}.", items=unused))
    return Query(values, msg("the query point")), notes


def clicked(plane: Plane, problem: Problem, table: Table, x: float, y: float) -> Mapping[str, Any]:
    """The settings for a click. A row has values of its own off the axes, so a click on one asks for the row."""
    if len(problem.features) > 2:
        width, height = (axis.high - axis.low for axis in (plane.x_axis, plane.y_axis))
        gaps = np.nan_to_num(np.hypot((plane.x - x) / width, (plane.y - y) / height), nan=np.inf)
        if gaps.min() < SNAP:
            return {"row": table.row_number(problem.positions[gaps.argmin()]), "point": None}
    values = plane.lift(np.array([x]), np.array([y]))[0]
    point = [
        f"{name}={levels[int(value)] if levels else _rounded(value, plane, index)}"
        for index, ((name, levels, _), value) in enumerate(zip(problem.features, values, strict=True))
        if not np.isnan(value)
    ]
    return {"row": None, "point": point}


def _rounded(value: float, plane: Plane, index: int) -> str:
    """To about a ten-thousandth of the feature's spread."""
    digits = 4 - int(np.floor(np.log10(plane.space.standardised[2][index])))
    return f"{round(float(value), digits):.15g}"


def _value(item: str, feature: Feature) -> float | None:
    name, rest = item[: len(feature.name)], item[len(feature.name) :].lstrip()
    if name == feature.name and rest.startswith("="):
        with suppress(ValueError):
            value = feature.levels.index(rest[1:].strip()) if feature.levels else float(rest[1:])
            return value if np.isfinite(value) else None
    return None
