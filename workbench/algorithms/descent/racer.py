"""One optimiser on its way down, and the rate and the limits that suit it."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from workbench.algorithms.descent.bowl import Bowl, Point
from workbench.algorithms.descent.passes import descend
from workbench.algorithms.optimisers import ADADELTA, ADAM, MOMENTUM, NADAM, RMSPROP, Optimiser, update

BLOWN_UP = 1e6
"""A loss this many times the first has diverged."""
LARGEST_LOSS = 1e40
"""Beyond this, scores and pictures could overflow, so the weights before it are kept."""
SEPARATED_LOSS = 0.01
LONG_EPOCH = 20_000
WORK_PER_CALL, WORK_PER_FIT = 1e7, 1e10
"""In multiplications: some ten milliseconds, and the several seconds that set the default `max_iter`."""


class Status(Enum):
    RUNNING = "running"
    CONVERGED = "converged"
    SEPARATED = "separated"
    """Every row is right and the loss is small. It has no minimum to go on to."""
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"


class Standing(NamedTuple):
    point: Point
    status: Status
    epochs: float
    updates: int
    rate: float


class Rules(NamedTuple):
    """What the racers have in common."""

    start: Point
    schedule: str
    tol: float
    max_iter: int | None
    seed: int


def safe_rate(optimiser: Optimiser, bowl: Bowl, size: int) -> float:
    """Smaller batches are noisier, and take smaller steps."""
    share, condition = size / bowl.n_rows, bowl.condition or 100
    if optimiser.rule == ADADELTA:
        return min(1.0, 3 * (bowl.bend / bowl.curvature) ** 0.5)
    if optimiser.is_adaptive:
        return (0.05 if optimiser.rule == RMSPROP else 0.1) * (share / bowl.bend / bowl.curvature) ** 0.5
    if share == 1:  # at the full rate a round bowl is crossed in one step, with nothing to watch
        return min(1, condition / 4) / bowl.curvature
    # Beyond what crosses the valley in one epoch, a higher rate only adds noise.
    enough = 8 * share * condition / bowl.bend
    rate = min(min(1, (share * condition) ** 0.5 / 4, enough) / bowl.curvature, size / bowl.row_curvature / 2)
    return rate * (1 - optimiser.momentum) if optimiser.rule == MOMENTUM else rate


class Racer:
    def __init__(self, name: str, optimiser: Optimiser, size: int, bowl: Bowl, rules: Rules) -> None:
        self.name, self.optimiser, self.size, self.bowl, self.rules = name, optimiser, size, bowl, rules
        start, schedule = rules.start, rules.schedule
        self.is_noisy = size < bowl.n_rows
        self.jitters = self.is_noisy or optimiser.is_adaptive
        """At a constant rate it may circle the minimum for ever."""
        self.slows = self.jitters if schedule == "auto" else schedule == "adaptive"
        self._rows = bowl.rows if self.is_noisy else bowl.exact
        affordable = WORK_PER_FIT / (len(self._rows.y) * bowl.row_cost * (5 if self.is_noisy else 1))
        self.max_iter = rules.max_iter or int(np.clip(affordable, *((30, 1000) if self.is_noisy else (300, 10_000))))
        self.path = [Standing(start, Status.RUNNING, 0, 0, optimiser.rate)]
        """Only ever appended to, so that snapshots can share it."""
        self._per_epoch = -(-bowl.n_rows // size)
        self._order = np.arange(len(self._rows.y) if self.is_noisy or len(bowl.parts) == 1 else 0)
        self._state, self._errors = np.zeros((4, *bowl.shape)), np.empty(bowl.shape[0])
        self._state[0] = start.theta
        self._best, self._stalls = start.loss, 0
        # Momentum overshoots for a while before it gains, and an epoch of few rows says little.
        self._patience = 20 if optimiser.rule in (MOMENTUM, ADAM, NADAM) else 6
        if self.is_noisy:
            self._patience = 1 if bowl.n_rows > LONG_EPOCH else 6

    @property
    def is_running(self) -> bool:
        return self.path[-1].status is Status.RUNNING

    @property
    def stable_rate(self) -> float | None:
        """Exact for squared loss; log loss may stand more. Theory has none for noisy or adaptive steps."""
        return None if self.jitters else self.optimiser.stable_rate(self.bowl.curvature)

    def advance(self, epochs: float) -> None:
        """Make the updates that this many passes over the rows allow."""
        last, epochs = self.path[-1], min(epochs, self.max_iter)
        until = int(epochs * self._per_epoch + 1e-6)
        if until == last.updates:
            self.path.append(last)
            return
        point = self._move(last, until)
        if point.loss < LARGEST_LOSS:
            status = self._judge(point, epochs)
        else:
            point, status = last.point, Status.DIVERGED
        self.path.append(Standing(point, status, until / self._per_epoch, until, self.optimiser.rate))
        if self.slows and epochs >= 1:
            self._slow_down_if_stalled(point.loss)

    def _move(self, last: Standing, until: int) -> Point:
        state, point = self._state, last.point
        if not len(self._order):  # so many rows that each gradient is worth sharing among the cores
            for count in range(last.updates + 1, until + 1):
                theta, state[1:3] = update(self.optimiser, point.theta, point.gradient, (state[1], state[2]), count)
                point = self.bowl.at(theta)
            return point
        size = min(self.size, len(self._order))
        per_call = max(1, int(WORK_PER_CALL / ((size + 4) * self.bowl.row_cost)))
        for done in range(last.updates, until, per_call):
            stop = min(done + per_call, until)
            descend(self._rows, self._order, size, self.rules.seed, self.optimiser, done, stop, state, self._errors)
        return self.bowl.at(state[0].copy())

    def _judge(self, point: Point, epochs: float) -> Status:
        first = max(self.path[0].point.loss, 0.5)
        if point.loss > BLOWN_UP * first:
            return Status.DIVERGED
        if point.separates and point.loss < SEPARATED_LOSS:
            return Status.SEPARATED
        if self.bowl.remaining(point) <= self.rules.tol:
            return Status.CONVERGED
        if epochs < self.max_iter:
            return Status.RUNNING
        return Status.DIVERGED if point.loss > 2 * first else Status.UNFINISHED

    def _slow_down_if_stalled(self, loss: float) -> None:
        self._best, self._stalls = (loss, 0) if loss < self._best else (self._best, self._stalls + 1)
        if self._stalls >= self._patience:
            self.optimiser = self.optimiser._replace(rate=self.optimiser.rate / 2)
            self._best, self._stalls = loss, 0
