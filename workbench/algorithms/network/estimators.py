"""Training a multilayer perceptron, an epoch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from workbench.algorithms.dealing import SYNTHETIC, deal
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.network.model import WORK_PER_CALL, Network, Plan, Status
from workbench.algorithms.network.passes import Lesson, Shape, learn
from workbench.algorithms.optimisers import Optimiser, rows_per_update
from workbench.core.arrays import Floats, Ints, Mask

FEWEST_SET_ASIDE, MOST_SET_ASIDE = 10, 20_000
"""Fewer rows say nothing about when to stop, and more say nothing new."""
BLOWN_UP = 1e4
"""A loss this many times the first is divergence."""
PATIENT_UPDATES, MOST_UPDATES = 600, 100_000
_RATES = {"batch": 0.2, "stochastic": 0.01, "mini-batch": 0.1, "momentum": 0.03, "adadelta": 1.0}


@dataclass(eq=False, repr=False)
class Mlp(SteppedEstimator):
    """Whatever is None is chosen to suit the rows and the layers."""

    hidden_layer_sizes: Sequence[int] = (64, 64)
    activation: str = "relu"
    solver: str = "adam"
    learning_rate_init: float | None = None
    alpha: float = 1e-4
    dropout: float = 0.0
    early_stopping: bool = True
    validation_fraction: float = 0.1
    batch_size: int | None = None
    momentum: float = 0.9
    max_iter: int | None = None
    n_iter_no_change: int | None = None
    tol: float = 1e-4
    random_state: int = 0

    def steps(self, examples: Examples) -> Iterator[Network]:
        random = np.random.default_rng(self.random_state)
        is_aside = self._set_aside(examples, random)
        order, plan = np.flatnonzero(~is_aside), self._plan(examples, is_aside)
        lesson, aside = self._lesson(examples, plan, order, random), None
        if plan.n_set_aside:
            aside = plan.sample(*examples.subset(is_aside)[:3])
        optimiser = Optimiser.named(self.solver, rate=plan.rate, momentum=self.momentum)
        state = np.zeros((5, len(lesson.penalties)), np.float32)
        state[0] = self._first_weights(plan.shape, random)
        epochs = _epochs(plan, lesson, optimiser, order, state, random)

        def snapshot(epoch: int, loss: float) -> Network:
            theta = state[0].copy()
            return Network(plan, theta, epoch, loss, aside and plan.loss(theta, aside), epoch)

        some = order[:: ceil(len(order) / 5000)]
        first_loss = plan.loss(state[0], plan.sample(*examples.subset(some)[:3]))
        yield (best := snapshot(0, first_loss))
        improved_at, mark = 0, _watched(best)
        for epoch, loss in enumerate(epochs, 1):
            if not (loss < BLOWN_UP * max(first_loss, 1) and np.isfinite(state[:3]).all()):
                yield best._replace(iterations=epoch, status=Status.DIVERGED)
                return
            now = snapshot(epoch, loss)
            best = min(best, now, key=_watched)
            if _watched(now) < mark - self.tol:
                improved_at, mark = epoch, _watched(now)
            has_settled = epoch - improved_at >= plan.patience
            if has_settled or epoch == plan.max_iter:
                status = Status.SETTLED if has_settled else Status.OUT_OF_EPOCHS
                yield from [now] if aside else []
                yield (best if aside else now)._replace(iterations=epoch, status=status)
                return
            yield now

    def _set_aside(self, examples: Examples, random: np.random.Generator) -> Mask:
        """A fair share of each class. Copies of a row stay together, and synthetic rows train."""
        y, origin = examples.y, examples.origin
        n_real = len(y) if origin is None else int(np.count_nonzero(np.unique(origin) != SYNTHETIC))
        share = min(self.validation_fraction, MOST_SET_ASIDE / n_real)
        if not self.early_stopping or share * n_real < FEWEST_SET_ASIDE:
            return np.zeros(len(y), bool)
        turn = deal(y, n_real + 1, random, origin)  # a hand each, so this is the place in the stack
        is_aside = (turn >= 0) & (np.floor((turn + 1) * share) > np.floor(turn * share))
        if examples.n_classes:
            is_aside &= np.bincount(y[~is_aside], minlength=examples.n_classes)[y] > 0
        return is_aside

    def _plan(self, examples: Examples, is_aside: Mask) -> Plan:
        X, y, weights, n_classes, _ = examples
        n_rows, centre, scale = len(y) - int(is_aside.sum()), 0.0, 1.0
        if not n_classes:
            centre = np.average(y, weights=weights)
            reach = np.abs(y - centre).max()
            scale = reach and reach * np.average(np.square((y - centre) / reach), weights=weights) ** 0.5
        usual = None if self.solver == "mini-batch" else int(np.clip(n_rows // 16, 32, 200))
        size = rows_per_update(self.solver, n_rows, self.batch_size or usual)
        per_epoch = ceil(n_rows / size)
        # An adaptive rule moves every weight about equally far, and a wide layer adds many of those moves up.
        adaptive_rate = round(float(np.clip(0.2 / max(self.hidden_layer_sizes, default=1), 0.001, 0.01)), 3)
        return Plan(
            (X.shape[1], *self.hidden_layer_sizes, n_classes if n_classes > 2 else 1),
            self.activation,
            n_classes,
            float(centre),
            float(scale) or 1.0,
            self.learning_rate_init or _RATES.get(self.solver, adaptive_rate),
            size,
            self.max_iter or int(np.clip(MOST_UPDATES // per_epoch, 20, 1000)),
            self.n_iter_no_change or int(np.clip(PATIENT_UPDATES // per_epoch, 10, 100)),
            int(is_aside.sum()),
        )

    def _lesson(self, examples: Examples, plan: Plan, rows: Ints, random: np.random.Generator) -> Lesson:
        X, y, _ = plan.sample(*examples[:3])
        weights, sizes = examples.weights / examples.weights[rows].mean(), plan.sizes
        penalties = np.concatenate([np.tile([*[self.alpha] * before, 0], units) for before, units in pairwise(sizes)])
        y, weights, penalties = (one.astype(np.float32) for one in (y, weights, penalties))
        seed = int(random.integers(2**40))
        return Lesson(X, y, weights, int(plan.n_classes), int(plan.batch_size), penalties, float(self.dropout), seed)

    def _first_weights(self, shape: Shape, random: np.random.Generator) -> Floats:
        """Glorot and Bengio's (2010)."""
        gain = 4 if self.activation == "logistic" else 1
        reaches = [gain * (6 / (before + units)) ** 0.5 for before, units in pairwise(shape.sizes)]
        reaches[-1] /= gain
        return random.uniform(-1, 1, shape.weights_at[-1]) * np.repeat(reaches, np.diff(shape.weights_at))


def _watched(network: Network) -> float:
    return network.loss if network.stopping_loss is None else network.stopping_loss


def _epochs(
    plan: Plan, lesson: Lesson, optimiser: Optimiser, order: Ints, state: Floats, random: np.random.Generator
) -> Iterator[float]:
    """Change `state` by an epoch at a time, and give each one's mean loss."""
    shape, done = plan.shape, 0
    work = np.empty((3, shape.units_at[-1] * shape.chunk), np.float32)
    rows_per_call = ceil(WORK_PER_CALL / ((state.shape[1] + 2000) * (1 + 50 / plan.batch_size)))
    while True:
        random.shuffle(order)
        place, total = 0, 0.0
        while place < len(order):
            until = min(place + rows_per_call, len(order))
            place, done, loss = learn(shape, lesson, optimiser, order, place, until, done, state, work)
            total += loss
        yield total / len(order)
