"""Logistic regression."""

from collections.abc import Iterator, Mapping
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import special

from workbench.algorithms.basis import count_terms
from workbench.algorithms.estimator import Examples
from workbench.algorithms.logistic.estimator import LogisticModel, LogisticRegression
from workbench.algorithms.logistic.newton import LARGEST_HESSIAN
from workbench.core.arrays import Mask
from workbench.core.controls import Choice, Slider, Typed
from workbench.core.errors import require_memory
from workbench.core.messages import Message, Text, msg
from workbench.core.settings import Count, Positive
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.charts import trace
from workbench.figures.view import Panel, Sheet, Tab
from workbench.methods.supervised.runner import Findings, Supervised
from workbench.methods.supervised.settings import ClassTarget, SupervisedSettings, Validation
from workbench.methods.supervised.terms import NOT_INDEPENDENT, Confidence, check_size, repeated_terms, term_names

MOST_TERMS = 10_000
RUNAWAY = 1e-2
"""A standardised weight that still moves this far after the loss has settled is heading for infinity."""


class LogisticSettings(SupervisedSettings):
    target: ClassTarget = None
    validation: Validation = "k-fold"
    penalty: Annotated[
        str,
        Choice(
            msg("Penalty"),
            msg("Shrinks the coefficients; L1 sets some to zero. Only an unpenalised fit has p-values."),
            {"none": msg("None"), "l2": msg("L2 (ridge)"), "l1": msg("L1 (lasso)"), "elastic-net": msg("Elastic net")},
            follows=["text", "media"],
        ),
    ] = "none"
    C: Annotated[
        Positive,
        Slider(
            "C",
            msg("Smaller values shrink more."),
            0.001,
            1000,
            log=True,
            when={"penalty": ["l1", "l2", "elastic-net"]},
        ),
    ] = 1.0
    l1_ratio: Annotated[
        float,
        Field(ge=0, le=1),
        Slider(msg("L1 share"), msg("0 is ridge and 1 is lasso."), 0, 1, when={"penalty": ["elastic-net"]}),
    ] = 0.5
    degree: Annotated[
        int,
        Field(ge=1, le=12),
        Slider(
            msg("Degree"),
            msg("Adds powers and products of the numeric features, so that the boundary can curve."),
            1,
            8,
        ),
    ] = 1
    confidence: Confidence = 0.95
    max_iter: Annotated[Count, Typed(msg("Most iterations"), msg("Give up after this many."), rare=True)] = 100


