"""AdaBoost."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from workbench.algorithms.ensembles import adaboost
from workbench.algorithms.ensembles.reweighting import Reweighting
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.core.arrays import Floats
from workbench.core.controls import ModelChoice, Slider
from workbench.core.messages import Text, msg
from workbench.core.settings import Count
from workbench.core.steps import Moment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Figure, Key
from workbench.figures.marks import Mark
from workbench.figures.view import Choices, Content, Panel, Sheet, Tab
from workbench.methods.ensembles import pictures
from workbench.methods.ensembles.growing import Growing, Size
from workbench.methods.ensembles.models import held
from workbench.methods.ensembles.trees import LearningRate, gains_table
from workbench.methods.plane import Plane
from workbench.methods.supervised.runner import Findings
from workbench.methods.supervised.settings import Model, SupervisedSettings
from workbench.methods.trees.pictures import selected_region, tree_diagram
from workbench.methods.trees.wording import Wording

HEADINGS = {"round": msg("Round"), "error": msg("Error"), "weight": msg("Weight"), "split": msg("First split")}
ENDINGS = {
    "perfect": msg("It ended early, as a round made no mistake. A simpler model leaves more to boost."),
    "chance": msg("It ended early, as a round did no better than chance. Try deeper trees or a stronger model."),
}


class AdaBoostSettings(SupervisedSettings):
    n_estimators: Annotated[Size, Slider(msg("Rounds"), msg("Each round adds one model."), 1, 500, log=True)] = 50
    learning_rate: LearningRate = 1.0
    max_depth: Annotated[
        Count | None,
        Slider(
            msg("Tree depth"),
            msg("By default 1, a stump, for classes, and 3 for numbers."),
            1,
            8,
            when={"model": [None]},
        ),
    ] = None
    model: Annotated[
        Model | None,
        ModelChoice(
            msg("Base model"),
            msg("The model of each round, if not a small tree."),
            blank=msg("A small tree"),
        ),
    ] = None


class AdaBoost(Growing[AdaBoostSettings]):
    Settings = AdaBoostSettings
    plural, member_label, numbered = msg("rounds"), msg("Round"), msg("Round {number}")

    @staticmethod
    def estimator(settings: AdaBoostSettings, preparation: Preparation, examples: Examples) -> SteppedEstimator:
        own = settings.model_dump(include={"n_estimators", "learning_rate"})
        if settings.model:
            return Reweighting(held(settings, "model", examples.n_classes)[0].estimator(preparation.features), **own)
        return adaboost.AdaBoost(**own, max_depth=settings.max_depth, categorical_features=preparation.category_columns)

    def size(self, model: adaboost.Boosted) -> int:
        return model.n_rounds

    def row_weights(self, fitted: Fitted, number: int) -> Floats:
        return fitted.model.sample_weights(number - 1)

    def caption(self, fitted: Fitted) -> Text:
        number = fitted.model.n_rounds
        return msg(
            "round {number}: error {error:.3f}, weight {weight:.3f}",
            number=number,
            error=fitted.model.errors[number - 1],
            weight=fitted.model.weights[number - 1],
        )

    def member_caption(self, number: int) -> Text:
        return msg("Round {number}. A row's area is the weight that it had in this round.", number=number)

    def findings(self, fitted: Fitted) -> Findings:
        values, stopped = {"n_estimators": fitted.model.n_rounds}, fitted.model.stopped
        if not self.settings.model:
            values["max_depth"] = self.settings.max_depth or (1 if self.problem.n_classes else 3)
        is_early = stopped and fitted.model.n_rounds < self.settings.n_estimators
        return Findings(values, [ENDINGS[stopped]] if is_early else [])

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        gains = {} if self.settings.model else gains_table(fitted)
        return {"rounds": self._rounds(fitted)} | super().tables(fitted) | gains

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return super().live_panels(fitted, moment, boundary._replace(draw=partial(self._weighted, fitted, boundary)))

    def newest(self, fitted: Fitted, number: int, choices: Choices) -> Content:
        if tree := self.tree(fitted, number):
            return replace(tree_diagram(tree, self.boundary, choices), legend=(), caption="")
        return super().newest(fitted, number, choices)

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        tree = self.tree(fitted, fitted.model.n_rounds)
        return selected_region(tree, self.boundary, plane, choices) if tree else ([], [])

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        rounds = Panel("rounds", msg("By round"), lambda _: Sheet(self._rounds(fitted), headings=HEADINGS))
        return [*super().own_tabs(fitted), Tab("rounds", msg("By round"), [rounds])]

    def _weighted(self, fitted: Fitted, boundary: Panel, choices: Choices) -> Figure:
        figure = self.sized(pictures.drawn(boundary, choices), fitted, fitted.model.sample_weights(), choices)
        return replace(
            figure, caption=msg("A row's area is its weight for the next round. {rest}", rest=figure.caption)
        )

    def _rounds(self, fitted: Fitted) -> pd.DataFrame:
        model, numbers = fitted.model, np.arange(1, fitted.model.n_rounds + 1)
        table = pd.DataFrame(
            {"round": numbers, "error": model.errors[: len(numbers)], "weight": model.weights[: len(numbers)]}
        )
        if self.settings.model:
            return table
        trees = (fitted._replace(model=tree) for tree in model.members[: len(numbers)])
        return table.assign(split=[str(Wording(tree).test(0)) if tree.model.n_nodes > 1 else "" for tree in trees])
