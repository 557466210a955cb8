"""The weights, drawn as a network."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.algorithms.network.model import Network
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.figures.charts import segments
from workbench.figures.figure import Axis, Figure, Key, axis_of
from workbench.figures.marks import Line, Points
from workbench.figures.palette import INK

POSITIVE, NEGATIVE = "#8a6fd1", "#009e73"
"""Unlike the first two classes, since a unit's sign says nothing about the class."""
MOST_UNITS = 8
_WIDTHS = 0.3, 0.8, 1.6, 2.8


def strongest(network: Network, layer: int, most: int) -> Ints:
    """The layer's units that have the largest weights, in their own order. The inputs are layer 0."""
    layers = network.layers
    into = np.abs(layers[layer - 1][:, :-1]).sum(axis=1, dtype=float) if layer else 1
    out = np.abs(layers[layer][:, :-1]).sum(axis=0, dtype=float) if layer < len(layers) else 1
    return np.sort(np.argsort(-np.multiply(into, out), kind="stable")[:most])


def wiring(network: Network, inputs: Sequence[Text], outputs: Sequence[Text]) -> Figure:
    sizes, layers = network.plan.sizes, network.layers
    shown = [strongest(network, layer, MOST_UNITS) for layer in range(len(sizes))]
    # Inputs stand at whole heights, where the axis can name them.
    middle, span = (len(shown[0]) - 1) / 2, max(len(shown[0]) - 1, 1)
    heights = [middle + ((n - 1) / 2 - np.arange(n)) * span / max(n - 1, span) for n in map(len, shown)]
    links = []
    for layer, weights in enumerate(layers):
        own = weights[np.ix_(shown[layer + 1], shown[layer])]
        # Never less than twice the size of random weights, so that they are seen to grow.
        scale = max(np.abs(own).max(), 2 * (6 / sum(weights.shape)) ** 0.5)
        parts = np.broadcast_arrays(layer, heights[layer], heights[layer + 1][:, None], own / scale)
        links.append(np.stack(parts).reshape(4, -1))

    def units(layer: int) -> Points:
        def describe(place: int) -> Text:
            unit = shown[layer][place]
            if not layer:
                return inputs[unit]
            name = outputs[unit] if layer == len(layers) else unit_name(layer, unit)
            return msg("{name}\nbias {bias}", name=name, bias=layers[layer - 1][unit, -1])

        x = np.full(len(shown[layer]), layer)
        return Points(f"units {layer}", x, heights[layer], [INK], symbol="ring", size=11, describe=describe)

    is_part = any(size > MOST_UNITS for size in sizes)
    return Figure(
        [*_lines(*np.hstack(links)), *map(units, range(len(sizes)))],
        axis_of("", [msg("in"), *map(str, sizes[1:-1]), msg("out")])._replace(low=-0.15, high=len(layers) + 0.25),
        Axis("", middle - 0.58 * span, middle + 0.58 * span, [inputs[unit] for unit in shown[0][::-1]]),
        legend=[Key(msg("positive"), POSITIVE, "line"), Key(msg("negative"), NEGATIVE, "line")],
        caption=msg("The {n} strongest units of each layer.", n=MOST_UNITS) if is_part else "",
    )


def unit_name(layer: int, unit: int) -> Text:
    return msg("layer {layer}, unit {unit}", layer=layer, unit=unit + 1)


def _lines(layer: Floats, start: Floats, end: Floats, strength: Floats) -> Iterator[Line]:
    """One for each sign and width."""
    grades = np.ceil(len(_WIDTHS) * np.abs(strength)) * np.sign(strength)
    for grade, width in enumerate(_WIDTHS, 1):
        for colour, own in (POSITIVE, grades == grade), (NEGATIVE, grades == -grade):
            x, y = segments(layer[own], layer[own] + 1), segments(start[own], end[own])
            yield Line(f"{colour} {grade}", x, y, colour, width=width)
