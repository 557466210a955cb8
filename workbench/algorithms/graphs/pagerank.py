"""PageRank by the power method."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.algorithms.graphs.graph import Graph
from workbench.algorithms.kernels import kernel
from workbench.algorithms.parallel import each
from workbench.core.arrays import Floats, Ints


class Ranking(NamedTuple):
    ranks: Floats
    iteration: int
    change: float
    """The sum of the sizes of the changes that this iteration made."""


def power_steps(graph: Graph, jumps: Floats, damping: float, tol: float, max_iter: int) -> Iterator[Ranking]:
    """`jumps` says where a jump lands. All of a dead end's rank jumps."""
    parts, is_dead = graph.parts(), graph.out_weights == 0
    divisors = np.where(is_dead, np.inf, graph.out_weights)
    ranks, offered, stranded = jumps, jumps / divisors, float(jumps[is_dead].sum())
    yield Ranking(ranks, 0, np.nan)
    for iteration in range(1, max_iter + 1):
        new, next_offered, jumping = np.empty(graph.n), np.empty(graph.n), 1 - damping + damping * stranded
        arrays = graph.starts, graph.sources, graph.weights, divisors, jumps, ranks, offered, new, next_offered
        work = partial(_flow_into, (*arrays, float(damping), jumping))
        change, stranded = map(float, np.sum(each(work, parts), axis=0))
        ranks, offered = new, next_offered
        yield Ranking(ranks, iteration, change)
        if change <= tol:
            return


def _flow_into(arguments: tuple, nodes: slice) -> tuple[float, float]:
    return _flow(nodes.start, nodes.stop, *arguments)


@kernel
def _flow(
    first: int,
    stop: int,
    starts: Ints,
    sources: Ints,
    weights: Floats,
    divisors: Floats,
    jumps: Floats,
    ranks: Floats,
    offered: Floats,
    new: Floats,
    next_offered: Floats,
    damping: float,
    jumping: float,
) -> tuple[float, float]:
    """A node offers its rank per unit of outgoing weight. Gives the change, and the rank now at dead ends."""
    change = stranded = 0.0
    for node in range(first, stop):
        inflow = 0.0
        for link in range(starts[node], starts[node + 1]):
            inflow += offered[np.uint32(sources[link])] * (weights[link] if len(weights) else 1.0)
        new[node] = rank = damping * inflow + jumping * jumps[node]
        next_offered[node] = rank / divisors[node]
        change += abs(rank - ranks[node])
        stranded += rank if divisors[node] == np.inf else 0.0
    return change, stranded
