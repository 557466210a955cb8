"""Where a table starts, judged from its first rows."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import counted, msg
from workbench.data.readers import limits
from workbench.data.readers.dates import is_date
from workbench.data.readers.missing import is_missing
from workbench.data.readers.numbers import is_number
from workbench.data.readers.task import Task

COMMENT_MARKS = ("#", "//", "%", "```")


class Row(NamedTuple):
    line: int
    """Where it starts, counted from 1."""
    last_line: int
    cells: list[str]


class Header(NamedTuple):
    headings: list[str]
    """Empty where the file gives none."""
    last_line: int
    """The data starts after this line."""


def find_header(task: Task, first_rows: list[Row]) -> Header:
    rows = [row._replace(cells=cells) for row in first_rows if any(cells := [cell.strip() for cell in row.cells])]
    if not rows:
        raise InputError(msg("“{name}” is empty. Choose a file that holds a table.", name=task.name))
    limits.check_width(task.name, max(len(row.cells) for row in rows))
    given = task.options.header_row
    start = _place_of(given, rows) if given else _n_titles([row.cells for row in rows])
    first, body = rows[start], [row.cells for row in rows[start + 1 :]]
    if start:
        task.notes.append(
            counted("{n} line above the table was skipped.", "{n} lines above the table were skipped.", start)
        )
    if given or (given is None and _is_header(first.cells, [row for row in body if len(row) >= len(first.cells)])):
        task.used["header_row"] = first.line
        return Header(_headings(task, first.cells, body), first.last_line)
    task.used["header_row"] = 0
    if given is None:
        task.notes.append(msg("The first row looks like data, so the columns were numbered."))
    return Header([""] * len(first.cells), first.line - 1)


def _place_of(line: int, rows: list[Row]) -> int:
    for place, row in enumerate(rows):
        if row.line <= line <= row.last_line:
            return place
    raise InputError(msg("Row {line} is empty, so it cannot be the header. Choose another.", line=line), "header_row")


def _headings(task: Task, cells: list[str], body: list[list[str]]) -> list[str]:
    if len(cells) > 1 and cells[0].startswith("# "):  # as NumPy writes it
        cells = [cells[0][2:], *cells[1:]]
    elif cells[0] == "#" and body and all(len(row) == len(cells) - 1 for row in body):
        cells = cells[1:]
    has_row_names = len(body) > 1 and all(len(row) == len(cells) + 1 for row in body) and any(row[-1] for row in body)
    is_as_r_writes = has_row_names and len({row[0] for row in body}) == len(body) and len(cells) > 1
    if not is_as_r_writes:
        return cells
    task.ask(msg("The header is one cell shorter than the rows, so the first column was taken to hold row names."))
    return ["", *cells]


def _n_titles(rows: list[list[str]]) -> int:
    """Titles and comments fill one cell, or under half as many as the table's rows do."""
    lower = rows[len(rows) // 2 :][::-1]
    usual = Counter(sum(map(bool, row)) for row in lower).most_common(1)[0][0]
    width = Counter(map(len, lower)).most_common(1)[0][0]
    has_values = any(map(_is_value, rows[-1]))
    for index, (row, below) in enumerate(pairwise(rows)):
        filled = sum(map(bool, row))
        heads_next = has_values and not any(map(_is_value, below)) and sum(map(bool, below)) >= usual
        is_comment = row[0].startswith(COMMENT_MARKS) and (
            below[0].startswith(COMMENT_MARKS) or heads_next if len(row) == width else row[0] != "#" or heads_next
        )
        is_comment &= row[0] != "#" or len(row) != width  # "#" alone heads a column of row numbers
        is_index_header = len(row) == width == 2 and not row[0] and not heads_next
        is_sparse = (filled == 1 < usual and not is_index_header) or 2 * filled < usual
        is_title = is_sparse and not (len(row) == width and any(map(is_number, row)) and not heads_next)
        is_preamble = len(row) < width - 1 and any(len(later) == width and _is_words(later) for later in rows[index:30])
        if not (is_comment or is_title or (is_preamble and has_values)):
            return index
    return 0


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_words(row: list[str]) -> bool:
    return all(row) and not any(map(_is_value, row))


def _is_header(first: list[str], body: list[list[str]]) -> bool:
    columns, over_values = list(zip(first, zip(*body[:50], strict=False), strict=False)), False
    for heading, cells in columns:
        checkpoint()
        if 2 * sum(map(_is_value, cells)) > sum(not is_missing(cell) for cell in cells):
            if not _is_value(heading) and not is_missing(heading):
                return True
            over_values = True
    if not over_values:
        repeated = any(heading and cells.count(heading) > 1 for heading, cells in columns)
        return not repeated and not all(map(is_number, first))
    # Years, or pandas' 0, 1, 2, head columns too, unless the rows below count up in the same way.
    over_numbers = any(is_date(heading) and is_number(cells[0]) for heading, cells in columns)
    return over_numbers or (_counts_up(first) and not any(map(_counts_up, body)))


def _counts_up(row: list[str]) -> bool:
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 6 for cell in numbers):
        return False
    is_year = 1800 <= int(numbers[0]) <= 2100
    return (is_year or (numbers[0] == "0" and len(numbers) > 2)) and all(
        int(b) == int(a) + 1 for a, b in pairwise(numbers)
    )
