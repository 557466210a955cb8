"""Pictures and waveforms in a table's cells. Only those in view are decoded, and never on the window's thread."""

from collections import OrderedDict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QLineF, QRect, QRectF, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import tr
from workbench.data.column import MEDIA, Column, Kind
from workbench.data.media import open_picture, waveform
from workbench.data.whereabouts import located
from workbench.ui.background import Background
from workbench.ui.pictures.sheet import Index, SheetView
from workbench.ui.theme import GAP, theme

ROW_HEIGHT, WIDTHS = 52, {Kind.IMAGE: 104, Kind.AUDIO: 200}
MOST_KEPT, WAVE_BARS = 500, 90
"""A thumbnail takes up to 80 kB."""

Thumbnail = Image.Image | tuple[Floats, Floats] | None


class Thumbnails(QStyledItemDelegate):
    def __init__(self, view: SheetView) -> None:
        super().__init__(view)
        self._view, self._kinds = view, dict[int, Kind]()
        self._usual_height = view.verticalHeader().defaultSectionSize()
        self.kept = OrderedDict[str, Thumbnail]()
        self._worker = Background(self, "thumbnails")
        self._asked: set[str] = set()
        self._asking = QTimer(self, singleShot=True, interval=0)
        self._asking.timeout.connect(self._ask)
        view.doubleClicked.connect(self._open_elsewhere)

    def show_columns(self, columns: Sequence[Column]) -> None:
        view, kinds = self._view, {place: column.kind for place, column in enumerate(columns) if column.is_media}
        for place in self._kinds.keys() | kinds.keys():
            view.setItemDelegateForColumn(place, self if place in kinds else None)  # type: ignore[arg-type]
        view.verticalHeader().setDefaultSectionSize(ROW_HEIGHT if kinds else self._usual_height)
        view.fixed_widths = {place: WIDTHS[kind] for place, kind in kinds.items()}
        self._kinds = kinds

    def createEditor(self, *_: object) -> None:  # type: ignore[override]
        return None

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._view.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, self._view)
        area, path = option.rect.adjusted(GAP, 3, -GAP, -3), self._path(index.row(), index.column())
        if path and path not in self.kept:
            self._asking.start()
            return
        painter.save()
        painter.setPen(theme().colour("muted"))
        match self.kept.get(path):
            case Image.Image() as picture:
                _paint_picture(painter, area, picture)
            case (low, high):
                _paint_wave(painter, QRectF(area), low, high)
            case _:
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, tr("unreadable") if path else "–")
        painter.restore()

    def _path(self, row: int, place: int) -> str:
        return "" if self._view.table.is_missing(row, place) else str(self._view.table.value(row, place))

    def _in_view(self) -> list[tuple[int, int]]:
        view, top = self._view, max(self._view.rowAt(0), 0)
        rows = range(top, min(top + view.viewport().height() // ROW_HEIGHT + 2, view.table.rowCount()))
        places = [
            place
            for place in self._kinds
            if -view.columnWidth(place) < view.columnViewportPosition(place) < view.width()
        ]
        return list(product(rows, places))

    def _ask(self) -> None:
        wanted = {self._path(row, place): self._kinds[place] for row, place in self._in_view()}
        for path in wanted.keys() & self.kept.keys():
            self.kept.move_to_end(path)
        wanted = {path: kind for path, kind in wanted.items() if path and path not in self.kept}

        def decode() -> None:
            for path, kind in wanted.items():
                checkpoint()
                self._worker.post(self._keep, path, _thumbnail(path, kind))

        if not wanted.keys() <= self._asked:  # or each that arrives would start the others anew
            self._asked = set(wanted)
            self._worker.submit(decode)

    def _keep(self, path: str, thumbnail: Thumbnail) -> None:
        self.kept[path] = thumbnail
        self._asked.discard(path)
        if len(self.kept) > MOST_KEPT:
            self.kept.popitem(last=False)
        for cell in self._in_view():
            if self._path(*cell) == path:
                self._view.update(self._view.table.index(*cell))

    def _open_elsewhere(self, index: Index) -> None:
        """The ending decides which program opens it, so a project must not be able to choose just any."""
        if kind := self._kinds.get(index.column()):
            path = Path(located(self._path(index.row(), index.column())))
            if path.suffix.lower() in MEDIA[kind]:
                QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _thumbnail(path: str, kind: Kind) -> Thumbnail:
    try:
        if kind is Kind.AUDIO:
            return waveform(path, WAVE_BARS)[1:]
        picture = open_picture(path, 2 * ROW_HEIGHT).convert("RGB")  # enough for a screen with doubled pixels
    except InputError:
        return None
    picture.thumbnail((2 * WIDTHS[kind], 2 * ROW_HEIGHT))
    return picture


def _paint_picture(painter: QPainter, area: QRect, picture: Image.Image) -> None:
    image = QImage(pixels := picture.tobytes(), *picture.size, 3 * picture.width, QImage.Format.Format_RGB888)
    place = QRect(area.topLeft(), QSize(*picture.size).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveTop(area.top() + (area.height() - place.height()) // 2)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, picture.height > place.height() / 2)
    painter.drawImage(place, image)
    del pixels  # which the image only borrows


def _paint_wave(painter: QPainter, area: QRectF, low: Floats, high: Floats) -> None:
    step, middle = area.width() / len(low), area.center().y()
    scale = area.height() / 2 / max(-low.min(), high.max(), 1e-4)
    bars = zip(range(len(low)), (middle - scale * low).tolist(), (middle - scale * high).tolist(), strict=True)
    painter.setPen(QPen(theme().colour("accent"), int(step) + 1))
    painter.drawLines([QLineF(x := area.left() + step * bar, bottom + 0.5, x, top - 0.5) for bar, bottom, top in bars])
