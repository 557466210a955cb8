"""Voting and averaging."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.algorithms.ensembles.committee import Committee, Folds, Member, OfEstimators, loss, trained
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.core.arrays import Floats, Mask


@dataclass(eq=False, repr=False)
class Voting(OfEstimators):
    """`voting` is soft, hard or weighted. The last is a hard vote that learns its `weights` if none are given."""

    estimators: Sequence[SteppedEstimator]
    voting: str = "soft"
    weights: Sequence[float] | None = None
    cv: int = 5
    random_state: int | None = 0

    def parts(self) -> Sequence[SteppedEstimator]:
        return self.estimators

    def steps(self, examples: Examples) -> Iterator[Committee]:
        members, losses, learns = list[Member](), list[float](), self.voting == "weighted" and self.weights is None
        folds = Folds(examples, self.cv, self.random_state) if learns else None
        for n, estimator in enumerate(self.estimators, 1):
            if folds is None:
                members.append(trained(estimator, examples))
                weights = np.ones(n) if self.weights is None else np.array(self.weights[:n], float)
            else:
                member, answers = folds.fit(estimator)
                members.append(member)
                losses.append(loss(answers, folds.judged.y, examples.n_classes, folds.judged.weights))
                weights = earned(np.array(losses), examples.n_classes, len(answers))
            weights = weights if weights.any() else np.ones(n)
            yield Committee(tuple(members), weights, self.voting == "soft", tuple(losses), n / len(self.estimators))


def earned(losses: Floats, n_classes: int, n_rows: int) -> Floats:
    """The weights that are best if members err independently: the log odds of being right, or 1 / MSE.

    >>> earned(np.array([1.0, 4.0]), 0, 100).tolist(), earned(np.array([0.2, 0.7]), 2, 100).round(3).tolist()
    ([1.0, 0.25], [1.386, 0.0])
    """
    if not n_classes:
        return losses.min() / losses if losses.all() else (losses == 0).astype(float)
    errors = np.clip(losses, 0.5 / n_rows, 1 - 0.5 / n_rows)
    return np.maximum(np.log((n_classes - 1) * (1 - errors) / errors), 0)


def lacks_majority(shares: Floats) -> Mask:
    """The rows for which no class has over half of the votes."""
    return shares.max(axis=1) <= 0.5 + 1e-12
