"""Gradient boosting."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.algorithms.ensembles import boosting
from workbench.algorithms.estimator import Examples
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, Slider, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import Text, counted, msg
from workbench.core.settings import Count
from workbench.data.table import Table
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Key
from workbench.figures.marks import Mark
from workbench.figures.view import Choices, Content, Panel, Tab
from workbench.methods.ensembles.growing import Growing, Size
from workbench.methods.ensembles.round import Round
from workbench.methods.ensembles.trees import Depth, LearningRate, gains_table
from workbench.methods.plane import Plane
from workbench.methods.supervised.runner import Findings
from workbench.methods.supervised.settings import SupervisedSettings
from workbench.methods.trees.settings import Leaves


class _Loss(NamedTuple):
    name: str
    """The estimator's, which it ignores for classes."""
    measure: str


_LOSSES = {
    "squared_error": _Loss("squared", "mse"),
    "absolute_error": _Loss("absolute", "mae"),
    "huber": _Loss("huber", "mae"),
    "log_loss": _Loss("squared", "log_loss"),
}
LEVELS_BESIDE_THE_CURVE = 2
_STOPPING: dict[str, Any] = {"when": {"early_stopping": [True]}, "rare": True}


class BoostingSettings(SupervisedSettings):
    n_estimators: Annotated[
        Size,
        Slider(
            msg("Trees"), msg("The rounds. With three or more classes, each adds a tree per class."), 1, 1000, log=True
        ),
    ] = 100
    learning_rate: LearningRate = 0.1
    max_depth: Depth = None
    loss: Annotated[
        str,
        Choice(
            msg("Loss"),
            msg("Log loss is for classes, and the rest are for numbers. Absolute and Huber loss heed outliers less."),
            {
                "auto": msg("Automatic"),
                "squared_error": msg("Squared"),
                "absolute_error": msg("Absolute"),
                "huber": msg("Huber"),
                "log_loss": msg("Log loss"),
            },
        ),
    ] = "auto"
    early_stopping: Annotated[
        bool,
        Toggle(msg("Stop early"), msg("Set some training rows aside, and go back to the round that did best on them.")),
    ] = False
    validation_fraction: Annotated[
        float,
        Field(ge=0.01, le=0.5),
        Slider(msg("Share set aside"), msg("The training rows that judge when to stop."), 0.05, 0.5, **_STOPPING),
    ] = 0.1
    n_iter_no_change: Annotated[
        Count, Slider(msg("Patience"), msg("How many rounds to wait for a lower loss."), 1, 50, **_STOPPING)
    ] = 10
    max_leaf_nodes: Leaves = 31
    min_samples_leaf: Annotated[
        Count | None,
        Slider(
            msg("Rows per leaf"),
            msg("The fewest rows in a leaf. By default a tenth of the training rows, from 1 to 20."),
            1,
            200,
            log=True,
            rare=True,
        ),
    ] = None
    subsample: Annotated[
        float,
        Field(gt=0, le=1),
        Slider(msg("Subsample"), msg("The share of the rows, drawn anew, that each round uses."), 0.1, 1, rare=True),
    ] = 1.0
    l2_regularization: Annotated[
        float,
        Field(ge=0, le=1e12),
        Slider(msg("L2 penalty"), msg("Shrinks the values of small leaves."), 0, 20, rare=True),
    ] = 0.0


class GradientBoosting(Growing[BoostingSettings]):
    Settings = BoostingSettings
    plural, numbered = msg("trees"), msg("Tree {number}")
    live_widths = (1, 1)

    def __init__(self, method: str, table: Table, settings: BoostingSettings) -> None:
        super().__init__(method, table, settings)
        self.settings = self.settings.filled(loss=_loss(settings, self.problem.n_classes))

    @staticmethod
    def estimator(
        settings: BoostingSettings, preparation: Preparation, examples: Examples
    ) -> boosting.GradientBoosting:
        names = {"n_estimators", "learning_rate", "max_depth", "max_leaf_nodes", "subsample", "early_stopping"}
        return boosting.GradientBoosting(
            **settings.model_dump(include=names | {"validation_fraction"}),
            loss=_LOSSES[_loss(settings, examples.n_classes)].name,
            min_samples_leaf=_leaf_rows(settings, examples),
            l2=settings.l2_regularization,
            patience=settings.n_iter_no_change,
            categorical_features=preparation.category_columns,
            random_state=settings.seed,
        )

    def size(self, model: boosting.Additive) -> int:
        return model.n_rounds

    def measure(self) -> str:
        return _LOSSES[self.settings.loss].measure

    def own_curves(self, model: boosting.Additive) -> Mapping[str, Sequence[float]]:
        """Huber loss is not what the curve measures."""
        return {} if self.settings.loss == "huber" else {"validation": model.validation_losses}

    def caption(self, fitted: Fitted) -> Text:
        number = fitted.model.n_rounds
        if fitted.model.stopped_early:
            return msg("stopped early: back to tree {number}", number=number)
        return msg("tree {number}, training loss {loss}", number=number, loss=fitted.model.train_losses[number - 1])

    def curve_caption(self, curve: pd.DataFrame) -> Text:
        if "test" not in curve:
            return ""
        return msg("Held-out loss is lowest at tree {number}.", number=int(curve["test"].argmin()) + 1)

    def findings(self, fitted: Fitted) -> Findings:
        model, examples, notes = fitted.model, fitted.training.examples, []
        if model.stopped_early:
            notes.append(
                counted(
                    "It stopped early, and kept the {n} round that did best on the rows set aside.",
                    "It stopped early, and kept the {n} rounds that did best on the rows set aside.",
                    model.n_rounds,
                )
            )
        if not model.importances.any():
            notes.append(msg("No tree could split. Allow fewer rows per leaf."))
        return Findings(
            {"n_estimators": model.n_rounds, "min_samples_leaf": _leaf_rows(self.settings, examples)}, notes
        )

    def relevance(self, fitted: Fitted) -> Floats:
        return self.largest.importances

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return super().tables(fitted) | gains_table(fitted)

    def newest(self, fitted: Fitted, number: int, choices: Choices) -> Content:
        return Round(fitted, self.boundary, choices).diagram(LEVELS_BESIDE_THE_CURVE)

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        return Round(fitted, self.boundary, choices).region(plane)

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        at, number = partial(Round, fitted, self.boundary), fitted.model.n_rounds
        panels = [
            Panel(
                "left", msg("Residuals before tree {number}", number=number), lambda choices: at(choices).residuals()
            ),
            Panel("added", msg("What tree {number} adds", number=number), lambda choices: at(choices).addition()),
        ]
        whole = Panel("tree", self.member_title(number), lambda choices: at(choices).diagram())
        return [Tab("residuals", msg("Residuals"), panels), Tab("tree", msg("Tree"), [whole])]


def _loss(settings: BoostingSettings, n_classes: int) -> str:
    if settings.loss == "auto":
        return "log_loss" if n_classes else "squared_error"
    if (settings.loss == "log_loss") != (n_classes > 0):
        raise InputError(msg("Log loss is for classes, and the other losses are for numbers. Choose auto."), "loss")
    return settings.loss


def _leaf_rows(settings: BoostingSettings, examples: Examples) -> int:
    return settings.min_samples_leaf or int(np.clip(len(examples.y) // 10, 1, 20))
