"""Variants of rows of numbers."""

import numpy as np

from workbench.algorithms.kernels import plain
from workbench.algorithms.neighbours.search import Index
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.evaluation.augmentation.settings import Augmentation
from workbench.evaluation.problem import Problem

NEIGHBOURS = 5
ROWS_SEARCHED = 20_000
"""A larger class is searched in parts of this size, so that time grows only in step with the rows."""


class Numbers:
    """All that it knows, of spreads, ranges and neighbours, is from the rows given.

    Categories, dates, columns of two values and gaps stay as they are. Whole numbers stay whole, and in their range.
    """

    def __init__(self, problem: Problem, rows: Ints, seed: int) -> None:
        self.problem, self.rows, self.seed = problem, rows, seed
        measured = {}
        for place, feature in enumerate(problem.whole_columns):
            checkpoint()
            values = problem.X[rows, place]
            known = values[~np.isnan(values)]
            if (
                not (feature.levels or feature.is_date)
                and len(known)
                and ((known > known.min()) & (known < known.max())).any()
            ):
                measured[place] = values, known.mean(), known.std(), known.min(), known.max(), (known % 1 == 0).all()
        if not measured:
            raise InputError(
                msg("No feature is a number with more than two values, so there is nothing to vary."), "augment"
            )
        self.columns = list(measured)
        X, self.mean, self.sd, self.low, self.high, self.is_whole = map(np.array, zip(*measured.values(), strict=True))
        self.X = X.T

    def varied(self, settings: Augmentation, copy: int) -> tuple[Floats, Floats | Ints]:
        """One variant of every row: the columns that vary, and the target. A measured target moves with its row."""
        random, y = np.random.default_rng([self.seed, copy]), self.problem.y[self.rows]
        choices, shares = random.integers(NEIGHBOURS, size=len(y)), settings.smote * random.random(len(y))
        X = self.X + settings.noise * self.sd * random.standard_normal(self.X.shape)
        if settings.smote:
            partners = self._neighbours[np.arange(len(y)), choices]
            X += shares[:, None] * np.nan_to_num(self.X[partners] - self.X)
            y = y if self.problem.n_classes else y + shares * (y[partners] - y)
        return np.where(self.is_whole, np.rint(X), X).clip(self.low, self.high), y

    @cached_property
    def _neighbours(self) -> Ints:
        """(rows, `NEIGHBOURS`), repeated where a class has fewer. A row alone in its class has itself."""
        points, y = np.nan_to_num((self.X - self.mean) / self.sd), self.problem.y[self.rows]
        classes = y if self.problem.n_classes else np.zeros(len(y))
        found, shuffled = np.empty((len(y), NEIGHBOURS), np.intp), np.random.default_rng(self.seed).permutation(len(y))
        for code in np.unique(classes):
            members = shuffled[classes[shuffled] == code]
            for part in np.array_split(members, -(-len(members) // ROWS_SEARCHED)):
                nearest = Index(some := plain(points[part]), 2.0, NEIGHBOURS + 1).nearest(some).rows
                others = nearest[:, min(1, len(part) - 1) :]
                found[part] = part[others[:, np.arange(NEIGHBOURS) % others.shape[1]]]
        return found
