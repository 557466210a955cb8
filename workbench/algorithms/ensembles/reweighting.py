"""AdaBoost on any estimator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from workbench.algorithms.ensembles.adaboost import Boosted, boost
from workbench.algorithms.ensembles.committee import OfEstimators, trained
from workbench.algorithms.estimator import Examples, SteppedEstimator


@dataclass(eq=False, repr=False)
class Reweighting(OfEstimators):
    estimator: SteppedEstimator
    n_estimators: int = 50
    learning_rate: float = 1.0

    def parts(self) -> Sequence[SteppedEstimator]:
        return [self.estimator]

    def steps(self, examples: Examples) -> Iterator[Boosted]:
        return boost(examples, partial(trained, self.estimator), self.n_estimators, self.learning_rate)
