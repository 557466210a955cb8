"""The multinomial log loss and its derivatives. Weights are (free classes, terms)."""

from functools import reduce
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.estimator import Examples
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property

Piece = tuple[slice, Any]
"""Some rows, and their part of the design."""


def softmax(logits: Floats, n_classes: int) -> tuple[Floats, Floats]:
    """(classes, rows) probabilities, and each row's log normaliser. A class without logits is first, at zero."""
    if len(logits) == 1 < n_classes:  # half the work, for the commonest case
        odds = np.ones((2, logits.shape[1]))
        total = 1 + np.exp(np.minimum(logits[0], 700), out=odds[1])
        return np.divide(odds, total, out=odds), np.maximum(np.log(total), logits[0])
    if len(logits) < n_classes:
        logits = np.concatenate([np.zeros((1, logits.shape[1])), logits])
    top = logits.max(axis=0)
    odds = np.exp(logits - top)
    total = odds.sum(axis=0)
    return odds / total, top + np.log(total)


class Point(NamedTuple):
    loss: float
    gradient: Floats
    probabilities: Floats


class Likelihood:
    def __init__(self, design: Floats, examples: Examples, n_free: int) -> None:
        """`design` is (terms, rows)."""
        self.design, self.weights, self.n_classes, self.n_free = design, examples.weights, examples.n_classes, n_free
        self.observed = (examples.y == np.arange(self.n_classes)[-n_free:, None]) * self.weights
        parts = row_blocks(len(self.weights), self._width + 4 * n_free)
        self._pieces: list[Piece] = [(rows, design[:, rows]) for rows in parts]

    @property
    def _width(self) -> int:
        """The cells that are stored for a row."""
        return self.design.size // len(self.weights)

    def at(self, theta: Floats) -> Point:
        """The summed loss, its gradient, and the probabilities."""
        probabilities = np.empty((self.n_classes, len(self.weights)))

        def part(piece: Piece) -> tuple[float, Floats]:
            rows, Z = piece
            logits, observed, weights = theta @ Z, self.observed[:, rows], self.weights[rows]
            probabilities[:, rows], normaliser = softmax(logits, self.n_classes)
            errors = probabilities[-self.n_free :, rows] * weights - observed
            return weights @ normaliser - np.vdot(observed, logits), errors @ Z.T

        losses, gradients = zip(*each(part, self._pieces), strict=True)
        return Point(float(sum(losses)), reduce(np.add, gradients), probabilities)

    def hessian(self, probabilities: Floats) -> Floats:
        """Block (a, b) is Z diag(w p_a (δ_ab - p_b)) Zᵀ."""
        n_terms, n_free, size = len(self.design), self.n_free, self.n_free * len(self.design)

        def part(rows: slice) -> Floats:
            Z, p, weights = self.design[:, rows], probabilities[-n_free:, rows], self.weights[rows]
            roots = np.sqrt(weights * p * (1 - p))
            if n_free == 1:
                return _squared(Z * roots)
            hessian = -_squared((Z * (p * np.sqrt(weights))[:, None]).reshape(size, -1))
            for a, root in enumerate(roots):
                own = slice(a * n_terms, (a + 1) * n_terms)
                hessian[own, own] = _squared(Z * root)
            return hessian

        return summed(part, blocks(len(self.weights), max(size * (size + 4000), 250_000), 1e9))

    def hessian_times(self, probabilities: Floats, direction: Floats) -> Floats:
        def part(piece: Piece) -> Floats:
            rows, Z = piece
            p = probabilities[-self.n_free :, rows]
            moved = p * (direction @ Z)
            return (moved - p * moved.sum(axis=0)) * self.weights[rows] @ Z.T

        return summed(part, self._pieces)


class SparseLikelihood(Likelihood):
    """Its design is a `csc_array`."""

    def __init__(self, design: Any, examples: Examples, n_free: int) -> None:
        super().__init__(design, examples, n_free)
        self._pieces = [(rows, _BothWays(Z)) for rows, Z in self._pieces]

    def hessian(self, probabilities: Floats) -> Floats:
        def block(a: int, b: int) -> Floats:
            factors = self.weights * p[a] * ((a == b) - p[b])
            return summed(
                lambda piece: (piece[1].matrix * factors[piece[0]] @ piece[1].transposed).toarray(), self._pieces
            )

        p, classes = probabilities[-self.n_free :], range(self.n_free)
        upper = {pair: block(*pair) for pair in combinations_with_replacement(classes, 2)}
        return np.block([[upper[min(a, b), max(a, b)] for b in classes] for a in classes])


class _BothWays:
    """A sparse matrix on the right of a product. SciPy would transpose it each time, which is half of the work."""

    __array_ufunc__ = None

    def __init__(self, matrix: Any) -> None:
        self.matrix, self.transposed = matrix, matrix.T

    def __rmatmul__(self, left: Floats) -> Floats:
        return (self.transposed @ left.T).T

    @cached_property
    def T(self) -> "_BothWays":
        return _BothWays(self.transposed)


def _squared(matrix: Floats) -> Floats:
    return matrix @ matrix.T
