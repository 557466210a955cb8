"""One panel: a title, a picture or table, and what can be done with it."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QGuiApplication, QImage
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QSizePolicy, QWidget

from workbench.core.messages import Text, msg, tr
from workbench.engine.scene import Viewport
from workbench.figures.diagram import Diagram
from workbench.figures.figure import Figure
from workbench.figures.view import Code, Content, Guide, Notice, Sheet
from workbench.ui.data.pen import Pen
from workbench.ui.exports.asking import ask_where, controller_of
from workbench.ui.exports.devices import as_png
from workbench.ui.exports.ink import coloured
from workbench.ui.exports.picture import Picture
from workbench.ui.exports.size_dialog import SizeDialog
from workbench.ui.file_dialogs import TABLE_FORMATS
from workbench.ui.pictures.code import CodeView
from workbench.ui.pictures.focus import FocusRing
from workbench.ui.pictures.guide import GuideView
from workbench.ui.pictures.legend import Legend
from workbench.ui.pictures.plot import Plot
from workbench.ui.pictures.sheet import SheetView
from workbench.ui.pictures.tree import TreeView
from workbench.ui.pictures.view_controls import ViewControls
from workbench.ui.theme import GAP, SMALL, theme
from workbench.ui.widgets import ElidedLabel, IconButton, clear, column, label, passing_menu, row
from workbench.workspace.export import export_sheet

PICTURE_FONT_PIXELS, COPY_SCALE = 11, 2


class NoticeView(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setObjectName("muted")

    def show_content(self, notice: Notice) -> None:
        self.setText(str(notice.text))


_PLAIN_BODIES: dict[type, type[QWidget]] = {Sheet: SheetView, Guide: GuideView, Code: CodeView, Notice: NoticeView}
_KEYS: dict[type, Text] = {
    Figure: msg("Shift+arrows: point · Enter: click · +, −: zoom"),
    Diagram: msg("Arrows: walk · Enter: fold · +, −: zoom"),
    Sheet: msg("Arrows: move · Enter: sort by this column"),
}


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
        self._original: Content | None = None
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

    def show_content(self, title: Text, content: Content, original: Content | None = None) -> None:
        """An export draws the surfaces and rasters of the `original` anew."""
        self._original = original
        if content is self.content:
            return
        if type(content) is not type(self.content):
            for menu in self.findChildren(QMenu):  # its entries are for the kind that is going
                menu.close()
            clear(self._holder)
            self.body = self._body_for(content)
            self.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.body.setAccessibleName(str(title))
            self._holder.addWidget(self.body)
            if keys := _KEYS.get(type(content)):
                FocusRing(self, self.body, keys)
            self.more.setVisible(not isinstance(content, Notice | Guide | Code))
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

    def reset_view(self) -> None:
        if isinstance(self.body, Plot | TreeView):
            self.body.reset_view()

    def picture(self) -> Picture:
        assert self.content
        zoom = self.body.part_in_view() if isinstance(self.body, TreeView) else self.viewport().zoom
        return Picture(self.title.full_text, self._original or self.content, zoom)

    def copy(self) -> None:
        if isinstance(self.body, SheetView):
            self.body.copy()
            return
        draw, size, colours = partial(self.picture().paint, scale=COPY_SCALE), self.size().toSizeF(), theme().name

        def paint(_: object) -> QImage:
            with coloured(colours):
                image = QImage.fromData(as_png(draw, size, COPY_SCALE))
            image.setDevicePixelRatio(COPY_SCALE)
            return image

        controller_of(self).in_background(msg("Copying…"), paint, QGuiApplication.clipboard().setImage, True)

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
        return _PLAIN_BODIES[type(content)]()

    def _open_menu(self) -> None:
        self._menu().popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _menu(self) -> QMenu:
        menu = passing_menu(self)
        menu.addAction(tr("Copy"), self.copy)
        if isinstance(self.body, Plot | TreeView):
            menu.addAction(tr("Reset zoom"), self.body.reset_view)
            menu.addSeparator()
            menu.addAction(tr("Export picture…"), self._ask_for_size)
        else:
            menu.addSeparator()
            for suffix, kind in TABLE_FORMATS.items():
                menu.addAction(tr("Export as {format}…", format=kind), partial(self._export_table, suffix))
        return menu

    def _ask_for_size(self) -> None:
        SizeDialog(self, self.picture(), self.size()).open()

    def _export_table(self, suffix: str) -> None:
        assert isinstance(self.content, Sheet)
        kinds, write = {suffix: TABLE_FORMATS[suffix]}, partial(export_sheet, self.content)
        ask_where(self, controller_of(self), msg("Export the table"), self.title.full_text, kinds, write)
