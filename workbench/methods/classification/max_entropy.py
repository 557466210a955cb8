"""The maximum-entropy classifier."""

from collections.abc import Iterator, Mapping
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.algorithms.estimator import Examples
from workbench.algorithms.max_entropy import EntropyModel, MaxEntropyClassifier
from workbench.core.controls import Choice, Slider, Typed
from workbench.core.messages import Message, Text, msg
from workbench.core.settings import Count, Positive
from workbench.core.steps import Moment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.charts import trace
from workbench.figures.figure import Figure, axis_over
from workbench.figures.marks import Line, Points
from workbench.figures.palette import MUTED, class_colours
from workbench.figures.view import Choices, Panel, Sheet, Tab
from workbench.methods.classification.weights import by_term, coefficient_panel, coefficients
from workbench.methods.supervised.runner import Findings, Supervised
from workbench.methods.supervised.settings import ClassTarget, SupervisedSettings


class MaxEntropySettings(SupervisedSettings):
    target: ClassTarget = None
    solver: Annotated[
        str,
        Choice(
            msg("Solver"),
            msg("Both reach the same model. Improved iterative scaling takes many more steps."),
            {"lbfgs": msg("Quasi-Newton"), "iis": msg("Iterative scaling")},
        ),
    ] = "lbfgs"
    penalty: Annotated[
        str,
        Choice(
            msg("Penalty"),
            msg("L2 keeps the weights finite, by letting the model's expectations miss the data's a little."),
            {"l2": msg("L2 (ridge)"), "none": msg("None")},
        ),
    ] = "l2"
    C: Annotated[
        Positive,
        Field(ge=1e-12),
        Slider("C", msg("Smaller values shrink more."), 0.001, 1000, log=True, when={"penalty": ["l2"]}),
    ] = 1.0
    tol: Annotated[
        float,
        Field(ge=1e-12, le=0.1),
        Typed(msg("Tolerance"), msg("How closely the expectations must agree."), rare=True),
    ] = 1e-5
    max_iter: Annotated[Count, Typed(msg("Most iterations"), msg("Give up after this many."), rare=True)] = 1000


class MaxEntropy(Supervised[MaxEntropySettings]):
    Settings = MaxEntropySettings
    regresses = False

    @staticmethod
    def estimator(settings: MaxEntropySettings, preparation: Preparation, examples: Examples) -> MaxEntropyClassifier:
        return MaxEntropyClassifier(**settings.model_dump(include={"solver", "penalty", "C", "tol", "max_iter"}))

    def record(self, model: EntropyModel) -> tuple[Mapping[str, float], int]:
        return {"iteration": model.iterations, "loss": model.loss}, 2 * model.theta.nbytes

    def caption(self, fitted: Fitted) -> Text:
        model: EntropyModel = fitted.model
        if not model.iterations:
            return msg("start: every class is equally likely")
        numbers = {"number": model.iterations, "gap": model.gap}
        if self.settings.solver == "iis":
            return msg("scaling step {number}, largest gap {gap:.2g}", **numbers)
        return msg("quasi-Newton step {number}, largest gap {gap:.2g}", **numbers)

    def findings(self, fitted: Fitted) -> Findings:
        model: EntropyModel = fitted.model
        values = {"iterations": model.iterations, "entropy": model.entropy, "largest_gap": model.gap}
        is_slow = not model.converged and self.settings.solver == "iis"
        offers = [self.rerun(msg("Use quasi-Newton"), solver="lbfgs")] if is_slow else []
        return Findings(values, list(self._remarks(fitted)), offers)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {"coefficients": coefficients(fitted), "expectations": _expectations(fitted)}

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return [
            boundary,
            Panel("agreement", msg("Feature expectations"), lambda _: _agreement(fitted)),
            Panel("loss", msg("Log loss"), lambda _: trace(moment, "loss", msg("training loss"))),
        ]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        def sheet(_: Choices) -> Sheet:
            caption = msg("The mean of each term, counted as zero outside the class.")
            return Sheet(_expectations(fitted), caption, headings={"empirical": msg("Data"), "model": msg("Model")})

        panels = [coefficient_panel(fitted), Panel("expectations", msg("Expectations"), sheet)]
        return [Tab("coefficients", msg("Coefficients"), panels, (5, 6))]

    def _remarks(self, fitted: Fitted) -> Iterator[Message]:
        X, y, *_ = fitted.training.examples
        if self.settings.penalty == "none" and (fitted.model.predict(X).values == y).all():
            yield msg("The classes can be separated perfectly, so the weights grow without limit. Add a penalty.")
        elif not fitted.model.converged and self.settings.solver == "iis":
            yield msg("Iterative scaling has not converged. Allow more iterations, or use quasi-Newton.")
        elif not fitted.model.converged:
            yield msg("The fit has not converged. Allow more iterations, or add a penalty.")


def _expectations(fitted: Fitted) -> pd.DataFrame:
    model, (centre, scale) = fitted.model, fitted.training.preparation.units
    slope = np.append(1, np.nan_to_num(model.basis.spread[1:], posinf=0) * scale)
    offset = np.append(0, model.basis.centre[1:] * scale + centre)
    empirical, expected = (means * slope + means[:, :1] * offset for means in (model.observed, model.expected))
    return by_term(fitted, empirical=empirical, model=expected)


def _agreement(fitted: Fitted) -> Figure:
    model, named = fitted.model, by_term(fitted)
    x, y, reach = (
        model.observed.ravel(),
        model.expected.ravel(),
        axis_over("", 0, model.observed, 1 / max(len(model.theta), 2)),
    )
    ends, classes = np.array([reach.low, reach.high]), fitted.training.classes[-len(model.theta) :]
    points = Points(
        "features",
        x,
        y,
        class_colours(fitted.training.problem.n_classes),
        np.repeat(classes, model.theta.shape[1]),
        describe=lambda i: msg(
            "{term} in {label}",
            term=named["term"][i] if i % model.theta.shape[1] else msg("intercept"),
            label=named["class"][i],
        ),
    )
    return Figure(
        [Line("equal", ends, ends, MUTED, width=1, dashed=True), points],
        reach._replace(label=msg("in the data, standardised")),
        axis_over(msg("by the model"), ends, y, margin=0.02),
    )
