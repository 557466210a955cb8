"""What lies under the pointer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.messages import Text
from workbench.core.numbers import format_number
from workbench.figures.figure import Axis, Figure
from workbench.figures.marks import Boxes, Image, Line, Points

REACH = 9
"""In pixels."""


class Hit(NamedTuple):
    lines: Sequence[Text]
    row: int | None = None


def probe(figure: Figure, x: float, y: float, pixel: tuple[float, float]) -> Hit | None:
    """The nearest point, else the nearest named line, else the box; `pixel` is one pixel's size in data units."""
    marks = [mark.points if isinstance(mark, Image) else mark for mark in figure.marks]
    near = [
        mark
        for mark in marks
        if (isinstance(mark, Points) and mark.symbol != "halo") or (isinstance(mark, Line) and mark.name is not None)
    ]
    found = []
    for mark in near:
        close = np.flatnonzero((mark.x > x - REACH * pixel[0]) & (mark.x < x + REACH * pixel[0]))
        distances = np.nan_to_num(np.hypot((mark.x[close] - x) / pixel[0], (mark.y[close] - y) / pixel[1]), nan=np.inf)
        if len(close) and distances.min() < REACH:
            found.append((isinstance(mark, Line), distances.min(), mark, int(close[distances.argmin()])))
    if found:
        *_, mark, point = min(found, key=lambda entry: entry[:2])
        values = [
            _reading(axis, value)
            for axis, value in ((figure.x, mark.x[point]), (figure.y, mark.y[point]))
            if axis.label
        ]
        if isinstance(mark, Line):
            return Hit([mark.name, *values] if mark.name else values)
        return Hit(
            [mark.describe(point), *values] if mark.describe else values,
            None if mark.rows is None else int(mark.rows[point]),
        )
    for boxes in (mark for mark in marks if isinstance(mark, Boxes)):
        left, right, bottom, top = boxes.extents.T
        for box in np.flatnonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top)).tolist():
            return Hit([boxes.describe(box) if boxes.describe else _reading(figure.y, top[box])])
    return None


def _reading(axis: Axis, value: float) -> str:
    place = min(max(round(value), 0), len(axis.ticks) - 1)
    return f"{axis.label}: {axis.ticks[place] if axis.ticks else format_number(10**value if axis.log else value)}"
