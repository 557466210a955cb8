"""How columns go together: heat maps and scatter plots."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.figures.figure import Axis, Figure, Key, axis_of, axis_over
from workbench.figures.marks import Boxes, Image, Line, Mark, Points
from workbench.figures.palette import ACCENT, DANGER, MUTED, class_colours, rgb

POSITIVE, NEGATIVE = class_colours(5)[::4]
MOST_CELLS_DRAWN = 1000
"""A heat map of more cells is an image."""
MOST_MATRIX_ROWS, MATRIX_BINS = 20_000, 12


def heat_map(
    shades: Floats, x: Axis, y: Axis, write: Callable[[int, int], str], describe: Callable[[int, int], Text]
) -> Figure:
    """`shades` run from −1 to 1, and are NaN where a cell is blank. The first row is on top."""
    n_rows, n_columns = shades.shape
    row, column = np.nonzero(~np.isnan(shades))
    shade, level = shades[row, column], n_rows - 1 - row
    opacities, is_image = 0.04 + 0.72 * np.abs(shade), shades.size > MOST_CELLS_DRAWN
    half = 0.5 if is_image else 0.48
    cells = Boxes(
        "cells",
        np.column_stack([column - half, column + half, level - half, level + half]),
        []
        if is_image
        else [POSITIVE if one >= 0 else NEGATIVE for one in shade],  # unpainted, they still answer a hover
        opacities=opacities,
        texts=[] if is_image else list(map(write, row.tolist(), column.tolist())),
        describe=lambda cell: describe(row[cell], column[cell]),
    )
    marks: list[Mark] = [cells]
    if is_image:
        pixels = np.zeros((n_rows, n_columns, 4), np.uint8)
        inks = np.array([(*rgb(colour)[::-1], 255) for colour in (NEGATIVE, POSITIVE)])
        pixels[row, column] = inks[(shade >= 0).astype(int)] * opacities[:, None]
        marks.append(Image("image", pixels, (x.low, x.high, y.low, y.high), smooth=False))
    return Figure(marks, x, y._replace(ticks=y.ticks[::-1]))


def scatter(x: Floats, y: Floats, labels: tuple[Text, Text], with_line: bool) -> Figure:
    """The least-squares line is left out if `x` does not vary."""
    marks: list[Mark] = [Points("values", x, y, [ACCENT], size=7)]
    legend = []
    if with_line and len(x) and np.ptp(x):
        ends, scaled = np.array([x.min(), x.max()]), (x - x.mean()) / np.ptp(x)
        slope = scaled @ (y - y.mean()) / (scaled @ scaled)
        marks.append(Line("line", ends, y.mean() + slope * (ends - x.mean()) / np.ptp(x), DANGER))
        legend.append(Key(msg("least-squares line"), DANGER, "line"))
    return Figure(marks, axis_over(labels[0], x), axis_over(labels[1], y), legend=legend)


def scatter_matrix(variables: Mapping[str, Floats], group: Ints, keys: Sequence[Key]) -> Figure:
    """Each cell spans its two variables' ranges. Rows whose `group` is negative are left out."""
    rows = np.flatnonzero(group >= 0)
    caption: Text = msg("Each cell spans the full range of its two columns. Histograms are on the diagonal.")
    if len(rows) > MOST_MATRIX_ROWS:
        caption = msg("A random {shown} of the {all} rows.", shown=MOST_MATRIX_ROWS, all=len(rows))
        rows = np.random.default_rng(0).choice(rows, MOST_MATRIX_ROWS, replace=False)
    k, names, values = len(variables), list(variables), np.array([variable[rows] for variable in variables.values()])
    low, high = np.fmin.reduce(values, axis=1)[:, None], np.fmax.reduce(values, axis=1)[:, None]
    places = 0.86 * (values - (low + high) / 2) / np.where(high > low, high - low, 1)
    cells = np.array(list(product(range(k), repeat=2)))
    marks: list[Mark] = [
        Boxes(
            "cells",
            np.repeat(cells, 2, axis=1) + np.tile([-0.48, 0.48], 2),
            [MUTED] * k * k,
            opacities=0.07,
            describe=lambda cell: msg(
                "{first} and {second}", first=names[cells[cell, 0]], second=names[k - 1 - cells[cell, 1]]
            ),
        )
    ]
    edges = np.linspace(-0.431, 0.431, MATRIX_BINS + 1)
    for at, place in enumerate(places):
        counts = np.histogram(place[~np.isnan(place)], edges)[0]
        floor = np.full(MATRIX_BINS, k - 1.48 - at)
        bars = np.column_stack(
            [at + edges[:-1], at + edges[1:] - 0.008, floor, floor + 0.9 * counts / max(counts.max(), 1)]
        )
        marks.append(Boxes(f"bars {at}", bars, [MUTED] * MATRIX_BINS, opacities=0.55))
    across, down = cells[cells[:, 0] != cells[:, 1]].T
    pair, row = np.nonzero(~np.isnan(places[across] + places[down]))
    i, j = across[pair], down[pair]

    def describe(point: int) -> Text:
        readings = [msg("{name}: {value}", name=names[at], value=values[at, row[point]]) for at in (i[point], j[point])]
        return msg("{items}", items=readings)

    x, y, colours = i + places[i, row], k - 1 - j + places[j, row], [key.colour for key in keys]
    marks.append(Points("values", x, y, colours, group[rows][row], size=5, describe=describe))
    return Figure(
        marks, axis_of("", names), axis_of("", names[::-1]), legend=keys if len(keys) > 1 else (), caption=caption
    )
