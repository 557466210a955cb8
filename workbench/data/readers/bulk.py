"""The quick way through a large, regular delimited file: Arrow parses it, and converts plain numbers as it goes."""

import re
from collections import Counter
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench.core.cancel import checkpoint
from workbench.data.readers.arrays import is_text
from workbench.data.readers.dialect import Dialect
from workbench.data.readers.header import Header
from workbench.data.readers.missing import MARKERS
from workbench.data.readers.names import distinct_names
from workbench.data.readers.numbers import vote_on_decimal
from workbench.data.readers.options import DECIMALS, name_of
from workbench.data.readers.slabs import parsed, slabs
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
    gap = _usual_gap(task, header, sample)
    types = _plain_types(task, header, sample, decimal, gap)
    for is_retry in False, True, True:
        try:
            columns = _parse(file, dialect, header, types, decimal or ".", gap)
        except pa.ArrowInvalid as error:
            # A later cell is not the plain number that the first rows promised.
            if not types or not (culprit := re.match(r"In CSV column #(\d+)", str(error))):
                return None
            types = {} if is_retry else {index: kind for index, kind in types.items() if index != int(culprit[1])}
            continue
        if _repeats_header(columns, header):
            return None
        if gap:
            names = distinct_names(header.headings)[0]
            task.markers |= {names[index]: [gap] for index in types if columns[index].null_count}
        if pa.float64() in types.values():
            task.used["decimal"] = name_of(decimal, DECIMALS)
        return columns
    return None


def _repeats_header(columns: list[pa.ChunkedArray], header: Header) -> bool:
    pairs = zip(columns, header.headings, strict=True)
    return all(map(is_text, columns)) and all(
        heading and pc.index(cells, heading).as_py() >= 0 for cells, heading in pairs
    )


def _usual_gap(task: Task, header: Header, sample: list[list[str]]) -> str:
    """Arrow is told of one spelling of a gap only, so that the notes can say which a column held."""
    if task.options.column_missing or not all(header.headings[1:] or header.headings):
        return ""
    counts = Counter(chain.from_iterable(sample))
    return max(["", *MARKERS], key=counts.__getitem__)


def _plain_types(
    task: Task, header: Header, sample: list[list[str]], decimal: str | None, gap: str
) -> dict[int, pa.DataType]:
    if task.options.kinds and not all(header.headings):
        return {}  # names are not settled until empty columns are known
    types, names = dict[int, pa.DataType](), distinct_names(header.headings)[0]
    for index, (name, cells) in enumerate(zip(names, zip(*sample, strict=False), strict=False)):
        checkpoint()
        if name in task.options.kinds or not (filled := [cell.strip() for cell in cells if cell != gap]):
            continue
        if all(map(_is_integer, filled)):
            may_be_codes = len(filled[0]) > 3 and len(set(map(len, filled))) == 1  # leading zeros may come later
            types |= {} if may_be_codes else {index: pa.int64()}
        elif decimal and all(map(_is_decimal[decimal], filled)):
            types[index] = pa.float64()
    return types


def _parse(
    file: TextFile, dialect: Dialect, header: Header, types: dict[int, pa.DataType], decimal: str, gap: str
) -> list[pa.ChunkedArray]:
    keys = [str(index) for index in range(len(header.headings))]
    parsing = pyarrow.csv.ParseOptions(
        delimiter=dialect.delimiter, quote_char=dialect.quote or False, newlines_in_values=True
    )
    converting = pyarrow.csv.ConvertOptions(
        column_types={key: types.get(int(key), pa.string()) for key in keys}, null_values=[gap], decimal_point=decimal
    )

    def parse(index: int, slab: memoryview) -> pa.Table:
        reading = pyarrow.csv.ReadOptions(
            column_names=keys, skip_rows=0 if index else header.last_line, block_size=len(slab) + 1, use_threads=False
        )
        table = pyarrow.csv.read_csv(pa.BufferReader(slab), reading, parsing, converting)
        if not len(table) or str(table[keys[-1]][-1].as_py()).endswith(("\n", "\r")):
            raise pa.ArrowInvalid("a quote is still open")
        return table

    blocks = file.utf8_blocks(BLOCK_BYTES)
    return list(pa.concat_tables(parsed(parse, slabs(blocks, dialect.quote.encode()))).columns)