class Logistic(Supervised[LogisticSettings]):
    Settings = LogisticSettings
    encoding = "baseline"
    drops_gaps = True
    regresses = False

    @staticmethod
    def estimator(settings: LogisticSettings, preparation: Preparation, examples: Examples) -> LogisticRegression:
        indicators = preparation.category_columns
        n_terms = count_terms(examples.X.shape[1], settings.degree, len(indicators))
        n_free = examples.n_classes if examples.n_classes > 2 else 1
        limit = LARGEST_HESSIAN // n_free if settings.penalty in ("l1", "elastic-net") else MOST_TERMS
        check_size(n_terms, limit, "degree" if settings.degree > 1 else "features")
        require_memory(3 * 8 * n_terms * len(examples.y), msg("Lower the degree or choose fewer features."))
        names = {"penalty", "C", "l1_ratio", "degree", "max_iter"}
        return LogisticRegression(**settings.model_dump(include=names), indicator_features=indicators)

    def __init__(self, method: str, table: Table, settings: LogisticSettings) -> None:
        super().__init__(method, table, settings)
        if (self.problem.texts or self.problem.media) and "penalty" not in settings.model_fields_set:
            self.settings = self.settings.filled(penalty="l2")
            self.recipe = self.recipe_for(self.settings)
            words = msg("An L2 penalty was used, since rare words would otherwise get infinite weights.")
            self.notes.append(words if self.problem.texts else msg("An L2 penalty was used, as the features are many."))

    def record(self, model: LogisticModel) -> tuple[Mapping[str, float], int]:
        return {"iteration": model.iterations, "loss": model.loss}, 2 * model.weights.nbytes

    def caption(self, fitted: Fitted) -> Text:
        if not fitted.model.iterations:
            return msg("start: every coefficient is zero")
        if fitted.model.separated:
            return msg("Newton step {number}, penalised because the classes separate", number=fitted.model.iterations)
        return msg("Newton step {number}, log loss {loss}", number=fitted.model.iterations, loss=fitted.model.loss)

    def findings(self, fitted: Fitted) -> Findings:
        model: LogisticModel = fitted.model
        values: dict[str, float] = {"iterations": model.iterations}
        if self._has_inference(model):
            y = fitted.training.examples.y
            deviance, null = 2 * model.loss * len(y), 2 * len(y) * special.entr(np.bincount(y) / len(y)).sum()
            n_parameters, df = len(model.weights) * model.kept.sum(), len(model.weights) * (model.kept.sum() - 1)
            values |= {"deviance": deviance, "null_deviance": null, "aic": deviance + 2 * n_parameters}
            values |= {"mcfadden_r2": 1 - deviance / null, "model_p": special.chdtrc(df, max(null - deviance, 0))}
        return Findings(values, list(self._warnings(fitted)))

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {"coefficients": self._coefficients(fitted)}

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return [boundary, Panel("loss", msg("Log loss"), lambda _: trace(moment, "loss", msg("training loss")))]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        labels, positive = self.problem.labels, self.problem.positive
        caption: Text = msg("Log odds of each class against {baseline}.", baseline=labels[fitted.training.classes[0]])
        if len(labels) == 2:
            caption = msg(
                "Log odds of {label} against {baseline}.", label=labels[positive], baseline=labels[1 - positive]
            )
        elif fitted.model.penalised:
            caption = msg("Each class's score; only differences between classes matter.")
        panel = Panel(
            "coefficients",
            msg("Coefficients, in the data's units"),
            lambda _: Sheet(self._coefficients(fitted), caption),
        )
        return [Tab("coefficients", msg("Coefficients"), [panel])]

    def _has_inference(self, model: LogisticModel) -> bool:
        is_plain = not model.penalised and self.settings.balance == "none" and self.settings.augment is None
        return is_plain and model.converged and model.weights.size <= LARGEST_HESSIAN

    def _warnings(self, fitted: Fitted) -> Iterator[Message]:
        model: LogisticModel = fitted.model
        if not model.kept.all() and not (model.penalised and self.problem.media):  # blank corners are no news
            yield repeated_terms(_terms(fitted)[~model.kept])
        if model.separated:
            yield msg(
                "The classes can be separated perfectly, so the likelihood has no maximum. "
                "An L2 penalty was used instead, and there are no p-values."
            )
        if self.settings.balance != "none" and not model.penalised:
            yield msg("Balancing changes the sample, so there are no p-values.")
        if self.settings.augment is not None and not model.penalised:
            yield NOT_INDEPENDENT
        if (runaway := _runaway(fitted)).any():
            yield msg(
                "Some rows are separated perfectly, so these estimates have no limit and no p-values: "
                "{terms}. A penalty keeps them finite.",
                terms=_terms(fitted)[runaway.any(axis=0)].tolist(),
            )
        if not model.converged:
            yield msg("The fit has not converged. Allow more iterations, or add a penalty.")

    def _coefficients(self, fitted: Fitted) -> pd.DataFrame:
        model, terms, n_free = fitted.model, _terms(fitted), len(fitted.model.weights)
        to_units = model.basis.to_units(*fitted.training.preparation.units)
        sign = -1 if self.problem.n_classes == 2 and self.problem.positive == 0 else 1
        estimates = np.where(model.kept, sign * model.weights @ to_units.T, np.nan)
        columns = {"term": np.tile(terms, n_free), "estimate": estimates.ravel()}
        if self.problem.n_classes > 2:
            labels = [self.problem.labels[code] for code in fitted.training.classes[-n_free:]]
            columns = {"class": np.repeat(labels, len(terms))} | columns
        odds = {"odds_ratio": estimates}
        if self._has_inference(model):
            variances = np.sum(to_units @ model.covariance(fitted.training.examples) * to_units, axis=2)
            errors = np.sqrt(np.where(_runaway(fitted) | ~model.kept | (variances <= 0), np.nan, variances))
            z, reach = estimates / errors, special.ndtri((1 + self.settings.confidence) / 2) * errors
            inference = {"std_error": errors, "z": z, "p": 2 * special.ndtr(-np.abs(z))}
            inference |= {"ci_low": estimates - reach, "ci_high": estimates + reach}
            columns |= {name: column.ravel() for name, column in inference.items()}
            odds |= {"odds_ratio_low": estimates - reach, "odds_ratio_high": estimates + reach}
        with np.errstate(over="ignore"):
            return pd.DataFrame(columns | {name: np.exp(column).ravel() for name, column in odds.items()})


def _runaway(fitted: Fitted) -> Mask:
    """The intercept counts only if it runs away in the data's own units."""
    model, runaway = fitted.model, np.abs(fitted.model.runaway) > RUNAWAY
    if runaway.any():
        intercept = model.basis.to_units(*fitted.training.preparation.units)[0]
        runaway[:, 0] = runaway.any(axis=1) & (np.abs(model.runaway @ intercept) > RUNAWAY)
    return runaway


def _terms(fitted: Fitted) -> np.ndarray:
    return term_names(fitted.model.basis.terms, fitted.training.preparation.names)
