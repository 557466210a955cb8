"""A network at one epoch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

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


@dataclass(frozen=True, eq=False)
class Plan(ABC):
    """What was given or chosen before the first epoch."""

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

    @abstractmethod
    def values(self, theta: Floats, X: Floats) -> Floats:
        """(outputs, rows), from inputs that are `single`."""

    def sample(self, X: Floats, y: Floats | Ints, weights: Floats) -> Sample:
        return Sample(single(X), y if self.n_classes else (y - self.centre) / self.scale, weights / weights.sum())

    def answers(self, outputs: Floats) -> Floats:
        """(rows, classes) of probabilities, or one column of numbers."""
        return (softmax(outputs, self.n_classes)[0] if self.n_classes else outputs * self.scale + self.centre).T

    def loss(self, theta: Floats, sample: Sample) -> float:
        """The mean log loss, or half the mean squared error of the scaled target."""
        outputs = self.values(theta, sample.X)
        if not self.n_classes:
            return float(sample.shares @ np.square(outputs[0] - sample.y)) / 2
        if self.n_classes == 2:
            return float(sample.shares @ np.logaddexp(0, np.where(sample.y, -outputs[0], outputs[0])))
        normaliser = softmax(outputs, self.n_classes)[1]
        return float(sample.shares @ (normaliser - outputs[sample.y, np.arange(len(sample.y))]))


@dataclass(frozen=True, eq=False)
class Layered(Plan):
    """A multilayer perceptron's."""

    sizes: tuple[int, ...]
    activation: str

    @property
    def shape(self) -> Shape:
        return Shape.of(self.sizes, self.activation)

    def values(self, theta: Floats, X: Floats, layer: int = -1) -> Floats:
        """Of any layer's units."""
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
        return finite(found)


class Network(NamedTuple):
    plan: Any
    """A `Plan`. Only one that is `Layered` has `layers` and `units`."""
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
            return plan.answers(plan.values(self.theta, single(X[part])))

        found = filled(outputs, (len(X), max(plan.n_classes, 1)), width=max(X.shape[1], 32))
        return Prediction(found.argmax(axis=1), found) if plan.n_classes else Prediction(found[:, 0])


def single(X: Floats) -> Floats:
    return filled(lambda part: np.clip(X[part], -_LARGEST, _LARGEST), (len(X), X.shape[1]), np.float32)


def finite(values: Floats) -> Floats:
    return values if np.isfinite(values).all() else np.nan_to_num(values, posinf=_LARGEST, neginf=-_LARGEST)


def n_outputs(n_classes: int) -> int:
    """Two classes share one, the log odds of the second."""
    return n_classes if n_classes > 2 else 1
