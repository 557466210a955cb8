"""How a delimited file is laid out, judged from its first lines."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from workbench.core.messages import Message, counted, msg
from workbench.data.cells import is_missing, is_number

DELIMITERS = [",", ";", "\t", "|"]
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$')


@dataclass(frozen=True)
class Layout:
    delimiter: str
    quoted: bool
    skipped_lines: int
    """Lines before the first row of data, the header included."""
    headings: list[str]
    """Empty where the file gives none."""
    sample: list[list[str]]
    """The first rows of data."""
    notes: list[Message]


def find_layout(lines: list[str]) -> Layout:
    hint = _EXCEL_HINT.match(lines[0])
    delimiter = hint[1] if hint else _delimiter(lines)
    quoted = delimiter != "\t" or _quotes_pair_up(lines, delimiter)
    reader = csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    rows = [(reader.line_num, row) for row in ([cell.strip() for cell in row] for row in reader) if any(row)]
    rows = rows[1:] if hint else rows
    if not rows:
        return Layout(delimiter, quoted, 0, [], [], [])
    titles = _title_rows([row for _, row in rows])
    (header_end, first), *below = rows[titles:]
    body = [row for _, row in below if len(row) == len(first)]
    notes = [counted("{n} line above the table was skipped.", "{n} lines above the table were skipped.", titles)]
    notes = notes if titles else []
    if _is_header(first, body):
        return Layout(delimiter, quoted, header_end, first, body, notes)
    notes.append(msg("The first row looks like data, so the columns were numbered."))
    return Layout(
        delimiter, quoted, rows[titles - 1][0] if titles else int(bool(hint)), [""] * len(first), [first, *body], notes
    )


def _delimiter(lines: list[str]) -> str:
    filled = [line for line in lines[:60] if line.strip()]
    present = [mark for mark in DELIMITERS if 2 * sum(mark in line for line in filled) > len(filled)]
    if present == [","] and "," not in filled[0] and all(is_number(line.strip()) for line in filled[1:]):
        return ";"  # one column, with decimal commas
    if len(present) < 2:
        return (present or [mark for mark in DELIMITERS if filled and mark in filled[0]] or [","])[0]
    from clevercsv import Detector

    dialect = Detector().detect("".join(line[:2000].rstrip() + "\n" for line in filled), delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter else present[-1]


def _quotes_pair_up(lines: list[str], delimiter: str) -> bool:
    """Tab-separated files often hold stray quotes, which would swallow the lines after them."""
    try:
        list(csv.reader(io.StringIO("".join(lines)), delimiter=delimiter, strict=True))
    except csv.Error as error:
        return "unexpected end" in str(error)  # the sample may end inside a cell
    return True


def _title_rows(rows: list[list[str]]) -> int:
    """Titles and comments fill one cell, or under half as many as the table's rows do."""
    usual = Counter(sum(map(bool, row)) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    width = len(rows[-1])
    for index, row in enumerate(rows[:-1]):
        filled = sum(map(bool, row))
        is_comment = row[0].startswith("#") and len(row) != width
        is_title = (filled == 1 < usual and row[0] != "") or 2 * filled < usual
        if not (is_comment or is_title):
            return index
    return 0


def _is_header(first: list[str], body: list[list[str]]) -> bool:
    columns = list(zip(*body, strict=True))
    numeric = [
        heading
        for heading, cells in zip(first, columns, strict=False)
        if 2 * sum(map(is_number, cells[:50])) > sum(not is_missing(cell) for cell in cells[:50])
    ]
    if not numeric:
        return not any(heading and cells.count(heading) > 1 for heading, cells in zip(first, columns, strict=False))
    if any(not is_number(heading) and not is_missing(heading) for heading in numeric):
        return True
    # Years, or pandas' 0, 1, 2, head columns too, unless the rows below count up in the same way.
    return _counts_up(first) and not any(map(_counts_up, body))


def _counts_up(row: list[str]) -> bool:
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) < 2 or not all(cell.isdecimal() for cell in numbers):
        return False
    is_year = 1800 <= int(numbers[0]) <= 2100
    return (is_year or (numbers[0] == "0" and len(numbers) > 2)) and all(
        int(b) == int(a) + 1 for a, b in pairwise(numbers)
    )
