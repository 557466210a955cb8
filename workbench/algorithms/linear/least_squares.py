"""Ordinary least squares, through the QR decomposition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.linalg import solve_triangular

from workbench.algorithms.basis import Term, polynomial_terms
from workbench.algorithms.compression import independent, triangle
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.linear.design import Design, LinearModel
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property

TOLERANCE = 1e-7
"""R's: a term is left out if less than this share of it is new."""
EXACT = 1e-22
"""A residual sum of squares below this share of the total is rounding."""


class Solution:
    """The fit of the last column of a compressed matrix to some of the others."""

    def __init__(self, factor: Floats, offered: Ints) -> None:
        self.factor, self.offered, self.kept = factor, offered, offered
        lengths = np.linalg.norm(factor[:, offered], axis=0)
        R = triangle(factor[:, [*offered, -1]]) if len(offered) <= len(factor) else None
        if R is None or not (np.abs(R.diagonal()[: len(offered)]) > TOLERANCE * lengths).all():
            self.kept = offered[independent(factor[:, offered], TOLERANCE)]
            R = triangle(factor[:, [*self.kept, -1]])
        self.rank = len(self.kept)
        self._R, self._explained = R[: self.rank, :-1], R[: self.rank, -1]
        unexplained = float(np.square(R[self.rank :, -1]).sum())
        self.has_intercept = 0 in self.kept
        self.total = unexplained + float(np.square(self._explained[self.has_intercept :]).sum())
        """About the mean; or, with no intercept, about zero."""
        self.rss = unexplained if unexplained > EXACT * self.total else 0.0

    @cached_property
    def weights(self) -> Floats:
        return self._solved(self._explained)

    @cached_property
    def root(self) -> Floats:
        """(terms, rank). Times its transpose it is (XᵀX)⁻¹, with zeros for the terms left out."""
        return self._solved(np.eye(self.rank))

    @property
    def repeated(self) -> Ints:
        return np.setdiff1d(self.offered, self.kept)

    def _solved(self, right: Floats) -> Floats:
        found = np.zeros((self.factor.shape[1] - 1, *right.shape[1:]))
        found[self.kept] = solve_triangular(self._R, right, check_finite=False)
        return found


def wald(weights: Floats, root: Floats) -> float:
    """wᵀ(root rootᵀ)⁻¹w. With a solution's own root, that is how much the RSS would rise without these terms."""
    return float(np.square(np.linalg.lstsq(root, weights)[0]).sum())


@dataclass(frozen=True, eq=False)
class LeastSquaresModel(LinearModel):
    solution: Solution

    @property
    def weights(self) -> Floats:
        return self.solution.weights

    @property
    def degree(self) -> int:
        return len(self.design.terms[self.solution.offered[-1]])


@dataclass(eq=False, repr=False)
class LinearRegression(SteppedEstimator):
    """Each step adds one degree. `indicator_features` stay linear.

    `interacting` holds groups of features, such as a category's indicators; features of different groups multiply.
    """

    degree: int = 1
    fit_intercept: bool = True
    indicator_features: Sequence[int] = ()
    interacting: Sequence[Sequence[int]] = ()

    def steps(self, examples: Examples) -> Iterator[LeastSquaresModel]:
        terms = polynomial_terms(examples.X.shape[1], self.degree, self.indicator_features)
        degrees = np.array([len(term) for term in terms])
        terms += self._interactions()
        design = Design.fitted(examples, terms, centres=self.fit_intercept, scales=True)
        factor, ends = design.compress(examples), np.flatnonzero(np.diff(degrees))[1:] + 1
        for end in [*ends, len(terms)]:
            yield LeastSquaresModel(design, end / len(terms), Solution(factor, np.arange(not self.fit_intercept, end)))

    def _interactions(self) -> list[Term]:
        return [(a, b) for one, other in combinations(self.interacting, 2) for b in other for a in one]
