"""A tree as flat arrays. Nodes are only ever appended, so the first n of them are the tree at an earlier step."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.estimator import Prediction
from workbench.algorithms.kernels import plain
from workbench.algorithms.parallel import blocks, each
from workbench.algorithms.tree.links import LINK, descend, link
from workbench.core.arrays import Floats, Ints, Mask

NEVER = np.iinfo(np.int32).max

NODE = np.dtype(
    [
        ("threshold", np.float64),  # the first child takes x <= threshold
        ("feature", np.int32),
        ("first_child", np.int32),  # NEVER until the node is split; siblings are adjacent
        ("gap_branch", np.int32),  # where missing values go
        ("first_route", np.int32),  # a category's branch is routes[first_route + code]
        ("n_routes", np.int32),  # 0 for a threshold
        ("n_children", np.int32),
        ("parent", np.int32),
        ("depth", np.int32),
        ("start", np.int32),  # the node's rows are the grower's rows[start:end]
        ("end", np.int32),
        ("weight", np.float64),
        ("impurity", np.float64),
        ("gain", np.float64),  # the fall in impurity
        ("split_information", np.float64),
    ],
    align=True,
)


class Tree(NamedTuple):
    nodes: np.ndarray
    totals: Floats
    """(nodes, classes): the weight of each class. For regression, one column: the weighted sum of y - offset."""
    routes: Ints
    n_nodes: int
    offset: float | None
    """The mean of y; None for classification."""
    root_candidates: np.ndarray
    progress: float

    @property
    def is_split(self) -> Mask:
        return self.nodes["first_child"][: self.n_nodes] < self.n_nodes

    @property
    def n_leaves(self) -> int:
        return self.n_nodes - int(self.is_split.sum())

    @property
    def depth(self) -> int:
        return int(self.nodes["depth"][: self.n_nodes].max())

    @property
    def newest_split(self) -> int | None:
        return int(self.nodes["parent"][self.n_nodes - 1]) if self.n_nodes > 1 else None

    def node_predictions(self) -> Prediction:
        totals = self.totals[: self.n_nodes]
        shares = totals / self.nodes["weight"][: self.n_nodes, None]
        return (
            Prediction(totals.argmax(axis=1), shares) if self.offset is None else Prediction(shares[:, 0] + self.offset)
        )

    def predict(self, X: Floats) -> Prediction:
        ends, (values, shares, _) = self.apply(X), self.node_predictions()
        return Prediction(values[ends], None if shares is None else shares.take(ends, axis=0))

    def apply(self, X: Floats) -> Ints:
        """The node at which each row ends."""
        X, (links, routes) = plain(X), self.linked()
        rows, ends = np.arange(len(X), dtype=np.uint32), np.empty(len(X), np.intp)
        each(lambda part: descend(links, routes, X, rows[part], ends[part]), blocks(len(X), 100))
        return ends

    def linked(self) -> tuple[np.ndarray, Ints]:
        """The links and routes that prediction follows."""
        nodes, links = plain(self.nodes[: self.n_nodes], NODE), np.empty(self.n_nodes, LINK)
        routes = np.empty(len(self.routes) + self.n_nodes, np.int32)
        return links, routes[: link(nodes, plain(self.routes, np.int32), links, routes)].copy()

    def copy(self) -> "Tree":
        """In arrays of its own, with no room to spare."""
        nodes, totals = _copied(self.nodes[: self.n_nodes]), self.totals[: self.n_nodes].copy()
        routes = self.routes[: ((nodes["first_route"] + nodes["n_routes"]) * (nodes["n_routes"] > 0)).max()].copy()
        return Tree(nodes, totals, routes, self.n_nodes, self.offset, _copied(self.root_candidates), self.progress)

    def path_to(self, node: int) -> list[int]:
        path = [node]
        while path[-1]:
            path.append(int(self.nodes["parent"][path[-1]]))
        return path[::-1]

    def passes_through(self, node: int, X: Floats) -> Mask:
        below = np.zeros(self.n_nodes, bool)
        below[node] = True
        parents = self.nodes["parent"][node + 1 : self.n_nodes]
        for _ in range(self.depth - self.nodes["depth"][node]):
            below[node + 1 :] = below[parents]
        return below[self.apply(X)]

    def branch_categories(self, node: int) -> Ints:
        """The category codes that lead to this node from its parent."""
        parent = self.nodes[self.nodes["parent"][node]]
        routes = self.routes[parent["first_route"] :][: parent["n_routes"]]
        return np.flatnonzero(routes == node - parent["first_child"])


def _copied(records: np.ndarray) -> np.ndarray:
    """As bytes, since NumPy would copy them a field at a time."""
    return np.frombuffer(bytearray(records.tobytes()), records.dtype)
