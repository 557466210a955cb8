"""Training a multilayer perceptron."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from workbench.algorithms.estimator import Examples
from workbench.algorithms.network.epochs import RATES, EpochEstimator, Epochs, target_units
from workbench.algorithms.network.model import WORK_PER_CALL, Layered, n_outputs
from workbench.algorithms.network.passes import Lesson, Shape, learn
from workbench.algorithms.optimisers import Optimiser, rows_per_update
from workbench.core.arrays import Floats, Ints, Mask

PATIENT_UPDATES, MOST_UPDATES = 600, 100_000


@dataclass(eq=False, repr=False)
class _Layers:
    hidden_layer_sizes: Sequence[int] = (64, 64)
    activation: str = "relu"


@dataclass(eq=False, repr=False)
class Mlp(EpochEstimator, _Layers):
    def _plan(self, examples: Examples, is_aside: Mask) -> Layered:
        n_rows = len(is_aside) - int(is_aside.sum())
        usual = None if self.solver == "mini-batch" else int(np.clip(n_rows // 16, 32, 200))
        size = rows_per_update(self.solver, n_rows, self.batch_size or usual)
        per_epoch = ceil(n_rows / size)
        # An adaptive rule moves every weight about equally far, and a wide layer adds many of those moves up.
        adaptive_rate = round(float(np.clip(0.2 / max(self.hidden_layer_sizes, default=1), 0.001, 0.01)), 3)
        return Layered(
            examples.n_classes,
            *target_units(examples),
            self.learning_rate_init or RATES.get(self.solver, adaptive_rate),
            size,
            self.max_iter or int(np.clip(MOST_UPDATES // per_epoch, 20, 1000)),
            self.n_iter_no_change or int(np.clip(PATIENT_UPDATES // per_epoch, 10, 100)),
            int(is_aside.sum()),
            (examples.X.shape[1], *self.hidden_layer_sizes, n_outputs(examples.n_classes)),
            self.activation,
        )

    def _begin(
        self, examples: Examples, plan: Layered, optimiser: Optimiser, order: Ints, random: np.random.Generator
    ) -> tuple[Floats, Epochs]:
        lesson = self._lesson(examples, plan, order, random)
        state = np.zeros((5, len(lesson.penalties)), np.float32)
        state[0] = self._first_weights(plan.shape, random)
        return state[0].copy(), _epochs(plan, lesson, optimiser, order, state, random)

    def _lesson(self, examples: Examples, plan: Layered, rows: Ints, random: np.random.Generator) -> Lesson:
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


def _epochs(
    plan: Layered, lesson: Lesson, optimiser: Optimiser, order: Ints, state: Floats, random: np.random.Generator
) -> Epochs:
    """Change `state` by an epoch at a time."""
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
        yield state[0].copy(), total / len(order) if np.isfinite(state[1:3]).all() else np.inf
