"""Bagging."""

from typing import Annotated

from pydantic import Field

from workbench.algorithms.ensembles import bagging
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.core.controls import ModelChoice, Slider
from workbench.core.messages import msg
from workbench.evaluation.preparation import Preparation
from workbench.methods.ensembles.averaging import Averaging
from workbench.methods.ensembles.growing import Replacement, Size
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
    bootstrap: Replacement = True
    model: Annotated[Model, ModelChoice(msg("Base model"), msg("The model that is fitted to each sample."))] = FULL_TREE


class Bagging(Averaging[BaggingSettings]):
    Settings = BaggingSettings

    @staticmethod
    def estimator(settings: BaggingSettings, preparation: Preparation, examples: Examples) -> SteppedEstimator:
        (base,) = held(settings, "model", examples.n_classes)
        own = settings.model_dump(include={"n_estimators", "max_samples", "bootstrap"})
        if base.method == "decision-tree" and settings.missing != "impute":
            tree = base.recipe(settings.seed).estimator(preparation, examples)
            if forest := bagging.as_forest(tree, **own):
                return forest
        return bagging.Bagging(base.estimator(preparation.features), **own, random_state=settings.seed)
