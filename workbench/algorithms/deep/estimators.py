"""Training a convolutional or recurrent network."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import count
from math import ceil, prod
from typing import Any, ClassVar

import numpy as np

from workbench.algorithms.blockwise import row_blocks, summed
from workbench.algorithms.deep.compiler import call
from workbench.algorithms.deep.designs import Design
from workbench.algorithms.estimator import Examples
from workbench.algorithms.network.epochs import RATES, EpochEstimator, Epochs, target_units
from workbench.algorithms.network.model import Plan, Sample, finite, single
from workbench.algorithms.optimisers import MINI_BATCH, Optimiser, rows_per_update
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats, Ints, Mask

MOST_UPDATES = 10_000
FARTHEST = 1e4
"""In standard deviations. A wilder input would overflow."""


@dataclass(frozen=True, eq=False)
class Deep(Plan):
    design: Design
    order: Ints
    """The column behind each of an example's numbers, in the design's shape."""
    means: Floats
    deviations: Floats
    """By channel. All places share them, so a pattern is the same wherever it occurs."""

    def inputs(self, X: Floats) -> Floats:
        """Up to a chunk of rows, as a whole chunk of examples."""
        x = X[:, self.order]
        if self.design.takes_tokens:
            return _padded(x, self.design.chunk, np.int32)
        return _padded(np.clip((x - self.means) / self.deviations, -FARTHEST, FARTHEST), self.design.chunk)

    def values(self, theta: Floats, X: Floats) -> Floats:
        def outputs(part: slice) -> Floats:
            return np.asarray(call("respond", self.design, theta, self.inputs(X[part]))[0])

        found = each(outputs, blocks(len(X), 1, self.design.chunk) or [slice(0)])
        return finite(np.concatenate(found)[: len(X)].T.astype(float))

    def inside(self, theta: Floats, row: Floats) -> list[Floats]:
        """For one row: each layer's feature maps, or the hidden state at each step."""
        layers = call("respond", self.design, theta, self.inputs(single(row[None])))[1]
        return [finite(np.asarray(layer)[0]) for layer in layers]


@dataclass(eq=False, repr=False)
class DeepNetwork(EpochEstimator):
    _: KW_ONLY
    design: Design
    order: Ints | None = None
    """By default the columns are in the design's own order."""

    fewest_set_aside: ClassVar[int] = 20
    rows_first_measured: ClassVar[int] = 500

    def _plan(self, examples: Examples, is_aside: Mask) -> Deep:
        n_rows, shape = int((~is_aside).sum()), self.design.shape
        size = rows_per_update(self.solver, n_rows, self.batch_size or MINI_BATCH)
        per_epoch = ceil(n_rows / size)
        order = np.arange(prod(shape)).reshape(shape) if self.order is None else self.order
        return Deep(
            examples.n_classes,
            *target_units(examples),
            self.learning_rate_init or RATES.get(self.solver, self.design.adaptive_rate),
            size,
            self.max_iter or int(np.clip(MOST_UPDATES // per_epoch, 15, 200)),
            self.n_iter_no_change or int(np.clip(self.design.patient_updates // per_epoch, 3, 25)),
            int(is_aside.sum()),
            self.design,
            order,
            *_channel_units(examples.X, order.reshape(-1, shape[-1])),
        )

    def _begin(
        self, examples: Examples, plan: Deep, optimiser: Optimiser, order: Ints, random: np.random.Generator
    ) -> tuple[Floats, Epochs]:
        theta, weights = self.design.first_weights(random), examples.weights
        lesson = plan.sample(*examples[:3])._replace(shares=weights / weights[order].mean())
        return theta, self._epochs(plan, lesson, optimiser, theta, order, random)

    def _epochs(
        self, plan: Deep, lesson: Sample, optimiser: Optimiser, theta: Floats, order: Ints, random: np.random.Generator
    ) -> Epochs:
        design, updates, penalties = self.design, count(1), np.zeros_like(theta)
        for part in design.named(penalties).values():
            part[:] = self.alpha * (part.ndim > 1)

        def slope(theta: Any, rows: Ints, seed: int, part: slice) -> Floats:
            """The gradient, followed by the loss."""
            X, y, shares = (one[rows[part]] for one in lesson)
            draws = np.random.default_rng([seed, part.start]).random((design.chunk, design.width), np.float32)
            kept = (draws >= self.dropout) / np.float32(1 - self.dropout)
            y, shares = _padded(y, design.chunk), _padded(shares, design.chunk)
            loss, gradient = call("slope", design, theta, plan.inputs(X), y, shares, kept)
            return np.append(np.asarray(gradient), np.asarray(loss))

        state = theta, np.zeros_like(theta), np.zeros_like(theta)
        while True:
            random.shuffle(order)
            loss = 0.0
            for batch in blocks(len(order), 1, plan.batch_size):
                rows, seed = order[batch], int(random.integers(2**40))
                with np.errstate(all="ignore"):  # divergence is reported after the epoch
                    total = summed(partial(slope, state[0], rows, seed), blocks(len(rows), 1, design.chunk))
                numbers = np.array([plan.batch_size, next(updates), *optimiser[1:]], np.float32)
                state = call("move", optimiser.rule, *state, total[:-1], penalties, numbers)
                loss += float(total[-1])
                yield None
            yield np.array(state[0]), loss / len(order)


def _padded(values: Floats, n: int, dtype: type = np.float32) -> Floats:
    padded: Floats = np.zeros((n, *values.shape[1:]), dtype)
    padded[: len(values)] = values
    return padded


def _channel_units(X: Floats, columns: Ints) -> tuple[Floats, Floats]:
    """The mean and standard deviation of each channel, gaps apart. `columns` is (places, channels)."""

    def total(term: Any) -> Floats:
        return summed(lambda part: np.nansum(term(single(X[part])[:, columns]), (0, 1), float), row_blocks(*X.shape))

    n = np.maximum(total(np.isfinite), 1)
    means = total(lambda x: x) / n
    deviations = np.sqrt(total(lambda x: np.square(x - means)) / n)
    return means, np.where(deviations > 0, deviations, 1)
