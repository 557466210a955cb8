"""Gaussian components over the rows: ellipses on a plane, or bells on a line."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.algorithms.mixtures.em import Mixture
from workbench.algorithms.mixtures.gaussian import Gaussians
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.figures.figure import Figure, Key, axis_over
from workbench.figures.marks import Boxes, Curve, Line, Mark, Points
from workbench.figures.palette import INK, MUTED, class_colours, rgb
from workbench.figures.view import Choices
from workbench.methods.clustering.pictures import cluster_keys
from workbench.methods.clustering.rows import Rows
from workbench.methods.plane import Plane

SHADES, GREY = 6, 150
_ANGLES = np.append(np.linspace(0, 2 * np.pi, 73), np.nan)
_RINGS = np.hstack([radius * np.array([np.cos(_ANGLES), np.sin(_ANGLES)]) for radius in (1, 2)])


def ellipses(rows: Rows, gaussians: Gaussians, mixture: Mixture, shares: Floats | None, choices: Choices) -> Figure:
    """Each component's marginal distribution on the plane. `shares` is None before the first E step."""
    plane, k = rows.space.plane(choices), len(mixture.weights)
    colours, points = class_colours(k), _points(rows, plane, shares)
    corners = gaussians.centre + np.vstack([np.zeros(gaussians.width), np.diag(gaussians.unit)])
    origin, *tips = np.column_stack(plane.project(corners))
    directions = tips - origin
    centres, covariances = origin + mixture.means @ directions, gaussians.covariances_along(mixture, directions)
    if len(plane.axes) == 1:
        return _bells(plane, points, mixture.weights, centres[:, 0], np.sqrt(covariances[:, 0, 0]))
    marks: list[Mark] = [points]
    for index, (centre, covariance) in enumerate(zip(centres, covariances, strict=True)):
        scale = np.sqrt(covariance.diagonal())
        r = np.clip(covariance[0, 1] / scale.prod(), -1, 1)
        x, y = centre[:, None] + scale[:, None] * ([[1, 0], [r, np.sqrt(1 - r * r)]] @ _RINGS)
        marks.append(Line(f"ellipses {index}", x, y, colours[index], width=1.8))
    marks.append(Points("means", centres[:, 0], centres[:, 1], colours, np.arange(k), symbol="cross", size=16))
    caption = msg("Ellipses are at 1 and 2 standard deviations. The greyer a row, the more it is shared.")
    return plane.figure(marks, legend=cluster_keys(k), caption=caption, held=())


def _points(rows: Rows, plane: Plane, shares: Floats | None) -> Points:
    if shares is None:
        return Points("rows", plane.x, plane.y, [MUTED], size=7)
    labels, top = shares.argmax(axis=0), shares.max(axis=0)
    doubt = np.minimum(np.round(2 * (1 - top) * (SHADES - 1)).astype(int), SHADES - 1)
    colours = [
        "#" + bytes(round(part + (GREY - part) * shade / (SHADES - 1)) for part in rgb(colour)).hex()
        for colour in class_colours(len(shares))
        for shade in range(SHADES)
    ]

    def describe(row: int) -> Text:
        return msg(
            "row {row}: {share:.0%} component {number}", row=rows.number(row), share=top[row], number=labels[row] + 1
        )

    return Points("rows", plane.x, plane.y, colours, labels * SHADES + doubt, size=7, describe=describe)


def _bells(plane: Plane, points: Points, weights: Floats, means: Floats, deviations: Floats) -> Figure:
    x = plane.x[~np.isnan(plane.x)]
    heights, edges = np.histogram((x - x.min()), int(np.clip(1.5 * np.sqrt(len(x)), 5, 80)), density=True)
    edges, top = edges + x.min(), heights.max()

    def density(which: slice, at: Floats) -> Floats:
        z = (at[:, None] - means[which]) / deviations[which]
        return np.exp(-z * z / 2) @ (weights / deviations)[which] / np.sqrt(2 * np.pi)

    bars = np.column_stack([edges[:-1], edges[1:], 0 * heights, heights])
    marks: list[Mark] = [
        Boxes("histogram", bars, [MUTED] * len(bars), opacities=0.25),
        Curve("mixture", partial(density, slice(None)), INK),
        *(
            Curve(f"component {index}", partial(density, slice(index, index + 1)), colour)
            for index, colour in enumerate(class_colours(len(weights)))
        ),
        replace(points, y=top * (0.12 * plane.y - 0.07)),
    ]
    return Figure(
        marks,
        plane.x_axis,
        axis_over(msg("density"), -0.1 * top, 1.15 * top),
        legend=[*cluster_keys(len(weights)), Key(msg("mixture"), INK, "line")],
        caption=msg("The rows lie below. The greyer a row, the more it is shared."),
    )
