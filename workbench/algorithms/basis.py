"""The terms of a linear model: an intercept, the features, and their products."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from math import comb, prod
from typing import Self

import numpy as np
from scipy import sparse

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats

Term = tuple[int, ...]
"""The features to multiply: () is the intercept, (2, 2) the square of feature 2."""
FEWEST_SPARSE_FEATURES, MOST_SPARSE_SHARE, ROWS_SURVEYED = 100, 0.1, 100


def polynomial_terms(n_features: int, degree: int, linear_only: Collection[int] = ()) -> list[Term]:
    curved = sorted(set(range(n_features)) - set(linear_only))
    products = [term for power in range(2, degree + 1) for term in combinations_with_replacement(curved, power)]
    return [(), *((feature,) for feature in range(n_features)), *products]


def count_terms(n_features: int, degree: int, n_linear_only: int) -> int:
    return comb(n_features - n_linear_only + degree, degree) + n_linear_only


@dataclass(frozen=True, eq=False)
class Basis:
    """Terms are centred and scaled for the solver, which then sees the same problem in any units."""

    terms: list[Term]
    shift: Floats
    """Subtracted from the features before they are multiplied."""
    centre: Floats
    spread: Floats

    @classmethod
    def fitted(cls, X: Floats, terms: list[Term], shift: Floats) -> tuple[Self, Floats]:
        """The basis, and its design matrix (terms, rows) for these rows."""
        design, parts = np.empty((len(terms), len(X))), row_blocks(len(X), len(terms))
        centre = summed(lambda part: products(X[part], terms, shift, design[:, part]).sum(axis=1), parts) / len(X)
        centre[0] = 0

        def centred_squares(part: slice) -> Floats:
            block = np.subtract(design[:, part], centre[:, None], out=design[:, part])
            return np.einsum("ij,ij->i", block, block)

        variance = summed(centred_squares, parts) / len(X)
        spread = np.where(variance > (1e-14 * centre) ** 2, np.sqrt(variance), np.inf)
        each(lambda part: np.multiply(design[:, part], 1 / spread[:, None], out=design[:, part]), parts)
        return cls(terms, shift, centre, spread), design

    @classmethod
    def fitted_sparsely(cls, X: Floats) -> tuple[Self, sparse.csc_array] | None:
        """The same for linear terms, if most cells hold their column's usual value, as words' counts do. Terms are
        measured from that value rather than from their mean, which leaves the design mostly zeros."""
        if (width := X.shape[1]) < FEWEST_SPARSE_FEATURES:
            return None
        sample = X[:: -(-len(X) // ROWS_SURVEYED)]
        shift = np.sort(sample, axis=0)[len(sample) // 2]
        if np.mean(sample != shift) > MOST_SPARSE_SHARE:
            return None

        def unusual(part: slice) -> sparse.csr_array:
            rows, columns = np.divmod(np.flatnonzero(X[part] != shift), width)
            return sparse.csr_array((X[part][rows, columns] - shift[columns], (rows, columns)), X[part].shape)

        cells = sparse.vstack(each(unusual, row_blocks(len(X), width // 4)))
        design = sparse.hstack([sparse.csr_array(np.ones((len(X), 1))), cells], "csr").T
        spread = np.sqrt(np.bincount(design.indices, design.data**2, width + 1) / len(X))
        spread[spread <= 1e-14 * np.abs(np.append(0, shift))] = np.inf
        design.data /= spread[design.indices]
        return cls(polynomial_terms(width, 1), shift, np.zeros(width + 1), spread), design

    def apply(self, weights: Floats, X: Floats) -> Floats:
        """(outputs, rows) from (outputs, terms)."""
        weights = weights / self.spread
        if len(self.terms) == X.shape[1] + 1:
            return weights[:, 1:] @ (X - (self.shift + self.centre[1:])).T + weights[:, :1]
        design = products(X, self.terms, self.shift)
        return weights @ np.subtract(design, self.centre[:, None], out=design)

    def to_units(self, centre: Floats, scale: Floats) -> Floats:
        """The matrix that turns the solver's weights into coefficients of x, where X was (x - centre) / scale."""
        matrix = to_units(self.terms, centre + self.shift * scale, scale)
        matrix[0] -= self.centre
        return matrix / self.spread


def unscaled(intercept: float, weights: Floats, centre: Floats, scale: Floats) -> Floats:
    """The intercept and coefficients of x, from those of (x - centre) / scale."""
    return np.append(intercept - weights @ (centre / scale), weights / scale)


def to_units(terms: list[Term], centre: Floats, scale: Floats) -> Floats:
    """The matrix that turns the weights of terms in (x - centre) / scale into coefficients of the same terms in x."""
    place = {term: index for index, term in enumerate(terms)}
    matrix = np.zeros((len(place), len(place)))
    for column, term in enumerate(terms):
        powers = Counter(term)
        for kept in product(*(range(power + 1) for power in powers.values())):  # the binomial theorem
            lower = tuple(feature for feature, times in zip(powers, kept, strict=True) for _ in range(times))
            matrix[place[lower], column] = prod(
                comb(power, times) * (-centre[feature] / scale[feature]) ** (power - times) / scale[feature] ** times
                for (feature, power), times in zip(powers.items(), kept, strict=True)
            )
    return matrix


def products(X: Floats, terms: list[Term], shift: Floats | None = None, out: Floats | None = None) -> Floats:
    """(terms, rows), of X - shift. The terms begin with the intercept and every feature."""
    design, n_linear = np.empty((len(terms), len(X))) if out is None else out, X.shape[1] + 1
    design[0] = 1
    np.subtract(X.T, 0 if shift is None else shift[:, None], out=design[1:n_linear])
    place = {term: row for row, term in enumerate(terms)} if len(terms) > n_linear else {}
    for row, term in enumerate(terms[n_linear:], n_linear):
        np.multiply(design[place[term[:-1]]], design[1 + term[-1]], out=design[row])
    return design
