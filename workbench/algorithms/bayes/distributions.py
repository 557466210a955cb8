"""The distributions that naive Bayes gives a class's features. Each skips gaps, and scores as (classes, rows)."""

from typing import NamedTuple, Self

import numpy as np

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.estimator import Examples
from workbench.algorithms.kernels import REORDER, kernel, plain
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats, Ints, Mask

LEAST_ALPHA = 1e-100
"""Stands in for zero, so that a row which every class rules out goes to the class that does so least often."""
FURTHEST = 1e100
"""In standard deviations. Further out, a square would overflow."""


def class_moments(examples: Examples, columns: Ints) -> tuple[Floats, Floats, Floats]:
    """By class and column: the weight of the values that are present, their mean, and their variance."""
    y, weights = plain(examples.y, np.int64), plain(examples.weights)

    def about(origins: Floats) -> Floats:
        def term(part: slice) -> Floats:
            sums = np.zeros((3, *origins.shape))
            _add_powers(plain(_chosen(examples.X[part], columns)), y[part], weights[part], origins, *sums)
            return sums

        return summed(term, row_blocks(*examples.X.shape))

    sizes, sums, _ = about(np.zeros((examples.n_classes, len(columns))))
    divisors = np.maximum(sizes, 1e-300)
    errors, squares = about(sums / divisors)[1:] / divisors
    return sizes, sums / divisors + errors, np.maximum(squares - errors**2, 0)


def _is_rounding(variances: Floats, means: Floats) -> Mask:
    """Whether a variance is no more than what rounding leaves of a constant."""
    return np.sqrt(variances) <= 1e-14 * np.abs(means)


class Normals(NamedTuple):
    columns: Ints
    means: Floats
    """(classes, columns)."""
    variances: Floats
    borrowed: Mask
    """Where a class's values do not vary, so that its variance comes from all the rows."""
    centre: Floats
    scale: Floats
    """Over all classes. It is infinite for a constant column, which then says nothing."""

    @classmethod
    def fitted(cls, examples: Examples, columns: Ints) -> Self:
        sizes, means, variances = class_moments(examples, columns)
        shares = sizes / np.maximum(sizes.sum(axis=0), 1e-300)
        centre = (shares * means).sum(axis=0)
        overall = (shares * (variances + np.square(means - centre))).sum(axis=0)
        varies, is_flat = ~_is_rounding(overall, centre), _is_rounding(variances, means)
        # As if the class had one more row, from anywhere in the data.
        variances = np.where(is_flat, overall / (sizes + 1), np.maximum(variances, 1e-12 * overall))
        scale = np.where(varies, np.sqrt(overall), np.inf)
        return cls(columns, np.where(sizes > 0, means, centre), variances * varies, is_flat & varies, centre, scale)

    def scores(self, X: Floats) -> Floats:
        scores = np.empty((len(self.means), len(X)))
        _log_densities(plain(_chosen(X, self.columns)), plain(self.means), self._sharpness(), self._heights(), scores)
        return scores

    def evidence(self, x: Floats) -> Floats:
        z = np.minimum(np.abs(x[self.columns] - self.means) * self._sharpness(), FURTHEST)
        return np.nan_to_num(self._heights() - z**2 / 2)

    def information(self, priors: Floats) -> Floats:
        """About how much each column tells of the class, in nats."""
        return priors @ self._heights()

    def _sharpness(self) -> Floats:
        return np.where(self.variances > 0, self.variances, np.inf) ** -0.5

    def _heights(self) -> Floats:
        """The log densities at the means, in standard units."""
        return -np.log(np.where(self.variances > 0, np.sqrt(self.variances) / self.scale, 1))


class Counts(NamedTuple):
    """The columns count draws from one multinomial distribution, as words do."""

    columns: Ints
    log_shares: Floats
    """(classes, columns)."""

    @classmethod
    def fitted(cls, examples: Examples, columns: Ints, alpha: float) -> Self:
        def tally(part: slice) -> Floats:
            members = (examples.y[part] == np.arange(examples.n_classes)[:, None]) * examples.weights[part]
            return members @ np.fmax(_chosen(examples.X[part], columns), 0)

        return cls(columns, smoothed_log_shares(summed(tally, row_blocks(*examples.X.shape)), alpha))

    def scores(self, X: Floats) -> Floats:
        return self.log_shares @ np.fmax(_chosen(X, self.columns), 0).T

    def evidence(self, x: Floats) -> Floats:
        return self.log_shares * np.fmax(x[self.columns], 0)

    def information(self, priors: Floats) -> Floats:
        return _information(priors, self.log_shares)


