"""What linear, polynomial and stepwise regression share: inference, bands and diagnostics."""

from collections.abc import Iterator
from math import isnan, log
from typing import Annotated, TypeVar

import numpy as np
import pandas as pd

from workbench.algorithms.linear.inference import Test
from workbench.core import apa
from workbench.core.controls import Choice
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number, format_score, p_clause
from workbench.core.request import Offer
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Key
from workbench.figures.headings import HEADINGS
from workbench.figures.marks import Mark
from workbench.figures.view import Choices, Headline, Panel, Tab
from workbench.methods.plane import Plane
from workbench.methods.regression.coefficients import Coefficients
from workbench.methods.regression.diagnostics import NO_RESIDUALS, Diagnostics
from workbench.methods.regression.pictures import anova_sheet, bands
from workbench.methods.regression.runner import Regression, RegressionSettings, names_of, sheet
from workbench.methods.supervised import report
from workbench.methods.supervised.runner import Findings
from workbench.methods.supervised.settings import Validation
from workbench.methods.supervised.terms import NOT_INDEPENDENT, Confidence, repeated_terms

MOST_TERMS = 2000
HIGH_VIF = 10
Advice = tuple[Message, Offer | None]


class LeastSquaresSettings(RegressionSettings):
    validation: Validation = "k-fold"
    standard_errors: Annotated[
        str,
        Choice(
            msg("Standard errors"),
            msg("Robust ones (HC3) hold even if the residuals spread more in some places than in others."),
            {"classical": msg("Classical"), "robust": msg("Robust")},
        ),
    ] = "classical"
    confidence: Confidence = 0.95


OwnSettings = TypeVar("OwnSettings", bound=LeastSquaresSettings)


