"""Many trees, packed so that one call of a kernel adds up their outputs for a block of rows."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels import kernel, plain
from workbench.algorithms.parallel import blocks, each
from workbench.algorithms.tree.links import descend
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats, Ints, joined

MOST_TREES_PER_PACK = 64
MOST_LINKS_PER_PACK = 1 << 20
ROWS_PER_BLOCK = 4096

_descend = descend.compiled


class Pack(NamedTuple):
    """Trees, one after another. A leaf's link holds its row of that tree's outputs."""

    links: np.ndarray
    routes: Ints
    outputs: Floats
    sizes: Ints
    """(trees, 4): how many links, routes and outputs each has, and the first column that it adds to."""

    @classmethod
    def of(cls, tree: Tree, column: int = 0) -> "Pack":
        """A two-way tree, whose output is its number or its class shares."""
        links, routes = tree.linked()
        leaves = np.flatnonzero(links["first_child"] == 0)
        outputs = tree.totals.take(leaves, axis=0) / tree.nodes["weight"][leaves, None] + (tree.offset or 0)
        places = np.arange(len(leaves))
        if tree.offset is None:  # most leaves have one class, and share its row
            mixed, n_classes = np.flatnonzero(tree.nodes["impurity"][leaves]), outputs.shape[1]
            places = (outputs @ np.arange(n_classes)).round()
            places[mixed] = n_classes + np.arange(len(mixed))
            outputs = np.concatenate([np.eye(n_classes), outputs[mixed]])
        links["test"][leaves] = places
        return cls(links, routes, outputs, np.array([[len(links), len(routes), len(outputs), column]]))

    def outputs_for(self, X: Floats, rows: Ints) -> Floats:
        """Of a pack of one tree."""
        totals = np.zeros((len(rows), self.outputs.shape[1]))
        for part in blocks(len(rows), 1, ROWS_PER_BLOCK):
            self.add_to(totals[part], X, rows[part], 0, 1)
        return totals

    def add_to(self, totals: Floats, X: Floats, rows: Ints, first: int, last: int) -> None:
        """Add the outputs of trees `first` to `last` for `X[rows]` to `totals`."""
        _add_outputs(self, first, last, X, rows, *np.empty((2, len(rows)), np.uint32), totals)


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

        each(add, blocks(len(every), 1, ROWS_PER_BLOCK * (4 if last - first < 4 else 1)))
        return totals


@kernel
def _add_outputs(
    pack: Pack, first: int, last: int, X: Floats, rows: Ints, ends: Ints, moving: Ints, totals: Floats
) -> None:
    links, routes, outputs = pack.links, pack.routes, pack.outputs
    for tree in range(min(last, len(pack.sizes))):
        if tree >= first:
            _descend(links, routes, X, rows, ends, moving)
            column = np.uint64(pack.sizes[tree, 3])
            for i in range(len(rows)):
                ends[i] = links[ends[i]].test
            if outputs.shape[1] <= 2:  # too few for a loop along them to pay
                for slot in range(outputs.shape[1]):
                    for i in range(len(rows)):
                        totals[i, column + np.uint64(slot)] += outputs[ends[i], slot]
            else:
                for i in range(len(rows)):
                    for slot in range(outputs.shape[1]):
                        totals[i, slot] += outputs[ends[i], slot]
        sizes = pack.sizes[tree]
        links, routes, outputs = links[sizes[0] :], routes[sizes[1] :], outputs[sizes[2] :]
