"""Drawing many points into an image."""

import numpy as np

from workbench.algorithms.kernels import inner, kernel, plain
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints


def rasterise(
    x: Floats, y: Floats, index: Ints, colours: Ints, extent: tuple[float, float, float, float], width: int, height: int
) -> Ints:
    """(height, width, 4), top row first: the mean colour of each pixel's points times an alpha that grows with them."""
    x, y, index = plain(x), plain(y), plain(index, np.int64)
    left, right, bottom, top = map(float, extent)
    frame = (left, width / (right - left), top, height / (bottom - top))
    sample = slice(None, None, max(1, len(x) // 2000))
    in_view = len(x) * np.mean((left <= x[sample]) & (x[sample] <= right) & (bottom <= y[sample]) & (y[sample] <= top))
    radius = int(np.clip(np.sqrt(width * height / (in_view + 1)) / 3, 0, max(2, min(width, height) / 150)))
    ink = np.zeros((height, width, 4), np.float32)
    for part in blocks(len(x), 1):
        _splat(x[part], y[part], index[part], colours.astype(np.float32), *frame, radius, ink)
    image = np.zeros((height, width, 4), np.uint8)
    _develop(ink.reshape(-1, 4), image.reshape(-1, 4))
    return image


@kernel
def _splat(
    x: Floats,
    y: Floats,
    index: Ints,
    colours: Floats,
    x0: float,
    x_scale: float,
    y0: float,
    y_scale: float,
    radius: int,
    ink: Floats,
) -> None:
    height, width, _ = ink.shape
    for point in range(len(x)):
        across, down = (x[point] - x0) * x_scale, (y[point] - y0) * y_scale
        if not (0 <= across < width and 0 <= down < height):
            continue
        column, row, colour = int(across), int(down), colours[index[point]]
        if radius == 0:
            _add(ink[row, column], colour)
            continue
        for i in range(max(row - radius, 0), min(row + radius + 1, height)):
            for j in range(max(column - radius, 0), min(column + radius + 1, width)):
                if (i - row) ** 2 + (j - column) ** 2 <= radius * radius + radius // 2:
                    _add(ink[i, j], colour)


@inner(inline="always")
def _add(pixel: Floats, colour: Floats) -> None:
    red, green, blue = pixel[0] + colour[0], pixel[1] + colour[1], pixel[2] + colour[2]
    pixel[0], pixel[1], pixel[2], pixel[3] = red, green, blue, pixel[3] + np.float32(1)


@kernel
def _develop(ink: Floats, image: Ints) -> None:
    for pixel in range(len(ink)):
        count = ink[pixel, 3]
        share = np.float32(1) / (count + np.float32(0.6))
        for channel in range(3):
            image[pixel, channel] = np.int32(ink[pixel, channel] * share)
        image[pixel, 3] = np.int32(np.float32(255) * count * share)
