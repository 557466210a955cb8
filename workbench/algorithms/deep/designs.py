"""The shapes of a network. A design settles the shape of every array, so it is compiled once whatever the data."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import prod
from typing import Any, ClassVar

import numpy as np

from workbench.algorithms.network.model import n_outputs
from workbench.core.arrays import Floats

PADDING, UNKNOWN, FIRST_TOKEN = range(3)
"""The codes in a row of tokens."""
GATES = {"gru": 3, "lstm": 4, "plain": 1}
SMALLEST_MAP = 4
WORK_PER_CALL = 1e8
"""Multiplications in the forward pass, which with the backward one take some 30 ms."""

Shapes = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Design(ABC):
    n_classes: int
    shape: tuple[int, ...]
    """Of one example."""

    adaptive_rate: ClassVar[float]
    patient_updates: ClassVar[int]
    """How long to wait for progress."""

    @property
    @abstractmethod
    def body(self) -> Shapes:
        """The weights before the output layer."""

    @property
    @abstractmethod
    def width(self) -> int:
        """How many values the output layer reads."""

    @property
    @abstractmethod
    def work(self) -> int:
        """Multiplications for one example."""

    @property
    def takes_tokens(self) -> bool:
        return False

    @property
    def shapes(self) -> Shapes:
        outputs = n_outputs(self.n_classes)
        return {"output": (self.width, outputs), "output bias": (outputs,)} | self.body

    @property
    def n_weights(self) -> int:
        return sum(map(prod, self.shapes.values()))

    @property
    def chunk(self) -> int:
        """Examples go through this many at a time, with padding if there are fewer."""
        return next((size for size in (32, 16, 8, 4, 2) if size * self.work <= WORK_PER_CALL), 1)

    def named(self, theta: Any) -> dict[str, Any]:
        """The parts of a NumPy or JAX vector of all the weights."""
        parts, start = {}, 0
        for name, shape in self.shapes.items():
            parts[name] = theta[start : (start := start + prod(shape))].reshape(shape)
        return parts

    def first_weights(self, random: np.random.Generator) -> Floats:
        """Each unit's sum starts with about the variance of one input."""
        theta = np.zeros(self.n_weights, np.float32)
        for name, part in self.named(theta).items():
            if part.ndim > 1:
                part[:] = random.normal(0, 0.1 if name == "embedding" else prod(part.shape[:-1]) ** -0.5, part.shape)
        return theta


@dataclass(frozen=True)
class Convolutional(Design):
    """An example is (height, width, channels). Each layer is a convolution, a ReLU and max pooling."""

    filters: tuple[int, ...]
    kernel: int

    adaptive_rate, patient_updates = 0.003, 600

    @property
    def maps(self) -> list[tuple[int, ...]]:
        """The shape of the input, and of what each layer hands on."""
        maps = [self.shape]
        for filters in self.filters:
            maps.append((*(-(-side // pooling(side)) for side in maps[-1][:2]), filters))
        return maps

    @property
    def body(self) -> Shapes:
        shapes: Shapes = {}
        for layer, (before, filters) in enumerate(zip(self.maps, self.filters, strict=False), 1):
            shapes |= {f"filters {layer}": (self.kernel, self.kernel, before[2], filters), f"bias {layer}": (filters,)}
        return shapes

    @property
    def width(self) -> int:
        return prod(self.maps[-1])

    @property
    def work(self) -> int:
        """A filter's output costs about 100 more, in passes over memory."""
        layers = zip(self.maps, self.filters, strict=False)
        return sum(height * width * (depth * self.kernel**2 + 100) * n for (height, width, depth), n in layers)


@dataclass(frozen=True)
class Recurrent(Design):
    """An example is (steps, channels) of numbers, or (steps,) of tokens."""

    cell: str
    units: int
    n_tokens: int = 0
    embedding: int = 0

    adaptive_rate, patient_updates = 0.005, 300

    @property
    def takes_tokens(self) -> bool:
        return self.n_tokens > 0

    @property
    def body(self) -> Shapes:
        sums, inputs = GATES[self.cell] * self.units, self.embedding if self.takes_tokens else self.shape[1]
        shapes: Shapes = {"input": (inputs, sums), "recurrent": (self.units, sums), "bias": (sums,)}
        return shapes | ({"embedding": (self.n_tokens, inputs)} if self.takes_tokens else {})

    @property
    def width(self) -> int:
        return self.units

    @property
    def work(self) -> int:
        return self.shape[0] * (prod(self.body["input"]) + prod(self.body["recurrent"]))

    def first_weights(self, random: np.random.Generator) -> Floats:
        """The first gate keeps the state. Its biases give memories of all lengths (Tallec and Ollivier, 2018)."""
        theta = super().first_weights(random)
        if self.cell != "plain":
            bias = self.named(theta)["bias"].reshape(-1, self.units)
            bias[0] = np.log(random.uniform(1, max(self.shape[0] - 1, 1), self.units))
            if self.cell == "lstm":
                bias[1] = -bias[0]
        return theta


def pooling(side: int) -> int:
    """By how much a layer shrinks this side of a picture."""
    return 2 if side > SMALLEST_MAP else 1
