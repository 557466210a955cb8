"""Factorial analysis of variance, fitted to the cells' means so that its cost does not grow with the rows."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import linalg

from workbench.algorithms.parallel import blocks, each
from workbench.algorithms.statistics.moments import Moments
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint

Term = tuple[int, ...]
"""The factors that interact in it. The intercept has none."""


class Fit(NamedTuple):
    means: Floats
    """Of the cells, each times the root of its count."""
    weights: Floats
    kept: Ints
    """The columns that the others depend on."""
    factor: Floats
    """Cholesky's, of the kept columns' Gram matrix."""

    @property
    def rank(self) -> int:
        return len(self.kept)


class Design:
    """Sum-to-zero coding of the cells that have rows. `levels` is (cells, factors)."""

    def __init__(self, cells: Moments, levels: Ints, terms: Sequence[Term]) -> None:
        self.cells, self.terms, roots = cells, [(), *terms], np.sqrt(cells.n)
        self.sizes = levels.max(axis=0) + 1
        parts = self._coded(dict(enumerate(levels.T)), roots)
        self.owners = np.repeat(np.arange(len(parts)), [part.shape[1] for part in parts])
        self.X, self.y = np.hstack(parts), roots * (cells.offsets - np.average(cells.offsets, weights=cells.n))
        self.gram = self._gram(self.X)
        self.full = self.fit(self.terms)
        self.df_error = int(cells.n.sum()) - self.full.rank
        self.ss_error = cells.squares.sum() + self._squares(self.y - self.full.means)
        self.ss_model = self._squares(self.full.means)

    @property
    def is_estimable(self) -> bool:
        return self.full.rank == len(self.owners)

    @property
    def variance(self) -> float:
        return self.ss_error / self.df_error if self.ss_error and self.df_error else np.nan

    @property
    def fitted(self) -> Floats:
        return self.cells.means - (self.y - self.full.means) / np.sqrt(self.cells.n)

    def fit(self, terms: Sequence[Term]) -> Fit:
        checkpoint()
        wanted = set(terms)
        columns = np.flatnonzero(np.array([term in wanted for term in self.terms])[self.owners])
        gram = self.gram[np.ix_(columns, columns)]
        factor, order, rank, _ = linalg.lapack.dpstrf(gram, tol=1e-11 * gram.max())
        kept, factor, weights = columns[order[:rank] - 1], factor[:rank, :rank], np.zeros(len(self.owners))
        weights[kept] = linalg.cho_solve((factor, False), (self.y @ self.X)[kept], check_finite=False)
        return Fit(self.X @ weights, weights, kept, factor)

    def effect(self, term: Term, kind: int) -> tuple[float, int]:
        """What a term adds to all the others (type 3), or to all that do not contain it (2): squares, and df."""
        others = [other for other in self.terms if other != term and (kind == 3 or not set(term) < set(other))]
        without = self.fit(others)
        within = self.full if len(others) + 1 == len(self.terms) else self.fit([*others, term])
        return self._squares(within.means - without.means), within.rank - without.rank

    def marginal_means(self, term: Term, is_robust: bool) -> tuple[Floats, Floats]:
        """The model's mean at each combination of the term's levels, with the other factors' levels counting equally;
        and their covariance. The means share an arbitrary origin. One that rests on an empty cell is NaN."""
        codes = np.indices(self.sizes[list(term)]).reshape(len(term), -1)
        wanted, full = np.hstack(self._coded(dict(zip(term, codes, strict=True)), np.ones(codes.shape[1]))), self.full
        if is_robust:
            return wanted @ full.weights, wanted @ self._robust_covariance @ wanted.T
        solved = linalg.cho_solve((full.factor, False), wanted[:, full.kept].T, check_finite=False).T
        is_known = np.isclose(solved @ self.gram[full.kept], wanted, atol=1e-6).all(axis=1)
        return np.where(is_known, wanted @ full.weights, np.nan), self.variance * solved @ wanted[:, full.kept].T

    def robust_ratios(self) -> Floats:
        """Wald's F for each term and then for all together, from HC3 covariances. The design must be estimable."""
        weights, covariance = self.full.weights, self._robust_covariance
        if np.isnan(covariance).any():
            return np.full(len(self.terms), np.nan)

        def wald(columns: Ints) -> float:
            checkpoint()
            part = covariance[np.ix_(columns, columns)]
            factor, order, rank, _ = linalg.lapack.dpstrf(part, tol=1e-13 * covariance.max())
            if rank < len(columns) or part.max() <= 1e-13 * covariance.max():
                return np.nan
            return np.square(linalg.solve_triangular(factor, weights[columns[order - 1]], trans="T")).mean()

        tested = [self.owners == place for place in range(1, len(self.terms))]
        return np.array([wald(np.flatnonzero(columns)) for columns in [*tested, self.owners > 0]])

    @cached_property
    def _robust_covariance(self) -> Floats:
        """NaN if some row alone decides its fitted value."""
        inverse, n = linalg.inv(self.gram), self.cells.n
        influence = np.vstack(each(lambda rows: self.X[rows] @ inverse, blocks(len(n), inverse.size, 2e8)))
        spare = 1 - (influence * self.X).sum(axis=1) / n
        squares = self.cells.squares + (self.y - self.full.means) ** 2
        if (spare < 1e-9).any():
            return np.full_like(inverse, np.nan)
        return self._gram(influence * (np.sqrt(squares / n) / spare)[:, None])

    def _coded(self, codes: Mapping[int, Ints], scales: Floats) -> list[Floats]:
        """Each term's columns. A factor that has no `codes` is averaged over, which makes its columns zero."""
        codings = [np.zeros((len(scales), size - 1)) for size in self.sizes]
        for factor, own in codes.items():
            codings[factor] = np.vstack([np.eye(last := self.sizes[factor] - 1), -np.ones(last)])[own]
        return [reduce(_crossed, [codings[factor] for factor in term], scales[:, None]) for term in self.terms]

    def _squares(self, differences: Floats) -> float:
        """Exactly 0 where there is only rounding error."""
        squares = differences @ differences
        return squares * (squares > 1e-24 * (self.y @ self.y))

    @staticmethod
    def _gram(X: Floats) -> Floats:
        gram = np.zeros((X.shape[1], X.shape[1]))
        for rows in blocks(len(X), gram.size, 4e8):
            checkpoint()
            gram += X[rows].T @ X[rows]
        return gram


def _crossed(left: Floats, right: Floats) -> Floats:
    checkpoint()
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)
