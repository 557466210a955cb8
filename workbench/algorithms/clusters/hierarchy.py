"""The tree of merges, and its cuts."""

import numpy as np

from workbench.algorithms.kernels import kernel
from workbench.core.arrays import Floats, Ints

MOST_SUGGESTED = 10


class Hierarchy:
    """Nodes 0 to n − 1 are the rows, and node n + i is the i-th merge. Every node covers one stretch of `order`."""

    def __init__(self, pairs: Ints, heights: Floats) -> None:
        """`pairs` names any one row from each side of each merge."""
        self.n = n = len(pairs) + 1
        self.heights = np.append(np.zeros(n), heights)
        self.children = np.empty((n - 1, 2), np.int64)
        """Of each merge, the larger first."""
        self.sizes, self.starts = np.ones(2 * n - 1, np.int64), np.zeros(2 * n - 1, np.int64)
        _arrange(pairs, np.arange(2 * n - 1), self.children, self.sizes, self.starts)
        self.order = np.argsort(self.starts[:n])
        self._opened = np.zeros(n, np.int64)
        """For each place in `order`, the cluster that begins there once there are enough clusters."""
        self._opened[self.starts[self.children[:, 1]]] = np.arange(n - 1, 0, -1)

    def labels(self, n_clusters: int) -> Ints:
        """From 0. With one more cluster, the smaller half of a split takes the new number and no other row changes."""
        starts = np.flatnonzero(self._opened < n_clusters)
        return np.repeat(self._opened[starts], np.diff(starts, append=self.n))[self.starts[: self.n]]

    def roots(self, n_clusters: int) -> Ints:
        """The node of each cluster."""
        below = np.append(self.children[self.n - n_clusters :], 2 * self.n - 2)
        roots = below[below < 2 * self.n - n_clusters]
        return roots[np.argsort(self._opened[self.starts[roots]])]

    @property
    def levels(self) -> Floats:
        """The merges' heights, raised where centroid linkage makes one lower than an earlier one."""
        return np.maximum.accumulate(self.heights[self.n :])

    def count_at(self, height: float) -> int:
        """The clusters left by the merges below this height."""
        return self.n - int(np.searchsorted(self.levels, height))

    def height_for(self, n_clusters: int) -> float:
        """Midway between the last merge that is made and the next."""
        levels = np.concatenate([[0], self.levels, 1.06 * self.levels[-1:]])
        return float(levels[self.n - n_clusters :][:2].mean())

    def suggested_count(self) -> int:
        """Where the next merge is highest relative to the last. Few rows get few clusters."""
        top = self.levels[::-1][: min(MOST_SUGGESTED, max(self.n // 2, 2))]
        if len(top) < 2 or not top[0]:
            return 1
        return 2 + int(np.argmax(-np.diff(top) / np.where(top[:-1], top[:-1], 1)))

    def top_merges(self, node: int, most: int) -> Ints:
        """The last merges within a node, as nodes in the order they were made."""
        places = self.starts[self.n : node + 1] - self.starts[node]
        return self.n + np.flatnonzero((places >= 0) & (places < self.sizes[node]))[-most:]

    def means(self, values: Floats, nodes: Ints) -> Floats:
        """Of a number per row."""
        sums = np.append(0, np.cumsum(values[self.order]))
        return (sums[self.starts[nodes] + self.sizes[nodes]] - sums[self.starts[nodes]]) / self.sizes[nodes]


@kernel
def _arrange(pairs: Ints, above: Ints, children: Ints, sizes: Ints, starts: Ints) -> None:
    n = len(pairs) + 1
    for merge in range(n - 1):
        for side in range(2):
            node = pairs[merge, side]
            while above[node] != node:
                above[node] = above[above[node]]
                node = above[node]
            children[merge, side], above[node] = node, n + merge
        first, second = children[merge, 0], children[merge, 1]
        if sizes[second] > sizes[first]:
            children[merge, 0], children[merge, 1] = second, first
        sizes[n + merge] = sizes[first] + sizes[second]
    for merge in range(n - 2, -1, -1):
        first, second = children[merge, 0], children[merge, 1]
        starts[first], starts[second] = starts[n + merge], starts[n + merge] + sizes[first]
