"""Drawing many points into an image."""

import numpy as np

from workbench.algorithms.kernels import kernel
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints


def rasterise(
    x: Floats, y: Floats, index: Ints, colours: Ints, extent: tuple[float, float, float, float], width: int, height: int
) -> Ints:
    """(height, width, RGBA), bottom row first. A pixel takes its points' mean colour, more opaque the more they are."""
    x, y, index = np.require(x, np.float64, "CW"), np.require(y, np.float64, "CW"), np.require(index, np.int64, "CW")
    left, right, bottom, top = map(float, extent)
    frame = (left, width / (right - left), bottom, height / (top - bottom))
    sample = slice(None, None, max(1, len(x) // 2000))
    in_view = len(x) * np.mean((left <= x[sample]) & (x[sample] <= right) & (bottom <= y[sample]) & (y[sample] <= top))
    radius = int(np.clip(np.sqrt(width * height / (in_view + 1)) / 3, 0, 3))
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
        across, up = (x[point] - x0) * x_scale, (y[point] - y0) * y_scale
        if not (0 <= across < width and 0 <= up < height):
            continue
        column, row, colour = int(across), int(up), colours[index[point]]
        for i in range(max(row - radius, 0), min(row + radius + 1, height)):
            for j in range(max(column - radius, 0), min(column + radius + 1, width)):
                if (i - row) ** 2 + (j - column) ** 2 <= radius * radius + radius // 2:
                    for channel in range(3):
                        ink[i, j, channel] += colour[channel]
                    ink[i, j, 3] += 1


@kernel
def _develop(ink: Floats, image: Ints) -> None:
    for pixel in range(len(ink)):
        count = ink[pixel, 3]
        if count > 0:
            for channel in range(3):
                image[pixel, channel] = ink[pixel, channel] / count
            image[pixel, 3] = 255 * count / (count + 0.6)
