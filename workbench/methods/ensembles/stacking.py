"""Stacking."""

from typing import Annotated

import numpy as np
from pydantic import Field

from workbench.algorithms.ensembles import stacking
from workbench.algorithms.estimator import Examples
from workbench.core.arrays import Floats
from workbench.core.controls import ModelChoice, Slider
from workbench.core.messages import msg
from workbench.core.steps import Moment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.view import Panel, Tab
from workbench.methods.ensembles.mixed import Mixed
from workbench.methods.ensembles.models import LINEAR, Members, held
from workbench.methods.supervised.runner import Findings
from workbench.methods.supervised.settings import Model, SupervisedSettings

SMALL_FOREST = {"method": "random-forest", "n_estimators": 30}


class StackingSettings(SupervisedSettings):
    members: Annotated[
        Members,
        ModelChoice(
            msg("Members"),
            msg(
                "Any models, each with its own settings. By default a linear model, a small forest and nearest "
                "neighbours, whose place gradient boosting takes above 10,000 rows."
            ),
            usual={task: [linear, SMALL_FOREST, {"method": "knn"}] for task, linear in LINEAR.items()},
        ),
    ] = None
    model: Annotated[
        Model | None,
        ModelChoice(
            msg("Final model"),
            msg("It learns from the members' answers. By default logistic regression, or ridge for numbers."),
            usual=LINEAR,
        ),
    ] = None
    cv: Annotated[
        int,
        Field(ge=2, le=100),
        Slider(msg("Inner folds"), msg("The folds that give the members' answers on unseen rows."), 2, 10, rare=True),
    ] = 5


class Stacking(Mixed[StackingSettings]):
    Settings = StackingSettings
    live_widths = (1, 1)

    @staticmethod
    def estimator(settings: StackingSettings, preparation: Preparation, examples: Examples) -> stacking.Stacking:
        members = [model.estimator(preparation.features) for model in held(settings, "members", examples.n_classes)]
        # Probabilities already share a scale, and the features' scaling is not meant for answers.
        for_answers = settings.filled(scaling="none" if examples.n_classes else "auto")
        final = held(for_answers, "model", examples.n_classes)[0].estimator(None)
        return stacking.Stacking(members, final, settings.cv, settings.seed)

    def weights(self, fitted: Fitted) -> Floats:
        return np.array([fitted.model.influence(place) for place in range(len(fitted.model.members))])

    def findings(self, fitted: Fitted) -> Findings:
        return Findings({"n_members": len(fitted.model.members)})

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        label = msg("effect on the log odds") if self.problem.n_classes else msg("effect on the prediction")
        return [boundary, self.weights_panel(fitted, label), self.table_panel(fitted, "out_of_fold", "test")]

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        boundary = self.boundary.panel(fitted)
        return [Tab("members", msg("Members"), self.side_by_side(fitted, boundary, msg("The stack")))]
