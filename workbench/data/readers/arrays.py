"""Small jobs on Arrow columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import TypeVar
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.cancel import checkpoint

Item = TypeVar("Item")
BLOCK_ROWS = 100_000
BATCH_CELLS = 20_000
NO_TEXT = pa.scalar(None, pa.string())
_PADDING = " \t\r\n\v\f\0\x1a\u00a0\u2009\u200b\u202f\u3000\ufeff"
_ODD_SPELLING = "[\u0300-\u036f\u3099\u309a\u00a0０-９]"  # separate accents, no-break spaces, full-width digits
_is_wide_number = re.compile(r"[\d\s.,%+\-．，％＋－]+$").match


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
    """Without padding, null where blank, and with one spelling for text that looks the same."""

    def trim(block: pa.ChunkedArray) -> pa.ChunkedArray:
        block = pc.utf8_trim(block if pc.all(pc.string_is_ascii(block)).as_py() else _normal(block), _PADDING)
        filled = pc.binary_length(block).cast(pa.bool_())
        return block if pc.all(filled).as_py() else pc.if_else(filled, block, NO_TEXT)

    return blockwise(trim, text)


def _normal(text: pa.ChunkedArray) -> pa.ChunkedArray:
    odd = pc.match_substring_regex(text, _ODD_SPELLING).fill_null(False).combine_chunks()
    if not odd.true_count:
        return text
    mended = [normalize("NFKC" if _is_wide_number(cell) else "NFC", cell) for cell in text.filter(odd).to_pylist()]
    return pc.replace_with_mask(text, odd, pc.replace_substring(pa.array(mended), "\u00a0", " "))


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
