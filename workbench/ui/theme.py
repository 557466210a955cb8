"""Light and dark themes, and icons in their colours."""

import re
import tomllib
from contextvars import ContextVar
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from workbench.core.resources import RESOURCES

SMALL, GAP, LARGE = 4, 8, 16
"""The one spacing scale."""

export_colours = ContextVar("export_colours", default="")
"""While this thread paints an export: "light" or "dark", whatever the window's theme."""

_PALETTE = {
    "Window": "surface",
    "Base": "surface",
    "AlternateBase": "canvas",
    "Button": "surface",
    "WindowText": "text",
    "Text": "text",
    "ButtonText": "text",
    "PlaceholderText": "muted",
    "Highlight": "accent",
    "HighlightedText": "on_accent",
    "Link": "accent",
    "ToolTipBase": "surface",
    "ToolTipText": "text",
}


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice, self.name = "system", ""
        self.zoom = 1.0
        """How much pictures on screen are magnified. Exports pay it no heed."""
        self._magnified: tuple[QWidget, ...] = ()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    @property
    def colours(self) -> dict[str, str]:
        return _colours().get(export_colours.get() or self.name, {})

    def use(self, choice: str) -> None:
        """ "light", "dark" or "system"."""
        self.choice, application = choice, QApplication.instance()
        is_dark = choice == "dark" or (
            choice == "system" and QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        )
        if (name := "dark" if is_dark else "light") == self.name or not isinstance(application, QApplication):
            return
        if not self.name:
            application.setStyle("Fusion")
        self.name, palette = name, QPalette()
        for role, colour in _PALETTE.items():
            palette.setColor(getattr(QPalette.ColorRole, role), self.colours[colour])
        application.setPalette(palette)
        application.setStyleSheet(self._sheet("style"))
        self._restyle(self._magnified)

    def magnify(self, zoom: float, *widgets: QWidget) -> None:
        """Every picture, and the type in these widgets."""
        if zoom != self.zoom:
            self.zoom, self._magnified = zoom, widgets if zoom > 1 else ()
            self._restyle(widgets)

    def colour(self, name: str, opacity: float = 1) -> QColor:
        """A role, or "#rrggbb"."""
        colour = QColor(self.colours.get(name, name))
        colour.setAlphaF(opacity)
        return colour

    def icon(self, name: str, role: str = "muted") -> QIcon:
        return _icon(name, self.colours[role])

    def _sheet(self, name: str) -> str:
        sheet = Template((RESOURCES / "themes" / f"{name}.qss").read_text(encoding="utf-8"))
        return sheet.substitute(self.colours, icons=(RESOURCES / "icons").as_posix())

    def _restyle(self, widgets: tuple[QWidget, ...]) -> None:
        sheet = self._sheet("style") + self._sheet("presentation") if self._magnified else ""
        sheet = re.sub(r"(?<=font-size: )\d+", lambda size: str(round(int(size[0]) * self.zoom)), sheet)
        for widget in widgets:
            widget.setStyleSheet(sheet)
        self.changed.emit()

    def _follow_system(self) -> None:
        self.use(self.choice)


@cache
def theme() -> Theme:
    return Theme()


@cache
def _colours() -> dict[str, dict[str, str]]:
    return tomllib.loads((RESOURCES / "themes" / "colours.toml").read_text(encoding="utf-8"))


@cache
def _icon(name: str, colour: str) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", colour)
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return QIcon(pixmap)
