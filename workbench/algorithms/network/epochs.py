"""Training any network an epoch at a time, until it settles, diverges or runs out of epochs."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any, ClassVar

import numpy as np

from workbench.algorithms.dealing import SYNTHETIC, deal
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.network.model import Network, Plan, Status
from workbench.algorithms.optimisers import Optimiser
from workbench.core.arrays import Floats, Ints, Mask

MOST_SET_ASIDE = 20_000
"""More rows say nothing new about when to stop."""
BLOWN_UP = 1e4
"""A loss this many times the first is divergence."""
RATES = {"batch": 0.2, "stochastic": 0.01, "mini-batch": 0.1, "momentum": 0.03, "adadelta": 1.0}

Epochs = Iterator[tuple[Floats, float] | None]
"""Each epoch's weights and mean loss. None is a pause in the middle of a long one."""


@dataclass(eq=False, repr=False)
class EpochEstimator(SteppedEstimator):
    """Whatever is None is chosen to suit the rows and the layers. A pause repeats the latest snapshot."""

    solver: str = "adam"
    learning_rate_init: float | None = None
    alpha: float = 1e-4
    dropout: float = 0.0
    early_stopping: bool = True
    validation_fraction: float = 0.1
    batch_size: int | None = None
    momentum: float = 0.9
    max_iter: int | None = None
    n_iter_no_change: int | None = None
    tol: float = 1e-4
    random_state: int = 0

    fewest_set_aside: ClassVar[int] = 10
    """Fewer rows say nothing about when to stop."""
    rows_first_measured: ClassVar[int] = 5000

    def steps(self, examples: Examples) -> Iterator[Network]:
        random = np.random.default_rng(self.random_state)
        is_aside = self._set_aside(examples, random)
        order, plan = np.flatnonzero(~is_aside), self._plan(examples, is_aside)
        aside = plan.sample(*examples.subset(is_aside)[:3]) if plan.n_set_aside else None
        optimiser = Optimiser.named(self.solver, rate=plan.rate, momentum=self.momentum)
        theta, epochs = self._begin(examples, plan, optimiser, order, random)

        def snapshot(epoch: int, theta: Floats, loss: float) -> Network:
            return Network(plan, theta, epoch, loss, aside and plan.loss(theta, aside), epoch)

        some = order[:: ceil(len(order) / self.rows_first_measured)]
        first_loss = plan.loss(theta, plan.sample(*examples.subset(some)[:3]))
        yield (best := (now := snapshot(0, theta, first_loss)))
        improved_at, mark = 0, _watched(best)
        for ended in epochs:
            if ended is None:
                yield now
                continue
            epoch, (theta, loss) = now.epoch + 1, ended
            if not (loss < BLOWN_UP * max(first_loss, 1) and np.isfinite(theta).all()):
                yield best._replace(iterations=epoch, status=Status.DIVERGED)
                return
            now = snapshot(epoch, theta, loss)
            best = min(best, now, key=_watched)
            if _watched(now) < mark - self.tol:
                improved_at, mark = epoch, _watched(now)
            has_settled = epoch - improved_at >= plan.patience
            if has_settled or epoch == plan.max_iter:
                status = Status.SETTLED if has_settled else Status.OUT_OF_EPOCHS
                yield from [now] if aside else []
                yield (best if aside else now)._replace(iterations=epoch, status=status)
                return
            yield now

    def _plan(self, examples: Examples, is_aside: Mask) -> Plan:
        raise NotImplementedError

    def _begin(
        self, examples: Examples, plan: Any, optimiser: Optimiser, order: Ints, random: np.random.Generator
    ) -> tuple[Floats, Epochs]:
        """The first weights, and the training on the rows in `order`."""
        raise NotImplementedError

    def _set_aside(self, examples: Examples, random: np.random.Generator) -> Mask:
        """A fair share of each class. Copies of a row stay together, and synthetic rows train."""
        y, origin = examples.y, examples.origin
        n_real = len(y) if origin is None else int(np.count_nonzero(np.unique(origin) != SYNTHETIC))
        share = min(self.validation_fraction, MOST_SET_ASIDE / n_real)
        if not self.early_stopping or share * n_real < self.fewest_set_aside:
            return np.zeros(len(y), bool)
        turn = deal(y, n_real + 1, random, origin)  # a hand each, so this is the place in the stack
        is_aside = (turn >= 0) & (np.floor((turn + 1) * share) > np.floor(turn * share))
        if examples.n_classes:
            is_aside &= np.bincount(y[~is_aside], minlength=examples.n_classes)[y] > 0
        return is_aside


def target_units(examples: Examples) -> tuple[float, float]:
    """A plan's centre and scale."""
    _, y, weights, n_classes, _ = examples
    if n_classes:
        return 0.0, 1.0
    centre = np.average(y, weights=weights)
    reach = np.abs(y - centre).max()
    scale = reach and reach * np.average(np.square((y - centre) / reach), weights=weights) ** 0.5
    return float(centre), float(scale) or 1.0


def _watched(network: Network) -> float:
    return network.loss if network.stopping_loss is None else network.stopping_loss