class LeastSquares(Regression[OwnSettings]):
    drops_gaps = True
    scales = False
    _last: Coefficients | None = None

    def coefficients(self, fitted: Fitted) -> Coefficients:
        last = self._last
        if last is None or last.fitted is not fitted:
            last = Coefficients(fitted, self.settings.standard_errors == "robust", self.settings.confidence)
            self._last = last
        return last

    def for_curvature(self) -> Offer | None:
        """What to try when the residuals curve."""
        return None

    def findings(self, fitted: Fitted) -> Findings:
        inference = self.coefficients(fitted).inference
        n_parameters, deviance = inference.solution.rank + 1, -2 * inference.log_likelihood
        values = {"r2": inference.r2, "adjusted_r2": inference.adjusted_r2, "residual_sd": np.sqrt(inference.variance)}
        values |= {"f": inference.overall.statistic, "model_p": inference.overall.p}
        values |= {"df_model": inference.df_model, "df_residual": inference.df}
        values |= {"aic": deviance + 2 * n_parameters, "bic": deviance + log(inference.n) * n_parameters}
        advice = list(self.advice(fitted))
        offers = {offer.label.template: offer for _, offer in advice if offer}
        return Findings(values | self._apa(fitted), [note for note, _ in advice], list(offers.values()))

    def advice(self, fitted: Fitted) -> Iterator[Advice]:
        coefficients = self.coefficients(fitted)
        inference, solution = coefficients.inference, coefficients.solution
        if self.settings.augment is not None:
            yield NOT_INDEPENDENT, None
        elif not inference.df:
            note = msg(
                "With {terms} terms for {rows} rows the fit passes through every row, so there are no standard errors. "
                "Choose fewer terms, or use the lasso.",
                terms=len(solution.offered),
                rows=inference.n,
            )
            yield note, self.offer(msg("Use the lasso"), "lasso")
        elif not inference.has_errors:
            yield msg("The fit is exact, so there are no p-values. Is the target computed from the features?"), None
        if len(solution.repeated):
            yield repeated_terms(names_of(fitted)[solution.repeated]), None
        if not solution.has_intercept:
            note = msg(
                "With no intercept, R² and F are measured from zero, not from the mean, so they look larger. "
                "The residuals' spread and curve are not tested."
            )
            yield note, None
        variance, curvature = inference.checks
        if _matters(curvature):
            note = msg("The residuals curve ({p}), so the model misses part of the shape.", p=p_clause(curvature.p))
            yield note, self.for_curvature()
        if _matters(variance) and not inference.robust:
            note = msg(
                "The residuals spread unevenly ({p}), so robust standard errors are safer.", p=p_clause(variance.p)
            )
            yield note, self.rerun(msg("Use robust errors"), standard_errors="robust")
        if inference.has_errors and (tangled := coefficients.inflated(HIGH_VIF)):
            note = msg(
                "These terms overlap so much (VIF over {limit}) that their own coefficients are unstable: {terms}.",
                limit=HIGH_VIF,
                terms=tangled,
            )
            yield note, self.offer(msg("Use ridge"), "ridge")

    def sentence(self, assessment: Assessment) -> Message:
        inference = self.coefficients(assessment.fitted).inference
        if isnan(inference.overall.p):
            return report.sentence(assessment)
        return msg(
            "The model explains {share:.1%} of the variation in {target} ({p}), and misses it by {rmse} on {rows}.",
            share=inference.r2,
            target=self.problem.target,
            p=p_clause(inference.overall.p),
            rmse=assessment.main_scores["rmse"],
            rows=report.which_rows(assessment),
        )

    def headlines(self, assessment: Assessment) -> list[Headline]:
        inference = self.coefficients(assessment.fitted).inference
        adjusted, test = msg("adjusted {value}", value=format_score(inference.adjusted_r2)), inference.overall
        return [
            Headline(HEADINGS["r2"], format_score(inference.r2), adjusted if inference.df else ""),
            Headline(
                f"F({inference.df_model:,}, {inference.df:,})",
                format_number(test.statistic),
                "" if isnan(test.p) else p_clause(test.p),
            ),
            *report.headlines(assessment)[:2],
        ]

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        coefficients = self.coefficients(fitted)
        tables = {"coefficients": coefficients.table, "anova": coefficients.anova()}
        if coefficients.inference.has_errors:
            diagnostics = Diagnostics(fitted, coefficients.inference, self.table)
            tables |= {"effects": coefficients.effects(), "checks": diagnostics.checks()}
            tables["influence"] = diagnostics.influence()
        return tables

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        coefficients = self.coefficients(fitted)
        return bands(coefficients, plane) if plane.shows_target and coefficients.inference.has_errors else ([], [])

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        coefficients = self.coefficients(fitted)
        has_errors = coefficients.inference.has_errors
        diagnostics = Diagnostics(fitted, coefficients.inference, self.table)
        tables = [Panel("anova", msg("Analysis of variance"), lambda _: anova_sheet(coefficients))]
        if has_errors:
            tables.append(Panel("influence", msg("Most influential rows"), lambda _: sheet(diagnostics.influence())))
        return [
            self.coefficients_tab(fitted, lambda: coefficients.table),
            Tab("tables", msg("ANOVA"), tables, (3, 2), "stacked"),
            diagnostics.tab() if has_errors else NO_RESIDUALS,
        ]

    def _apa(self, fitted: Fitted) -> dict[str, str]:
        inference = self.coefficients(fitted).inference
        if isnan(inference.overall.p):
            return {}
        sentence = msg(
            "The regression explained {share:.0%} of the variance in {target}, "
            "R² = {r2}, F({df_model:d}, {df:d}) = {f}, {p}.",
            share=inference.r2,
            target=self.problem.target,
            r2=apa.fraction(inference.r2),
            df_model=inference.df_model,
            df=inference.df,
            f=apa.number(inference.overall.statistic),
            p=apa.p_value(inference.overall.p),
        )
        if not inference.solution.has_intercept:
            sentence = msg("{sentence} It had no intercept, and R² is uncentred.", sentence=sentence)
        if inference.robust:
            sentence = msg("{sentence} The test used HC3 covariances.", sentence=sentence)
        return {"apa": str(sentence)}


def _matters(check: Test) -> bool:
    """On many rows a trivial departure is significant too."""
    return check.p < 0.01 and check.share > 0.01
