"""The quick way through a large, regular delimited file: Arrow parses it, and converts plain numbers as it goes."""

import io
import re
from collections.abc import Iterator
from contextvars import copy_context
from itertools import chain

import pyarrow as pa
import pyarrow.csv

from workbench.core.cancel import checkpoint
from workbench.data.readers.dialect import Dialect
from workbench.data.readers.header import Header
from workbench.data.readers.names import distinct_names
from workbench.data.readers.numbers import vote_on_decimal
from workbench.data.readers.options import DECIMALS, name_of
from workbench.data.readers.task import Task
from workbench.data.readers.text import TextFile

BLOCK_BYTES = 1 << 22
_is_integer = re.compile(r"-?(0|[1-9]\d{0,14})$", re.ASCII).match
_is_decimal = {
    mark: re.compile(rf"-?(0|[1-9]\d{{0,14}})([{mark}]\d+)?([eE][-+]?\d+)?$", re.ASCII).match for mark in ".,"
}


def read_in_bulk(
    file: TextFile, dialect: Dialect, header: Header, sample: list[list[str]]
) -> list[pa.ChunkedArray] | None:
    """None if the file is irregular, and has to be read row by row."""
    task = file.task
    vote = vote_on_decimal(chain.from_iterable(sample))
    decimal = DECIMALS.get(task.options.decimal) or vote.mark
    if not decimal and dialect.delimiter == "," and "." in vote.doubtful:
        decimal = "."
    types = _plain_types(task, header, sample, decimal)
    for is_retry in False, True, True:
        try:
            columns = _parse(file, dialect, header, types, decimal or ".")
        except pa.ArrowInvalid as error:
            # A later cell is not the plain number that the first rows promised.
            if not types or not (culprit := re.match(r"In CSV column #(\d+)", str(error))):
                return None
            types = {} if is_retry else {index: kind for index, kind in types.items() if index != int(culprit[1])}
            continue
        if pa.float64() in types.values():
            task.used["decimal"] = name_of(decimal, DECIMALS)
        ends_in_open_quote = len(columns[-1]) and str(columns[-1][-1].as_py()).endswith("\n")
        return None if ends_in_open_quote else columns
    return None


def _plain_types(task: Task, header: Header, sample: list[list[str]], decimal: str | None) -> dict[int, pa.DataType]:
    if task.options.kinds and not all(header.headings):
        return {}  # names are not settled until empty columns are known
    types, names = dict[int, pa.DataType](), distinct_names(header.headings)[0]
    for index, (name, cells) in enumerate(zip(names, zip(*sample, strict=False), strict=False)):
        checkpoint()
        if name in task.options.kinds or not (filled := [cell.strip() for cell in cells if cell]):
            continue
        if all(map(_is_integer, filled)):
            may_be_codes = len(filled[0]) > 3 and len(set(map(len, filled))) == 1  # leading zeros may come later
            types |= {} if may_be_codes else {index: pa.int64()}
        elif decimal and all(map(_is_decimal[decimal], filled)):
            types[index] = pa.float64()
    return types


def _parse(
    file: TextFile, dialect: Dialect, header: Header, types: dict[int, pa.DataType], decimal: str
) -> list[pa.ChunkedArray]:
    keys = [str(index) for index in range(len(header.headings))]
    table = pyarrow.csv.read_csv(
        _Feed(chain(file.utf8_blocks(BLOCK_BYTES), [b"\n"])),
        pyarrow.csv.ReadOptions(column_names=keys, skip_rows=header.last_line, block_size=BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.delimiter, quote_char=dialect.quote or False, newlines_in_values=True
        ),
        pyarrow.csv.ConvertOptions(
            column_types={key: types.get(int(key), pa.string()) for key in keys},
            null_values=[""],
            decimal_point=decimal,
        ),
    )
    return list(table.columns)


class _Feed(io.RawIOBase):
    """Gives progress and Cancel a way into a read that is otherwise one long call."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._context = blocks, copy_context()

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        return self._context.run(lambda: next(self._blocks, b""))  # Arrow reads on a thread of its own
