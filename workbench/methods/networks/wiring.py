"""The weights, drawn as a network."""

from collections.abc import Sequence

import numpy as np

from workbench.algorithms.network.model import Network
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.figures.charts import segments
from workbench.figures.figure import Axis, Figure, Key, axis_of
from workbench.figures.marks import Line, Mark, Points
from workbench.figures.palette import INK

POSITIVE, NEGATIVE = "#8a6fd1", "#009e73"
"""Unlike the first two classes, since a unit's sign says nothing about the class."""
MOST_UNITS = 10
_WIDTHS = 0.3, 0.8, 1.6, 2.8


def strongest(network: Network, layer: int, most: int) -> Ints:
    """The layer's units that have the largest weights, in their own order. The inputs are layer 0."""
    layers = network.layers
    into = np.abs(layers[layer - 1][:, :-1]).sum(axis=1, dtype=float) if layer else 1
    out = np.abs(layers[layer][:, :-1]).sum(axis=0, dtype=float) if layer < len(layers) else 1
    return np.sort(np.argsort(-np.multiply(into, out), kind="stable")[:most])


def wiring(network: Network, inputs: Sequence[Text], outputs: Sequence[Text]) -> Figure:
    sizes, layers = network.plan.shape.sizes, network.layers
    shown = [strongest(network, layer, MOST_UNITS) for layer in range(len(sizes))]
    n_inputs, tallest = len(shown[0]), max(map(len, shown))
    gap = 1 if n_inputs > 1 else 0.5
    span = max(n_inputs - 1, (tallest - 1) * gap / 3, 1)
    heights = [
        (n_inputs - 1) / 2
        + ((len(units) - 1) / 2 - np.arange(len(units))) * (min(span / max(len(units) - 1, 1), 1) if layer else 1)
        for layer, units in enumerate(shown)
    ]
    links = np.concatenate(
        [
            np.stack(np.broadcast_arrays(layer, heights[layer], heights[layer + 1][:, None], own), -1).reshape(-1, 4)
            for layer, weights in enumerate(layers)
            for own in [weights[np.ix_(shown[layer + 1], shown[layer])]]
        ]
    )

    def units(layer: int) -> Points:
        def describe(place: int) -> Text:
            unit = shown[layer][place]
            if not layer:
                return inputs[unit]
            name = outputs[unit] if layer == len(layers) else unit_name(layer, unit)
            return msg("{name}\nbias {bias}", name=name, bias=layers[layer - 1][unit, -1])

        x = np.full(len(shown[layer]), layer)
        return Points(f"units {layer}", x, heights[layer], [INK], symbol="ring", size=11, describe=describe)

    middle, reach = (n_inputs - 1) / 2, span * 0.56
    is_part = any(size > MOST_UNITS for size in sizes)
    return Figure(
        [*_lines(links), *map(units, range(len(sizes)))],
        axis_of("", [msg("in"), *map(str, sizes[1:-1]), msg("out")])._replace(low=-0.15, high=len(layers) + 0.25),
        Axis("", middle - reach, middle + reach, [inputs[unit] for unit in shown[0][::-1]]),
        legend=[Key(msg("positive"), POSITIVE, "line"), Key(msg("negative"), NEGATIVE, "line")],
        caption=msg("The {n} strongest units of each layer.", n=MOST_UNITS) if is_part else "",
    )


def unit_name(layer: int, unit: int) -> Text:
    return msg("layer {layer}, unit {unit}", layer=layer, unit=unit + 1)


def _lines(links: Floats) -> list[Mark]:
    """A line for each sign and width. Widths start on a fixed scale, so that the weights are seen to grow."""
    layer, start, end, weight = links.T
    grade = np.minimum(len(_WIDTHS) * np.abs(weight) / max(np.quantile(np.abs(weight), 0.97), 1.5), len(_WIDTHS) - 1)
    return [
        Line(
            f"{colour} {width}",
            segments(layer[own], layer[own] + 1),
            segments(start[own], end[own]),
            colour,
            width=width,
        )
        for number, width in enumerate(_WIDTHS)
        for colour, sign in ((POSITIVE, 1), (NEGATIVE, -1))
        for own in [(grade.astype(int) == number) & (np.sign(weight) == sign)]
    ]
