"""Voting and averaging."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field

from workbench.algorithms.ensembles import voting
from workbench.algorithms.estimator import Examples
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_score
from workbench.core.result import Result
from workbench.core.settings import as_list
from workbench.core.steps import Moment
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Key
from workbench.figures.marks import Field as Values
from workbench.figures.marks import Mark, Surface
from workbench.figures.view import Choices, Headline, Panel, Tab
from workbench.methods.ensembles.mixed import Mixed
from workbench.methods.ensembles.models import Members, held
from workbench.methods.plane import Plane
from workbench.methods.supervised import report
from workbench.methods.supervised.runner import Findings, State
from workbench.methods.supervised.settings import SupervisedSettings

_UNDECIDED = "#374151"


class VotingSettings(SupervisedSettings):
    members: Members = None
    voting: Annotated[
        str,
        Choice(
            msg("Vote"),
            msg(
                "Soft averages the probabilities. Plurality takes the class with most votes, and weighted gives better "
                "members more votes. Absolute majority abstains unless a class has over half."
            ),
            {
                "soft": msg("Soft"),
                "hard": msg("Plurality"),
                "weighted": msg("Weighted"),
                "majority": msg("Absolute majority"),
            },
            when={"task": ["auto", "classification"]},
        ),
    ] = "soft"
    average: Annotated[
        str,
        Choice(
            msg("Average"),
            msg("A weighted average gives better members more say."),
            {"plain": msg("Plain"), "weighted": msg("Weighted")},
            when={"task": ["auto", "regression"]},
        ),
    ] = "plain"
    weights: Annotated[
        Annotated[list[Annotated[float, Field(ge=0, le=1e12)]], BeforeValidator(as_list)] | None,
        Typed(
            msg("Weights"),
            msg("One for each member, as in 2, 1, 1. Without them, a weighted rule finds them by cross-validation."),
        ),
    ] = None


class Voting(Mixed[VotingSettings]):
    Settings = VotingSettings
    live_widths = (1, 1)

    @staticmethod
    def estimator(settings: VotingSettings, preparation: Preparation, examples: Examples) -> voting.Voting:
        members = [model.estimator(preparation.features) for model in held(settings, "members", examples.n_classes)]
        if settings.weights is not None and (len(settings.weights) != len(members) or not any(settings.weights)):
            message = msg("Give one weight for each member, {n} in all, with at least one above zero.", n=len(members))
            raise InputError(message, "weights")
        rule = settings.voting if examples.n_classes else settings.average
        rule = rule if rule in ("soft", "weighted") else "hard"
        return voting.Voting(members, rule, settings.weights, random_state=settings.seed)

    @property
    def may_abstain(self) -> bool:
        return self.settings.voting == "majority" and self.problem.n_classes > 0

    def weights(self, fitted: Fitted) -> Floats:
        return fitted.model.weights / fitted.model.weights.sum()

    def findings(self, fitted: Fitted) -> Findings:
        note = msg(
            "Where no class has over half of the votes it abstains, and its prediction is left empty. "
            "The usual scores and the confusion matrix count the leading class there."
        )
        return Findings({"n_members": len(fitted.model.members)}, [note] if self.may_abstain else [])

    def sentence(self, assessment: Assessment) -> Message:
        if not self.may_abstain or not 0 < (found := self._abstention(assessment))["abstained"] < 1:
            return super().sentence(assessment)
        return msg(
            "It abstains on {abstained:.1%} of {rows}, and gets {target} right for {accuracy_decided:.1%} of the rest.",
            rows=report.which_rows(assessment),
            target=self.problem.target,
            **found,
        )

    def headlines(self, assessment: Assessment) -> list[Headline]:
        if not self.may_abstain:
            return super().headlines(assessment)
        found = self._abstention(assessment)
        return [
            Headline(msg("Abstained"), f"{found['abstained']:.1%}"),
            Headline(msg("Accuracy where it decides"), format_score(found["accuracy_decided"])),
            *super().headlines(assessment)[:2],
        ]

    def result(self, state: State) -> Result:
        result = super().result(state)
        if not self.may_abstain:
            return result
        found = {name: value for name, value in self._abstention(self._assess(state)).items() if value == value}
        return replace(result, values=result.values | found, predictor=partial(self._abstaining, result))

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return self.side_by_side(fitted, boundary, msg("The vote") if self.problem.n_classes else msg("The average"))

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        if not self.may_abstain:
            return [], []

        def undecided(x: Floats, y: Floats) -> Values:
            shares = fitted.predict(plane.lift(x, y)).probabilities
            assert shares is not None
            return Values(voting.lacks_majority(shares).astype(int), np.ones(len(x)))

        surface = Surface("abstains", undecided, [None, _UNDECIDED], cost=len(plane.base))
        return [surface], [Key(msg("abstains"), _UNDECIDED, "box")]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        panels = [self.table_panel(fitted, "train", "out_of_fold", "test"), self.weights_panel(fitted, msg("share"))]
        return [Tab("members", msg("Members"), panels, arrangement="stacked")]

    def _abstention(self, assessment: Assessment) -> dict[str, float]:
        rows, (values, shares, _) = assessment.main
        assert shares is not None
        decides = ~voting.lacks_majority(shares)
        right = int(np.count_nonzero((values == self.problem.y[rows]) & decides))
        return {"abstained": float(np.mean(~decides)), "accuracy_decided": right / (int(decides.sum()) or np.nan)}

    def _abstaining(self, result: Result, new: pd.DataFrame) -> pd.DataFrame:
        frame = result.predict(new)
        abstains = voting.lacks_majority(frame.iloc[:, 1:].to_numpy())
        frame["prediction"] = frame["prediction"].convert_dtypes().mask(abstains)
        return frame
