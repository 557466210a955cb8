"""Turning the marks that depend on the view (surfaces, curves, crowds of points) into images and lines."""

from typing import NamedTuple

import numpy as np
from contourpy import LineType, contour_generator

from workbench.algorithms.parallel import blocks
from workbench.algorithms.raster import rasterise
from workbench.core.arrays import Floats, joined
from workbench.core.cancel import checkpoint
from workbench.figures.marks import (
    MOST_DRAWN_SINGLY,
    Band,
    Curve,
    Extent,
    Field,
    Image,
    Line,
    Mark,
    Points,
    Ribbon,
    Surface,
)
from workbench.figures.palette import MUTED, rgb

_SHADES = 128
_RASTER_ROLES = {"accent": "#3b74e0"}
_RASTER_GREY = "#808894"


class Window(NamedTuple):
    extent: Extent
    width: int
    height: int


def depends_on_view(mark: Mark) -> bool:
    return isinstance(mark, Surface | Curve | Ribbon) or (isinstance(mark, Points) and len(mark.x) > MOST_DRAWN_SINGLY)


def raster(points: Points, window: Window) -> list[Mark]:
    colours = np.array([rgb(c if c.startswith("#") else _RASTER_ROLES.get(c, _RASTER_GREY)) for c in points.colours])
    index = np.zeros(len(points.x), np.int64) if points.index is None else points.index
    return [
        Image(
            points.key,
            rasterise(points.x, points.y, index, colours[:, ::-1].copy(), *window),
            window.extent,
            False,
            points,
        )
    ]


def curve(mark: Curve | Ribbon, window: Window) -> list[Mark]:
    x = np.linspace(*window.extent[:2], window.width)
    if isinstance(mark, Ribbon):
        return [Band(mark.key, x, *mark.at(x), mark.colour, mark.opacity)]
    return [Line(mark.key, x, mark.at(x), mark.colour, name="")]


def surface(mark: Surface, window: Window, n_cells: int) -> list[Mark]:
    """Shading, and borders placed between the samples, so that even a coarse grid gives a smooth line."""
    (left, right, bottom, top), aspect = window.extent, window.width / window.height
    xs = np.linspace(left, right, max(round((n_cells * aspect) ** 0.5), 2))
    ys = np.linspace(bottom, top, max(n_cells // len(xs), 2))
    x, y, parts = np.tile(xs, len(ys)), np.repeat(ys, len(xs)), []
    for part in blocks(len(x), max(mark.cost, 30), 500_000):
        checkpoint()
        parts.append(mark.at(x[part], y[part]))
    field = Field._make(part if part is None else part.reshape(len(ys), -1) for part in joined(parts))
    colours = np.array([(*rgb(colour)[::-1], 255) if colour else (0, 0, 0, 0) for colour in mark.colours])

    def contours(key: str, heights: list[Floats], colour: str, dashed: bool = False) -> Line:
        found = [contour_generator(xs, ys, z, line_type=LineType.ChunkCombinedNan).lines(0)[0][0] for z in heights]
        gap = np.full((1, 2), np.nan)
        joined = np.concatenate([gap, *(piece for line in found if line is not None for piece in (line, gap))])
        return Line(f"{mark.key} {key}", joined[:, 0], joined[:, 1], colour, width=1, dashed=dashed)

    if field.confidence is None:
        places = np.linspace(0, len(colours) - 1, _SHADES)
        shades = 0.43 * np.array([np.interp(places, range(len(colours)), channel) for channel in colours.T]).T
        shade, lines = field.level * ((_SHADES - 1) / (len(colours) - 1)), []
    else:
        shades = (colours[:, None] * np.linspace(0.09, 0.33, _SHADES)[:, None]).reshape(-1, 4)
        shade = field.level * _SHADES + np.clip(field.confidence, 0, 1) * (_SHADES - 1)
        present = np.flatnonzero(np.bincount(field.level.ravel()))
        clearance = np.clip(field.confidence if field.margins is None else field.margins, 1e-6, 1e6)
        sides = [np.where(field.level == level, clearance, -clearance) for level in present[:-1]]
        lines = [contours("border", sides, mark.border)]
        if field.margins is not None:
            lines.append(contours("margin", [np.minimum(field.margins, 1e6) - 1], MUTED, dashed=True))
    pixels = shades.astype(np.uint8).take(shade[::-1].astype(np.intp), axis=0, mode="clip")
    dx, dy = (xs[1] - xs[0]) / 2, (ys[1] - ys[0]) / 2
    return [Image(mark.key, pixels, (left - dx, right + dx, bottom - dy, top + dy)), *lines]
