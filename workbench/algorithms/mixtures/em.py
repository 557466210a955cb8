"""Expectation-maximisation, for components whose log density is linear in some statistics of a row.

Then log π_k p(x | k) = ⟨w_k, T(x)⟩, and all that the M step and the bound F need from the rows is Σ_i γ_ik T(x_i).
So no responsibilities are stored, and one pass over the rows makes a whole round.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints

TINY = 1e-100
"""Stands in for a weight of zero."""
_WIDE = 32
"""With more terms, it pays to multiply a matrix by its own transpose, which takes half the work."""


class Mixture(NamedTuple):
    weights: Floats
    means: Floats
    """(components, features)."""
    coefficients: Floats
    """w: (components, terms) on the terms themselves, or (components, terms, terms) on their products."""
    covariances: Floats
    """Gaussians': (components, features, features), or only the diagonals."""
    collapsed: Ints
    """The components that have shrunk until only a floor holds their density finite."""


class Round(NamedTuple):
    phase: Literal["start", "E", "M"]
    number: int
    mixture: Mixture
    assigned_by: Mixture | None
    """The mixture that the responsibilities come from."""
    log_likelihood: float
    bound: float
    """F, which an E step lifts to the log-likelihood and an M step maximises."""
    converged: bool = False


class Components(ABC):
    """A kind of component. Its terms are (terms, rows), and the first is 1."""

    uses_products = False

    @abstractmethod
    def terms_of(self, columns: Floats) -> list[Floats]:
        """The other terms, in blocks, from (features, rows)."""

    @abstractmethod
    def maximise(self, totals: Floats) -> Mixture:
        """The M step, from each component's Σ_i γ_ik T(x_i)."""

    @abstractmethod
    def n_parameters(self, k: int) -> int: ...

    def terms(self, X: Floats) -> Floats:
        terms = np.ones((1 + sum(map(len, self.terms_of(X[:0].T))), len(X)))
        each(lambda rows: np.concatenate(self.terms_of(X[rows].T), out=terms[1:, rows]), row_blocks(*X.shape))
        return terms

    def from_labels(self, terms: Floats, labels: Ints, k: int) -> Mixture:
        """A start from a partition."""

        def tally(rows: slice) -> Floats:
            return self._tally(terms[:, rows], (labels[rows] == np.arange(k)[:, None]).astype(float))

        return self.maximise(summed(tally, self._blocks(terms, k)))

    def expect(self, terms: Floats, mixture: Mixture) -> tuple[Floats, float]:
        """The E step: each component's totals, and the log-likelihood."""

        def tally(rows: slice) -> Floats:
            responsibilities, log_densities = self._posterior(terms[:, rows], mixture)
            return np.append(self._tally(terms[:, rows], responsibilities), log_densities.sum())

        sums = summed(tally, self._blocks(terms, len(mixture.weights)))
        return sums[:-1].reshape(mixture.coefficients.shape), float(sums[-1])

    def responsibilities(self, terms: Floats, mixture: Mixture) -> Floats:
        """(components, rows)."""
        shares = np.empty((len(mixture.weights), terms.shape[1]))

        def fill(rows: slice) -> None:
            shares[:, rows] = self._posterior(terms[:, rows], mixture)[0]

        each(fill, self._blocks(terms, len(shares)))
        return shares

    def _posterior(self, terms: Floats, mixture: Mixture) -> tuple[Floats, Floats]:
        joint = mixture.coefficients.reshape(-1, len(terms)) @ terms
        if self.uses_products:
            joint = np.einsum("kti,ti->ki", joint.reshape(-1, *terms.shape), terms)
        joint -= (top := joint.max(axis=0))
        np.exp(np.maximum(joint, -200, out=joint), out=joint)  # smaller numbers would be slow, and add nothing
        joint /= (total := joint.sum(axis=0))
        return joint, top + np.log(total)

    def _tally(self, terms: Floats, responsibilities: Floats) -> Floats:
        if not self.uses_products:
            return responsibilities @ terms.T
        if len(terms) > _WIDE:
            return np.array([(rooted := terms * root) @ rooted.T for root in np.sqrt(responsibilities)])
        weighted = (responsibilities[:, None] * terms).reshape(-1, terms.shape[1])
        return (weighted @ terms.T).reshape(-1, len(terms), len(terms))

    def _blocks(self, terms: Floats, k: int) -> list[slice]:
        width = k * len(terms) if self.uses_products else k + len(terms) / 4
        return blocks(terms.shape[1], width, max(1e5, min(256 * width, 1e6)))


def em_steps(components: Components, terms: Floats, mixture: Mixture, max_iter: int, tol: float) -> Iterator[Round]:
    """The start, then each E step and each M step. It ends when a round gains less than `tol` per row."""
    totals, likelihood = components.expect(terms, mixture)
    yield Round("start", 0, mixture, None, likelihood, np.nan)
    for number in range(1, max_iter + 1):
        yield Round("E", number, mixture, mixture, likelihood, likelihood)
        earlier, mixture = mixture, components.maximise(totals)
        bound = likelihood + float(np.vdot(mixture.coefficients - earlier.coefficients, totals))
        before, (totals, likelihood) = likelihood, components.expect(terms, mixture)
        converged = likelihood - before <= tol * terms.shape[1]
        yield Round("M", number, mixture, earlier, likelihood, bound, converged)
        if converged:
            return
