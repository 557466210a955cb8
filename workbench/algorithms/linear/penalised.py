"""Ridge, the lasso and the elastic net, with `alpha` as scikit-learn has it, chosen by cross-validation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.algorithms.basis import polynomial_terms
from workbench.algorithms.compression import compressed
from workbench.algorithms.dealing import deal
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.linear.design import Design, LinearModel
from workbench.algorithms.linear.paths import Squares
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property

N_ALPHAS, N_FOLDS = 100, 5
L1_RATIOS = 0.9, 0.7, 0.5, 0.3, 0.1


class Errors(NamedTuple):
    """The held-out mean squared error at each penalty, over the folds."""

    mean: Floats
    std_error: Floats


class Folds:
    """The training rows dealt into folds, each compressed once for every penalty tried."""

    def __init__(self, design: Design, examples: Examples, seed: int) -> None:
        self.design, self.examples, self.seed = design, examples, seed

    @cached_property
    def held_out(self) -> list[Floats]:
        n = len(self.examples.y)
        hand = deal(np.zeros(n, np.int16), min(N_FOLDS, n), np.random.default_rng(self.seed))
        return [self.design.compress(self.examples, np.flatnonzero(hand == fold)) for fold in range(min(N_FOLDS, n))]

    @cached_property
    def training(self) -> list[Squares]:
        return each(self.without, range(len(self.held_out)))

    def without(self, fold: int | None) -> Squares:
        rows = np.vstack([factor for other, factor in enumerate(self.held_out) if other != fold])
        return Squares(compressed(rows.__getitem__, *rows.shape))


class Path:
    """The models of one `l1_ratio`, which is None for ridge. Each part is worked out when first asked for."""

    def __init__(self, whole: Squares, folds: Folds, l1_ratio: float | None) -> None:
        self.whole, self.folds, self.l1_ratio = whole, folds, l1_ratio

    @cached_property
    def alphas(self) -> Floats:
        """Falling, from where no term counts to where the penalty hardly does."""
        whole, share = self.whole, self.l1_ratio
        squares = whole.squares[whole.squares > 0] if whole.squares.any() else np.ones(1)
        top, bottom = 1e3 * squares.max(), 1e-5 * squares.min()
        if share:
            top = (np.abs(whole.columns @ whole.y).max() or 1) / share * (1 + 1e-12)
            depth = 1e-4 if whole.n > len(squares) else 1e-2
            # The ridge part is not in the target's units, so a large target needs a longer path to be rid of it.
            floor = 10 * depth * squares.min() / (1 - share) if share < 1 else np.inf
            bottom = min(depth * top * np.sqrt(squares.min() / squares.max()), floor)
        return np.geomspace(top, bottom, N_ALPHAS) / (1 if share is None else whole.n)

    @cached_property
    def weights(self) -> Floats:
        return self.whole.path(*self._strengths(self.alphas, self.whole))

    @cached_property
    def errors(self) -> Errors:
        return self.errors_at(self.alphas)

    def errors_at(self, alphas: Floats) -> Errors:
        def score(fold: tuple[Squares, Floats]) -> Floats:
            training, held_out = fold
            misses = training.path(*self._strengths(alphas, training)) @ held_out[:, :-1].T - held_out[:, -1]
            return np.square(misses).sum(axis=1) / np.square(held_out[:, 0]).sum()

        errors = np.array(each(score, list(zip(self.folds.training, self.folds.held_out, strict=True))))
        unit = errors.max() or 1  # the square of a squared error may overflow
        return Errors(errors.mean(axis=0), unit * (errors / unit).std(axis=0, ddof=1) / np.sqrt(len(errors)))

    def down_to(self, alpha: float) -> Floats:
        """A few penalties that lead to this one, each the next one's warm start."""
        return np.append(self.alphas[self.alphas > alpha][::10], alpha)

    def solve(self, alpha: float) -> tuple[Floats, bool]:
        return self.whole.solve(*self._strengths(self.down_to(alpha), self.whole))

    def _strengths(self, alphas: Floats, problem: Squares) -> tuple[Floats, Floats]:
        if self.l1_ratio is None:
            return 0 * alphas, alphas
        return problem.n * alphas * self.l1_ratio, problem.n * alphas * (1 - self.l1_ratio)


@dataclass(frozen=True, eq=False)
class PenalisedModel(LinearModel):
    path: Path
    place: int
    """How many of the path's penalties are larger."""
    alpha: float
    solved: Floats | None = None
    """The last step's weights. The others' are read from the path, if they are ever looked at."""
    converged: bool = True

    @property
    def weights(self) -> Floats:
        return self.path.weights[self.place] if self.solved is None else self.solved


@dataclass(eq=False, repr=False)
class PenalisedRegression(SteppedEstimator):
    """Steps down the path of penalties. `rule` is `min`, or `one-se` for the largest that is nearly as good."""

    penalty: str = "lasso"
    alpha: float | None = None
    l1_ratio: float | None = None
    rule: str = "min"
    degree: int = 1
    indicator_features: Sequence[int] = ()
    random_state: int = 0

    def steps(self, examples: Examples) -> Iterator[PenalisedModel]:
        terms = polynomial_terms(examples.X.shape[1], self.degree, self.indicator_features)
        # The penalty acts on the terms as given, and a shift would change a product.
        design = Design.fitted(examples, terms, centres=self.degree == 1, scales=False)
        path, alpha = self._choose(Folds(design, examples, self.random_state))
        larger = path.alphas[path.alphas > alpha].tolist()
        for place, passed in enumerate(larger):
            yield PenalisedModel(design, place / len(larger), path, place, passed)
        yield PenalisedModel(design, 1.0, path, len(larger), alpha, *path.solve(alpha))

    def _choose(self, folds: Folds) -> tuple[Path, float]:
        own = L1_RATIOS if self.l1_ratio is None else [self.l1_ratio]
        shares: Sequence[float | None] = (
            [None] if self.penalty == "ridge" else [1.0] if self.penalty == "lasso" else own
        )
        if (self.alpha is not None and len(shares) == 1) or len(folds.examples.y) < 2:
            whole = Squares(folds.design.compress(folds.examples))
            return Path(whole, folds, shares[0]), 1.0 if self.alpha is None else self.alpha
        whole = folds.without(None)
        paths = [Path(whole, folds, share) for share in shares]
        if (alpha := self.alpha) is not None:
            return min(paths, key=lambda path: path.errors_at(path.down_to(alpha)).mean[-1]), alpha
        path = min(paths, key=lambda path: path.errors.mean.min())
        mean, std_error = path.errors
        good_enough = mean.min() + (std_error[mean.argmin()] if self.rule == "one-se" else 0)
        return path, float(path.alphas[np.argmax(mean <= good_enough)])
