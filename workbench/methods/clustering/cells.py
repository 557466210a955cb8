"""The picture of k-means."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from workbench.algorithms import kmeans
from workbench.core.arrays import Floats
from workbench.core.messages import hinted, msg
from workbench.evaluation.preparation import Preparation
from workbench.figures.figure import Figure, Key
from workbench.figures.marks import Field, Line, Mark, Points, Surface
from workbench.figures.palette import INK, MUTED, class_colours
from workbench.methods.clustering.pictures import cluster_keys
from workbench.methods.clustering.rows import Rows
from workbench.methods.plane import Plane


def cells(
    now: kmeans.Clustering,
    X: Floats,
    rows: Rows,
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

        marks = [
            Surface("cells", field, colours, MUTED, len(plane.base)),
            Points("rows", plane.x, plane.y, colours, labels, size=7, describe=rows.describer(labels)),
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
    hint = {"caption": hinted("", msg("Click to place a starting centre."))} if on_click else {}
    return plane.figure(
        marks,
        legend=[*cluster_keys(k), Key(msg("start"), INK, "ring"), Key(msg("centre"), MUTED, "cross")],
        on_click=on_click,
        **hint,
    )
