"""Least squares and logistic regression by gradient descent, with one optimiser or a race of several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.algorithms.descent.bowl import Bowl, Point
from workbench.algorithms.descent.racer import Racer, Rules, Standing, Status, safe_rate
from workbench.algorithms.estimator import (
    Examples,
    Prediction,
    SteppedEstimator,
)
from workbench.algorithms.logistic.likelihood import softmax
from workbench.algorithms.optimisers import Optimiser, rows_per_update
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property

MOST_ROWS_AT_ONCE, LARGE_BATCH = 20_000, 256
"""Where a gradient needs more rows than this, the optimisers that are free to choose take batches."""
TOL, NOISY_TOL = 2e-5, 1e-2
"""Small batches never settle exactly. If one is in the race, all get its tolerance, so that the finish is the same."""
_ARRIVED = Status.CONVERGED, Status.SEPARATED


@dataclass(frozen=True, eq=False)
class Race:
    """The race at one step. As a model, it is its leader."""

    bowl: Bowl
    racers: Sequence[Racer]
    clock: Sequence[float]
    """The epochs at each step. Like the racers' paths it is shared, and holds later steps too."""
    step: int
    progress: float

    def standing(self, racer: Racer) -> Standing:
        return racer.path[min(self.step, len(racer.path) - 1)]

    @cached_property
    def ranking(self) -> list[Racer]:
        """Those that have arrived, the earliest first; then by loss; those that diverged last."""

        def place(racer: Racer) -> tuple[bool, float, float]:
            point, status, epochs, *_ = self.standing(racer)
            return status is Status.DIVERGED, epochs if status in _ARRIVED else np.inf, point.loss

        return sorted(self.racers, key=place)

    @property
    def start(self) -> Point:
        return self.racers[0].rules.start

    @property
    def leader(self) -> Standing:
        return self.standing(self.ranking[0])

    @property
    def iterations(self) -> int:
        return int(self.leader.epochs)

    def weights(self, theta: Floats) -> Floats:
        """The solver's weights in the target's units."""
        weights = theta * self.bowl.scale
        weights[:, 0] += self.bowl.centre
        return weights

    def of(self, racer: Racer) -> "Race":
        """The race as if only this one had run."""
        return replace(self, racers=[racer])

    def predict(self, X: Floats) -> Prediction:
        weights, n_classes = self.weights(self.leader.point.theta), self.bowl.n_classes

        def outputs(part: slice) -> Floats:
            scores = weights[:, 1:] @ X[part].T + weights[:, :1]
            return (softmax(scores, n_classes)[0] if n_classes else scores).T

        found = filled(outputs, (len(X), max(n_classes, 1)), width=X.shape[1])
        return Prediction(found.argmax(axis=1), found) if n_classes else Prediction(found[:, 0])


@dataclass(eq=False, repr=False)
class Descent(SteppedEstimator):
    """`start` is (outputs, 1 + features), in the target's units. Whatever is None is chosen to suit the data."""

    optimiser: str | Sequence[str] = "momentum"
    learning_rate: float | None = None
    schedule: str = "auto"
    batch_size: int | None = None
    momentum: float = 0.9
    decay: float | None = None
    start: Floats | None = None
    tol: float | None = None
    max_iter: int | None = None
    random_state: int = 0

    def steps(self, examples: Examples) -> Iterator[Race]:
        bowl = Bowl(examples)
        theta = np.zeros(bowl.shape)
        if self.start is not None:
            theta[:] = self.start
            theta[:, 0] -= bowl.centre
        start = bowl.at(theta / bowl.scale)
        names = [self.optimiser] if isinstance(self.optimiser, str) else self.optimiser
        sizes = {name: self._batch_size(name, bowl) for name in names}
        smallest = min(sizes.values())
        tol = (NOISY_TOL if smallest < bowl.n_rows else TOL) if self.tol is None else self.tol
        rules = Rules(start, self.schedule, tol, self.max_iter, self.random_state)
        running = racers = [
            Racer(name, self._optimiser(name, bowl, size), size, bowl, rules) for name, size in sizes.items()
        ]
        clock = [0.0]
        yield Race(bowl, racers, clock, 0, 0.0)
        for step, epochs in enumerate(_clock(bowl, smallest), 1):
            last = max(racer.max_iter for racer in running)
            clock.append(min(epochs, last))
            with np.errstate(over="ignore", invalid="ignore"):  # a racer notices its own divergence
                for racer in running:
                    racer.advance(epochs)
            running = [racer for racer in running if racer.is_running]
            yield Race(bowl, racers, clock, step, float(np.log1p(epochs) / np.log1p(last)) if running else 1.0)
            if not running:
                return

    def _batch_size(self, name: str, bowl: Bowl) -> int:
        is_large = len(bowl.exact.y) > MOST_ROWS_AT_ONCE and name != "mini-batch"
        return rows_per_update(name, bowl.n_rows, self.batch_size or (LARGE_BATCH if is_large else None))

    def _optimiser(self, name: str, bowl: Bowl, size: int) -> Optimiser:
        optimiser = Optimiser.named(name, momentum=self.momentum, decay=self.decay)
        return optimiser._replace(rate=float(self.learning_rate or safe_rate(optimiser, bowl, size)))


def _clock(bowl: Bowl, smallest_batch: int) -> Iterator[float]:
    """The epochs at which steps end. Small batches do most of their work in the first, so that is shown in parts."""
    per_epoch = -(-bowl.n_rows // smallest_batch)
    updates = np.unique(np.geomspace(1, per_epoch, 40 if len(bowl.parts) == 1 else 3).round())
    yield from (updates[:-1] / per_epoch).tolist()
    epochs = 1
    while True:
        yield epochs
        epochs += epochs // 25 | 1  # an odd stride, or a zigzag would look straight
