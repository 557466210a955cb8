"""Choosing several of what may be thousands of names."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from workbench.core.messages import Text, listed, msg, tr
from workbench.ui.fields import ComboBox
from workbench.ui.theme import GAP
from workbench.ui.widgets import STRETCH, button, column, row, tooltip

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Checklist(ComboBox):
    """Looks like a combo box, and opens a searchable list of check boxes."""

    picked = Signal(object)

    def __init__(self, name: Text) -> None:
        super().__init__(name, lambda _: None)
        self._names: list[str] = []
        self._chosen: list[str] = []

    def show_names(self, names: list[str], chosen: list[str], blank: Text) -> None:
        self._names, self._chosen = names, chosen
        summary = listed(chosen) if len(chosen) < 3 else tr("{chosen} of {all}", chosen=len(chosen), all=len(names))
        self.show_options({0: summary or blank}, 0)
        self.setToolTip(tooltip(msg("{items}", items=chosen) if chosen else ""))

    def showPopup(self) -> None:
        self.popup = Popup(self, self._names, set(self._chosen))
        self.popup.picked.connect(self.picked)
        self.popup.move(self.mapToGlobal(self.rect().bottomRight()) - self.popup.rect().topRight())
        self.popup.show()


class Popup(QFrame):
    picked = Signal(object)

    def __init__(self, parent: QWidget, names: list[str], chosen: set[str]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list, search = QListWidget(), QLineEdit(placeholderText=tr("Filter"))
        self.list.setAccessibleName(parent.accessibleName())
        self.list.setUniformItemSizes(True)
        self.list.viewport().installEventFilter(self)
        search.setAccessibleName(tr("Filter"))
        self.items = [QListWidgetItem(name, self.list) for name in names]
        for item in self.items:
            item.setCheckState(CHECKED if item.text() in chosen else UNCHECKED)
        shortcuts = row(
            button(msg("Select all"), lambda: self._check_shown(CHECKED), "link"),
            button(msg("Select none"), lambda: self._check_shown(UNCHECKED), "link"),
            STRETCH,
        )
        self.setLayout(column(search, self.list, shortcuts, margin=GAP))
        self.resize(256, min(104 + 26 * len(names), 400))
        search.textChanged.connect(self._filter)
        self.list.itemChanged.connect(self._announce)
        search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The whole row is the check box."""
        if not isinstance(event, QMouseEvent) or event.type() != QEvent.Type.MouseButtonRelease:
            return False
        if item := self.list.itemAt(event.position().toPoint()):
            item.setCheckState(UNCHECKED if item.checkState() == CHECKED else CHECKED)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and not self.list.hasFocus():
            self.list.setFocus()
        else:
            super().keyPressEvent(event)

    def _filter(self, query: str) -> None:
        for item in self.items:
            item.setHidden(query.casefold() not in item.text().casefold())

    def _check_shown(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.list):
            for item in self.items:
                if not item.isHidden():
                    item.setCheckState(state)
        self._announce()

    def _announce(self) -> None:
        self.picked.emit([item.text() for item in self.items if item.checkState() == CHECKED])
