"""A plot: marks, axes, a legend, and what the viewer may choose."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Text
from workbench.figures.marks import Extent, Mark, Symbol


class Axis(NamedTuple):
    label: Text
    low: float
    high: float
    ticks: Sequence[Text] = ()
    """Names for the positions 0, 1, 2…, in place of numbers."""
    log: bool = False
    """Positions are base-10 logarithms, and are labelled with the numbers that they stand for."""


def axis_over(label: Text, *values: Floats | float, margin: float = 0.06) -> Axis:
    """An axis that shows all of the values, with some air."""
    joined = np.concatenate([np.ravel(part) for part in values]).astype(float, copy=False)
    joined = joined[np.isfinite(joined)]
    low, high = (float(joined.min()), float(joined.max())) if len(joined) else (0.0, 1.0)
    air = max((high - low) * margin, abs(high) * 1e-9) if high > low else abs(high) / 10 or 0.5
    return Axis(label, low - air, high + air)


def axis_of(label: Text, names: Sequence[Text]) -> Axis:
    return Axis(label, -0.5, len(names) - 0.5, tuple(names))


class Key(NamedTuple):
    """An entry in the legend."""

    label: Text
    colour: str
    symbol: Symbol | Literal["line", "dashes", "box"] = "dot"


class Picker(NamedTuple):
    key: str
    label: Text
    options: Mapping[Any, Text]
    value: Any


class TextBox(NamedTuple):
    """Every keystroke makes its text the viewer's choice."""

    key: str
    label: Text
    value: str
    placeholder: Text = ""
    is_wide: bool = False


class Dial(NamedTuple):
    key: str
    label: Text
    low: float
    high: float
    value: float


@dataclass(frozen=True, eq=False)
class Figure:
    marks: Sequence[Mark]
    x: Axis
    y: Axis
    _: KW_ONLY
    legend: Sequence[Key] = ()
    caption: Text = ""
    pickers: Sequence[Picker | TextBox] = ()
    held: Sequence[Picker | Dial] = ()
    """The values of whatever is not on an axis."""
    on_click: Callable[[float, float], Mapping[str, Any]] | None = None
    """The settings that a click at a point changes."""
    keeps_shape: bool = False
    """Whether a unit is as long across as it is up, as in a photograph."""
    title: Text = ""
    """In place of its panel's."""

    @property
    def extent(self) -> Extent:
        return self.x.low, self.x.high, self.y.low, self.y.high

    def extent_in(self, width: float, height: float) -> Extent:
        """What an area of this size shows before any zoom."""
        left, right, bottom, top = self.extent
        if not self.keeps_shape or min(width, height) <= 0:
            return self.extent
        unit = max((right - left) / width, (top - bottom) / height)
        x, y = (left + right) / 2, (bottom + top) / 2
        return x - unit * width / 2, x + unit * width / 2, y - unit * height / 2, y + unit * height / 2

    @property
    def space(self) -> tuple[Text, Text]:
        """A zoom is kept for as long as this stays the same."""
        return self.x.label, self.y.label
