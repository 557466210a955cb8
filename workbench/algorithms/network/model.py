"""A network at one epoch."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.algorithms.estimator import Prediction
from workbench.algorithms.kernels import plain
from workbench.algorithms.logistic.likelihood import softmax
from workbench.algorithms.network.passes import Shape, respond
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints

WORK_PER_CALL = 2e8
_LARGEST = 1e18


class Status(Enum):
    RUNNING = auto()
    SETTLED = auto()
    OUT_OF_EPOCHS = auto()
    DIVERGED = auto()


class Sample(NamedTuple):
    """Rows to measure the loss on, as the kernels take them."""

    X: Floats
    y: Floats | Ints
    shares: Floats


class Plan(NamedTuple):
    """What was given or chosen before the first epoch."""

    sizes: tuple[int, ...]
    activation: str
    n_classes: int
    centre: float
    scale: float
    """A numeric target is learned as (y - centre) / scale, so that its units do not matter."""
    rate: float
    batch_size: int
    max_iter: int
    patience: int
    n_set_aside: int
    """Training rows that only say when to stop."""

    @property
    def shape(self) -> Shape:
        return Shape.of(self.sizes, self.activation)

    def sample(self, X: Floats, y: Floats | Ints, weights: Floats) -> Sample:
        return Sample(single(X), y if self.n_classes else (y - self.centre) / self.scale, weights / weights.sum())

    def values(self, theta: Floats, X: Floats, layer: int = -1) -> Floats:
        """(units, rows), from inputs that are `single`."""
        shape, theta, layer = self.shape, plain(theta, np.float32), layer % len(self.sizes)

        def some(part: slice) -> Floats:
            rows = np.arange(part.start, part.stop)
            work = np.empty((2, shape.units_at[-1] * shape.chunk), np.float32)
            out = np.empty((shape.sizes[layer], len(rows)))
            respond(shape, theta, X, rows, work, layer, out)
            return out

        chunks = blocks(-(-len(X) // shape.chunk), shape.chunk * (len(theta) + 2000), WORK_PER_CALL / 4)
        parts = [slice(one.start * shape.chunk, min(one.stop * shape.chunk, len(X))) for one in chunks]
        found = np.concatenate(each(some, parts or [slice(0, 0)]), axis=1)
        return found if np.isfinite(found).all() else np.nan_to_num(found, posinf=_LARGEST, neginf=-_LARGEST)

    def loss(self, theta: Floats, sample: Sample) -> float:
        """The mean log loss, or half the mean squared error of the scaled target."""
        outputs = self.values(theta, sample.X)
        if not self.n_classes:
            return float(sample.shares @ np.square(outputs[0] - sample.y)) / 2
        if self.n_classes == 2:
            return float(sample.shares @ np.logaddexp(0, np.where(sample.y, -outputs[0], outputs[0])))
        normaliser = softmax(outputs, self.n_classes)[1]
        return float(sample.shares @ (normaliser - outputs[sample.y, np.arange(len(sample.y))]))


class Network(NamedTuple):
    plan: Plan
    theta: Floats
    epoch: int
    """That of the weights."""
    loss: float
    """On the training rows, averaged as they went by in the epoch."""
    stopping_loss: float | None
    iterations: int
    """The epochs run. It is more than `epoch` once an earlier one has been restored."""
    status: Status = Status.RUNNING

    @property
    def progress(self) -> float:
        return self.iterations / self.plan.max_iter if self.status is Status.RUNNING else 1.0

    @property
    def layers(self) -> list[Floats]:
        """Each is (units, units before + 1), with the bias last."""
        sizes, starts = self.plan.sizes, self.plan.shape.weights_at
        return [one.reshape(size, -1) for one, size in zip(np.split(self.theta, starts[1:-1]), sizes[1:], strict=True)]

    def units(self, X: Floats, layer: int) -> Floats:
        """(units, rows); the first hidden layer is 1."""
        return self.plan.values(self.theta, single(X), layer)

    def predict(self, X: Floats) -> Prediction:
        plan = self.plan

        def outputs(part: slice) -> Floats:
            found = self.units(X[part], -1)
            return (softmax(found, plan.n_classes)[0] if plan.n_classes else found * plan.scale + plan.centre).T

        found = filled(outputs, (len(X), max(plan.n_classes, 1)), width=max(X.shape[1], 32))
        return Prediction(found.argmax(axis=1), found) if plan.n_classes else Prediction(found[:, 0])


def single(X: Floats) -> Floats:
    return filled(lambda part: np.clip(X[part], -_LARGEST, _LARGEST), (len(X), X.shape[1]), np.float32)
