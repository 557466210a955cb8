"""The linear-chain conditional random field.

Every token has the same number of attributes, such as its word and its suffix. There is a weight for each pair of an
attribute and a label that training has seen together, and for every pair of neighbouring labels."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from workbench.algorithms.chains import passes
from workbench.algorithms.chains.chain import Chain, batches, padded_width, zeros
from workbench.algorithms.iterative_scaling import scaling_move
from workbench.algorithms.lbfgs import lbfgs_steps
from workbench.algorithms.parallel import blocks, each, runs
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint

CELLS_PER_BATCH = 60_000
MEMORY = 6
"""Of L-BFGS, in steps."""


class Tokens(NamedTuple):
    attributes: Ints
    """(tokens, attributes of each), as 32-bit numbers."""
    opens: Mask

    def of(self, rows: Mask | slice) -> Self:
        """`rows` holds whole sequences."""
        return type(self)(self.attributes[rows], self.opens[rows])

    def holders(self, n_attributes: int) -> tuple[Ints, Ints]:
        """Attribute a's tokens are `holders[bounds[a]:bounds[a + 1]]`; this gives the bounds and the holders."""
        counts, parts = np.zeros(n_attributes + 1, np.intp), blocks(*self.attributes.shape)
        for part in parts:
            checkpoint()
            counts[1:] += np.bincount(self.attributes[part].ravel(), minlength=n_attributes)
        next_place, holders = counts.cumsum(), np.empty(self.attributes.size, np.int32)
        for part in parts:
            passes.list_holders(part.start, part.stop, self.attributes, next_place, holders)
        return counts.cumsum(), holders


class Crf(NamedTuple):
    n_attributes: int
    n_labels: int
    cells: Ints
    """Where the attributes' weights stand in the flattened `table`."""
    weights: Floats
    """The attributes', and then the transitions'."""

    @property
    def steps(self) -> Floats:
        return self.weights[len(self.cells) :].reshape(self.n_labels, self.n_labels)

    def table(self) -> Floats:
        """(attributes, labels), padded. Its extra last row is for attributes that were never seen."""
        table = zeros(self.n_attributes + 1, self.n_labels)
        table.ravel()[self.cells] = self.weights[: len(self.cells)]
        return table

    def chain(self, tokens: Tokens, table: Floats) -> Chain:
        (length, per_token), width = tokens.attributes.shape, table.shape[1]
        scores, bounds = np.empty((length, width)), np.arange(length + 1) * per_token
        for part in blocks(length, per_token * width, 2e7):
            own = bounds[part.start : part.stop + 1]
            passes.sum_rows(own, tokens.attributes.ravel(), table.ravel(), width, scores[part].ravel())
        return Chain(tokens.opens, np.zeros(self.n_labels), self.steps, scores)

    def decode(self, tokens: Tokens) -> Ints:
        table, parts = self.table(), _batches(tokens, self.n_labels)
        return np.concatenate(each(lambda part: self.chain(tokens.of(part), table).decode().path, parts))

    def marginals(self, tokens: Tokens) -> Floats:
        table, parts = self.table(), _batches(tokens, self.n_labels)
        return np.concatenate(each(lambda part: self.chain(tokens.of(part), table).posteriors(), parts))


class Expectation:
    """ln Z of some sequences and its gradient, which is each feature's expected count."""

    def __init__(self, tokens: Tokens, blank: Crf) -> None:
        length, width = len(tokens.opens), padded_width(blank.n_labels)
        self._tokens, self._blank, self._batches = tokens, blank, _batches(tokens, blank.n_labels)
        self._table, self._marginals = blank.table(), zeros(length, width)
        # Each attribute gathers from its own tokens, so threads share no sums and their number changes nothing.
        self._bounds, self._holders = tokens.holders(blank.n_attributes)
        self._groups = runs(np.diff(self._bounds) + 4, 2_000_000 // width)

    def at(self, weights: Floats) -> tuple[float, Floats]:
        model, counts, width = self._blank._replace(weights=weights), np.empty(len(weights)), self._table.shape[1]
        self._table.ravel()[model.cells] = weights[: len(model.cells)]

        def infer(part: slice) -> tuple[float, Floats]:
            found = model.chain(self._tokens.of(part), self._table).expectations()
            self._marginals[part] = found.visits
            return found.log_partition, found.pairs

        def gather(group: slice) -> None:
            low, high = group.start, group.stop
            sums, own = np.empty((high - low) * width), slice(*model.cells.searchsorted([low * width, high * width]))
            passes.sum_rows(self._bounds[low : high + 1], self._holders, self._marginals.ravel(), width, sums)
            counts[own] = sums[model.cells[own] - low * width]

        total, pairs = map(sum, zip(*each(infer, self._batches), strict=True))
        each(gather, self._groups)
        counts[len(model.cells) :] = np.ravel(pairs)
        return total, counts


class Training:
    """Minimises −ln P(labels | tokens) + ridge · |w|² / 2."""

    def __init__(self, tokens: Tokens, labels: Ints, n_attributes: int, n_labels: int, ridge: float) -> None:
        width, follows = padded_width(n_labels), np.flatnonzero(~tokens.opens)
        counts = np.zeros(n_attributes * width, np.int32)
        for part in blocks(len(labels), tokens.attributes.shape[1], 5e5):
            checkpoint()
            np.add.at(counts, (tokens.attributes[part] * np.intp(width) + labels[part, None]).ravel(), np.int32(1))
        pairs = np.bincount(labels[follows - 1] * n_labels + labels[follows], minlength=n_labels**2)
        cells = np.flatnonzero(counts)
        self.tokens, self.ridge, self.observed = tokens, ridge, np.append(counts[cells], pairs).astype(float)
        self.blank = Crf(n_attributes, n_labels, cells, np.zeros(len(self.observed)))

    def loss(self, weights: Floats, log_partition: float) -> float:
        return float(log_partition - self.observed @ weights + self.ridge * (weights @ weights) / 2)

    def objective(self, expectation: Expectation, weights: Floats) -> tuple[float, Floats]:
        total, expected = expectation.at(weights)
        return self.loss(weights, total), expected - self.observed + self.ridge * weights

    def lbfgs(self) -> Iterator[tuple[Floats, float]]:
        expectation = Expectation(self.tokens, self.blank)
        # The loss bends most along the commonest features.
        flatness = 1 / (self.ridge + np.sqrt(self.observed + 1))
        return lbfgs_steps(partial(self.objective, expectation), self.blank.weights, MEMORY, flatness)

    def iterative_scaling(self) -> Iterator[tuple[Floats, float]]:
        """A sequence's feature total depends on its length alone. Lengths are rounded up to two values a doubling."""
        sequence = np.cumsum(self.tokens.opens) - 1
        lengths, group = np.unique(2 ** (np.ceil(2 * np.log2(np.bincount(sequence))) / 2), return_inverse=True)
        totals, weights = lengths * (self.tokens.attributes.shape[1] + 1), self.blank.weights
        groups = [Expectation(self.tokens.of(group[sequence] == one), self.blank) for one in range(len(totals))]

        def move(part: slice) -> Floats:
            own = np.column_stack([expected[part] for expected in masses])
            return scaling_move(own, totals, self.observed[part], weights[part], self.ridge)

        while True:
            partitions, masses = zip(*(one.at(weights) for one in groups), strict=True)
            yield weights, self.loss(weights, sum(partitions))
            weights = weights + np.concatenate(each(move, blocks(len(weights), len(totals), 50_000)))


def _batches(tokens: Tokens, n_labels: int) -> list[slice]:
    return batches(tokens.opens, CELLS_PER_BATCH // padded_width(n_labels))
