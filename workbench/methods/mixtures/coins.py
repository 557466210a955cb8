"""The picture of Bernoulli components: each one's probability of each feature."""

from dataclasses import replace
from math import ceil, isqrt, sqrt

import numpy as np

from workbench.algorithms.mixtures.em import Mixture
from workbench.core.messages import Text, msg
from workbench.data.column import Kind
from workbench.figures.association import heat_map
from workbench.figures.figure import Figure, Picker, axis_of
from workbench.figures.gallery import gallery, in_rows
from workbench.figures.view import Choices
from workbench.methods.clustering.rows import Rows

SMALLEST_SIDE = 7


def coins(rows: Rows, mixture: Mixture, choices: Choices) -> Figure:
    """A table whose numeric columns make a square is taken to hold pictures."""
    p, k = mixture.means, len(mixture.weights)
    names = [f"{number} ({weight:.0%})" for number, weight in enumerate(mixture.weights, 1)]
    if rows.has_only_pixels:
        per_line, caption = ceil(sqrt(k)), msg("Each component (with its weight). The lighter a pixel, the likelier a 1.")
        return gallery(in_rows(rows.as_pictures(p), per_line), labels=in_rows(names, per_line), caption=caption)
    pixels = {c.name: place for place, c in enumerate(c for c in rows.table if c.kind is Kind.NUMBER)}
    side = isqrt(len(pixels))
    places = np.array([pixels.get(name, side**2) for name in rows.names])
    is_square = side >= SMALLEST_SIDE and len(pixels) <= side**2 + 1 and np.count_nonzero(places >= side**2) == 0
    layout = choices.get("layout", "pictures") if is_square else "table"
    component, feature = np.indices(p.shape)
    if layout == "table":
        down, across = feature, component
        x, y = axis_of(msg("component (weight)"), names), axis_of("", rows.names)
        caption = msg("The stronger a cell, the likelier a 1.")
    else:
        per_line = ceil(sqrt(k))
        down = component // per_line * (side + 1) + places // side
        across = component % per_line * (side + 1) + places % side
        x, y = (axis_of("", [""] * (at.max() + 1)) for at in (across, down))
        caption = msg("Each component as a picture, in reading order. The stronger a pixel, the likelier a 1.")
    cells = np.full((down.max() + 1, across.max() + 1), -1)
    cells[down, across] = np.arange(p.size).reshape(p.shape)
    shades = np.append(p, np.nan)[cells]

    def describe(i: int, j: int) -> Text:
        index, column = divmod(int(cells[i, j]), p.shape[1])
        return msg("component {number}, {name}: {p:.3f}", number=index + 1, name=rows.names[column], p=shades[i, j])

    figure = heat_map(shades, x, y, lambda i, j: f"{shades[i, j]:.3f}" if layout == "table" else "", describe)
    picker = Picker("layout", msg("show"), {"pictures": msg("pictures"), "table": msg("table")}, layout)
    return replace(figure, caption=caption, pickers=[picker] if is_square else [])
