"""k nearest neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.algorithms.kernels import plain
from workbench.algorithms.neighbours.nearest import Metric, Nearest
from workbench.algorithms.neighbours.search import Index
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints, joined
from workbench.core.caching import cached_property


@dataclass(frozen=True, eq=False)
class Memory:
    """The training rows, shuffled, so that the order of a file does not decide between rows at one distance."""

    points: Floats
    y: Floats | Ints
    weights: Floats
    examples: Ints
    """The example that each point is."""
    n_classes: int
    metric: Metric
    k: int
    by_distance: bool
    free: Ints | None = None
    """On a slice, the columns that vary."""
    progress: float = 1.0

    @cached_property
    def index(self) -> Index:
        return Index(plain(self.points), self.metric.p, self.k)

    def __getstate__(self) -> dict[str, object]:
        """The index is quicker to rebuild than to store."""
        return {name: value for name, value in vars(self).items() if name != "index"}

    def nearest(self, X: Floats) -> Nearest:
        if self.free is not None:
            X = np.column_stack([X[:, self.free], np.zeros(len(X))])
        return self.index.nearest(self.metric.points(X))

    def say(self, found: Nearest) -> Floats:
        """Each neighbour's share of the vote. By distance, rows that match the query take all of it."""
        say = self.weights[found.rows]
        if self.by_distance:
            distances = self.metric.reported(found.distances)
            say *= np.divide(distances[:, :1], distances, out=np.ones_like(say), where=distances > 0)
        return say / say.sum(axis=1, keepdims=True)

    def vote(self, found: Nearest) -> Prediction:
        say, y = self.say(found), self.y[found.rows]
        if not self.n_classes:
            return Prediction((say * y).sum(axis=1))
        cells = y + self.n_classes * np.arange(len(y))[:, None]
        shares = np.bincount(cells.ravel(), say.ravel(), len(y) * self.n_classes).reshape(-1, self.n_classes)
        shares = np.minimum(shares, 1)
        return Prediction(shares.argmax(axis=1), shares)

    def predict(self, X: Floats) -> Prediction:
        parts = blocks(len(X), max(self.k + self.n_classes, X.shape[1] // 4), 500_000) or [slice(0)]
        return joined([self.vote(self.nearest(X[part])) for part in parts])

    def on_slice(self, through: Floats, free: Ints) -> "Memory":
        """The same model, for rows that differ from `through` only in the `free` columns. Not for cosine distance.

        All other columns add a fixed amount to a row's distance, and so fold into one, which a kd-tree can search.
        """
        held = np.setdiff1d(np.arange(len(through)), free)
        origin = self.metric.points(through[None, held])

        def folded(part: slice) -> Floats:
            points = self.points[part]
            return np.column_stack([points[:, free], self.metric.lengths(points[:, held] - origin)])

        return replace(self, points=filled(folded, (len(self.points), len(free) + 1), width=len(through)), free=free)


@dataclass(eq=False, repr=False)
class Neighbours(SteppedEstimator):
    n_neighbors: int = 5
    weights: str = "uniform"
    metric: str = "euclidean"
    p: float = 2
    random_state: int = 0

    def steps(self, examples: Examples) -> Iterator[Memory]:
        X, y, weights, n_classes, _ = examples
        metric, order = Metric.named(self.metric, self.p), np.random.default_rng(self.random_state).permutation(len(y))
        points = filled(
            lambda part: metric.points(X.take(order[part], axis=0)), (len(y), X.shape[1] + metric.is_cosine)
        )
        weights, k = np.maximum(weights[order], 1e-300), min(self.n_neighbors, len(y))
        yield Memory(points, y[order], weights, order, n_classes, metric, k, self.weights == "distance")
