"""The loss of a linear model as a function of its weights: its height, its slope and its shape."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import moments, row_blocks, summed
from workbench.algorithms.descent.passes import Rows, measure
from workbench.algorithms.estimator import Examples
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property

MOST_DECOMPOSED = 600
"""With more features than this, decomposing their correlations would take too long to cancel."""
FLAT = 1e-11
"""A direction with less variance than this, among standardised features, is a collinearity."""
EXACT_FIT = 1e-4
"""Errors smaller than this, in SDs of the target, are as good as none."""


class Point(NamedTuple):
    theta: Floats
    """(outputs, terms)."""
    loss: float
    gradient: Floats
    separates: bool
    """Every row is in its right class."""


class Bowl:
    """A numeric target is standardised, so that rates and tolerances mean the same in any units."""

    def __init__(self, examples: Examples) -> None:
        self.X, y, weights, self.n_classes = examples[:4]
        self.n_rows, self.weights = len(y), weights / weights.mean()
        self.shape = self.n_classes if self.n_classes > 2 else 1, self.X.shape[1] + 1
        self.centre, self.scale = 0.0, 1.0
        if not self.n_classes:
            mean, variance = moments(y[:, None], weights)
            self.centre, self.scale = float(mean[0]), float(variance[0]) ** 0.5 or 1.0
        self.y = (y - self.centre) / self.scale
        self.bend = {0: 1.0, 2: 0.25}.get(self.n_classes, 0.5)
        """The most that a row's loss curves with its score."""
        self.means, variances = moments(self.X, weights)
        self.spreads = np.sqrt(variances)
        self._per_spread = 1 / np.where(self.spreads > 0, self.spreads, np.inf)
        self._variances, self._axes, self._along = self._decompose()
        self.exact, self._floor = self._summary()
        """The fewest rows that give the loss of them all."""
        self.parts = blocks(len(self.exact.y), self.row_cost)

    @property
    def row_cost(self) -> int:
        return self.shape[0] * (self.shape[1] + 20)

    @cached_property
    def rows(self) -> Rows:
        design = np.empty((self.n_rows, self.shape[1]))

        def fill(part: slice) -> None:
            design[part, 0], design[part, 1:] = 1, self.X[part]

        each(fill, row_blocks(*design.shape))
        return Rows(design, self.y, self.weights, self.n_classes)

    def at(self, theta: Floats) -> Point:
        def part(rows: slice) -> tuple[float, int, Floats]:
            gradient = np.zeros(self.shape)
            loss, mistakes = measure(self.exact, rows.start, rows.stop, theta, gradient, np.empty(len(theta)))
            return loss, mistakes, gradient

        losses, mistakes, gradients = zip(*each(part, self.parts), strict=True)
        n = len(self.exact.y)
        return Point(theta, self._floor + sum(losses) / n, sum(gradients[1:], gradients[0]) / n, not any(mistakes))

    def remaining(self, point: Point) -> float:
        """The gradient's length, had the features been whitened, which a narrow valley therefore cannot hide.

        It is relative to the errors: for squared loss, its square is the share of the loss that could still be shed.
        """
        errors = min(point.loss, 1) if self.n_classes else (2 * point.loss) ** 0.5
        return abs(float(np.vdot(point.gradient, self._solve(point.gradient)))) ** 0.5 / max(errors, EXACT_FIT)

    def aim(self, point: Point) -> Floats:
        """The minimum, for squared loss; otherwise a point on the way there."""
        return point.theta - self._solve(point.gradient) / self.bend

    @cached_property
    def curvature(self) -> float:
        """The Hessian's largest eigenvalue, anywhere."""
        if self._axes is not None:
            return self.bend * self._singular_values[0] ** 2
        direction, design = np.random.default_rng(0).normal(size=self.shape[1]), self.rows.design

        def pulled(part: slice) -> Floats:
            return (design[part] @ direction * self.weights[part]) @ design[part]

        for _ in range(20):  # power iteration
            direction /= np.linalg.norm(direction)
            direction = summed(pulled, row_blocks(*design.shape)) / self.n_rows
        return self.bend * float(np.linalg.norm(direction))

    @cached_property
    def row_curvature(self) -> float:
        """That of one row's loss, averaged with the steep rows counting for more. It limits a small batch's rate."""
        design, parts = self.rows.design, row_blocks(*self.X.shape)
        lengths = self.weights * np.concatenate(
            each(lambda part: np.einsum("ij,ij->i", design[part], design[part]), parts)
        )
        return self.bend * float(lengths @ (lengths / lengths.sum()))

    @property
    def condition(self) -> float | None:
        """The steepest curvature over the gentlest, flat directions apart. For log loss, at zero weights."""
        if self._axes is None:
            return None
        steepest, gentlest = self._singular_values[[0, -1]]
        return float(steepest / max(gentlest, 1e-15 * steepest)) ** 2

    @property
    def scaled_condition(self) -> float:
        """What standardising every column would make it."""
        return float(self._variances.max(initial=1) / self._variances.min(initial=1))

    @property
    def is_collinear(self) -> bool:
        return len(self._variances) < self.X.shape[1] if self._axes is not None else self.n_rows < self.shape[1]

    def _decompose(self) -> tuple[Floats, Floats | None, Floats]:
        """The principal variances and axes of the standardised features, and their covariances with the target."""
        n_features = self.X.shape[1]
        if n_features > MOST_DECOMPOSED:
            return np.empty(0), None, np.empty(0)

        def products(part: slice) -> Floats:
            root = np.sqrt(self.weights[part])
            rows = self.X[part] - self.means
            rows *= root[:, None]
            return np.vstack([rows.T @ rows, self.y[part] * root @ rows])

        sums = summed(products, row_blocks(*self.X.shape)) * self._per_spread / self.n_rows
        variances, axes = np.linalg.eigh(sums[:-1] * self._per_spread[:, None])
        kept = variances > FLAT
        return variances[kept], axes[:, kept], sums[-1] @ axes[:, kept]

    @cached_property
    def _factor(self) -> Floats:
        """F, for which FᵀF is the mean of zzᵀ over the rows z of the design."""
        assert self._axes is not None
        factor = np.zeros((len(self._variances) + 1, self.shape[1]))
        factor[0] = 1, *self.means
        factor[1:, 1:] = (self._axes * np.sqrt(self._variances)).T * self.spreads
        return factor

    @cached_property
    def _singular_values(self) -> Floats:
        return np.linalg.svd(self._factor, compute_uv=False)

    def _summary(self) -> tuple[Rows, float]:
        """Squared loss is a constant plus the loss on one made-up row per term, however many rows there are."""
        if self.n_classes or self._axes is None:
            return self.rows, 0.0
        y = np.append(0, self._along / np.sqrt(self._variances))
        return Rows(self._factor, y, np.full(len(y), float(len(y))), 0), max(float(self.y.any()) - y @ y, 0) / 2

    def _solve(self, gradient: Floats) -> Floats:
        """The gradient divided by FᵀF. Features too many to decompose are taken as uncorrelated."""
        slopes = (gradient[:, 1:] - gradient[:, :1] * self.means) * self._per_spread
        if self._axes is not None:
            slopes = slopes @ self._axes / self._variances @ self._axes.T
        solved = np.empty(self.shape)
        solved[:, 1:] = slopes * self._per_spread
        solved[:, 0] = gradient[:, 0] - solved[:, 1:] @ self.means
        return solved
