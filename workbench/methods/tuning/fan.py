"""Refitted models drawn over one another.

Keeping every model would take too much memory, so they are fitted again for the picture, from the same seeds. Where
that is slow, the run itself supplies their answers over the first plane.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np
from contourpy import LineType, contour_generator

from workbench.algorithms.estimator import Prediction
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Figure, Key, Picker
from workbench.figures.marks import Line, Mark
from workbench.figures.palette import DANGER, INK, MUTED
from workbench.figures.view import Choices
from workbench.methods.plane import COMPONENTS, TARGET, Plane
from workbench.methods.supervised.boundary import Boundary

CURVE_POINTS, GRID_SIDE, MOST_DRAWN = 300, 64, 50
SECONDS_BETWEEN_FIGURES = 0.25
GAP = np.full((1, 2), np.nan)

Drawings = dict[tuple[int, int], tuple[Floats, Floats]]


class Fan:
    def __init__(self, boundary: Boundary, refit: Callable[[int, int], Fitted]) -> None:
        """`refit` takes a candidate and the number of a sample."""
        self.boundary, self.refit, self.n_classes = boundary, refit, boundary.problem.n_classes
        self._first = Plane(boundary.space, self._fixed({}))
        self._kept: Drawings = {}
        self._plane: Plane | None = None
        self._rows: list[Mark] = []
        self._drawn: Drawings = {}

    @property
    def probe(self) -> Floats:
        """The rows whose predictions `keep` takes."""
        return self._rows_over(self._first)

    def keep(self, candidate: int, number: int, prediction: Prediction) -> None:
        self._kept[candidate, number] = self._draw(prediction, self._first)

    def figures(self, candidate: int, n_refits: int, choices: Choices) -> Iterator[Figure]:
        """The last has the latest refits, up to `MOST_DRAWN`."""
        plane, shown_at, drawn = self._chosen(choices), perf_counter(), []
        for number in range(max(n_refits - MOST_DRAWN, 0), n_refits):
            if (candidate, number) not in self._drawn:
                fitted = self.refit(candidate, number)
                rows = fitted.training.problem.recast(self._rows_over(plane), self.boundary.problem)
                self._drawn[candidate, number] = self._draw(fitted.predict(rows), plane)
            drawn.append(self._drawn[candidate, number])
            if number == n_refits - 1 or perf_counter() - shown_at > SECONDS_BETWEEN_FIGURES:
                yield self._figure(plane, drawn)
                shown_at = perf_counter()

    def without_models(self, choices: Choices, caption: Text) -> Figure:
        return self._chosen(choices).figure(self._rows, caption=caption, pickers=[])

    def _fixed(self, choices: Choices) -> Choices:
        """A number is drawn against one feature, where the spread of the curves can be seen."""
        if self.n_classes:
            return choices
        return {key: value for key, value in choices.items() if value != COMPONENTS} | {"y": TARGET}

    def _chosen(self, choices: Choices) -> Plane:
        plane, first = self.boundary.space.plane(self._fixed(choices)), self._first
        if plane is not self._plane:
            is_first = plane.axes == first.axes and np.array_equal(plane.base, first.base, equal_nan=True)
            self._plane, self._drawn = plane, self._kept if is_first else {}
            self._rows = [replace(self.boundary.points(plane, "rows", np.arange(len(plane.x))), size=6)]
        return plane

    def _rows_over(self, plane: Plane) -> Floats:
        xs, ys = _grid(plane, self.n_classes)
        return plane.lift(np.tile(xs, len(ys)), np.repeat(ys, len(xs))) if self.n_classes else plane.lift(xs, xs)

    def _draw(self, prediction: Prediction, plane: Plane) -> tuple[Floats, Floats]:
        """A model's answers over the picture, and its line."""
        (xs, ys), (values, probabilities, _) = _grid(plane, self.n_classes), prediction
        if probabilities is None:
            return values, np.vstack([np.column_stack([xs, values]), GAP])
        second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
        return values.astype(np.int8), _border(values, first - second, xs, ys)

    def _figure(self, plane: Plane, drawn: list[tuple[Floats, Floats]]) -> Figure:
        (xs, ys), (answers, lines) = _grid(plane, self.n_classes), zip(*drawn, strict=True)
        if self.n_classes:
            votes = np.array([np.count_nonzero(np.array(answers) == code, axis=0) for code in range(self.n_classes)])
            second, first = np.partition(votes, -2, axis=0)[-2:]
            centre = _border(votes.argmax(axis=0), first - second, xs, ys)
        else:
            centre = np.column_stack([xs, np.mean(answers, axis=0)])
        marks = [
            *self._rows,
            _line("fan", np.concatenate(lines), MUTED, 0.5),
            _line("latest", lines[-1], DANGER, 1),
            _line("centre", centre, INK, 2),
        ]
        legend = [
            *(self.boundary.legend if self.n_classes else []),
            Key(msg("refits"), MUTED, "line"),
            Key(msg("latest"), DANGER, "line"),
            Key(msg("their vote") if self.n_classes else msg("their mean"), INK, "line"),
        ]
        pickers = plane.pickers if self.n_classes else list(map(_of_features, plane.pickers[: len(plane.base) > 1]))
        return plane.figure(marks, legend=legend, pickers=pickers)


def _of_features(picker: Picker) -> Picker:
    return picker._replace(options={key: label for key, label in picker.options.items() if key != COMPONENTS})


def _grid(plane: Plane, n_classes: int) -> tuple[Floats, Floats]:
    count = GRID_SIDE if n_classes else CURVE_POINTS
    xs, ys = (np.linspace(axis.low, axis.high, count) for axis in (plane.x_axis, plane.y_axis))
    return xs, ys


def _border(classes: Floats, lead: Floats, xs: Floats, ys: Floats) -> Floats:
    """(points, 2), broken by NaN. It passes between two cells according to how far each one's class leads."""
    lead, pieces = np.maximum(lead, 1e-6), list[Any]([GAP])
    for code in np.unique(classes)[:-1]:
        side = np.where(classes == code, lead, -lead).reshape(len(ys), len(xs))
        pieces += [contour_generator(xs, ys, side, line_type=LineType.ChunkCombinedNan).lines(0)[0][0], GAP]
    return np.concatenate(pieces)


def _line(key: str, points: Floats, colour: str, width: float) -> Line:
    return Line(key, points[:, 0], points[:, 1], colour, width=width)
