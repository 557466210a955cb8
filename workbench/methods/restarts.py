"""Running a fit from several starts, and keeping the best."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from workbench.core.messages import Message, counted

Fit = TypeVar("Fit")


class Restart(NamedTuple, Generic[Fit]):
    now: Fit
    start: int
    """From 1."""
    best: Fit
    """Of the starts so far, this one included."""
    is_last: bool = False


def restarts(fits: Iterable[Iterable[Fit]], beats: Callable[[Fit, Fit], bool]) -> Iterator[Restart[Fit]]:
    """Every step of every fit, and then the best once more."""
    best: Restart[Fit] | None = None
    for start, steps in enumerate(fits, 1):
        for now in steps:
            leader = Restart(now, start, now, True) if best is None or beats(now, best.now) else best
            yield Restart(now, start, leader.now)
        best = leader
    yield leader


def last_caption(n_starts: int) -> Message:
    return counted("the result of {n} start", "the best of {n} starts", n_starts)
