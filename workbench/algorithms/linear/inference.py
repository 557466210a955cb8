"""How far a least-squares fit can be trusted: the spread of its weights, and checks of its residuals."""

from math import nan
from typing import NamedTuple

import numpy as np
from scipy import special

from workbench.algorithms.blockwise import filled, row_blocks, summed
from workbench.algorithms.estimator import Examples
from workbench.algorithms.linear.least_squares import LeastSquaresModel, wald
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property

FULL_LEVERAGE = 1 - 1e-9
"""The fit passes through such a row whatever its value, so its residual says nothing."""


class Test(NamedTuple):
    statistic: float = nan
    df: float = nan
    p: float = nan
    share: float = nan
    """Of the variation that it looks at, how much the departure explains."""


class Inference:
    """For unweighted rows. `robust` uses MacKinnon and White's HC3 covariance. What is undefined is NaN."""

    def __init__(self, model: LeastSquaresModel, examples: Examples, robust: bool) -> None:
        self.model, self.solution, self.robust = model, model.solution, robust
        self.X, self.y, self.n = examples.X, examples.y, len(examples.y)
        rss, total, rank = self.solution.rss, self.solution.total, self.solution.rank
        self.df = self.n - rank if examples.origin is None else 0  # variants of a row are no new observations
        self.df_model = rank - self.solution.has_intercept
        self.variance = rss / self.df if self.df else nan
        self.has_errors = self.variance > 0
        self.r2 = 1 - rss / total if total else nan
        self.adjusted_r2 = 1 - self.variance / total * (self.df + self.df_model) if total else nan
        self.log_likelihood = -self.n / 2 * (np.log(2 * np.pi * rss / self.n) + 1) if self.has_errors else nan

    @cached_property
    def spread(self) -> Floats:
        """(terms, rank). Times its transpose it is the weights' covariance."""
        root = self.solution.root
        if not (self.robust and self.has_errors):
            return root * np.sqrt(self.variance)
        is_free = self.leverage < FULL_LEVERAGE
        errors = np.where(is_free, self.residuals / np.where(is_free, 1 - self.leverage, 1), np.sqrt(self.variance))
        meat = summed(lambda part: (rows := self._axes(part) * errors[part, None]).T @ rows, self._parts)
        sizes, directions = np.linalg.eigh(meat)
        return root @ directions * np.sqrt(np.maximum(sizes, 0))

    def f_test(self, terms: Ints) -> Test:
        """That the weights of these terms are all zero."""
        if not (len(terms) and self.has_errors):
            return Test()
        return self._f(wald(self.model.weights[terms], self.spread[terms]) / len(terms), len(terms))

    @cached_property
    def overall(self) -> Test:
        if self.robust or not (self.df_model and self.has_errors):
            return self.f_test(self.solution.kept[self.solution.has_intercept :])
        return self._f((self.solution.total - self.solution.rss) / self.df_model / self.variance, self.df_model)

    def critical(self, confidence: float) -> float:
        return float(special.stdtrit(self.df, (1 + confidence) / 2)) if self.df else nan

    def mean_errors(self, X: Floats) -> Floats:
        """The standard error of the fitted mean at each row."""
        return np.linalg.norm(self.model.design.columns(X) @ self.spread, axis=1)

    @cached_property
    def fitted(self) -> Floats:
        return self.model.predict(self.X).values

    @cached_property
    def residuals(self) -> Floats:
        return self.y - self.fitted

    @cached_property
    def leverage(self) -> Floats:
        def part(rows: slice) -> Floats:
            return np.einsum("ij,ij->i", axes := self._axes(rows), axes)[:, None]

        return filled(part, (self.n, 1), width=len(self.model.weights))[:, 0]

    @cached_property
    def standardised(self) -> Floats:
        return self.residuals / np.sqrt(self.variance * np.where(self.leverage < FULL_LEVERAGE, 1 - self.leverage, nan))

    @cached_property
    def cooks_distance(self) -> Floats:
        return self.standardised**2 * self.leverage / np.maximum(1 - self.leverage, 1e-12) / self.solution.rank

    @property
    def durbin_watson(self) -> float:
        return float(np.square(np.diff(self.residuals)).sum() / self.solution.rss)

    @cached_property
    def checks(self) -> tuple[Test, Test]:
        """Koenker's Breusch–Pagan test of equal variance, and Ramsey's RESET with the square of the fitted values."""
        if not (self.has_errors and self.df_model and self.solution.has_intercept and self.df > 1):
            return Test(), Test()
        errors, centred = self.residuals / np.sqrt(self.variance), self.fitted - self.fitted.mean()
        squares = np.square([errors, centred / (np.abs(centred).max() or 1)])
        squares -= squares.mean(axis=1, keepdims=True)
        sums = summed(lambda part: self.model.design.sums(squares[:, part], self.X[part]), self._parts)
        explained, total = np.square(sums @ self.solution.root).sum(axis=1), np.square(squares).sum(axis=1)
        variance = curvature = Test()
        if total[0] > 1e-20 * self.n:
            share = explained[0] / total[0]
            variance = Test(self.n * share, self.df_model, special.chdtrc(self.df_model, self.n * share), share)
        if (new := total[1] - explained[1]) > 1e-9 * total[1] + 1e-20:
            share = min((errors @ squares[1]) ** 2 / new / self.df, 1 - 1e-16)
            statistic = share / (1 - share) * (self.df - 1)
            curvature = Test(statistic, 1, special.fdtrc(1, self.df - 1, statistic), share)
        return variance, curvature

    @property
    def _parts(self) -> list[slice]:
        return row_blocks(self.n, len(self.model.weights))

    def _axes(self, rows: slice) -> Floats:
        """These rows of Q."""
        return self.model.design.columns(self.X[rows]) @ self.solution.root

    def _f(self, statistic: float, df: int) -> Test:
        return Test(statistic, df, special.fdtrc(df, self.df, max(statistic, 0)))
