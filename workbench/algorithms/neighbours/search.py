"""The fast search: SciPy's kd-tree in few dimensions, and a scan in many."""

from math import inf

import numpy as np
from scipy.spatial import cKDTree

from workbench.algorithms.neighbours.nearest import Nearest, consider
from workbench.algorithms.neighbours.scan import Scan
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint

ROWS_PER_TREE = 200_000
"""Building one cannot be interrupted."""


def suits_a_tree(n_rows: int, width: int, p: float) -> bool:
    """A tree prunes little unless it has many more rows than a cell has corners."""
    return p in (1, 2, inf) and min(n_rows, ROWS_PER_TREE) > 100 * 3 ** min(width, 20)


class Index:
    """Finds the `k` nearest of some points."""

    def __init__(self, points: Floats, p: float, k: int) -> None:
        self.k, self.width, self.has_trees = (
            min(k, len(points)),
            points.shape[1],
            suits_a_tree(len(points), points.shape[1], p),
        )
        rows = np.arange(len(points))
        self.parts: list[Scan] | list[_Tree] = (
            each(lambda some: _Tree(points, some, p, self.k), np.array_split(rows, -(-len(rows) // ROWS_PER_TREE)))
            if self.has_trees
            else [Scan(points, rows, p)]
        )
        self._cost = 2e4 * (self.k + 5) if self.has_trees else min(len(points) * (self.width + 8) + 4e4, 4e6)
        if isinstance(self.parts[0], Scan) and self.parts[0].is_sparse:
            self._cost /= 4  # so that more queries share each pass over the rows

    def nearest(self, queries: Floats) -> Nearest:
        found = Nearest.empty(len(queries), self.k)

        def search(block: slice) -> None:
            for part in self.parts:
                part.search(queries, np.arange(block.start, block.stop), found)

        each(search, blocks(len(queries), self._cost, 2.56e8))
        return found


class _Tree:
    def __init__(self, points: Floats, rows: Ints, p: float, k: int) -> None:
        self.points, self.p, self.k = points, float(p), k
        self.rows = _without_spare_copies(points, rows, k)
        checkpoint()
        self.tree = cKDTree(points[self.rows], balanced_tree=False)

    @cached_property
    def scan(self) -> Scan:
        return Scan(self.points, np.sort(self.rows), self.p)

    def search(self, queries: Floats, which: Ints, found: Nearest) -> None:
        """The tree breaks ties its own way, so it is asked for more until it has given every row that ties."""
        for wanted in self.k + 1, 4 * self.k + 16:
            n, tied = min(wanted, len(self.rows)), []
            for some in blocks(len(which), (n + 8) * 2 ** self.points.shape[1], 250_000):
                reach, places = (answer.reshape(-1, n) for answer in self.tree.query(queries[which[some]], n, p=self.p))
                is_clear = (n < wanted) | (reach[:, -1] > reach[:, min(self.k, n) - 1] * (1 + 1e-9))
                consider(queries, which[some][is_clear], self.points, self.rows[places[is_clear]], self.p, *found)
                tied.append(which[some][~is_clear])
            if not len(which := np.concatenate(tied)):
                return
        self.scan.search(queries, which, found)


def _without_spare_copies(points: Floats, rows: Ints, k: int) -> Ints:
    """Of identical rows only the first k can be anybody's neighbours."""
    keys = (points[rows] * np.sqrt(np.arange(points.shape[1]) + np.pi)).sum(axis=1)
    if np.diff(np.sort(keys)).all():
        return rows
    rows, places = rows[np.argsort(keys, kind="stable")], np.arange(len(rows))
    is_new = np.append(True, np.diff(points[rows], axis=0).any(axis=1))
    return rows[places - np.maximum.accumulate(places * is_new) < k]
