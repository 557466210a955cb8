"""Using every core inside one job."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from workbench.core.arrays import Ints
from workbench.core.cancel import checkpoint

Item = TypeVar("Item")
Answer = TypeVar("Answer")

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_helpers = ThreadPoolExecutor(max(THREADS - 1, 1), thread_name_prefix="helper")


def each(work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    """`map`, on all cores. The caller takes items too, so calls may nest and never queue behind another job."""
    if len(items) == 1:
        checkpoint()
        return [work(items[0])]
    answers: list[Any] = [None] * len(items)
    waiting = deque(enumerate(items))

    def take_items() -> None:
        try:
            while True:
                try:
                    position, item = waiting.popleft()
                except IndexError:
                    return
                checkpoint()
                answers[position] = work(item)
        finally:
            waiting.clear()

    helpers = [_helpers.submit(copy_context().run, take_items) for _ in range(min(THREADS, len(items)) - 1)]
    try:
        take_items()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        if started:
            wait(started)
    for helper in started:
        helper.result()
    return answers


@contextmanager
def serial_blas() -> Iterator[None]:
    """BLAS's own threads would compete with `each`, spin after a cancel, and make sums depend on their number."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def blocks(n: int, cost_per_item: float, budget: float = 2e6) -> list[slice]:
    """Cut `range(n)` into pieces of about `budget` operations, the same whatever the number of threads."""
    size = max(1, int(budget / max(cost_per_item, 1)))
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


def runs(sizes: Ints, budget: float) -> list[slice]:
    """Cut items of these sizes into pieces of about `budget`. An item that is larger comes first in its piece."""
    cuts = np.searchsorted(np.cumsum(sizes), np.arange(budget, sizes.sum(), budget)).tolist()
    return [slice(*pair) for pair in pairwise(sorted({0, *cuts, len(sizes)}))]
