"""Ridge, the lasso and the elastic net."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.algorithms.basis import count_terms
from workbench.algorithms.estimator import Examples
from workbench.algorithms.linear.penalised import PenalisedModel, PenalisedRegression
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, Slider
from workbench.core.errors import require_memory
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_number
from workbench.core.steps import Moment
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.paths import coefficient_paths, error_by_penalty
from workbench.figures.view import Choices, Content, Headline, Notice, Panel, Tab
from workbench.methods.regression.runner import Degree, Regression, RegressionSettings, check_powers, names_of
from workbench.methods.supervised import report
from workbench.methods.supervised.on_request import WORKING
from workbench.methods.supervised.runner import Findings
from workbench.methods.supervised.terms import check_size

MOST_TERMS, MOST_WITH_PRODUCTS = 100_000, 5000
QUICK_CELLS = 50_000


class PenalisedSettings(RegressionSettings):
    penalty: ClassVar[str]
    alpha: Annotated[
        float | None,
        Field(ge=0, le=1e200),
        Slider(
            msg("Penalty α"),
            msg("Larger values shrink more. By default it is chosen by cross-validation within the training rows."),
            0.0001,
            10_000,
            log=True,
        ),
    ] = None
    rule: Annotated[
        str,
        Choice(
            msg("Choose α by"),
            msg(
                "The least error, or the largest penalty within one standard error of it, which gives a simpler model."
            ),
            {"min": msg("Least error"), "one-se": msg("One standard error")},
            when={"alpha": [None]},
        ),
    ] = "min"
    degree: Degree = 1


class RidgeSettings(PenalisedSettings):
    penalty = "ridge"


class LassoSettings(PenalisedSettings):
    penalty = "lasso"


class ElasticNetSettings(PenalisedSettings):
    penalty = "elastic-net"
    l1_ratio: Annotated[
        float | None,
        Field(ge=0, le=1),
        Slider(msg("L1 share"), msg("0 is ridge and 1 is lasso. By default it is chosen by cross-validation."), 0, 1),
    ] = None


class Penalised(Regression[PenalisedSettings]):
    live_widths = (1, 1)

    @staticmethod
    def estimator(settings: PenalisedSettings, preparation: Preparation, examples: Examples) -> PenalisedRegression:
        indicators, is_flat = preparation.category_columns, settings.degree == 1
        n_terms = count_terms(examples.X.shape[1], settings.degree, len(indicators))
        check_size(n_terms, *((MOST_TERMS, "features") if is_flat else (MOST_WITH_PRODUCTS, "degree")))
        check_powers(examples.X, settings.degree)
        require_memory(8 * n_terms * (16 * min(n_terms, len(examples.y)) + 1000), msg("Choose fewer features."))
        own = settings.model_dump(include={"alpha", "l1_ratio", "rule", "degree"})
        return PenalisedRegression(settings.penalty, **own, indicator_features=indicators, random_state=settings.seed)

    def caption(self, fitted: Fitted) -> Text:
        model: PenalisedModel = fitted.model
        if model.place and model.solved is None and model.path.l1_ratio:
            before, now = model.path.weights[model.place - 1 : model.place + 1, 1:] != 0
            if (now & ~before).any():
                return msg("α = {alpha}: {names} enters", alpha=model.alpha, names=self._named(fitted, now & ~before))
            if (before & ~now).any():
                return msg("α = {alpha}: {names} leaves", alpha=model.alpha, names=self._named(fitted, before & ~now))
        return msg("α = {alpha}", alpha=model.alpha)

    def sentence(self, assessment: Assessment) -> Message:
        model: PenalisedModel = assessment.fitted.model
        if not model.path.l1_ratio:
            return report.sentence(assessment)
        return msg(
            "It keeps {kept} of {all} terms, and misses {target} by {rmse} on {rows}; "
            "guessing the mean misses by {baseline}.",
            kept=np.count_nonzero(model.weights[1:]),
            all=len(model.weights) - 1,
            target=self.problem.target,
            rmse=assessment.main_scores["rmse"],
            rows=report.which_rows(assessment),
            baseline=assessment.baseline_scores["rmse"],
        )

    def headlines(self, assessment: Assessment) -> list[Headline]:
        model: PenalisedModel = assessment.fitted.model
        share = msg("L1 {share}", share=model.path.l1_ratio) if self.settings.penalty == "elastic-net" else ""
        kept, of_all = f"{np.count_nonzero(model.weights[1:]):,}", msg("of {all}", all=len(model.weights) - 1)
        return [
            *report.headlines(assessment)[:2],
            Headline(msg("Penalty α"), format_number(model.alpha, 3), share),
            Headline(msg("Terms kept"), kept, of_all),
        ]

    def findings(self, fitted: Fitted) -> Findings:
        model: PenalisedModel = fitted.model
        values = {"alpha": model.alpha, "n_nonzero": np.count_nonzero(model.weights[1:])}
        values |= {"l1_ratio": model.path.l1_ratio} if self.settings.penalty == "elastic-net" else {}
        notes = []
        if not model.converged:
            notes.append(msg("The terms overlap so much that the fit has not quite converged. Raise α, or use ridge."))
        if not values["n_nonzero"] and model.solved is not None:
            chosen = msg("No term predicts well enough to be kept, so the model predicts the mean.")
            given = msg("This penalty removes every term. Terms enter below α = {alpha}.", alpha=model.path.alphas[0])
            notes.append(chosen if self.settings.alpha is None else given)
        return Findings(values, notes)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        tables, path = {"coefficients": self._coefficients(fitted)}, fitted.model.path
        if self.settings.alpha is None and len(fitted.training.rows) > 1:
            errors = {"cv_mse": path.errors.mean, "std_error": path.errors.std_error}
            n_nonzero = np.count_nonzero(path.weights[:, 1:], axis=1)
            tables["path"] = pd.DataFrame({"alpha": path.alphas, "n_nonzero": n_nonzero, **errors})
        return tables

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        panels = [
            Panel("path", msg("Coefficient path"), partial(self._path, fitted)),
            Panel("error", msg("Error by penalty"), partial(self._errors, fitted)),
        ]
        return [boundary, *panels] if len(self.problem.features) == 1 else panels

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        return [self.coefficients_tab(fitted, partial(self._coefficients, fitted))]

    def _path(self, fitted: Fitted, _: Choices) -> Iterator[Content]:
        model: PenalisedModel = fitted.model
        if "weights" not in vars(model.path) and model.path.whole.columns.size > QUICK_CELLS:
            yield WORKING
        sizes = _standardised(model, model.path.weights)
        yield coefficient_paths(model.path.alphas, sizes, names_of(fitted)[1:].tolist(), model.alpha)

    def _errors(self, fitted: Fitted, _: Choices) -> Iterator[Content]:
        path = fitted.model.path
        if len(fitted.training.rows) < 2:
            yield Notice(msg("There are too few training rows to cross-validate."))
            return
        if "errors" not in vars(path) and fitted.training.examples.X.size > QUICK_CELLS:
            yield WORKING
        yield error_by_penalty(path.alphas, path.errors.mean, path.errors.std_error, fitted.model.alpha)

    def _coefficients(self, fitted: Fitted) -> pd.DataFrame:
        model: PenalisedModel = fitted.model
        estimates = model.design.coefficients(model.weights, *fitted.training.preparation.units)
        columns = {"term": names_of(fitted), "estimate": estimates}
        if model.design.is_flat:
            columns["standardised"] = np.append(np.nan, _standardised(model, model.weights))
        return pd.DataFrame(columns)

    def _named(self, fitted: Fitted, terms: Floats) -> list[str]:
        return names_of(fitted)[1:][terms].tolist()


class Ridge(Penalised):
    Settings = RidgeSettings


class Lasso(Penalised):
    Settings = LassoSettings


class ElasticNet(Penalised):
    Settings = ElasticNetSettings


def _standardised(model: PenalisedModel, weights: Floats) -> Floats:
    whole = model.path.whole
    return weights[..., 1:] * np.sqrt(whole.squares) / (np.sqrt(whole.total) or 1)
