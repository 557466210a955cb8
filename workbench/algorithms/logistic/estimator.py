"""Maximum likelihood, as in R's glm, or penalised, as in scikit-learn."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.basis import Basis, polynomial_terms
from workbench.algorithms.blockwise import moments
from workbench.algorithms.class_scores import predicted
from workbench.algorithms.compression import compressed, independent
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.algorithms.logistic.likelihood import Likelihood, SparseLikelihood
from workbench.algorithms.logistic.newton import LARGEST_HESSIAN, newton_steps
from workbench.core.arrays import Floats, Mask

LEAST_NEW = 3e-6
"""The share of a term that must be new for it to stay. The Hessian has this share squared."""


class LogisticModel(NamedTuple):
    basis: Basis
    weights: Floats
    """(classes, terms) on the basis. Two classes, or no penalty, leave out the first class, the baseline."""
    n_classes: int
    kept: Mask
    """False for terms that repeat earlier ones."""
    runaway: Floats
    """The weights' last move, if it still changed some row's log odds after the loss had settled; else zeros."""
    iterations: int
    loss: float
    """Per unit of weight, without the penalty."""
    converged: bool
    penalised: bool
    separated: bool
    """The classes can be split without a mistake, so there is no maximum and a ridge penalty took over."""
    progress: float

    def predict(self, X: Floats) -> Prediction:
        weights = self.weights
        if 1 < len(weights) < self.n_classes:
            weights = np.vstack([0 * weights[0], weights])
        return predicted(partial(self.basis.apply, weights), X, self.n_classes, width=weights.shape[1])

    def covariance(self, examples: Examples) -> Floats:
        """(classes, terms, terms): the inverse information within each class, zero for terms left out."""
        design, n_free = Basis.fitted(examples.X, self.basis.terms, self.basis.shift)[1], len(self.weights)
        design = design if self.kept.all() else design[self.kept]
        likelihood = Likelihood(design, examples, n_free)
        information = likelihood.hessian(likelihood.at(self.weights[:, self.kept]).probabilities)
        information += 1e-15 * information.diagonal().max() * np.eye(len(information))
        inverse = np.linalg.inv(information).reshape(n_free, len(design), n_free, len(design))
        covariance = np.zeros((n_free, len(self.kept), len(self.kept)))
        covariance[np.ix_(np.arange(n_free), self.kept, self.kept)] = inverse[range(n_free), :, range(n_free)]
        return covariance


@dataclass(eq=False, repr=False)
class LogisticRegression(SteppedEstimator):
    """`indicator_features` stay linear whatever the degree."""

    penalty: str = "none"
    C: float = 1.0
    l1_ratio: float = 0.5
    degree: int = 1
    indicator_features: Sequence[int] = ()
    tol: float = 1e-8
    max_iter: int = 100

    def steps(self, examples: Examples) -> Iterator[LogisticModel]:
        basis, design = self._designed(examples.X)
        l1_ratio = {"none": None, "l2": 0.0, "l1": 1.0, "elastic-net": self.l1_ratio}[self.penalty]
        if separated_at := (yield from self._descend(basis, design, examples, l1_ratio)):
            yield from self._descend(basis, design, examples, 0.0, separated_at)

    def _designed(self, X: Floats) -> tuple[Basis, Any]:
        if self.penalty != "none" and self.degree == 1 and (found := Basis.fitted_sparsely(X)):
            return found
        # Powers of a column such as a year are nearly collinear. Centring it first changes only a penalised fit.
        shift = moments(X)[0] if self.penalty == "none" and self.degree > 1 else np.zeros(X.shape[1])
        return Basis.fitted(X, polynomial_terms(X.shape[1], self.degree, self.indicator_features), shift)

    def _descend(
        self, basis: Basis, design: Any, examples: Examples, l1_ratio: float | None, separated_at: int = 0
    ) -> Generator[LogisticModel, None, int]:
        """Returns the iteration at which an unpenalised fit separated the classes, if it did."""
        n_classes, penalised = examples.n_classes, l1_ratio is not None
        n_free = n_classes if penalised and n_classes > 2 else n_classes - 1
        kept = np.isfinite(basis.spread)
        if not penalised and len(design) <= LARGEST_HESSIAN:
            kept = independent(compressed(lambda rows: design[:, rows].T, *design.T.shape), LEAST_NEW)
        # A chosen penalty acts on the features as given. The rescue from separation should not depend on units.
        unit = np.ones(kept.sum()) if separated_at else 1 / basis.spread[kept]
        unit[0] = 0
        ridge, lasso = penalised * (1 - (l1_ratio or 0)) / self.C * unit**2, (l1_ratio or 0) / self.C * unit
        kind = Likelihood if isinstance(design, np.ndarray) else SparseLikelihood
        likelihood, total = kind(design if kept.all() else design[kept], examples, n_free), examples.weights.sum()
        own = examples.y * len(examples.y) + np.arange(len(examples.y))
        for count, now in enumerate(newton_steps(likelihood, ridge, lasso, self.tol, self.max_iter)):
            if (count or not separated_at) and (self.is_watched or now.converged or count == self.max_iter):
                weights, move = np.zeros((2, n_free, len(kept)))
                weights[:, kept] = now.theta
                if now.converged and not penalised and np.abs(now.move @ likelihood.design).max() > 0.2:
                    move[:, kept] = now.move
                yield LogisticModel(
                    basis=basis,
                    weights=weights,
                    n_classes=n_classes,
                    kept=kept,
                    runaway=move,
                    iterations=separated_at + count,
                    loss=now.loss / total,
                    converged=now.converged,
                    penalised=penalised,
                    separated=separated_at > 0,
                    progress=1.0 if now.converged else 1 - 0.75**count,
                )
            if count and not penalised and now.probabilities.take(own).min() > 0.5:
                return count
        return 0
