"""Many trees, packed so that one call of a kernel adds up their outputs for a block of rows."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import kernel, plain
from workbench.algorithms.parallel import blocks, each
from workbench.algorithms.tree.links import descend
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats, Ints, joined

MOST_TREES_PER_PACK = 64
MOST_LINKS_PER_PACK = 1 << 16
ROWS_PER_BLOCK = 2048
CELLS_IN_CACHE = 65_536


class Pack(NamedTuple):
    """Trees, one after another."""

    links: np.ndarray
    places: Ints
    """For each leaf, its row of that tree's outputs."""
    routes: Ints
    outputs: Floats
    sizes: Ints
    """(trees, 4): how many links, routes and outputs each has, and the first column that it adds to."""

    @classmethod
    def of(cls, tree: Tree, column: int = 0) -> "Pack":
        """A two-way tree, whose output is its number or its class shares."""
        links, routes = tree.linked()
        places, n_classes = np.empty(len(links), np.uint32), tree.totals.shape[1] * (tree.offset is None)
        outputs = np.empty((n_classes + (len(links) + 1) // 2, tree.totals.shape[1]))
        outputs[:n_classes] = np.eye(n_classes, outputs.shape[1])
        n_outputs = _list_outputs(tree.nodes[: len(links)], tree.totals, tree.offset or 0.0, n_classes, places, outputs)
        sizes = np.array([[len(links), len(routes), n_outputs, column]])
        return cls(links, places, routes, outputs[:n_outputs].copy(), sizes)

    def ends_for(self, X: Floats, rows: Ints) -> Ints:
        """The leaf that each of these rows reaches. This and the next two are for a pack of one tree."""
        rows, ends = rows.astype(np.uint32), np.empty(len(rows), np.intp)
        for part in blocks(len(rows), 1, 16 * ROWS_PER_BLOCK):
            descend(self.links, self.routes, X, rows[part], ends[part])
        return ends

    def outputs_at(self, ends: Ints) -> Floats:
        return self.outputs.take(self.places.take(ends), axis=0)

    def add_at(self, totals: Floats, ends: Ints) -> None:
        _add_leaves(self.places, self.outputs, 0, ends, totals)

    def add_to(self, totals: Floats, X: Floats, rows: Ints, first: int, last: int) -> None:
        """Add the outputs of trees `first` to `last` for `X[rows]` to `totals`."""
        _add_outputs(self, first, last, X, rows, np.empty(len(rows), np.intp), totals)


class Grove:
    """It only grows, so snapshots can share it."""

    def __init__(self) -> None:
        self.packs: list[Pack] = []

    def append(self, pack: Pack) -> None:
        """Packs of equally many trees merge, so that they stay few and no tree is copied often."""
        packs = self.packs.copy()
        while (
            packs
            and len(packs[-1].sizes) == len(pack.sizes) < MOST_TREES_PER_PACK
            and len(packs[-1].links) + len(pack.links) <= MOST_LINKS_PER_PACK
        ):
            pack = joined([packs.pop(), pack])
        self.packs = [*packs, pack]

    def add_to(self, totals: Floats, X: Floats, first: int, last: int) -> Floats:
        """Add the outputs of trees `first` to `last` to `totals`."""
        X, packs = plain(X), self.packs
        every = np.arange(len(X), dtype=np.uint32)

        def add(part: slice) -> None:
            before = 0
            for pack in packs:
                if before < last and first < before + len(pack.sizes):
                    pack.add_to(totals[part], X, every[part], first - before, last - before)
                before += len(pack.sizes)

        in_cache = max(CELLS_IN_CACHE // X.shape[1], 64)  # the rows are read again for every tree
        each(add, blocks(len(every), 1, 4 * ROWS_PER_BLOCK if last - first < 4 else min(ROWS_PER_BLOCK, in_cache)))
        return totals


@kernel
def _list_outputs(
    nodes: np.ndarray, totals: Floats, offset: float, n_classes: int, places: Ints, outputs: Floats
) -> int:
    """The first rows of `outputs` are for leaves of one class, as most are. Returns how many rows are in use."""
    n_outputs = n_classes
    for at in range(len(nodes)):
        places[at] = 0
        if n_classes and nodes[at].impurity == 0:
            for slot in range(n_classes):
                places[at] += slot * (totals[at, slot] > 0)
        elif nodes[at].first_child >= len(nodes):
            for slot in range(totals.shape[1]):
                outputs[n_outputs, slot] = totals[at, slot] / nodes[at].weight + offset
            places[at] = n_outputs
            n_outputs += 1
    return n_outputs


@kernel
def _add_leaves(places: Ints, outputs: Floats, column: int, ends: Ints, totals: Floats) -> None:
    width = outputs.shape[1]
    for i in range(len(ends)):
        place = places[np.uint64(ends[i])]
        if width == 1:  # one or two are too few for a loop along them to pay
            totals[i, np.uint64(column)] += outputs[place, 0]
        elif width == 2:
            totals[i, 0], totals[i, 1] = totals[i, 0] + outputs[place, 0], totals[i, 1] + outputs[place, 1]
        else:
            for slot in range(width):
                totals[i, slot] += outputs[place, slot]


_descend, _add_leaves_compiled = descend.compiled, _add_leaves.compiled


@kernel
def _add_outputs(pack: Pack, first: int, last: int, X: Floats, rows: Ints, ends: Ints, totals: Floats) -> None:
    links, places, routes, outputs = pack.links, pack.places, pack.routes, pack.outputs
    for tree in range(min(last, len(pack.sizes))):
        sizes = pack.sizes[tree]
        if tree >= first:
            _descend(links, routes, X, rows, ends)
            _add_leaves_compiled(places, outputs, sizes[3], ends, totals)
        links, places, routes, outputs = links[sizes[0] :], places[sizes[0] :], routes[sizes[1] :], outputs[sizes[2] :]
