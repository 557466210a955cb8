"""The left panel: the open dataset, the pages, and the methods."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QButtonGroup, QFrame, QLineEdit, QPushButton, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.core.messages import counted, msg, tr
from workbench.methods.catalogue import METHODS
from workbench.methods.entry import Family
from workbench.ui.controller import Controller
from workbench.ui.theme import GAP, SMALL, theme
from workbench.ui.widgets import ElidedLabel, column, framed, label, row, tooltip

PAGES = {"start": msg("Start"), "data": msg("Data"), "analysis": msg("Analysis"), "runs": msg("Runs")}
_ID = Qt.ItemDataRole.UserRole


class Sidebar(QFrame):
    page_picked = Signal(str)

    def __init__(self, controller: Controller, shaping: Sequence[QWidget]) -> None:
        super().__init__()
        self.setObjectName("left")
        self.setFixedWidth(228)
        self._controller = controller
        self.pages, group = {key: QPushButton(str(title)) for key, title in PAGES.items()}, QButtonGroup(self)
        for page in self.pages.values():
            page.setCheckable(True)
            group.addButton(page, len(group.buttons()))
        group.idClicked.connect(lambda index: self.page_picked.emit(list(PAGES)[index]))
        self.name, self.size_line = (
            ElidedLabel(msg("No data yet"), "strong"),
            label(msg("Open a file or a sample"), "small", wrap=True),
        )
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setPlaceholderText(
            tr("Search ({keys})", keys=QKeySequence("Ctrl+K").toString(QKeySequence.SequenceFormat.NativeText))
        )
        self.search.setAccessibleName(tr("Search methods"))
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(0)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.setAccessibleName(tr("Methods"))
        self.tree.itemClicked.connect(self._pick)
        self.tree.installEventFilter(self)
        self.items: dict[str, QTreeWidgetItem] = {}
        self._fill()
        switch = framed(row(*self.pages.values(), gap=0, margin=2), "switch")
        dataset = framed(column(self.name, self.size_line, gap=2, margin=GAP + 2), "well")
        parts = (
            switch,
            label(msg("Dataset"), "section"),
            dataset,
            *shaping,
            label(msg("Methods"), "section"),
            self.search,
            self.tree,
        )
        self.setLayout(column(*parts, gap=GAP - 2, margin=GAP + SMALL))
        self.tree.itemExpanded.connect(self._tint)
        self.tree.itemCollapsed.connect(self._tint)
        theme().changed.connect(self._tint)
        controller.table_changed.connect(self._describe_table)
        controller.chosen.connect(self._reveal_chosen)
        controller.changed.connect(self._refresh)
        self._tint()
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        found = [method for method, item in self.items.items() if not item.isHidden()]
        likeliest = [method for method in found if METHODS[method].is_named(self.search.text())] or found
        first = self.items[likeliest[0]] if likeliest else None
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(first if watched is self.search else self.tree.currentItem())
            return True
        if watched is self.search and event.key() == Qt.Key.Key_Down and first:
            self.tree.setFocus()
            self.tree.setCurrentItem(first)
        return False

    def _fill(self) -> None:
        for family in Family:
            group = QTreeWidgetItem(self.tree, [str(family.value)])
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            for method in (method for method in METHODS.values() if method.family is family):
                item = self.items[method.id] = QTreeWidgetItem(group, [str(method.title)])
                item.setData(0, _ID, method.id)
                item.setToolTip(0, tooltip(method.summary))

    def _tint(self) -> None:
        for item in self.items.values():
            if group := item.parent():
                item.setIcon(0, theme().icon("blank"))
                group.setIcon(0, theme().icon("down" if group.isExpanded() else "right"))
                group.setForeground(0, theme().colour("muted"))

    def _pick(self, item: QTreeWidgetItem | None) -> None:
        if item and item.childCount():
            item.setExpanded(not item.isExpanded())
        elif item:
            self._controller.choose(item.data(0, _ID))

    def _filter(self, query: str) -> None:
        for method, item in self.items.items():
            item.setHidden(not METHODS[method].matches(query))
        for group in filter(None, map(self.tree.topLevelItem, range(self.tree.topLevelItemCount()))):
            group.setHidden(all(item.isHidden() for item in self.items.values() if item.parent() is group))
            group.setExpanded(bool(query))
        self._reveal_chosen()

    def _reveal_chosen(self) -> None:
        if (item := self.items.get(self._controller.session.method or "")) and not item.isHidden():
            self.tree.scrollToItem(item)  # which opens its family

    def _describe_table(self) -> None:
        table = self._controller.session.table
        assert table is not None
        n_missing = sum(column.n_missing for column in table)
        parts = [
            counted("{n} row", "{n} rows", len(table)),
            counted("{n} column", "{n} columns", len(table.columns)),
            counted("{n} missing value", "{n} missing values", n_missing) if n_missing else msg("none missing"),
        ]
        parts = parts if table.columns else [msg("Open a file or a sample")]
        self.name.show_text(table.title)
        self.size_line.setText(" · ".join(str(part).replace(" ", "\u00a0") for part in parts))

    def _refresh(self) -> None:
        session = self._controller.session
        self.pages["data"].setEnabled(session.has_data)
        self.pages["analysis"].setEnabled(session.method is not None)
        self.pages["runs"].setEnabled(session.table is not None)
        if not self._controller.loading:
            chosen = self.items.get(session.method or "")
            if self.tree.selectedItems() != ([chosen] if chosen else []):
                for item in self.items.values():
                    item.setSelected(item is chosen)
