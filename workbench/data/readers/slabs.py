"""Working through a large text in slabs of whole rows.

Given a whole file, Arrow reads far ahead of its parsing, and then neither reports progress nor can be stopped.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from workbench.core.cancel import checkpoint
from workbench.data.readers.limits import LONGEST_LINE

MOST_THREADS = 8
LINES_SEARCHED = 200


def slabs(blocks: Iterable[bytes], quote: bytes) -> Iterator[memoryview]:
    """Each ends with a line break. Stray quotes can mislead the cut, so the parser must notice an open quote."""
    rest = b""
    for block in blocks:
        text = rest + block
        if end := _last_row_end(text, quote):
            yield memoryview(text)[:end]
        if len(rest := text[end:]) > LONGEST_LINE:
            raise pa.ArrowInvalid("a row is too long")
    if rest.strip():
        yield memoryview(rest + b"\n")


def _last_row_end(text: bytes, quote: bytes) -> int:
    mark = b"\n" if b"\n" in text else b"\r"
    last = end = text.rfind(mark) + 1
    if not quote or quote not in text:
        return last
    n_quotes = int(np.count_nonzero(np.frombuffer(text, np.uint8, end) == quote[0]))
    for _ in range(LINES_SEARCHED):
        if n_quotes % 2 == 0:
            return end or last
        start = text.rfind(mark, 0, end - 1) + 1
        n_quotes, end = n_quotes - text.count(quote, start, end), start
    return last


def parsed(parse: Callable[[int, memoryview], pa.Table], parts: Iterable[memoryview]) -> Iterator[pa.Table]:
    """In order, with only as many under way as there are threads."""
    n_threads = min(os.cpu_count() or 1, MOST_THREADS)
    pool, pending = ThreadPoolExecutor(n_threads), deque[Future[pa.Table]]()
    try:
        for index, part in enumerate(parts):
            pending.append(pool.submit(parse, index, part))
            if len(pending) > n_threads:
                yield pending.popleft().result()
        for future in pending:
            checkpoint()
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
