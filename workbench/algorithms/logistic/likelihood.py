"""The multinomial log loss and its derivatives. Weights are (free classes, terms)."""

import numpy as np

from workbench.algorithms.estimator import Examples
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint


def softmax(logits: Floats, n_classes: int) -> tuple[Floats, Floats]:
    """(classes, rows) probabilities, and each row's log normaliser. A class without logits is first, at zero."""
    if len(logits) < n_classes:
        logits = np.concatenate([np.zeros((1, logits.shape[1])), logits])
    top = logits.max(axis=0)
    odds = np.exp(logits - top)
    total = odds.sum(axis=0)
    return odds / total, top + np.log(total)


class Likelihood:
    def __init__(self, design: Floats, examples: Examples, n_free: int) -> None:
        self.design, self.weights, self.y, self.n_classes = design, examples.weights, examples.y, examples.n_classes
        self.n_free = n_free
        self.observed = (examples.y == np.arange(self.n_classes)[-n_free:, None]) * self.weights

    def at(self, theta: Floats) -> tuple[float, Floats]:
        """The summed loss and the probabilities."""
        checkpoint()
        logits = theta @ self.design
        probabilities, normaliser = softmax(logits, self.n_classes)
        return float(self.weights @ normaliser - np.vdot(self.observed, logits)), probabilities

    def gradient(self, probabilities: Floats) -> Floats:
        return (probabilities[-self.n_free :] * self.weights - self.observed) @ self.design.T

    def hessian(self, probabilities: Floats) -> Floats:
        """Block (a, b) is Z diag(w p_a (δ_ab - p_b)) Zᵀ."""
        p, (n_terms, n_rows), n_free = probabilities[-self.n_free :], self.design.shape, self.n_free
        hessian = np.zeros((n_free * n_terms, n_free * n_terms))
        by_class = hessian.reshape(n_free, n_terms, n_free, n_terms)
        for rows in blocks(n_rows, len(hessian) * (len(hessian) + 4000), 1e9):
            checkpoint()
            Z, share, root = self.design[:, rows], p[:, rows], np.sqrt(self.weights[rows])
            if n_free > 1:
                stacked = (Z * (share * root)[:, None]).reshape(len(hessian), -1)
                between = (stacked @ stacked.T).reshape(by_class.shape)
                between[range(n_free), :, range(n_free)] = 0
                by_class -= between
            for a in range(n_free):
                scaled = Z * (root * np.sqrt(share[a] * (1 - share[a])))
                by_class[a, :, a] += scaled @ scaled.T
        return hessian

    def hessian_times(self, probabilities: Floats, direction: Floats) -> Floats:
        checkpoint()
        p = probabilities[-self.n_free :]
        moved = p * (direction @ self.design)
        return (moved - p * moved.sum(axis=0)) * self.weights @ self.design.T
