"""Small pictures in a grid."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Message, Text
from workbench.figures.figure import Axis, Figure
from workbench.figures.marks import Boxes, Image, Mark
from workbench.figures.palette import MUTED, RAMP, rgb

FILL = 0.92
"""Of a tile's square."""
SMOOTH_FROM = 48
"""A smaller picture shows its pixels."""
MOST_ACROSS, MOST_THUMBNAILS = 8, 48


def gallery(
    rows: Sequence[Sequence[Floats]],
    row_names: Sequence[Text] = (),
    column_names: Sequence[Text] = (),
    labels: Sequence[Sequence[Text]] = (),
    caption: Text = "",
    n_lines: int = 1,
) -> Figure:
    """A picture is (height, width, 1 or 3), from 0 to 1. `labels`, shaped like `rows`, get `n_lines` under them."""
    band = 0.14 + 0.12 * n_lines
    marks, n_columns, fill = list[Mark](), max(map(len, rows)), 0.98 - band if labels else FILL
    for row, pictures in enumerate(rows):
        for column, picture in enumerate(pictures):
            height, width = np.array(picture.shape[:2]) * fill / 2 / max(picture.shape[:2])
            y = len(rows) - 1 - row + (FILL - fill) / 2
            extent = column - width, column + width, y - height, y + height
            marks.append(Image(f"tile {row} {column}", _screen(picture), extent, len(picture) >= SMOOTH_FROM))
    places = [(column, len(rows) - 1 - row) for row, texts in enumerate(labels) for column in range(len(texts))]
    if texts := [text for row in labels for text in row]:
        extents = np.array([(x - 0.5, x + 0.5, y - 0.5, y - 0.5 + band) for x, y in places])
        boxes = Boxes("labels", extents, [MUTED] * len(texts), opacities=0, describe=texts.__getitem__)
        marks.append(replace(boxes, texts=texts, shortens=True))
    across = Axis("", -0.5, n_columns - 0.5, tuple(column_names) or ("",))
    up = Axis("", -0.5, len(rows) - 0.5, tuple(row_names)[::-1] or ("",))
    return Figure(marks, across, up, caption=caption, keeps_shape=True)


def thumbnails(
    pictures: list[Floats],
    labels: list[Text],
    letters_across: int,
    describe: Callable[[int], Text],
    choose: Callable[[int], tuple[str, Any]] | None = None,
) -> Figure:
    """However many there are, a tile is as wide as its label needs. The rest are below, out of view."""
    fit_whole = max(map(_letters, labels)) * MOST_ACROSS <= letters_across
    broken = [[str(label)] if fit_whole else in_lines(label) for label in labels]
    width = int(np.clip(letters_across // max(_letters(line) for lines in broken for line in lines), 3, MOST_ACROSS))
    figure = gallery(in_rows(pictures, width), labels=in_rows(labels, width), n_lines=max(map(len, broken)))
    down, across = np.divmod(np.arange(len(pictures)), width)
    up = down[-1] - down
    extents = np.column_stack([across - 0.48, across + 0.48, up - 0.48, up + 0.48])
    tiles = Boxes("tiles", extents, [MUTED] * len(pictures), opacities=0.08, describe=describe, choose=choose)
    x, y = figure.x._replace(high=width - 0.5), figure.y._replace(low=figure.y.high - max(width // 2 - 1, 2))
    return replace(figure, marks=[tiles, *figure.marks], x=x, y=y)


def in_lines(label: Text) -> list[str]:
    """A message that ends in a name breaks before it, so that each of its names keeps a line.

    >>> from workbench.core.messages import msg
    >>> in_lines(msg("{actual} as {predicted}", actual="sea lion", predicted="seal")), in_lines("a b.png")
    (['sea lion as', 'seal'], ['a b.png'])
    """
    whole, names = str(label), [*label.arguments.values()] if isinstance(label, Message) else []
    last = str(names[-1]) if names and whole.endswith(str(names[-1])) else ""
    return [" ".join(line.split()) for line in (whole.removesuffix(last), last) if line]


def in_rows(items: Any, per_row: int) -> list:
    return [items[start : start + per_row] for start in range(0, len(items), per_row)]


def coloured(levels: Floats) -> Floats:
    """A spectrogram as a picture, with its first band at the bottom."""
    ramp = np.array([rgb(colour) for colour in RAMP]) / 255
    places = np.linspace(0, 1, len(ramp))
    return np.stack([np.interp(levels[::-1], places, channel) for channel in ramp.T], axis=2)


def _letters(text: Text) -> int:
    """A Chinese character is as wide as two."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in str(text))


def _screen(picture: Floats) -> Ints:
    pixels = np.full((*picture.shape[:2], 4), 255, np.uint8)
    pixels[:, :, 2::-1] = np.rint(255 * np.clip(picture, 0, 1))
    return pixels
