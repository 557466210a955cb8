"""General charts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.core.steps import Moment
from workbench.figures.figure import Axis, Figure, Key, axis_of, axis_over
from workbench.figures.marks import Band, Boxes, Line, Mark, Points, Rule
from workbench.figures.palette import ACCENT, INK, MUTED

MOST_BARS = 25
MOST_TRACE_POINTS = 400


class Series(NamedTuple):
    name: Text
    values: Floats
    colour: str = ACCENT
    spread: Floats | None = None


def curves(x: Floats, series: Sequence[Series], x_label: Text, y_label: Text, dotted: bool = True) -> Figure:
    marks: list[Mark] = []
    reach = []
    for number, (name, values, colour, spread) in enumerate(series):
        if spread is not None:
            marks.append(Band(f"band {number}", x, values - spread, values + spread, colour))
            reach += [values - spread, values + spread]
        marks.append(Line(f"line {number}", x, values, colour, name=name))
        if dotted:
            marks.append(Points(f"points {number}", x, values, [colour], size=7))
        reach.append(values)
    legend = [Key(one.name, one.colour, "line") for one in series] if len(series) > 1 else []
    return Figure(marks, axis_over(x_label, x, margin=0.04), axis_over(y_label, *reach), legend=legend)


def trace(moment: Moment, name: str, label: Text, x_name: str = "iteration", x_label: Text | None = None) -> Figure:
    """One scalar over the whole run, with a cursor at this step."""
    n = min(len(moment.trace[name]), len(moment.trace[x_name]))
    every = -(-n // MOST_TRACE_POINTS)
    x, y = (np.array([*moment.trace[key][: n - 1 : every], moment.trace[key][n - 1]], float) for key in (x_name, name))
    figure = curves(x, [Series(label, y)], x_label or msg("iteration"), label, dotted=n <= 30)
    cursor = Rule("cursor", moment.trace[x_name][min(moment.number, n) - 1], INK)
    return Figure([*figure.marks, cursor], figure.x, figure.y)


def ranking(
    names: Sequence[Text],
    values: Floats,
    label: Text,
    spread: Floats | None = None,
    marked: int | None = None,
    chooses: str | None = None,
) -> Figure:
    """Horizontal bars, the largest on top. If one is marked, the others are muted.

    A click on a bar makes its name the viewer's choice under the key `chooses`.
    """
    order = np.argsort(-values, kind="stable")[: min(MOST_BARS, int(np.isfinite(values).sum()))][::-1]
    at, shown = np.arange(len(order)), values[order]
    extents = np.column_stack([np.minimum(shown, 0), np.maximum(shown, 0), at - 0.32, at + 0.32])
    colours = [ACCENT if marked in (None, item) else MUTED for item in order]
    marks: list[Mark] = [
        Boxes(
            "bars",
            extents,
            colours,
            describe=lambda i: msg("{name}: {value}", name=names[order[i]], value=shown[i]),
            choose=(lambda i: (chooses, names[order[i]])) if chooses else None,
        )
    ]
    reach = [shown]
    if spread is not None:
        reach = [shown - spread[order], shown + spread[order]]
        marks.append(Line("spread", segments(*reach), segments(at, at), INK, width=1))
    caption = msg("The largest {shown} of {all}.", shown=len(order), all=len(names)) if len(names) > MOST_BARS else ""
    y = axis_of("", [names[item] for item in order])
    return Figure(marks, axis_over(label, 0, *reach), y._replace(low=min(y.low, y.high - 5)), caption=caption)


def segments(*stops: Floats) -> Floats:
    """One coordinate of a line made of separate strokes: each stroke's start, and then its later stops."""
    return np.column_stack([*stops, np.full(len(stops[0]), np.nan)]).ravel()


def sheaf(key: str, x: Floats, heights: Floats, width: float) -> Line:
    """Many faint lines over the same x; `heights` is (x, lines)."""
    return Line(key, segments(*np.broadcast_to(x[:, None], heights.shape)), segments(*heights), MUTED, width=width)


def unit_axis(label: Text) -> Axis:
    return Axis(label, -0.04, 1.04)


def jitter(n: int, width: float, seed: int = 0) -> Floats:
    return np.random.default_rng(seed).uniform(-width, width, n)
