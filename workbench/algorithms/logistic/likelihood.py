"""The multinomial log loss and its derivatives. Weights are (free classes, terms)."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.estimator import Examples
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats


def softmax(logits: Floats, n_classes: int) -> tuple[Floats, Floats]:
    """(classes, rows) probabilities, and each row's log normaliser. A class without logits is first, at zero."""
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
        self.design, self.weights, self.n_classes, self.n_free = design, examples.weights, examples.n_classes, n_free
        self.observed = (examples.y == np.arange(self.n_classes)[-n_free:, None]) * self.weights
        self._parts, size = row_blocks(design.shape[1], len(design) + 4 * n_free), n_free * len(design)
        self._hessian_parts = blocks(design.shape[1], size * (size + 4000), 1e9)

    def at(self, theta: Floats) -> Point:
        """The summed loss, its gradient, and the probabilities."""
        probabilities = np.empty((self.n_classes, len(self.weights)))

        def part(rows: slice) -> tuple[float, Floats]:
            Z, observed, weights = self.design[:, rows], self.observed[:, rows], self.weights[rows]
            logits = theta @ Z
            probabilities[:, rows], normaliser = softmax(logits, self.n_classes)
            errors = probabilities[-self.n_free :, rows] * weights - observed
            return weights @ normaliser - np.vdot(observed, logits), errors @ Z.T

        losses, gradients = zip(*each(part, self._parts), strict=True)
        return Point(float(sum(losses)), sum(gradients, 0 * theta), probabilities)

    def hessian(self, probabilities: Floats) -> Floats:
        """Block (a, b) is Z diag(w p_a (δ_ab - p_b)) Zᵀ."""
        n_terms, n_free, size = len(self.design), self.n_free, self.n_free * len(self.design)

        def part(rows: slice) -> Floats:
            Z, p, root = self.design[:, rows], probabilities[-n_free:, rows], np.sqrt(self.weights[rows])
            hessian = np.empty((size, size))
            if n_free > 1:
                stacked = (Z * (p * root)[:, None]).reshape(size, -1)
                hessian = -(stacked @ stacked.T)
            for a in range(n_free):
                scaled, own = Z * (root * np.sqrt(p[a] * (1 - p[a]))), slice(a * n_terms, (a + 1) * n_terms)
                hessian[own, own] = scaled @ scaled.T
            return hessian

        return summed(part, self._hessian_parts)

    def hessian_times(self, probabilities: Floats, direction: Floats) -> Floats:
        def part(rows: slice) -> Floats:
            p = probabilities[-self.n_free :, rows]
            moved = p * (direction @ self.design[:, rows])
            return (moved - p * moved.sum(axis=0)) * self.weights[rows] @ self.design[:, rows].T

        return summed(part, self._parts)
