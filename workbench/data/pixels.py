"""How a picture is held in a table: a row for each pixel, with its place and its colour."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.data.table import Table

PLACES = "pixel_row", "pixel_column"
COLOURS, GREY = ("red", "green", "blue"), "grey"


def place_columns(height: int, width: int) -> dict[str, Ints]:
    """They count from 1 at the top left."""
    return dict(zip(PLACES, np.indices((height, width), np.int32).reshape(2, -1) + 1, strict=True))


def pixel_columns(pixels: Ints) -> dict[str, Ints]:
    """From (height, width, 3)."""
    planes = [pixels[:, :, channel].astype(np.int32).ravel() for channel in range(3)]
    is_grey = all(np.array_equal(planes[0], plane) for plane in planes[1:])
    return place_columns(*pixels.shape[:2]) | (
        {GREY: planes[0]} if is_grey else dict(zip(COLOURS, planes, strict=True))
    )


def channels_of(table: Table) -> list[str]:
    """None, unless the table has a picture's columns."""
    numeric = {name for name in (*PLACES, *COLOURS, GREY) if name in table.columns and table.columns[name].is_numeric}
    colours = [name for name in COLOURS if name in numeric] or [GREY] * (GREY in numeric)
    return colours if numeric.issuperset(PLACES) else []


def picture_in(table: Table, channels: Sequence[str]) -> Floats | None:
    """(height, width, channels), if the rows, in any order, fill a rectangle."""
    if any(table.columns[name].n_missing for name in (*PLACES, *channels)):
        return None
    down, across = (table.columns[name].numbers - table.columns[name].numbers.min() for name in PLACES)
    height, width = int(down.max()) + 1, int(across.max()) + 1
    if height * width != len(table):
        return None
    places, pixels = (down * width + across).astype(np.intp), np.full((len(table), len(channels)), np.nan)
    for channel, name in enumerate(channels):
        checkpoint()
        pixels[places.clip(max=len(table) - 1), channel] = table.columns[name].numbers
    return None if np.isnan(pixels[:, 0]).any() else pixels.reshape(height, width, -1)
