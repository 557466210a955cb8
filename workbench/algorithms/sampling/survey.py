"""Finding where a density's mass lies, on a grid that is fine there and coarse elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.algorithms.sampling.peaks import edges_around_peaks
from workbench.algorithms.sampling.program import BadDensity, Program
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property

FARTHEST = 2.0**44
MOST_ROUNDS, MOST_LANDMARKS, MOST_CELLS = 14, 12, 700
FINE_ENOUGH = 0.03
"""The largest share of the mass in any one row or column of cells."""


@dataclass(frozen=True, eq=False)
class Survey:
    """A density of x alone has one row of cells, from y = 0 to 1."""

    program: Program
    edges: Sequence[Floats]
    """Along x, and along y."""

    @cached_property
    def middles(self) -> list[Floats]:
        return [(edges[:-1] + edges[1:]) / 2 for edges in self.edges]

    @cached_property
    def logs(self) -> Floats:
        """(x cells, y cells): the log density in the middle of each."""
        return self.program.checked(self.middles[0][:, None], self.middles[1])

    @cached_property
    def log_areas(self) -> Floats:
        return np.add.outer(*(np.log(np.diff(edges)) for edges in self.edges))

    @cached_property
    def log_tops(self) -> Floats:
        """The highest at each cell's middle and corners."""
        corners = self.program.log_density(self.edges[0][:, None], self.edges[1])
        corners[~(corners < np.inf)] = -np.inf
        sides = np.maximum(corners[:-1], corners[1:])
        return np.maximum(self.logs, np.maximum(sides[:, :-1], sides[:, 1:]))

    @cached_property
    def weighed(self) -> tuple[Floats, float]:
        """Each cell's share of the mass, and the logarithm of the whole."""
        return shares_of(self.logs + self.log_areas)

    @cached_property
    def marginals(self) -> list[Floats]:
        return [self.weighed[0].sum(axis=1 - axis) for axis in (0, 1)]

    @property
    def log_mass(self) -> float:
        return self.weighed[1]

    @cached_property
    def looseness(self) -> float:
        """The mass that the cells would hold at their highest, as a multiple of that found."""
        return float(np.exp(min(shares_of(self.log_tops + self.log_areas)[1] - self.log_mass, 100)))

    @property
    def axes(self) -> range:
        return range(self.program.n_variables)

    def below(self, axis: int, values: Floats) -> Floats:
        """The marginal distribution function."""
        return np.interp(values, self.edges[axis], np.append(0, np.cumsum(self.marginals[axis])))

    def quantiles(self, axis: int, *shares: float) -> Floats:
        return np.interp(shares, self.below(axis, self.edges[axis]), self.edges[axis])

    def moments(self, axis: int) -> tuple[float, float]:
        """Mean and standard deviation, or NaN where the tails are too heavy to have one."""
        at, shares = self.middles[axis], self.marginals[axis]
        mean, is_far = at @ shares, np.abs(at) > FARTHEST / 2**10
        first, second = np.abs(at) * shares, (at - mean) ** 2 * shares
        has_mean, has_sd = (one[is_far].sum() < 1e-3 * one.sum() for one in (first, second))
        return float(mean) if has_mean else np.nan, np.sqrt(second.sum()) if has_sd else np.nan

    @cached_property
    def bulk(self) -> Floats:
        """(2, 2): each variable's middle, and a spread that is near its standard deviation but always exists."""
        low, high = np.transpose([self.quantiles(axis, 0.1, 0.9) for axis in (0, 1)])
        return np.array([(low + high) / 2, (high - low) / 2.56])

    def highest(self, log_of: Callable[[Floats, Floats], Floats]) -> tuple[float, float]:
        """A function's maximum, by closing in on the best cell; and how far above that cell's middle it lies."""
        on_grid = log_of(self.middles[0][:, None], self.middles[1])
        cell = np.unravel_index(np.argmax(on_grid), on_grid.shape)
        at = np.array([middles[i] for middles, i in zip(self.middles, cell, strict=True)])
        reach = np.array([np.diff(edges)[i] for edges, i in zip(self.edges, cell, strict=True)])
        for _ in range(12):
            x, y = at[:, None] + reach[:, None] * np.linspace(-2, 2, 25)
            logs = np.nan_to_num(log_of(x[:, None], y), nan=-np.inf, posinf=np.inf)
            i, j = np.unravel_index(np.argmax(logs), logs.shape)
            at, reach = np.array([x[i], y[j]]), reach / 5
        return float(logs[i, j]), float(logs[i, j] - on_grid[cell])


def shares_of(logs: Floats) -> tuple[Floats, float]:
    top = logs.max()
    if top == -np.inf:
        return np.zeros_like(logs), top
    shares = np.exp(np.maximum(logs - top, -100))  # underflow is slow
    total = shares.sum()
    return shares / total, top + np.log(total)


