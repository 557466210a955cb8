"""How lines split into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.readers.dates import is_date
from workbench.data.readers.header import COMMENT_MARKS, Row
from workbench.data.readers.limits import LONGEST_LINE
from workbench.data.readers.numbers import is_number
from workbench.data.readers.options import DELIMITERS, QUOTES, name_of
from workbench.data.readers.task import Task
from workbench.data.source import Pasted

MARKS = ["\t", ";", "|", ","]
"""In order of preference: a comma is the likeliest to be there by chance."""
EXCEL_HINT = re.compile(r'"?sep=([,;\t|:])"?[,;\s]*$', re.IGNORECASE)
_END = "\uffff"


class Dialect(NamedTuple):
    delimiter: str
    quote: str

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        if self.delimiter == " ":
            lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
        quoting: Any = csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote or None,
            quoting=quoting,
            skipinitialspace=True,
            strict=strict,
        )

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        reader, line = self.reader(chain(lines, [_END])), 1
        try:
            for cells in reader:
                if cells and cells[-1].endswith((_END, _END + "\n")):
                    if cells == [_END] and reader.line_num == line:
                        return
                    break  # an open quote has swallowed the end of the file
                yield Row(line, reader.line_num, cells)
                line = reader.line_num + 1
        except csv.Error:
            pass
        raise InputError(
            msg(
                "A quote in line {line} is never closed, so the file may be cut short. "
                "Close it, or read quotes as ordinary characters (--quote none).",
                line=line,
            ),
            "quote",
        )


def find_dialect(task: Task, lines: list[str]) -> Dialect:
    options, hint = task.options, EXCEL_HINT.match(lines[0]) if lines else None
    table = lines[max((options.header_row or 1) - 1, 0) :]
    is_from_cells = isinstance(task.source, Pasted) or ".tsv" in str(task.name).lower()
    delimiter = DELIMITERS.get(options.delimiter) or (hint[1] if hint else _delimiter(table, is_from_cells))
    quote = _quote(table, delimiter) if options.quote == "auto" else QUOTES[options.quote]
    task.used |= {"delimiter": name_of(delimiter, DELIMITERS), "quote": name_of(quote, QUOTES)}
    return Dialect(delimiter, quote)


def _delimiter(lines: list[str], expect_tabs: bool) -> str:
    filled = [line for line in lines if line.strip()]
    filled = ([line for line in filled if not line.startswith(COMMENT_MARKS)] or filled)[:60]
    if not filled:
        return ","
    if _is_one_column(filled, from_cells=expect_tabs and filled[0] == lines[0]):
        return ";" if "," in "".join(filled) else ","
    shapes = {mark: _shape(filled, mark) for mark in MARKS}
    best = max(MARKS, key=lambda mark: (shapes[mark] > 0.5, expect_tabs and mark == "\t", shapes[mark]))
    if shapes[best] < 1 and _is_spaced(filled) and _shape(filled, " ") > shapes[best]:
        return " "
    if shapes[best] > 0.5:
        return best
    in_first = [mark for mark in MARKS if mark in filled[0]]
    return (in_first or [mark for mark in MARKS[::-1] if not shapes[mark]] or [best])[0]


def _is_one_column(lines: list[str], from_cells: bool) -> bool:
    """Decimal commas, and names such as "Smith, John" or "Room 1", would otherwise be split."""
    first, *rest = (line.strip("\r\n") for line in lines)
    if not rest or any(mark in line for mark in "\t;|" for line in (first, *rest)):
        return False
    if all(is_number(cell) or is_date(cell) for cell in map(str.strip, rest)):
        return "," not in first or (from_cells and is_number(first.strip()))
    has_numbers = {any(map(is_number, line.replace(",", " ").split())) for line in rest}
    is_prose = not any(re.search(r",\S|\S  +\S", line) or all(map(is_number, line.split())) for line in rest)
    return "," not in first and len(first.split()) == 1 and is_prose and len(has_numbers) == 1


def _split(lines: list[str], mark: str) -> list[list[str]]:
    rows = list(Dialect(mark, '"' if mark == " " else _quote(lines, mark)).reader(lines))
    return [row for row in rows if row]


def _shape(lines: list[str], mark: str) -> float:
    """The share of rows that split into the same number of cells, if that is more than one."""
    if not any(mark in line or (mark == " " and "\t" in line) for line in lines):
        return 0
    widths = [len(row) for row in _split(lines, mark)]
    usual = Counter(width for width in widths[::-1] if width > 1).most_common(1)
    if not usual:
        return 0
    width, count = usual[0]
    # Lines above the first full row may be titles, so they count for less.
    start = widths.index(width)
    titles = start if start > count or (start == 1 and mark == "," and widths[0] == 1 and width == 2) else start / 10
    return count / (len(widths) - start + titles)


def _is_spaced(lines: list[str]) -> bool:
    """Names and sentences hold spaces too, so there must be numbers or aligned columns."""
    rows = _split(lines, " ")[len(lines) // 2 :]
    has_numbers = 2 * sum(any(map(is_number, row)) for row in rows) > len(rows)
    is_aligned = all("  " in line.strip() or '" "' in line for line in lines[len(lines) // 2 :])
    is_padding = any(cell.endswith((",", ";", "|")) for row in rows for cell in row)
    return (has_numbers or is_aligned) and not is_padding and _shape(lines, " ") > 0.8


def _quote(lines: list[str], delimiter: str) -> str:
    text, edge = "".join(lines), re.escape(delimiter)
    if '"' not in text:
        opened = len(re.findall(rf"(?:^|{edge}) *'", text, re.MULTILINE)) if "'" in text else 0
        whole = rf"(?:^|(?<={edge})) *'(?:[^'\n]|'')*'(?= *(?:{edge}|\r|$))"
        is_single = opened > 1 and len(re.findall(whole, text, re.MULTILINE)) == opened
        return "'" if is_single else '"'
    if delimiter != "\t":
        return '"'
    try:  # tab-separated files often hold stray quotes, which would swallow the lines after them
        list(Dialect(delimiter, '"').reader((re.sub(r'" +(?=[\t\r\n])', '"', line) for line in lines), strict=True))
    except csv.Error as error:
        return '"' if "unexpected end" in str(error) and len(lines) > 200 else ""  # the sample may end inside a cell
    return '"'
