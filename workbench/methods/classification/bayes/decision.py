"""Bayes decision rules for Gaussian classes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from workbench.algorithms.bayes.decision import BayesDecisionClassifier, CappedError, DecisionModel, LeastRisk
from workbench.algorithms.estimator import Examples
from workbench.core.caching import cached_property
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_score
from workbench.core.result import Result
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Figure, Key
from workbench.figures.marks import Mark
from workbench.figures.view import Choices, Headline, Panel, Sheet, Tab
from workbench.methods.classification.bayes import bells, risk
from workbench.methods.classification.bayes.decision_settings import DecisionSettings
from workbench.methods.classification.bayes.priors import (
    BayesClassifier,
    chosen_priors,
    class_keys,
    no_class,
    require_labels,
)
from workbench.methods.classification.bayes.ratios import Ratios
from workbench.methods.plane import Plane
from workbench.methods.supervised import report
from workbench.methods.supervised.boundary import Boundary, Overlay
from workbench.methods.supervised.runner import Findings, State
from workbench.methods.supervised.terms import repeated_terms

MOST_CORRELATED = 1000


class _RuleBoundary(Boundary):
    """Shaded by how far the rule is from another decision, which the posteriors do not say."""

    def figure(self, fitted: Fitted, choices: Choices, overlay: Overlay | None = None) -> Figure:
        model = fitted.model._replace(shows_merits=not risk.is_overridden(fitted))
        return super().figure(fitted._replace(model=model), choices, overlay)


class BayesDecision(BayesClassifier[DecisionSettings]):
    Settings = DecisionSettings
    encoding = "baseline"
    live_widths = (1, 1)

    def __init__(self, method: str, table: Table, settings: DecisionSettings) -> None:
        super().__init__(method, table, settings)
        labels, listed = self.problem.labels, table.column(self.problem.target).labels
        if settings.capped is not None and settings.capped not in labels:
            raise no_class(settings.capped, labels, "capped")
        if settings.rule == "neyman-pearson" and settings.capped is None:
            self.settings = self.settings.filled(capped=labels[self.problem.positive])
        used = self.settings
        if settings.losses and [len(row) for row in settings.losses] == [len(listed)] * len(listed):
            # The form lists every label of the column, also one that has no usable row.
            places = [listed.index(label) for label in labels]
            used = used.filled(losses=np.array(settings.losses)[np.ix_(places, places)].tolist())
        self.recipe = self.recipe._replace(estimator=partial(self.estimator, used, labels=labels))

    @staticmethod
    def estimator(
        settings: DecisionSettings, preparation: Preparation, examples: Examples, labels: Sequence[str] = ()
    ) -> BayesDecisionClassifier:
        covariance, n_terms, capped = settings.covariance, examples.X.shape[1], -1
        if covariance == "auto" and (preparation.category_columns or n_terms > MOST_CORRELATED):
            covariance = "diagonal" if n_terms > MOST_CORRELATED else "shared"
        if covariance != "diagonal":
            remedy = msg("Choose a diagonal covariance, or fewer features.")
            if n_terms > MOST_CORRELATED:
                message = msg(
                    "That makes {terms} terms, and the limit is {limit}. {remedy}",
                    terms=n_terms,
                    limit=MOST_CORRELATED,
                    remedy=remedy,
                )
                raise InputError(message, "covariance")
            require_memory(8 * n_terms**2 * (20 + 5 * examples.n_classes * (covariance != "shared")), remedy)
        if settings.rule == "min-risk" and settings.losses is not None:
            _check_losses(settings.losses, examples, labels)
        if settings.rule == "neyman-pearson" and settings.capped is not None:
            require_labels(labels, examples, "capped")
            capped = labels.index(settings.capped)
        return BayesDecisionClassifier(
            **settings.model_dump(include={"estimate", "prior_rows", "rule", "losses", "max_error"}),
            covariance=covariance,
            priors=chosen_priors(settings, examples, labels),
            capped=capped,
        )

    def caption(self, fitted: Fitted) -> Text:
        if fitted.model.stage == "likelihoods":
            return msg("fit a Gaussian to each class; the highest density wins")
        if fitted.model.stage == "priors":
            return msg("weigh the densities by the priors; the likeliest class wins")
        if isinstance(fitted.model.rule, LeastRisk):
            return msg("weigh the mistakes by their losses; the least risk wins")
        return msg("move the threshold until {label} just keeps its cap", label=self.settings.capped)

    def sentence(self, assessment: Assessment) -> Message:
        rule = assessment.fitted.model.rule
        scored = {"rows": report.which_rows(assessment), "accuracy": assessment.main_scores["accuracy"]}
        if isinstance(rule, LeastRisk):
            return msg(
                "On {rows} its decisions lose {risk} a row, and {accuracy:.1%} are right.",
                risk=risk.risk(assessment),
                **scored,
            )
        if isinstance(rule, CappedError) and not np.isnan(error := risk.errors(assessment)[rule.code]):
            return msg(
                "On {rows} it misses {error:.1%} of “{label}” (cap {cap:.1%}), and gets {accuracy:.1%} right in all.",
                error=error,
                label=self.settings.capped,
                cap=self.settings.max_error,
                **scored,
            )
        return super().sentence(assessment)

    def headlines(self, assessment: Assessment) -> list[Headline]:
        usual, rule = super().headlines(assessment), assessment.fitted.model.rule
        if isinstance(rule, LeastRisk):
            return [Headline(msg("Risk"), format_score(risk.risk(assessment))), *usual[:3]]
        if isinstance(rule, CappedError):
            error, cap = risk.errors(assessment)[rule.code], msg("cap {cap}", cap=self.settings.max_error)
            return [Headline(msg("Capped error"), format_score(error), cap), *usual[:3]]
        return usual

    def result(self, state: State) -> Result:
        """Risk and errors come from the scored rows, which `findings` is not given."""
        result, assessment = super().result(state), self._assess(state)
        return replace(
            result,
            values=result.values | risk.values(assessment),
            make_tables=lambda: result.tables | {"errors": risk.table(assessment)},
            messages=[*result.messages, *risk.cap_notes(assessment)],
        )

    def findings(self, fitted: Fitted) -> Findings:
        values = {"covariance": fitted.model.gaussians.covariance}
        if (threshold := risk.log_threshold(fitted, risk.focus(fitted))) is not None:
            values["log_ratio_threshold"] = threshold
        return Findings(values, list(self._remarks(fitted)))

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {"gaussians": bells.table(fitted)}

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return [boundary, Panel("densities", msg("Densities and errors"), partial(bells.densities, fitted))]

    @cached_property
    def boundary(self) -> Boundary:
        return _RuleBoundary(self.problem, self.plan, self.table, mixes=True, shows_effects=False)

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        return bells.ellipses(fitted, plane)

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        shown = Assessment(fitted, self.plan, ())
        decision = [
            Panel("ratio", msg("Likelihood ratio"), lambda choices: Ratios(shown, choices).histogram()),
            Panel("risk", msg("Errors and risk by threshold"), lambda choices: Ratios(shown, choices).sweep()),
        ]
        estimates = [
            Panel("gaussians", msg("Estimates"), lambda _: Sheet(bells.table(fitted))),
            Panel("errors", msg("Errors by class"), lambda _: risk.sheet(shown)),
        ]
        return [Tab("decision", msg("Decision"), decision), Tab("estimates", msg("Estimates"), estimates)]

    def _remarks(self, fitted: Fitted) -> Iterator[Message]:
        model: DecisionModel = fitted.model
        gaussians, names = model.gaussians, np.array(fitted.training.preparation.names, object)
        if self.settings.covariance == "auto" and gaussians.covariance == "diagonal":
            yield msg("With over {limit} terms, correlations are ignored.", limit=MOST_CORRELATED)
        elif self.settings.covariance == "auto" and gaussians.covariance == "shared":
            yield (
                msg("The classes share one covariance, which suits categories better than one each.")
                if fitted.training.preparation.category_columns
                else msg("The classes share one covariance, since some class is too small or flat to have its own.")
            )
        if len(gaussians.kept) < len(names):
            yield repeated_terms(np.delete(names, gaussians.kept))
        if gaussians.singular.any():
            keys = zip(class_keys(fitted), np.resize(gaussians.singular, len(model.priors)), strict=True)
            yield msg(
                "The covariance of {names} is singular: the rows are too few, or some feature does not vary there. "
                "It was drawn towards the variances of the whole data.",
                names=[key.label for key, is_singular in keys if is_singular],
            )
        if self.settings.rule == "min-risk" and self.settings.losses is None:
            yield msg("Every mistake costs 1, so this is the minimum-error rule. Edit the losses.")
        if self.settings.rule != "min-error" and risk.is_overridden(fitted):
            yield msg("The threshold takes the place of the rule. Clear it to decide by the rule.")


def _check_losses(losses: list[list[float]], examples: Examples, labels: Sequence[str]) -> None:
    n_classes = len(labels) or examples.n_classes
    if [len(row) for row in losses] != [n_classes] * n_classes:
        message = msg(
            "The losses need {count} rows of {count} numbers, one for each class, as in 0,1;5,0.", count=n_classes
        )
        raise InputError(message, "losses")
    if labels:
        require_labels(labels, examples, "losses")
    if not np.ptp(losses, axis=1).any():
        raise InputError(
            msg("Every decision has the same loss. Make a mistake cost more than a right answer."), "losses"
        )
