"""One panel: a title, a picture or table, and what can be done with it."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QGuiApplication, QPainter
from PySide6.QtWidgets import QFileDialog, QFrame, QLabel, QMenu, QSizePolicy, QWidget

from workbench.core.messages import Text, msg, tr
from workbench.engine.scene import Viewport
from workbench.figures.diagram import Diagram
from workbench.figures.figure import Figure
from workbench.figures.view import Content, Guide, Notice, Sheet
from workbench.ui.data.pen import Pen
from workbench.ui.pictures import export
from workbench.ui.pictures.guide import GuideView
from workbench.ui.pictures.legend import Legend
from workbench.ui.pictures.plot import Plot
from workbench.ui.pictures.sheet import SheetView
from workbench.ui.pictures.tree import TreeView
from workbench.ui.pictures.view_controls import ViewControls
from workbench.ui.theme import GAP, SMALL, theme
from workbench.ui.widgets import ElidedLabel, IconButton, clear, column, label, row

PICTURE_FONT_PIXELS = 11


class NoticeView(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setObjectName("muted")

    def show_content(self, notice: Notice) -> None:
        self.setText(str(notice.text))


class Card(QFrame):
    chosen = Signal(str, object)
    edited = Signal(object, bool)
    moved = Signal()

    def __init__(self, parent: QWidget, pen: Pen | None = None) -> None:
        super().__init__(parent)
        self._pen = pen
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._font = QFont(self.font())
        self._font.setPixelSize(PICTURE_FONT_PIXELS)
        self.content: Content | None = None
        self.body: Any = None
        self.title, self.caption = ElidedLabel(style="strong"), label(style="small", wrap=True)
        self.controls, self.legend, self._holder = ViewControls(), Legend(self._font), column()
        self.maximise, self.more = (
            IconButton("maximise", msg("Maximise")),
            IconButton("more", msg("Copy or export"), self._open_menu),
        )
        self.controls.chosen.connect(self.chosen)
        header = row(self.title, self.maximise, self.more, gap=0)
        header.setStretch(0, 1)
        layout = column(header, self.controls, self.legend, self._holder, self.caption, gap=SMALL - 1)
        layout.setContentsMargins(GAP + SMALL, SMALL, GAP, GAP - 2)
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def show_content(self, title: Text, content: Content) -> None:
        if content is self.content:
            return
        if type(content) is not type(self.content):
            clear(self._holder)
            self.body = self._body_for(content)
            self.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.body.setAccessibleName(str(title))
            self._holder.addWidget(self.body)
            self.more.setVisible(not isinstance(content, Notice | Guide))
        self.content = content
        self.title.show_text(getattr(content, "title", "") or title)
        hint = tr("Scroll to zoom, click to select, double-click to fold.") if isinstance(content, Diagram) else ""
        self.caption.setText(f"{getattr(content, 'caption', '')} {hint}".strip())
        self.caption.setVisible(bool(self.caption.text()))
        self.legend.show_keys(getattr(content, "legend", ()))
        self.controls.show_controls(getattr(content, "pickers", ()), getattr(content, "held", ()))
        self.body.show_content(content)

    def show_maximised(self, is_maximised: bool, possible: bool) -> None:
        self.maximise.setVisible(possible)
        self.maximise.show_as(*(("restore", msg("Restore")) if is_maximised else ("maximise", msg("Maximise"))))

    def viewport(self) -> Viewport:
        return self.body.viewport_state() if isinstance(self.body, Plot) else Viewport()

    def copy(self) -> None:
        if isinstance(self.body, SheetView):
            self.body.copy()
        else:
            QGuiApplication.clipboard().setImage(export.as_image(self._paint_for_export, self._export_size()))

    def export(self, path: Path) -> None:
        try:
            export.save(self._paint_for_export, self._export_size(), path)
        except OSError as error:
            self.caption.setText(tr("“{name}” could not be saved: {reason}.", name=path.name, reason=error.strerror))
            self.caption.show()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.more.isVisible():
            self._menu().popup(event.globalPos())

    def _body_for(self, content: Content) -> QWidget:
        if isinstance(content, Figure):
            plot = Plot(self._font, self._pen)
            plot.chosen.connect(self.chosen)
            plot.edited.connect(self.edited)
            plot.moved.connect(self.moved)
            return plot
        if isinstance(content, Diagram):
            tree = TreeView(self._font)
            tree.chosen.connect(self.chosen)
            return tree
        return (
            SheetView() if isinstance(content, Sheet) else GuideView() if isinstance(content, Guide) else NoticeView()
        )

    def _open_menu(self) -> None:
        self._menu().popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Copy"), self.copy)
        if isinstance(self.body, Plot | TreeView):
            menu.addAction(tr("Reset zoom"), self.body.reset_view)
            menu.addSeparator()
            for kind in export.FORMATS:
                menu.addAction(tr("Export as {format}…", format=kind.upper()), partial(self._ask_where, kind))
        return menu

    def _ask_where(self, kind: str) -> None:
        dialog = QFileDialog(
            self.window(), tr("Export picture"), f"{self.title.full_text}.{kind}", f"{kind.upper()} (*.{kind})"
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(kind)
        dialog.fileSelected.connect(self._export_to)
        dialog.open()

    def _export_to(self, name: str) -> None:
        self.export(Path(name))

    def _export_size(self) -> QSize:
        return self.size() - QSize(0, self.controls.height() if self.controls.isVisible() else 0)

    def _paint_for_export(self, painter: QPainter) -> None:
        """The card as it is on screen, less its buttons."""
        painter.fillRect(self.rect(), theme().colour("surface"))
        for text, colour in (self.title, "text"), (self.caption, "muted"):
            painter.setFont(text.font())
            painter.setPen(theme().colour(colour))
            shown = self.title.full_text if text is self.title else str(getattr(self.content, "caption", "")).strip()
            painter.drawText(text.geometry(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, shown)
            if text is self.title:
                painter.translate(0, self._export_size().height() - self.height())
        for part in self.legend, self.body:
            part.paint_into(painter, QRectF(part.geometry()))
