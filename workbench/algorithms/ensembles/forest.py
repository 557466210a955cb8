"""Breiman's random forest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.ensembles.grove import Grove, Pack
from workbench.algorithms.ensembles.out_of_bag import OutOfBag
from workbench.algorithms.ensembles.trees import TreeEnsemble, as_shares, cart, gains_by_feature
from workbench.algorithms.estimator import Examples, Prediction
from workbench.algorithms.kernels import plain
from workbench.algorithms.parallel import THREADS, each
from workbench.algorithms.tree.columns import Columns
from workbench.algorithms.tree.grower import Grower
from workbench.algorithms.tree.rules import Rules
from workbench.algorithms.tree.spares import Spares
from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats, Ints

SECONDS_PER_BATCH = 0.1
"""Trees grow in batches. Longer ones leave the cores idle less often; the trees do not depend on them."""


@dataclass(eq=False)
class Seedlings(Sequence[Tree]):
    """A forest's trees with all their statistics. Each is grown again from its seed, rather than kept."""

    columns: Columns
    examples: Examples
    rules: Rules
    draws: int
    bootstrap: bool
    seeds: Ints
    latest: tuple[int, Tree] | None = None

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, index: Any) -> Any:
        index, latest = range(len(self))[index], self.latest
        if isinstance(index, range):
            return [self[one] for one in index]
        if latest is None or latest[0] != index:
            latest = self.latest = index, self.grown(index, self.grower())[0].copy()
        return latest[1]

    def grower(self) -> Grower:
        return Grower(self.columns, self.examples, self.rules, alone=False)

    def grown(self, index: int, grower: Grower) -> tuple[Tree, Ints]:
        """The tree, and how many times each row was drawn for it."""
        n, seed = len(self.examples.y), int(self.seeds[index])
        counts = np.bincount(np.random.default_rng(seed).choice(n, self.draws, self.bootstrap), minlength=n)
        return grower.regrown(np.flatnonzero(counts > 0), self.examples.weights * counts, seed=seed), counts


class Forest(NamedTuple):
    """The sequences are shared between snapshots, and may hold more than `n_trees` items."""

    grove: Grove
    trees: Sequence[Tree]
    """Getting one takes as long as growing it did."""
    leaves: Sequence[int]
    depths: Sequence[int]
    oob_errors: Sequence[float]
    """After each tree: the error rate or mean squared error out of bag. NaN while no row has been left out."""
    oob_score: float
    """Accuracy or R², out of bag. NaN if no row has been left out."""
    importances: Floats
    """Each feature's share of the impurity that the splits remove."""
    n_classes: int
    n_trees: int
    progress: float
    on_examples: Prediction | None = None
    """The last snapshot's prediction for the rows that it was fitted to."""

    @property
    def n_bytes(self) -> int:
        """What this snapshot holds that the finished model does not."""
        return self.importances.nbytes

    def predict(self, X: Floats) -> Prediction:
        totals = np.zeros((len(X), self.n_classes or 1))
        return self.averaged(self.grove.add_to(totals, X, 0, self.n_trees), self.n_trees)

    def staged(self, X: Floats) -> Iterator[Prediction]:
        """The prediction of the first tree, the first two, and so on."""
        totals = np.zeros((len(X), self.n_classes or 1))
        for index in range(self.n_trees):
            yield self.averaged(self.grove.add_to(totals, X, index, index + 1), index + 1)

    def averaged(self, totals: Floats, n_trees: int) -> Prediction:
        means = totals / n_trees
        return Prediction(means.argmax(axis=1), means) if self.n_classes else Prediction(means[:, 0])


class Member(NamedTuple):
    pack: Pack
    gains: Floats
    n_leaves: int
    depth: int
    ends: Ints
    """Each row's leaf."""
    unseen: Ints
    outputs: Floats
    """For the unseen rows."""


@dataclass(eq=False, repr=False)
class RandomForest(TreeEnsemble):
    n_estimators: int = 100
    max_features: int | float | str | None = "sqrt"
    """A count, a share, "sqrt", "log2", "log2+1", or None for all."""
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    bootstrap: bool = True
    max_samples: int | float | None = None
    """The draws for each tree: a count, or a share of the rows."""
    categorical_features: Sequence[int] = ()
    random_state: int | None = 0

    def steps(self, examples: Examples) -> Iterator[Forest]:
        examples = examples._replace(X=plain(examples.X))
        seedlings, grove, out_of_bag = self._seedlings(examples), Grove(), OutOfBag(examples)
        leaves, depths, errors, gains = [], [], [], np.zeros(examples.X.shape[1])
        totals = np.zeros((len(examples.y), examples.n_classes or 1))
        for number, member in enumerate(_members(seedlings, examples.X), 1):
            error, score = out_of_bag.add(member.unseen, member.outputs)
            member.pack.add_at(totals, member.ends)
            grove.append(member.pack)
            leaves.append(member.n_leaves)
            depths.append(member.depth)
            errors.append(error)
            gains += as_shares(member.gains)
            shared, progress = (grove, seedlings, leaves, depths, errors), number / self.n_estimators
            model = Forest(*shared, score, as_shares(gains), examples.n_classes, number, progress)
            yield model if progress < 1 else model._replace(on_examples=model.averaged(totals, number))

    def _seedlings(self, examples: Examples) -> Seedlings:
        (n_rows, n_features), draws = examples.X.shape, self.max_samples or 1.0
        rules = cart(
            examples,
            max_features=n_features.bit_length() if self.max_features == "log2+1" else self.max_features,
            max_depth=self.max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            max_leaf_nodes=self.max_leaf_nodes,
        )
        draws = max(1, round(draws * n_rows)) if isinstance(draws, float) else draws
        return Seedlings(
            self.columns(examples.X),
            examples._replace(X=np.empty((0, n_features))),
            rules,
            draws if self.bootstrap else min(draws, n_rows),
            self.bootstrap,
            np.random.default_rng(self.random_state or 0).integers(1 << 62, size=self.n_estimators),
        )


def _members(seedlings: Seedlings, X: Floats) -> Iterator[Member]:
    grow, done, size = partial(_member, seedlings, Spares(seedlings.grower), X), 0, THREADS
    while batch := range(len(seedlings))[done : done + size]:
        started = perf_counter()
        members = each(grow, batch)
        done, size = batch.stop, size * (2 if perf_counter() - started < SECONDS_PER_BATCH else 1)
        yield from members


def _member(seedlings: Seedlings, growers: Spares[Grower], X: Floats, index: int) -> Member:
    with growers.lent() as grower:
        tree, counts = seedlings.grown(index, grower)
        pack, facts = Pack.of(tree), (gains_by_feature(tree, X.shape[1]), tree.n_leaves, tree.depth)
        ends = grower.ends()
    unseen = np.flatnonzero(counts == 0)
    ends[unseen] = pack.ends_for(X, unseen)
    if (origin := seedlings.examples.origin) is not None:  # a row is seen if a copy of it is; a synthetic one always
        unseen = np.flatnonzero(np.bincount(origin + 1, counts)[origin + 1] + (origin < 0) == 0)
    return Member(pack, *facts, ends, unseen.astype(np.uint32), pack.outputs_at(ends[unseen]))
