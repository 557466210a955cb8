"""Where the keyboard's pointer goes: from one thing that the mouse could hover over to the next."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.figures.figure import Figure
from workbench.figures.marks import MOST_DRAWN_SINGLY, Boxes, Extent
from workbench.ui.pictures.probing import REACH, hovered

Place = tuple[float, float]
FREE_STEP = 20
"""In pixels, where a click counts anywhere and there is nothing to stop at."""


def next_place(
    figure: Figure, at: Place | None, way: tuple[int, int], view: Extent, pixel: tuple[float, float]
) -> Place | None:
    """The nearest stop in view that lies that way. The first is the one nearest to the middle."""
    low, high, stops = np.array(view[::2]), np.array(view[1::2]), _stops(figure)
    stops = stops[((low <= stops) & (stops <= high)).all(axis=1)]
    at = at if at and ((low <= at) & (at <= high)).all() else None
    start = np.array(at) if at else (low + high) / 2
    offsets = (stops - start) / pixel
    if at:
        ahead, aside = offsets @ way, np.abs(offsets @ way[::-1])
        is_ahead = (ahead >= aside) & (ahead > (REACH if len(stops) > MOST_DRAWN_SINGLY else 0))
        stops, offsets = stops[is_ahead], offsets[is_ahead]
    if len(stops):
        x, y = stops[np.hypot(*offsets.T).argmin()]
    elif figure.on_click:
        x, y = np.clip(start + FREE_STEP * np.multiply(way, pixel), low, high)
    else:
        return at
    return float(x), float(y)


def _stops(figure: Figure) -> Floats:
    """(stops, 2)."""
    points = [np.column_stack([mark.x, mark.y]) for mark in hovered(figure)]
    boxes = [_within(mark.extents) for mark in figure.marks if isinstance(mark, Boxes) and len(mark.extents)]
    return np.concatenate([np.empty((0, 2)), *points, *boxes])


def _within(extents: Floats) -> Floats:
    """The boxes' middles; but bars are met in a straight line, where they all overlap, so that none is skipped."""
    lows, highs = extents[:, ::2], extents[:, 1::2]
    low, high = lows.max(axis=0), highs.min(axis=0)
    return np.where(low <= high, low + high, lows + highs) / 2
