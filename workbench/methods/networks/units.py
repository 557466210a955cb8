"""What each hidden unit responds to: a small picture of it over the boundary's plane."""

import numpy as np

from workbench.algorithms.network.model import Network
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Axis, Figure, Key
from workbench.figures.marks import Boxes, Image, Line, Mark
from workbench.figures.palette import MUTED, rgb
from workbench.methods.networks.wiring import NEGATIVE, POSITIVE, strongest, unit_name
from workbench.methods.plane import Plane

SIDE, ACROSS, MOST_ROWS = 40, 8, 4
_HALF = 0.45


def unit_surfaces(fitted: Fitted, plane: Plane) -> Figure:
    network: Network = fitted.model
    sizes = network.plan.sizes[1:-1]
    x, y = (np.linspace(axis.low, axis.high, SIDE) for axis in (plane.x_axis, plane.y_axis))
    places = (x, x) if plane.shows_target else (np.tile(x, SIDE), np.repeat(y[::-1], SIDE))
    X = fitted.training.preparation.apply(plane.lift(*places))
    most = ACROSS * max(MOST_ROWS // len(sizes), 1)
    marks: list[Mark] = []
    tiles, names, labels = [], list[Text](), list[Text]()
    for layer in range(len(sizes), 0, -1):
        shown, values = strongest(network, layer, most), network.units(X, layer)
        n_rows = -(-len(shown) // ACROSS)
        for place, unit in enumerate(shown):
            across, up = place % ACROSS, len(labels) + n_rows - 1 - place // ACROSS
            tiles.append(tile := (across - _HALF, across + _HALF, up - _HALF, up + _HALF))
            marks.append((_curve if plane.shows_target else _shading)(f"unit {len(tiles)}", values[unit], tile))
            names.append(
                msg(
                    "{name}\nfrom {low:.3g} to {high:.3g}",
                    name=unit_name(layer, unit),
                    low=values[unit].min(),
                    high=values[unit].max(),
                )
            )
        labels += [*[""] * (n_rows - 1), msg("layer {layer}", layer=layer)]
    frames = Boxes("frames", np.array(tiles), [MUTED] * len(tiles), opacities=0.08, describe=names.__getitem__)
    width, spare = min(max(*sizes, 4), ACROSS), max(min(max(sizes), ACROSS) * 0.4 - len(labels), 0) / 2
    return Figure(
        [frames, *marks],
        Axis("", -0.5, width - 0.5, [""]),
        Axis("", -0.5 - spare, len(labels) - 0.5 + spare, labels),
        legend=[]
        if plane.shows_target
        else [Key(msg("positive"), POSITIVE, "box"), Key(msg("negative"), NEGATIVE, "box")],
        caption=_caption(plane, most if max(sizes) > most else None),
        pickers=plane.pickers,
        held=plane.held,
    )


def _scaled(values: Floats) -> Floats:
    return values / (np.abs(values).max() or 1)


def _shading(key: str, values: Floats, tile: tuple[float, float, float, float]) -> Image:
    strength = _scaled(values).reshape(SIDE, SIDE, 1)
    colours = np.where(strength > 0, (*rgb(POSITIVE)[::-1], 255), (*rgb(NEGATIVE)[::-1], 255))
    return Image(key, (colours * np.abs(strength) * 0.9).astype(np.uint8), tile)


def _curve(key: str, values: Floats, tile: tuple[float, float, float, float]) -> Line:
    left, right, bottom, top = tile
    return Line(key, np.linspace(left, right, SIDE), (bottom + top) / 2 + 0.9 * _HALF * _scaled(values), POSITIVE)


def _caption(plane: Plane, most: int | None) -> Text:
    x, y = plane.x_axis.label, plane.y_axis.label
    caption = (
        msg("Each unit's output along {x}, on its own scale.", x=x)
        if len(plane.axes) == 1
        else msg("Each unit's output over {x} (across) and {y} (up), on its own scale.", x=x, y=y)
    )
    if most:
        caption = msg("{caption} The {n} strongest units of each layer.", caption=caption, n=most)
    if plane.held:
        return msg("{caption} The other features are held, as in the model's picture.", caption=caption)
    return caption
