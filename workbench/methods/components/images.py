"""A matrix and its approximations, drawn as the picture that it is or as a heat map."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.algorithms.decomposition import Decomposition, product
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property
from workbench.core.messages import msg, sentences
from workbench.core.numbers import format_number
from workbench.data.pixels import COLOURS, GREY
from workbench.figures.figure import Axis, Figure, Key, axis_of
from workbench.figures.marks import Boxes, Image, Mark
from workbench.figures.palette import MUTED, class_colours, rgb
from workbench.methods.components.matrix import Matrix
from workbench.methods.components.settings import MOST_STEPS

MOST_LINES, MOST_WRITTEN, FAINTEST = 300, 300, 0.1
Cells = Callable[[slice], Floats]
"""Some rows of a matrix."""


class Drawing(ABC):
    def __init__(self, shown: Floats, rows: Floats, columns: slice = slice(None)) -> None:
        """`shown` is the `columns` of some whole `rows`."""
        self._shown, self._rows, self._columns = shown, rows, columns
        self._factors = np.empty((0, 0)), np.empty((0, 0))

    @abstractmethod
    def _figure(self, cells: Cells, size: float | None = None) -> Figure:
        """Differences come with their typical `size`."""

    @cached_property
    def original(self) -> Figure:
        return self._figure(lambda part: self._shown[part])

    def approximation(self, found: Decomposition, rank: int) -> Figure:
        return self._figure(self._sum(found, 0, rank))

    def layer(self, found: Decomposition, rank: int) -> Figure:
        return self._figure(self._sum(found, rank - 1, rank), self._typical(found, found.values[rank - 1] ** 2))

    def residual(self, found: Decomposition, rank: int) -> Figure:
        made = self._sum(found, 0, rank)
        size = self._typical(found, found.left_over[rank] or found.left_over[0])
        return self._figure(lambda part: self._shown[part] - made(part), size)

    def _sum(self, found: Decomposition, first: int, stop: int) -> Cells:
        scores, vectors = self._factors
        if len(vectors) < stop:
            whole, dtype = found.vectors[: max(2 * stop, MOST_STEPS)], self._shown.dtype
            scores, vectors = product(self._rows, whole.T).astype(dtype), whole[:, self._columns].astype(dtype)
            self._factors = scores, vectors
        return lambda part: scores[part, first:stop] @ vectors[first:stop]

    def _typical(self, found: Decomposition, sum_of_squares: float) -> float:
        return float(self._spread * np.sqrt(sum_of_squares / found.left_over[0])) or 1

    @cached_property
    def _spread(self) -> float:
        return float(np.linalg.norm(self._shown) / np.sqrt(self._shown.size))


class Photograph(Drawing):
    def __init__(self, X: Floats, channels: list[str]) -> None:
        super().__init__(filled(lambda part: X[part], X.shape, np.float32), X)
        self._channels = channels

    def _figure(self, cells: Cells, size: float | None = None) -> Figure:
        height, width = len(self._shown), self._shown.shape[1] // len(self._channels)

        def pixels(part: slice) -> Floats:
            levels = cells(part) * (40 / size) + 128 if size else cells(part) + 0.5
            values = levels.clip(0, 255, out=levels).astype(np.uint8).reshape(-1, width, len(self._channels))
            screen = np.zeros((len(values), width, 4), np.uint8)
            for place, colour in enumerate(COLOURS[::-1]):
                if (name := GREY if GREY in self._channels else colour) in self._channels:
                    screen[:, :, place] = values[:, :, self._channels.index(name)]
            screen[:, :, 3] = 255
            return screen.reshape(len(values), -1)

        image = Image(
            "picture", filled(pixels, (height, 4 * width), np.uint8).reshape(height, width, 4), (0, width, 0, height)
        )
        caption = msg("Grey is zero, and the contrast is raised.") if size else ""
        return Figure([image], Axis("", 0, width, [""]), Axis("", 0, height, [""]), caption=caption, keeps_shape=True)


class HeatMap(Drawing):
    """Every map has the original's scale. Where some columns would be too faint to see, each has its own."""

    def __init__(self, matrix: Matrix) -> None:
        rows, columns = (slice(None, None, -(-n // MOST_LINES)) for n in matrix.X.shape)
        super().__init__(matrix.X[rows, columns], matrix.X[rows], columns)
        self._is_whole, self._names = self._shown.size == matrix.X.size, matrix.names[columns]
        self._numbers = [str(matrix.number(row)) for row in range(len(matrix))[rows]]

    def _figure(self, cells: Cells, size: float | None = None) -> Figure:
        values, largest = cells(slice(None)), np.abs(self._shown).max() or 1
        (height, width), colours, peaks = values.shape, class_colours(2), np.abs(self._shown).max(axis=0)
        is_uneven = np.median(peaks) < FAINTEST * largest
        scale = np.where(is_uneven & (peaks > 0), peaks, largest)
        inks = np.array([(*rgb(colour)[::-1], 255) for colour in colours])
        strengths = 0.03 + 0.75 * np.minimum(np.abs(values) / scale, 1)
        pixels = np.ascontiguousarray(inks[(values < -1e-9 * scale).astype(int)] * strengths[:, :, None], np.uint8)
        marks: list[Mark] = [Image("cells", pixels, (-0.5, width - 0.5, -0.5, height - 0.5), smooth=False)]
        if values.size <= MOST_WRITTEN:
            row, column = np.indices(values.shape).reshape(2, -1)
            extents = np.column_stack([column - 0.5, column + 0.5, height - 1.5 - row, height - 0.5 - row])
            texts = [format_number(value if abs(value) > 1e-12 * largest else 0, 3) for value in values.ravel()]
            marks.append(
                Boxes("numbers", extents, [MUTED] * len(texts), opacities=0, texts=texts, describe=texts.__getitem__)
            )
        return Figure(
            marks,
            axis_of("", self._names),
            axis_of(msg("row"), self._numbers[::-1]),
            legend=[Key(msg("positive"), colours[0], "box"), Key(msg("negative"), colours[1], "box")],
            caption=sentences(
                "" if self._is_whole else msg("Evenly spaced rows and columns."),
                msg("Each column has its own scale.") if is_uneven else "",
            ),
        )
