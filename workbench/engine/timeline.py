"""The record of a fit: every scalar, and as many snapshots as a memory budget allows."""

from bisect import bisect_right
from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

from workbench.core.steps import Moment, Step

BUDGET = 256_000_000
STEP_BYTES = 8_000
"""Charged for every snapshot, which also caps their number."""


class Kept(NamedTuple):
    number: int
    state: Any
    n_bytes: int


class Timeline:
    """One thread adds steps while another reads them."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.trace: dict[str, list[float]] = {}
        self._budget, self._used, self._stride = budget, 0, 1
        self._kept: list[Kept] = []
        self._latest: Kept | None = None
        self._best: tuple[float, Kept] | None = None

    def __len__(self) -> int:
        return self._latest.number if self._latest else 0

    def add(self, step: Step) -> None:
        kept = Kept(len(self) + 1, step.state, step.n_bytes + STEP_BYTES)
        for name, value in step.scalars.items():
            self.trace.setdefault(name, []).append(value)
        if step.merit is not None and (self._best is None or step.merit > self._best[0]):
            self._best = step.merit, kept
        if (kept.number - 1) % self._stride == 0:
            self._kept.append(kept)
            self._used += kept.n_bytes
        self._latest = kept
        while self._used + 2 * kept.n_bytes > self._budget and len(self._kept) > 1:
            self._stride *= 2
            self._kept = self._kept[::2]
            self._used = sum(one.n_bytes for one in self._kept)

    def mapped(self, update: Callable[[Any], Any]) -> "Timeline":
        """A finished timeline with every snapshot updated, in order."""
        other = copy(self)
        other._kept = [one._replace(state=update(one.state)) for one in self._kept]
        if self._best:
            other._best = self._best[0], self._best[1]._replace(state=update(self._best[1].state))
        other._latest = self._latest and self._latest._replace(state=update(self._latest.state))
        return other

    def at(self, number: int) -> Moment:
        """The last kept step up to this one."""
        number = max(number, 1)
        kept = max((one for one in self._near(number) if one.number <= number), key=_number)
        return Moment(kept.state, kept.number, self.trace)

    def after(self, number: int) -> int:
        """The next kept step, or the same one at the end."""
        return min((one.number for one in self._near(number) if one.number > number), default=number)

    def _near(self, number: int) -> list[Kept]:
        kept, extras = self._kept, (self._latest, self._best and self._best[1])
        place = bisect_right(kept, number, key=_number)
        return [*kept[max(place - 1, 0) : place + 1], *filter(None, extras)]


def _number(kept: Kept) -> int:
    return kept.number
