"""Links sorted by where they lead, so that each node can gather what flows into it."""

from itertools import pairwise

import numpy as np

from workbench.algorithms.kernels import kernel, plain
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints

LINKS_PER_CALL = 250_000


class Graph:
    """Repeated links stay apart, which comes to the same as adding them up. No `weights` means that all are 1."""

    def __init__(self, n: int, sources: Ints, destinations: Ints, weights: Floats | None = None) -> None:
        sources, destinations = plain(sources, np.int32), plain(destinations, np.int32)
        given, parts = np.empty(0) if weights is None else plain(weights), blocks(len(sources), 1, LINKS_PER_CALL)
        self.n, self.n_in, self.n_out = n, np.zeros(n, np.int64), np.zeros(n, np.int64)
        self.out_weights = np.zeros(n)
        self.starts = np.zeros(n + 1, np.int64)
        """The links into node i are those from `starts[i]` to `starts[i + 1]`."""
        self.sources, self.weights = np.empty_like(sources), np.empty_like(given)

        def tally(side: tuple[Ints, Floats, Ints]) -> None:
            for part in parts:
                _tally(side[0][part], side[1][part], side[2], self.out_weights)

        each(tally, [(sources, given, self.n_out), (destinations, given[:0], self.n_in)])
        if weights is None:
            self.out_weights[:] = self.n_out
        np.cumsum(self.n_in, out=self.starts[1:])
        free = self.starts.copy()
        for part in parts:
            _place(sources[part], destinations[part], given[part], free, self.sources, self.weights)

    def parts(self) -> list[slice]:
        """Of the nodes, each with about as much work."""
        cuts = np.searchsorted(self.starts, np.arange(LINKS_PER_CALL, len(self.sources), LINKS_PER_CALL))
        return [slice(*ends) for ends in pairwise(np.unique([*range(0, self.n, LINKS_PER_CALL), *cuts, self.n]))]

    def shares_among(self, nodes: Ints) -> Floats:
        """(from, to): the share of each of these nodes' outgoing weight that goes to each."""
        place, weights = np.zeros(self.n, np.int32), np.zeros((len(nodes) + 1, len(nodes)))
        place[nodes] = np.arange(1, len(nodes) + 1)
        for to, node in enumerate(nodes):
            links = slice(self.starts[node], self.starts[node + 1])
            own = self.weights[links] if len(self.weights) else None
            weights[:, to] = np.bincount(place[self.sources[links]], own, len(weights))
        return weights[1:] / np.where(self.out_weights[nodes] > 0, self.out_weights[nodes], 1)[:, None]


@kernel
def _tally(nodes: Ints, weights: Floats, counts: Ints, totals: Floats) -> None:
    for link in range(len(nodes)):
        counts[nodes[link]] += 1
    for link in range(len(weights)):
        totals[nodes[link]] += weights[link]


@kernel
def _place(
    sources: Ints, destinations: Ints, weights: Floats, free: Ints, placed: Ints, placed_weights: Floats
) -> None:
    for link in range(len(sources)):
        at = free[destinations[link]]
        free[destinations[link]] = at + 1
        placed[at] = sources[link]
        if len(weights):
            placed_weights[at] = weights[link]
