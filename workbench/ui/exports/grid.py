"""A table as text, and painted."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from workbench.core.messages import sentences, tr, without_hints
from workbench.figures.cells import cell_text, format_for
from workbench.figures.view import Sheet
from workbench.ui.exports.ink import LEFT, RIGHT, Ink
from workbench.ui.pictures.painting import pen

PADDING, NARROWEST_TEXT, MOST_LINES = 6, 110, 12


class Cells(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    is_number: Sequence[bool]
    caption: str = ""

    @classmethod
    def of(cls, sheet: Sheet, most_rows: int, most_columns: int) -> Self:
        """The caption says what was cut."""
        part, (n_rows, n_columns) = sheet.cells().iloc[:most_rows, :most_columns], sheet.frame.shape
        columns = [column for _, column in part.items()]
        texts = [
            [cell_text(value, how) for value in column.array] for column in columns for how in [format_for(column)]
        ]
        remarks = [without_hints(sheet.caption)]
        if n_rows > most_rows:
            remarks.append(tr("The first {shown} of {count} rows.", shown=most_rows, count=n_rows))
        if n_columns > most_columns:
            remarks.append(tr("The first {shown} of {count} columns.", shown=most_columns, count=n_columns))
        is_number = [column.dtype.kind in "iuf" for column in columns]
        headings = sheet.column_titles()[:most_columns]
        return cls(headings, list(zip(*texts, strict=True)), is_number, str(sentences(*remarks)))

    def taking(self, columns: Sequence[int]) -> Self:
        headings, is_number, *rows = (
            [line[column] for column in columns] for line in (self.headings, self.is_number, *self.rows)
        )
        return self._replace(headings=headings, rows=rows, is_number=is_number)  # type: ignore[arg-type]


class Grid:
    """Cells fitted to a width. Numbers keep their room, and long text wraps."""

    def __init__(self, cells: Cells, room: float, pixels: int = 11) -> None:
        self.cells, self._body, self._head = cells, Ink(pixels), Ink(pixels, "muted", bold=True)
        wanted, self.least = list[float](), list[float]()
        for column, (heading, is_number) in enumerate(zip(cells.headings, cells.is_number, strict=True)):
            widest = max((self._body.width(row[column]) for row in cells.rows), default=0) + 2
            word = max(map(self._head.width, heading.split()), default=0) + 2
            wanted.append(max(widest, self._head.width(heading) + 2) + 2 * PADDING)
            kept = max(widest if is_number else 0, min(max(widest, word), NARROWEST_TEXT))
            self.least.append(kept + 2 * PADDING)
        self.widths, spare = list(self.least), room - sum(self.least)
        by_need = sorted(range(len(wanted)), key=lambda column: wanted[column] - self.least[column])
        for served, column in enumerate(by_need):
            extra = min(wanted[column] - self.least[column], max(spare, 0) / (len(wanted) - served))
            self.widths[column], spare = self.widths[column] + extra, spare - extra

    def height(self, row: int | None) -> float:
        """Of a row, or of the headings."""
        return max([1, *map(len, self._lines(row))]) * self._body.height + PADDING

    def paint(self, painter: QPainter, corner: QPointF, row: int | None) -> None:
        (left, top), height, ink = (corner.x(), corner.y()), self.height(row), self._head if row is None else self._body
        for lines, width, is_number in zip(self._lines(row), self.widths, self.cells.is_number, strict=False):
            area = QRectF(left + PADDING, top + PADDING / 2, width - 2 * PADDING, height)
            ink.lines(painter, area, lines, RIGHT if is_number else LEFT)
            left += width
        painter.setPen(pen("edge" if row is None else "border", 1 if row is None else 0.5))
        painter.drawLine(QLineF(corner.x(), top + height, left, top + height))

    def _lines(self, row: int | None) -> list[list[str]]:
        ink, texts = (self._head, self.cells.headings) if row is None else (self._body, self.cells.rows[row])
        return [
            ink.wrapped(text, width - 2 * PADDING, MOST_LINES) for text, width in zip(texts, self.widths, strict=False)
        ]
