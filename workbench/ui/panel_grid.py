"""The panels of one tab, side by side."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.engine.scene import Frame, Viewport
from workbench.ui.chores import Chore, discard
from workbench.ui.data.pen import Pen
from workbench.ui.theme import GAP, theme

if TYPE_CHECKING:
    from workbench.figures.view import Tab
    from workbench.ui.pictures.card import Card

# Row, column, rows spanned and columns spanned, by the number of panels.
PLACES = {
    1: [(0, 0, 2, 2)],
    2: [(0, 0, 2, 1), (0, 1, 2, 1)],
    3: [(0, 0, 2, 1), (0, 1, 1, 1), (1, 1, 1, 1)],
    4: [(0, 0, 1, 1), (0, 1, 1, 1), (1, 0, 1, 1), (1, 1, 1, 1)],
}
SPECIAL_PLACES = {
    ("stacked", 2): [(0, 0, 1, 2), (1, 0, 1, 2)],
    ("two then one", 3): [(0, 0, 1, 1), (1, 0, 1, 1), (0, 1, 2, 1)],
}
ABREAST, ABREAST_WIDTHS, WIDE = [(0, column, 2, 1) for column in range(3)], (4, 3, 3), 800
"""Three panels, when a presentation is this wide before it is magnified: it is then too low to stack two."""


def places(tab: Tab, n_panels: int) -> list[tuple[int, int, int, int]]:
    return SPECIAL_PLACES.get((tab.arrangement, n_panels), PLACES[n_panels])


def stretches(tab: Tab) -> tuple[tuple[int, int], tuple[int, int]]:
    """Of the two rows, and of the two columns."""
    return (1, 1) if tab.arrangement == "usual" else tab.widths, tab.widths


class PanelGrid(QWidget):
    chosen = Signal(str, object)
    edited = Signal(object, bool)
    moved = Signal()
    """A picture that depends on its viewport was zoomed or resized."""

    def __init__(self, pen: Pen) -> None:
        super().__init__()
        self._pen = pen
        self.cards: dict[str, Card] = {}
        self._frame: Frame | None = None
        self._arranged: tuple[list[str], list[str], bool] | None = None
        self._maximised: str | None = None
        self._is_half_built = False
        self._grid = QGridLayout(self)
        self._grid.setSpacing(GAP)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.building = Chore(self, self._build_next)

    def viewports(self) -> dict[str, Viewport]:
        return {key: card.viewport() for key, card in self.cards.items()}

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        for panel in frame.tab.panels:
            if panel.key in self.cards:
                self.cards[panel.key].show_content(panel.title, frame.contents[panel.key], frame.originals[panel.key])
            elif not self._pen.is_down:
                self.building.ask()
        if not self._pen.is_down:
            self._arrange()
        self._check_viewports()

    def reset_views(self, maximised: str | None) -> None:
        self._maximised = maximised
        self._arrange()
        for card in self.cards.values():
            card.reset_view()

    def clear(self) -> None:
        for card in self.cards.values():
            self._grid.removeWidget(card)
            discard(card)
        self.cards, self._frame, self._arranged, self._maximised = {}, None, None, None

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self._pen.is_down:
            self._arrange()

    def _build_next(self) -> None:
        """A card is made, filled and shown in a turn of the event loop each, and the layout settles in another."""
        if (frame := self._frame) is None:
            return
        was_filled, self._is_half_built = self._is_half_built, False
        panels = [one for one in frame.tab.panels if one.key not in self.cards or self.cards[one.key].content is None]
        if was_filled or panels:
            self.building.ask()
        if was_filled or not panels:
            self.show_frame(frame)
        elif (key := panels[0].key) not in self.cards:
            self._add_card(key)
        else:
            self._is_half_built = True
            self.cards[key].show_content(panels[0].title, frame.contents[key], frame.originals[key])

    def _add_card(self, key: str) -> None:
        from workbench.ui.pictures.card import Card

        card = self.cards[key] = Card(self, self._pen)
        card.chosen.connect(self.chosen)
        card.edited.connect(self.edited)
        card.moved.connect(self._check_viewports)
        card.maximise.clicked.connect(partial(self._toggle_maximised, key))

    def _check_viewports(self) -> None:
        """Not while cards are being made, as they have yet to get their sizes."""
        if (frame := self._frame) and not self.building.is_waiting:
            keys = frame.sampled & set(self.cards)
            if any(self.cards[key].viewport() != frame.scene.viewports.get(key) for key in keys):
                self.moved.emit()

    def _toggle_maximised(self, key: str) -> None:
        self._maximised = None if self._maximised == key else key
        self._arrange()

    def _arrange(self) -> None:
        if self._frame is None:
            return
        tab = self._frame.tab
        keys = [panel.key for panel in tab.panels]
        keys = [self._maximised] if self._maximised in keys else keys
        built = [key for key in keys if key in self.cards]
        is_abreast = (tab.arrangement, len(keys)) == ("usual", 3) and 1 < theme().zoom <= self.width() / WIDE
        if (built, keys, is_abreast) == self._arranged:
            return
        self._arranged = built, keys, is_abreast
        for key, card in self.cards.items():
            self._grid.removeWidget(card)
            card.setVisible(key in keys)
            card.show_maximised(key == self._maximised, possible=len(tab.panels) > 1)
        for key, place in zip(keys, ABREAST if is_abreast else places(tab, len(keys)), strict=True):
            if key in built:
                self._grid.addWidget(self.cards[key], *place)
        rows, columns = stretches(tab)
        for line, stretch in enumerate(rows):
            self._grid.setRowStretch(line, stretch)
        for line, stretch in enumerate(ABREAST_WIDTHS if is_abreast else (*columns, 0)):
            self._grid.setColumnStretch(line, stretch)
        self._grid.activate()
