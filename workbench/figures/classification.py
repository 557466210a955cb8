"""Pictures of how well a classifier does."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, counted, hinted, msg
from workbench.figures.charts import unit_axis
from workbench.figures.figure import Axis, Figure, Key, axis_of
from workbench.figures.marks import Boxes, Line, Mark, Points, Rule
from workbench.figures.palette import ACCENT, DANGER, INK, MUTED


class ClassCurve(NamedTuple):
    name: Text
    colour: str
    x: Floats
    y: Floats
    thresholds: Floats | None = None


def confusion_matrix(counts: Ints, labels: Sequence[str], caption: Text, chosen: tuple[int, int] | None) -> Figure:
    n = len(labels)
    actual, predicted = np.nonzero(counts + (n <= 20))
    cell, shares, row = (
        counts[actual, predicted],
        counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        n - 1 - actual,
    )

    def describe(i: int) -> Text:
        return counted(
            "{n} row of {actual} ({share:.1%}) was predicted as {predicted}",
            "{n} rows of {actual} ({share:.1%}) were predicted as {predicted}",
            int(cell[i]),
            actual=labels[actual[i]],
            predicted=labels[predicted[i]],
            share=shares[actual[i], predicted[i]],
        )

    cells = Boxes(
        "cells",
        np.column_stack([predicted - 0.485, predicted + 0.485, row - 0.485, row + 0.485]),
        [
            MUTED if not count else ACCENT if right else DANGER
            for count, right in zip(cell, actual == predicted, strict=True)
        ],
        opacities=0.08 + 0.1 * (cell > 0) + 0.4 * shares[actual, predicted],
        texts=[f"{count:,}" for count in cell],
        describe=describe,
        choose=lambda i: ("cell", None if (clicked := (int(actual[i]), int(predicted[i]))) == chosen else clicked),
    )
    marks: list[Mark] = [cells]
    if chosen:
        across, up = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) * 0.475
        marks.append(Line("chosen", chosen[1] + across, n - 1 - chosen[0] + up, INK))
    return Figure(marks, axis_of(msg("predicted"), labels), axis_of(msg("actual"), labels[::-1]), caption=caption)


def class_curves(
    curves: Sequence[ClassCurve],
    labels: tuple[Text, Text],
    caption: Text,
    diagonal: bool = False,
    operating_point: tuple[float, float] | None = None,
    dotted: bool = False,
) -> Figure:
    """ROC, precision-recall and calibration curves, all of which live in the unit square."""
    marks: list[Mark] = (
        [Line("chance", np.arange(2.0), np.arange(2.0), MUTED, width=1, dashed=True)] if diagonal else []
    )
    for number, (name, colour, x, y, _) in enumerate(curves):
        marks.append(Line(f"curve {number}", x, y, colour, name=name))
        if dotted:
            marks.append(Points(f"points {number}", x, y, [colour], size=7))
    legend = [Key(curve.name, curve.colour, "line") for curve in curves]
    figure = Figure(marks, unit_axis(labels[0]), unit_axis(labels[1]), legend=legend, caption=caption)
    if not operating_point or (thresholds := curves[0].thresholds) is None:
        return figure

    def nearest(x: float, y: float) -> dict[str, float]:
        return {"threshold": float(thresholds[np.hypot(curves[0].x - x, curves[0].y - y).argmin()])}

    point = Points(
        "threshold", np.array(operating_point[:1]), np.array(operating_point[1:]), [INK], size=11, on_drag=nearest
    )
    key = Key(hinted(msg("threshold"), msg("(drag)")), INK)
    return replace(figure, marks=[*marks, point], legend=[*legend, key], on_click=nearest)


def threshold_histogram(
    probabilities: Floats, actual: Ints, keys: Sequence[Key], positive: str, threshold: float
) -> Figure:
    """The two classes' predicted probabilities, with the cut between them to drag."""
    edges = np.linspace(0, 1, 26)
    marks: list[Mark] = []
    tallest = 1
    for code, key in enumerate(keys):
        counts = np.histogram(probabilities[actual == code], edges)[0]
        extents = np.column_stack([edges[:-1], edges[1:], 0 * counts, counts])
        marks.append(Boxes(f"class {code}", extents, [key.colour] * len(counts), opacities=0.55))
        tallest = max(tallest, int(counts.max()))
    return Figure(
        [*marks, Rule("threshold", threshold, INK, dashed=False, label=f"{threshold:.2f}", on_drag=_threshold_at)],
        unit_axis(msg("probability of {label}", label=positive)),
        Axis(msg("rows"), 0, tallest * 1.1),
        legend=[key._replace(symbol="box") for key in keys],
        caption=hinted("", msg("Drag the line to move the threshold.")),
    )


def _threshold_at(place: float) -> dict[str, float]:
    return {"threshold": min(max(round(place, 2), 0), 1)}
