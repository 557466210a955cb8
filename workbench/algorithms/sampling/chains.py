"""Markov chains. Each move is proposed, and then accepted by the rule of Metropolis and Hastings."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import inner, kernel, plain
from workbench.algorithms.parallel import each
from workbench.algorithms.sampling.program import BadDensity, run
from workbench.algorithms.sampling.survey import Survey, shares_of
from workbench.core.arrays import Floats, Ints

WALK, INDEPENDENT, GIBBS = range(3)
FREEDOM = 3
"""Of the independent proposal's t distribution, whose tails are heavier than most targets'."""
SPARE = 0.002
"""The share of Gibbs proposals that is spread over all cells, so that nowhere is out of reach."""


class Conditionals(NamedTuple):
    """Each variable's distribution over its cells, given the other's cell. Padded to one size."""

    edges: Floats
    """(2, cells + 1)"""
    cumulative: Floats
    """(2, the other's cells, cells + 1)"""

    @classmethod
    def of(cls, found: Survey) -> "Conditionals":
        sizes = [len(edges) for edges in found.edges]
        made = cls(np.full((2, max(sizes)), np.inf), np.ones((2, max(sizes[: -len(found.axes) - 1 : -1]), max(sizes))))
        for axis in found.axes:
            logs = (found.log_tops if axis else found.log_tops.T) + np.log(np.diff(found.edges[axis]))
            logs = np.maximum(logs, -1e300)
            shares = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -100))
            sums = np.cumsum(shares / shares.sum(axis=1, keepdims=True) + SPARE / shares.shape[1], axis=1)
            made.edges[axis, : sizes[axis]], made.cumulative[axis, :, 0] = found.edges[axis], 0
            made.cumulative[axis, : len(sums), 1 : sizes[axis]] = sums / sums[:, -1:]
        return made


def scattered_starts(found: Survey, n: int, random: np.random.Generator) -> Floats:
    """(2, n), from a flattened density: R-hat relies on chains that begin far apart."""
    shares, _ = shares_of(np.where(found.weighed[0] > 1e-9, found.logs / 3 + found.log_areas, -np.inf))
    for axis in found.axes:
        is_central = np.abs(found.middles[axis] - found.bulk[0, axis]) < 8 * found.bulk[1, axis]
        shares = shares * np.expand_dims(is_central, 1 - axis)
    cells = np.unravel_index(random.choice(shares.size, n, p=shares.ravel() / shares.sum()), shares.shape)
    return np.array([middles[cell] for middles, cell in zip(found.middles, cells, strict=True)])


