"""Bagging."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from workbench.algorithms.ensembles import bagging
from workbench.algorithms.ensembles.committee import Committee, Member
from workbench.algorithms.estimator import Examples
from workbench.core.arrays import Floats
from workbench.core.controls import ModelChoice, Slider, Toggle
from workbench.core.messages import Text, msg
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.methods.ensembles.averaging import Averaging
from workbench.methods.ensembles.growing import Size
from workbench.methods.ensembles.models import held
from workbench.methods.supervised.settings import Model, SupervisedSettings

FULL_TREE = {"method": "decision-tree", "min_samples_leaf": 1}


class BaggingSettings(SupervisedSettings):
    n_estimators: Annotated[Size, Slider(msg("Members"), msg("How many models to average."), 1, 200, log=True)] = 30
    max_samples: Annotated[
        float,
        Field(gt=0, le=1),
        Slider(msg("Sample size"), msg("The draws for each member, as a share of the training rows."), 0.05, 1),
    ] = 1.0
    bootstrap: Annotated[
        bool, Toggle(msg("With replacement"), msg("Whether a row can be drawn more than once."), rare=True)
    ] = True
    model: Annotated[Model, ModelChoice(msg("Base model"), msg("The model that is fitted to each sample."))] = FULL_TREE


class Bagging(Averaging[BaggingSettings]):
    Settings = BaggingSettings

    @staticmethod
    def estimator(settings: BaggingSettings, preparation: Preparation, examples: Examples) -> bagging.Bagging:
        base = held(settings, "model", examples.n_classes)[0].estimator(preparation.features)
        own = settings.model_dump(include={"n_estimators", "max_samples", "bootstrap"})
        return bagging.Bagging(base, **own, random_state=settings.seed)

    def members(self, model: Committee) -> Sequence[Member]:
        return model.members

    def out_of_bag(self, model: Committee) -> Sequence[float]:
        return model.losses

    def row_weights(self, fitted: Fitted, number: int) -> Floats:
        preparation, examples = fitted.training.preparation, fitted.training.examples
        return self.estimator(self.settings, preparation, examples).counts(examples, number - 1)

    def member_caption(self, number: int) -> Text:
        return msg(
            "Member {number}. Larger rows were drawn more often, and grey ones are out of its bag.", number=number
        )
