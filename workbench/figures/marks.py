"""The few marks that pictures are made of. Keys are stable, so a new step updates each in place."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text
from workbench.figures.palette import ACCENT, INK, MUTED

MOST_DRAWN_SINGLY = 3000
"""More points than this become a raster, which has no symbols."""

Symbol = Literal["dot", "ring", "halo", "cross"]
Extent = tuple[float, float, float, float]
"""Left, right, bottom, top."""


@dataclass(frozen=True, eq=False)
class Mark:
    key: str


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: Floats
    y: Floats
    colours: Sequence[str] = (ACCENT,)
    index: Ints | None = None
    """Each point's place in `colours`."""
    _: KW_ONLY
    symbol: Symbol = "dot"
    size: float = 8
    rows: Ints | None = None
    """What a click on each point selects."""
    describe: Callable[[int], Text] | None = None
    on_drag: Callable[[float, float], Mapping[str, Any]] | None = None
    """The settings that dragging a point to a place changes."""


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """NaN breaks the line."""

    x: Floats
    y: Floats
    colour: str = ACCENT
    _: KW_ONLY
    width: float = 2
    dashed: bool = False
    name: Text | None = None
    """A named line shows its values on hover."""


@dataclass(frozen=True, eq=False)
class Band(Mark):
    x: Floats
    low: Floats
    high: Floats
    colour: str = ACCENT
    opacity: float = 0.18


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Bars, histogram bins and heat-map cells."""

    extents: Floats
    """(boxes, 4): left, right, bottom, top."""
    colours: Sequence[str]
    _: KW_ONLY
    opacities: Floats | float = 0.85
    texts: Sequence[Text] = ()
    """Written in each box that has room."""
    shortens: bool = False
    """Whether a text that lacks room is broken and cut to fit, as a name can be but a number cannot."""
    describe: Callable[[int], Text] | None = None
    choose: Callable[[int], tuple[str, Any]] | None = None
    """The viewer's choice that a click on a box makes: its key and its value."""


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line right across the picture."""

    at: float
    colour: str = MUTED
    _: KW_ONLY
    vertical: bool = True
    dashed: bool = True
    label: Text | None = None
    on_drag: Callable[[float], Mapping[str, Any]] | None = None
    """The settings that dragging the line to a place changes."""


@dataclass(frozen=True, eq=False)
class Arrows(Mark):
    ends: Floats
    """(arrows, 4): x and y of the tail, then of the head. Where they are the same, it is a loop."""
    colour: str = MUTED
    _: KW_ONLY
    widths: Floats | float = 1.5
    opacity: float = 1
    gaps: Floats | float = 0
    """How many pixels each stops short of its head."""
    bend: float = 0
    """As a share of the length. It parts two arrows that run opposite ways."""


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    """Names beside points. One that would cover an earlier one is left out until a zoom makes room."""

    x: Floats
    y: Floats
    texts: Sequence[Text]
    gaps: Floats | float = 3
    """The pixels to keep clear around each point."""


@dataclass(frozen=True, eq=False)
class Image(Mark):
    pixels: Ints
    """(height, width, 4): blue, green, red and alpha, premultiplied, top row first, as screens take them."""
    extent: Extent
    smooth: bool = True
    points: Points | None = None
    """The points that it is a raster of, for hovering and picking."""


class Field(NamedTuple):
    """A surface's values at some points."""

    level: Floats | Ints
    """A place in the surface's colours: whole for regions, fractional for a ramp."""
    confidence: Floats | None = None
    """For regions: 0 on a border, up to 1."""
    margins: Floats | None = None
    """0 on a border, and drawn dashed where it is 1."""


@dataclass(frozen=True, eq=False)
class Surface(Mark):
    """Fills whatever is in view; the engine samples it anew on every zoom."""

    at: Callable[[Floats, Floats], Field]
    colours: Sequence[str | None]
    """None is clear."""
    border: str = INK
    cost: int = 1
    """How many numbers `at` needs per point, such as a model's features."""


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    """A function of x across whatever is in view."""

    at: Callable[[Floats], Floats]
    colour: str = ACCENT


@dataclass(frozen=True, eq=False)
class Ribbon(Mark):
    """A band between two functions of x, across whatever is in view."""

    at: Callable[[Floats], tuple[Floats, Floats]]
    colour: str = MUTED
    opacity: float = 0.22
