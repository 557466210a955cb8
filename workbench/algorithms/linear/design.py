"""The terms of a linear model as columns, and a model that weighs them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench.algorithms.basis import Term, products, to_units, unscaled
from workbench.algorithms.blockwise import filled, moments
from workbench.algorithms.compression import compressed
from workbench.algorithms.estimator import Examples, Prediction
from workbench.core.arrays import Floats, Ints

SAMPLE_ROWS = 1000


class Design(NamedTuple):
    """Terms are products of (x - centre) / scale, which keeps powers apart, and they explain y - offset."""

    terms: list[Term]
    centre: Floats
    scale: Floats
    offset: float

    @classmethod
    def fitted(cls, examples: Examples, terms: list[Term], centres: bool, scales: bool) -> Self:
        """Any centre and scale give the same model, so a sample's will do."""
        every = -(-len(examples.y) // SAMPLE_ROWS)
        sample = examples.X[::every]
        mean, variance = moments(sample)
        size = np.sqrt(variance) if centres else np.abs(sample).max(axis=0)
        scale = np.where(size > 0, size, 1) if scales else np.ones(len(mean))
        return cls(terms, mean * centres, scale, float(examples.y[::every].mean()) * centres)

    def columns(self, X: Floats) -> Floats:
        """(rows, terms)."""
        return products((X - self.centre) / self.scale, self.terms).T

    def compress(self, examples: Examples, rows: Ints | None = None) -> Floats:
        """The weighted terms with the target last, as `compression` has them."""
        X, y, weights = examples[:3]
        n_features, is_weighted = X.shape[1], (weights != 1).any()

        def block(part: slice) -> Floats:
            chosen = part if rows is None else rows[part]
            found = np.empty((part.stop - part.start, len(self.terms) + 1))
            if self.is_flat:
                found[:, 0] = 1
                np.subtract(X[chosen], self.centre, out=found[:, 1:-1])
            else:
                found[:, :-1] = self.columns(X[chosen])
            found[:, -1] = y[chosen] - self.offset
            return found * np.sqrt(weights[chosen])[:, None] if is_weighted else found

        factor = compressed(block, len(y if rows is None else rows), len(self.terms) + 1)
        if self.is_flat:
            factor[:, 1 : 1 + n_features] /= self.scale
        return factor

    def sums(self, factors: Floats, X: Floats) -> Floats:
        """`factors @ columns(X)`."""
        if self.is_flat:
            return np.column_stack([factors.sum(axis=1), factors @ (X - self.centre) / self.scale])
        return factors @ self.columns(X)

    def to_units(self, centre: Floats, scale: Floats) -> Floats:
        """The matrix that turns weights into coefficients of x, where X was (x - centre) / scale."""
        return to_units(self.terms, centre + self.centre * scale, self.scale * scale)

    def coefficients(self, weights: Floats, centre: Floats, scale: Floats) -> Floats:
        """`to_units` applied to the weights, without a matrix where there may be very many features."""
        if self.is_flat:
            return unscaled(weights[0] + self.offset, weights[1:], centre + self.centre * scale, self.scale * scale)
        return self.to_units(centre, scale) @ weights + self.offset * (np.arange(len(weights)) == 0)

    @property
    def is_flat(self) -> bool:
        """Whether there are no products, so that the features need no rearranging."""
        return len(self.terms) == len(self.centre) + 1


@dataclass(frozen=True, eq=False)
class LinearModel:
    design: Design
    progress: float

    @property
    def weights(self) -> Floats:
        """By term."""
        raise NotImplementedError

    def predict(self, X: Floats) -> Prediction:
        design, weights = self.design, self.weights

        def part(rows: slice) -> Floats:
            if design.is_flat:
                return ((X[rows] - design.centre) @ (weights[1:] / design.scale) + weights[0])[:, None]
            return (design.columns(X[rows]) @ weights)[:, None]

        return Prediction(filled(part, (len(X), 1), width=len(weights))[:, 0] + design.offset)