class Levels(NamedTuple):
    """One column's levels, or the bins of its numbers."""

    columns: Ints
    edges: Floats | None
    """Each bin but the last ends at, and includes, its edge. None if the column holds codes."""
    log_shares: Floats
    """(classes, levels + 1). The last stands for a gap. It is zero, as is a level that no training row has."""
    seen: Mask

    @classmethod
    def fitted(cls, examples: Examples, column: int, alpha: float, n_bins: int | None) -> Self:
        values, n_classes = np.ascontiguousarray(examples.X[:, column]), examples.n_classes
        edges = None if n_bins is None else _edges(values, n_bins)
        n_levels = int(np.fmax.reduce(values, initial=0)) + 1 if edges is None else len(edges) + 1

        def tally(part: slice) -> Floats:
            cells = examples.y[part] * (n_levels + 1) + _codes(values[part], edges, n_levels)
            return np.bincount(cells, examples.weights[part], n_classes * (n_levels + 1))

        counts = summed(tally, row_blocks(len(values), 1)).reshape(n_classes, -1)
        seen = np.append(counts[:, :-1].any(axis=0), False)
        log_shares = np.zeros(counts.shape)
        log_shares[:, seen] = smoothed_log_shares(counts[:, seen], alpha)
        return cls(np.array([column]), edges, log_shares, seen)

    @classmethod
    def of_each(cls, examples: Examples, columns: Ints, alpha: float, n_bins: int | None = None) -> list[Self]:
        return each(lambda column: cls.fitted(examples, column, alpha, n_bins), columns.tolist())

    def scores(self, X: Floats) -> Floats:
        return self.log_shares.take(_codes(X[:, self.columns[0]], self.edges, len(self.seen) - 1), axis=1)

    def evidence(self, x: Floats) -> Floats:
        return self.scores(x[None])

    def information(self, priors: Floats) -> Floats:
        return _information(priors, self.log_shares).sum(keepdims=True)


def _information(priors: Floats, log_shares: Floats) -> Floats:
    """Each level's part of the mutual information with the class."""
    shares = np.exp(log_shares)
    return priors @ (shares * (log_shares - np.log(priors @ shares)))


def _chosen(X: Floats, columns: Ints) -> Floats:
    return X if len(columns) == X.shape[1] else X.take(columns, axis=1)


def smoothed_log_shares(counts: Floats, alpha: float) -> Floats:
    smoothed = counts + max(alpha, LEAST_ALPHA)
    return np.log(smoothed / smoothed.sum(axis=1, keepdims=True))


def _codes(values: Floats, edges: Floats | None, n_levels: int) -> Ints:
    if edges is None:
        return np.where((values >= 0) & (values < n_levels), values, n_levels).astype(np.intp)
    return np.where(np.isnan(values), n_levels, np.searchsorted(edges, values))


def _edges(values: Floats, n_bins: int) -> Floats:
    """A bin for each value if they are few, and otherwise bins of about equal size."""
    ordered = np.sort(values[~np.isnan(values)])
    edges = distinct = ordered[np.diff(ordered, append=np.inf) > 0]
    if len(distinct) > n_bins:
        edges = np.unique(ordered[(np.arange(1, n_bins + 1) * len(ordered) - 1) // n_bins])
    return edges[:-1]


@kernel
def _add_powers(
    X: Floats, y: Ints, weights: Floats, origins: Floats, sizes: Floats, sums: Floats, squares: Floats
) -> None:
    for i in range(len(X)):
        k = y[i]
        for j in range(X.shape[1]):
            offset = X[i, j] - origins[k, j]
            weight, offset = (weights[i], offset) if offset == offset else (0.0, 0.0)
            sizes[k, j] += weight
            sums[k, j] += weight * offset
            squares[k, j] += weight * offset * offset


@kernel(fastmath=REORDER)
def _log_densities(X: Floats, means: Floats, sharpness: Floats, heights: Floats, scores: Floats) -> None:
    for i in range(len(X)):
        for k in range(len(means)):
            total = 0.0
            for j in range(X.shape[1]):
                z = (X[i, j] - means[k, j]) * sharpness[k, j]
                term = heights[k, j] - z * z / 2
                total += term if term == term else 0.0
            scores[k, i] = max(total, -FURTHEST)
