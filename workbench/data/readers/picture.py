"""A picture as a table: a row for each pixel, with its place and its colour."""

import io
from math import sqrt

import numpy as np
import pyarrow as pa
from PIL import Image

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.media import FORMATS, plain
from workbench.data.pixels import pixel_columns
from workbench.data.readers import limits
from workbench.data.readers.task import Columns, Task

MOST_PIXELS = 2_100_000
"""Enough for a 1920 × 1080 screen."""


class _Watched(io.FileIO):
    """Pillow decodes as it reads, so each read can report progress and hear a cancel."""

    def __init__(self, task: Task) -> None:
        super().__init__(task.path)
        self._task, self._size = task, task.path.stat().st_size

    def read(self, size: int | None = -1) -> bytes:
        self._task.advance(self.tell() / self._size)
        return super().read(size)


def read(task: Task) -> Columns:
    try:
        with _Watched(task) as file, Image.open(file, formats=FORMATS) as stored:
            pixels = np.asarray(_upright(task, stored))
    except Image.DecompressionBombError:
        raise InputError(msg("“{name}” has too many pixels to open. Save a smaller copy.", name=task.name)) from None
    except (Image.UnidentifiedImageError, SyntaxError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            msg("“{name}” is damaged, or is not a picture. Save it again as PNG or JPEG.", name=task.name)
        ) from None
    task.notes.append(msg("Each row is a pixel. The method Singular values (SVD) shows the picture and compresses it."))
    columns = pixel_columns(pixels)
    return Columns(list(columns), [pa.chunked_array([one[: task.most_rows]]) for one in columns.values()], typed=True)


def _upright(task: Task, picture: Image.Image) -> Image.Image:
    """Opaque, in 8-bit colour, and no larger than the limit."""
    n_pixels = picture.width * picture.height
    limits.require_room(4 * n_pixels)
    if getattr(picture, "is_animated", False) and picture.format != "MPO":  # a camera's JPEG, with its preview
        task.notes.append(msg("The file holds several pictures. The first was read."))
    shrink = min(sqrt(MOST_PIXELS / n_pixels), 1)
    size = max(int(picture.width * shrink), 1), max(int(picture.height * shrink), 1)
    picture, was_transparent = plain(picture, size)
    if was_transparent:
        task.notes.append(msg("Transparent parts of the picture were laid over white."))
    if shrink < 1:
        note = msg(
            "The picture was reduced from {millions:.1f} megapixels to {width} × {height}.",
            millions=n_pixels / 1e6,
            width=picture.width,
            height=picture.height,
        )
        task.notes.append(note)
    return picture if picture.mode == "RGB" else picture.convert("RGB")