class Chains:
    """`points` is (variables, chains, iterations + 1), from the starts on. What has been written never changes."""

    def __init__(
        self, found: Survey, kind: int, starts: Floats, n_iterations: int, scales: Floats, n_tuned: int, seed: int
    ) -> None:
        """For the first `n_tuned` iterations, each chain scales its steps towards the best acceptance."""
        self.program, self.kind, self.n_tuned = found.program, kind, n_tuned
        self.shape, n_chains = np.array([found.bulk[0], scales]), starts.shape[1]
        self.points = np.empty((len(found.axes), n_chains, n_iterations + 1))
        self.points[:, :, 0] = starts[: len(found.axes)]
        self.tables = Conditionals.of(found) if kind == GIBBS else Conditionals(np.zeros((2, 1)), np.zeros((2, 1, 1)))
        self.n_done = 0
        logs = self.program.checked(*starts)
        cells = [np.searchsorted(edges[1:-1], at, "right") for edges, at in zip(found.edges, starts, strict=True)]
        groups = np.array_split(np.arange(n_chains), min(-(-n_chains // 2), 4))
        self._teams = [
            _Team(
                int(group[0]),
                plain(np.vstack([starts, logs, np.ones(n_chains)])[:, group]),
                plain(np.array(cells)[:, group], np.int64),
                self.program.registers(len(group)),
                random,
            )
            for group, random in zip(groups, np.random.default_rng(seed).spawn(len(groups)), strict=True)
        ]

    @property
    def step_size(self) -> float:
        """Along x, averaged over the chains."""
        return float(self.shape[1, 0] * np.concatenate([team.state[3] for team in self._teams]).mean())

    def advance(self, n: int) -> tuple[float, Floats]:
        """The share of moves accepted, and the first chain's proposals as (n, 3): x, y and the log of their ratio."""

        def work(team: _Team) -> tuple[int, Floats]:
            size, random, tried = (n, len(self.points), team.state.shape[1]), team.random, np.empty((n, 3))
            if self.kind == INDEPENDENT:
                noise = random.standard_t(FREEDOM, size)
            else:
                noise = random.random(size) if self.kind == GIBBS else random.standard_normal(size)
            slack = random.standard_exponential((n, size[1] if self.kind == GIBBS else 1, size[2]))
            n_accepted = _advance(
                *(self.program.code, self.program.outline, team.registers, self.kind, self.shape, *self.tables),
                *(noise, slack, self.n_done, self.n_tuned, team.state, team.cells, team.first, self.points, tried),
            )
            if n_accepted < 0:
                raise BadDensity("undefined", *team.registers[:2, -1 - n_accepted])
            return n_accepted / slack.shape[1], tried

        parts = each(work, self._teams) if n > 500 else list(map(work, self._teams))
        self.n_done += n
        return sum(part[0] for part in parts) / (n * self.points.shape[1]), parts[0][1]


class _Team(NamedTuple):
    """Chains that share one pass through the program."""

    first: int
    state: Floats
    """(4, chains): x, y, the log density there, and the factor on the step size."""
    cells: Ints
    registers: Floats
    random: np.random.Generator


@inner
def _conditional_draw(
    edges: Floats, cumulative: Floats, axis: int, given: int, old: int, chance: float
) -> tuple[float, int, float]:
    """By inverting the distribution function: the value, its cell, and log q(old) / q(new)."""
    cell, span = 0, cumulative.shape[2] - 1
    while span > 1:
        half = span // 2
        cell += half * (cumulative[axis, given, cell + half] <= chance)
        span -= half
    share, width = (
        cumulative[axis, given, cell + 1] - cumulative[axis, given, cell],
        edges[axis, cell + 1] - edges[axis, cell],
    )
    old_height = (cumulative[axis, given, old + 1] - cumulative[axis, given, old]) / (
        edges[axis, old + 1] - edges[axis, old]
    )
    value = edges[axis, cell] + width * (chance - cumulative[axis, given, cell]) / share
    return value, cell, np.log(old_height * width / share)


@kernel
def _advance(
    code: Ints,
    outline: tuple[int, int, int],
    registers: Floats,
    kind: int,
    shape: Floats,
    edges: Floats,
    cumulative: Floats,
    noise: Floats,
    slack: Floats,
    n_done: int,
    n_tuned: int,
    state: Floats,
    cells: Ints,
    first: int,
    points: Floats,
    tried: Floats,
) -> int:
    """The number of moves accepted, or -1 - the chain whose proposal has no density. `slack` is -log of a uniform."""
    n_iterations, n_variables, n_chains = noise.shape
    best_acceptance, n_accepted = 0.44 if n_variables == 1 else 0.3, 0
    for t in range(n_iterations):
        for move in range(slack.shape[1]):
            for c in range(n_chains):
                registers[0, c], registers[1, c], correction = state[0, c], state[1, c], 0.0
                if kind == GIBBS:  # the spent noise makes room for the cell
                    registers[move, c], noise[t, move, c], correction = _conditional_draw(
                        edges, cumulative, move, cells[1 - move, c], cells[move, c], noise[t, move, c]
                    )
                for axis in range(0 if kind == GIBBS else n_variables):
                    z = noise[t, axis, c]
                    if kind == WALK:
                        registers[axis, c] += z * shape[1, axis] * state[3, c]
                    else:
                        registers[axis, c] = shape[0, axis] + z * shape[1, axis]
                        back = (state[axis, c] - shape[0, axis]) / shape[1, axis]
                        correction += (FREEDOM + 1) / 2 * np.log((FREEDOM + z * z) / (FREEDOM + back * back))
                registers[2, c] = correction
            answer = run(code, outline, registers)
            for c in range(n_chains):
                if not registers[answer, c] < np.inf:
                    return -1 - c
                log_ratio = registers[answer, c] - state[2, c] + registers[2, c]
                if c == 0:
                    tried[t, 0], tried[t, 1], tried[t, 2] = registers[0, 0], registers[1, 0], log_ratio
                if log_ratio > -slack[t, move, c]:
                    state[0, c], state[1, c], state[2, c] = registers[0, c], registers[1, c], registers[answer, c]
                    n_accepted += 1
                    if kind == GIBBS:
                        cells[move, c] = int(noise[t, move, c])
                if n_done + t < n_tuned:
                    state[3, c] *= np.exp((np.exp(min(log_ratio, 0.0)) - best_acceptance) / (n_done + t + 1) ** 0.6)
        for axis in range(n_variables):
            for c in range(n_chains):
                points[axis, first + c, n_done + t + 1] = state[axis, c]
    return n_accepted
