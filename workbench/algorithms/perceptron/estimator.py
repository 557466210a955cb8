"""Rosenblatt's rule: a mistaken row is added to its own class's weights, and taken from the rival's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.kernels import REORDER, kernel, plain
from workbench.algorithms.perceptron.model import Outcome, PerceptronModel
from workbench.algorithms.perceptron.separability import separability
from workbench.core.arrays import Floats, Ints

LARGEST_GRAM = 2000
"""With more rows than this, the dual form makes the same updates without the Gram matrix."""
FEW_ROWS = 1000
SINGLE_UPDATES = 300
"""With few rows, this many updates get a step each."""
WORK_PER_CALL = 4_000_000


@dataclass(eq=False, repr=False)
class PerceptronClassifier(SteppedEstimator):
    """`max_iter` counts passes. Left out, it suits the size of the data, and inseparable data ends the fit early."""

    form: str = "primal"
    order: str = "shuffled"
    learning_rate: float = 1.0
    average: bool = True
    max_iter: int | None = None
    random_state: int | None = 0

    def steps(self, examples: Examples) -> Iterator[PerceptronModel]:
        n_rows, walk = len(examples.y), _Walk(self, examples)
        patience = self.max_iter or int(np.clip(100_000 // n_rows, 2, 20))
        most = self.max_iter or int(np.clip(2e7 // (n_rows * walk.cost), max(patience, 5), 1000))
        yield walk.snapshot(0)
        yield from walk.steps(patience, (0, 0.5 if most > patience else 1))
        outcome: Outcome = "separated" if walk.is_clean else separability(examples, walk.alphas)
        if outcome in ("separable", "unknown"):
            yield from walk.steps(most, (0.5, 1))
        last = replace(walk.snapshot(1), outcome="separated" if walk.is_clean else outcome)
        if self.average and not walk.is_clean:
            last = replace(last, weights=walk.average(), before=last.weights, is_average=True)
        yield last


class _Walk:
    """A fit in progress. In the dual form the features are the Gram matrix, and an update changes one weight."""

    def __init__(self, settings: PerceptronClassifier, examples: Examples) -> None:
        self.X, self.y, n_rows = plain(examples.X), plain(examples.y, np.int64), len(examples.y)
        self.rates, self.random = (
            settings.learning_rate * examples.weights,
            np.random.default_rng(settings.random_state),
        )
        self.restarts, self.keeps_alphas = settings.order == "first-mistake", settings.form == "dual"
        self.is_dual = self.keeps_alphas and n_rows <= LARGEST_GRAM
        self.features = self.X @ self.X.T if self.is_dual else self.X
        n_free = examples.n_classes if examples.n_classes > 2 else 1
        self.cost = n_free * self.X.shape[1]
        self.weights, self.delayed = np.zeros((2, n_free, 1 + self.features.shape[1]))
        """`delayed` sums each update times the visits before it, which is all that the average needs."""
        self.alphas, self.order = np.zeros(n_rows), np.arange(n_rows)
        self.place, self.visits, self.updates, self.streak, self.mistaken = n_rows, 0, 0, 0, 0
        n_sampled = int(np.clip(400_000 // self.cost, 200, 2000))
        self.sample = examples if n_rows <= n_sampled else examples.subset(self.random.choice(n_rows, n_sampled, False))

    @property
    def is_clean(self) -> bool:
        """Whether the pass that just ended had no mistake."""
        return self.place == len(self.y) <= self.streak

    def steps(self, passes: int, span: tuple[float, float]) -> Iterator[PerceptronModel]:
        n_rows, before = len(self.y), self._primal(self.weights)
        while not self.is_clean and self.visits < passes * n_rows:
            done, is_few = self.updates, n_rows <= FEW_ROWS
            stride = 1 if is_few and done < SINGLE_UPDATES else 1 + done // (10 if is_few else 3)
            self._advance(done + stride, passes * n_rows)
            if self.updates > done:
                progress = span[0] + (span[1] - span[0]) * self.visits / (passes * n_rows)
                yield (model := self.snapshot(progress, before, self.mistaken))
                before = model.weights

    def snapshot(self, progress: float, before: Floats | None = None, mistaken: int | None = None) -> PerceptronModel:
        alphas = self.alphas.copy() if self.is_dual or (self.keeps_alphas and progress == 1) else None
        weights, passes = self._primal(self.weights), self.visits / len(self.y)
        return PerceptronModel(
            weights, self.sample, self.updates, passes, progress, "running", before, mistaken, alphas
        )

    def average(self) -> Floats:
        return self._primal(self.weights - self.delayed / self.visits)

    def _primal(self, weights: Floats) -> Floats:
        return np.column_stack([weights[:, 0], weights[:, 1:] @ self.X]) if self.is_dual else weights.copy()

    def _advance(self, updates: int, visits: int) -> None:
        while self.updates < updates and self.visits < visits and not self.is_clean:
            if self.place == len(self.y):
                self.place = 0
                if not self.restarts:
                    self.random.shuffle(self.order)
            until = min(visits, self.visits + 1 + WORK_PER_CALL // (self.weights.size + 30))
            self.place, self.visits, self.updates, self.streak, self.mistaken = _visit(
                *(self.features, self.y, self.rates, self.order, self.weights, self.delayed, self.alphas),
                *(self.is_dual, self.restarts, until, updates),
                (self.place, self.visits, self.updates, self.streak, self.mistaken),
            )


@kernel(fastmath=REORDER)
def _visit(
    features: Floats,
    y: Ints,
    rates: Floats,
    order: Ints,
    weights: Floats,
    delayed: Floats,
    alphas: Floats,
    is_dual: bool,
    restarts: bool,
    most_visits: int,
    most_updates: int,
    state: tuple[int, int, int, int, int],
) -> tuple[int, int, int, int, int]:
    """Go on to the end of the pass, or to either limit. A tie counts as a mistake."""
    place, visits, updates, streak, mistaken = state
    first = 1 if len(weights) == 1 else 0
    while place < len(order) and visits < most_visits and updates < most_updates:
        row, own, best, rival = order[place], 0.0, -np.inf, 0
        if first and y[row]:
            best = 0.0
        for k in range(len(weights)):
            score = weights[k, 0]
            for j in range(features.shape[1]):
                score += weights[k, j + 1] * features[row, j]
            if k + first == y[row]:
                own = score
            elif score > best:
                best, rival = score, k + first
        place, streak = place + 1, streak + 1
        if own <= best:
            for k, rate in ((y[row] - first, rates[row]), (rival - first, -rates[row])):
                if k < 0:
                    continue
                weights[k, 0] += rate
                delayed[k, 0] += rate * visits
                if is_dual:
                    weights[k, row + 1] += rate
                    delayed[k, row + 1] += rate * visits
                else:
                    for j in range(features.shape[1]):
                        weights[k, j + 1] += rate * features[row, j]
                        delayed[k, j + 1] += rate * visits * features[row, j]
            alphas[row] += rates[row]
            place, updates, streak, mistaken = 0 if restarts else place, updates + 1, 0, row
        visits += 1
    return place, visits, updates, streak, mistaken
