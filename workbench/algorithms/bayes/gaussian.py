"""A multivariate normal distribution for each class."""

from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import solve_triangular

from workbench.algorithms.bayes.distributions import FURTHEST, Normals
from workbench.algorithms.blockwise import summed
from workbench.algorithms.estimator import Examples
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint


class Gaussians(NamedTuple):
    """Everything is in standard units, (x - centre) / scale, of the columns that are kept."""

    covariance: str
    kept: Ints
    """The columns that neither are constant nor repeat earlier ones."""
    centre: Floats
    scale: Floats
    means: Floats
    """(classes, kept)."""
    spreads: Floats
    """(classes, kept, kept), or (1, kept, kept) if shared, or (classes, kept) if diagonal."""
    whiteners: Floats
    """The inverses of their Cholesky factors."""
    singular: Mask
    """Which of them could not be inverted until imaginary rows were added."""

    @classmethod
    def fitted(cls, examples: Examples, covariance: str, estimate: str, prior_rows: float) -> Self:
        """A covariance of "auto" is full if every class has enough rows for one, and otherwise shared."""
        (_, n_columns), counts = examples.X.shape, np.bincount(examples.y)
        single = Normals.fitted(examples, np.arange(n_columns))
        means, sizes = (single.means - single.centre) / single.scale, np.bincount(examples.y, examples.weights)
        # Weights that sum to less than the rows, as in boosting, are proportions rather than frequencies.
        rows, kept = np.maximum(sizes, counts), np.flatnonzero(np.isfinite(single.scale))
        if covariance == "auto" and rows.min() <= len(kept) * (2 + len(kept) / 10):
            covariance = "shared"
        if covariance == "diagonal":
            scatters = (single.variances * ~single.borrowed / single.scale**2 * rows[:, None])[:, kept]
        else:
            scatters = _scatters(examples, single, rows / sizes, covariance == "shared")
            if len(examples.y) > len(kept) + examples.n_classes:
                total = scatters.sum(axis=0) + (means.T * rows) @ means
                kept = kept[~_repeats(total[np.ix_(kept, kept)])]
            scatters = scatters if len(kept) == n_columns else scatters[:, kept[:, None], kept]
        if covariance == "auto":
            covariance = "shared" if any(_repeats(scatter).any() for scatter in scatters) else "full"
        means, spreads, singular = _estimated(means[:, kept], scatters, rows, covariance, estimate, prior_rows)
        whiteners = np.array([_whitener(spread) for spread in spreads])
        return cls(covariance, kept, single.centre[kept], single.scale[kept], means, spreads, whiteners, singular)

    @property
    def cost(self) -> int:
        """About how many elementwise operations a row's scores are worth."""
        return len(self.kept) * (1 if self.covariance == "shared" else 3)

    def spread_of(self, code: int, directions: Floats) -> Floats:
        """The covariance of a class along some (directions, kept)."""
        spread = self.spreads[min(code, len(self.spreads) - 1)]
        return (directions * spread if spread.ndim == 1 else directions @ spread) @ directions.T

    def log_likelihoods(self, X: Floats) -> Floats:
        """(classes, rows), less a term that is the same for every class."""
        if self.covariance == "shared":
            whitened, slopes = self.means @ self.whiteners[0].T, np.zeros((len(self.means), X.shape[1]))
            slopes[:, self.kept] = whitened @ self.whiteners[0] / self.scale
            heights = slopes[:, self.kept] @ self.centre + np.square(whitened).sum(axis=1) / 2
            return slopes @ X.T - heights[:, None]
        Z = (X.T[self.kept] - self.centre[:, None]) / self.scale[:, None]
        Z, scores = np.clip(Z, -FURTHEST, FURTHEST, out=Z), np.empty((len(self.means), len(X)))
        for score, mean, whitener in zip(scores, self.means, self.whiteners, strict=True):
            checkpoint()
            if whitener.ndim == 1:
                score[:] = np.log(whitener).sum() - whitener**2 / 2 @ np.square(Z - mean[:, None])
            else:
                white = whitener @ Z
                white -= (whitener @ mean)[:, None]
                score[:] = np.log(whitener.diagonal()).sum() - np.einsum("ij,ij->j", white, white) / 2
        return scores


def _scatters(examples: Examples, single: Normals, factors: Floats, pools: bool) -> Floats:
    """Each class's sums of squares and products about its mean, or their total."""
    width = examples.X.shape[1]
    units = ~single.borrowed / single.scale  # exactly zero where a class does not vary, whatever rounding leaves

    def of_class(code: int) -> Floats:
        rows = np.flatnonzero(examples.y == code)

        def term(part: slice) -> Floats:
            Z = examples.X.take(rows[part], axis=0)
            Z -= single.means[code]
            Z *= np.sqrt(examples.weights[rows[part], None])
            return Z.T @ Z

        return (
            summed(term, blocks(len(rows), width * (width + 2000), 5e8))
            * factors[code]
            * units[code]
            * units[code, :, None]
        )

    scatters = map(of_class, range(examples.n_classes))
    return np.array([sum(scatters)] if pools else list(scatters))


def _estimated(
    means: Floats, scatters: Floats, rows: Floats, covariance: str, estimate: str, prior_rows: float
) -> tuple[Floats, Floats, Mask]:
    """The prior is a number of imaginary rows in each class, with the whole data's means and variances."""
    is_diagonal, added = covariance == "diagonal", prior_rows * (estimate == "map")
    identity, pulls = np.ones(means.shape[1]) if is_diagonal else np.eye(means.shape[1]), rows * added / (rows + added)
    groups = [slice(None)] if covariance == "shared" else [slice(code, code + 1) for code in range(len(rows))]
    spreads, singular = [], []
    for group in groups:
        own, n_classes = means[group], len(rows[group])
        pull = pulls[group] @ own**2 if is_diagonal else (own.T * pulls[group]) @ own
        scatter = scatters[group].sum(axis=0) + pull + n_classes * added * identity
        divisor = (rows[group] + added - (estimate == "unbiased")).sum()
        lacking = scatter <= 0 if is_diagonal else _repeats(scatter)
        # One more imaginary row for each direction in which the rows do not vary.
        extra = lacking if is_diagonal else lacking.sum()
        spreads.append((scatter + extra * identity) / (divisor + extra))
        singular.append(lacking.any())
    return means * (rows / (rows + added))[:, None], np.array(spreads), np.array(singular)


def _repeats(scatter: Floats) -> Mask:
    """The columns that are constant, or that earlier ones determine. What is left of such a column's variance is only
    the noise that was added to the diagonal, so it grows with that noise."""
    roots = np.sqrt(np.maximum(scatter.diagonal(), 1e-300))
    correlations = scatter / roots / roots[:, None]

    def left(noise: float) -> Floats:
        checkpoint()
        return np.linalg.cholesky(correlations + noise * np.eye(len(roots))).diagonal() ** 2

    return left(2e-11) > 1.1 * left(1e-11)


def _whitener(spread: Floats) -> Floats:
    checkpoint()
    if spread.ndim == 1:
        return spread**-0.5
    factor, inverse = np.linalg.cholesky(spread), np.eye(len(spread))
    for part in blocks(len(spread), spread.size, 2e8):  # in pieces, since SciPy holds the interpreter lock
        checkpoint()
        inverse[:, part] = solve_triangular(factor, inverse[:, part], lower=True, check_finite=False)
    return inverse
