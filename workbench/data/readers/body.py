"""The rows under the header. None is dropped or reshaped without a note."""

from collections.abc import Iterable, Iterator

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.data.readers.header import COMMENT_MARKS, Header, Row
from workbench.data.readers.numbers import is_number
from workbench.data.readers.task import Task

LONGEST_FOOTER = 5


def body_rows(task: Task, header: Header, rows: Iterable[Row]) -> Iterator[list[str]]:
    width, policy = len(header.headings), task.options.uneven_rows
    uneven, remarks, count = list[int](), list[int](), 0
    for row in _without_footer(rows, header, remarks):
        cells = row.cells
        if len(cells) > width and not "".join(cells[width:]).strip():
            cells = cells[:width]
        is_comment = len(cells) != width and cells[0].startswith(COMMENT_MARKS)
        if is_comment or (width > 1 and cells == header.headings and any(map(_is_long_word, cells))):
            remarks.append(row.line)
            continue
        if len(cells) > width or (len(cells) < width and (any(header.headings[len(cells) :]) or not any(header[0]))):
            if policy == "refuse":
                raise _uneven(task, row, width)
            uneven.append(row.line)
            if policy == "skip":
                continue
        yield cells
        if (count := count + 1) == task.most_rows:
            break
    if remarks:
        task.notes.append(msg("Comments, footnotes or repeated headers were skipped. Lines: {lines}.", lines=remarks))
    if uneven and policy == "skip":
        task.notes.append(msg("Short or long rows were left out. Lines: {lines}.", lines=uneven))
    elif uneven:
        task.notes.append(msg("Short or long rows were padded with missing cells. Lines: {lines}.", lines=uneven))


def _is_long_word(cell: str) -> bool:
    return len(cell) > 1 and not is_number(cell)


def _without_footer(rows: Iterable[Row], header: Header, skipped: list[int]) -> Iterator[Row]:
    """Filled rows. A footer is a few last lines of one phrase each, set off by an empty line."""
    held: list[Row] = []
    after_gap, has_footer = False, len(header.headings) > 1
    for row in rows:
        if row.line <= header.last_line:
            continue
        if not "".join(row.cells).strip(" \t\r\n\x1a\u00a0"):
            after_gap = True
        elif after_gap and has_footer and len(held) < LONGEST_FOOTER and _is_phrase(row.cells):
            held.append(row)
        else:
            yield from held
            yield row
            held, after_gap = [], False
    skipped += [row.line for row in held]


def _is_phrase(cells: list[str]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) == 1 and " " in filled[0]


def _uneven(task: Task, row: Row, width: int) -> InputError:
    return InputError(
        msg(
            "Line {line} of “{name}” does not have {expected} cells like the first row, but {found}: “{text}”. "
            "Correct that line, or choose to pad or skip short and long rows (--uneven-rows).",
            line=row.line,
            name=task.name,
            expected=width,
            found=len(row.cells),
            text=" ".join(" | ".join(row.cells).split())[:80],
        ),
        "uneven_rows",
    )
