"""What lies under the pointer."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from workbench.core.messages import Text
from workbench.core.numbers import format_number
from workbench.figures.figure import Axis, Figure
from workbench.figures.marks import Boxes, Image, Line, Points, Rule

REACH = 9
"""In pixels."""


NOTHING = "row", None
Drag = Callable[[float, float], Mapping[str, Any]]


class Hit(NamedTuple):
    lines: Sequence[Text]
    choice: tuple[str, Any] = NOTHING


def hovered(figure: Figure) -> list[Points | Line]:
    """The marks whose points have something to say."""
    marks = [mark.points if isinstance(mark, Image) else mark for mark in figure.marks]
    return [
        mark
        for mark in marks
        if (isinstance(mark, Points) and mark.symbol != "halo") or (isinstance(mark, Line) and mark.name is not None)
    ]


def probe(figure: Figure, x: float, y: float, pixel: tuple[float, float]) -> Hit | None:
    """The nearest point, else the nearest named line, else the box; `pixel` is one pixel's size in data units."""
    found = []
    for mark in hovered(figure):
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
            NOTHING if mark.rows is None else ("row", int(mark.rows[point])),
        )
    for boxes in (mark for mark in figure.marks if isinstance(mark, Boxes)):
        left, right, bottom, top = boxes.extents.T
        for box in np.flatnonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top)).tolist():
            text = boxes.describe(box) if boxes.describe else _reading(figure.y, top[box])
            return Hit([text], boxes.choose(box) if boxes.choose else NOTHING)
    return None


def handle(figure: Figure, x: float, y: float, pixel: tuple[float, float]) -> Drag | None:
    """What a drag from here does, if it moves a mark."""
    for mark in figure.marks:
        if isinstance(mark, Rule) and (slide := mark.on_drag):
            across = 0 if mark.vertical else 1
            if abs(mark.at - (x, y)[across]) < REACH * pixel[across]:
                return partial(_slid, slide, across)
        if not (isinstance(mark, Points) and mark.on_drag):
            continue
        if (np.hypot((mark.x - x) / pixel[0], (mark.y - y) / pixel[1]) < REACH).any():
            return mark.on_drag
    return None


def _slid(slide: Callable[[float], Mapping[str, Any]], across: int, *at: float) -> Mapping[str, Any]:
    return slide(at[across])


def _reading(axis: Axis, value: float) -> str:
    place = min(max(round(value), 0), len(axis.ticks) - 1)
    return f"{axis.label}: {axis.ticks[place] if axis.ticks else format_number(10**value if axis.log else value)}"
