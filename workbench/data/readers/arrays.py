"""Small jobs on Arrow columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.cancel import checkpoint

Item = TypeVar("Item")
BLOCK_ROWS = 100_000
BATCH_CELLS = 20_000
NO_TEXT = pa.scalar(None, pa.string())


def is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type))


def is_numeric(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def texts(cells: Iterable[str | None]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(cells, pa.string())])


def n_filled(column: pa.ChunkedArray) -> int:
    return int(len(column) - column.null_count)


def n_true(flags: pa.ChunkedArray) -> int:
    return pc.sum(flags).as_py() or 0


def blockwise(work: Callable[[pa.ChunkedArray], pa.ChunkedArray], column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Short calls, so that Cancel is heard."""
    if len(column) <= BLOCK_ROWS:
        return work(column)
    chunks = []
    for start in range(0, len(column), BLOCK_ROWS):
        checkpoint()
        chunks += work(column.slice(start, BLOCK_ROWS)).chunks
    return pa.chunked_array(chunks)


def matches(text: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    return blockwise(lambda block: pc.match_substring_regex(block, pattern), text)


def trimmed(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without padding, and null where blank."""

    def trim(block: pa.ChunkedArray) -> pa.ChunkedArray:
        block = pc.utf8_trim_whitespace(block)
        filled = pc.binary_length(block).cast(pa.bool_())
        return block if pc.all(filled).as_py() else pc.if_else(filled, block, NO_TEXT)

    return blockwise(trim, text)


def glimpse(text: pa.ChunkedArray, count: int = 200) -> list[str]:
    """Filled cells from all along a column."""
    filled = text.drop_null()
    if len(filled) <= count:
        return list(filled.to_pylist())
    starts = range(0, len(filled), max(len(filled) // 10, 1))
    return [cell for start in starts for cell in filled.slice(start, count // 10).to_pylist()]


def batches(rows: Iterable[Item], width: int) -> Iterator[list[Item]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, max(BATCH_CELLS // max(width, 1), 50))):
        checkpoint()
        yield batch


def text_columns(rows: Iterable[Sequence[str | None]], width: int) -> list[pa.ChunkedArray]:
    """Short rows are padded, and a long row adds columns."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    n_rows = 0
    for batch in batches(rows, width):
        columns = list(zip_longest(*batch))
        chunks += [[pa.nulls(n_rows, pa.string())] for _ in columns[len(chunks) :]]
        for own, cells in zip_longest(chunks, columns):
            own.append(pa.array(cells or [None] * len(batch), pa.string()))
        n_rows += len(batch)
    return [pa.chunked_array(own, pa.string()) for own in chunks]
