"""The model drawn over its data: a decision boundary, a fitted surface or a fitted curve."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.algorithms.estimator import Prediction
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, msg
from workbench.core.numbers import format_number
from workbench.data.table import Table
from workbench.evaluation.problem import Problem
from workbench.evaluation.splits import Plan
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Figure, Key
from workbench.figures.marks import MOST_DRAWN_SINGLY, Curve, Field, Mark, Points, Ribbon, Surface, Symbol
from workbench.figures.palette import ACCENT, INK, MUTED, RAMP, class_colours
from workbench.figures.view import Choices, Panel
from workbench.methods.plane import Plane, Space
from workbench.methods.supervised.slicing import telling_values

Overlay = Callable[[Plane, Choices], tuple[list[Mark], list[Key]]]


class Boundary:
    def __init__(self, problem: Problem, plan: Plan, table: Table, mixes: bool, shows_effects: bool) -> None:
        self.table = table
        self.problem, self.train, self.held_out = problem, plan.train, np.concatenate([plan.test, plan.validation])
        if len(problem.y) > MOST_DRAWN_SINGLY:
            self.train, self.held_out = np.arange(len(problem.y)), self.held_out[:0]
        self.space = Space(
            problem.features, problem.X, problem.y, "" if problem.n_classes else problem.target, mixes, shows_effects
        )
        self.colours = class_colours(problem.n_classes) or RAMP
        self.low, self.high = float(problem.y.min()), float(problem.y.max())
        self._moved: tuple[object, Plane, Plane] | None = None
        self._rows: tuple[Plane, list[Mark]] | None = None

    @property
    def legend(self) -> list[Key]:
        if self.problem.n_classes:
            return list(map(Key, self.problem.labels, self.colours))
        first, *rest = (format_number(value, 3) for value in np.linspace(self.low, self.high, len(RAMP)))
        labels: list[Text] = [msg("{name} = {value}", name=self.problem.target, value=first), *rest]
        return list(map(Key, labels, self.colours))[::2]

    def level(self, values: Floats) -> Floats:
        """A regression's values as places on the colour ramp."""
        return np.clip((values - self.low) / (self.high - self.low), 0, 1) * (len(RAMP) - 1)

    def suit(self, fitted: Fitted) -> None:
        """Choose the slice for the finished model, once. One that mixes a category's levels leaves no class out."""
        if self.space.held_at is None and self.problem.n_classes and not self.space.mixes and not self.problem.texts:
            self.space.hold_at(telling_values(fitted, self.space))

    def panel(self, fitted: Fitted, overlay: Overlay | None = None) -> Panel:
        title = msg("Decision boundary") if self.problem.n_classes else msg("Fitted model")
        return Panel("boundary", title, partial(self.figure, fitted, overlay=overlay))

    def figure(self, fitted: Fitted, choices: Choices, overlay: Overlay | None = None) -> Figure:
        plane = self.space.plane(choices)
        if plane.is_effect:
            plane = self._adjusted(fitted, plane)
        if plane.shows_target:
            marks: list[Mark] = [Curve("curve", lambda x: self._predicted(fitted, plane.lift(x, x)).values, INK)]
            legend = [
                Key(msg("model"), INK, "line"),
                Key(msg("training") if len(self.held_out) else msg("data"), ACCENT),
            ]
        else:
            marks, legend = (
                [Surface("surface", partial(self._field, fitted, plane), self.colours, cost=len(plane.base))],
                self.legend,
            )
        if len(self.held_out):
            legend.append(Key(msg("held out"), MUTED, "ring"))
        own_marks, own_keys = overlay(plane, choices) if overlay else ([], [])
        marks = sorted([*marks, *self._all_points(plane), *own_marks], key=lambda mark: not isinstance(mark, Ribbon))
        if (row := choices.get("row")) is not None and row < len(plane.x):
            marks.append(Points("selected", plane.x[[row]], plane.y[[row]], [ACCENT], symbol="halo", size=20))
        return plane.figure(marks, legend=legend + own_keys)

    def _adjusted(self, fitted: Fitted, plane: Plane) -> Plane:
        """Partial residuals: each row is as far from the slice as it is from the model."""
        X, y = self.problem.X, self.problem.y

        def heights(part: slice) -> Floats:
            on_slice = fitted.predict(plane.lift(np.nan_to_num(plane.x[part]), y[part])).values
            return (on_slice + y[part] - fitted.predict(X[part]).values)[:, None]

        if self._moved is None or self._moved[0] is not fitted.model or self._moved[1] is not plane:
            self._moved = fitted.model, plane, plane.with_heights(filled(heights, (len(y), 1), width=X.shape[1])[:, 0])
        return self._moved[2]

    def _field(self, fitted: Fitted, plane: Plane, x: Floats, y: Floats) -> Field:
        values, probabilities, margins = self._predicted(fitted, plane.lift(x, y))
        if probabilities is None:
            return Field(self.level(values))
        threshold = fitted.training.recipe.threshold
        if self.problem.n_classes == 2:
            cut = 0.5 if threshold is None else min(max(threshold, 1e-6), 1 - 1e-6)
            lead = probabilities[:, self.problem.positive] - cut
            return Field(
                values, np.abs(lead) / np.where(lead > 0, 1 - cut, cut), margins if threshold is None else None
            )
        best, second = np.zeros((2, len(values)))
        for column in probabilities.T:
            best, second = np.maximum(best, column), np.maximum(second, np.minimum(best, column))
        return Field(values, best - second, margins)

    def _predicted(self, fitted: Fitted, X: Floats) -> Prediction:
        return fitted.predict(fitted.training.problem.recast(X, self.problem))

    def _all_points(self, plane: Plane) -> list[Mark]:
        """Kept from step to step, so that the window sees that they have not changed."""
        if self._rows is None or self._rows[0] is not plane:
            self._rows = (
                plane,
                [self.points(plane, "training", self.train), self.points(plane, "held out", self.held_out, "ring")],
            )
        return self._rows[1]

    def points(self, plane: Plane, key: str, rows: Ints, symbol: Symbol = "dot", colour: str | None = None) -> Points:
        problem, table, size = self.problem, self.table, 8 if len(self.problem.y) <= 1500 else 6

        def describe(point: int) -> Text:
            y = problem.y[rows[point]]
            value = problem.labels[y] if problem.n_classes else y
            return msg(
                "row {row}: {name} = {value}",
                row=table.row_number(problem.positions[rows[point]]),
                name=problem.target,
                value=value,
            )

        index = problem.y[rows] if problem.n_classes else np.round(self.level(problem.y[rows])).astype(int)
        colouring = ([colour or ACCENT], None) if colour or plane.shows_target else (self.colours, index)
        return Points(
            key, plane.x[rows], plane.y[rows], *colouring, symbol=symbol, size=size, rows=rows, describe=describe
        )
