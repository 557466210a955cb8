"""The picture of Bernoulli components: each one's probability of each feature."""

from dataclasses import replace
from math import ceil, isqrt, sqrt

import numpy as np

from workbench.algorithms.mixtures.em import Mixture
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.data.column import Kind
from workbench.evaluation.features import Feature
from workbench.figures.association import heat_map
from workbench.figures.figure import Figure, Picker, axis_of
from workbench.figures.gallery import gallery, in_rows
from workbench.figures.view import Choices
from workbench.methods.clustering.rows import Rows

SMALLEST_SIDE = 7


def coins(rows: Rows, mixture: Mixture, choices: Choices) -> Figure:
    names = [f"{number} ({weight:.0%})" for number, weight in enumerate(mixture.weights, 1)]
    if (pictures := _as_pictures(rows, mixture.means)) is None:
        return _table(rows, mixture.means.T, names)
    per_row, layout = ceil(sqrt(len(names))), choices.get("layout", "pictures")
    if layout == "table":
        figure = _table(rows, mixture.means.T, names)
    else:
        caption = msg("Each component, with its weight. The lighter a pixel, the likelier a 1.")
        figure = gallery(in_rows(pictures, per_row), labels=in_rows(names, per_row), caption=caption)
    options = {"pictures": msg("pictures"), "table": msg("table")}
    return replace(figure, pickers=[Picker("layout", msg("show"), options, layout)])


def meaning(feature: Feature) -> str:
    """What a 1 stands for."""
    return feature.name if feature.levels[1:] in ((), ("1",)) else f"{feature.name} = {feature.levels[1]}"


def _table(rows: Rows, p: Floats, names: list[str]) -> Figure:
    def describe(i: int, j: int) -> Text:
        return msg("component {number}, {name}: {p:.3f}", number=j + 1, name=rows.names[i], p=p[i, j])

    axes = axis_of(msg("component (weight)"), names), axis_of("", list(map(meaning, rows.features)))
    figure = heat_map(p, *axes, lambda i, j: f"{p[i, j]:.3f}", describe)
    return replace(figure, caption=msg("The stronger a cell, the likelier a 1."))


def _as_pictures(rows: Rows, p: Floats) -> Floats | None:
    """A table whose numeric columns make a square, perhaps with a label after them, is taken to hold pictures too."""
    if rows.has_pixels:
        return rows.as_pictures(p)
    pixels = {c.name: place for place, c in enumerate(c for c in rows.table if c.kind is Kind.NUMBER)}
    side = isqrt(len(pixels))
    places = [pixels.get(name, side**2) for name in rows.names]
    if side < SMALLEST_SIDE or len(pixels) > side**2 + 1 or max(places) >= side**2:
        return None
    pictures = np.zeros((len(p), side**2))
    pictures[:, places] = p
    return pictures.reshape(-1, side, side, 1)
