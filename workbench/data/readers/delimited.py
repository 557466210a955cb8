"""CSV and its relatives."""

from collections.abc import Iterable, Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.messages import msg
from workbench.data.readers.arrays import is_text, matches, text_columns
from workbench.data.readers.body import body_rows
from workbench.data.readers.bulk import read_in_bulk
from workbench.data.readers.dialect import EXCEL_HINT, Dialect, find_dialect
from workbench.data.readers.header import Row, find_header
from workbench.data.readers.task import Columns, Task
from workbench.data.readers.text import TextFile

SAMPLE_LINES = 1000
SAMPLE_CHARACTERS = 1 << 18
FEWEST_LINES = 12
FEWEST_BULK_LINES = SAMPLE_LINES


def read(task: Task) -> Columns:
    file = TextFile(task)
    lines = list(_opening(file.lines(), task.options.header_row or 0))
    dialect = find_dialect(task, lines)
    task.used["uneven_rows"] = task.options.uneven_rows
    first_rows = list(islice(_rows(file, dialect), min(len(lines), 200 + (task.options.header_row or 0))))
    header = find_header(task, first_rows)
    width, cells = len(header.headings), None
    is_small = len(lines) < FEWEST_BULK_LINES and sum(map(len, lines)) <= SAMPLE_CHARACTERS
    has_padded_quotes = bool(dialect.quote) and any(f"{dialect.delimiter} {dialect.quote}" in line for line in lines)
    if not (task.most_rows or is_small or has_padded_quotes or dialect.delimiter == " "):
        sample = [row.cells for row in first_rows if row.line > header.last_line and len(row.cells) == width]
        cells = read_in_bulk(file, dialect, header, sample)
    if cells is None:
        cells = text_columns(body_rows(task, header, _rows(file, dialect)), width)
    _look_for_swallowed_rows(task, cells, dialect)
    return Columns(header.headings + [""] * (len(cells) - width), cells)


def _opening(lines: Iterable[str], header_row: int) -> Iterator[str]:
    size = 0
    for count, line in enumerate(islice(lines, header_row + SAMPLE_LINES), 1):
        yield line
        if (size := size + len(line)) > SAMPLE_CHARACTERS and count >= header_row + FEWEST_LINES:
            return


def _rows(file: TextFile, dialect: Dialect) -> Iterator[Row]:
    lines = enumerate(file.lines())
    return dialect.rows(line if index or not EXCEL_HINT.match(line) else "\n" for index, line in lines)


def _look_for_swallowed_rows(task: Task, cells: list[pa.ChunkedArray], dialect: Dialect) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    if task.options.quote != "auto" or not dialect.quote or not 1 < len(cells) <= 500 or dialect.delimiter == " ":
        return
    whole_row = rf"\n([^\n{dialect.delimiter}]*[{dialect.delimiter}]){{{len(cells) - 1}}}"
    for column in filter(is_text, cells):
        is_roomy = (pc.max(pc.binary_length(column)).as_py() or 0) >= len(cells)
        if is_roomy and (row := pc.index(matches(column, whole_row), True).as_py()) >= 0:
            task.ask(
                msg(
                    "A quoted cell in row {row} spans lines that look like rows. "
                    "If its quotes are ordinary characters, say so (--quote none).",
                    row=row + 1,
                )
            )
            return
