"""Envelopes for rejection sampling: functions that lie above a density, and are easy to draw from."""

from abc import ABC, abstractmethod
from copy import copy
from typing import Self

import numpy as np

from workbench.algorithms.kernels import kernel
from workbench.algorithms.sampling.survey import Survey, shares_of
from workbench.core.arrays import Floats, Ints

HEADROOM = np.log(1.1)
SPARE = 0.05
"""Of a stepped envelope's mass, spread over all its cells in case one holds more than it showed."""


class Envelope(ABC):
    log_mass: float

    @abstractmethod
    def draw(self, n: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Points as (2, n), and the envelope's log height at each."""

    @abstractmethod
    def log_height(self, x: Floats, y: Floats) -> Floats: ...

    @abstractmethod
    def raised(self, points: Floats, excess: Floats) -> "Envelope":
        """To clear a density whose logarithm is higher by `excess` at these points."""


class Shaped(Envelope):
    """A fixed shape whose peak is at `log_peak`."""

    def __init__(self, origin: Floats, width: Floats, n_variables: int, log_peak: float = 0.0) -> None:
        self.origin, self.width, self.n_variables, self.log_peak = origin, width, n_variables, log_peak
        self.log_mass = log_peak + float(np.log(width[:n_variables]).sum())

    def at_height(self, log_peak: float) -> Self:
        other = copy(self)
        other.log_peak, other.log_mass = log_peak, self.log_mass + log_peak - self.log_peak
        return other

    def raised(self, points: Floats, excess: Floats) -> Self:
        return self.at_height(self.log_peak + excess.max() + HEADROOM)

    def _standardised(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """A y that the density does not use is held at the origin."""
        return (x - self.origin[0]) / self.width[0], (y - self.origin[1]) / self.width[1] * (self.n_variables - 1)


class Box(Shaped):
    def draw(self, n: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        return self.origin[:, None] + self.width[:, None] * random.random((2, n)), np.full(n, self.log_peak)

    def log_height(self, x: Floats, y: Floats) -> Floats:
        u, v = self._standardised(x, y)
        return np.where((u >= 0) & (u <= 1) & (v >= 0) & (v <= 1), self.log_peak, -np.inf)


class Bell(Shaped):
    def __init__(self, centre: Floats, sd: Floats, n_variables: int) -> None:
        super().__init__(centre, sd, n_variables)
        self.log_mass += n_variables * np.log(2 * np.pi) / 2

    def draw(self, n: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        points = self.origin[:, None] + self.width[:, None] * random.standard_normal((2, n))
        return points, self.log_height(*points)

    def log_height(self, x: Floats, y: Floats) -> Floats:
        u, v = self._standardised(x, y)
        return self.log_peak - (u * u + v * v) / 2


class Steps(Envelope):
    """Level over each cell of the survey."""

    def __init__(self, found: Survey, logs: Floats | None = None) -> None:
        if logs is None:
            floor = found.log_mass + np.log(SPARE / found.logs.size) - found.log_areas
            logs = np.maximum(_with_neighbours(found) + HEADROOM / 2, floor)
        self.found, self.logs = found, logs
        shares, self.log_mass = shares_of(logs + found.log_areas)
        self._cumulative = np.cumsum(shares)
        self._cumulative[-1] = np.inf
        self._guide = np.searchsorted(self._cumulative, np.arange(logs.size) / logs.size)

    def draw(self, n: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        drawn = random.random((3, n))
        _place(self._cumulative, self._guide, *self.found.edges, self.logs, drawn)
        return drawn[:2], drawn[2]

    def log_height(self, x: Floats, y: Floats) -> Floats:
        return self.logs[self._cells(x, y)]

    def raised(self, points: Floats, excess: Floats) -> "Steps":
        logs = self.logs + HEADROOM
        for i, j, more in zip(*self._cells(*points), excess, strict=True):
            around = logs[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2]
            np.maximum(around, self.logs[i, j] + more + np.log(2), out=around)
        return Steps(self.found, logs)

    def _cells(self, *points: Floats) -> tuple[Ints, ...]:
        return tuple(
            np.searchsorted(edges[1:-1], at, "right") for edges, at in zip(self.found.edges, points, strict=True)
        )


def _with_neighbours(found: Survey) -> Floats:
    """A cell may rise as high as those around it, though a wide one is given no more mass than they have."""

    def spread(logs: Floats) -> Floats:
        for _ in range(2):
            padded = np.concatenate([logs[:1], logs, logs[-1:]])
            logs = np.maximum(logs, np.maximum(padded[:-2], padded[2:])).T
        return logs

    return np.minimum(spread(found.log_tops), spread(found.log_tops + found.log_areas) - found.log_areas + 1, order="C")


@kernel
def _place(cumulative: Floats, guide: Ints, x_edges: Floats, y_edges: Floats, logs: Floats, drawn: Floats) -> None:
    """Three uniform numbers become a point and its height. `guide` says where each search for a cell may begin."""
    for n in range(drawn.shape[1]):
        cell = guide[int(drawn[2, n] * len(guide))]
        while cumulative[cell] <= drawn[2, n]:
            cell += 1
        i, j = divmod(np.uint32(cell), np.uint32(logs.shape[1]))
        drawn[0, n] = x_edges[i] + drawn[0, n] * (x_edges[i + 1] - x_edges[i])
        drawn[1, n] = y_edges[j] + drawn[1, n] * (y_edges[j + 1] - y_edges[j])
        drawn[2, n] = logs[i, j]
