"""Pictures of clusters that have centres."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.algorithms import kmeans
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.evaluation.preparation import Preparation
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Axis, Figure, Key, axis_over
from workbench.figures.marks import Band, Field, Line, Mark, Points, Rule, Surface
from workbench.figures.palette import INK, MUTED, class_colours
from workbench.figures.view import Content, Notice
from workbench.methods.plane import Plane


def cells(
    now: kmeans.Clustering,
    X: Floats,
    row_number: Callable[[int], int],
    preparation: Preparation,
    plane: Plane,
    on_click: Callable[[float, float], Mapping[str, Any]] | None,
) -> Figure:
    """The rows by cluster, each centre's cell, and the trail that the centres have left."""
    k, cut_by = len(now.centres), now.assigned_to
    colours = class_colours(k)
    marks: list[Mark] = [Points("rows", plane.x, plane.y, [MUTED], size=7)]
    if cut_by is not None:
        labels = kmeans.assign(X, cut_by).labels

        def field(x: Floats, y: Floats) -> Field:
            return Field(*kmeans.nearest_and_lead(preparation.apply(plane.lift(x, y)), cut_by))

        def describe(row: int) -> Text:
            return msg("row {row}: cluster {cluster}", row=row_number(row), cluster=labels[row] + 1)

        marks = [
            Surface("cells", field, colours, MUTED, len(plane.base)),
            Points("rows", plane.x, plane.y, colours, labels, size=7, describe=describe),
        ]
    x, y = (values.reshape(-1, k) for values in plane.project(preparation.undo(np.concatenate(now.trail))))
    y = y if len(plane.axes) > 1 else 0 * y
    breaks = np.full((1, k), np.nan)
    marks += [
        Line("trails", np.vstack([x, breaks]).T.ravel(), np.vstack([y, breaks]).T.ravel(), INK, width=1.5),
        Points("earlier centres", x[:-1].ravel(), y[:-1].ravel(), [INK], size=5),
        Points("starts", x[0], y[0], [INK], symbol="ring", size=11),
        Points("centres", x[-1], y[-1], colours, np.arange(k), symbol="cross", size=18),
    ]
    hint = {"caption": msg("Click to place a starting centre.")} if on_click else {}
    return plane.figure(
        marks,
        legend=[*_keys(k), Key(msg("start"), INK, "ring"), Key(msg("centre"), MUTED, "cross")],
        on_click=on_click,
        **hint,
    )


def silhouettes(X: Floats, centres: Floats) -> Content:
    labels = kmeans.assign(X, centres).labels
    if labels.min() == labels.max():
        return Notice(msg("A silhouette needs at least two clusters."))
    values, start = kmeans.silhouettes(X, labels), 0
    marks: list[Mark] = [Rule("mean", values.mean(), INK, vertical=False, label=msg("mean {mean}", mean=values.mean()))]
    for cluster, colour in enumerate(class_colours(len(centres))):
        heights = np.repeat(np.sort(values[labels == cluster])[::-1], 2)
        x = start + (np.arange(len(heights)) + 1) // 2
        marks.insert(0, Band(f"cluster {cluster}", x, 0 * x, heights, colour, 0.8))
        start += len(heights) // 2
    return Figure(
        marks,
        Axis(msg("rows, by cluster"), 0, len(X)),
        axis_over(msg("silhouette"), values, 0, 1),
        legend=_keys(len(centres)),
        caption=msg("Near 1, a row sits well in its cluster; below 0, it is closer to another."),
    )


def by_cluster_count(table: pd.DataFrame, column: str, chosen: int) -> Figure:
    label, caption = {
        "inertia": (msg("inertia"), msg("Look for the bend, after which more clusters gain little.")),
        "silhouette": (msg("mean silhouette"), msg("Higher means better separated.")),
    }[column]
    figure = curves(
        table["n_clusters"].to_numpy(float), [Series(label, table[column].to_numpy())], msg("clusters"), label
    )
    return replace(figure, marks=[*figure.marks, Rule("chosen", chosen, INK)], caption=caption)


def _keys(k: int) -> list[Key]:
    return [Key(str(number), colour) for number, colour in enumerate(class_colours(k), 1)]
