"""A report as A4 pages, with vector pictures and text that can be searched."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QLineF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from workbench.core.cancel import checkpoint
from workbench.core.messages import Text, tr
from workbench.figures.view import Headline
from workbench.ui.exports.contents import Chapter, Report, Titled, sizes
from workbench.ui.exports.devices import Draw, as_pdf
from workbench.ui.exports.grid import Cells, Grid
from workbench.ui.exports.ink import RIGHT, Ink
from workbench.ui.exports.picture import Picture
from workbench.ui.pictures.painting import pen, restoring
from workbench.ui.theme import GAP, LARGE, SMALL, theme

A4, MARGIN, SCALE, REDUCTION = QSizeF(794, 1123), 56, 2, 0.85
WIDTH, HEIGHT = A4.width() - 2 * MARGIN, A4.height() - 2 * MARGIN - LARGE
TALLEST_UNBROKEN = HEIGHT / 2.5
TYPE_SIZES = 11, 10, 9

Block = tuple[float, Draw]
"""Its height, and what paints it."""


class Flow:
    """Blocks placed down one page after another."""

    def __init__(self) -> None:
        self.pages: list[list[tuple[QRectF, Draw]]] = []
        self._top, self._waiting = 0.0, list[Block]()

    def turn_page(self) -> None:
        self.pages.append([])
        self._top = 0

    def lead(self, *blocks: Block) -> None:
        """These go on the same page as whatever is added next."""
        self._waiting += blocks

    def has_room(self, blocks: Sequence[Block]) -> bool:
        return self._top + _height([*self._waiting, *blocks]) <= HEIGHT

    def add(self, *blocks: Block) -> None:
        """On one page."""
        checkpoint()
        if self._top and not self.has_room(blocks):
            self.turn_page()
        for height, draw in *self._waiting, *blocks:
            self.pages[-1].append((QRectF(MARGIN, MARGIN + self._top, WIDTH, height), draw))
            self._top += height
        self._waiting = []


def as_pages(report: Report, progress: Callable[[float], None]) -> bytes:
    body, starts, has_several = Flow(), [], len(report.chapters) > 1
    for number, chapter in enumerate(report.chapters, 1):
        body.turn_page()
        starts.append(len(body.pages))
        _chapter(body, f"{number}. " * has_several + chapter.title, chapter)
    pages = body.pages
    if has_several:  # the contents list must know its own length
        length = len(_front(report, starts).pages)
        pages = _front(report, [start + length for start in starts]).pages + pages

    def paint(number: int, painter: QPainter, _: QRectF) -> None:
        for area, draw in pages[number - 1]:
            checkpoint()
            draw(painter, area)
        ink, foot = Ink(10, "muted"), QRectF(MARGIN, A4.height() - MARGIN, WIDTH, LARGE)
        ink.line(painter, foot, report.about)
        ink.line(painter, foot, f"{number} / {len(pages)}", RIGHT)
        progress(number / len(pages))

    return as_pdf((partial(paint, number + 1) for number in range(len(pages))), A4, report.title)


def _front(report: Report, starts: Sequence[int]) -> Flow:
    flow, strong = Flow(), Ink(13, bold=True)
    flow.turn_page()
    flow.add(_text(report.title, Ink(24, bold=True), 3))
    flow.lead(*_heading(tr("Contents")))
    for number, (chapter, start) in enumerate(zip(report.chapters, starts, strict=True), 1):

        def entry(
            painter: QPainter, area: QRectF, title: str = f"{number}. {chapter.title}", page: int = start
        ) -> None:
            strong.line(painter, area.adjusted(0, 0, -3 * LARGE, 0), title)
            strong.line(painter, area, str(page), RIGHT)

        flow.add((strong.height + 2, entry), _text(chapter.sentence, Ink(11, "muted")), _space(GAP))
    flow.lead(*_heading(tr("Comparison")))
    for table in report.comparison:
        _table(flow, table)
    return flow


def _chapter(flow: Flow, title: str, chapter: Chapter) -> None:
    flow.add(_text(title, Ink(22, bold=True), 3), _space(2), _text(chapter.about, Ink(12, "muted")), _space(LARGE))
    flow.add(_text(chapter.sentence, Ink(14)), _space(GAP + SMALL))
    for note in chapter.notes:
        flow.add(_note(note), _space(SMALL))
    if chapter.headlines:
        flow.add(_space(SMALL), (66, partial(_paint_headlines, chapter.headlines)))
    for part in chapter.parts:
        flow.lead(*_heading(part.title))
        for row in part.rows():
            flow.add((sizes(row, WIDTH)[1], partial(_paint_pictures, row)))
        for table in part.tables:
            _table(flow, table._replace(title="") if table.title == part.title else table)


def _table(flow: Flow, table: Titled) -> None:
    """A short one stays whole. A long one repeats its headings, and leaves no row alone at either end."""
    flow.lead(_space(GAP), _text(table.title, Ink(12, bold=True), 2))
    for grid in _grids(table.cells):
        cells = grid.cells
        head, *rows = (_row(grid, row) for row in (None, *range(len(cells.rows))))
        rows[-2:] = [_joined(*rows[-2:], _space(SMALL), _text(cells.caption, Ink(10, "muted")), _space(SMALL))]
        n_first = len(rows) if _height(rows) < TALLEST_UNBROKEN else 2
        flow.add(head, *rows[:n_first])
        for row in rows[n_first:]:
            flow.add(row) if flow.has_room([row]) else flow.add(head, row)


def _grids(cells: Cells) -> Iterator[Grid]:
    """A wide table gets smaller type. If it is still too wide it continues below, with the names of its rows again."""
    for pixels in TYPE_SIZES:
        if sum(least := Grid(cells, WIDTH, pixels).least) <= WIDTH:
            break
    names = [0, 1] if list(cells.is_number[:3]) == [False, False, True] else [0]
    columns: list[int] = []
    for column, width in enumerate(least):
        if len(columns) > len(names) and sum(least[one] for one in columns) + width > WIDTH:
            yield Grid(cells.taking(columns)._replace(caption=""), WIDTH, pixels)
            columns = list(names)
        columns.append(column)
    yield Grid(cells.taking(columns), WIDTH, pixels)


def _height(blocks: Sequence[Block]) -> float:
    return sum(height for height, _ in blocks)


def _joined(*blocks: Block) -> Block:
    def paint(painter: QPainter, area: QRectF) -> None:
        for place, (height, draw) in enumerate(blocks):
            draw(painter, QRectF(area.left(), area.top() + _height(blocks[:place]), area.width(), height))

    return _height(blocks), paint


def _space(height: float) -> Block:
    return height, lambda *_: None


def _text(text: Text, ink: Ink, most: int = 20) -> Block:
    lines = ink.wrapped(text, WIDTH, most)
    return len(lines) * ink.height, lambda painter, area: ink.lines(painter, area, lines)


def _row(grid: Grid, row: int | None) -> Block:
    return grid.height(row), lambda painter, area: grid.paint(painter, area.topLeft(), row)


def _heading(text: Text) -> list[Block]:
    def rule(painter: QPainter, area: QRectF) -> None:
        painter.setPen(pen("border"))
        painter.drawLine(QLineF(area.topLeft(), area.topRight()))

    return [_space(LARGE), _text(text, Ink(15, bold=True), 2), _space(SMALL), (SMALL, rule)]


def _note(text: Text) -> Block:
    ink = Ink(11, "note")
    lines = ink.wrapped(text, WIDTH - 2 * GAP, 20)

    def paint(painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, theme().colour("note_soft"))
        ink.lines(painter, area.adjusted(GAP, SMALL, -GAP, 0), lines)

    return len(lines) * ink.height + 2 * SMALL, paint


def _paint_headlines(headlines: Sequence[Headline], painter: QPainter, area: QRectF) -> None:
    step, small = (area.width() + GAP) / len(headlines), Ink(10, "muted")
    for place, headline in enumerate(headlines):
        card = QRectF(area.left() + place * step, area.top(), step - GAP, area.height())
        painter.setPen(pen("border"))
        painter.setBrush(theme().colour("surface"))
        painter.drawRoundedRect(card, 6, 6)
        strong = Ink(17, bold=True)
        if strong.width(headline.value) > card.width() - 2 * GAP:
            strong = Ink(12, bold=True)
        for ink, text, shift in zip((small, strong, small), headline, (-19, 0, 19), strict=True):
            ink.line(painter, card.adjusted(GAP, shift, -GAP, shift), text)


def _paint_pictures(row: Sequence[Picture], painter: QPainter, area: QRectF) -> None:
    width, height = sizes(row, area.width() / REDUCTION)
    with restoring(painter):
        painter.translate(area.topLeft())
        painter.scale(REDUCTION, REDUCTION)
        for place, picture in enumerate(row):
            picture.paint(painter, QRectF(place * width, 0, width, height), SCALE)
