"""Choosing features one at a time. A category's indicators enter and leave together, as in R's step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log, nan
from typing import NamedTuple

import numpy as np
from scipy import special

from workbench.algorithms.basis import polynomial_terms
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.linear.design import Design
from workbench.algorithms.linear.least_squares import EXACT, TOLERANCE, LeastSquaresModel, Solution, wald
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint


class Options(NamedTuple):
    """For each group, what would come of adding it or, if it is in the model, of removing it. NaN if it cannot be."""

    change: Floats
    """In the information criterion."""
    f: Floats
    p: Floats


class Move(NamedTuple):
    """A model on the way, and the group whose entering or leaving led to it: None at the start."""

    group: int | None
    chosen: Mask
    criterion: float
    r2: float
    f: float = nan
    p: float = nan


@dataclass(frozen=True, eq=False)
class StepwiseModel(LeastSquaresModel):
    moves: tuple[Move, ...]
    options: Options
    repeated: Ints
    """Terms that the full model, if it was the start, had to leave out."""


@dataclass(eq=False, repr=False)
class StepwiseRegression(SteppedEstimator):
    """`starts` says where each group of features begins, and ends with their number; by default each is alone."""

    direction: str = "both"
    criterion: str = "aic"
    start_full: bool = False
    p_enter: float = 0.05
    p_remove: float = 0.1
    starts: Sequence[int] = ()

    def steps(self, examples: Examples) -> Iterator[StepwiseModel]:
        n, n_features = examples.weights.sum(), examples.X.shape[1]
        if examples.origin is not None:  # variants of a row are no new evidence
            n = len(np.unique(examples.origin))
        design = Design.fitted(examples, polynomial_terms(n_features, 1), centres=True, scales=True)
        factor, sizes = (
            design.compress(examples),
            np.diff(self.starts) if len(self.starts) else np.ones(n_features, int),
        )
        owner = np.repeat(np.arange(-1, len(sizes)), [1, *sizes])
        is_full = self.direction == "backward" or (self.direction == "both" and self.start_full)
        repeated = Solution(factor, np.arange(len(owner))).repeated if is_full else np.empty(0, np.intp)
        usable = np.setdiff1d(np.arange(1, len(owner)), repeated)
        groups = np.split(usable, np.searchsorted(owner[usable], np.arange(1, len(sizes))))
        chosen = np.array([is_full and len(group) > 0 for group in groups])
        price, moves, seen = log(n) if self.criterion == "bic" else 2.0, tuple[Move, ...](), set()
        group, test = None, (nan, nan)
        while True:
            checkpoint()
            solution = Solution(factor, np.append(0, usable[chosen[owner[usable]]]))
            rss = max(solution.rss, EXACT * solution.total, 1e-300)
            criterion = n * (log(2 * np.pi * rss / n) + 1) + price * (solution.rank + 1)
            moves += (Move(group, chosen, criterion, 1 - solution.rss / (solution.total or nan), *test),)
            seen.add(chosen.tobytes())
            options = _options(solution, groups, chosen, n, rss, price)
            if (group := self._best(options, chosen)) is not None:
                chosen, test = chosen ^ (np.arange(len(chosen)) == group), (options.f[group], options.p[group])
            is_last = chosen.tobytes() in seen  # F tests can go round in a circle
            progress = 1.0 if is_last else len(moves) / (len(moves) + len(groups) / 2)
            yield StepwiseModel(design, progress, solution, moves, options, repeated)
            if is_last:
                return

    def _best(self, options: Options, chosen: Mask) -> int | None:
        leaving, entering = chosen & (self.direction != "forward"), ~chosen & (self.direction != "backward")
        if self.criterion != "f-test":
            gains = np.where((leaving | entering) & (options.change < -1e-7), options.change, 0)
            return int(gains.argmin()) if gains.any() else None
        if (weak := leaving & (options.p > self.p_remove)).any():
            return int(np.where(weak, options.p, 0).argmax())
        strong = np.flatnonzero(entering & (options.p < self.p_enter))
        # On many rows several p-values underflow to zero, and F decides.
        return int(strong[np.lexsort((-options.f[strong], options.p[strong]))[0]]) if len(strong) else None


def _options(solution: Solution, groups: list[Ints], chosen: Mask, n: float, rss: float, price: float) -> Options:
    """A group's `squares` are the difference in RSS between the model with it and the model without."""
    factor, root, weights = solution.factor, solution.root, solution.weights
    axes = factor[:, :-1] @ root
    left = factor - axes @ (axes.T @ factor)
    lengths = np.linalg.norm(factor, axis=0) + 1e-300
    residual, left = left[:, -1], left[:, :-1] / lengths[:-1]
    room, variances = np.square(left).sum(axis=0), np.square(root).sum(axis=1)
    counts = (variances > 0) | (room > TOLERANCE**2)
    alone = np.where(variances > 0, weights, residual @ left) ** 2 / np.where(variances > 0, variances, room + 1e-300)
    first = [group[0] if len(group) else 0 for group in groups]
    squares, df = alone[first], np.where(first, counts[first], 0).astype(float)
    for index, group in enumerate(groups):
        if len(group) > 1 and chosen[index]:
            terms = group[variances[group] > 0]
            squares[index], df[index] = wald(weights[terms], root[terms]), len(terms)
        elif len(group) > 1:
            directions, sizes, _ = np.linalg.svd(left[:, group], full_matrices=False)
            along = residual @ directions[:, sizes > TOLERANCE]
            squares[index], df[index] = along @ along, len(along)
    df_larger = n - solution.rank - np.where(chosen, 0, df)
    df[(df == 0) | (df_larger < 1)] = nan
    least = max(EXACT * solution.total, 1e-12 * rss, 1e-300)  # so that rounding does not choose between exact fits
    larger = np.where(chosen, rss, np.maximum(rss - squares, least))
    smaller = np.where(chosen, rss + squares, rss)
    f = (smaller - larger) / df / larger * df_larger
    change = np.where(chosen, 1, -1) * (n * np.log(smaller / larger) - price * df)
    return Options(change, f, special.fdtrc(df, df_larger, f))
