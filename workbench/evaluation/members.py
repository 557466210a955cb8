"""A model together with its own preparation, so that an ensemble can hand it any raw rows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.evaluation.features import Feature
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Constant, Recipe


class Detached(Preparation):
    """It learns every median at once and lets go of its rows, of which each member has a copy of its own."""

    def __init__(self, X: Floats, features: Sequence[Feature], recipe: Recipe) -> None:
        super().__init__(X, features, recipe.encoding, recipe.scaling, recipe.impute)
        for index in self.numeric if self.impute else ():
            self._median(index)
        self._training = np.empty((0, X.shape[1]))


class PreparedModel(NamedTuple):
    preparation: Preparation
    model: Any

    def predict(self, X: Floats) -> Prediction:
        return self.model.predict(self.preparation.apply(X))


@dataclass(eq=False, repr=False)
class Prepared(SteppedEstimator):
    recipe: Callable[[int], Recipe]
    """For a seed."""
    features: Sequence[Feature] | None
    """None for nameless numbers."""
    name: Text
    setting: str
    """The ensemble's setting that holds this model."""
    random_state: int = 0

    def steps(self, examples: Examples) -> Iterator[PreparedModel]:
        features = self.features or [Feature(str(number + 1)) for number in range(examples.X.shape[1])]
        with blaming(self.name, self.setting):
            recipe = self.recipe(self.random_state)
            preparation = Detached(examples.X, features, recipe)
            examples = examples._replace(X=preparation.apply(examples.X))
            if not examples.X.shape[1] or len(examples.y) < 2:
                yield PreparedModel(preparation, Constant.of(examples.y, examples.n_classes))
                return
            estimator = recipe.estimator(preparation, examples)
            estimator.is_watched = False
            for model in estimator.steps(examples):
                yield PreparedModel(preparation, model)


@contextmanager
def blaming(name: Text, setting: str) -> Iterator[None]:
    """A member's complaint is reported under its name, beside the setting that holds it."""
    try:
        yield
    except InputError as error:
        raise InputError(msg("{model}: {problem}", model=name, problem=error.message), setting) from None
