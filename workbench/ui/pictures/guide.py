"""A method's guide."""

from PySide6.QtCore import QByteArray, Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QShowEvent, QTextCursor, QTextDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QTextBrowser

from workbench.figures.typeset import FORMULA_INK
from workbench.figures.view import Guide
from workbench.ui.theme import GAP, LARGE, theme

Markdown = QTextDocument.MarkdownFeature


class GuideView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._guide: Guide | None = None
        theme().changed.connect(self._typeset)

    def show_content(self, guide: Guide) -> None:
        if guide is not self._guide:
            self._guide = guide
            self._typeset()

    def showEvent(self, event: QShowEvent) -> None:
        """Qt scrolls to its cursor before the view has its size, and so past the title."""
        place = self.verticalScrollBar().value()
        super().showEvent(event)
        self.verticalScrollBar().setValue(place)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """The text may come from a project file, which must not have other files read."""
        return QImage(1, 1, QImage.Format.Format_Alpha8)

    def _typeset(self) -> None:
        assert self._guide
        self.ensurePolished()
        document = QTextDocument(self)
        document.setDefaultFont(self.font())
        document.setMarkdown(self._guide.markdown, Markdown.MarkdownDialectGitHub | Markdown.MarkdownNoHTML)
        for name, drawing in self._guide.formulas.items():
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), self._image(drawing))
        block = document.begin()
        while block.isValid():
            spacing, is_formula = block.blockFormat(), block.text() == "\ufffc"
            spacing.setTopMargin(LARGE if spacing.headingLevel() == 3 else 2 if block.textList() else GAP)
            spacing.setLeftMargin(2 * LARGE if is_formula else 0)
            QTextCursor(block).setBlockFormat(spacing)
            block = block.next()
        if (earlier := self.document()).parent() is self:
            earlier.deleteLater()
        self.setDocument(document)

    def _image(self, drawing: str) -> QImage:
        renderer = QSvgRenderer(QByteArray(drawing.replace(FORMULA_INK, theme().colours["text"]).encode()))
        scale = self.devicePixelRatioF()
        image = QImage(renderer.defaultSize() * scale * theme().zoom, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            renderer.render(painter)
        image.setDevicePixelRatio(scale)
        return image
