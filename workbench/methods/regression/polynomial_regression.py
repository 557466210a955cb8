"""Polynomial regression."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from workbench.algorithms.basis import count_terms
from workbench.algorithms.estimator import Examples
from workbench.algorithms.linear.least_squares import LinearRegression
from workbench.core.arrays import Floats
from workbench.core.messages import Text, hinted, msg
from workbench.core.request import Offer
from workbench.core.steps import Moment
from workbench.evaluation.assessment import trial
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.splits import Split
from workbench.evaluation.training import Fitted, Training
from workbench.figures.charts import Series, curves
from workbench.figures.marks import Rule
from workbench.figures.palette import ACCENT, INK, MUTED
from workbench.figures.view import Choices, Content, Panel
from workbench.methods.regression.least_squares import MOST_TERMS, LeastSquares, LeastSquaresSettings
from workbench.methods.regression.runner import HIGHEST_DEGREE, Degree, check_powers
from workbench.methods.supervised.on_request import WORKING
from workbench.methods.supervised.terms import check_size

DEGREES_SHOWN = 12
ROWS_FOR_ONE_SPLIT = 100_000
WORK_FOR_HIGHER_DEGREES = 3e8
"""Rows times terms squared. The picture goes beyond the chosen degree only while that is quick."""


class PolynomialSettings(LeastSquaresSettings):
    degree: Degree = 2


class Polynomial(LeastSquares[PolynomialSettings]):
    Settings = PolynomialSettings
    _errors: Floats | None = None

    @staticmethod
    def estimator(settings: PolynomialSettings, preparation: Preparation, examples: Examples) -> LinearRegression:
        check_size(_n_terms(preparation, settings.degree), MOST_TERMS, "degree")
        check_powers(examples.X, settings.degree)
        return LinearRegression(settings.degree, indicator_features=preparation.category_columns)

    def caption(self, fitted: Fitted) -> Text:
        return msg(
            "degree {degree}: R² {r2:.3f}", degree=fitted.model.degree, r2=self.coefficients(fitted).inference.r2
        )

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return [boundary, Panel("degrees", msg("Error by degree"), partial(self._by_degree, fitted))]

    def for_curvature(self) -> Offer | None:
        degree = self.settings.degree + 1
        if degree > HIGHEST_DEGREE or count_terms(len(self.problem.features), degree, 0) > len(self.problem.y) / 5:
            return None
        return self.rerun(msg("Try degree {degree}", degree=degree), degree=degree)

    def _by_degree(self, fitted: Fitted, _: Choices) -> Iterator[Content]:
        if self._errors is None:
            if self.problem.X.size > 20_000:
                yield WORKING
            plan = self.on_request.k_fold() if self.settings.validation in ("none", "leave-one-out") else self.plan
            n_splits = 10 if len(self.problem.y) < ROWS_FOR_ONE_SPLIT else 1
            splits = list(islice(plan.folds(), n_splits)) or [Split(plan.train, plan.test)]
            highest = self._highest_shown(fitted.training.preparation)
            self._errors = np.sqrt(np.mean([self._squared_errors(split, highest) for split in splits], axis=0))
        training, held_out = self._errors.T
        degrees = np.arange(1.0, len(training) + 1)
        series = [Series(msg("training"), training, MUTED), Series(msg("held out"), held_out, ACCENT)]
        figure = curves(degrees, series, msg("degree"), "RMSE")
        # Past the best degree the error can explode, which would flatten everything else.
        top = min(figure.y.high, 1.05 * max(held_out[0], 3 * held_out.min())) or figure.y.high
        low = max(0, self._errors.min() - (top - self._errors.min()) / 15)
        ticks = ["", *map(str, range(1, len(degrees) + 1))] if len(degrees) < 8 else []
        yield replace(
            figure,
            marks=[*figure.marks, Rule("degree", fitted.model.degree, INK, dashed=False, on_drag=_degree_at)],
            x=figure.x._replace(low=0.5, high=len(degrees) + 0.5, ticks=ticks),
            y=figure.y._replace(low=low, high=top) if top > low else figure.y,
            caption=hinted(
                msg("Least held-out error at degree {degree}.", degree=held_out.argmin() + 1),
                msg("Click to choose one."),
            ),
            on_click=lambda x, _: _degree_at(x),
        )

    def _highest_shown(self, preparation: Preparation) -> int:
        n, degree = len(self.problem.y), self.settings.degree
        most = min(n / 2, (WORK_FOR_HIGHER_DEGREES / n) ** 0.5)
        further = range(degree + 1, min(max(DEGREES_SHOWN, degree + 2), HIGHEST_DEGREE) + 1)
        return max((higher for higher in further if _n_terms(preparation, higher) <= most), default=degree)

    def _squared_errors(self, split: Split, highest: int) -> Floats:
        """(degrees, 2): on the split's training rows, and on its test rows."""

        def estimator(preparation: Preparation, _: Examples) -> LinearRegression:
            return LinearRegression(highest, indicator_features=preparation.category_columns)

        errors = [
            [np.mean(np.square(trial(fitted, rows).prediction.values - self.problem.y[rows])) for rows in split]
            for fitted in Training(self.problem, split.train, self.recipe._replace(estimator=estimator)).steps()
        ]
        return np.array(errors + errors[-1:] * (highest - len(errors)))


def _n_terms(preparation: Preparation, degree: int) -> int:
    return count_terms(preparation.starts[-1], degree, len(preparation.category_columns))


def _degree_at(place: float) -> dict[str, int]:
    return {"degree": min(max(round(place), 1), HIGHEST_DEGREE)}