def survey(program: Program) -> tuple[Survey, bool]:
    """Also whether the mass has settled: the last refinement found about as much as the one before."""
    ladder = _ladder(program.landmarks)
    for edges in ladder, _split(ladder, np.full(len(ladder) - 1, 5)):
        found = _with_peaks(Survey(program, [edges, edges if program.n_variables == 2 else np.array([0.0, 1.0])]))
        if found.log_mass > -np.inf:
            break
    else:
        raise BadDensity("zero")
    _require_tails(found)
    found = _refined(found, found.axes)
    for _ in range(3):
        coarse, found = found, _evened(found, 110 if program.n_variables == 2 else 2000)
    _require_tails(found)
    _require_no_ridge(found, ladder)
    for axis in found.axes:
        cell = np.argmax(found.marginals[axis])
        is_point = np.diff(found.edges[axis])[cell] < 1e-11 * max(abs(found.middles[axis][cell]), 1e-3)
        if is_point and found.marginals[axis][cell] > 0.003:
            raise BadDensity("pole", *(found.middles[one][np.argmax(found.marginals[one])].round(9) for one in (0, 1)))
    return found, abs(found.log_mass - coarse.log_mass) < 0.03


def _ladder(landmarks: Floats) -> Floats:
    """Edges at every scale, and closer ones around each landmark."""
    nearby = 1 + np.array([-0.03, -1e-3, 0, 1e-3, 0.03])
    largest = np.unique(np.abs(landmarks))[-MOST_LANDMARKS:]
    rungs = np.concatenate([2.0 ** np.r_[-30:-6:4, -6:12, 12:45:2], np.outer(largest, nearby).ravel()])
    rungs = rungs[rungs <= FARTHEST]
    return np.unique(np.concatenate([-rungs, [0], rungs]))


def _with_peaks(found: Survey) -> Survey:
    def notable(x: Floats, y: Floats) -> Floats:
        """Well above the middle of its cell, and enough to matter if it filled that."""
        cell = np.searchsorted(found.edges[0][1:-1], x), np.searchsorted(found.edges[1][1:-1], y)
        return np.maximum(found.logs[cell] + 1, found.log_mass - 20 - found.log_areas[cell])

    edges = list(found.edges)
    for axis, more in enumerate(edges_around_peaks(found.program, _ladder(np.empty(0)), notable)):
        edges[axis] = np.union1d(edges[axis], more[np.abs(more) < FARTHEST])
    return Survey(found.program, edges) if sum(map(len, edges)) > sum(map(len, found.edges)) else found


def _split(edges: Floats, pieces: Floats) -> Floats:
    ends = np.append(0, np.cumsum(pieces))
    return np.unique(np.interp(np.arange(ends[-1] + 1), ends, edges))


def _divided(found: Survey, weights: dict[int, Floats], n_more: int) -> Survey:
    """With about this many more cells along each axis that has weights."""
    edges = list(found.edges)
    for axis, weight in weights.items():
        edges[axis] = _split(edges[axis], 1 + np.diff(np.round(n_more * np.cumsum(weight) / weight.sum()), prepend=0))
    return Survey(found.program, edges)


def _evened(found: Survey, n_more: int) -> Survey:
    """Finer where a cell's middle says least about the rest of it."""
    highest, log_most = shares_of(found.log_tops + found.log_areas)
    doubt = np.maximum(highest - 0.99 * found.weighed[0] * np.exp(found.log_mass - log_most), 0)
    return _divided(found, {axis: doubt.sum(axis=1 - axis) ** 0.5 for axis in found.axes}, n_more)


def _refined(found: Survey, axes: Sequence[int]) -> Survey:
    for _ in range(MOST_ROUNDS):
        rough = [one for one in axes if found.marginals[one].max() > FINE_ENOUGH and len(found.edges[one]) < MOST_CELLS]
        if not rough:
            break
        # A peak or an edge may hide in the cell next to the one that shows it.
        found = _divided(found, {one: np.convolve(found.marginals[one], [1, 2, 1], "same") for one in rough}, 50)
    return found


def _require_tails(found: Survey) -> None:
    if any(found.marginals[axis][np.abs(found.middles[axis]) > FARTHEST / 16].sum() > 1e-3 for axis in found.axes):
        raise BadDensity("endless")


def _require_no_ridge(found: Survey, ladder: Floats) -> None:
    """An endless slanting ridge slips between the grid's points, but not past a search along a far line."""
    for axis in found.axes if len(found.axes) == 2 else ():
        far = 1000 * np.abs(found.quantiles(axis, 0.001, 0.999)).max()
        for side in -far, far:
            strip = side + np.array([-far, far]) / 2
            line = _refined(Survey(found.program, [ladder, strip] if axis else [strip, ladder]), [1 - axis])
            if line.log_mass > found.log_mass - 3:
                raise BadDensity("endless")
