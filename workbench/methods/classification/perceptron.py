"""The perceptron."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from workbench.algorithms.class_scores import highest, linear_scores
from workbench.algorithms.estimator import Examples
from workbench.algorithms.perceptron.estimator import LARGEST_GRAM, PerceptronClassifier
from workbench.algorithms.perceptron.model import PerceptronModel
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, Slider, Toggle, Typed
from workbench.core.messages import Message, Text, counted, msg
from workbench.core.numbers import format_number
from workbench.core.request import Offer
from workbench.core.settings import Count, Positive
from workbench.core.steps import Moment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.charts import trace
from workbench.figures.figure import Figure, Key
from workbench.figures.gram import gram_matrix
from workbench.figures.marks import Field, Mark, Points, Surface
from workbench.figures.palette import DANGER
from workbench.figures.view import Choices, Content, Notice, Panel, Sheet, Tab
from workbench.methods.classification.weights import coefficient_panel, coefficients
from workbench.methods.plane import Plane
from workbench.methods.supervised.runner import Findings, Supervised
from workbench.methods.supervised.settings import ClassTarget, SupervisedSettings

ROWS_IN_GRAM_PICTURE = 30
HANDFUL = 10
"""With so few rows, the line spends most of its time outside them, and the picture is widened."""
FAILURES = {
    "inseparable": msg("No straight boundary separates the classes, so the perceptron would never stop."),
    "separable": msg("The classes can be separated, but the perceptron has not got there. Allow more passes."),
    "unknown": msg(
        "The perceptron still makes mistakes. Either the classes cannot be separated, or it needs more passes."
    ),
}


class PerceptronSettings(SupervisedSettings):
    target: ClassTarget = None
    form: Annotated[
        str,
        Choice(
            msg("Form"),
            msg("The primal form keeps a weight per feature, and the dual one per row. They make the same updates."),
            {"primal": msg("Primal"), "dual": msg("Dual")},
        ),
    ] = "primal"
    order: Annotated[
        str,
        Choice(
            msg("Order"),
            msg("Visit the rows in a new random order on each pass, or go back to the first row after every update."),
            {"shuffled": msg("Shuffled"), "first-mistake": msg("First mistake")},
        ),
    ] = "shuffled"
    learning_rate: Annotated[
        Positive,
        Slider(
            msg("Learning rate"),
            msg("The size of an update. From a start at zero it scales the weights, and leaves the boundary alone."),
            0.01,
            10,
            log=True,
        ),
    ] = 1.0
    average: Annotated[
        bool,
        Toggle(msg("Average if unfinished"), msg("If mistakes remain, end on the average of all the weights tried.")),
    ] = True
    max_iter: Annotated[
        Count | None,
        Typed(msg("Most passes"), msg("By default 5 to 1,000, and fewer once separation is ruled out."), rare=True),
    ] = None


class Perceptron(Supervised[PerceptronSettings]):
    Settings = PerceptronSettings
    regresses = False

    @staticmethod
    def estimator(settings: PerceptronSettings, preparation: Preparation, examples: Examples) -> PerceptronClassifier:
        names = {"form", "order", "learning_rate", "average", "max_iter"}
        return PerceptronClassifier(**settings.model_dump(include=names), random_state=settings.seed)

    def record(self, model: PerceptronModel) -> tuple[Mapping[str, float], int]:
        size = model.weights.nbytes + (0 if model.alphas is None else model.alphas.nbytes)
        return {"updates": model.updates, "error": model.error}, size

    def caption(self, fitted: Fitted) -> Text:
        model: PerceptronModel = fitted.model
        if model.outcome == "separated":
            return counted("no mistakes left after {n} update", "no mistakes left after {n} updates", model.updates)
        if model.is_average:
            return msg("mistakes remain, so all the weights tried are averaged")
        if model.mistaken is None:
            return msg("stopped with mistakes left") if model.updates else msg("start: every weight is zero")
        return msg(
            "update {number}: row {row} ({label}) was mistaken",
            number=model.updates,
            row=self._row_name(fitted, model.mistaken),
            label=self.problem.labels[fitted.training.classes[fitted.training.examples.y[model.mistaken]]],
        )

    def findings(self, fitted: Fitted) -> Findings:
        model: PerceptronModel = fitted.model
        values = {"updates": model.updates, "iterations": model.iterations, "outcome": model.outcome}
        offers: list[Offer] = []
        if model.outcome in FAILURES and self.settings.order == "first-mistake":
            offers.append(self.rerun(msg("Shuffle the rows"), order="shuffled"))
        if model.outcome == "separable":
            offers.append(self.rerun(msg("Allow more passes"), max_iter=10 * model.iterations))
        return Findings(values, list(self._remarks(fitted)), offers)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        dual = {} if fitted.model.alphas is None else {"alphas": self._alphas(fitted)}
        return {"coefficients": coefficients(fitted)} | dual

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        if len(self.problem.y) <= HANDFUL:
            boundary = boundary._replace(draw=partial(_widened, boundary))
        errors = Panel(
            "error",
            msg("Training error"),
            lambda _: trace(moment, "error", msg("share wrong"), "updates", msg("updates")),
        )
        return [boundary, errors, *([coefficient_panel(fitted)] if _has_few_weights(fitted) else [])]

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        model: PerceptronModel = fitted.model
        rows = fitted.training.rows[[] if model.mistaken is None else [model.mistaken]]
        rows = rows[rows >= 0]
        marks: list[Mark] = [Points("mistaken", plane.x[rows], plane.y[rows], [DANGER], symbol="halo", size=18)]
        if model.before is not None:
            clear, earlier = [None] * len(fitted.training.classes), partial(_regions, fitted, model.before, plane)
            marks.append(Surface("before", earlier, clear, DANGER, cost=len(plane.base)))
        return marks, [Key(msg("mistaken"), DANGER, "halo"), Key(msg("boundary before"), DANGER, "line")]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        def alphas(_: Choices) -> Content:
            if fitted.model.alphas is None:
                return Notice(msg("With this many rows, α is kept for the last step only."))
            caption = msg("α is the learning rate times the updates that a row has caused.")
            return Sheet(self._alphas(fitted), caption, headings={"row": msg("Row"), "alpha": "α"})

        panels = [
            Panel("gram", msg("Gram matrix"), lambda _: self._gram(fitted)),
            Panel("alphas", msg("Rows in the weights"), alphas),
        ]
        tabs = [Tab("dual", msg("Dual"), panels, (3, 2))] if self.settings.form == "dual" else []
        if not _has_few_weights(fitted):
            tabs.append(Tab("coefficients", msg("Coefficients"), [coefficient_panel(fitted)]))
        return tabs

    def _remarks(self, fitted: Fitted) -> Iterator[Message]:
        if failure := FAILURES.get(fitted.model.outcome):
            if fitted.model.is_average:
                failure = msg("{reason} The model is the average of all the weights tried.", reason=failure)
            yield failure
            if self.settings.order == "first-mistake":
                yield msg(
                    "Going back to the first row after each update, it may never see the later rows. Shuffle them."
                )
        if self.settings.form == "dual" and len(fitted.training.rows) > LARGEST_GRAM:
            yield msg(
                "With over {limit} rows the Gram matrix is not stored. The same updates were made from the features.",
                limit=LARGEST_GRAM,
            )

    def _row_name(self, fitted: Fitted, example: int) -> Text:
        row = fitted.training.rows[example]
        return msg("synthetic") if row < 0 else format_number(self.table.row_number(self.problem.positions[row]))

    def _alphas(self, fitted: Fitted) -> pd.DataFrame:
        """A row's copies are added together, and synthetic rows left out."""
        rows, problem = fitted.training.rows, self.problem
        alphas = np.bincount(rows[rows >= 0], fitted.model.alphas[rows >= 0])
        used = np.flatnonzero(alphas)
        labels = np.array(problem.labels, object)[problem.y[used]]
        numbers = [self.table.row_number(position) for position in problem.positions[used]]
        return pd.DataFrame({"row": numbers, "class": labels, "alpha": alphas[used]})

    def _gram(self, fitted: Fitted) -> Figure:
        (X, y, *_), mistaken = fitted.training.examples, fitted.model.mistaken
        shown = np.unique(np.linspace(0, len(y) - 1, min(len(y), ROWS_IN_GRAM_PICTURE)).astype(int))
        if mistaken is not None:
            shown[np.abs(shown - mistaken).argmin()] = mistaken
        shown = shown[np.argsort(y[shown], kind="stable")] if len(y) > HANDFUL else shown
        caption = msg("Each pair of rows' inner product, after scaling.")
        if len(shown) < len(y):
            caption = msg("Inner products of {shown} of the {all} rows, class by class.", shown=len(shown), all=len(y))
        return gram_matrix(X[shown], [self._row_name(fitted, one) for one in shown], shown == mistaken, caption)


def _has_few_weights(fitted: Fitted) -> bool:
    """Few enough to be watched beside the boundary."""
    return fitted.model.weights.size <= 4


def _regions(fitted: Fitted, weights: Floats, plane: Plane, x: Floats, y: Floats) -> Field:
    scores = linear_scores(weights, fitted.training.preparation.apply(plane.lift(x, y)))
    second, best = np.sort(scores, axis=0)[-2:]
    return Field(highest(scores).astype(np.intp), (best - second) / (np.abs(weights).max() or 1))


def _widened(boundary: Panel, choices: Choices) -> Figure:
    figure = boundary.draw(choices)
    assert isinstance(figure, Figure)
    x, y = (
        axis
        if axis.ticks
        else axis._replace(low=1.7 * axis.low - 0.7 * axis.high, high=1.3 * axis.high - 0.3 * axis.low)
        for axis in (figure.x, figure.y)
    )
    return replace(figure, x=x, y=y)
